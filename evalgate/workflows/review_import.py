"""Takes reviewers' opinions in. A batch with one faulty line stores nothing."""

from collections.abc import Iterable
from pathlib import Path

from evalgate.decision.consensus import Panel
from evalgate.model.errors import Fault
from evalgate.model.labels import Purpose, Review, Submission
from evalgate.report.review_views import ImportView
from evalgate.review.recording import Task, review_of, substance
from evalgate.store.entry import Entry
from evalgate.store.jsonl_file import read_jsonl
from evalgate.workflows.loading import refused
from evalgate.workflows.review_desk import Desk

Line = tuple[Entry, Submission, Task]


def import_reviews(desk: Desk, file: Path, dry_run: bool = False) -> ImportView:
    faults: list[Fault] = []
    return submit(desk, read_jsonl(file, faults), faults, dry_run)[0]


def submit(desk: Desk, entries: Iterable[Entry], faults: list[Fault], dry_run: bool = False) -> tuple[ImportView, Desk]:
    """Also returns the desk as it is afterwards. What is already on record, even if since corrected, adds nothing."""
    lines = _distinct([line for entry in entries if (line := _checked(desk, entry, faults))], faults)
    if faults:
        raise refused(faults)
    known, after = {substance(review) for review in desk.hearing.ledger.all(Review)}, desk
    records: list[Review] = []
    # Labels first, so that a ruling in the same batch keeps them.
    for rulings in (False, True):
        made = [_review(after, opinion, task) for _, opinion, task in lines if opinion.adjudication == rulings]
        if new := [review for review in made if substance(review) not in known]:
            records += new
            after = after.after(new)
    stored = desk.store(sorted(records, key=lambda review: review.id)) if records and not dry_run else None
    view = ImportView(
        run=desk.run.header.name,
        added=len(records),
        corrections=sum(bool(review.supersedes) for review in records),
        known=len(lines) - len(records),
        open_before=len(desk.state.items),
        open_after=len(after.state.items),
        dry_run=dry_run,
        stored=stored,
    )
    return view, after


def _checked(desk: Desk, entry: Entry, faults: list[Fault]) -> Line | None:
    if not (opinion := entry.to(Submission, faults)):
        return None
    if problem := desk.no_such_item(opinion.case, opinion.criterion):
        faults.append(entry.fault(problem[1], problem[0]))
        return None
    task, authority = desk.task(opinion.case, opinion.criterion), desk.hearing.authority
    if opinion.item and opinion.item != task.token:
        message = "is stale: the answer, its case, its sources or the rubric changed since the export. Export again."
        faults.append(entry.fault(message, "item"))
    role = authority.role_for(task.criterion, opinion.adjudication)
    if refusal := authority.refusal(opinion.reviewer, role, desk.standing.cases[task.case], desk.hearing.day):
        faults.append(entry.fault(refusal, "reviewer"))
    return entry, opinion, task


def _distinct(lines: list[Line], faults: list[Fault]) -> list[Line]:
    first: dict[tuple[str, str, bool], Line] = {}
    for line in lines:
        entry, opinion, task = line
        earlier, said, _ = first.setdefault((task.token, opinion.reviewer, opinion.adjudication), line)
        if said != opinion:
            faults.append(entry.fault(f"{opinion.reviewer} speaks on this item at line {earlier.line} too. Keep one."))
    return list(first.values())


def _review(desk: Desk, opinion: Submission, task: Task) -> Review:
    key = (task.case, task.criterion)
    panel, reasons = desk.state.panels.get(key, Panel()), desk.state.reasons.get(key, [])
    if task.purpose is Purpose.ANCHOR:
        panel, reasons = Panel(), []
    return review_of(opinion, task, panel, reasons, desk.run.header, desk.ruleset.digest, desk.now)
