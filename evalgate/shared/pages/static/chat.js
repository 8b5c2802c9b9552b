// Draws a conversation as a chat, for the report and for the workbench's review screen. Calls and results are folded.

const SPEAKERS = { user: "User", bot: "Bot", prompt: "System prompt", result: "A result that belongs to no call" };
const SUMMARY_LENGTH = 160;

const cutNote = (count) => count > 0 && el("span.quiet", `… (cut: ${quantity(count, "more character")})`);

// Indents JSON without parsing it, which would round a long number.
function indented(text, cut) {
  if (cut || !/^\s*[{[]/.test(text)) return text;
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(Math.min(depth, 12))}`;
  return text.replace(/"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g, (token) => {
    if (token === "{" || token === "[") return (depth++, token + newLine());
    if (token === "}" || token === "]") return (depth--, newLine() + token);
    return { ",": `,${newLine()}`, ":": ": " }[token] ?? token.trim();
  });
}

function callLine({ tool, text, cut, result, result_cut, is_error }) {
  const resultTitle = el("p.quiet.small", result === null ? "No result was recorded." : is_error ? "Error" : "Result");
  return el(
    "details.call",
    el("summary", el("b", tool), is_error && [" ", state("ERROR")], " ", el("span.quiet", text.slice(0, SUMMARY_LENGTH))),
    text && el("pre", indented(text, cut), cutNote(cut)),
    resultTitle,
    result !== null && el("pre", indented(result, result_cut) || "(blank)", cutNote(result_cut)),
  );
}

function chatLine(line) {
  const { kind, text, cut } = line;
  if (kind === "gap") return el("p.gap.quiet.small", `${quantity(cut, "line")} left out. `, el("code", "evalgate show"), " has more.");
  if (kind === "call") return callLine(line);
  if (kind === "user" || kind === "bot") {
    const laidOut = kind === "bot" && richText(text);
    const body = laidOut ? [laidOut, cutNote(cut)] : el("p.text", text.trim() || "(blank)", cutNote(cut));
    return el(`div.said.${kind}`, el("p.quiet.small", SPEAKERS[kind]), body);
  }
  return el("details.call", el("summary", SPEAKERS[kind]), el("pre", text, cutNote(cut)));
}

// `notesOn(turn)` gives the elements to put beside a turn. With a `name`, each turn has the id NAME-turn-NUMBER.
function chat(lines, notesOn, name) {
  const turns = [];
  for (const line of lines) {
    const last = turns.at(-1)?.[0];
    if (last?.turn === line.turn && last.recorded === line.recorded) turns.at(-1).push(line);
    else turns.push([line]);
  }
  const drawTurn = (own) => {
    const { turn, recorded, kind } = own[0];
    const notes = recorded ? [] : notesOn(turn);
    const title = recorded ? "Recorded history, which is not graded" : turn > 0 && kind !== "gap" && `Turn ${turn}`;
    const item = el(
      notes.length ? "li.turn.noted" : "li.turn",
      title && el("p.turn-title.quiet.small", title),
      own.map((line) => [line.parts && el("p.parts.small", "This differs from the baseline"), chatLine(line)]),
      notes.length > 0 && el("div.notes", notes),
    );
    if (name && !recorded) item.id = `${name}-turn-${turn}`;
    return item;
  };
  return el("ol.chat", turns.map(drawTurn));
}
