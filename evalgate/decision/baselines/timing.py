"""Notices that the two arms were timed in different ways, as by an exact log and by a timesheet.

That alone can make one arm seem quicker. An event can state its method as `timing`.
"""

from evalgate.decision.work_log import DocumentCycle, WorkLog
from evalgate.model.outcomes import Arm
from evalgate.model.traits import to_comparable_value

_NOT_STATED = "an unstated method"
_MINUTES_BY_GRAIN = {"whole days": 24 * 60, "quarter hours": 15}
_MIN_CYCLES_FOR_GRAIN = 4
"""With fewer cycles, all of them can be round by chance."""


def describe_timing_difference(work: WorkLog, *, guess: bool) -> str | None:
    """Return a clause that says how the arms' timing differs, or None if it is not known to.

    With `guess`, and where no event states its method, times that are round in only one arm count as a difference.
    """
    if not all(work.cycles.values()):
        return None
    assisted, baseline = (_list_methods(work.cycles[arm]) for arm in Arm)
    if assisted != baseline or len(assisted) > 1:
        return (
            f"the arms were timed in different ways: assisted by {' and '.join(assisted)}, "
            f"baseline by {' and '.join(baseline)}"
        )
    if not guess or assisted != [_NOT_STATED]:
        return None
    for grain, minutes in _MINUTES_BY_GRAIN.items():
        round_arms = [arm for arm in Arm if all(length % minutes == 0 for length in _list_minutes(work.cycles[arm]))]
        if len(round_arms) == 1 and len(_list_minutes(work.cycles[round_arms[0]])) >= _MIN_CYCLES_FOR_GRAIN:
            return f"the arms seem to be timed in different ways: only the {round_arms[0]} cycles are all in {grain}"
    return None


def _list_methods(cycles: list[DocumentCycle]) -> list[str]:
    methods = set()
    for cycle in cycles:
        methods |= {to_comparable_value(event.timing) for event in cycle.events if event.timing} or {_NOT_STATED}
    return sorted(methods)


def _list_minutes(cycles: list[DocumentCycle]) -> list[float]:
    return [round(cycle.hours_range[0] * 60, 3) for cycle in cycles if cycle.finished]
