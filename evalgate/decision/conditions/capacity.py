"""Declares the gate's `capacity` condition: each role can close its open review items in time.

A merge does not wait for open items, but it does wait for this, so that changes stop while reviewers are behind.
"""

from enum import auto

from evalgate.decision.conditions.declaration import ConditionDeclaration, Measurement, SignoffRule
from evalgate.decision.conditions.facts import GateFacts
from evalgate.decision.conditions.next_steps import NextStep, StepContext, Urgency, format_command
from evalgate.decision.review.capacity import Workload
from evalgate.model.capacity import ANYONE
from evalgate.model.roster import ADJUDICATOR
from evalgate.model.ruleset import Ruleset
from evalgate.model.verdict import Condition, ConditionState, Reason, ReasonKind


class CapacityReason(ReasonKind):
    """Why the `capacity` condition does not pass. Each names the roles."""

    BEHIND = auto()
    NOT_TIMED = auto()
    NO_LIMITS = auto()


def _measure_capacity(facts: GateFacts) -> Measurement | None:
    if not facts.run.ruleset.gate.require_capacity:
        return None
    behind = [workload for workload in facts.workloads if workload.is_behind]
    if behind:
        roles = {workload.role for workload in behind}
        cases = tuple(dict.fromkeys(item.case for item in facts.candidate.open_items if item.role in roles))
        detail = "; ".join(map(_describe_shortage, behind))
        return Measurement(ConditionState.INCONCLUSIVE, detail, cases, (Reason(CapacityReason.BEHIND, _name(behind)),))

    untimed = _name([workload for workload in facts.workloads if workload.has_limits and workload.hours is None])
    if untimed:
        detail = f"no minutes are recorded, so the work of {', '.join(untimed)} cannot be estimated. "
        detail += "Add `minutes` to the role under `review.capacity`"
        return Measurement(ConditionState.NOT_MEASURED, detail, reasons=(Reason(CapacityReason.NOT_TIMED, untimed),))

    detail = "no role is behind with its reviews"
    unlimited = _name([workload for workload in facts.workloads if not workload.has_limits])
    slip = _find_slip_in_limits(facts.run.ruleset) if unlimited else None
    if slip:
        detail = f"`review.capacity` sets no limit for {', '.join(unlimited)}, and {slip}"
        return Measurement(ConditionState.NOT_MEASURED, detail, reasons=(Reason(CapacityReason.NO_LIMITS, unlimited),))
    if unlimited:
        detail += f"; `review.capacity` sets no limit for {', '.join(unlimited)}"
    return Measurement(ConditionState.PASS, detail)


def _find_slip_in_limits(ruleset: Ruleset) -> str | None:
    """Return why a role may lack limits by mistake: no role has any, or they are under a name that means nobody."""
    if not ruleset.review.capacity:
        return "none for any other role. Give each role its hours"
    roles = {ANYONE, ADJUDICATOR, *(criterion.owner for criterion in ruleset.criteria.values())}
    roles.update(role for reviewer in ruleset.reviewers.values() for role in reviewer.roles)
    unknown = sorted(name for name in ruleset.review.capacity if name not in roles)
    return f"names `{unknown[0]}`, which is no role. Correct that name" if unknown else None


def _describe_shortage(workload: Workload) -> str:
    first_unmet = workload.schedule.first_unmet if workload.schedule else None
    if workload.overdue:
        shortage = f"has work that was due on {first_unmet.day if first_unmet else workload.due}"
    elif first_unmet:
        shortage = f"cannot close what is due on {first_unmet.day}"
    elif workload.over:
        shortage = f"needs more than its {workload.hours_stated:g} h"
    else:
        shortage = "has too few people to close its items"
    escalation = f" (escalate to {', '.join(workload.escalate_to)})" if workload.escalate_to else ""
    return f"`{workload.role or ANYONE}` {shortage}{escalation}"


def _name(workloads: list[Workload]) -> tuple[str, ...]:
    return tuple(workload.role or ANYONE for workload in workloads)


def _choose_headline(result: Condition) -> str:
    if result.state is ConditionState.NOT_MEASURED:
        return "It is not known whether the reviewers can close their queue in time."
    return "The review queue is overdue, or is more than the reviewers can close in time."


def _suggest_queue(result: Condition, context: StepContext) -> NextStep:
    return NextStep(format_command("review", "queue", context.run), Urgency.WORK_THROUGH_QUEUE)


CAPACITY = ConditionDeclaration(
    id="capacity",
    measure=_measure_capacity,
    headline=_choose_headline,
    signoff=SignoffRule.FOR_THE_RUN,
    next_step=_suggest_queue,
    ruleset_key="review",
)
