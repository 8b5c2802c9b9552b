// Stands in for the server behind the review screen. The workbench's review_backend.js describes what a backend does.

const backend = {
  leaveLabel: "Save file",
  leave: () => openSaving(),

  async getSitting() {
    reviewerName ??= await askForName();
    showKeeping();
    const items = handout.items.map((item) => ({
      key: `${handout.id}/${item.token}`,
      case: item.packet.case,
      criterion: item.packet.criterion,
      verdict: readGiven(item)?.fields.verdict ?? null,
    }));
    return { reviewer: reviewerName, ruling: handout.ruling, items };
  },

  async getItem(index) {
    const item = handout.items[index];
    const given = readGiven(item)?.fields ?? null;
    const { packet, markdown, needs_reason } = item;
    return { packet, markdown, needs_reason, given, version: describeOpinion(given) };
  },

  async storeVerdict(index, { seen, ...fields }) {
    const item = handout.items[index];
    const given = readGiven(item)?.fields ?? null;
    if (describeOpinion(fields) !== describeOpinion(given)) {
      if (seen !== describeOpinion(given)) {
        const message = "You gave a verdict on this item in another tab meanwhile. This verdict was not stored.";
        throw Object.assign(new Error(message), { isStale: true });
      }
      writeGiven(item, { fields, isSaved: false });
    }
    return this.getSitting();
  },
};

// Returns a text that is equal for two verdicts that say the same, however long each took.
function describeOpinion(fields) {
  const said = Object.entries(fields ?? {}).filter(([name]) => name !== "minutes");
  return JSON.stringify(said.sort(([first], [second]) => (first < second ? -1 : 1)));
}
