"""Takes reviewers' opinions in. A batch with one faulty line stores nothing."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.labels.consensus import Panel
from evalgate.decision.review.reviewed import failed_by_rule
from evalgate.features.review.import_rows import Finder, is_aside, is_blank, rows_of
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.recording import Task, review_of, substance
from evalgate.features.review.views.labels import IntakeView
from evalgate.model.errors import Fault
from evalgate.model.labels import Opinion, Purpose, Review, Submission
from evalgate.model.roster import Label
from evalgate.shared import phrases
from evalgate.shared.loading import refused
from evalgate.store.formats.entry import Entry

Line = tuple[Entry, Submission, Task]


def import_reviews(desk: OpenRun, file: Path, dry_run: bool = False, reviewer: str | None = None) -> IntakeView:
    """`reviewer` stands in where a row names nobody."""
    faults: list[Fault] = []
    default = {"reviewer": reviewer} if reviewer else {}
    rows = (replace(row, value=default | row.value) for row in rows_of(file, faults))
    return submit(desk, rows, faults, dry_run)[0]


def submit(
    desk: OpenRun, entries: Iterable[Entry], faults: list[Fault], dry_run: bool = False
) -> tuple[IntakeView, OpenRun]:
    """Also returns the desk as it is afterwards. What is already on record, even if since corrected, adds nothing."""
    finder, lines, blank = Finder(desk), list[Line](), 0
    for entry in entries:
        if is_blank(entry.value):
            blank += 1
        elif line := _checked(desk, finder, entry, faults):
            lines.append(line)
    lines = _distinct(lines, faults)
    faults += _withdrawn(desk, lines)
    if faults:
        raise refused(faults)
    known, after = {substance(review) for review in _earlier(desk, lines).all(Review)}, desk
    records: list[Review] = []
    # Labels first, so that a ruling in the same batch keeps them.
    for rulings in (False, True):
        made = [record(after, opinion, task, desk.now) for _, opinion, task in lines if opinion.adjudication == rulings]
        if new := [review for review in made if substance(review) not in known]:
            records += new
            after = after.after(new)
    stored = desk.store(sorted(records, key=lambda review: review.id)) if records and not dry_run else None
    view = IntakeView(
        run=desk.run.header.name,
        added=len(records),
        corrections=sum(bool(review.supersedes) for review in records),
        known=len(lines) - len(records),
        blank=blank,
        open_before=len(desk.state.items),
        open_after=len(after.state.items),
        dry_run=dry_run,
        stored=stored,
        notices=list(_without_effect(after, records)),
    )
    return view, after


def record(desk: OpenRun, opinion: Opinion, task: Task, now: datetime) -> Review:
    key = (task.case, task.criterion)
    panel, reasons = desk.state.panels.get(key, Panel()), desk.state.reasons.get(key, [])
    if task.purpose is Purpose.ANCHOR:
        planted = (review for review in desk.hearing.ledger.current if review.purpose is Purpose.ANCHOR)
        panel, reasons = (
            Panel(tuple(r for r in planted if (r.case, r.criterion, r.binding) == (*key, task.binding))),
            [],
        )
    return review_of(opinion, task, panel, reasons, desk.run.header, desk.ruleset.digest, now)


def _checked(desk: OpenRun, finder: Finder, entry: Entry, faults: list[Fault]) -> Line | None:
    task = finder.task(entry, faults)
    said = {key: value for key, value in entry.value.items() if not is_aside(key)}
    named = {"case": task.case, "criterion": task.criterion} if task else {}
    if "reviewer" not in said:
        faults.append(entry.fault("is missing. Fill it in, or give --reviewer ID.", "reviewer"))
    opinion = replace(entry, value={"reviewer": "nobody"} | said | named).to(Submission, faults)
    if not task or not opinion or "reviewer" not in said:
        return None
    authority = desk.hearing.authority
    role = authority.role_for(task.criterion, opinion.adjudication)
    if refusal := authority.refusal(opinion.reviewer, role, desk.standing.cases[task.case], desk.hearing.day):
        faults.append(entry.fault(refusal, "reviewer"))
    if isinstance(given := finder.for_reviewer(task, opinion), Task):
        return entry, opinion, given
    faults.append(entry.fault(given[1], given[0]))
    return None


def _earlier(desk: OpenRun, lines: list[Line]) -> EvidenceLog:
    return desk.hearing.ledger.about(output for _, _, task in lines for output in task.binding.outputs)


def _withdrawn(desk: OpenRun, lines: list[Line]) -> Iterator[Fault]:
    """An old file and a change of mind look alike. Passing over either would leave an objection unheard."""
    ledger = _earlier(desk, lines)
    corrected = {substance(review) for review in ledger.all(Review)} - {substance(review) for review in ledger.current}
    for entry, opinion, task in lines if corrected else ():
        if opinion.verdict is not Label.PASS and substance(record(desk, opinion, task, desk.now)) in corrected:
            yield entry.fault("was given before, and corrected since. Remove the row, or reword its reason.", "verdict")


def _without_effect(desk: OpenRun, records: list[Review]) -> Iterator[str]:
    """Such a label is kept, and its author would take it to have counted."""
    overruled, failed = list[str](), list[str]()
    for review in (review for review in records if review.purpose is not Purpose.ANCHOR):
        key, name = (review.case, review.criterion), f"{review.case}/{review.criterion}"
        # A ruling in the same file has seen the label.
        rulings = [ruling for ruling in desk.state.panels.get(key, Panel()).rulings if ruling not in records]
        if rulings and desk.state.closed.get(key) not in (None, review.verdict):
            overruled.append(name)
        elif review.verdict is Label.PASS and failed_by_rule(desk.state.after.cases[review.case], review.criterion):
            failed += [name] * (desk.state.closed.get(key) is not Label.FAIL)
    if overruled:
        yield (
            f"No effect on {phrases.some(sorted({*overruled}))}: an adjudicator has ruled otherwise. "
            "The label is kept. To change the ruling, the adjudicator imports a new one."
        )
    if failed:
        yield (
            f"A rule still fails {phrases.some(sorted({*failed}))}: no label lifts that. "
            "The owner can lift a major failure with `evalgate review override`."
        )


def _distinct(lines: list[Line], faults: list[Fault]) -> list[Line]:
    first: dict[tuple[str, str, bool], Line] = {}
    for line in lines:
        entry, opinion, task = line
        earlier, said, _ = first.setdefault((task.token, opinion.reviewer, opinion.adjudication), line)
        if said != opinion:
            faults.append(entry.fault(f"{opinion.reviewer} speaks on this item at line {earlier.line} too. Keep one."))
    return list(first.values())
