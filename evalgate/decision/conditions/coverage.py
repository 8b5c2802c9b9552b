"""Declares the gate's `coverage` condition: the run tested all that a release depends on.

The run must cover its whole suite, and have a working regression case for each incident. Each major or critical
criterion (a named requirement in the ruleset) must have applied to at least one case.
"""

from enum import auto

from evalgate.decision.conditions.declaration import ConditionDeclaration, Measurement, Visibility, join_first
from evalgate.decision.conditions.facts import GateFacts
from evalgate.decision.conditions.next_steps import NextStep, StepContext, Urgency, format_command
from evalgate.model.verdict import Condition, ConditionState, Reason, ReasonKind

_MAX_INCIDENTS_SHOWN = 3


class CoverageReason(ReasonKind):
    """Why coverage is NOT_MEASURED."""

    PARTIAL_RUN = auto()
    UNGUARDED_INCIDENTS = auto()
    """It names the regression cases that are missing, or that would pass their incident's bad answer."""
    UNAPPLIED_CRITERIA = auto()
    """It names the major and critical criteria that applied to no case."""


def _measure_coverage(facts: GateFacts) -> Measurement:
    run = facts.run
    if run.partial:
        detail = "the run is partial, and a release needs a run of the whole suite"
        return Measurement(ConditionState.NOT_MEASURED, detail, reasons=(Reason(CoverageReason.PARTIAL_RUN),))

    if facts.unguarded_incidents:
        problems = join_first(list(facts.unguarded_incidents.values()), _MAX_INCIDENTS_SHOWN)
        detail = f"an incident could happen again unnoticed: {problems}. See `evalgate incident list`"
        reason = Reason(CoverageReason.UNGUARDED_INCIDENTS, tuple(facts.unguarded_incidents))
        return Measurement(ConditionState.NOT_MEASURED, detail, reasons=(reason,))

    major_or_critical = {name for name, criterion in run.ruleset.criteria.items() if criterion.severity.affects_status}
    decided_in_review = {criterion for _, criterion in facts.candidate.closed}
    unapplied = tuple(sorted(major_or_critical - run.applied_criteria() - decided_in_review))
    if unapplied:
        reason = Reason(CoverageReason.UNAPPLIED_CRITERIA, unapplied)
        return Measurement(
            ConditionState.NOT_MEASURED, f"no case was checked for {', '.join(unapplied)}", reasons=(reason,)
        )
    return Measurement(ConditionState.PASS, "every major and critical criterion applied to at least one case")


def _visibility(result: Condition) -> Visibility:
    """Keep the detail within the team unless it is a pass, since it may name an incident's case."""
    return Visibility.EVERYONE if result.state is ConditionState.PASS else Visibility.TEAM_ONLY


def _suggest_step(result: Condition, context: StepContext) -> NextStep | None:
    if result.find_reason(CoverageReason.PARTIAL_RUN):
        command = f"evalgate test {context.suite}   (without --case and --slice)"
        return NextStep(command, Urgency.MAKE_NEW_RUN)
    if result.find_reason(CoverageReason.UNGUARDED_INCIDENTS):
        return NextStep(format_command("incident", "list"))
    return None


def _choose_headline(result: Condition) -> str:
    if result.find_reason(CoverageReason.PARTIAL_RUN):
        return "Only a part of the suite was run."
    if result.find_reason(CoverageReason.UNGUARDED_INCIDENTS):
        return "An incident could happen again without any case catching it."
    return "A major or critical criterion applied to no case. Add a case for it, or take it out of the ruleset."


COVERAGE = ConditionDeclaration(
    id="coverage",
    measure=_measure_coverage,
    headline=_choose_headline,
    visibility=_visibility,
    next_step=_suggest_step,
    ruleset_key="criteria",
)
