"""Whom to ask what: the open items, with anchors and relabels mixed in unmarked."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from evalgate.decision.labels.consensus import Panel, rubric_digest
from evalgate.decision.labels.sampling import lot
from evalgate.decision.review.queue import Item
from evalgate.features.review.context import subject
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.recording import Task
from evalgate.model.errors import Fault, InputError, suggest
from evalgate.model.labels import Purpose, Review
from evalgate.model.output import Output
from evalgate.model.roster import ADJUDICATOR, Label, person
from evalgate.model.ruleset import BUILT_IN
from evalgate.shared.evaluating import engine_for
from evalgate.shared.loading import load_suite
from evalgate.store.formats.entry import shown

_ANCHORS, _ITEMS_TO_AN_ANCHOR = 5, 5
"""A handout has at most this many anchors, or one to so many items where that is more."""


@dataclass(frozen=True)
class Handout:
    tasks: list[Task]
    reviewer: str | None
    ruling: bool
    disputed: int
    """Items that are left out, because only an adjudicator can move them on."""
    planted: dict[str, Output]
    """The answer of each anchor, by its token."""
    blind: bool = False
    """The judge's verdicts are not shown, because these labels measure it."""


def hand_out(desk: OpenRun, reviewer: str | None = None, role: str | None = None, adjudicate: bool = False) -> Handout:
    """Anchors and relabels come only with real work, since alone they would be known for what they are."""
    name, ruling = None if reviewer is None else person(reviewer), adjudicate or role == ADJUDICATOR
    _require_asker(desk, name, role, ruling)
    _require_sound_anchors(desk)
    authority, planted = desk.hearing.authority, anchors(desk)

    def theirs(one: Item | Task) -> bool:
        if role not in (None, ADJUDICATOR) and authority.owner(one.criterion) not in (role, None):
            return False
        needed = authority.role_for(one.criterion, ruling)
        return not name or not authority.refusal(name, needed, desk.standing.cases[one.case])

    def drawn(tasks: list[Task], draw: str) -> list[Task]:
        return sorted(filter(theirs, tasks), key=lambda task: lot(desk.run.digest, draw, name or "", task.token))

    items = [(i, desk.state.panels.get((i.case, i.criterion), Panel())) for i in desk.state.items if theirs(i)]
    asked = [
        desk.task(item.case, item.criterion)
        for item, panel in items
        if (_needs_ruling(item, panel, desk) if ruling else _needs_label(item, panel, name))
    ]
    if asked and not ruling:
        met = {_token(review) for review in desk.hearing.ledger.all(Review) if review.reviewer == name}
        own = drawn([task for task in _relabels(desk, name) if task.token not in met], "relabel")
        done = sum(task.token in met for task in _relabels(desk, name))
        owed = int(Fraction(str(desk.ruleset.review.relabel)) * (len(own) + done)) - done
        fresh = drawn([task for token, (task, _) in planted.items() if token not in met], "anchor")
        real = {(task.case, task.criterion) for task in asked}
        again = [task for task in own if (task.case, task.criterion) not in real][: max(owed, 0)]
        asked += fresh[: max(_ANCHORS, len(asked) // _ITEMS_TO_AN_ANCHOR)] + again
    disputed = 0 if ruling else sum(_is_disputed(item, panel) for item, panel in items)
    return Handout(drawn(asked, "order"), name, ruling, disputed, {token: o for token, (_, o) in planted.items()})


def anchors(desk: OpenRun) -> dict[str, tuple[Task, Output]]:
    """Those of this run's cases, by token."""
    if not (listed := desk.ruleset.review.anchors):
        return {}
    engine, wanted, found = engine_for(desk.run, desk.ruleset), {anchor.case for anchor in listed}, {}
    cases = {case.id: case for case, _ in desk.run.cases() if case.id in wanted}
    for anchor in (anchor for anchor in listed if anchor.case in cases):
        output = Output(case=anchor.case, output=anchor.output)
        binding = subject(engine, cases[anchor.case], [output]).binding(rubric_digest(desk.ruleset, anchor.criterion))
        task = Task(anchor.case, anchor.criterion, binding, Purpose.ANCHOR, anchor.verdict)
        found[task.token] = task, output
    return found


def first_label(panel: Panel, reviewer: str | None) -> Label | None:
    return next((v.verdict for v in panel.votes if v.reviewer == reviewer and v.purpose is Purpose.LABEL), None)


def _relabels(desk: OpenRun, reviewer: str | None) -> Iterator[Task]:
    """One for each of the reviewer's labels that holds in this run."""
    for key, panel in desk.state.panels.items():
        if label := first_label(panel, reviewer):
            yield replace(desk.task(*key), purpose=Purpose.RELABEL, expected=label)


def _token(review: Review) -> str:
    return Task(review.case, review.criterion, review.binding, review.purpose).token


def _is_disputed(item: Item, panel: Panel) -> bool:
    return "disagreement" in item.reasons or bool(panel.rulings)


def _needs_label(item: Item, panel: Panel, reviewer: str | None) -> bool:
    """A label that was given before its item reopened cannot close it, so its author is asked again."""
    return not _is_disputed(item, panel) and ("reopened" in item.reasons or not first_label(panel, reviewer))


def _needs_ruling(item: Item, panel: Panel, desk: OpenRun) -> bool:
    """Also when every rater has spoken and none could tell, since no further label would close that."""
    heard = len({vote.reviewer for vote in panel.votes}) >= desk.ruleset.review.raters
    return _is_disputed(item, panel) or (heard and "objection" in item.reasons)


def _require_asker(desk: OpenRun, name: str | None, role: str | None, ruling: bool) -> None:
    authority = desk.hearing.authority
    owners = filter(None, map(authority.owner, desk.ruleset.criteria))
    roles = sorted({ADJUDICATOR, *owners, *(held for listed in authority.people.values() for held in listed.roles)})
    if role and role not in roles:
        raise InputError(f"the ruleset has no role `{role}`. {suggest(role, roles)}")
    if name == "":
        raise InputError("--reviewer is blank. Give the reviewer's id.")
    if name and (refusal := authority.refusal(name, ADJUDICATOR if ruling else role, None, desk.hearing.day)):
        raise InputError(refusal)


def _require_sound_anchors(desk: OpenRun) -> None:
    """An anchor on a case that the suite has, and this run lacks, is only left out."""
    listed, suite, cases = desk.ruleset.review.anchors, desk.run.header.suite, list(desk.standing.cases)
    if any(anchor.case not in desk.standing.cases for anchor in listed):
        cases += load_suite(desk.workspace, suite).cases
    file, known = (
        shown(desk.workspace.ruleset_file(suite)),
        {"case": cases, "criterion": [*desk.ruleset.criteria, *BUILT_IN]},
    )
    if faults := [
        Fault(f"the suite has no {key} `{typed}`. {suggest(typed, names)}", file, key=f"review.anchors[{n}].{key}")
        for n, anchor in enumerate(listed)
        for key, names in known.items()
        if (typed := getattr(anchor, key)) not in names
    ]:
        raise InputError(*faults)
