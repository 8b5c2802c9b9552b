// The list of cases. Only a page of them is drawn, and their details are parsed when first needed.

const PAGE = 50;
const TERMINALS = ["EXCLUDED", "CRITICAL_WRONG", "MAJOR_WRONG", "INCOMPLETE", "CORRECT_BOUNDARY", "ACCEPTABLE"];
const FACETS = { terminal: (row) => [row.terminal], criterion: (row) => row.criteria, slice: (row) => row.labels };

const data = (name) => JSON.parse(byId(`${name}-data`).textContent);
const rows = data("rows");
const sets = new Map(Object.entries(data("sets")));
const list = { address: null, matching: rows };
let details;

const detailOf = (row) => (details ??= new Map(data("details").map((detail) => [detail.id, detail]))).get(row.id);
const caseAddress = (row) => `#case?${new URLSearchParams({ id: row.id })}`;
const folded = (text) => text.normalize("NFKC").toLowerCase();

const trialTexts = (trial) => [trial.answer ?? trial.error, ...trial.chat.flatMap((line) => [line.tool, line.text])];

function searchable(row) {
  const detail = detailOf(row);
  const whole = detail ? [plain(detail.case.input), ...detail.trials.flatMap(trialTexts)] : [];
  return folded([row.id, row.question, ...row.labels, ...row.findings, ...whole].join("\n"));
}

function matching(filters) {
  const terms = folded(filters.get("q") ?? "").split(/\s+/).filter(Boolean);
  const facets = Object.entries(FACETS).filter(([name]) => filters.has(name));
  const among = filters.has("set") ? (sets.get(filters.get("set")) ?? []).map((place) => rows[place]) : rows;
  return among
    .filter((row) => facets.every(([name, of]) => of(row).includes(filters.get(name))))
    .filter((row) => terms.every((term) => (row.text ??= searchable(row)).includes(term)))
    .sort((a, b) => TERMINALS.indexOf(a.terminal) - TERMINALS.indexOf(b.terminal));
}

function showList(filters) {
  if (list.address === `#cases?${filters}`) return;
  Object.assign(list, { address: `#cases?${filters}`, matching: matching(filters) });
  for (const field of byId("filters").children) {
    const value = filters.get(field.name) ?? "";
    if (field.value !== value) field.value = value;
  }
  const all = quantity(rows.length, "case");
  const count = filters.size ? `${list.matching.length} of ${all}` : `${all}, the worst first`;
  byId("matches").replaceChildren(el("span", filters.has("set") && el("b", filters.get("set"), ": "), count));
  byId("clear").hidden = !filters.size;
  byId("list").replaceChildren(...(list.matching.length ? [] : [el("li.quiet", "No case matches.")]));
  showMore();
}

function showMore() {
  const drawn = byId("list").children.length;
  const items = list.matching.slice(drawn, drawn + PAGE).map(listItem);
  const left = list.matching.length - drawn - items.length;
  byId("list").append(...items);
  Object.assign(byId("more"), { hidden: left <= 0, textContent: `${quantity(left, "more case")} …` });
  return items[0];
}

function listItem(row) {
  const [first, ...others] = row.findings;
  return el(
    "li",
    el("div", state(row.terminal), row.before && row.before !== row.terminal && el("div.was.quiet", `was ${row.before}`)),
    el(
      "div",
      el("p.line", link(caseAddress(row), row.id), row.notes.map(tag), " ", row.question),
      first && el("p.line.quiet.small", prose(first), others.length > 0 && ` (and ${others.length} more)`),
    ),
  );
}

function fillFilters() {
  for (const select of byId("filters").querySelectorAll("select")) {
    const values = new Set(rows.flatMap(FACETS[select.name]));
    const sorted = select.name === "terminal" ? TERMINALS.filter((terminal) => values.has(terminal)) : [...values].sort();
    for (const value of sorted) select.append(Object.assign(el("option", value), { value }));
    select.hidden = !values.size;
  }
}
