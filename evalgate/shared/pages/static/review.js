// Runs the review screen: moves between a sitting's items, keeps drafts, and stores verdicts through `backend`.
// review_keys.js connects the keys and buttons to these functions, and starts the screen.

// A longer pause counts as this long, because the reviewer has probably left.
const MAX_IDLE_SECONDS = 600;
const MIN_MINUTES = 0.01;

let sitting = null;
let drafts = null;
// The item on the screen, as {index, key, item, isUnread}. It is null while the list is shown.
// `isUnread` says that the item changed under a draft, and that the reviewer has yet to be stopped once for it.
let current = null;
const secondsByItem = new Map();
let lastActivity = performance.now();

function countTime() {
  const now = performance.now();
  if (current) {
    const elapsed = Math.min((now - lastActivity) / 1000, MAX_IDLE_SECONDS);
    secondsByItem.set(current.key, secondsByItem.get(current.key) + elapsed);
  }
  lastActivity = now;
}

function showProblem(message = "") {
  byId("fault").replaceChildren(el("span", prose(message)));
  byId("fault").hidden = !message;
}

// Shows a line about what has just happened. An important one stands out.
function showNote(message, isImportant = false) {
  byId("note").replaceChildren(...(message ? [el("span", prose(message))] : []));
  byId("note").hidden = !message;
  byId("note").classList.toggle("notice", isImportant);
  byId("note").classList.toggle("quiet", !isImportant);
}

// Keeps the form's content as the item's draft, unless it holds nothing new.
function saveDraft() {
  if (!current) return;
  const { key, item } = current;
  const values = readFields();
  if (!chosenVerdict && haveSameFields(values, item.given ?? {})) return drafts.remove(key);
  // Until the reviewer has been told of a change, the draft stays one of the version before it.
  const version = current.isUnread ? drafts.get(key)?.version : item.version;
  drafts.set(key, { values, verdict: chosenVerdict, seconds: secondsByItem.get(key), version });
}

// Returns the item's draft, or null if it has none or if the draft turns out to be stored.
function findDraft(key, given) {
  const draft = drafts.get(key);
  if (draft && given && draft.verdict === given.verdict && haveSameFields(draft.values, given)) {
    drafts.remove(key);
    return null;
  }
  return draft;
}

async function loadSitting() {
  sitting = await backend.getSitting();
  drafts ??= new Drafts(sitting.reviewer);
  byId("ruling").hidden = !sitting.ruling;
}

// Opens the item that has a draft, or else the first that waits.
async function resume() {
  await loadSitting();
  const drafted = sitting.items.findIndex((entry) => !entry.withdrawn && drafts.get(entry.key));
  await (drafted < 0 ? goForward() : openItem(drafted));
}

// Reads the sitting and the item on the screen again. The item may have moved, if the sitting is a new one.
async function reload() {
  await loadSitting();
  const index = sitting.items.findIndex((entry) => entry.key === current?.key && !entry.withdrawn);
  await (index < 0 ? showOverview() : openItem(index));
}

async function openItem(index) {
  const item = await backend.getItem(index);
  if (item.notices?.length) await loadSitting(); // Other verdicts may have lapsed too.
  countTime();
  const { key } = sitting.items[index];
  const draft = findDraft(key, item.given);
  if (!secondsByItem.has(key)) secondsByItem.set(key, draft?.seconds ?? (item.given?.minutes ?? 0) * 60);
  current = { index, key, item, isUnread: Boolean(draft) && draft.version !== item.version };

  const notices = (item.notices ?? []).map((text) => el("p.notice.text", prose(text)));
  addMarkdownTrees(item.markdown);
  showPage(el("div.stack", notices, drawPacket(item.packet)));
  fillFields(draft?.values ?? item.given ?? {});
  markVerdict(draft?.verdict ?? null);
  setBegunField(draft?.verdict || draft?.values.reason ? fields.reason : null);
  fields.reason.placeholder = verdictsNeedingReason(item).includes("pass") ? "Reason" : "Reason, unless it passes";
  if (item.given) {
    const { note } = sitting.items[index];
    showNote(`You said ${item.given.verdict}. ${note ?? "A new verdict corrects it."}`, Boolean(note));
  } else if (draft) {
    showNote("This is your draft. It is not stored yet.");
  }
  // Further scripts add to the item when they hear this.
  document.dispatchEvent(new CustomEvent("item-shown", { detail: current }));
}

function showOverview() {
  countTime();
  current = null;
  setBegunField(null);
  showPage(drawOverview(sitting, drafts, (index) => runAlone(() => openItem(index))));
}

function showPage(content) {
  const asked = sitting.items.filter((entry) => !entry.earlier && !entry.withdrawn);
  byId("progress").max = asked.length || 1;
  byId("progress").value = asked.length ? asked.filter((entry) => entry.verdict).length : 1;
  const place = current && `${describePlace(current.index)} · `;
  byId("place").replaceChildren(el("span", place, sitting.reviewer));
  byId("item").replaceChildren(content);
  form.hidden = !current;
  showNote("");
  byId("item").focus({ preventScroll: true });
  scrollTo(0, 0);
}

// Returns an item's number and the size of its group. This review's items and the earlier verdicts count apart.
function findPlace(index) {
  const entry = sitting.items[index];
  const group = sitting.items.filter((other) => Boolean(other.earlier) === Boolean(entry.earlier));
  return { name: entry.earlier ? "Earlier verdict" : "Item", number: group.indexOf(entry) + 1, size: group.length };
}

function describePlace(index) {
  const { name, number, size } = findPlace(index);
  return `${name} ${number} of ${size}`;
}

// Goes to the next item that waits, or from an earlier verdict to the next one. After the last comes the list.
async function goForward() {
  const isWanted = current && sitting.items[current.index].earlier ? (entry) => entry.earlier : isWaiting;
  const start = current ? current.index + 1 : 0;
  const next = sitting.items.findIndex((entry, index) => index >= start && isWanted(entry));
  await (next < 0 ? showOverview() : openItem(next));
}

// Goes to the item before this one. From the list, that is the last item of this review, if it has any.
async function goBack() {
  const start = current ? current.index : sitting.items.length;
  const isBefore = (entry, index) => index < start && !entry.withdrawn;
  let previous = sitting.items.findLastIndex((entry, index) => isBefore(entry, index) && (current || !entry.earlier));
  if (previous < 0) previous = sitting.items.findLastIndex(isBefore);
  if (previous >= 0) await openItem(previous);
  else if (current) showNote("This is the first item. The list has your earlier verdicts.");
}

function chooseVerdict(verdict) {
  changeVerdict(verdict, current.item.given);
  setBegunField(fields.reason);
  // A phone's keyboard covers half of the screen, so it comes up only when there is something to write.
  const isOptional = !verdictsNeedingReason(current.item).includes(verdict);
  if (!(isOptional && matchMedia("(pointer: coarse)").matches)) fields.reason.focus();
  if (hasOutdatedReason(current.item.given)) fields.reason.select();
  else fields.reason.setSelectionRange(fields.reason.value.length, fields.reason.value.length);
  showProblem();
  checkForChange();
}

function withdrawVerdict() {
  changeVerdict(null, current.item.given);
  setBegunField(null);
  byId("item").focus({ preventScroll: true });
}

// Shows the item anew if it has changed, so that the reviewer learns of it before they write a reason.
async function checkForChange() {
  const shown = current;
  if (!shown?.item.version) return;
  const latest = await backend.getItem(shown.index).catch(() => null); // Storing will report what is wrong.
  if (!latest || latest.version === shown.item.version || shown !== current) return;
  runAlone(async () => {
    await reload();
    showProblem("This item has just changed. Read it again before you store a verdict.");
  });
}

async function storeVerdict() {
  const { index, key, item } = current;
  if (current.isUnread) {
    current.isUnread = false;
    saveDraft();
    return showProblem("This item changed after you began, so your verdict was not stored. Read it, and store again.");
  }
  const missing = findMissingField(item, sitting.ruling);
  if (missing) {
    missing.field.focus({ preventScroll: true });
    return showProblem(missing.message);
  }
  const verdict = readVerdict(item.given);
  const minutes = Math.max(Math.round((secondsByItem.get(key) / 60) * 100) / 100, MIN_MINUTES);
  const { name, number } = findPlace(index);
  const place = `${name.toLowerCase()} ${number}`;
  const isRepeat = item.given?.verdict === verdict.verdict && haveSameFields(verdict, item.given);
  showNote("Storing…");
  try {
    sitting = await backend.storeVerdict(index, { ...verdict, minutes, ...(item.version && { seen: item.version }) });
  } catch (error) {
    showNote("");
    error.message += " Your draft is kept.";
    throw error;
  }

  // From here on the verdict is stored, even if the next item cannot be read.
  drafts.remove(key);
  item.given = verdict;
  fillFields(verdict);
  markVerdict(null);
  const { note } = sitting.items[index];
  try {
    await goForward();
  } finally {
    const outcome = isRepeat ? `Nothing changed: you had said just that for ${place}.` : `Stored ${verdict.verdict} for ${place}.`;
    showNote(note ? `${outcome} ${note}` : outcome, isRepeat || Boolean(note));
  }
}

// Shows why a call to the backend failed, after reading again whatever it says is out of date.
async function recover(error) {
  let { message } = error;
  if (error.isStale) {
    try {
      await (current ? reload() : resume());
      if (current) current.isUnread = false; // The message below tells the reviewer.
      saveDraft();
    } catch (secondError) {
      if (!message.includes(secondError.message)) message += ` ${secondError.message}`;
    }
  }
  showProblem(message);
}
