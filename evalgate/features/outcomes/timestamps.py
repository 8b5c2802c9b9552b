"""Reads a time as trackers and spreadsheets write it, and refuses one that could be two moments."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from evalgate.model.errors import InputError
from evalgate.model.outcomes import DateOrder
from evalgate.model.values import read_day

_MODEL = "Write it like 2026-07-01T09:30:00+02:00."
_CLOCK = re.compile(
    r"(?P<day>.+?)(?:T|,? (?:at )?|(?<=日))(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?:(?P<half>[ap])\.?m\b\.?)? ?(?P<zone>.*)",
    re.IGNORECASE,
)
_OFFSET = re.compile(r"z|utc|gmt|(?:utc|gmt)? ?([-+])(\d\d?)(?::?([0-5]\d))?(?: utc)?", re.IGNORECASE)
_DAY_ALONE = re.compile(r"\d{1,4}(?: ?[-/.年月] ?\d{1,4}){2} ?日?|\d{8}|\D*\d{1,4}[^\d:]+\d{1,4}\D*")
"""Three numbers, or two with a month's name. Any more would be a time of day, which `read_day` drops."""
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)")


@dataclass(frozen=True)
class Clock:
    """What the user has said about times that do not say it themselves."""

    zone: tzinfo | None = None
    order: DateOrder | None = None

    def read(self, value: object) -> datetime:
        """In UTC, to the second. Raises a ValueError that says what to mend."""
        typed = " ".join(unicodedata.normalize("NFKC", str(value)[:100]).replace("\u2212", "-").split())
        clock = _CLOCK.fullmatch(typed)
        # A spreadsheet's midnight is a day alone.
        local = datetime.combine(self._day(clock["day"] if clock else typed, typed), _time(clock) if clock else time())
        if not 1970 <= local.year < 3000:
            raise ValueError(f"`{typed}` is in the year {local.year}. {_MODEL}")
        written = clock["zone"] if clock else ""
        if written and not _offset(written):
            raise ValueError(f"`{typed}` is ambiguous: `{written}` is not an offset from UTC. {_MODEL}")
        if not (zone := _offset(written) or self.zone):
            raise ValueError(f"`{typed}` is ambiguous: it has no time zone. Add its offset, or give --timezone ZONE.")
        if zone.utcoffset(local) != zone.utcoffset(local.replace(fold=1)):
            raise ValueError(f"`{typed}` is ambiguous: the clocks of {zone} changed in that hour. Add its offset.")
        return local.replace(tzinfo=zone).astimezone(UTC)

    def _day(self, day: str, typed: str) -> date:
        if not _DAY_ALONE.fullmatch(day):
            raise ValueError(f"`{typed}` is not a date with a time. {_MODEL}")
        numbers = _YEAR_LAST.fullmatch(day)
        try:
            if not (numbers and self.order):
                return read_day(day)
            first, second, year = map(int, numbers.groups())
            month, number = (second, first) if self.order is DateOrder.DMY else (first, second)
            return date(year + 2000 * (year < 100), month, number)
        except ValueError as error:
            if "ambiguous" not in str(error):
                order = f" in the order {self.order}" * bool(numbers and self.order)
                raise ValueError(f"`{typed}` is not a date{order}. {_MODEL}") from None
            remedy = "Write YYYY-MM-DD" + ", or give --date-order dmy or mdy" * bool(numbers)
            raise ValueError(f"`{typed}` is ambiguous: it could be more than one date. {remedy}.") from None


def zone_named(name: str) -> tzinfo:
    try:
        # A bare `EST` is in the database, but never moves to summer time as the people who write it do.
        if zone := _offset(name) or ("/" in name and ZoneInfo(name)):
            return zone
    except (KeyError, ValueError, OSError):
        pass
    raise InputError(f"--timezone: `{name}` is not a time zone. Write one like Europe/Berlin, UTC or +02:00.")


def _offset(written: str) -> tzinfo | None:
    if not (found := _OFFSET.fullmatch(written)) or int(found[2] or 0) > 14:
        return None
    return timezone(timedelta(hours=int(found[2] or 0), minutes=int(found[3] or 0)) * (-1 if found[1] == "-" else 1))


def _time(clock: re.Match[str]) -> time:
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if hour > (12 if clock["half"] else 23) or max(minute, second) > 59:
        raise ValueError(f"`{clock[0]}` has no such time of day. {_MODEL}")
    return time(hour % 12 + 12 * (clock["half"] in "pP") if clock["half"] else hour, minute, second)
