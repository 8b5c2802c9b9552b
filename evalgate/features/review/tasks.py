"""Chooses the tasks to hand to a reviewer: a run's open items, with unmarked tests of the reviewer mixed in.

An item is one criterion of one case, and a task asks for a verdict on one. There are two kinds of test. An anchor is a
planted answer whose verdict is known, and a relabel repeats an item that the reviewer has already labelled. An
adjudicator, who gives rulings on disputed items, gets no tests.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from evalgate.decision.labels.consensus import ItemReviews, rubric_digest
from evalgate.decision.labels.sampling import shuffle_sort_key
from evalgate.decision.review.queue import QueueItem
from evalgate.features.review.context import build_subject
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.recording import Task
from evalgate.features.review.selection import ALL_THAT_WAITS, Selection, list_cases_for_plain_question
from evalgate.model.errors import InputError, InputProblem, suggest_known_word
from evalgate.model.labels import Purpose, Review
from evalgate.model.output import Output
from evalgate.model.roster import ADJUDICATOR, Label, normalise_reviewer_id
from evalgate.model.ruleset import BUILT_IN_CRITERIA, CASE, Severity
from evalgate.shared.evaluating import engine_for
from evalgate.shared.loading import load_suite
from evalgate.store.formats.entry import display_path

_ANCHOR_ALLOWANCE = 5
"""A handout of any size may have this many anchors."""
_ITEMS_PER_ANCHOR = 5
"""A large handout may have one anchor for this many real items, if that is more."""


@dataclass(frozen=True)
class Handout:
    """The tasks for one reviewer, in the order in which they are shown."""

    tasks: list[Task]
    reviewer: str | None
    """None if the tasks are for whoever picks them up."""
    ruling: bool
    """Whether the tasks ask an adjudicator for rulings."""
    disputed: int
    """How many open items are left out because only an adjudicator can settle them."""
    planted: dict[str, Output]
    """The answer of each anchor, by its task's token."""
    blind: bool = False
    """Whether to hide the model judge's verdicts, because these labels will be used to measure it."""
    over_limit: int = 0
    """How many items are left out because the handout has a limit."""


class AnchorTask(NamedTuple):
    """The task for an anchor, and the planted answer that it shows."""

    task: Task
    output: Output


@dataclass(frozen=True)
class _Recipient:
    """Whom a handout is for."""

    opened: OpenRun
    reviewer: str | None
    role: str | None
    ruling: bool

    def may_review(self, work: QueueItem | Task) -> bool:
        """Return whether the work belongs to the requested role, and the reviewer is allowed to do it."""
        authority = self.opened.context.authority
        if self.role not in (None, ADJUDICATOR) and authority.owner_role(work.criterion) not in (self.role, None):
            return False
        if not self.reviewer:
            return True
        required_role = authority.role_for(work.criterion, self.ruling)
        return not authority.refusal_reason(self.reviewer, required_role, self.opened.results.cases[work.case])

    def select_and_shuffle(self, tasks: list[Task], salt: str) -> list[Task]:
        """Return the tasks that they may review, in an order that is fixed for this run, reviewer and salt."""
        allowed = [task for task in tasks if self.may_review(task)]
        return sorted(
            allowed, key=lambda task: shuffle_sort_key(self.opened.run.digest, salt, self.reviewer or "", task.token)
        )


def build_handout(
    opened: OpenRun,
    reviewer: str | None = None,
    role: str | None = None,
    adjudicate: bool = False,
    selection: Selection = ALL_THAT_WAITS,
) -> Handout:
    """Return the shuffled tasks that wait for a reviewer or a role. With `adjudicate`, they are the disputed items.

    Anchors and relabels come only with work from the queue, since otherwise they would be recognised as tests.
    """
    reviewer = None if reviewer is None else normalise_reviewer_id(reviewer)
    ruling = adjudicate or role == ADJUDICATOR
    recipient = _Recipient(opened, reviewer, role, ruling)
    _validate_recipient(recipient)
    selection.validate(opened, ruling)
    _validate_anchors(opened)
    anchors = build_anchors(opened)

    tasks = []
    disputed_count = 0
    selected_items = [item for item in opened.review_state.items_to_review if selection.includes(item.case)]
    for item in filter(recipient.may_review, selected_items):
        panel = opened.review_state.panels.get((item.case, item.criterion), ItemReviews())
        if ruling:
            if _needs_ruling(item, panel, opened.ruleset.review.raters) or _is_stranded(opened, item, panel):
                tasks.append(opened.build_task(item.case, item.criterion))
        elif _is_disputed(item, panel):
            disputed_count += 1
        elif _needs_label_from(reviewer, item, panel):
            tasks.append(opened.build_task(item.case, item.criterion))
    tests = _choose_tests(recipient, tasks, anchors) if tasks and not ruling and not selection.cases else []
    if not ruling:
        tasks += _build_plain_questions(recipient, selection)
    item_count = len(tasks)
    if selection.limit is not None and item_count + len(tests) > selection.limit:
        tests = tests[: selection.limit // _ITEMS_PER_ANCHOR]
        tasks = _sort_by_urgency(recipient, tasks)[: selection.limit - len(tests)]
    planted = {token: anchor.output for token, anchor in anchors.items()}
    shuffled = recipient.select_and_shuffle(tasks + tests, "order")
    return Handout(shuffled, reviewer, ruling, disputed_count, planted, over_limit=item_count - len(tasks))


def build_anchors(opened: OpenRun) -> dict[str, AnchorTask]:
    """Return, by token, a task for each of the ruleset's anchors whose case is in this run."""
    anchors = opened.ruleset.review.anchors
    if not anchors:
        return {}
    engine = engine_for(opened.run, opened.ruleset)
    anchor_case_ids = {anchor.case for anchor in anchors}
    cases = {case.id: case for case, _ in opened.run.cases() if case.id in anchor_case_ids}
    by_token = {}
    for anchor in anchors:
        if anchor.case not in cases:
            continue
        output = Output(case=anchor.case, output=anchor.output)
        binding = build_subject(engine, cases[anchor.case], [output]).binding(
            rubric_digest(opened.ruleset, anchor.criterion)
        )
        task = Task(anchor.case, anchor.criterion, binding, Purpose.ANCHOR, anchor.verdict)
        by_token[task.token] = AnchorTask(task, output)
    return by_token


def find_first_label(panel: ItemReviews, reviewer: str | None) -> Label | None:
    """Return the reviewer's label among an item's reviews, as opposed to any relabel, or None if they gave none."""
    for vote in panel.votes:
        if vote.reviewer == reviewer and vote.purpose is Purpose.LABEL:
            return vote.verdict
    return None


def _build_plain_questions(recipient: _Recipient, selection: Selection) -> list[Task]:
    """Return the tasks that ask "Is this answer right?" of selected answers, unless the reviewer has said so before."""
    opened = recipient.opened
    tasks = [
        opened.build_task(case_id, CASE)
        for case_id in list_cases_for_plain_question(opened, selection)
        if not find_first_label(opened.review_state.panels.get((case_id, CASE), ItemReviews()), recipient.reviewer)
    ]
    return [task for task in tasks if recipient.may_review(task)]


def _sort_by_urgency(recipient: _Recipient, tasks: list[Task]) -> list[Task]:
    """Return the open items first, the gravest leading, and wrong answers last. Otherwise the order is random."""
    opened = recipient.opened
    open_items = {(item.case, item.criterion) for item in opened.review_state.open_items}

    def rank(task: Task) -> tuple[bool, ...]:
        severity = opened.ruleset.severity(task.criterion)
        is_open = (task.case, task.criterion) in open_items
        is_correct = opened.review_state.after.cases[task.case].status.correct
        return is_open, severity is Severity.CRITICAL, severity.affects_status, is_open or is_correct

    return sorted(recipient.select_and_shuffle(tasks, "limit"), key=rank, reverse=True)


def _choose_tests(recipient: _Recipient, real_tasks: list[Task], anchors: dict[str, AnchorTask]) -> list[Task]:
    """Return the anchors and relabels to mix into the real tasks. Nobody gets the same test twice."""
    reviews = recipient.opened.context.log.for_outputs(()).all(Review)  # Every part of the log has the tests.
    answered_tokens = {_task_token(review) for review in reviews if review.reviewer == recipient.reviewer}
    unseen_anchors = [anchor.task for token, anchor in anchors.items() if token not in answered_tokens]
    anchor_limit = max(_ANCHOR_ALLOWANCE, len(real_tasks) // _ITEMS_PER_ANCHOR)
    chosen_anchors = recipient.select_and_shuffle(unseen_anchors, "anchor")[:anchor_limit]
    return chosen_anchors + _choose_relabels(recipient, real_tasks, answered_tokens)


def _choose_relabels(recipient: _Recipient, real_tasks: list[Task], answered_tokens: set[str]) -> list[Task]:
    """Return enough relabels to bring the reviewer up to the share that the ruleset's `review.relabel` asks for."""
    possible = list(_possible_relabels(recipient.opened, recipient.reviewer))
    unanswered = [task for task in possible if task.token not in answered_tokens]
    done_count = len(possible) - len(unanswered)
    candidates = recipient.select_and_shuffle(unanswered, "relabel")
    share = Fraction(str(recipient.opened.ruleset.review.relabel))
    owed_count = int(share * (len(candidates) + done_count)) - done_count
    real_items = {(task.case, task.criterion) for task in real_tasks}
    not_asked_anyway = [task for task in candidates if (task.case, task.criterion) not in real_items]
    return not_asked_anyway[: max(owed_count, 0)]


def _possible_relabels(opened: OpenRun, reviewer: str | None) -> Iterator[Task]:
    """Yield a relabel task for each of the reviewer's labels that counts in this run."""
    for (case_id, criterion), panel in opened.review_state.panels.items():
        label = find_first_label(panel, reviewer)
        if label:
            yield replace(opened.build_task(case_id, criterion), purpose=Purpose.RELABEL, expected=label)


def _task_token(review: Review) -> str:
    return Task(review.case, review.criterion, review.binding, review.purpose).token


def _is_disputed(item: QueueItem, panel: ItemReviews) -> bool:
    return "disagreement" in item.reasons or bool(panel.rulings)


def _needs_label_from(reviewer: str | None, item: QueueItem, panel: ItemReviews) -> bool:
    """Return whether to ask this reviewer. A label from before the item reopened cannot close it, so ask again."""
    return "reopened" in item.reasons or not find_first_label(panel, reviewer)


def _needs_ruling(item: QueueItem, panel: ItemReviews, raters: int) -> bool:
    """Return whether the item is disputed, or every rater has answered and none could tell."""
    all_have_answered = len({vote.reviewer for vote in panel.votes}) >= raters
    return _is_disputed(item, panel) or (all_have_answered and "objection" in item.reasons)


def _is_stranded(opened: OpenRun, item: QueueItem, panel: ItemReviews) -> bool:
    """Return whether the item is open although every listed reviewer who may label it has done so.

    That happens if there are fewer of them than `raters`, or if one needed outside material. Whoever is only away is
    waited for.
    """
    authority = opened.context.authority
    if not authority.people:
        return "outside_material" in item.reasons
    role = authority.owner_role(item.criterion)
    case = opened.results.cases[item.case]
    allowed = [name for name in authority.people if not authority.refusal_reason(name, role, case)]
    return not any(_needs_label_from(name, item, panel) for name in allowed)


def _validate_recipient(recipient: _Recipient) -> None:
    """Raise InputError if the role is unknown, or the reviewer may not act in it on this day."""
    roles = recipient.opened.roles()
    if recipient.role and recipient.role not in roles:
        raise InputError(f"the ruleset has no role `{recipient.role}`. {suggest_known_word(recipient.role, roles)}")
    if recipient.reviewer == "":
        raise InputError("--reviewer is blank. Give the reviewer's id.")
    if recipient.reviewer:
        context = recipient.opened.context
        required_role = ADJUDICATOR if recipient.ruling else recipient.role
        refusal = context.authority.refusal_reason(recipient.reviewer, required_role, day=context.day)
        if refusal:
            raise InputError(refusal)


def _validate_anchors(opened: OpenRun) -> None:
    """Raise InputError if an anchor names a case or a criterion that the suite lacks.

    An anchor on a case that the suite has, but this run does not, is no error. It is only left out.
    """
    anchors = opened.ruleset.review.anchors
    suite = opened.run.header.suite
    case_ids = list(opened.results.cases)
    if any(anchor.case not in opened.results.cases for anchor in anchors):
        case_ids += load_suite(opened.workspace, suite).cases
    valid_names = {"case": case_ids, "criterion": [*opened.ruleset.criteria, *BUILT_IN_CRITERIA]}
    ruleset_file = display_path(opened.workspace.ruleset_file(suite))
    errors = []
    for index, anchor in enumerate(anchors):
        for key, name in (("case", anchor.case), ("criterion", anchor.criterion)):
            if name not in valid_names[key]:
                message = f"the suite has no {key} `{name}`. {suggest_known_word(name, valid_names[key])}"
                errors.append(InputProblem(message, ruleset_file, key=f"review.anchors[{index}].{key}"))
    if errors:
        raise InputError(*errors)
