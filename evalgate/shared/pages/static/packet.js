// Draws a packet: what a reviewer reads for one item.

const MAX_TEXT_LENGTH = 300000;
const LONG_RUBRIC_LENGTH = 200;

// For each rubric, the case that it was first shown with.
const firstCaseByRubric = new Map();

function drawPacket(packet) {
  return el(
    "div.stack",
    drawHeading(packet),
    el("div.columns", drawRubric(packet), drawCard("Question", drawText(packet.question))),
    packet.labels.length > 0 && drawCard("What the reviewers said", packet.labels.map(drawText)),
    packet.replies.length > 1 && el("p.notice", "The trials gave different answers. Pass only if all of them pass."),
    packet.replies.map(drawReply),
    packet.reference && drawCard("Reference answer", drawText(packet.reference)),
    packet.sources.length > 0 && drawCard("More of the sources", packet.sources.map(drawPassage)),
  );
}

// The criterion is labelled, since a name such as "correct" would read as a verdict on the case.
function drawHeading(packet) {
  const label = el("span.quiet.small", "Criterion ");
  return el("h1", label, packet.criterion, tag(packet.severity), " ", el("span.quiet.against", packet.case));
}

// On a phone a long rubric fills the screen. It is shown whole once, and then folded so that the answer is in view.
function drawRubric({ rubric, case: caseId }) {
  if (!firstCaseByRubric.has(rubric)) firstCaseByRubric.set(rubric, caseId);
  const isRepeated = firstCaseByRubric.get(rubric) !== caseId;
  if (isRepeated && rubric.length > LONG_RUBRIC_LENGTH && matchMedia("(max-width: 40rem)").matches) {
    const opening = rubric.slice(0, 50).replace(/\s+\S*$/, "");
    return el("details.card", el("summary", `Rubric, as before: ${opening}…`), drawText(rubric));
  }
  return drawCard("Rubric", drawText(rubric));
}

function drawCard(title, ...body) {
  return el("section.card.stack", el("h2", title), body);
}

function drawAnswer(title, body) {
  return el("section.card.stack.answer", el("h2", title), body);
}

function drawText(text) {
  const excess = text.length - MAX_TEXT_LENGTH;
  const notice = excess > 0 && el("p.notice", `Cut: ${excess} more characters. If they could matter, say unknown.`);
  return [el("p.text", text.slice(0, MAX_TEXT_LENGTH)), notice];
}

function drawPassage({ source, standing, text }) {
  return el("blockquote", el("p.small", el("b", source), " ", el("span.quiet", standing)), drawText(text));
}

function drawReply(reply, index, replies) {
  const numbering = replies.length > 1 ? ` ${index + 1} of ${replies.length}` : "";
  const signals = drawSignals(reply.signals);
  const claims = reply.claims.length > 0 && drawCard("Each claim beside its source", drawClaims(reply.claims));
  if (reply.chat.length > 0) return [signals, drawAnswer(`Conversation${numbering}`, drawConversation(reply)), claims];
  const answer = drawAnswer(`Answer${numbering}`, drawReplyText(reply));
  return [el("div.columns", answer, signals), claims];
}

// The system's own words are laid out. What follows them, such as its tool calls, is never read as Markdown.
function drawReplyText({ text, prose }) {
  if (!markdownTrees.has(prose)) return drawText(text.trim() || "(blank)");
  const rest = text.slice(prose.length).trim();
  return [richText(prose), rest && drawText(rest)];
}

function drawSignals(signals) {
  const title = "Signals from rules and the judge";
  if (signals.length === 0) return drawCard(title, el("p", "None."));
  const list = el("ul", signals.map((signal) => el("li.text", prose(signal))));
  return drawCard(title, list, el("p.quiet.small", "They can be wrong."));
}

// Draws each claim beside its passages. A passage that was shown before is only referred to.
function drawClaims(claims) {
  const firstClaimByPassage = new Map();
  const drawOnce = (passage, number) => {
    const key = JSON.stringify(passage);
    if (!firstClaimByPassage.has(key)) firstClaimByPassage.set(key, number);
    const first = firstClaimByPassage.get(key);
    return drawPassage(first === number ? passage : { ...passage, text: `As beside claim ${first}.` });
  };
  return claims.map(({ text, passages }, index) => {
    const drawn = passages.map((passage) => drawOnce(passage, index + 1));
    const support = drawn.length > 0 ? drawn : el("p.quiet", "No passage stands behind it.");
    return el("div.claim", el("b.quiet", `${index + 1}`), el("div", drawText(text)), el("div.stack", support));
  });
}

function drawConversation(reply) {
  const drawNotes = (turn) =>
    reply.turn_signals.filter((signal) => signal.turn === turn).map((signal) => el("p.small.text", prose(signal.text)));
  const toggle = el("button.small", "Fold or unfold all calls ", el("kbd", "t"));
  toggle.addEventListener("click", toggleCalls);
  return [
    reply.chat.some((line) => line.kind === "call") && el("p", toggle),
    chat(reply.chat, drawNotes),
    reply.state && el("details.call", el("summary", "End state"), el("pre", indented(reply.state))),
  ];
}

// Unfolds every call, or folds them all if none is folded.
function toggleCalls() {
  const calls = [...document.querySelectorAll("details.call")];
  const shouldOpen = calls.some((call) => !call.open);
  for (const call of calls) call.open = shouldOpen;
}
