// Shows the reviewer's own earlier verdict on an item with what has changed since, and lets one key confirm it.

const CHANGE_TAGS = { same: "span", removed: "del", added: "ins" };

function drawEarlierVerdict({ verdict, reason, notes, differences }) {
  const confirm = el("button", `Still ${verdict} `, el("kbd", "a"));
  // The second click of a double click would land on the next item.
  confirm.addEventListener("click", (event) => event.detail > 1 || confirmEarlierVerdict());
  const card = drawCard(
    "Your earlier verdict, and what has changed",
    el("p.text", "You said ", el("b", verdict), reason ? `: ${reason}` : "."),
    notes.map((note) => el("p.notice", note)),
    differences.map((spans) => el("p.text.difference", spans.map(drawSpan))),
    !current.item.given && el("p", confirm),
  );
  card.id = "earlier";
  return card;
}

function drawSpan({ change, text, alert }) {
  const words = text.trimEnd();
  const node = el(CHANGE_TAGS[change], words, alert && el("small", alert));
  node.classList.toggle("alert", Boolean(alert));
  return [node, text.slice(words.length)];
}

// Stores the earlier verdict again. What the reviewer has entered for this item takes precedence over its fields.
function confirmEarlierVerdict() {
  const earlier = current?.item.packet.earlier;
  if (!earlier || current.item.given || isBusy) return;
  fillFields({ ...earlier.confirmation, ...readFields() });
  markVerdict(earlier.verdict);
  saveDraft();
  runAlone(storeVerdict);
}

document.addEventListener("item-shown", ({ detail: { item } }) => {
  if (item.packet.earlier) byId("item").querySelector(".columns").after(drawEarlierVerdict(item.packet.earlier));
});

// This key is not among ITEM_KEYS, since those can be typed ahead or held down, and it would store an unseen item.
addEventListener("keydown", (event) => {
  const isPlain = !(event.repeat || event.isComposing || event.ctrlKey || event.metaKey || event.altKey);
  const isWriting = begunField || event.target.matches("textarea, select, input");
  if (isPlain && !isWriting && event.key?.toLowerCase() === "a") confirmEarlierVerdict();
});
