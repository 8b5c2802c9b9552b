"""Declares the gate's `evidence` condition: the runs are intact, and every case was answered and checked."""

from collections.abc import Iterable
from enum import auto

from evalgate.decision.conditions.declaration import ConditionDeclaration, Measurement, Visibility
from evalgate.decision.conditions.facts import GateFacts
from evalgate.decision.conditions.next_steps import NextStep, StepContext, Urgency, format_command
from evalgate.model.verdict import CaseStatus, Condition, ConditionState, Reason, ReasonKind, format_count


class EvidenceReason(ReasonKind):
    """Why the evidence is INVALID."""

    RUN_DAMAGED = auto()
    """The run, or the reviews of its suite, cannot be read or trusted."""
    BASELINE_DAMAGED = auto()
    NO_CASES = auto()
    CASES_EXCLUDED = auto()
    """It names the cases with a missing output or an error."""
    CASES_UNCHECKED = auto()
    """It names the cases to which no criterion applied."""


def damaged_run_condition(errors: Iterable[str]) -> Condition:
    """Return the condition's result for a run that cannot be read, and so cannot be measured."""
    measurement = Measurement(ConditionState.INVALID, " ".join(errors), reasons=(Reason(EvidenceReason.RUN_DAMAGED),))
    return measurement.to_condition(EVIDENCE.id)


def _measure_evidence(facts: GateFacts) -> Measurement:
    run = facts.run
    excluded = run.case_ids_with_status(CaseStatus.EXCLUDED)
    unchecked = run.case_ids_where(lambda case: not case.checked and case.status is not CaseStatus.EXCLUDED)
    problems: dict[Reason, str] = {}
    if facts.baseline_errors:
        problems[Reason(EvidenceReason.BASELINE_DAMAGED)] = "; ".join(facts.baseline_errors)
    if not run.cases or not all(baseline.cases for baseline in facts.baseline_runs):
        problems[Reason(EvidenceReason.NO_CASES)] = "a run has no cases"
    if excluded:
        phrase = f"{format_count(len(excluded), 'case')} could not be graded, because of a missing output or an error"
        problems[Reason(EvidenceReason.CASES_EXCLUDED, excluded)] = phrase
    if unchecked:
        phrase = f"no criterion applied to {format_count(len(unchecked), 'case')}"
        problems[Reason(EvidenceReason.CASES_UNCHECKED, unchecked)] = phrase
    if problems:
        cases = tuple(sorted(excluded + unchecked))
        return Measurement(ConditionState.INVALID, "; ".join(problems.values()), cases, tuple(problems))
    return Measurement(ConditionState.PASS, "the stored files are intact, and every case was answered and checked")


def _visibility(result: Condition) -> Visibility:
    """Keep a description of damage within the team, since it names files. Any other detail only counts cases."""
    damaged = result.find_reason(EvidenceReason.RUN_DAMAGED) or result.find_reason(EvidenceReason.BASELINE_DAMAGED)
    return Visibility.TEAM_ONLY if damaged else Visibility.EVERYONE


def _suggest_verify(result: Condition, context: StepContext) -> NextStep | None:
    if result.find_reason(EvidenceReason.RUN_DAMAGED):
        return NextStep(format_command("verify", context.run), Urgency.VERIFY_EVIDENCE)
    if result.find_reason(EvidenceReason.BASELINE_DAMAGED) and context.baseline and not context.was_compared:
        return NextStep(format_command("verify", context.baseline), Urgency.VERIFY_EVIDENCE)
    return None


def _choose_headline(result: Condition) -> str:
    if result.find_reason(EvidenceReason.CASES_EXCLUDED) or result.find_reason(EvidenceReason.CASES_UNCHECKED):
        return "There is no answer, or nothing checked it, in {cases}."
    return "The stored run, its baseline or its reviews are damaged or unfinished."


EVIDENCE = ConditionDeclaration(
    id="evidence",
    measure=_measure_evidence,
    headline=_choose_headline,
    visibility=_visibility,
    next_step=_suggest_verify,
    explained_by_findings=True,
)
