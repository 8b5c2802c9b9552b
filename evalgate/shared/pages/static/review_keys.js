// Connects keys, clicks and taps to the review screen, and starts it. No key stores more than one verdict.

const SCROLL_PIXELS = 80;

// The keys that work on every page.
const MOVES = {
  s: () => runAlone(goForward),
  b: () => runAlone(goBack),
  l: () => runAlone(() => loadSitting().then(showOverview)),
  j: () => scrollBy(0, SCROLL_PIXELS),
  k: () => scrollBy(0, -SCROLL_PIXELS),
};

// The keys that work on an item.
const ITEM_KEYS = {
  p: () => chooseVerdict("pass"),
  f: () => chooseVerdict("fail"),
  u: () => chooseVerdict("unknown"),
  e: () => beginText("evidence"),
  r: () => beginText("revision"),
  c: cycleConfidence,
  o: () => unfoldField("outside").click(),
  x: () => sitting.ruling && fields.conflict.click(),
  t: toggleCalls,
};
for (let digit = 1; digit < fields.cause.length; digit++) {
  ITEM_KEYS[digit] = () => {
    if (sitting.ruling) fields.cause.selectedIndex = digit;
  };
}

let isBusy = false;
// The keys that were typed while the backend worked.
let heldKeys = [];

function beginText(name) {
  setBegunField(unfoldField(name));
  begunField.focus();
}

function cycleConfidence() {
  const field = unfoldField("confidence");
  field.selectedIndex = (field.selectedIndex + 1) % field.length;
}

// Runs one piece of work with the backend at a time, and then plays the keys that were typed meanwhile.
async function runAlone(work) {
  if (isBusy) return;
  setBusy(true);
  showProblem();
  let hasFailed = false;
  try {
    await work();
  } catch (error) {
    hasFailed = true;
    await recover(error);
  }
  setBusy(false);
  const keys = heldKeys;
  heldKeys = [];
  if (hasFailed) reportUnusedKeys(keys); // They were meant for a page that did not come.
  else playKeys(keys);
}

function setBusy(busy) {
  isBusy = busy;
  form.setAttribute("aria-busy", busy);
}

// Plays held keys as far as an Enter, which would store a verdict on an item that nobody has seen.
function playKeys(keys) {
  for (const [position, key] of keys.entries()) {
    if (isBusy) {
      heldKeys.push(key);
    } else if (key === "Enter" && chosenVerdict && current) {
      showProblem("You typed ahead of this item, so your verdict is not stored yet. Read it, and press Enter.");
      return reportUnusedKeys(keys.slice(position + 1));
    } else if (key === "Escape" && current) {
      withdrawVerdict();
    } else if (begunField) {
      typeInto(begunField, key);
    } else {
      pressKey(key);
    }
    saveDraft();
  }
}

function reportUnusedKeys(keys) {
  const text = keys.filter(isCharacter).join("");
  if (text) showNote(`These keys came too early, and were not used: ${text}`, true);
}

const isCharacter = (key) => [...key].length === 1;

function typeInto(field, key) {
  field.focus();
  if (key === "Backspace") field.value = [...field.value].slice(0, -1).join("");
  else if (isCharacter(key)) field.setRangeText(key, field.selectionStart, field.selectionEnd, "end");
  fitTextFields();
}

// Does what a key or its button stands for, and returns whether it stands for anything. Caps Lock makes no difference.
function pressKey(typed) {
  const key = typed.toLowerCase();
  const action = MOVES[key] ?? (current && ITEM_KEYS[key]);
  if (!action || !sitting) return false;
  action();
  saveDraft();
  return true;
}

function onKeyDown(event) {
  // An input method takes Enter and Escape for itself. Windows reports AltGr as Ctrl and Alt.
  const hasModifier = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (event.isComposing || hasModifier || !event.key) return;
  const { key, target } = event;
  const isNewLine = key === "Enter" && event.shiftKey;
  const isWriting = isCharacter(key) || isNewLine || ["Backspace", "Process", "Dead"].includes(key);
  const worksOnControl =
    (key === "Enter" && target.matches("a, button, summary")) || (key === " " && target.matches("button, summary, input"));

  if (isBusy) {
    if (!isWriting && key !== "Enter" && key !== "Escape") return;
    event.preventDefault();
    if (key !== "Enter" || !event.repeat) heldKeys.push(isNewLine ? "\n" : key);
  } else if (key === "Escape" && current) {
    withdrawVerdict();
    saveDraft();
  } else if (key === "Enter" && !isNewLine && current && !worksOnControl) {
    event.preventDefault();
    if (!event.repeat) runAlone(storeVerdict);
  } else if (worksOnControl || target.matches("textarea, select, input:not([type=checkbox])")) {
    // The browser handles it.
  } else if (begunField) {
    // Once the field has the focus, the browser puts the key there.
    if (isWriting) (begunField === fields.reason ? begunField : unfoldField(begunField.name)).focus({ preventScroll: true });
  } else if (pressKey(key)) {
    event.preventDefault();
  }
}

addEventListener("keydown", onKeyDown);
for (const activity of ["keydown", "pointerdown", "wheel", "input"]) {
  addEventListener(activity, countTime, { capture: true, passive: true });
}
for (const button of document.querySelectorAll("[data-key]")) {
  button.addEventListener("click", () => isBusy || pressKey(button.dataset.key));
}
form.addEventListener("input", ({ target }) => {
  if (TEXT_FIELDS.includes(target.name)) setBegunField(target);
  fitTextFields();
  saveDraft();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  runAlone(storeVerdict);
});
byId("more").addEventListener("toggle", fitTextFields);
addEventListener("focus", checkForChange);
byId("leave").textContent = backend.leaveLabel;
byId("leave").addEventListener("click", () => backend.leave());

// Every script of the page has run by then, so each of them hears of the first item.
addEventListener("DOMContentLoaded", () => runAlone(resume));
