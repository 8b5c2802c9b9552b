// Draws the list of a sitting's items, which is also its closing page. Every item can be opened from it.

const isWaiting = (entry) => !entry.verdict && !entry.withdrawn;

// `openItem` is called with the index of the item that the reviewer picks.
function drawOverview(sitting, drafts, openItem) {
  const entries = sitting.items.map((entry, index) => ({ ...entry, index, hasDraft: Boolean(drafts.get(entry.key)) }));
  const drawList = (title, listed) => {
    const rows = listed.map((entry) => drawEntry(entry, openItem));
    return rows.length > 0 && drawCard(title, el("ul.plain.entries", rows));
  };
  return el(
    "div.stack",
    drawSummary(sitting),
    drawList("This review", entries.filter((entry) => !entry.earlier)),
    drawList("Your earlier verdicts", entries.filter((entry) => entry.earlier)),
  );
}

function drawSummary({ items, minutes, disputed }) {
  const left = items.filter(isWaiting).length;
  const given = items.filter((entry) => entry.verdict && !entry.earlier).length;
  const noted = items.filter((entry) => entry.note && !entry.earlier).length;
  const time = minutes ? `, in ${quantity(minutes, "minute")}` : "";
  const leave = el("button.main", backend.leaveLabel === "Leave" ? "Leave the review" : backend.leaveLabel);
  leave.addEventListener("click", () => backend.leave());
  return el(
    "section.card.stack",
    el("h1", left ? `${quantity(left, "item")} left` : "Nothing waits for you"),
    given > 0 && el("p", `${quantity(given, "verdict")} stored${time}.`),
    items.some((entry) => entry.verdict) && el("p", "To see or correct a verdict, pick its item below."),
    noted > 0 && el("p.notice", `${quantity(noted, "verdict")} of yours did not settle the matter. The list says why.`),
    disputed > 0 && el("p", `${quantity(disputed, "disputed item")} can be settled by an adjudicator.`),
    el("p", leave),
  );
}

function drawEntry(entry, openItem) {
  const status = entry.verdict ? state(entry.verdict.toUpperCase(), entry.verdict) : el("span.quiet", describeUndecided(entry));
  const button = el(
    "button.entry",
    el("span", el("b", entry.case), " ", el("span.quiet", entry.criterion), tag(entry.hasDraft && "draft")),
    status,
    entry.note && el("span.small.quiet.entry-note", prose(entry.note)),
  );
  button.disabled = Boolean(entry.withdrawn);
  button.addEventListener("click", () => openItem(entry.index));
  return el("li", button);
}

function describeUndecided(entry) {
  if (entry.withdrawn) return "no longer asked";
  return entry.lapsed ? `waits again: your ${entry.lapsed} no longer counts` : "waits";
}
