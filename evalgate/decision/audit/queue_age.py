"""Measures how long the items of the review queue have waited, for each criterion.

An item is one criterion of one case. It waits from the first run that queued it, for as long as each later run queues
it again without anyone having closed it. So a new run does not make an old backlog look fresh.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median

from evalgate.decision.audit.history import AuditedRun
from evalgate.decision.audit.period import Period


@dataclass(frozen=True, slots=True)
class QueueAge:
    """The review queue of one criterion. The fields are JSON keys, and every age is in days."""

    criterion: str
    open: int
    """The items that were open at the end of the period."""
    median_age: float | None
    oldest_age: int | None
    oldest_case: str | None
    closed: int
    """The items that people closed in the period."""
    median_wait: float | None
    """How long those had waited."""


def measure_queue_age(runs: Sequence[AuditedRun], period: Period, today: date) -> list[QueueAge]:
    """Return the age of the queue at the end of the period, or today if that is earlier. `runs` are oldest first.

    Only a run of the whole suite takes the place of the runs before it.
    """
    last_day = min(period.end, today)
    waiting_since: dict[tuple[str, str], date] = {}
    waits: dict[str, dict[tuple[str, date], int]] = defaultdict(dict)
    previous_closings: dict[tuple[str, str], date | None] = {}
    for run in runs:
        if run.day > last_day:
            break
        if not run.partial:
            waiting_since = {key: since for key, since in waiting_since.items() if key in run.queue}
        for key, (since, closed) in run.queue.items():
            earlier_closing = previous_closings.get(key)
            if key in waiting_since and not (earlier_closing and earlier_closing <= run.day):
                since = min(since, waiting_since[key])
            waiting_since[key] = since
            previous_closings[key] = closed
            case, criterion = key
            if closed and closed in period:  # Later runs repeat a closing when its labels carry over.
                waits[criterion].setdefault((case, closed), max((closed - since).days, 0))

    ages: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for (case, criterion), since in sorted(waiting_since.items()):
        closed = previous_closings[case, criterion]
        if since <= last_day and not (closed and closed <= last_day):
            ages[criterion].append(((last_day - since).days, case))
    return [_summarise(name, ages[name], list(waits[name].values())) for name in sorted(ages.keys() | waits.keys())]


def _summarise(criterion: str, ages: list[tuple[int, str]], waits: list[int]) -> QueueAge:
    oldest_age, oldest_case = max(ages, key=lambda age: age[0]) if ages else (None, None)
    return QueueAge(
        criterion=criterion,
        open=len(ages),
        median_age=median(age for age, _ in ages) if ages else None,
        oldest_age=oldest_age,
        oldest_case=oldest_case,
        closed=len(waits),
        median_wait=median(waits) if waits else None,
    )
