// Connects the review screen to the server. The screen reaches the outside only through `backend`, so a page with no
// server can show the same screen by defining a `backend` of its own:
//
//   getSitting()                  gives {reviewer, ruling, items}, and optionally `disputed` and `minutes`.
//                                 Each of `items` is {key, case, criterion, verdict}, with a null verdict if it has
//                                 none. `key` names its draft. Optional: `earlier`, `withdrawn`, `lapsed`, `note`.
//   getItem(index)                gives {packet, given}, and optionally `version`, `notices`, `needs_reason`, `markdown`.
//   storeVerdict(index, verdict)  gives the sitting. If the item has a `version`, the verdict has it as `seen`.
//   leaveLabel, leave()           are the way out, which is on every page.
//
// The three calls are async, and throw an Error whose message is fit to show. Its `isStale` says that the sitting and
// the item are to be read again. docs/workbench.md describes all the keys.

const backend = {
  leaveLabel: "Leave",
  leave: () => location.assign("/"),
  getSitting: () => callSitting(""),
  getItem: (index) => callSitting(`/items/${index}`),

  async storeVerdict(index, verdict) {
    try {
      return await callSitting(`/items/${index}/verdict`, verdict);
    } catch (error) {
      if (!error.status) {
        error.message += " Take this verdict as not stored. Storing it again cannot double it.";
      } else if (!error.message.includes("not stored")) {
        error.message += " This verdict was not stored.";
      }
      throw error;
    }
  },
};

const sittingId = () => location.pathname.split("/").pop();

async function callSitting(path, body) {
  try {
    return await ask(`/api/sittings/${sittingId()}${path}`, body);
  } catch (error) {
    error.isStale = error.status === 409 || (error.status === 404 && (await reopenSitting()));
    if (error.status === 404 && error.isStale) error.message = "The workbench had ended this review. It is open again.";
    throw error;
  }
}

// Starts a sitting like the one that the server has forgotten, and returns whether that worked.
async function reopenSitting() {
  const started = JSON.parse(sessionStorage.getItem("sitting"));
  if (started?.id !== sittingId()) return false;
  try {
    history.replaceState(null, "", `/review/${await startSitting(started.request)}`);
    return true;
  } catch {
    return false;
  }
}
