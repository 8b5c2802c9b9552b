"""Parses the time of an imported event as issue trackers and spreadsheets write it, and refuses an ambiguous one.

>>> parser = TimestampParser(parse_time_zone("+02:00"), DateOrder.DMY)
>>> parser.parse("01/07/2026 9:30 pm").isoformat()
'2026-07-01T19:30:00+00:00'
"""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from evalgate.model.errors import InputError
from evalgate.model.outcomes import DateOrder
from evalgate.model.values import AmbiguousDateError, parse_day

_FORMAT_HINT = "Write it like 2026-07-01T09:30:00+02:00."
_MAX_LENGTH = 100
_MAX_OFFSET_HOURS = 14
_PLAUSIBLE_YEARS = range(1970, 3000)

# A date with a time of day: "2026-07-01T09:30:00.5Z", "1 July 2026 at 9:30 p.m. UTC+2", "2026年7月1日9:30".
_DATE_AND_TIME = re.compile(
    r"(?P<day>.+?)(?:T|,? (?:at )?|(?<=日))(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?:(?P<meridiem>[ap])\.?m\b\.?)? ?(?P<zone>.*)",
    re.IGNORECASE,
)
# An offset from UTC: "Z", "GMT", "+02:00", "UTC-5", "+0530".
_UTC_OFFSET = re.compile(
    r"z|utc|gmt|(?:utc|gmt)? ?(?P<sign>[-+])(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?(?: utc)?", re.IGNORECASE
)
# A date and nothing else: "2026-07-01", "20260701", "1 July 2026". Any further number would be a time of day, which
# the parser of dates would silently drop.
_DATE_ONLY = re.compile(r"\d{1,4}(?: ?[-/.年月] ?\d{1,4}){2} ?日?|\d{8}|\D*\d{1,4}[^\d:]+\d{1,4}\D*")
# A date whose day and month can come in either order: "01/07/2026", "1.7.26".
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)")


@dataclass(frozen=True)
class TimestampParser:
    """Parses timestamps, with the user's defaults for what they leave open."""

    zone: tzinfo | None = None
    """The zone of a time that has no offset, from `--timezone`."""
    date_order: DateOrder | None = None
    """How to read a date such as 01/07/2026, from `--date-order`."""

    def parse(self, value: object) -> datetime:
        """Return the time that a cell gives, in UTC and to the second. Raise a ValueError that says what to fix."""
        normalised = unicodedata.normalize("NFKC", str(value)[:_MAX_LENGTH]).replace("\N{MINUS SIGN}", "-")
        text = " ".join(normalised.split())
        match = _DATE_AND_TIME.fullmatch(text)
        if match:
            local = datetime.combine(self._parse_date(match["day"], text), _parse_time_of_day(match))
        else:  # A spreadsheet writes midnight as a date alone.
            local = datetime.combine(self._parse_date(text, text), time())
        if local.year not in _PLAUSIBLE_YEARS:
            raise ValueError(f"`{text}` is in the year {local.year}. {_FORMAT_HINT}")

        zone = self._choose_zone(match["zone"] if match else "", text)
        if zone.utcoffset(local) != zone.utcoffset(local.replace(fold=1)):
            raise ValueError(f"`{text}` is ambiguous: the clocks of {zone} changed in that hour. Add its offset.")
        return local.replace(tzinfo=zone).astimezone(UTC)

    def _choose_zone(self, written_zone: str, timestamp: str) -> tzinfo:
        """Return the offset that the timestamp gives, or the default zone if it gives none."""
        if written_zone:
            offset = _parse_utc_offset(written_zone)
            if not offset:
                problem = f"`{written_zone}` is not an offset from UTC"
                raise ValueError(f"`{timestamp}` is ambiguous: {problem}. {_FORMAT_HINT}")
            return offset
        if not self.zone:
            remedy = "Add its offset, or give --timezone ZONE."
            raise ValueError(f"`{timestamp}` is ambiguous: it has no time zone. {remedy}")
        return self.zone

    def _parse_date(self, written_date: str, timestamp: str) -> date:
        """Return the date part of a timestamp. The whole `timestamp` is for error messages."""
        if not _DATE_ONLY.fullmatch(written_date):
            raise ValueError(f"`{timestamp}` is not a date with a time. {_FORMAT_HINT}")
        year_last = _YEAR_LAST.fullmatch(written_date)
        if year_last and self.date_order:
            return _parse_in_order(year_last, self.date_order, timestamp)
        try:
            return parse_day(written_date)
        except AmbiguousDateError:
            remedy = "Write YYYY-MM-DD"
            if year_last:
                remedy += ", or give --date-order dmy or mdy"
            raise ValueError(f"`{timestamp}` is ambiguous: it could be more than one date. {remedy}.") from None
        except ValueError:
            raise ValueError(f"`{timestamp}` is not a date. {_FORMAT_HINT}") from None


def parse_time_zone(name: str) -> tzinfo:
    """Return the zone that `--timezone` names: a region such as "Europe/Berlin", or an offset such as "+02:00".

    Raises InputError for anything else.
    """
    offset = _parse_utc_offset(name)
    if offset:
        return offset
    # A bare `EST` is in the database, but never moves to summer time as the people who write it do.
    if "/" in name:
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo(name)
    raise InputError(f"--timezone: `{name}` is not a time zone. Write one like Europe/Berlin, UTC or +02:00.")


def _parse_in_order(year_last: re.Match[str], date_order: DateOrder, timestamp: str) -> date:
    """Return a date such as 01/07/2026, with its day and month in the given order."""
    first, second, year = (int(number) for number in year_last.groups())
    if year < 100:
        year += 2000
    try:
        if date_order is DateOrder.DMY:
            return date(year, month=second, day=first)
        return date(year, month=first, day=second)
    except ValueError:
        raise ValueError(f"`{timestamp}` is not a date in the order {date_order}. {_FORMAT_HINT}") from None


def _parse_utc_offset(written: str) -> tzinfo | None:
    match = _UTC_OFFSET.fullmatch(written)
    if not match:
        return None
    hours = int(match["hours"] or 0)
    if hours > _MAX_OFFSET_HOURS:
        return None
    offset = timedelta(hours=hours, minutes=int(match["minutes"] or 0))
    return timezone(-offset if match["sign"] == "-" else offset)


def _parse_time_of_day(match: re.Match[str]) -> time:
    hour = int(match["hour"])
    minute = int(match["minute"])
    second = int(match["second"] or 0)
    meridiem = match["meridiem"]
    max_hour = 12 if meridiem else 23
    if hour > max_hour or minute > 59 or second > 59:
        raise ValueError(f"`{match[0]}` has no such time of day. {_FORMAT_HINT}")
    if meridiem:
        hour %= 12
        if meridiem.lower() == "p":
            hour += 12
    return time(hour, minute, second)
