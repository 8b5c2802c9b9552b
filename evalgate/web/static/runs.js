// Fills in the verdicts of the newest runs, one by one, and starts a review.

const UNASKED = 10;
const TOLD = 3; // Conditions of one run.

const blocks = (condition) => ["FAIL", "INVALID"].includes(condition.state);

async function decide(row) {
  const [verdict, why] = [row.querySelector(".verdict"), row.querySelector(".why")];
  verdict.replaceChildren(el("span.quiet", "deciding…"));
  try {
    const view = await ask(row.dataset.gate);
    const holding = view.conditions.filter((c) => blocks(c) || (c.required && c.state !== "PASS"));
    verdict.replaceChildren(state(view.verdict));
    holding.sort((a, b) => blocks(b) - blocks(a));
    const rest = holding.splice(TOLD).map((c) => c.id);
    why.replaceChildren(...holding.map((c) => el("p", state(c.state), " ", el("b", c.id), " ", prose(c.detail))));
    if (rest.length) why.append(el("p.quiet.small", `Also not met: ${rest.join(", ")}.`));
  } catch (error) {
    verdict.replaceChildren(state("ERROR"));
    why.replaceChildren(el("span.text", prose(error.message)));
  }
}

async function start(event) {
  event.preventDefault();
  const { run, reviewer, adjudicate } = event.target.elements;
  complain();
  try {
    const sitting = await ask("/api/sittings", { run: run.value, reviewer: reviewer.value, adjudicate: adjudicate.checked });
    location.assign(`/review/${sitting.id}`);
  } catch (error) {
    complain(prose(error.message));
  }
}

byId("start")?.addEventListener("submit", start);

(async () => {
  const rows = [...document.querySelectorAll("[data-gate]")];
  for (const row of rows) row.querySelector("button").addEventListener("click", () => decide(row));
  for (const row of rows.slice(0, UNASKED)) await decide(row);
})();
