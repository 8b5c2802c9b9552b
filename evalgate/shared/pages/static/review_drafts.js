// Keeps what a reviewer has entered and not yet stored, in the browser's storage, apart for each reviewer and item.
// A draft is {values, verdict, seconds, version}: the fields' values, the verdict that was chosen, the time spent, and
// the version of the item that was on the screen.

class Drafts {
  constructor(reviewer) {
    this.reviewer = reviewer;
    // This page's own drafts, which another tab cannot overwrite. They also serve where there is no storage.
    this.inMemory = new Map();
  }

  storageKey(itemKey) {
    return JSON.stringify(["draft", this.reviewer, itemKey]);
  }

  // Returns the item's draft, or null.
  get(itemKey) {
    if (this.inMemory.has(itemKey)) return this.inMemory.get(itemKey);
    try {
      return JSON.parse(localStorage.getItem(this.storageKey(itemKey)));
    } catch {
      return null;
    }
  }

  set(itemKey, draft) {
    this.inMemory.set(itemKey, draft);
    try {
      localStorage.setItem(this.storageKey(itemKey), JSON.stringify(draft));
    } catch {
      // Some browsers give a local file no storage. The draft then lasts as long as the page.
    }
  }

  remove(itemKey) {
    this.inMemory.delete(itemKey);
    try {
      localStorage.removeItem(this.storageKey(itemKey));
    } catch {
      // Without storage there is nothing more to remove.
    }
  }
}
