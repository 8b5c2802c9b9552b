// The address says what is shown: #SECTION, #cases?FILTERS or #case?id=ID. So Back works, and any view can be sent.

const sheet = byId("sheet");
let shown; // The row in the sheet.
let behind = ""; // The address to which closing it returns.

const query = (address) => new URLSearchParams(address.replace(/^[^?]*\??/, ""));

function route() {
  const place = location.hash.split("?")[0];
  if (place === "#case") return showCase(query(location.hash).get("id"));
  const returning = sheet.open && location.hash === behind;
  behind = location.hash;
  sheet.close();
  if (!behind.startsWith("#cases?")) return;
  showList(query(behind));
  if (returning) return;
  byId("cases").scrollIntoView();
  byId("cases").focus({ preventScroll: true });
}

function showCase(id) {
  shown = rows.find((row) => row.id === id);
  const detail = shown && detailOf(shown);
  const missing = Object.assign(el("h2", `This report has no case “${id}”.`), { id: "sheet-title" });
  const parts = shown ? [caseHead(shown, detail), caseBody(shown, detail)] : [missing];
  byId("sheet-body").replaceChildren(...parts.flat(Infinity).filter(Boolean));
  const place = list.matching.indexOf(shown);
  byId("place").textContent = place < 0 ? "" : `${place + 1} of ${list.matching.length}`;
  byId("previous").disabled = place <= 0;
  byId("next").disabled = place < 0 || place === list.matching.length - 1;
  if (!sheet.open) sheet.showModal();
  if (document.activeElement.disabled || !sheet.contains(document.activeElement)) byId("sheet-body").focus();
  sheet.scrollTop = 0;
}

function closeCase() {
  history.replaceState(null, "", behind || "#");
  sheet.close();
}

function step(by) {
  if (sheet.open) {
    if (byId(by > 0 ? "next" : "previous").disabled) return;
    const row = list.matching[list.matching.indexOf(shown) + by];
    history.replaceState(null, "", caseAddress(row));
    showCase(row.id);
  } else {
    const links = [...byId("list").querySelectorAll("a")];
    links[Math.max(0, links.indexOf(document.activeElement) + by)]?.focus();
  }
}

function filter({ target }) {
  const filters = query(list.address);
  if (target.value) filters.set(target.name, target.value);
  else filters.delete(target.name);
  showList(filters);
  history.replaceState(null, "", (behind = list.address));
}

function press(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const search = () => (sheet.open && closeCase(), byId("filters").firstElementChild.focus());
  const act = { "/": search, j: () => step(1), k: () => step(-1) }[event.key];
  if (!act) return;
  event.preventDefault();
  act();
}

// A link to the address that is already shown fires no `hashchange`.
function follow({ target }) {
  if (target === sheet) closeCase();
  else if (target.closest("a")?.hash === location.hash) route();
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
  showList(new URLSearchParams());
  route();
  addEventListener("hashchange", route);
  addEventListener("keydown", press);
  addEventListener("click", follow);
  sheet.addEventListener("cancel", closeCase);
  byId("filters").addEventListener("input", filter);
  byId("close").onclick = closeCase;
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("more").onclick = () => showMore().querySelector("a").focus();
}
