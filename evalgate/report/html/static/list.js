// The list of cases. Only a page of them is drawn, and their details are parsed when first needed.

const PAGE = 50;
const TERMINALS = ["EXCLUDED", "CRITICAL_WRONG", "MAJOR_WRONG", "INCOMPLETE", "CORRECT_BOUNDARY", "ACCEPTABLE"];
const FACETS = { terminal: (row) => [row.terminal], criterion: (row) => row.criteria, slice: (row) => row.labels };
const FILTER_NAMES = ["set", "terminal", "criterion", "slice", "q"];

const data = (name) => JSON.parse(byId(`${name}-data`).textContent);
const rows = data("rows");
const rowsById = new Map(rows.map((row) => [row.id, row]));
const sets = new Map(Object.entries(data("sets")));
const list = { filters: null, matching: rows };
let details;

const detailOf = (row) => (details ??= new Map(data("details").map((detail) => [detail.id, detail]))).get(row.id);
const listAddress = (filters) => `#cases?${filters}`;
const caseAddress = (id, context) => `#case?${new URLSearchParams([["id", id], ...context])}`;

// Returns the filters among an address's parameters. They are in a fixed order, so that one list has one address.
const filtersIn = (parameters) => new URLSearchParams(FILTER_NAMES.map((name) => [name, parameters.get(name)]).filter(([, value]) => value));

// Returns the rows that pass every filter but the search.
function narrowed(filters) {
  const facets = Object.entries(FACETS).filter(([name]) => filters.has(name));
  const among = filters.has("set") ? (sets.get(filters.get("set")) ?? []).map((place) => rows[place]) : rows;
  return among.filter((row) => facets.every(([name, of]) => of(row).includes(filters.get(name))));
}

function matching(filters) {
  const terms = searchTerms(filters.get("q"));
  return narrowed(filters)
    .filter((row) => terms.every((term) => hasTerm(row, term)))
    .sort((a, b) => TERMINALS.indexOf(a.terminal) - TERMINALS.indexOf(b.terminal));
}

function describeFilters(filters) {
  const wordings = {
    set: (title) => title,
    terminal: statusName,
    criterion: (name) => `Findings on ${name}`,
    slice: (label) => label,
    q: (text) => `Search for “${text.trim()}”`,
  };
  return [...filters].map(([name, value]) => wordings[name](value)).join(" · ");
}

function showList(filters) {
  if (list.filters?.toString() === filters.toString()) return;
  Object.assign(list, { filters, matching: matching(filters) });
  for (const field of byId("filters").children) {
    const value = filters.get(field.name) ?? "";
    if (field.value !== value) field.value = value;
  }
  const all = quantity(rows.length, "case");
  const count = filters.size ? [el("b", describeFilters(filters)), `: ${list.matching.length} of ${all}`] : `${all}, the worst first`;
  byId("matches").replaceChildren(el("span", count, describeJudgeShare(filters.get("criterion"))));
  const unsearched = searchTerms(filters.get("q")).length ? describeUnsearched(narrowed(filters)) : [];
  Object.assign(byId("unsearched"), { hidden: !unsearched.length, textContent: unsearched.join(" ") });
  byId("unsearched").className = unsearched.length > 1 ? "notice" : "quiet small";
  byId("clear").hidden = !filters.size;
  byId("list").replaceChildren(...(list.matching.length ? [] : [explainEmptyList(filters)]));
  showMore();
}

// A criterion's findings also come from checks and reviewers, so there can be more of them than the judge failed.
function describeJudgeShare(criterion) {
  const failed = list.matching.filter((row) => row.failedByJudge?.includes(criterion)).length;
  const others = list.matching.length - failed;
  if (!failed) return "";
  return others ? `. The judge failed ${failed}, and the other ${others} ${others === 1 ? "has" : "have"} another finding.` : ", all failed by the judge";
}

function explainEmptyList(filters) {
  const item = (...children) => el("li.quiet", el("p", children));
  let empty = item("No case matches.");
  if (filters.has("set") && !sets.has(filters.get("set"))) {
    empty = item("This report has no such list. The address may be from another report.");
  } else if (filters.has("q") && filters.size > 1) {
    const searchAlone = new URLSearchParams({ q: filters.get("q") });
    const found = matching(searchAlone).length;
    if (found) empty = item("No case matches with these filters. ", link(listAddress(searchAlone), `Show ${quantity(found, "case")} without them`));
  }
  empty.style.display = "block";
  return empty;
}

function showMore() {
  const drawn = list.matching.length && byId("list").children.length;
  const items = list.matching.slice(drawn, drawn + PAGE).map(listItem);
  const left = list.matching.length - drawn - items.length;
  byId("list").append(...items);
  Object.assign(byId("more"), { hidden: left <= 0, textContent: `Show ${Math.min(left, PAGE)} more (${left} left)` });
  return items[0];
}

function listItem(row) {
  const lines = [...row.findings, ...(row.settled ?? []).map((line) => `Settled: ${line}`)];
  // Under a filter by criterion, a finding on that criterion says why the row is listed.
  const criterion = list.filters.get("criterion");
  const first = (criterion && lines.find((line) => line.includes(criterion))) || lines[0];
  return el(
    "li",
    el("div", state(row.terminal), row.before && row.before !== row.terminal && el("div.was.quiet", `was ${statusName(row.before)}`)),
    el(
      "div",
      el("p.line", link(caseAddress(row.id, list.filters), row.id), row.notes.map(tag), " ", row.question),
      first && el("p.line.quiet.small", prose(first), lines.length > 1 && ` (and ${lines.length - 1} more)`),
    ),
  );
}

function fillFilters() {
  for (const select of byId("filters").querySelectorAll("select")) {
    const values = new Set(rows.flatMap(FACETS[select.name]));
    const isStatus = select.name === "terminal";
    const sorted = isStatus ? TERMINALS.filter((terminal) => values.has(terminal)) : [...values].sort();
    for (const value of sorted) select.append(Object.assign(el("option", isStatus ? statusName(value) : value), { value }));
    select.hidden = !values.size;
  }
}
