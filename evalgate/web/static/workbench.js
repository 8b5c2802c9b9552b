// What every page shares. The token leaves the address bar for storage that no other port can read.

{
  const token = new URLSearchParams(location.search).get("token");
  if (token) {
    // A page that was refused must not replace a good token with a bad one.
    if (!document.querySelector("[data-refused]")) localStorage.setItem("token", token);
    history.replaceState(null, "", location.pathname);
  }
}

// Calls the API, by POST if there is a body. Throws an error whose message is fit to show, with the reply's `status`.
async function ask(path, body) {
  const headers = { "Content-Type": "application/json" };
  // Behind a proxy that signs people in there is no token, and the proxy may need this header for itself.
  const token = localStorage.getItem("token");
  if (token) headers.Authorization = `Bearer ${token}`;
  const options = body ? { method: "POST", body: JSON.stringify(body), headers } : { headers };
  let reply, view;
  try {
    reply = await fetch(path, options);
    view = await reply.json();
  } catch {
    throw new Error("The workbench does not answer. Is `evalgate serve` still running?");
  }
  if (!reply.ok) throw Object.assign(new Error(view.error), { status: reply.status });
  return view;
}

// Shows a message in the page's element for errors, or hides that element if there is no message.
function showProblem(message = "") {
  byId("fault").replaceChildren(el("span", prose(message)));
  byId("fault").hidden = !message;
}

// Starts a sitting and returns its id. The tab keeps the request, to repeat it if the server is restarted.
async function startSitting(request) {
  const { id } = await ask("/api/sittings", request);
  sessionStorage.setItem("sitting", JSON.stringify({ id, request }));
  return id;
}

// Returns a warning if a verdict did not compare the run with a whole baseline, so that a pass is not over-read.
function warnOfUncheckedRegressions(view) {
  const isUnchecked = view.conditions.some(({ id, state }) => id === "regression" && state === "NOT_MEASURED");
  if (!isUnchecked) return [];
  const why = view.baseline ? "the baseline has only some of the cases" : "this run has no baseline";
  return [el("p.notice.small.unchecked", `Regressions were not checked: ${why}.`)];
}
