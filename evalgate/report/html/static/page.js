// The address is the whole state of the page, so Back, Forward and reloading work, and any view can be sent:
//   #SECTION                  a section, with the list of all cases further down
//   #cases?FILTERS            the list, filtered
//   #case?id=ID&FILTERS       a case, from which Previous and Next go through the filtered list
//   #case?id=ID&from=SECTION  a case, from which they go through the cases that the section names

const sheet = byId("sheet");
let neighbours = []; // The ids that Previous and Next go through.
let afterClosing = null; // While the browser is going back from a case, what to do once it has.

const placeOf = (address) => address.split("?")[0];
const parametersOf = (address) => new URLSearchParams(address.replace(/^[^?]*\??/, ""));

// Shows what the address says.
function route() {
  const place = placeOf(location.hash);
  const parameters = parametersOf(location.hash);
  const hasClosed = afterClosing;
  afterClosing = null;
  const wasOpen = sheet.open;
  if (place !== "#case") sheet.close();
  showList(filtersIn(parameters));
  if (place === "#case") showCase(parameters);
  else if (hasClosed) hasClosed();
  else if (location.hash.startsWith("#cases?") && !wasOpen) revealSection("cases");
}

function revealSection(id) {
  byId(id).scrollIntoView();
  byId(id).focus({ preventScroll: true });
}

// Returns the ids of the cases that a section names one by one, or null if it is no section or names none.
function casesNamedIn(sectionId) {
  const links = [...(byId(sectionId)?.querySelectorAll("a[href^='#case?']") ?? [])];
  const ids = links.map((one) => parametersOf(one.hash)).filter((one) => !one.has("set")).map((one) => one.get("id"));
  return ids.length ? [...new Set(ids)] : null;
}

function showCase(parameters) {
  const id = parameters.get("id") ?? "";
  const row = rowsById.get(id);
  const detail = row && detailOf(row);
  const missing = Object.assign(el("h2", `This report has no case “${id}”.`), { id: "sheet-title" });
  const parts = row ? [caseHead(row, detail), caseBody(row, detail)] : [missing];
  byId("sheet-body").replaceChildren(...parts.flat(Infinity).filter(Boolean));

  const named = !list.filters.size && casesNamedIn(parameters.get("from"));
  neighbours = named || list.matching.map((one) => one.id);
  const title = named ? byId(`${parameters.get("from")}-title`)?.textContent : describeFilters(list.filters);
  const place = neighbours.indexOf(id);
  byId("place").textContent = place < 0 ? "" : `${place + 1} of ${neighbours.length}`;
  if (title && place >= 0) byId("sheet-body").prepend(el("p.quiet.small", `From the list: ${title}`));
  byId("previous").disabled = place <= 0;
  byId("next").disabled = place < 0 || place === neighbours.length - 1;
  if (!sheet.open) sheet.showModal();
  if (document.activeElement.disabled || !sheet.contains(document.activeElement)) byId("sheet-body").focus();
  sheet.scrollTop = 0;
}

function openCase(anchor) {
  const parameters = parametersOf(anchor.hash);
  const section = anchor.closest("main > [id]");
  if (section && section.id !== "cases") parameters.set("from", section.id);
  history.pushState({ openedByLink: true }, "", `#case?${parameters}`);
  route();
}

// Closing a case undoes opening it, so that the cases that were read leave no steps for Back.
function closeCase(then = () => {}) {
  if (afterClosing) return;
  afterClosing = then;
  if (history.state?.openedByLink) return history.back();
  // The case's address was typed or sent, so there is nothing of this page to go back to.
  const section = byId(parametersOf(location.hash).get("from"))?.id;
  history.pushState(null, "", section ? `#${section}` : listAddress(list.filters));
  afterClosing = () => {
    revealSection(section ?? "cases");
    then();
  };
  route();
}

function step(by) {
  if (sheet.open) {
    if (afterClosing || byId(by > 0 ? "next" : "previous").disabled) return;
    const parameters = parametersOf(location.hash);
    parameters.set("id", neighbours[neighbours.indexOf(parameters.get("id")) + by]);
    history.replaceState(history.state, "", `#case?${parameters}`);
    showCase(parameters);
  } else {
    const links = [...byId("list").querySelectorAll("a")];
    links[Math.max(0, links.indexOf(document.activeElement) + by)]?.focus();
  }
}

// Each change of a filter is one step for Back, and so is a whole search, however many letters it has.
function filter({ target }) {
  // After a link, the address is ahead of the list until `hashchange` fires.
  const parameters = parametersOf(location.hash);
  const isStillTyping = target.name === "q" && parameters.has("q") && target.value;
  parameters.set(target.name, target.value);
  const filters = filtersIn(parameters);
  history[isStillTyping ? "replaceState" : "pushState"](null, "", listAddress(filters));
  showList(filters);
}

function search() {
  const focusOnSearch = () => byId("filters").firstElementChild.focus();
  if (sheet.open) closeCase(focusOnSearch);
  else focusOnSearch();
}

function press(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const act = { "/": search, j: () => step(1), k: () => step(-1) }[event.key];
  if (!act) return;
  event.preventDefault();
  act();
}

function follow(event) {
  if (event.target === sheet) return closeCase();
  const anchor = event.target.closest("a[href^='#']");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (placeOf(anchor.hash) === "#case") {
    event.preventDefault();
    openCase(anchor);
  } else if (anchor.hash === location.hash) {
    route(); // A link to the address that is already shown fires no `hashchange`.
  }
}

function unfoldForPrint() {
  const closed = document.querySelectorAll("details:not([open])");
  closed.forEach((one) => (one.open = true));
  addEventListener("afterprint", () => closed.forEach((one) => (one.open = false)), { once: true });
}

function markSection() {
  const links = [...document.querySelectorAll("nav a[href^='#']")];
  const current = links.findLast((one) => byId(one.hash.slice(1)).getBoundingClientRect().top < innerHeight / 4) ?? links[0];
  for (const one of links) one.ariaCurrent = one === current ? "location" : null;
}

markSection();
addEventListener("scroll", markSection, { passive: true });
addEventListener("beforeprint", unfoldForPrint);
if (rows.length) {
  fillFilters();
  route();
  addEventListener("hashchange", route);
  addEventListener("keydown", press);
  addEventListener("click", follow);
  sheet.addEventListener("cancel", (event) => {
    event.preventDefault();
    closeCase();
  });
  // Browsers do not always let a page refuse Escape.
  sheet.addEventListener("close", () => !sheet.open && placeOf(location.hash) === "#case" && closeCase());
  byId("filters").addEventListener("input", filter);
  byId("close").onclick = () => closeCase();
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("more").onclick = () => showMore().querySelector("a").focus();
}
