// Runs the home page: fills in the verdicts of the newest runs, one by one, and starts a review.

const RUNS_DECIDED_AT_ONCE = 10;
const MAX_CONDITIONS_SHOWN = 3;

const startForm = byId("start");
// While a review is being started, no further run is decided, since the server does one thing at a time.
let starting = Promise.resolve(false);

const isBlocking = (condition) => ["FAIL", "INVALID"].includes(condition.state);
const isUnmet = (condition) => isBlocking(condition) || (condition.required && condition.state !== "PASS");

async function showVerdict(row) {
  const verdictCell = row.querySelector(".verdict");
  const whyCell = row.querySelector(".why");
  verdictCell.replaceChildren(el("span.quiet", "deciding…"));
  try {
    const view = await ask(row.dataset.gate);
    const unmet = view.conditions.filter(isUnmet).sort((first, second) => isBlocking(second) - isBlocking(first));
    const otherIds = unmet.slice(MAX_CONDITIONS_SHOWN).map((condition) => condition.id);
    verdictCell.replaceChildren(state(view.verdict));
    row.querySelector(".baseline").textContent = view.baseline ? `against ${view.baseline.name}` : "";
    whyCell.replaceChildren(...warnOfUncheckedRegressions(view), ...unmet.slice(0, MAX_CONDITIONS_SHOWN).map(drawCondition));
    if (otherIds.length) whyCell.append(el("p.quiet.small", `Also not met: ${otherIds.join(", ")}.`));
  } catch (error) {
    verdictCell.replaceChildren(state("ERROR"));
    whyCell.replaceChildren(el("span.text", prose(error.message)));
  }
}

function drawCondition(condition) {
  return el("p", state(condition.state), " ", el("b", condition.id), " ", prose(condition.detail));
}

async function showNewestVerdicts() {
  const rows = [...document.querySelectorAll("[data-gate]")];
  for (const row of rows) row.querySelector("button").addEventListener("click", () => showVerdict(row));
  for (const row of rows.slice(0, RUNS_DECIDED_AT_ONCE)) {
    if (await starting) return;
    await showVerdict(row);
  }
}

function showStarting(isStarting) {
  byId("starting").hidden = !isStarting;
  startForm.querySelector("button").disabled = isStarting;
}

// Starts the review that the form asks for, and returns whether that worked.
async function startReview() {
  const { run, reviewer, adjudicate } = startForm.elements;
  byId("fault").hidden = true;
  showStarting(true);
  try {
    const id = await startSitting({ run: run.value, reviewer: reviewer.value, adjudicate: adjudicate.checked });
    localStorage.setItem("reviewer", reviewer.value);
    location.assign(`/review/${id}`);
    return true;
  } catch (error) {
    showStarting(false);
    byId("fault").replaceChildren(el("span", prose(error.message)));
    byId("fault").hidden = false;
    return false;
  }
}

if (startForm) {
  startForm.elements.reviewer.value ||= localStorage.getItem("reviewer") ?? "";
  startForm.addEventListener("submit", (event) => {
    event.preventDefault();
    starting = startReview();
  });
  addEventListener("pageshow", () => showStarting(false)); // The Back button can bring the page back as it was left.
}
showNewestVerdicts();
