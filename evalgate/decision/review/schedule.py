"""Lays one role's open review work out over the coming days, to find its peak and the first due date that it misses.

The day of the decision counts in full. Work that is late already still has to be done, so it takes time from the rest.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import accumulate, islice

from evalgate.decision.review.allocation import Demand, find_shortfall
from evalgate.decision.review.calendar import UNLISTED, RoleCalendar, days_from

_SECONDS_PER_HOUR = 3600
_DAYS_PLANNED = 3 * 366
"""Time that lies further ahead is not counted on."""
_DAYS_LISTED = 14
"""After this many days, only those on which work is due are listed."""


@dataclass(frozen=True, slots=True)
class OpenWork:
    """What it takes to close one item."""

    due: date | None
    labels: int
    minutes: float | None
    """The time for one label, or None if it is not known."""
    barred: frozenset[str]
    """Who may not give these labels, because they have a conflict of interest or have labelled the item already."""


@dataclass(frozen=True, slots=True)
class DayLoad:
    """One role's people and work on one day. The fields are JSON keys."""

    day: date
    on_duty: list[str]
    hours: float
    """The time that they have on this day."""
    items_due: int
    hours_due: float | None
    """The estimated time for the items that are due on this day. None if a label's minutes are not known."""
    met: bool | None
    """Whether all that is due by this day can be closed by then. None if nothing is due, or that cannot be known."""
    hours_short: float | None
    """How much of that work cannot be done by then."""


@dataclass(frozen=True, slots=True)
class Schedule:
    """One role's open work, day by day. The fields are JSON keys."""

    days: list[DayLoad]
    peak: DayLoad | None
    """The day on which the most work is due. None if no item has a due date."""
    first_unmet: DayLoad | None
    """The first day whose work cannot be closed in time. It lies in the past if an item is overdue."""
    finish: date | None
    """The earliest day by which all items can be closed. None if the minutes are not known, or if there is none."""
    can_finish: bool
    """Whether the rota has the people to close every item at all."""


def build_schedule(work: Sequence[OpenWork], calendar: RoleCalendar, today: date) -> Schedule:
    """Return the schedule of one role's open items, from `today` on."""
    planner = _Planner(work, calendar, today)
    due_dates = {item.due for item in work if item.due}
    finish = planner.find_finish()
    last_day = max([*due_dates, finish or today])
    working_days = [day for day in planner.days[:_DAYS_LISTED] if day <= last_day and calendar.hours_on(day)]

    loads = []
    met_dates: set[date] = set()
    for day in sorted({*due_dates, *working_days}):
        load = planner.measure_day(day, met_dates)
        loads.append(load)
        if load.items_due and load.met is not False:
            met_dates.add(day)
    with_work = [load for load in loads if load.items_due]
    return Schedule(
        days=loads,
        peak=max(with_work, key=lambda load: load.hours_due or load.items_due, default=None),
        first_unmet=next((load for load in loads if load.met is False), None),
        finish=finish if planner.is_timed else None,
        can_finish=finish is not None,
    )


class _Planner:
    """Asks whether parts of a role's work fit into its people's time.

    Where minutes are not known a label counts as one second, so that a lack of people still shows.
    """

    def __init__(self, work: Sequence[OpenWork], calendar: RoleCalendar, today: date) -> None:
        self._work = work
        self._calendar = calendar
        self._today = today
        self.is_timed = all(item.minutes is not None for item in work)
        self.days = list(islice(days_from(today), _DAYS_PLANNED))
        hours_by_day = [calendar.hours_on(day) for day in self.days]
        self._running_totals = {
            person: list(accumulate(round(hours.get(person, 0) * _SECONDS_PER_HOUR) for hours in hours_by_day))
            for person in sorted(set().union(*hours_by_day))
        }
        self._minutes: dict[tuple[date | None, int, frozenset[str]], list[float]] = {}
        for item in work:
            self._minutes.setdefault((item.due, item.labels, item.barred), []).append(item.minutes or 0)

    def find_finish(self) -> date | None:
        """Return the first day by which all the work fits, whatever its due dates, or None if there is none."""
        due_dates = {item.due for item in self._work}

        def fits_by(day: date) -> bool:
            return not self._find_shortfall(dict.fromkeys(due_dates, day))

        index = bisect_left(self.days, True, key=fits_by)
        return self.days[index] if index < len(self.days) else None

    def measure_day(self, day: date, met_dates: set[date]) -> DayLoad:
        """Return one day's load. Work that was due on `met_dates` keeps its date, and other earlier work is carried."""
        on_duty = self._calendar.hours_on(day) if day >= self._today else {}
        due_now = [item for item in self._work if item.due == day]
        minutes_due = sum((item.minutes or 0) * item.labels for item in due_now)
        shortfall = 0
        met = None
        if due_now:
            earlier = {item.due for item in self._work if item.due and item.due <= day}
            shortfall = self._find_shortfall({due: due if due in met_dates else day for due in earlier})
            if shortfall or self.is_timed:
                met = not shortfall
        return DayLoad(
            day=day,
            on_duty=[person for person in on_duty if person != UNLISTED],
            hours=sum(on_duty.values()),
            items_due=len(due_now),
            hours_due=minutes_due / 60 if self.is_timed else None,
            met=met,
            hours_short=shortfall / _SECONDS_PER_HOUR if self.is_timed and due_now else None,
        )

    def _find_shortfall(self, deadlines: dict[date | None, date]) -> int:
        """Return the seconds that do not fit, of the work with these due dates, each moved to the day given for it."""
        work: Counter[Demand] = Counter()
        for (due, labels, barred), minutes in self._minutes.items():
            if due in deadlines:
                people = tuple(person for person in self._running_totals if person not in barred)
                demand = Demand(deadlines[due], labels, people, labels if UNLISTED in people else 1)
                work[demand] += max(1, round(sum(minutes) * 60)) if self.is_timed else 1
        return find_shortfall(work, self._seconds_until)

    def _seconds_until(self, person: str, day: date) -> int:
        if day < self._today:
            return 0
        totals = self._running_totals[person]
        return totals[min((day - self._today).days, len(totals) - 1)]
