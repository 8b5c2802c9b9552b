"""Declares the gate's `regression` condition: no more cases got worse since the baseline than the ruleset allows.

A baseline is an earlier run of the same suite. A case that the baseline has and the run lacks needs a sign-off, since
removing it could hide a regression.
"""

from enum import auto

from evalgate.decision import comparison
from evalgate.decision.conditions.declaration import ConditionDeclaration, Measurement, SignoffRule, Visibility
from evalgate.decision.conditions.facts import GateFacts
from evalgate.model.verdict import Condition, ConditionState, Reason, ReasonKind, format_count


class RegressionReason(ReasonKind):
    """Why the `regression` condition does not pass."""

    NO_BASELINE = auto()
    CASES_REGRESSED = auto()
    PARTIAL_BASELINE = auto()
    CASES_REMOVED = auto()


def _measure_regression(facts: GateFacts) -> Measurement:
    run = facts.run
    baselines = facts.baseline_runs
    if not baselines:
        return Measurement(
            ConditionState.NOT_MEASURED,
            "there is no baseline to compare with",
            reasons=(Reason(RegressionReason.NO_BASELINE),),
        )

    if not run.ruleset.gate.enforces("max_regressed"):
        return _require_same_cases(facts, "the run has every case of the baseline")

    regressed = {case for baseline in baselines for case in comparison.find_moved_cases(baseline, run).regressed}
    accepted = regressed & facts.known_failure_ids
    regressed -= accepted
    limit = run.ruleset.gate.max_regressed
    detail = f"{format_count(len(regressed), 'case')} regressed"
    if accepted:
        detail += f", besides {format_count(len(accepted), 'known failure')}"
    if limit > 0:
        detail += f"; the limit is {limit}"
    if len(regressed) > limit:
        return Measurement(
            ConditionState.FAIL, detail, tuple(sorted(regressed)), (Reason(RegressionReason.CASES_REGRESSED),)
        )
    return _require_same_cases(facts, detail)


def _require_same_cases(facts: GateFacts, detail: str) -> Measurement:
    """Pass with this detail, unless a regression could hide in cases that the run or its baselines lack."""
    run = facts.run
    baselines = facts.baseline_runs
    if all(baseline.partial for baseline in baselines):
        detail = "the baseline is partial, so a regression could go unseen"
        return Measurement(ConditionState.NOT_MEASURED, detail, reasons=(Reason(RegressionReason.PARTIAL_BASELINE),))

    removed = {case for baseline in baselines for case in comparison.case_ids_only_in(baseline, run)}
    if removed:
        detail = f"the run lacks {format_count(len(removed), 'case')} of the baseline"
        reason = Reason(RegressionReason.CASES_REMOVED)
        return Measurement(ConditionState.INCONCLUSIVE, detail, tuple(sorted(removed)), (reason,))
    return Measurement(ConditionState.PASS, detail)


def _choose_headline(result: Condition) -> str:
    if result.find_reason(RegressionReason.CASES_REGRESSED):
        return "The answer is worse than the baseline's in {cases}."
    if result.find_reason(RegressionReason.CASES_REMOVED):
        return "The run lacks {cases} that the baseline has."
    return "The baseline covers only some cases, so a regression could go unseen."


REGRESSION = ConditionDeclaration(
    id="regression",
    measure=_measure_regression,
    headline=_choose_headline,
    is_required=lambda facts: bool(facts.baselines),
    signoff=SignoffRule.FOR_THE_RUN,
    visibility=Visibility.EVERYONE,
    explained_by_findings=True,
)
