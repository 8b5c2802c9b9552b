// Builds elements. A string only ever becomes a text node.

// Control characters, and those that reorder the text around them.
const UNPRINTABLE = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

const printable = (text) => text.replace(UNPRINTABLE, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`);

// el("p.quiet.small", "Text", child, [more]) leaves out what is false, null or empty.
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const child of children.flat(Infinity).filter(Boolean)) {
    node.append(child instanceof Node ? child : printable(String(child)));
  }
  return node;
}

const byId = (id) => document.getElementById(id);
const link = (href, ...children) => Object.assign(el("a", children), { href });
// A page gets the names that people read for statuses from shared/phrases.py, as JSON in the element `status-names`.
let statusNames;
const statusName = (word) => (statusNames ??= JSON.parse(byId("status-names")?.textContent ?? "{}"))[word] ?? word;
const state = (word, label = statusName(word)) => el(`span.state.${word}`, label);
const tag = (text) => text && [" ", el("span.tag", text)];
// A message, with what it sets between backticks as code.
const prose = (text) => text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? el("code", part) : part));
const quantity = (count, unit) => `${count} ${unit}${count === 1 ? "" : "s"}`;
