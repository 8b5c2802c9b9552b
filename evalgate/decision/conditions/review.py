"""Declares the gate's `review` condition: nothing in the run still waits for a reviewer.

An item of the review queue is one criterion (a named requirement in the ruleset) on one case.
"""

from enum import auto

from evalgate.decision.conditions.declaration import ConditionDeclaration, Measurement, Visibility, after_merge_stage
from evalgate.decision.conditions.facts import GateFacts
from evalgate.decision.conditions.next_steps import NextStep, StepContext, Urgency, format_command
from evalgate.decision.labels.rejections import FIRST_REVISION_WITH_LASTING_REJECTIONS
from evalgate.decision.review.queue import FOLLOW_UP, QueueItem
from evalgate.model.roster import Label
from evalgate.model.verdict import Condition, ConditionState, Reason, ReasonKind, format_count


class ReviewReason(ReasonKind):
    """Why review is INCONCLUSIVE."""

    OPEN_ITEMS = auto()
    NO_REVIEWER_AVAILABLE = auto()


def _measure_review(facts: GateFacts) -> Measurement:
    items = facts.candidate.open_items
    if not items:
        return Measurement(ConditionState.PASS, "nothing is waiting for review")
    cases = tuple(dict.fromkeys(item.case for item in items))
    open_items = format_count(len(items), "open item")
    detail = f"reviewers have yet to decide {open_items} in {format_count(len(cases), 'case')}"
    reasons = [Reason(ReviewReason.OPEN_ITEMS)]
    unstaffed_roles = sorted({item.role or "any role" for item in items if item.unstaffed})
    if unstaffed_roles:
        detail += f"; nobody is available who can close those for {', '.join(unstaffed_roles)}"
        reasons.append(Reason(ReviewReason.NO_REVIEWER_AVAILABLE))
    return Measurement(ConditionState.INCONCLUSIVE, detail, cases, tuple(reasons))


def _is_required(facts: GateFacts) -> bool:
    """Require review after the merge stage, and for a merge too while a rejection keeps an item open.

    Otherwise editing a case, or rewording the answer, would take a rejected answer through a merge.
    """
    return after_merge_stage(facts) or any(_is_held_by_rejection(item, facts) for item in facts.candidate.open_items)


def _is_held_by_rejection(item: QueueItem, facts: GateFacts) -> bool:
    """Return whether someone failed this or an earlier answer, even if other raters or a ruling are still awaited."""
    if FOLLOW_UP in item.reasons:
        return True
    panel = facts.candidate.panels.get((item.case, item.criterion))
    if not panel:
        return False
    if "reopened" in item.reasons or panel.earlier:
        return True
    counts = facts.revision >= FIRST_REVISION_WITH_LASTING_REJECTIONS and item.severity.affects_status
    return counts and any(review.verdict is Label.FAIL for review in panel.rulings or panel.votes)


def _suggest_queue(result: Condition, context: StepContext) -> NextStep:
    return NextStep(format_command("review", "queue", context.run), Urgency.WORK_THROUGH_QUEUE)


REVIEW = ConditionDeclaration(
    id="review",
    measure=_measure_review,
    headline="A person still has to review the answer in {cases}.",
    is_required=_is_required,
    visibility=Visibility.EVERYONE,
    next_step=_suggest_queue,
    explained_by_findings=True,
)
