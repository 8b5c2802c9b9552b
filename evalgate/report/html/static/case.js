// One case whole: its question and answer, the four layers, claims beside their passages, and the baseline's diff.

const IN_SIGHT = 900; // Characters of a question or an answer.
const CLAIMS_IN_SIGHT = 12;
const LINES_IN_SIGHT = 40;

const plain = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));
const block = (title, ...children) => el("section.stack", el("h3", title), children);
const facts = (pairs) => el("dl.facts.small", pairs.map(([key, value]) => [el("dt", key), el("dd.text", value)]));
const fold = (title, ...children) => el("details", el("summary", title), children);

function shortened(text) {
  const letters = [...text];
  if (letters.length <= IN_SIGHT * 1.2) return el("p.text", text);
  return [el("p.text", letters.slice(0, IN_SIGHT).join(""), "…"), fold("Read on", el("p.text", letters.slice(IN_SIGHT).join("")))];
}

function caseHead(row, detail) {
  const title = Object.assign(el("h2", row.id), { id: "sheet-title" });
  const reviewed = detail && detail.automatic_terminal !== row.terminal;
  return [
    el(
      "div.row",
      [title, state(row.terminal), row.notes.map(tag)],
      reviewed && el("span.quiet.small", "before review ", state(detail.automatic_terminal)),
      row.before && el("span.quiet.small", "in the baseline ", state(row.before)),
    ),
    row.labels.length > 0 && el("p.row.labels", row.labels.map(tag)),
  ];
}

function caseBody(row, detail) {
  if (!detail) {
    return [
      el("p.text", row.question),
      row.findings.length > 0 && block("Findings", el("ul", row.findings.map((line) => el("li", prose(line))))),
      el("p.notice", "This report does not hold the case whole. In the workspace, ", el("code", "evalgate show"), " does."),
    ];
  }
  // The trial that decided the case comes first.
  const deciding = detail.trials.find((trial) => trial.terminal === detail.automatic_terminal) ?? detail.trials[0];
  const others = detail.trials.filter((trial) => trial !== deciding);
  const sources = new Map(detail.sources.map((source) => [source.id, { ...source, whole: sourceBlock(source) }]));
  const { id, input, sources: offered, ...rest } = detail.case;
  const shownClaims = deciding?.claims.length;
  return [
    el(
      "dl.facts.exchange.card",
      [el("dt", "Question"), el("dd.question", shortened(plain(input ?? "") || "(no input)"))],
      deciding && [el("dt", others.length ? `Trial ${deciding.trial}` : "Answer"), el("dd", answer(deciding))],
    ),
    layers(row, detail),
    deciding && claimsBlock(deciding, detail, sources),
    shownClaims > 0 && shownClaims < row.claims && el("p.notice", `Cut: ${row.claims - shownClaims} more claims are not shown.`),
    others.map((trial) =>
      fold([`Trial ${trial.trial} `, state(trial.terminal)], el("div.stack", el("div.card", answer(trial)), claimsBlock(trial, detail, sources))),
    ),
    detail.baseline && diffBlock(detail.baseline),
    sources.size > 0 && block("Sources", [...sources.values()].map((source) => source.whole)),
    Object.keys(rest).length > 0 && fold("The case's definition", el("pre", plain(rest))),
  ];
}

function answer(trial) {
  const calls = (trial.tool_calls ?? []).map((call) => ["Tool call", `${call.name} ${JSON.stringify(call.arguments ?? {})}`]);
  const before = [...trial.attempts.map((error) => ["Earlier attempt", error]), ...calls];
  const spent = [trial.latency_ms !== null && `${Math.round(trial.latency_ms)} ms`, trial.cost !== null && `cost ${trial.cost}`].filter(Boolean);
  return el(
    "div.answer",
    trial.error ? el("p.text", state("ERROR"), " ", trial.error) : readable(trial.answer || "(blank)"),
    before.length > 0 && facts(before),
    spent.length > 0 && el("p.quiet.small", spent.join(" · ")),
  );
}

// Of a JSON answer, what a customer would read comes first.
function readable(raw) {
  let data;
  try {
    data = JSON.parse(raw);
  } catch {}
  if (typeof data !== "object" || !data) return shortened(raw);
  if (typeof data.text !== "string") return el("pre", shortened(raw));
  const handoff = data.handoff?.constructor === Object && Object.entries(data.handoff).map(([key, value]) => [key, plain(value)]);
  return [
    data.disposition && data.disposition !== "answer" && el("p", tag(plain(data.disposition))),
    shortened(data.text),
    handoff && facts(handoff),
    el("div.small", fold("The whole output", el("pre", raw))),
  ];
}

function claimsBlock(trial, detail, sources) {
  const findings = detail.findings.filter((finding) => finding.trial === trial.trial);
  const rows = trial.claims.map((claim) => claimRow(claim, findings, sources));
  const [first, rest] = [rows.slice(0, CLAIMS_IN_SIGHT), rows.slice(CLAIMS_IN_SIGHT)];
  const more = rest.length > 0 && fold(quantity(rest.length, "more claim"), rest);
  return rows.length > 0 && block("Claims, each beside its source", el("div.card.claims", first, more));
}

function claimRow(claim, findings, sources) {
  const own = findings.filter((finding) => finding.evidence.where === claim.where);
  const unshown = claim.cites.length - claim.passages.length;
  return el(
    "div.claim",
    el(
      "div",
      el("p.text", claim.text, claim.type !== "fact" && tag(claim.type)),
      own.map((finding) => el("p.small", state(finding.status), " ", prose(finding.message))),
    ),
    el(
      "div",
      claim.passages.map((passage) => passageFigure(passage, sources.get(passage.source))),
      claim.cites.length === 0 && el("p.quiet", "Cites no source."),
      unshown > 0 && el("p.quiet.small", `Also cites ${claim.cites.slice(-unshown).join(", ")}.`),
    ),
  );
}

function passageFigure({ ref, source, quote, before, marked, after, match }, known) {
  const name = known ? el("button.linked", source) : el("b", source ?? ref);
  name.onclick = known && (() => reveal(known.whole));
  const closest = match === "closest" && "the closest passage, by shared words";
  const how = !source ? "no such source" : match === "quote" ? "as quoted" : closest || "no passage matches";
  return el(
    "figure",
    el("figcaption.small.quiet", name, ` · ${how}`),
    (before || marked || after) && el("blockquote.text.quiet", before, marked && el(`mark.${match}`, marked), after),
    quote && match !== "quote" && el("p.small.quiet", `The answer quotes “${quote}”.`),
  );
}

function reveal(details) {
  details.open = true;
  details.firstChild.focus();
  details.scrollIntoView({ block: "center" });
}

function sourceBlock({ id, cited, standing, text }) {
  return el(
    "details.source",
    el("summary", id, tag(cited ? "cited" : "not cited"), " ", el("span.quiet.small", standing)),
    el("blockquote.text", text || "(no text)"),
  );
}

function diffBlock({ run, terminal, diff }) {
  const kinds = { "-": "del", "+": "ins" };
  const lines = diff.map((line, n) => {
    if (line[0] === "@") return el("span", "  …");
    // One line in place of one other is compared word by word.
    const start = line[0] === "-" ? n : n - 1;
    const signs = [-1, 0, 1, 2].map((by) => diff[start + by]?.[0] ?? " ").join("");
    const other = /[^-]-\+[^+]/.test(signs) && diff[start === n ? n + 1 : start];
    return el(kinds[line[0]] ?? "span", line[0], " ", other ? changed(line.slice(1), other.slice(1)) : line.slice(1));
  });
  const same = terminal ? "The answer is the same." : "The baseline lacks this case.";
  const rest = lines.splice(LINES_IN_SIGHT);
  return block(
    `Against ${run}`,
    lines.length ? el("pre.diff", lines) : el("p.quiet", same),
    rest.length > 0 && fold(quantity(rest.length, "more line"), el("pre.diff", rest)),
  );
}

function changed(line, other) {
  const [own, theirs] = [line, other].map((text) => text.match(/\w+|[^]/gu) ?? []);
  const most = Math.min(own.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < most && own[head] === theirs[head]) head++;
  while (tail < most - head && own.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const end = own.length - tail;
  return [own.slice(0, head).join(""), el("b", own.slice(head, end).join("")), own.slice(end).join("")];
}
