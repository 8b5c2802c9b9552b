"""Declares the gate's conditions that limit a share of the run's cases.

They are `critical`, `major`, `flaky`, `automation` and `incomplete`. The limits come from the ruleset's `gate` section.
A flaky case is correct in only some of its repeated answers. If the ruleset allows any, they count under `flaky` and
not under `major` or `incomplete`. Excluded cases, which have no usable output, are outside every share.
"""

from dataclasses import replace
from enum import auto

from evalgate.decision.case_status import CaseState, awaits_review
from evalgate.decision.conditions.declaration import ConditionDeclaration, Measurement, Visibility
from evalgate.decision.conditions.facts import GateFacts
from evalgate.decision.known_failures import list_failed_criteria
from evalgate.decision.run_results import RunResults
from evalgate.model.result import Status
from evalgate.model.verdict import CaseStatus, ConditionState, Rate, Reason, ReasonKind, Stage, format_count


class RateReason(ReasonKind):
    """Why a limit on a share of the cases is not met."""

    NO_CASES = auto()
    LIMIT_MISSED = auto()


def _measure_critical(facts: GateFacts) -> Measurement:
    """Allow no critical failure."""
    return _check_maximum(
        facts.run, facts.run.case_ids_with_status(CaseStatus.CRITICAL_WRONG), 0, "had a critical failure"
    )


def _measure_major(facts: GateFacts) -> Measurement | None:
    """Limit the major failures other than the known ones, which a person has accepted."""
    if not facts.run.ruleset.gate.enforces("max_major_wrong"):
        return None
    failed = facts.run.case_ids_with_status(
        CaseStatus.MAJOR_WRONG, unless=lambda case: case.flaky or case.id in facts.known_failure_ids
    )
    measurement = _limit_major_failures(failed, facts)
    if not facts.known_failures:
        return measurement
    known = format_count(len(facts.known_failures), "known failure")
    return replace(measurement, detail=f"{measurement.detail}, besides {known}")


def _limit_major_failures(failed: tuple[str, ...], facts: GateFacts) -> Measurement:
    """Limit the failures to a share, or with the limit `baseline` to those that every baseline has too."""
    run = facts.run
    limit = run.ruleset.gate.max_major_wrong
    if limit != "baseline":
        return _check_maximum(run, failed, limit, "had a major failure")

    failed_in_baselines = [
        set(baseline.case_ids_with_status(CaseStatus.MAJOR_WRONG)) for baseline in facts.baseline_runs
    ]
    known = set.intersection(*failed_in_baselines) if facts.baselines else set()
    new = tuple(case for case in failed if case not in known)
    measurement = _check_maximum(run, new, 0, "had a new major failure")
    tolerated = f"{len(failed) - len(new)} failed in the baseline too" if facts.baselines else "no baseline was given"
    return replace(measurement, detail=f"{measurement.detail}; {tolerated}")


def _measure_flaky(facts: GateFacts) -> Measurement | None:
    run = facts.run
    if not run.ruleset.gate.enforces("max_flaky"):
        return None
    return _check_maximum(
        run, run.case_ids_where(lambda case: case.flaky), run.ruleset.gate.max_flaky, "passed in only some trials"
    )


def _measure_automation(facts: GateFacts) -> Measurement:
    """Require a share of acceptable answers. A case on which the system abstained or escalated is not one."""

    def is_acceptable(case: CaseState) -> bool:
        if case.status is CaseStatus.ACCEPTABLE:
            return True
        return _may_wait_for_review(case, facts) and not any(case.boundaries)

    run = facts.run
    rate = run.rate_of_graded_cases(len(run.case_ids_where(is_acceptable)))
    min_share = run.ruleset.gate.min_automation
    detail = _describe_rate(run, rate, "got an acceptable answer")
    if min_share > 0:
        detail += f"; at least {min_share * 100:g}% are needed"
    if not rate.of:
        return Measurement(ConditionState.NOT_MEASURED, detail, reasons=(Reason(RateReason.NO_CASES),))
    if rate.compare_to(min_share) < 0:
        return Measurement(ConditionState.FAIL, detail, reasons=(Reason(RateReason.LIMIT_MISSED),))
    return Measurement(ConditionState.PASS, detail)


def _measure_incomplete(facts: GateFacts) -> Measurement:
    """Limit the undecided cases. Too many is not a failure, since they can still be decided."""
    run = facts.run
    undecided = run.case_ids_where(lambda case: _counts_as_undecided(case, facts))
    return _check_maximum(
        run, undecided, run.ruleset.gate.max_incomplete, "remained undecided", if_over=ConditionState.INCONCLUSIVE
    )


def _counts_as_undecided(case: CaseState, facts: GateFacts) -> bool:
    """Return whether a case counts under `incomplete`.

    A wrong case that does not block, as a known failure or as noise, does if one of its other criteria is undecided.
    """
    may_be_noise = case.status is CaseStatus.MAJOR_WRONG and facts.run.ruleset.gate.allows_for_noise
    if may_be_noise or case.id in facts.known_failure_ids:
        failed_criteria = list_failed_criteria(case)
        return any(
            finding.severity.affects_status
            and finding.status in (Status.UNKNOWN, Status.SKIPPED)
            and finding.criterion not in failed_criteria
            and not (awaits_review(finding) and facts.stage is Stage.MERGE)
            for finding in case.findings
        )
    return case.status is CaseStatus.INCOMPLETE and not case.flaky and not _may_wait_for_review(case, facts)


def _may_wait_for_review(case: CaseState, facts: GateFacts) -> bool:
    """Return whether the case only waits for an expert, and the verdict is for a merge, which does not wait."""
    return case.pending and facts.stage is Stage.MERGE


def _check_maximum(
    run: RunResults,
    cases: tuple[str, ...],
    max_share: float,
    description: str,
    if_over: ConditionState = ConditionState.FAIL,
) -> Measurement:
    """Check that these cases are at most `max_share` of the run."""
    rate = run.rate_of_graded_cases(len(cases))
    detail = _describe_rate(run, rate, description)
    if max_share > 0:
        detail += f"; at most {max_share * 100:g}% are allowed"
    if not rate.of:
        return Measurement(ConditionState.NOT_MEASURED, detail, cases, (Reason(RateReason.NO_CASES),))
    if rate.compare_to(max_share) > 0:
        return Measurement(if_over, detail, cases, (Reason(RateReason.LIMIT_MISSED),))
    return Measurement(ConditionState.PASS, detail)


def _describe_rate(run: RunResults, rate: Rate, description: str) -> str:
    """Return a phrase such as "1 of 9 cases (11.1%) had a major failure, and 1 more could not be graded"."""
    excluded = len(run.cases) - rate.of
    return f"{rate} {description}, and {excluded} more could not be graded" if excluded else f"{rate} {description}"


CRITICAL = ConditionDeclaration(
    id="critical",
    measure=_measure_critical,
    headline="A critical check failed in {cases}.",
    visibility=Visibility.EVERYONE,
    explained_by_findings=True,
)
MAJOR = ConditionDeclaration(
    id="major",
    measure=_measure_major,
    headline="The answer is wrong in {cases}.",
    visibility=Visibility.EVERYONE,
    explained_by_findings=True,
)
FLAKY = ConditionDeclaration(
    id="flaky",
    measure=_measure_flaky,
    headline="The answer is right in only some trials in {cases}.",
    visibility=Visibility.EVERYONE,
    explained_by_findings=True,
)
AUTOMATION = ConditionDeclaration(
    id="automation",
    measure=_measure_automation,
    headline="Fewer cases are answered correctly than the ruleset requires.",
    visibility=Visibility.EVERYONE,
    ruleset_key="gate.min_automation",
)
INCOMPLETE = ConditionDeclaration(
    id="incomplete",
    measure=_measure_incomplete,
    headline="The checks could not tell whether the answer is right in {cases}.",
    visibility=Visibility.EVERYONE,
    explained_by_findings=True,
)
