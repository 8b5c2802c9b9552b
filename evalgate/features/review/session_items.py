"""Says where one reviewer stands on each item of a review session, in the workspace as it is now.

An item is one criterion of one case, and a task asks for a verdict on one. A panel holds the reviews of an item that
count. An anchor is a planted answer and a relabel is a repeated item: both test the reviewer, so nothing that is said
about them may differ from what is said about real work.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from evalgate.decision.labels.consensus import ItemReviews
from evalgate.decision.review.queue import ItemKey
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.recording import Task
from evalgate.features.review.tasks import AnchorTask, build_anchors, find_first_label
from evalgate.model import canonical
from evalgate.model.labels import Purpose, Review
from evalgate.model.result import Finding, Status
from evalgate.model.roster import Label
from evalgate.shared.evaluating import engine_for

_DIGEST_DIGITS = 20


@dataclass
class SessionItem:
    """One item of a session, and what has happened to it."""

    key: str
    task: Task
    is_earlier: bool = False
    """Whether it is listed only because the reviewer gave a verdict on it before the session."""
    set_aside: frozenset[str] = frozenset()
    """The ids of the reviewer's own reviews in spite of which they are asked again."""
    queue_reasons: tuple[str, ...] = ()
    """Why the item was in the queue when it was handed out."""
    panel: ItemReviews = field(default_factory=ItemReviews)
    given: Review | None = None
    """The reviewer's verdict that counts."""
    note: str | None = None
    """Why that verdict changes nothing, or leaves the item open."""
    lapsed: Review | None = None
    """The verdict that stopped counting during the session, until there is a new one."""
    change: str | None = None
    """What changed in the item during the session."""
    refusal: str | None = None
    """Why the item can no longer be reviewed."""
    version: str = ""
    """A digest of the task, and of the reviews that the reviewer is shown with it."""
    seen_version: str = ""
    """The version that the reviewer was last shown."""

    @property
    def is_waiting(self) -> bool:
        """Return whether the reviewer is asked for a verdict, and has not given one."""
        return not self.given and not self.refusal


class ItemTracker:
    """Brings the items of one reviewer into line with snapshots of a run that all have the same ruleset."""

    def __init__(self, opened: OpenRun, reviewer: str, ruling: bool) -> None:
        self._reviewer = reviewer
        self._ruling = ruling
        self._suite = opened.run.header.suite
        anchors = {} if ruling else build_anchors(opened)
        self._anchors = {self.key_of(anchor.task): anchor for anchor in anchors.values()}

    def key_of(self, task: Task) -> str:
        """Return a name for the task that stays the same when its rubric or its sources change."""
        return _short_digest([self._suite, task.case, task.criterion, task.binding.outputs, task.purpose, self._ruling])

    def build_waiting_item(self, opened: OpenRun, task: Task) -> SessionItem:
        """Return the item for a task that was handed to the reviewer."""
        own_reviews = self._own_reviews(_find_panel(opened, task, opened.review_state.panels))
        return self._build_item(opened, task, set_aside=frozenset(review.id for review in own_reviews))

    def list_earlier_items(self, opened: OpenRun, handed_out: Iterable[Task]) -> list[SessionItem]:
        """Return an item for each verdict of the reviewer's that counts in this run, by case and criterion.

        Those on what is handed out again are left out, so that a relabel stays blind.
        """
        asked = {(task.case, task.criterion) for task in handed_out if task.purpose is not Purpose.ANCHOR}
        panels = opened.review_state.panels
        tasks = [opened.build_task(*key) for key in panels if key not in asked and self._own_reviews(panels[key])]
        tasks += [anchor.task for anchor in self._anchors.values()]
        items = [self._build_item(opened, task, is_earlier=True) for task in tasks]
        answered = [item for item in items if item.given]
        return sorted(answered, key=lambda item: (item.task.case, item.task.criterion, item.key))

    def renew_task(self, opened: OpenRun, item: SessionItem) -> None:
        """Give the item its task under a changed ruleset or run, or else the reason why it has none."""
        task = self._find_current_task(opened, item)
        if not task or self.key_of(task) != item.key:
            item.refusal = "The answer or its criterion changed meanwhile, so this item is no longer asked."
            return
        authority = opened.context.authority
        role = authority.role_for(task.criterion, self._ruling)
        if authority.refusal_reason(self._reviewer, role, opened.results.cases[task.case], opened.context.day):
            item.refusal = f"By the ruleset as it is now, {self._reviewer} may not review this item."
            return
        item.refusal = None
        if task.binding != item.task.binding:
            what = "rubric" if task.binding.rubric != item.task.binding.rubric else "case or a source"
            item.change = f"The {what} changed meanwhile. You now see the new one."
        item.task = task
        item.queue_reasons = _find_queue_reasons(opened, task)

    def update(self, opened: OpenRun, items: Collection[SessionItem]) -> None:
        """Read the reviewer's verdict on each item, its effect and the item's version from the evidence."""
        panels = opened.find_panels({item.task.case for item in items})
        for item in items:
            if not item.refusal:
                self._apply_panel(opened, item, _find_panel(opened, item.task, panels))

    def _apply_panel(self, opened: OpenRun, item: SessionItem, panel: ItemReviews) -> None:
        item.panel = panel
        own_reviews = self._own_reviews(panel)
        answers = [
            review for review in own_reviews if review.purpose is item.task.purpose and review.id not in item.set_aside
        ]
        given = max(answers, key=lambda review: (review.at, review.id), default=None)
        item.lapsed = None if given else item.given or item.lapsed
        item.is_earlier = item.is_earlier and not item.lapsed
        item.note = self._explain_ineffective(opened, item, given) if given else None
        item.given = given
        # Someone else's label does not matter to a reviewer, who is not shown it. It does to an adjudicator, whose
        # ruling would set it aside unread.
        relevant = [*panel.votes, *panel.rulings, *panel.lapsed] if self._ruling else own_reviews
        item.version = _short_digest([item.task.token, sorted(review.id for review in relevant)])

    def _build_item(
        self, opened: OpenRun, task: Task, is_earlier: bool = False, set_aside: frozenset[str] = frozenset()
    ) -> SessionItem:
        item = SessionItem(self.key_of(task), task, is_earlier, set_aside, _find_queue_reasons(opened, task))
        self._apply_panel(opened, item, _find_panel(opened, task, opened.review_state.panels))
        item.seen_version = item.version
        return item

    def _own_reviews(self, panel: ItemReviews) -> list[Review]:
        reviews = panel.rulings if self._ruling else panel.votes
        return [review for review in reviews if review.reviewer == self._reviewer]

    def _find_current_task(self, opened: OpenRun, item: SessionItem) -> Task | None:
        old = item.task
        if opened.find_item_problem(old.case, old.criterion):
            return None
        if old.purpose is Purpose.ANCHOR:
            anchor = self._anchors.get(item.key)
            return anchor.task if anchor else None
        task = opened.build_task(old.case, old.criterion)
        if old.purpose is Purpose.RELABEL:
            first_label = find_first_label(_find_panel(opened, task, opened.review_state.panels), self._reviewer)
            return replace(task, purpose=old.purpose, expected=first_label) if first_label else None
        return task

    def _explain_ineffective(self, opened: OpenRun, item: SessionItem, given: Review) -> str | None:
        """Return why the verdict does not do what its author would assume. It gives no other reviewer's label away."""
        panel = item.panel
        if panel.rulings and not self._ruling:
            return "It changes nothing, because an adjudicator has ruled on this item."
        if given.conflict:
            return "The conflict keeps the item open, until it is ruled on again without one."
        if given.verdict is Label.UNKNOWN:
            return "A verdict of unknown decides nothing, so the item stays open."
        if given.verdict is Label.PASS and given.outside:
            return "The item cannot pass if judging it needed outside material, so it stays open."
        if self._ruling and not panel.verdict(opened.ruleset.review.raters):
            if len(panel.rulings) > 1:
                return "The item stays open, because of another adjudicator's ruling."
            return "The item stays open: a reviewer needed outside material, or an objection came after this ruling."
        if given.verdict is Label.PASS and self._is_failed_by_rule(opened, item):
            return "It changes nothing: a rule still fails this answer, and no verdict overrides that."
        return None

    def _is_failed_by_rule(self, opened: OpenRun, item: SessionItem) -> bool:
        task = item.task
        if task.purpose is Purpose.ANCHOR:
            findings = _check_anchor(opened, self._anchors[item.key])
        else:
            findings = opened.results.cases[task.case].findings
        return any(
            finding.criterion == task.criterion and finding.status is Status.FAIL and finding.severity.affects_status
            for finding in findings
        )


def _find_queue_reasons(opened: OpenRun, task: Task) -> tuple[str, ...]:
    if task.purpose is Purpose.ANCHOR:
        return ()
    return tuple(opened.review_state.reasons.get((task.case, task.criterion), ()))


def _find_panel(opened: OpenRun, task: Task, panels: Mapping[ItemKey, ItemReviews]) -> ItemReviews:
    """Return the reviews that count on the task's item. Those of an anchor belong to no item of the run."""
    if task.purpose is not Purpose.ANCHOR:
        return panels.get((task.case, task.criterion), ItemReviews())
    reviews = opened.context.log.for_outputs(()).current_reviews
    anchor_reviews = [review for review in reviews if review.purpose is Purpose.ANCHOR]
    item = (task.case, task.criterion, task.binding)
    return ItemReviews(tuple(one for one in anchor_reviews if (one.case, one.criterion, one.binding) == item))


def _check_anchor(opened: OpenRun, anchor: AnchorTask) -> Iterable[Finding]:
    (case,) = opened.run.find_cases({anchor.task.case})
    return engine_for(opened.run, opened.ruleset).check_case(case, [anchor.output]).trials[0].findings


def _short_digest(value: object) -> str:
    return canonical.digest(canonical.to_line(value))[-_DIGEST_DIGITS:]
