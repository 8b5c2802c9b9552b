// Drives a person's first page on a team's server: starts a review, fills in the verdicts, and signs out.

// Everyone shares the server, so most verdicts are decided on request. A reviewer, whom one could sway, gets none unasked.
const VERDICTS_SHOWN_AT_ONCE = document.querySelector("[data-review]") ? 0 : 3;

async function startReview(button) {
  const label = button.textContent;
  showProblem();
  button.disabled = true;
  button.textContent = "Starting…";
  try {
    const id = await startSitting({ run: button.dataset.review, adjudicate: "adjudicate" in button.dataset });
    location.assign(`/review/${id}`);
  } catch (error) {
    showProblem(error.message);
    byId("fault").scrollIntoView({ block: "center" });
  }
  button.disabled = false;
  button.textContent = label;
}

async function showVerdict(row) {
  const cell = row.querySelector(".verdict");
  cell.replaceChildren(el("span.quiet", "deciding…"));
  try {
    const view = await ask(row.dataset.gate);
    cell.replaceChildren(state(view.verdict), ...warnOfUncheckedRegressions(view));
  } catch (error) {
    cell.replaceChildren(state("ERROR"), el("p.small.text", prose(error.message)));
  }
}

async function signOut() {
  try {
    await ask("/api/sign-out", {});
    localStorage.removeItem("token");
    location.assign("/join");
  } catch (error) {
    showProblem(error.message);
  }
}

for (const button of document.querySelectorAll("[data-review]")) {
  button.addEventListener("click", () => startReview(button));
}

// Behind a proxy that signs people in, there is no token, and signing out is the proxy's work.
byId("sign-out").hidden = !localStorage.getItem("token");
byId("sign-out").addEventListener("click", signOut);

(async () => {
  const rows = [...document.querySelectorAll("[data-gate]")];
  for (const row of rows) row.querySelector(".verdict button").addEventListener("click", () => showVerdict(row));
  for (const row of rows.slice(0, VERDICTS_SHOWN_AT_ONCE)) await showVerdict(row);
})();
