// Lets the reviewer select the words that make an answer right or wrong. The field `marks` holds them, with | between.

const listMarks = () => fields.marks.value.split(/[|\n]/).map((mark) => mark.trim()).filter(Boolean);
const collapseSpaces = (text) => text.replace(/\s+/g, " ").trim();

// The words that were last selected. On a phone, tapping the button can end the selection before the click arrives.
let selectedWords = "";

function setMarks(marks) {
  fields.marks.value = [...new Set(marks)].join(" | ");
  drawMarks();
  saveDraft();
}

// Marks the selected words or, if there are none, opens the field in which they can be typed.
function markSelection() {
  selectedWords = collapseSpaces(String(getSelection())) || selectedWords;
  if (!selectedWords) return beginText("marks");
  const words = selectedWords;
  selectedWords = "";
  const texts = current.item.packet.replies.flatMap((reply) => [reply.text, ...reply.claims.map((claim) => claim.text)]);
  texts.push(...[...byId("item").querySelectorAll(".answer :is(.markdown, .json)")].map((node) => node.innerText));
  if (!texts.some((text) => collapseSpaces(text).includes(words))) return showProblem("Select words in the answer itself.");
  showProblem();
  setMarks([...listMarks(), words]);
  getSelection().removeAllRanges();
}

function drawMarks() {
  const list = byId("marked");
  if (!list) return;
  const buttons = listMarks().map((mark) => {
    const button = el("button.small", el("mark", mark), " ×");
    button.setAttribute("aria-label", `Remove the mark on ${mark}`);
    button.addEventListener("click", () => setMarks(listMarks().filter((other) => other !== mark)));
    return button;
  });
  const hint = el("span.quiet.small", "Optional: select the words that make it right or wrong.");
  list.replaceChildren(...(buttons.length ? buttons : [hint]));
}

ITEM_KEYS.m = markSelection;

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  const isInItem = !selection.isCollapsed && byId("item").contains(selection.anchorNode);
  if (isInItem) selectedWords = collapseSpaces(String(selection));
});
byId("item").addEventListener("pointerdown", ({ target }) => {
  if (!target.closest("#marking")) selectedWords = "";
});
form.addEventListener("input", drawMarks);
form.addEventListener("verdict-changed", drawMarks);

document.addEventListener("item-shown", () => {
  selectedWords = "";
  const button = el("button.small", "Mark words ", el("kbd", "m"));
  button.addEventListener("click", markSelection);
  const bar = Object.assign(el("div.row", button, Object.assign(el("span.row"), { id: "marked" })), { id: "marking" });
  [...byId("item").querySelectorAll(".answer")].at(-1)?.append(bar);
  drawMarks();
});
