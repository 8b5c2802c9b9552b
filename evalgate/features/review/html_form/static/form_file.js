// Writes a form's verdicts as the JSONL file that `evalgate review import` takes, and reads such a file back.

const VERDICTS = ["pass", "fail", "unknown"];
// Some phones ask before they download, and the file's address must outlast the question.
const DOWNLOAD_ADDRESS_MILLISECONDS = 600_000;

function formatVerdictLines() {
  const rows = listAnswered().map((item) => ({
    case: item.packet.case,
    criterion: item.packet.criterion,
    reviewer: reviewerName,
    ...readGiven(item).fields,
    ...(handout.ruling && { adjudication: true }),
    item: item.token,
  }));
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

// Offers the file to the browser, and returns its name. The name has the time, so that the latest file sorts last.
function downloadVerdicts() {
  const time = new Date().toISOString().slice(0, 19).replaceAll(":", "");
  const name = `verdicts-${reviewerName.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40)}-${time}.jsonl`;
  const address = URL.createObjectURL(new Blob([formatVerdictLines()], { type: "application/octet-stream" }));
  Object.assign(link(address), { download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), DOWNLOAD_ADDRESS_MILLISECONDS);
  for (const item of listAnswered()) writeGiven(item, { ...readGiven(item), isSaved: true });
  return name;
}

// Takes the verdicts of a saved file for the items that have none here, and returns a message about what it did.
function loadVerdicts(text) {
  const rows = parseVerdictLines(text);
  if (!rows) return "That is not a file of verdicts. Choose one that this form saved.";
  const other = rows.find((row) => row.reviewer !== reviewerName);
  if (other) return `That file has the verdicts of ${other.reviewer}, and you are reviewing as ${reviewerName}.`;

  const itemsByToken = new Map(handout.items.map((item) => [item.token, item]));
  const counts = { loaded: 0, differing: 0, foreign: 0 };
  for (const { case: _case, criterion, reviewer, adjudication, item: token, ...fields } of rows) {
    const item = itemsByToken.get(token);
    if (!item || Boolean(adjudication) !== handout.ruling) {
      counts.foreign++;
    } else if (!readGiven(item)) {
      writeGiven(item, { fields, isSaved: true });
      counts.loaded++;
    } else if (describeOpinion(readGiven(item).fields) !== describeOpinion(fields)) {
      counts.differing++;
    }
  }
  const sentences = [`Loaded ${quantity(counts.loaded, "verdict")}.`];
  if (counts.differing) sentences.push(`For ${quantity(counts.differing, "item")}, the verdict that you gave here stays.`);
  if (counts.foreign) sentences.push(`Left out ${quantity(counts.foreign, "verdict")} from another form.`);
  return sentences.join(" ");
}

// Returns the rows of a saved file, or null if it is anything else.
function parseVerdictLines(text) {
  try {
    const rows = text.split("\n").filter((line) => line.trim()).map((line) => JSON.parse(line));
    const isVerdict = (row) => VERDICTS.includes(row.verdict) && TEXT_FIELDS.every((name) => typeof (row[name] ?? "") === "string");
    return rows.length > 0 && rows.every(isVerdict) ? rows : null;
  } catch {
    return null;
  }
}
