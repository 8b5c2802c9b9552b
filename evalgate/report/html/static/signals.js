// What each of the four layers says of one case.

const STATUSES = ["ERROR", "FAIL", "UNKNOWN", "SKIPPED"];
const SEVERITIES = ["critical", "major", "warning", "info"];
const LABELS = { pass: "PASS", fail: "FAIL" };
const UNFOLDED = 6;

const said = (verdict) => state(LABELS[verdict] ?? "UNKNOWN");
// A criterion for a judge or an expert has a finding that only holds its place.
const byRule = (finding) => finding.status !== "UNKNOWN" || !["judge", "review"].includes(finding.check);
const distinct = (items, key) => [...new Set(items.map((item) => item[key]))].join(", ");
const signal = (mark, ...parts) => el("li", mark, el("div", parts));

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return [...groups.values()];
}

function layers(row, detail) {
  // What an audience may not see is absent, which does not mean that there is none.
  const none = (why) => ("filtered" in document.body.dataset ? "Nothing in this report." : [state("NOT_MEASURED", ""), why]);
  const layer = (title, items, otherwise) => [
    el("dt", title),
    el("dd", items.length ? el("ul.plain.signals", items) : el("span.quiet", none(otherwise))),
  ];
  const judged = detail.judgements.map((one) =>
    signal(said(one.verdict), el("b", one.criterion), " ", one.reason, one.passage && el("blockquote.text", one.passage)),
  );
  const happened = detail.events.map((one) =>
    signal(el("b", one.action.replace("_", " ")), one.reason, el("p.quiet.small", one.reviewer && `${one.reviewer} · `, one.happened.slice(0, 10))),
  );
  const awaited = grouped(detail.findings.filter((one) => !byRule(one) && row.open.includes(one.criterion)), (one) => one.criterion);
  const waiting = awaited.map(([one]) => signal(state("UNKNOWN"), el("b", one.criterion), tag(one.severity), " Not decided yet."));
  // The page gives no title if its workspace records no events.
  const { eventsTitle } = document.body.dataset;
  return el(
    "dl.facts.layers.card",
    layer("Rules", ruleSignals(detail), "No rule applied."),
    layer("Judge", judged, "Not judged."),
    layer("Experts", [...waiting, ...expertSignals(detail.reviews)], "Not reviewed."),
    eventsTitle && layer(eventsTitle, happened, "No event from real work."),
  );
}

// One line for what several people said alike. Criteria share it only where the same people said it of each.
function expertSignals(reviews) {
  const alike = grouped(reviews, (one) => [one.verdict, one.reason, one.standing, one.criterion]).map((group) => ({
    ...group[0],
    reviewer: [...new Set(group.map((one) => one.reviewer))].sort().join(", "),
  }));
  return grouped(alike, (one) => [one.verdict, one.reason, one.standing, one.reviewer]).map((group) => {
    const { verdict, reason, reviewer, standing } = group[0];
    const marks = {
      lapsed: state("SKIPPED", "Lapsed"),
      earlier: state("INCONCLUSIVE", "Earlier answer"),
      override: state("INCONCLUSIVE", "Override"),
    };
    const how = standing in marks ? verdict : standing !== "label" && standing;
    return signal(marks[standing] ?? said(verdict), el("b", distinct(group, "criterion")), tag(how), " ", reason, el("p.quiet.small", reviewer));
  });
}

function ruleSignals({ findings, applied, trials }) {
  const rank = ({ status, severity }) => STATUSES.indexOf(status) * SEVERITIES.length + SEVERITIES.indexOf(severity);
  const skipped = findings.filter((finding) => finding.status === "SKIPPED");
  const decided = findings.filter((finding) => finding.status !== "SKIPPED" && byRule(finding)).sort((a, b) => rank(a) - rank(b));
  const isDrawn = (trial, turn) => trials[trial - 1]?.chat.some((one) => one.turn === turn && !one.recorded);
  const line = ({ status, criterion, severity, message, check, trial, evidence }) =>
    signal(
      state(status),
      [el("b", criterion), tag(severity), " ", prose(message)],
      evidence.found && el("blockquote.text", plain(evidence.found)),
      el(
        "p.quiet.small",
        [...new Set([check, evidence.where, trials.length > 1 && `trial ${trial}`])].filter(Boolean).join(" · "),
        isDrawn(trial, evidence.turn) && [" · ", turnLink(trial, evidence.turn)],
      ),
    );
  // The first of each check is always in sight, so that a hundred of one kind hide no other.
  const first = new Set([...decided.slice(0, UNFOLDED), ...grouped(decided, (f) => [f.criterion, f.check, f.status]).map(([f]) => f)]);
  const rest = decided.filter((finding) => !first.has(finding));
  const passed = applied.filter((criterion) => !findings.some((finding) => finding.criterion === criterion));
  return [
    ...[...first].map(line),
    rest.length > 0 && el("li", el("details", el("summary", `${rest.length} more like these`), el("ul.plain.signals", rest.map(line)))),
    ...grouped(skipped, (finding) => finding.message).map((group) =>
      signal(state("SKIPPED"), el("b", distinct(group, "criterion")), " ", prose(group[0].message)),
    ),
    passed.length > 0 && signal(state("PASS"), passed.join(", ")),
  ].filter(Boolean);
}
