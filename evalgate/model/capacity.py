"""Defines a ruleset's `review.capacity`: the time that a role has for review, and when its work is due.

The docstrings of these classes and of their fields are published in the ruleset's JSON Schema.
"""

from collections.abc import Iterable
from datetime import date
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from evalgate.model.record import Record, ValidationProblem
from evalgate.model.values import Amount, Choice, Count, Day, Name, OneOrMany

ANYONE = "anyone"
"""The key under `review.capacity` for the criteria that no role owns."""

_WEEKDAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_KEYS_OF_A_CALENDAR = ("days", "holidays", "rota", "within_days")
_HoursInADay = Annotated[Amount, Field(le=24)]
_WorkingDays = Annotated[Count, Field(le=1000)]


class Weekday(Choice):
    """A day of the week, which may also be written in full."""

    MON = "mon"
    TUE = "tue"
    WED = "wed"
    THU = "thu"
    FRI = "fri"
    SAT = "sat"
    SUN = "sun"

    @classmethod
    def of(cls, day: date) -> "Weekday":
        """Return the weekday of a date."""
        return _WEEK[day.weekday()]

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        word = str(value).strip().casefold()
        return super()._missing_(word[:3] if word in _WEEKDAY_NAMES else word)


_WEEK = tuple(Weekday)
_Weekdays = Annotated[OneOrMany[Weekday], Field(min_length=1)]


class Shift(Record):
    """When one person is on duty for a role."""

    days: _Weekdays | None = None
    """The days of the week. The default is the role's `days`."""
    hours: _HoursInADay | None = None
    """The hours on each of them. The default is the role's `hours_per_day`."""
    start: Day = Field(date.min, alias="from")
    until: Day = date.max
    """The last day on which the shift applies."""

    @model_validator(mode="after")
    def _require_ordered_dates(self) -> Self:
        if self.until < self.start:
            raise ValueError("ends before it begins. Swap `from` and `until`.")
        return self


def _expand_weekdays_shorthand(value: Any) -> Any:
    """Turn a bare weekday, or a list of weekdays, into one shift on those days."""
    is_shift = isinstance(value, dict)
    has_shifts = isinstance(value, list | tuple) and any(isinstance(item, dict) for item in value)
    return value if is_shift or has_shifts else {"days": value}


_Shifts = Annotated[
    OneOrMany[Shift],
    BeforeValidator(_expand_weekdays_shorthand, json_schema_input_type=Shift | list[Shift] | list[str] | str),
]


class TimeLimits(Record):
    """The working days in which an item must be closed, by severity. A limit also binds the severities above it."""

    critical: _WorkingDays | None = None
    major: _WorkingDays | None = None
    warning: _WorkingDays | None = None
    info: _WorkingDays | None = None

    def for_severity(self, severity: str) -> int | None:
        """Return the shortest limit among those of this severity and the lower ones, or None if there is none."""
        limits = dict(self)
        severities = list(limits)
        own_and_lower = [limits[name] for name in severities[severities.index(severity) :]]
        return min((limit for limit in own_and_lower if limit is not None), default=None)


def _expand_single_limit(value: Any) -> Any:
    """Turn a bare number into the limit of the lowest severity, which binds all the others."""
    return value if isinstance(value, dict) else {"info": value}


class Capacity(Record):
    """The time that one role has for review, and when its work is due."""

    hours: Amount | None = None
    """The role's whole budget for one run."""
    due: Day | None = None
    """The last day for all of its items."""
    hours_per_day: _HoursInADay | None = None
    """What each holder gives to this role on a day of duty. Without `reviewers`, it is what the whole role gives."""
    days: _Weekdays = _WEEK[:5]
    """The working days of the week."""
    holidays: OneOrMany[Day] = ()
    """The dates on which nobody works."""
    rota: dict[Name, _Shifts] = Field(default_factory=dict)
    """Who is on duty when, by reviewer id. Without it, every holder is on duty on each working day."""
    within_days: Annotated[
        TimeLimits, BeforeValidator(_expand_single_limit, json_schema_input_type=TimeLimits | int)
    ] = TimeLimits.model_construct()
    """The working days in which an item must be closed after it is queued: a number, or one for each severity."""
    minutes: Annotated[Amount, Field(gt=0, le=24 * 60)] | None = None
    """How long a label is taken to need, until reviews of its criterion have recorded their own minutes."""
    escalate_to: OneOrMany[Name] = ()
    """The people or roles to tell when the work is late or does not fit. The default is the adjudicators."""

    @classmethod
    def find_conflicts(cls, written: dict[str, Any]) -> Iterable[ValidationProblem]:
        """Yield a problem if the role has no time stated, or a calendar has no hours to fill it with."""
        if "hours_per_day" in written:
            return
        calendar_keys = [key for key in _KEYS_OF_A_CALENDAR if key in written]
        if calendar_keys:
            yield (calendar_keys[0],), "needs `hours_per_day` beside it. Add that."
        elif "hours" not in written and written.keys() <= cls.model_fields.keys():
            yield (), "states no time. Add `hours_per_day`, or `hours` for the whole run."
