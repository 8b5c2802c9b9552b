// Signs in with the secret of a personal link. It leaves the address bar at once, and is kept only if it is accepted.

function showOutcome(heading, message) {
  byId("heading").textContent = heading;
  showProblem(message);
}

async function signIn() {
  // A mail program may take the full stop or the bracket after a link for a part of it.
  const [secret] = location.hash.slice(1).match(/^[\w-]*/);
  history.replaceState(null, "", location.pathname);
  if (!secret) {
    showOutcome("You are not signed in", "Open your whole personal link to sign in.");
    return;
  }
  try {
    const reply = await fetch("/api/sign-in", { method: "POST", headers: { Authorization: `Bearer ${secret}` } });
    if (!reply.ok) {
      const refusal = "It has expired, was revoked, or was cut short. Ask whoever sent it for a new one.";
      showOutcome("This link does not work", reply.status === 401 ? refusal : (await reply.json()).error);
      return;
    }
  } catch {
    showOutcome("The server does not answer", "Open your link again in a moment.");
    return;
  }
  localStorage.setItem("token", secret);
  location.replace("/");
}

// Opening a link from this very page changes only the part after the `#`, and loads nothing.
addEventListener("hashchange", signIn);
signIn();
