"""Declares the gate's `trials` condition: each case is correct in at least the share of its trials that is asked.

A trial is one answer of the system to a case. The share is the ruleset's `gate.min_correct_trials`.
"""

from enum import auto

from evalgate.decision.conditions.declaration import ConditionDeclaration, Measurement, Visibility
from evalgate.decision.conditions.facts import GateFacts
from evalgate.model.verdict import CaseStatus, ConditionState, Rate, Reason, ReasonKind, format_count, format_percent


class TrialsReason(ReasonKind):
    """Why the `trials` condition does not pass."""

    TOO_OFTEN_WRONG = auto()


def _measure_trials(facts: GateFacts) -> Measurement | None:
    """Fail each case that would miss the share even if its undecided trials were right. `incomplete` counts those."""
    least_share = facts.run.ruleset.gate.min_correct_trials
    if least_share is None:
        return None
    failed = []
    for case in facts.run.cases.values():
        trials = len(case.trial_statuses)
        not_wrong = Rate(trials - case.trial_statuses.count(CaseStatus.MAJOR_WRONG), trials, "trial")
        if not_wrong.compare_to(least_share) < 0 and case.id not in facts.known_failure_ids:
            failed.append(case.id)
    detail = f"{format_count(len(failed), 'case')} passed in under {format_percent(least_share)} of the trials"
    if failed:
        return Measurement(ConditionState.FAIL, detail, tuple(failed), (Reason(TrialsReason.TOO_OFTEN_WRONG),))
    return Measurement(ConditionState.PASS, detail)


TRIALS = ConditionDeclaration(
    id="trials",
    measure=_measure_trials,
    headline="The answer is wrong in too many of its trials in {cases}.",
    visibility=Visibility.EVERYONE,
    ruleset_key="gate.min_correct_trials",
    explained_by_findings=True,
)
