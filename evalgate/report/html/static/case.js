// One case whole: claims beside their passages, the four layers, the answer, and the baseline's diff.

const STATUSES = ["ERROR", "FAIL", "UNKNOWN", "SKIPPED"];
const LABELS = { pass: "PASS", fail: "FAIL" };
const MOST_FINDINGS = 100;

const plain = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));
const block = (title, ...children) => el("section.stack", el("h3", title), children);
const facts = (pairs) => el("dl.facts.small", pairs.map(([key, value]) => [el("dt", key), el("dd.text", value)]));

function caseHead(row, detail) {
  const title = Object.assign(el("h2", row.id), { id: "sheet-title" });
  const reviewed = detail && detail.automatic_terminal !== row.terminal;
  return [
    el("div.row", title, state(row.terminal), row.notes.map(tag)),
    el(
      "p.row.quiet.small",
      reviewed && el("span", "Before review ", state(detail.automatic_terminal)),
      row.before && el("span", "In the baseline ", state(row.before)),
      row.labels.map(tag),
    ),
    el("p.question.text", (detail ? plain(detail.case.input ?? "") : row.question) || el("span.quiet", "(no input)")),
  ];
}

function caseBody(row, detail) {
  if (!detail) {
    return [
      row.findings.length > 0 && block("Findings", el("ul", row.findings.map((line) => el("li", prose(line))))),
      el("p.notice", "This report does not hold the case whole. In the workspace, ", el("code", "evalgate show"), " does."),
    ];
  }
  // The trial that decided the case comes first.
  const deciding = detail.trials.find((trial) => trial.terminal === detail.automatic_terminal) ?? detail.trials[0];
  const others = detail.trials.filter((trial) => trial !== deciding);
  const sources = new Map(detail.sources.map((source) => [source.id, sourceBlock(source)]));
  const { id, input, sources: offered, ...rest } = detail.case;
  return [
    layers(detail),
    deciding && trialBlocks(deciding, detail, sources),
    others.map((trial) =>
      el("details.stack", el("summary", `Trial ${trial.trial} `, state(trial.terminal)), trialBlocks(trial, detail, sources)),
    ),
    detail.baseline && diffBlock(detail.baseline),
    sources.size > 0 && block("Sources", [...sources.values()]),
    Object.keys(rest).length > 0 && el("details", el("summary", "The case's definition"), el("pre", plain(rest))),
  ];
}

function layers(detail) {
  // What an audience may not see is absent, which does not mean that there is none.
  const none = (why) => ("filtered" in document.body.dataset ? "Nothing in this report." : [state("NOT_MEASURED", ""), why]);
  const layer = (title, items, otherwise) => [
    el("dt", title),
    el("dd", items.length ? el("ul.plain.signals", items) : el("span.quiet", none(otherwise))),
  ];
  const said = (verdict) => state(LABELS[verdict] ?? "UNKNOWN", verdict);
  const judged = detail.judgements.map((one) =>
    el("li", said(one.verdict), " ", el("b", one.criterion), " ", one.reason, one.passage && el("blockquote.text", one.passage)),
  );
  const reviewed = detail.reviews.map((one) =>
    el(
      "li",
      one.standing === "lapsed" ? state("SKIPPED", one.verdict) : said(one.verdict),
      [" ", el("b", one.criterion), " ", one.reason, el("span.quiet", ` by ${one.reviewer}`), tag(one.standing)],
    ),
  );
  const happened = detail.events.map((one) =>
    el("li", el("b", one.action), " ", one.reason, el("span.quiet", one.reviewer && ` by ${one.reviewer}`, ` on ${one.happened.slice(0, 10)}`)),
  );
  return el(
    "dl.facts.layers.card",
    layer("Rules", ruleSignals(detail), "No rule applied."),
    layer("Judge", judged, "Not judged."),
    layer("Experts", reviewed, "Not reviewed."),
    layer("Outcomes", happened, "No event from real work."),
  );
}

function ruleSignals({ findings, applied, trials }) {
  const sorted = findings.toSorted((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
  const decided = sorted.filter((finding) => finding.status !== "SKIPPED");
  const items = decided.slice(0, MOST_FINDINGS).map(({ status, criterion, severity, message, check, trial, evidence }) =>
    el(
      "li",
      [state(status), " ", el("b", criterion), tag(severity), " ", prose(message)],
      el("div.quiet.small", [check, evidence.where, trials.length > 1 && `trial ${trial}`].filter(Boolean).join(" · ")),
      evidence.found && el("blockquote.text", plain(evidence.found)),
    ),
  );
  if (decided.length > MOST_FINDINGS) items.push(el("li.quiet", `And ${decided.length - MOST_FINDINGS} more findings.`));
  const skipped = sorted.filter((finding) => finding.status === "SKIPPED");
  for (const why of new Set(skipped.map((finding) => finding.message))) {
    const criteria = new Set(skipped.filter((finding) => finding.message === why).map((finding) => finding.criterion));
    items.push(el("li", state("SKIPPED"), " ", el("b", [...criteria].join(", ")), " ", prose(why)));
  }
  const passed = applied.filter((criterion) => !findings.some((finding) => finding.criterion === criterion));
  return passed.length ? [...items, el("li", state("PASS"), " ", passed.join(", "))] : items;
}

function trialBlocks(trial, detail, sources) {
  const findings = detail.findings.filter((finding) => finding.trial === trial.trial);
  const measured = [
    ...trial.attempts.map((error) => ["Earlier attempt", error]),
    ...(trial.tool_calls ?? []).map((call) => ["Tool call", `${call.name} ${JSON.stringify(call.arguments ?? {})}`]),
    trial.latency_ms !== null && ["Latency", `${Math.round(trial.latency_ms)} ms`],
    trial.cost !== null && ["Cost", `${trial.cost}`],
  ].filter(Boolean);
  return [
    trial.claims.length > 0 &&
      block("Claims, each beside its source", el("div.card.claims", trial.claims.map((claim) => claimRow(claim, findings, sources)))),
    block(
      detail.trials.length > 1 ? `Answer in trial ${trial.trial}` : "Answer",
      trial.error ? el("p.text", state("ERROR"), " ", trial.error) : el("pre.answer", trial.answer || "(blank)"),
      measured.length > 0 && facts(measured),
    ),
  ];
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

function passageFigure({ ref, source, quote, before, marked, after, match }, whole) {
  const name = whole ? el("button.linked", source) : el("b", source ?? ref);
  name.onclick = whole && (() => reveal(whole));
  const closest = match === "closest" && "the closest passage, by shared words";
  const how = !source ? "no such source" : match === "quote" ? "as quoted" : closest || "no passage matches";
  return el(
    "figure",
    el("figcaption.small.quiet", name, ` · ${how}`),
    (before || marked || after) && el("blockquote.text", before, marked && el(`mark.${match}`, marked), after),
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
  const lines = diff.map((line) => (line[0] === "@" ? el("span", "  …") : el(kinds[line[0]] ?? "span", line[0], " ", line.slice(1))));
  const same = terminal ? "The answer is the same." : "The baseline lacks this case.";
  return block(`Against ${run}`, lines.length ? el("pre.diff", lines) : el("p.quiet", same));
}
