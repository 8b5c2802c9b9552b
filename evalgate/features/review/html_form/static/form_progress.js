// Keeps a form's progress in the browser's storage, or for as long as the page is open if the browser refuses.

// The form's content: {id, reviewer, ruling, items}. Each item is {token, packet, needs_reason}.
const handout = JSON.parse(document.getElementById("form-data").textContent);

const progress = {
  // The values that the browser would not keep, by their keys.
  unkept: new Map(),

  read(...name) {
    const key = JSON.stringify(["form", handout.id, ...name]);
    if (this.unkept.has(key)) return this.unkept.get(key);
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  },

  write(value, ...name) {
    const key = JSON.stringify(["form", handout.id, ...name]);
    try {
      localStorage.setItem(key, JSON.stringify(value));
      this.unkept.delete(key);
    } catch {
      this.unkept.set(key, value);
    }
  },

  get isKept() {
    return this.unkept.size === 0;
  },
};
// A refusal must be known before the reviewer has spent any time.
progress.write(true, "opened");

// Who is reviewing in this tab. It is null until they have said, unless the form was exported for them.
let reviewerName = handout.reviewer ?? progress.read("reviewer");

// Each verdict has a key of its own, so that two tabs cannot overwrite each other's.
const readGiven = (item) => progress.read("verdict", reviewerName, item.token);
const writeGiven = (item, verdict) => progress.write(verdict, "verdict", reviewerName, item.token);
const listAnswered = () => handout.items.filter(readGiven);
// Returns the items whose verdicts are in no file that was saved.
const listUnsaved = () => listAnswered().filter((item) => !readGiven(item).isSaved);
