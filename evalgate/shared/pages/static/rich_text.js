// Draws an answer that is written in Markdown or JSON, with its source one click away. No text is ever read as HTML.

const MAX_JSON_DEPTH = 12;
const JSON_VALUE_OR_BRACKET = /"(?:[^"\\]|\\.)*"|[{}[\]]|[^\s{}[\],:"]+/g;

// Each text that has Markdown, with the tree that markdown_trees.py made of it. A page adds those that it will show.
const markdownTrees = new Map();

function addMarkdownTrees(treesByText) {
  for (const [text, tree] of Object.entries(treesByText ?? {})) markdownTrees.set(text, tree);
}

function drawTree(tree) {
  if (typeof tree === "string") return tree;
  const [name, ...children] = tree;
  const node = el(name, children.map(drawTree));
  return name === "table" ? el("div.scroll", node) : node;
}

// Returns the text laid out, or null if it has neither Markdown nor JSON.
function layOut(text) {
  return markdownTrees.has(text) ? drawTree(markdownTrees.get(text)) : drawJson(text);
}

// Returns the text laid out and followed by its source, or null if it has neither Markdown nor JSON.
function richText(text) {
  const laidOut = layOut(text);
  return laidOut && [laidOut, drawSource(text)];
}

function drawSource(text) {
  return el("details.raw-answer.small", el("summary", "Raw answer"), el("pre", text));
}

// Reads the tokens itself, since JSON.parse would round a long number, drop a repeated key and reorder others.
function drawJson(text) {
  if (!/^\s*[{[]/.test(text)) return null;
  try {
    JSON.parse(text);
  } catch {
    return null;
  }
  const tokens = text.match(JSON_VALUE_OR_BRACKET);
  let position = 0;
  let isTooDeep = false;

  function drawValue(depth) {
    const token = tokens[position++];
    if (token[0] === '"') return drawJsonString(JSON.parse(token));
    if (token !== "{" && token !== "[") return el("code", token);
    isTooDeep ||= depth > MAX_JSON_DEPTH;
    const end = token === "{" ? "}" : "]";
    const entries = [];
    while (!isTooDeep && tokens[position] !== end) {
      if (token === "[") entries.push(el("li", drawValue(depth + 1)));
      else entries.push(el("div", el("dt", JSON.parse(tokens[position++]) || '""'), el("dd", drawValue(depth + 1))));
    }
    position++;
    return entries.length ? el(token === "{" ? "dl.json" : "ul.json", entries) : el("code", token + end);
  }

  const drawn = drawValue(0);
  return isTooDeep ? null : drawn;
}

// A string that would look like nothing, or like a number or another constant, keeps its quotation marks.
function drawJsonString(text) {
  if (markdownTrees.has(text)) return drawTree(markdownTrees.get(text));
  return el("span.text", /^\s*(-?[\d.]+|true|false|null)?\s*$/.test(text) ? `"${text}"` : text);
}
