"""Checks what happened to a run's answers in real work against the limits in the ruleset's `outcomes`.

The gate's `outcomes` condition and `outcomes summary` both use this. Real work can veto a release, and never offsets an
error. A limit with nothing to measure does not pass. Nor does one that unfinished work could still break.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from statistics import median
from typing import NamedTuple

from evalgate.decision.withdrawals import Events
from evalgate.decision.work import Work
from evalgate.model.outcomes import Action, Arm, OutcomePolicy
from evalgate.model.verdict import MEASURED_STATES_WORST_FIRST, Condition, State, quantity

_LimitResult = tuple[State, str]
"""The state of one limit, and a sentence about it."""
_NO_ANSWER: _LimitResult = (State.NOT_MEASURED, "no event is about an answer")
_SHORTEST = 0
_LONGEST = 1
"""The positions in a cycle's `span` of the fewest and the most hours that it can come to."""


class OutcomesResult(NamedTuple):
    """The result of all the limits together."""

    state: State
    detail: str
    unmet_limits: tuple[str, ...] = ()
    """The ruleset's keys of the limits that did not pass."""


def measured(policy: OutcomePolicy | None, events: Events, day: date) -> OutcomesResult:
    """Check a run's events against every limit, and combine the results. The detail also counts withdrawn events."""
    work = Work(events.standing)
    result = overall(work, limits(policy, work, day))
    if events.withdrawn:
        return result._replace(detail=f"{result.detail}; {events.describe_withdrawn()}")
    return result


def overall(work: Work, limit_results: Sequence[Condition]) -> OutcomesResult:
    """Combine the limits' results into the worst state. The detail covers the unmet limits, or all if none is unmet."""
    if not work.events:
        return OutcomesResult(State.NOT_MEASURED, "there are no events")
    state = min((limit.state for limit in limit_results), key=MEASURED_STATES_WORST_FIRST.index)
    unmet = [limit for limit in limit_results if limit.state is not State.PASS]
    details = [limit.detail for limit in unmet or limit_results]
    if work.synthetic:
        details.append(f"{work.synthetic} of {quantity(len(work.events), 'event')} synthetic")
    return OutcomesResult(state, "; ".join(dict.fromkeys(details)), tuple(limit.id for limit in unmet))


def limits(policy: OutcomePolicy | None, work: Work, day: date) -> list[Condition]:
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
    return [Condition(key, state, detail) for key, (state, detail) in results.items()]


def _check_no_critical_event(work: Work) -> _LimitResult:
    rate = work.share(Action.CRITICAL)
    if not rate.of:
        return _NO_ANSWER
    if rate.n:
        return State.FAIL, f"{rate} had a critical event"
    return State.PASS, f"no critical event seen in {quantity(rate.of, 'answer')}"


def _check_enough_answers(work: Work, minimum: int) -> _LimitResult:
    count = len(work.drafts)
    if not count:
        return _NO_ANSWER
    state = State.INCONCLUSIVE if count < minimum else State.PASS
    return state, f"{quantity(count, 'answer')} reviewed, at least {minimum} needed"


def _check_major_rework(work: Work, max_share: float) -> _LimitResult:
    rate = work.share(Action.MAJOR_REWORK)
    if not rate.of:
        return _NO_ANSWER
    state = State.FAIL if rate.against(max_share) > 0 else State.PASS
    return state, f"{rate} needed major rework, at most {max_share * 100:g}% allowed"


def _check_escalations(work: Work, allowed_hours: float, min_share: float, day: date) -> _LimitResult:
    """Check that enough escalations were resolved in time. Those that are not yet due could still be."""
    escalations = work.escalations(allowed_hours, day)
    rate = escalations.rate
    if not rate.of:
        return State.NOT_MEASURED, "there is no escalation to time"
    detail = f"{rate} resolved within {allowed_hours:g} h"
    if escalations.waiting:
        detail += f", {escalations.waiting} not yet due"
    detail += f", at least {min_share * 100:g}% needed"
    if rate.against(min_share) >= 0:
        return State.PASS, detail
    best_possible = replace(rate, n=rate.of - escalations.late)
    state = State.FAIL if best_possible.against(min_share) < 0 else State.INCONCLUSIVE
    return state, detail


def _check_expert_hours(work: Work, max_hours: float) -> _LimitResult:
    """Check the experts' hours per document. Events without minutes prevent a pass, but not a failure."""
    if not work.drafts:
        return _NO_ANSWER
    hours_per_document = Fraction(f"{work.expert_minutes:.6f}") / 60 / len(work.documents)
    detail = f"{float(hours_per_document):.4g} expert hours per document, at most {max_hours:g} allowed"
    if hours_per_document > Fraction(str(max_hours)):
        return State.FAIL, detail
    if work.untimed:
        return State.NOT_MEASURED, f"expert hours are unknown: {quantity(work.untimed, 'event')} without minutes"
    return State.PASS, detail


def _check_median_cycle(work: Work) -> _LimitResult:
    """Check that a document takes no longer with the system's help (the assisted arm) than without it (the baseline).

    A cycle is the time from a document's assignment until it is ready.
    """
    finished_hours = {arm: [cycle.span[_SHORTEST] for cycle in work.cycles[arm] if cycle.finished] for arm in Arm}
    empty_arms = [arm for arm in Arm if not finished_hours[arm]]
    if empty_arms:
        return State.NOT_MEASURED, f"no document of the {' or the '.join(empty_arms)} arm went from assigned to ready"
    detail = "observed median cycle " + ", ".join(f"{median(finished_hours[arm]):.4g} h {arm}" for arm in Arm)
    open_count = sum(len(work.cycles[arm]) - len(finished_hours[arm]) for arm in Arm)
    if open_count:
        detail += f", with {quantity(open_count, 'document')} still open"

    # The slowest documents are the last to finish, so those that are open count with all that they could come to.
    def median_hours(arm: Arm, bound: int) -> float:
        return round(median(cycle.span[bound] for cycle in work.cycles[arm]), 9)

    if median_hours(Arm.ASSISTED, _LONGEST) <= median_hours(Arm.BASELINE, _SHORTEST):
        return State.PASS, detail
    if median_hours(Arm.ASSISTED, _SHORTEST) > median_hours(Arm.BASELINE, _LONGEST):
        return State.FAIL, detail
    return State.INCONCLUSIVE, detail
