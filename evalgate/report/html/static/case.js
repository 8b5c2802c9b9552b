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
  if (!markdownTrees.size) addMarkdownTrees(JSON.parse(byId("markdown-data").textContent));
  // The trial that decided the case comes first.
  const deciding = detail.trials.find((trial) => trial.terminal === detail.automatic_terminal) ?? detail.trials[0];
  const others = detail.trials.filter((trial) => trial !== deciding);
  const sources = new Map(detail.sources.map((source) => [source.id, { ...source, whole: sourceBlock(source) }]));
  const { id, input, sources: offered, ...rest } = detail.case;
  const shownClaims = deciding?.claims.length;
  const exchange = () =>
    el(
      "dl.facts.exchange.card",
      [el("dt", "Question"), el("dd.question", shortened(plain(input ?? "") || "(no input)"))],
      deciding && [el("dt", others.length ? `Trial ${deciding.trial}` : "Answer"), el("dd", answer(deciding, detail))],
    );
  // A conversation is long, so what was found in it and where it parts from the baseline's come first.
  const isChat = deciding?.chat.length > 0;
  const against = detail.baseline && (detail.baseline.partings?.length ? partingsBlock : diffBlock)(detail.baseline);
  // An input that nobody says is what the user was told to ask for.
  const isUnsaid = isChat && typeof input === "string" && !detail.case.turns && !deciding.chat.some((line) => line.text === input);
  const chatTitle = others.length ? `Conversation in trial ${deciding?.trial}` : "Conversation";
  return [
    !isChat && exchange(),
    layers(row, detail),
    isChat && [against, block(chatTitle, isUnsaid && fold("The case's input", shortened(input)), el("div.card", answer(deciding, detail)))],
    deciding && claimsBlock(deciding, detail, sources),
    shownClaims > 0 && shownClaims < row.claims && el("p.notice", `Cut: ${row.claims - shownClaims} more claims are not shown.`),
    others.map((trial) =>
      fold([`Trial ${trial.trial} `, state(trial.terminal)], el("div.stack", el("div.card", answer(trial, detail)), claimsBlock(trial, detail, sources))),
    ),
    !isChat && against,
    sources.size > 0 && block("Sources", [...sources.values()].map((source) => source.whole)),
    Object.keys(rest).length > 0 && fold("The case's definition", el("pre", plain(rest))),
  ];
}

function answer(trial, { findings }) {
  const isChat = trial.chat.length > 0;
  const calls = (trial.tool_calls ?? []).map((call) => ["Tool call", `${call.name} ${JSON.stringify(call.arguments ?? {})}`]);
  const notesOn = (turn) =>
    findings
      .filter((one) => one.trial === trial.trial && one.evidence.turn === turn && one.status !== "SKIPPED")
      .map((one) => el("p.small", state(one.status), " ", el("b", one.criterion), " ", prose(one.message)));
  const before = [...trial.attempts.map((error) => ["Earlier attempt", error]), ...calls];
  const spent = [trial.latency_ms !== null && `${Math.round(trial.latency_ms)} ms`, trial.cost !== null && `cost ${trial.cost}`].filter(Boolean);
  return el(
    "div.answer",
    isChat && chat(trial.chat, notesOn, `trial-${trial.trial}`),
    trial.error ? el("p.text", state("ERROR"), " ", trial.error) : !isChat && readable(trial.answer || "(blank)"),
    trial.rendered !== null && el("div.rendered", el("p.quiet.small", "What the user saw"), shortened(trial.rendered || "(blank)")),
    trial.state && el("div.small", fold("End state", el("pre", indented(trial.state)))),
    before.length > 0 && facts(before),
    spent.length > 0 && el("p.quiet.small", spent.join(" · ")),
  );
}

// Lays out an answer's Markdown or JSON. Of a JSON answer with a `text`, that comes first, since a customer reads it.
function readable(raw) {
  let data;
  try {
    data = JSON.parse(raw);
  } catch {}
  const whole = layOut(raw);
  if (!whole) return shortened(raw);
  if (typeof data?.text !== "string") return [foldLongAnswer(whole), drawSource(raw)];
  const handoff = data.handoff?.constructor === Object && Object.entries(data.handoff).map(([key, value]) => [key, plain(value)]);
  return [
    data.disposition && data.disposition !== "answer" && el("p", tag(plain(data.disposition))),
    markdownTrees.has(data.text) ? foldLongAnswer(layOut(data.text)) : shortened(data.text),
    handoff && facts(handoff),
    el("div.small", fold("The whole output", whole)),
    drawSource(raw),
  ];
}

// Moves the later blocks of a long answer, or the later entries of long JSON, into a fold.
function foldLongAnswer(node) {
  const blocks = [...node.children];
  let length = 0;
  const later = blocks.filter((one) => {
    const startsOutOfSight = length > IN_SIGHT && !one.previousSibling.matches(".language");
    length += one.textContent.length;
    return startsOutOfSight;
  });
  if (length <= IN_SIGHT * 2 || !later.length) return node;
  const rest = node.cloneNode();
  rest.append(...blocks.slice(blocks.indexOf(later[0])));
  return [node, fold("Read on", rest)];
}

function claimsBlock(trial, detail, sources) {
  // The claims are those of the last reply.
  const lastTurn = trial.chat.at(-1)?.turn;
  const inLastTurn = ({ evidence }) => !lastTurn || (evidence.turn ?? lastTurn) === lastTurn;
  const findings = detail.findings.filter((finding) => finding.trial === trial.trial && inLastTurn(finding));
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

function turnLink(trial, turn) {
  const button = el("button.linked", `go to turn ${turn}`);
  button.onclick = () => {
    const target = byId(`trial-${trial}-turn-${turn}`);
    target.closest("details")?.setAttribute("open", "");
    target.scrollIntoView();
  };
  return button;
}

function sourceBlock({ id, cited, standing, text }) {
  return el(
    "details.source",
    el("summary", id, tag(cited ? "cited" : "not cited"), " ", el("span.quiet.small", standing)),
    el("blockquote.text", text || "(no text)"),
  );
}

function partingsBlock({ run, partings }) {
  const draw = ({ before, after, calls_only }) => {
    const { turn } = after ?? before;
    const place = `${turn ? `in turn ${turn}` : "at the start"}${after ? "" : " of the baseline"}`;
    const differsInResult = before?.tool && before.tool === after?.tool && before.text === after.text;
    const describe = (line) => {
      if (!line) return calls_only ? "(no further call)" : "(the conversation ends)";
      const result = differsInResult ? `\n${line.is_error ? "error" : "result"}: ${line.result ?? "(none)"}${line.result_cut ? "…" : ""}` : "";
      return `${line.kind}: ${line.tool ? `${line.tool} ` : ""}${line.text}${line.cut ? "…" : ""}${result}`;
    };
    const [old, own] = [before, after].map(describe);
    return [
      el("p", `The ${calls_only ? "calls" : "conversations"} first differ ${place}:`),
      el("pre.diff", el("del", "- ", changed(old, own)), el("ins", "+ ", changed(own, old))),
    ];
  };
  return block(`Against ${run}`, partings.map(draw));
}

function diffBlock({ run, terminal, diff, partings }) {
  const kinds = { "-": "del", "+": "ins" };
  const lines = diff.map((line, n) => {
    if (line[0] === "@") return el("span", "  …");
    // One line in place of one other is compared word by word.
    const start = line[0] === "-" ? n : n - 1;
    const signs = [-1, 0, 1, 2].map((by) => diff[start + by]?.[0] ?? " ").join("");
    const other = /[^-]-\+[^+]/.test(signs) && diff[start === n ? n + 1 : start];
    return el(kinds[line[0]] ?? "span", line[0], " ", other ? changed(line.slice(1), other.slice(1)) : line.slice(1));
  });
  const same = terminal ? `The ${partings ? "conversation" : "answer"} is the same.` : "The baseline lacks this case.";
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
