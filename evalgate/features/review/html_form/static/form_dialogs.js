// Runs what a form adds to the review screen: the line on what is kept, and the dialogs that name a reviewer and save.

// Says where the verdicts are. It stands out if they could be lost, or if only saving them is left to do.
function showKeeping() {
  const unsaved = listUnsaved().length;
  const isFinished = unsaved > 0 && listAnswered().length === handout.items.length;
  const sentences = [
    progress.isKept
      ? "This browser keeps your progress, except in a private window."
      : "This browser will not keep your progress. Save the file before you close the page.",
  ];
  if (isFinished) sentences.unshift("One step is left: save the file, and send it back.");
  else if (unsaved) sentences.push(`Not yet in a file to send: ${quantity(unsaved, "verdict")}.`);
  byId("keeping").textContent = sentences.join(" ");
  byId("keeping").className = isFinished || !progress.isKept ? "notice" : "quiet small";
}

// Asks who is reviewing, and gives their name. Someone who only corrects their name keeps their verdicts.
function askForName() {
  const dialog = byId("naming");
  const { reviewer: nameField, same: sameField } = byId("naming-form").elements;
  const answered = listAnswered().map((item) => [item, readGiven(item).fields]);
  nameField.value = reviewerName ?? "";
  sameField.checked = false;
  byId("renaming").hidden = answered.length === 0;
  dialog.showModal();
  return new Promise((resolve) => {
    // Escape closes a dialog, but no verdict can be given without a name.
    dialog.onclose = () => (reviewerName ? resolve(reviewerName) : dialog.showModal());
    byId("naming-form").onsubmit = (event) => {
      event.preventDefault();
      reviewerName = nameField.value.trim().toLowerCase();
      progress.write(reviewerName, "reviewer");
      for (const [item, fields] of sameField.checked ? answered : []) writeGiven(item, { fields, isSaved: false });
      dialog.close();
    };
  });
}

function openSaving() {
  showSavingSummary();
  byId("saving-result").hidden = true;
  byId("saving").showModal();
}

function showSavingSummary() {
  const answered = listAnswered().length;
  const drafted = sitting.items.filter((entry) => drafts.get(entry.key)).length;
  const sentences = [`You have given a verdict on ${answered} of ${quantity(handout.items.length, "item")}, as ${reviewerName}.`];
  if (drafted) sentences.push(`The file will leave out ${quantity(drafted, "draft")} that you have not stored.`);
  if (answered < handout.items.length) sentences.push("You can send some now, and the rest later.");
  byId("saving-summary").textContent = sentences.join(" ");
  byId("download").disabled = answered === 0;
  byId("verdict-lines").value = formatVerdictLines();
}

function showSavingResult(message) {
  byId("saving-result").replaceChildren(el("span", message));
  byId("saving-result").hidden = false;
  showSavingSummary();
  showKeeping();
}

byId("download").addEventListener("click", () => {
  showSavingResult(`Look for ${downloadVerdicts()} among your downloads, and attach it to your reply.`);
});
byId("saved-file").addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  showSavingResult(loadVerdicts(await file.text().catch(() => "")));
  target.value = "";
  runAlone(() => loadSitting().then(showOverview));
});
byId("verdict-lines").addEventListener("focus", ({ target }) => target.select());
byId("close-saving").addEventListener("click", () => byId("saving").close());
byId("rename").parentElement.hidden = Boolean(handout.reviewer);
byId("rename").addEventListener("click", async () => {
  byId("saving").close();
  await askForName();
  // The screen starts again, with this reviewer's drafts and times.
  showOverview();
  drafts = null;
  secondsByItem.clear();
  runAlone(resume);
});
// The keys that are typed in a dialog are not the screen's.
for (const dialog of document.querySelectorAll("dialog")) dialog.addEventListener("keydown", (event) => event.stopPropagation());

addEventListener("beforeunload", (event) => {
  const hasUnkeptDraft = drafts && drafts.inMemory.size > 0;
  if (hasUnkeptDraft || (!progress.isKept && listUnsaved().length > 0)) event.preventDefault();
});
showKeeping();
