"""Defines the spans of days that an audit looks at: a month, a quarter, and the six months behind a proposal."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

_MONTH = re.compile(r"([1-9]\d{3})[-/]?(0?[1-9]|1[0-2])", re.ASCII)
_QUARTER = re.compile(r"([1-9]\d{3})[- ]?q([1-4])", re.ASCII)
_MONTHS_OF_EVIDENCE = 6


@dataclass(frozen=True, slots=True)
class Period:
    """A span of days in UTC, with both ends included. The fields are JSON keys."""

    name: str
    start: date
    end: date

    def __contains__(self, day: date | None) -> bool:
        return day is not None and self.start <= day <= self.end

    def previous(self) -> "Period":
        """Return the month or the quarter before this one."""
        return parse_period("quarter" if "Q" in self.name else "month", self.start - timedelta(days=1))


def parse_period(text: str, today: date) -> Period:
    """Return the period that a text such as `2026-07` or `2026-Q3` names. `month` and `quarter` are those of today.

    Raises ValueError for any other text.
    """
    current = {"month": f"{today:%Y-%m}", "quarter": f"{today.year}-q{(today.month + 2) // 3}"}
    spelling = text.strip().casefold()
    spelling = current.get(spelling, spelling)
    quarter = _QUARTER.fullmatch(spelling)
    if quarter:
        year, number = map(int, quarter.groups())
        return Period(f"{year}-Q{number}", date(year, number * 3 - 2, 1), _last_day(year, number * 3))
    month = _MONTH.fullmatch(spelling)
    if month:
        year, number = map(int, month.groups())
        return Period(f"{year}-{number:02}", date(year, number, 1), _last_day(year, number))
    raise ValueError(f"`{text}` is no month or quarter. Write it like 2026-07 or 2026-Q3, or as `month` or `quarter`.")


def six_months_to(day: date) -> Period:
    """Return the six months that end on a day."""
    year, month_index = divmod(day.year * 12 + day.month - 1 - _MONTHS_OF_EVIDENCE, 12)
    last_day = _last_day(year, month_index + 1)
    return Period("six months", last_day.replace(day=min(day.day, last_day.day)), day)


def _last_day(year: int, month: int) -> date:
    return date(year, month, monthrange(year, month)[1])
