"""Declares the gate's `approvals` condition: each approval that the ruleset requires was given and has not expired."""

from enum import auto

from evalgate.decision.conditions.declaration import ConditionDeclaration, Measurement, after_merge_stage
from evalgate.decision.conditions.facts import GateFacts
from evalgate.decision.conditions.next_steps import NextStep, StepContext, format_command
from evalgate.model.verdict import Condition, ConditionState, Reason, ReasonKind


class ApprovalsReason(ReasonKind):
    """Why the approvals are INCONCLUSIVE."""

    MISSING = auto()
    """It names the approvals that are missing or expired."""


def _measure_approvals(facts: GateFacts) -> Measurement | None:
    if not facts.approvals:
        return None
    missing = tuple(name for name, signoff in facts.approvals.items() if not signoff)
    if missing:
        roles = facts.run.ruleset.approvals
        detail = "approval is missing or expired for " + ", ".join(f"{name} ({roles[name]})" for name in missing)
        return Measurement(ConditionState.INCONCLUSIVE, detail, reasons=(Reason(ApprovalsReason.MISSING, missing),))
    given = [
        f"{name} is approved by {signoff.reviewer} until {signoff.until}"
        for name, signoff in facts.approvals.items()
        if signoff
    ]
    return Measurement(ConditionState.PASS, "; ".join(given))


def _suggest_approve(result: Condition, context: StepContext) -> NextStep:
    options = ("--reviewer", "ID", "--reason", "TEXT", "--until", "DATE")
    return NextStep(format_command("review", "approve", context.run, "NAME", *options))


APPROVALS = ConditionDeclaration(
    id="approvals",
    measure=_measure_approvals,
    headline="An approval that the ruleset requires is missing.",
    is_required=after_merge_stage,
    next_step=_suggest_approve,
    ruleset_key="approvals",
)
