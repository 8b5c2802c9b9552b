// Draws what a reviewer is shown of one item.

const LONGEST = 300000;

function passageText(text) {
  const over = text.length - LONGEST;
  const note = over > 0 && el("p.notice", `Cut: ${over} more characters. If they could matter, say unknown.`);
  return [el("p.text", text.slice(0, LONGEST)), note];
}

const part = (title, ...body) => el("section.card.stack", el("h2", title), body);
const passage = ({ source, standing, text }) =>
  el("blockquote", el("p.small", el("b", source), " ", el("span.quiet", standing)), passageText(text));

function claims(listed) {
  const first = new Map();
  const once = (excerpt, n) => {
    const key = JSON.stringify(excerpt);
    if (!first.has(key)) first.set(key, n);
    const at = first.get(key);
    return at === n ? passage(excerpt) : passage({ ...excerpt, text: `As beside claim ${at + 1}.` });
  };
  return listed.map(({ text, passages }, n) =>
    el(
      "div.claim",
      el("b.quiet", `${n + 1}`),
      el("div", passageText(text)),
      el("div.stack", passages.length ? passages.map((one) => once(one, n)) : el("p.quiet", "No passage stands behind it.")),
    ),
  );
}

function conversation({ chat: lines, state: endState, turn_signals }) {
  const notesOn = (turn) => turn_signals.filter((one) => one.turn === turn).map((one) => el("p.small.text", prose(one.text)));
  return [chat(lines, notesOn), endState && el("details.call", el("summary", "End state"), el("pre", indented(endState)))];
}

// Unfolds every call, or folds them all if none is folded.
function toggleCalls() {
  const calls = [...document.querySelectorAll("details.call")];
  const open = calls.some((one) => !one.open);
  for (const one of calls) one.open = open;
}

function reply(answer, n, all) {
  const { text, signals, claims: listed } = answer;
  const which = all.length > 1 ? ` ${n + 1} of ${all.length}` : "";
  const noticed = signals.length ? el("ul", signals.map((one) => el("li.text", prose(one)))) : el("p", "None.");
  const found = part("Signals from rules and the judge", noticed, signals.length > 0 && el("p.quiet.small", "They can be wrong."));
  const unfold = answer.chat.some((line) => line.kind === "call") && el("button.small", "Fold or unfold all calls ", el("kbd", "t"));
  if (unfold) unfold.onclick = toggleCalls;
  return [
    answer.chat.length > 0
      ? [found, part(`Conversation${which}`, unfold && el("p", unfold), conversation(answer))]
      : el("div.columns", part(`Answer${which}`, passageText(text.trim() || "(blank)")), found),
    listed.length > 0 && part("Each claim beside its source", claims(listed)),
  ];
}

function drawn(packet) {
  return el(
    "div.stack",
    el("h1", packet.criterion, tag(packet.severity), " ", el("span.quiet.against", packet.case)),
    el("div.columns", part("Rubric", passageText(packet.rubric)), part("Question", passageText(packet.question))),
    packet.labels.length > 0 && part("What the reviewers said", packet.labels.map(passageText)),
    packet.replies.length > 1 && el("p.notice", "The trials gave different answers. Pass only if all of them pass."),
    packet.replies.map(reply),
    packet.reference && part("Reference answer", passageText(packet.reference)),
    packet.sources.length > 0 && part("More of the sources", packet.sources.map(passage)),
  );
}
