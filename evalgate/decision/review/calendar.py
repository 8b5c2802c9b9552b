"""Works out on which days a role works, and how many hours each of its holders has on them."""

from collections.abc import Iterator
from datetime import date, timedelta

from evalgate.decision.labels.authority import Authority
from evalgate.model.capacity import Capacity, Shift, Weekday
from evalgate.model.roster import normalise_reviewer_id

UNLISTED = ""
"""Stands for all reviewers together, in a ruleset that lists none."""


class RoleCalendar:
    """One role's working days and rota. A role of None stands for the work that any reviewer may do."""

    def __init__(self, role: str | None, capacity: Capacity, authority: Authority) -> None:
        self._role = role
        self._capacity = capacity
        self._authority = authority
        self._shifts: dict[str, list[Shift]] = {}
        for name, shifts in capacity.rota.items():
            self._shifts.setdefault(normalise_reviewer_id(name), []).extend(shifts)
        if not self._shifts:
            self._shifts = {name: [Shift()] for name in authority.people or [UNLISTED]}

    def hours_on(self, day: date) -> dict[str, float]:
        """Return the hours of each person who is on duty. A rota cannot put anyone there who lacks the role."""
        if day in self._capacity.holidays:
            return {}
        on_duty = {}
        for name, shifts in sorted(self._shifts.items()):
            hours = max((self._hours_of_shift(shift, day) for shift in shifts), default=0)
            if hours and not self._authority.refusal_reason(name, self._role, day=day):
                on_duty[name] = hours
        return on_duty

    def add_working_days(self, start: date, count: int) -> date:
        """Return the day that is `count` working days after `start`. With 0, it is the first working day from then."""
        remaining = count
        for day in days_from(start):
            if Weekday.of(day) in self._capacity.days and day not in self._capacity.holidays:
                if day > start:
                    remaining -= 1
                if remaining <= 0:
                    return day
        return date.max

    def _hours_of_shift(self, shift: Shift, day: date) -> float:
        if not shift.start <= day <= shift.until or Weekday.of(day) not in (shift.days or self._capacity.days):
            return 0
        return (self._capacity.hours_per_day or 0) if shift.hours is None else shift.hours


def days_from(start: date) -> Iterator[date]:
    """Yield `start` and every day after it."""
    return (start + timedelta(days=offset) for offset in range((date.max - start).days + 1))
