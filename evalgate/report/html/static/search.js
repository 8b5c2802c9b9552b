// Searches what people and models wrote in a case, and says what a search cannot reach.

const STARTS_AS_JSON = /^\s*(?:```\w*\s*)?(?:\[\s*)*(?:\{\s*)?"/;
// A string, which is a key if a colon follows it, or a constant. The last string of a cut text has no closing quote.
const JSON_TOKEN = /"((?:[^"\\]|\\.)*)"?(\s*:)?|\b(?:true|false|null)\b/g;
// Nearly every structured answer has these, and nobody wrote them.
const JSON_DEFAULTS = /"disposition":\s*"answer"|"type":\s*"fact"/g;
const CUT_NOTE = /\(cut: \d+ more characters?\)$/;

const folded = (text) => text.normalize("NFKC").toLowerCase();
const searchTerms = (query) => folded(query ?? "").split(/\s+/).filter(Boolean);

function unescaped(string) {
  try {
    return JSON.parse(`"${string}"`);
  } catch {
    return string;
  }
}

// Returns the values of JSON without its keys, and other text as it is. It does not parse, since the JSON may be cut.
function withoutKeys(value) {
  const text = typeof value === "string" ? value : JSON.stringify(value ?? "");
  if (!STARTS_AS_JSON.test(text) || (typeof value === "string" && /^\s*"/.test(text))) return text;
  return text.replace(JSON_DEFAULTS, "").replace(JSON_TOKEN, (_, string, colon) => (colon ? "" : unescaped(string ?? "")));
}

function writtenIn(detail) {
  const inTrial = (trial) => [
    trial.answer,
    trial.error,
    trial.rendered,
    ...trial.chat.flatMap((line) => [line.tool, line.text, line.result]),
    ...(trial.tool_calls ?? []).flatMap((call) => [call.name, call.arguments]),
  ];
  // A judge's reasons for passing are much the same for every case, and would match everywhere.
  const objections = detail.judgements.filter((one) => one.verdict !== "pass");
  const reasons = [...detail.reviews, ...objections, ...detail.events].map((one) => one.reason);
  return [detail.case.input, detail.case.turns, detail.case.expect, ...detail.trials.flatMap(inTrial), ...reasons].filter(Boolean);
}

function searchable(row) {
  const detail = detailOf(row);
  const sliceValues = row.labels.map((label) => label.slice(label.indexOf("=") + 1));
  const written = [row.question, ...(detail ? writtenIn(detail) : [])].map(withoutKeys);
  return folded([row.id, ...sliceValues, ...row.findings, ...(row.settled ?? []), ...written].join("\n"));
}

// A term such as "region=eu" also finds that slice.
function hasTerm(row, term) {
  row.text ??= searchable(row);
  return row.text.includes(term) || (term.includes("=") && row.labels.some((label) => folded(label).includes(term)));
}

function isCut(detail) {
  const hasCutLine = detail.trials.some((trial) => trial.chat.some((line) => line.cut || line.result_cut));
  return hasCutLine || writtenIn(detail).some((text) => typeof text === "string" && CUT_NOTE.test(text.slice(-50)));
}

// Returns sentences on what a search among these rows could not read.
function describeUnsearched(among) {
  const partly = among.filter((row) => !detailOf(row)).length;
  const cut = among.filter((row) => detailOf(row) && (row.isCut ??= isCut(detailOf(row)))).length;
  const unlisted = Number(byId("unsearched").dataset.unlisted);
  return [
    partly > 0 &&
      `The answers of ${quantity(partly, "case")} were not searched, since this report has only their ids, slices, findings and the start of their questions.`,
    cut > 0 && `Long texts are cut short in ${quantity(cut, "case")}, and the rest of them was not searched.`,
    unlisted > 0 && `The ${quantity(unlisted, "case")} that this list leaves out were not searched.`,
    among.some((row) => detailOf(row)?.judgements.length)
      ? "Sources, and the judge's reasons for passing a case, are not searched."
      : "Sources are not searched.",
  ].filter(Boolean);
}
