"""The `outcomes` condition. Real work can veto a release, and never offsets an error.

A limit with nothing to measure does not pass. Nor does one that unfinished work could still break.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from statistics import median

from evalgate.decision.withdrawals import Events
from evalgate.decision.work import Work
from evalgate.model.outcomes import Action, Arm, OutcomePolicy
from evalgate.model.verdict import Condition, State, quantity

_WORST_FIRST = (State.FAIL, State.NOT_MEASURED, State.INCONCLUSIVE, State.PASS)
_NO_ANSWER = State.NOT_MEASURED, "no event is about an answer"


def measured(policy: OutcomePolicy | None, events: Events, day: date) -> tuple[State, str]:
    state, detail = overall(work := Work(events.standing), limits(policy, work, day))
    return state, "; ".join(filter(None, (detail, events.withdrawn_in_words)))


def overall(work: Work, held: Sequence[Condition]) -> tuple[State, str]:
    if not work.events:
        return State.NOT_MEASURED, "there are no events"
    state = min((limit.state for limit in held), key=_WORST_FIRST.index)
    details = [limit.detail for limit in held if state is State.PASS or limit.state is not State.PASS]
    if work.synthetic:
        details.append(f"{work.synthetic} of {quantity(len(work.events), 'event')} synthetic")
    return state, "; ".join(dict.fromkeys(details))


def limits(policy: OutcomePolicy | None, work: Work, day: date) -> list[Condition]:
    """Each is named by its key in the ruleset."""
    return [Condition(name, *found) for name, found in _limits(policy or OutcomePolicy(), work, day)]


def _limits(policy: OutcomePolicy, work: Work, day: date) -> Iterator[tuple[str, tuple[State, str]]]:
    yield "critical", _critical(work)
    if policy.min_events > 1:
        yield "min_events", _enough(work, policy.min_events)
    if policy.max_major_rework is not None:
        yield "max_major_rework", _rework(work, policy.max_major_rework)
    if policy.escalation_hours is not None:
        yield "escalation_hours", _escalations(work, policy.escalation_hours, policy.min_escalations_in_time, day)
    if policy.max_expert_hours is not None:
        yield "max_expert_hours", _expert_hours(work, policy.max_expert_hours)
    if policy.max_median_cycle:
        yield "max_median_cycle", _cycle(work)


def _critical(work: Work) -> tuple[State, str]:
    if not (rate := work.share(Action.CRITICAL)).of:
        return _NO_ANSWER
    if rate.n:
        return State.FAIL, f"{rate} had a critical event"
    return State.PASS, f"no critical event seen in {quantity(rate.of, 'answer')}"


def _enough(work: Work, least: int) -> tuple[State, str]:
    if not (count := len(work.drafts)):
        return _NO_ANSWER
    detail = f"{quantity(count, 'answer')} reviewed, at least {least} needed"
    return State.INCONCLUSIVE if count < least else State.PASS, detail


def _rework(work: Work, limit: float) -> tuple[State, str]:
    if not (rate := work.share(Action.MAJOR_REWORK)).of:
        return _NO_ANSWER
    detail = f"{rate} needed major rework, at most {limit * 100:g}% allowed"
    return State.FAIL if rate.against(limit) > 0 else State.PASS, detail


def _escalations(work: Work, allowed: float, least: float, day: date) -> tuple[State, str]:
    found = work.escalations(allowed, day)
    if not (rate := found.rate).of:
        return State.NOT_MEASURED, "there is no escalation to time"
    detail = f"{rate} resolved within {allowed:g} h" + f", {found.waiting} not yet due" * bool(found.waiting)
    detail += f", at least {least * 100:g}% needed"
    if rate.against(least) >= 0:
        return State.PASS, detail
    return State.FAIL if replace(rate, n=rate.of - found.late).against(least) < 0 else State.INCONCLUSIVE, detail


def _expert_hours(work: Work, limit: float) -> tuple[State, str]:
    if not work.drafts:
        return _NO_ANSWER
    spent = Fraction(f"{work.expert_minutes:.6f}") / 60 / len(work.documents)
    detail = f"{float(spent):.4g} expert hours per document, at most {limit:g} allowed"
    if spent > Fraction(str(limit)):
        return State.FAIL, detail
    if work.untimed:
        return State.NOT_MEASURED, f"expert hours are unknown: {quantity(work.untimed, 'event')} without minutes"
    return State.PASS, detail


def _cycle(work: Work) -> tuple[State, str]:
    done = {arm: [cycle.span[0] for cycle in cycles if cycle.finished] for arm, cycles in work.cycles.items()}
    if empty := [arm for arm in Arm if not done[arm]]:
        return State.NOT_MEASURED, f"no document of the {' or the '.join(empty)} arm went from assigned to ready"
    detail = "observed median cycle " + ", ".join(f"{median(done[arm]):.4g} h {arm}" for arm in Arm)
    if unfinished := sum(len(work.cycles[arm]) - len(done[arm]) for arm in Arm):
        detail += f", with {quantity(unfinished, 'document')} still open"
    # The slowest documents are the last to finish, so those that are open count with all that they could come to.
    least, most = ({arm: round(median(c.span[end] for c in work.cycles[arm]), 9) for arm in Arm} for end in (0, 1))
    if most[Arm.ASSISTED] <= least[Arm.BASELINE]:
        return State.PASS, detail
    return State.FAIL if least[Arm.ASSISTED] > most[Arm.BASELINE] else State.INCONCLUSIVE, detail
