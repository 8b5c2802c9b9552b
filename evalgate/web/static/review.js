// One reviewer's sitting, by the keys of the terminal's screen. No key stores more than one verdict.

const AWAY = 600; // Seconds without a sign of life, past which the reviewer is taken to have left the desk.
const TYPED = ["reason", "evidence", "revision", "confidence", "cause"];
const TICKED = ["outside", "conflict"];

const address = `/api/sittings/${location.pathname.split("/").pop()}`;
const form = byId("opinion");
const fields = form.elements;
const drafts = new Map();
let sitting, place, draft;
let busy = false;
let since = performance.now();

function tick() {
  const now = performance.now();
  if (draft) draft.seconds += Math.min((now - since) / 1000, AWAY);
  since = now;
}

// Keys that come while the server works are dropped, or they would mark an item that nobody has seen.
async function alone(work) {
  if (busy) return;
  busy = true;
  complain();
  try {
    await work();
  } catch (error) {
    complain(prose(error.message), [404, 409].includes(error.status) && [" ", link("/", "To the start")]);
  } finally {
    busy = false;
  }
}

function said() {
  const filled = [...TYPED.map((key) => [key, fields[key].value.trim()]), ...TICKED.map((key) => [key, fields[key].checked])];
  return Object.fromEntries(filled.filter(([, value]) => value));
}

function mark(verdict) {
  draft.verdict = verdict;
  for (const button of form.querySelectorAll("[data-verdict]")) button.ariaPressed = button.dataset.verdict === verdict;
}

function closing() {
  const disputed = `${quantity(sitting.disputed, "disputed item")} can be moved on only by an adjudicator.`;
  return el(
    "section.card.stack",
    el("h1", sitting.left ? `${quantity(sitting.left, "item")} skipped` : "Nothing waits for you"),
    sitting.given > 0 && el("p", `${quantity(sitting.given, "verdict")} stored, in ${quantity(sitting.minutes, "minute")}.`),
    sitting.left > 0 && el("p", "Skip takes you to the first of them."),
    sitting.disputed > 0 && el("p", disputed),
    el("p", link("/", "Leave the review")),
  );
}

async function show(next) {
  const size = sitting.done.length;
  const item = next < size && (await ask(`${address}/items/${next}`));
  tick();
  if (draft) draft.said = said();
  place = next;
  if (item && !drafts.has(place)) drafts.set(place, { said: item.given ?? {}, seconds: (item.given?.minutes ?? 0) * 60 });
  draft = drafts.get(place);
  form.hidden = !item;
  byId("place").replaceChildren(el("span", item && `Item ${place + 1} of ${size} · `, sitting.reviewer));
  byId("note").textContent = item.given ? `You said ${item.given.verdict}. A new verdict corrects it.` : "";
  byId("item").replaceChildren(item ? drawn(item.packet) : closing());
  if (item) {
    for (const key of TYPED) fields[key].value = draft.said[key] ?? "";
    for (const key of TICKED) fields[key].checked = Boolean(draft.said[key]);
    byId("more").open = ["evidence", "revision", "confidence", "outside"].some((key) => draft.said[key]);
    draft.given = item.given;
    mark(null);
  }
  byId("item").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function onward() {
  const next = sitting.done.indexOf(false, place < sitting.done.length ? place + 1 : 0);
  return show(next < 0 ? sitting.done.length : next);
}

function lacks(message, field) {
  complain(message);
  field.focus({ preventScroll: true });
}

async function store() {
  if (!draft.verdict) return lacks("Choose pass, fail or unknown.", byId("item"));
  if (!fields.reason.value.trim()) return lacks("A verdict needs a reason.", fields.reason);
  if (sitting.ruling && !fields.cause.value) return lacks("Choose the cause, and then press Enter.", fields.cause);
  const note = `Stored ${draft.verdict} for item ${place + 1}.`;
  const minutes = Math.max(Math.round((draft.seconds / 60) * 100) / 100, 0.01);
  sitting = await ask(`${address}/items/${place}/verdict`, { ...said(), verdict: draft.verdict, minutes });
  await onward();
  byId("note").textContent = note;
}

function choose(verdict) {
  // What stands there was the reason for another verdict.
  if (draft.given && draft.given.verdict !== verdict && draft.given.reason === fields.reason.value) fields.reason.value = "";
  mark(verdict);
  fields.reason.focus();
}

function opened(name) {
  byId("more").open = true;
  return fields[name];
}

const MOVES = { s: onward, b: () => show(Math.max(place - 1, 0)) };
const MARKS = {
  p: () => choose("pass"),
  f: () => choose("fail"),
  u: () => choose("unknown"),
  e: () => opened("evidence").focus(),
  r: () => opened("revision").focus(),
  c: () => (opened("confidence").selectedIndex = (fields.confidence.selectedIndex + 1) % fields.confidence.length),
  o: () => opened("outside").click(),
  x: () => sitting.ruling && fields.conflict.click(),
  t: toggleCalls,
  j: () => scrollBy(0, 80),
  k: () => scrollBy(0, -80),
};
for (let n = 1; n < fields.cause.length; n++) MARKS[n] = () => sitting.ruling && (fields.cause.selectedIndex = n);

function press(key) {
  if (busy || place === undefined) return;
  if (key in MOVES) alone(MOVES[key]);
  else if (draft) MARKS[key]();
}

addEventListener("keydown", (event) => {
  // An input method takes Enter and Escape for itself.
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  const { key, target } = event;
  if (key === "Escape" && draft) {
    mark(null);
    byId("item").focus({ preventScroll: true });
  } else if (key === "Enter" && draft && !target.matches("a, button, summary")) {
    event.preventDefault();
    if (!event.repeat) alone(store);
  } else if (!target.matches("input:not([type=checkbox]), select") && (key in MOVES || key in MARKS)) {
    event.preventDefault();
    press(key);
  }
});
for (const sign of ["keydown", "pointerdown", "wheel"]) addEventListener(sign, tick, { capture: true, passive: true });
for (const button of document.querySelectorAll("[data-key]")) button.addEventListener("click", () => press(button.dataset.key));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  alone(store);
});

alone(async () => {
  sitting = await ask(address);
  byId("ruling").hidden = !sitting.ruling;
  await onward();
});
