// Reads and fills the form in which a reviewer gives a verdict.

const TEXT_FIELDS = ["reason", "evidence", "revision", "marks"];
const CHOICE_FIELDS = ["confidence", "cause"];
const CHECKBOXES = ["outside", "conflict"];
const ALL_FIELDS = [...TEXT_FIELDS, ...CHOICE_FIELDS, ...CHECKBOXES];
const FOLDED_FIELDS = ["evidence", "revision", "confidence", "outside"];

const form = byId("opinion");
const fields = form.elements;

// The verdict that is chosen, or null.
let chosenVerdict = null;
// The text field in which the reviewer has begun to write, or null. Letters go to it wherever the focus is.
let begunField = null;

// Returns the fields that are filled in, under the keys of a verdict.
function readFields() {
  const values = {};
  for (const name of ALL_FIELDS) {
    const value = CHECKBOXES.includes(name) ? fields[name].checked : fields[name].value;
    if (value) values[name] = value;
  }
  return values;
}

function fillFields(values) {
  for (const name of [...TEXT_FIELDS, ...CHOICE_FIELDS]) fields[name].value = values[name] ?? "";
  for (const name of CHECKBOXES) fields[name].checked = Boolean(values[name]);
  byId("more").open = FOLDED_FIELDS.some((name) => values[name]);
  fitTextFields();
}

function haveSameFields(first, second) {
  const plain = (value) => String(value || "").trim();
  return ALL_FIELDS.every((name) => plain(first[name]) === plain(second[name]));
}

// Makes each text field as high as its text, up to the limit in the style sheet.
function fitTextFields() {
  for (const name of TEXT_FIELDS) {
    const field = fields[name];
    field.style.height = "";
    if (field.value && field.scrollHeight > field.clientHeight) field.style.height = `${field.scrollHeight + 2}px`;
  }
}

function unfoldField(name) {
  byId("more").open = true;
  return fields[name];
}

function setBegunField(field) {
  begunField = field;
  byId("typing-hint").hidden = !field;
}

function markVerdict(verdict) {
  chosenVerdict = verdict;
  for (const button of form.querySelectorAll("[data-verdict]")) {
    button.setAttribute("aria-pressed", button.dataset.verdict === verdict);
  }
}

// Chooses a verdict, or with null withdraws it. `given` is the verdict on record, if there is one.
// Its evidence and revision do not carry over to another verdict, and they return if that was a slip.
function changeVerdict(verdict, given) {
  const wasCorrection = isCorrection(given);
  markVerdict(verdict);
  if (wasCorrection === isCorrection(given)) return;
  for (const name of TEXT_FIELDS) {
    const field = fields[name];
    if (wasCorrection) field.value ||= given[name] ?? "";
    else if (name !== "reason" && field.value === given[name]) field.value = "";
  }
  fitTextFields();
  form.dispatchEvent(new Event("verdict-changed"));
}

function isCorrection(given) {
  return Boolean(given && chosenVerdict && chosenVerdict !== given.verdict);
}

// Returns whether the reason in the form is still the one that was given for another verdict.
function hasOutdatedReason(given) {
  return isCorrection(given) && Boolean(given.reason) && fields.reason.value.trim() === given.reason;
}

// Returns the verdict in the form, as the backend takes it.
function readVerdict(given) {
  const verdict = { ...readFields(), verdict: chosenVerdict };
  for (const name of TEXT_FIELDS) {
    if (verdict[name]?.trim()) verdict[name] = verdict[name].trim();
    else delete verdict[name];
  }
  if (hasOutdatedReason(given)) delete verdict.reason;
  return verdict;
}

// Returns the verdicts that need a reason on this item.
function verdictsNeedingReason(item) {
  return item.needs_reason ?? (item.packet.severity === "critical" ? ["pass", "fail", "unknown"] : ["fail", "unknown"]);
}

// Returns {message, field} for what the verdict still lacks, or null if it can be stored.
function findMissingField(item, isRuling) {
  if (!chosenVerdict) return { message: "Choose pass, fail or unknown.", field: byId("item") };
  if (!readVerdict(item.given).reason && verdictsNeedingReason(item).includes(chosenVerdict)) {
    const message = hasOutdatedReason(item.given)
      ? `That was your reason for ${item.given.verdict}. Give one for ${chosenVerdict}.`
      : "This verdict needs a reason.";
    return { message, field: fields.reason };
  }
  if (isRuling && !fields.cause.value) return { message: "Choose the cause, and store again.", field: fields.cause };
  return null;
}
