"""Checks what happened to a run's answers in real work against the limits in the ruleset's `outcomes`.

The gate's `outcomes` condition and `outcomes summary` both use this. Real work can veto a release, and never offsets an
error. A limit with nothing to measure does not pass. Nor does one that unfinished work could still break. The ruleset
is the suite's configuration file, and the gate is what decides whether a run may be released. An escalation is a
question that was handed on to someone else to resolve.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from statistics import median
from typing import NamedTuple

from evalgate.decision.baselines.timing import describe_timing_difference
from evalgate.decision.gate_revision import GATE_REVISION
from evalgate.decision.withdrawals import RunEvents
from evalgate.decision.work_log import WorkLog
from evalgate.model.outcome_policy import OutcomePolicy
from evalgate.model.outcomes import Action, Arm
from evalgate.model.verdict import MEASURED_STATES_WORST_FIRST, Condition, ConditionState, format_count

_LimitResult = tuple[ConditionState, str]
"""The state of one limit, and a sentence about it."""
_NO_ANSWER: _LimitResult = (ConditionState.NOT_MEASURED, "nobody has recorded what was done with an answer")
_FIRST_REVISION_WITH_DATES_CHECKED = 2
_SHORTEST = 0
_LONGEST = 1
"""The positions in a cycle's `hours_range` of the fewest and the most hours that it can come to."""


class OutcomesResult(NamedTuple):
    """The result of all the limits together."""

    state: ConditionState
    detail: str
    unmet_limits: tuple[str, ...] = ()
    """The ruleset's keys of the limits that did not pass."""


def check_outcomes(
    policy: OutcomePolicy | None, events: RunEvents, day: date, revision: int = GATE_REVISION
) -> OutcomesResult:
    """Check a run's events against every limit, and combine the results. The detail also counts withdrawn events."""
    work = WorkLog(events.active)
    result = combine_limit_results(work, check_limits(policy, work, day, revision))
    if events.withdrawn:
        return result._replace(detail=f"{result.detail}; {events.describe_withdrawn()}")
    return result


def combine_limit_results(work: WorkLog, limit_results: Sequence[Condition]) -> OutcomesResult:
    """Combine the limits' results into the worst state. The detail covers the unmet limits, or all if none is unmet."""
    if not work.events:
        return OutcomesResult(ConditionState.NOT_MEASURED, "no business outcome has been recorded yet")
    state = min((limit.state for limit in limit_results), key=MEASURED_STATES_WORST_FIRST.index)
    unmet = [limit for limit in limit_results if limit.state is not ConditionState.PASS]
    details = [limit.detail for limit in unmet or limit_results]
    if work.synthetic:
        details.append(f"synthetic data makes up {work.synthetic} of {format_count(len(work.events), 'event')}")
    return OutcomesResult(state, "; ".join(dict.fromkeys(details)), tuple(limit.id for limit in unmet))


def check_limits(
    policy: OutcomePolicy | None, work: WorkLog, day: date, revision: int = GATE_REVISION
) -> list[Condition]:
    """Return the result of each limit that the policy sets, under its key in the ruleset. `critical` always applies."""
    policy = policy or OutcomePolicy()
    results = {"critical": _check_no_critical_event(work)}
    if policy.min_events > 1:
        results["min_events"] = _check_enough_answers(work, policy.min_events)
    if policy.max_major_rework is not None:
        results["max_major_rework"] = _check_major_rework(work, policy.max_major_rework)
    if policy.escalation_hours is not None:
        min_share = policy.min_escalations_in_time
        results["escalation_hours"] = _check_escalations(work, policy.escalation_hours, min_share, day)
    if policy.max_expert_hours is not None:
        results["max_expert_hours"] = _check_expert_hours(work, policy.max_expert_hours)
    if policy.max_median_cycle:
        results["max_median_cycle"] = _check_median_cycle(work)
    postdated = sum(event.is_postdated for event in work.events)
    if postdated and revision >= _FIRST_REVISION_WITH_DATES_CHECKED:
        # They stay in the counts, so that a wrong date cannot hide a failure. But they must not earn a pass.
        detail = f"{format_count(postdated, 'event')} dated after the import must be withdrawn"
        results["dates"] = (ConditionState.INCONCLUSIVE, detail)
    return [Condition(key, state, detail) for key, (state, detail) in results.items()]


def _check_no_critical_event(work: WorkLog) -> _LimitResult:
    rate = work.grade_rate(Action.CRITICAL)
    if not rate.of:
        return _NO_ANSWER
    if rate.n:
        return ConditionState.FAIL, f"{rate} had a critical event"
    return ConditionState.PASS, f"no critical event was seen in {format_count(rate.of, 'answer')}"


def _check_enough_answers(work: WorkLog, minimum: int) -> _LimitResult:
    count = len(work.answers)
    if not count:
        return _NO_ANSWER
    state = ConditionState.INCONCLUSIVE if count < minimum else ConditionState.PASS
    return state, f"people reviewed {format_count(count, 'answer')}, and at least {minimum} are needed"


def _check_major_rework(work: WorkLog, max_share: float) -> _LimitResult:
    rate = work.grade_rate(Action.MAJOR_REWORK)
    if not rate.of:
        return _NO_ANSWER
    state = ConditionState.FAIL if rate.compare_to(max_share) > 0 else ConditionState.PASS
    return state, f"{rate} needed major rework, and the limit is {max_share * 100:g}%"


def _check_escalations(work: WorkLog, allowed_hours: float, min_share: float, day: date) -> _LimitResult:
    """Check that enough escalations were resolved in time. Those that are not yet due could still be."""
    escalations = work.count_escalations(allowed_hours, day)
    rate = escalations.rate
    if not rate.of:
        return ConditionState.NOT_MEASURED, "no escalation has been recorded, so none can be timed"
    detail = f"people resolved {rate} within {allowed_hours:g} h"
    if escalations.waiting:
        detail += f", with {escalations.waiting} not yet due"
    detail += f", and at least {min_share * 100:g}% are needed"
    if rate.compare_to(min_share) >= 0:
        return ConditionState.PASS, detail
    best_possible = replace(rate, n=rate.of - escalations.late)
    state = ConditionState.FAIL if best_possible.compare_to(min_share) < 0 else ConditionState.INCONCLUSIVE
    return state, detail


def _check_expert_hours(work: WorkLog, max_hours: float) -> _LimitResult:
    """Check the experts' hours per document. Events without minutes prevent a pass, but not a failure."""
    if not work.answers:
        return _NO_ANSWER
    hours_per_document = Fraction(f"{work.expert_minutes:.6f}") / 60 / len(work.documents)
    detail = f"it took {float(hours_per_document):.4g} expert hours per document, and the limit is {max_hours:g}"
    if hours_per_document > Fraction(str(max_hours)):
        return ConditionState.FAIL, detail
    if work.untimed:
        return (
            ConditionState.NOT_MEASURED,
            f"expert hours are unknown, because minutes are missing from {format_count(work.untimed, 'event')}",
        )
    return ConditionState.PASS, detail


def _check_median_cycle(work: WorkLog) -> _LimitResult:
    """Check that a document takes no longer with the system's help (the assisted arm) than without it (the baseline).

    A cycle is the time from a document's assignment until it is ready.
    """
    finished_hours = {
        arm: [cycle.hours_range[_SHORTEST] for cycle in work.cycles[arm] if cycle.finished] for arm in Arm
    }
    empty_arms = [arm for arm in Arm if not finished_hours[arm]]
    if empty_arms:
        return (
            ConditionState.NOT_MEASURED,
            f"no document of the {' or the '.join(empty_arms)} arm went from assigned to ready",
        )
    detail = "the median time to finish a document was " + " and ".join(
        f"{median(finished_hours[arm]):.4g} h in the {arm} arm" for arm in Arm
    )
    open_count = sum(len(work.cycles[arm]) - len(finished_hours[arm]) for arm in Arm)
    if open_count:
        detail += f", with {format_count(open_count, 'document')} still open"
    if describe_timing_difference(work, guess=False):
        detail += ", but they were timed in different ways"

    # The slowest documents are the last to finish, so those that are open count with all that they could come to.
    def median_hours(arm: Arm, bound: int) -> float:
        return round(median(cycle.hours_range[bound] for cycle in work.cycles[arm]), 9)

    if median_hours(Arm.ASSISTED, _LONGEST) <= median_hours(Arm.BASELINE, _SHORTEST):
        return ConditionState.PASS, detail
    if median_hours(Arm.ASSISTED, _SHORTEST) > median_hours(Arm.BASELINE, _LONGEST):
        return ConditionState.FAIL, detail
    return ConditionState.INCONCLUSIVE, detail
