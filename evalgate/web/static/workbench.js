// What every page shares. The token leaves the address bar for storage that no other port can read.

{
  const token = new URLSearchParams(location.search).get("token");
  if (token) {
    // A page that was refused must not replace a good token with a bad one.
    if (!document.querySelector("[data-refused]")) localStorage.setItem("token", token);
    history.replaceState(null, "", location.pathname);
  }
}

// With `said` it is a POST. Throws an error whose message is fit to show, with the reply's `status`.
async function ask(path, said) {
  const headers = { Authorization: `Bearer ${localStorage.getItem("token")}`, "Content-Type": "application/json" };
  const options = said ? { method: "POST", body: JSON.stringify(said), headers } : { headers };
  const reply = await fetch(path, options).catch(() => {
    throw new Error("The workbench does not answer. Is `evalgate serve` still running?");
  });
  const view = await reply.json();
  if (!reply.ok) throw Object.assign(new Error(view.error), { status: reply.status });
  return view;
}

function complain(...parts) {
  byId("fault").replaceChildren(el("span", parts));
  byId("fault").hidden = !parts.length;
}
