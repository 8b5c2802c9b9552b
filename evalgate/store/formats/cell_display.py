"""Writes a number, a date or a time as its cell shows it, from the cell's number format.

Nothing is rounded to the display. A date whose format has no name for its month is left to the caller, because
"05/03/2026" has two readings.

>>> display_number(Decimal(1250), '"$"#,##0_);[Red]("$"#,##0)'), display_moment(time(17), "h:mm AM/PM")
('$1,250', '5:00 PM')
"""

import re
from datetime import date, datetime, time
from decimal import Decimal

# One piece of a format. What is in no group does not show.
_PIECE = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]'
    r"|\[[^\]]*\]|[_*]."  # A colour, a condition or padding
    r"|(?P<code>general|am/pm|a/p|上午/下午|y+|m+|d+|h+|s+|[0#?][0#?,.]*|[@;/%]|e[+-])|(?P<other>.)",
    re.IGNORECASE,
)
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_HALF_DAY_CODES = {"am/pm": ("AM", "PM"), "a/p": ("AM", "PM"), "上午/下午": ("上午", "下午")}


def _split_format(number_format: str) -> list[tuple[str, str]]:
    """Return the pieces of a format's first section. Each is a code in lower case, and the text that it shows."""
    if re.search(r"\[[<>=]", number_format):  # The section depends on the value.
        return []
    pieces = []
    for piece in _PIECE.finditer(number_format):
        if piece["code"] == ";":
            break
        if piece.lastgroup:
            pieces.append(((piece["code"] or "").lower(), piece[piece.lastgroup]))
    return pieces


def display_number(value: Decimal, number_format: str) -> str | None:
    """Return a number with its currency, unit and separators, or None if its format is of another kind."""
    pieces = _split_format(number_format)
    codes = [code for code, _ in pieces if code not in ("", "%")]
    if len(codes) > 1 and all(set(code) <= set("0#") for code in codes):
        return _fill_digits(value, pieces)
    if len(codes) != 1 or not re.fullmatch(r"general|[0#?,]*[0#?](?:\.[0#?]*)?", codes[0]):
        return None  # A fraction, a power of ten, or a number in thousands.
    if ("%", "%") in pieces:
        value *= 100
    whole_code, _, fraction_code = codes[0].partition(".")
    grouping = "," if "," in whole_code else ""
    whole, _, fraction = f"{abs(value).normalize():{grouping}f}".partition(".")
    digits = f"{whole.zfill(whole_code.count('0'))}.{fraction.ljust(fraction_code.count('0'), '0')}".rstrip(".")
    shown = "".join(digits if code == codes[0] else text for code, text in pieces).strip()
    return f"-{shown}" if value < 0 else shown


def _fill_digits(value: Decimal, pieces: list[tuple[str, str]]) -> str | None:
    """Return a whole number in groups, as a telephone number's format `(000) 000-0000` shows it."""
    places = sum(len(code) for code, _ in pieces)
    digits = f"{value:f}".zfill(places)
    if not digits.isdecimal() or len(digits) > places:
        return None
    remaining = iter(digits)
    return "".join("".join(next(remaining) for _ in code) or text for code, text in pieces).strip()


def display_moment(value: datetime | time, number_format: str) -> str | None:
    """Return a date or a time of day as its format shows it, with a year in full. None if it has two readings."""
    pieces = _split_format(number_format)
    codes = [code for code, _ in pieces if code not in ("", "/")]
    day = None if isinstance(value, time) else value
    clock = value.time() if isinstance(value, datetime) else value
    has_month_name = any(code.startswith("mmm") for code in codes)
    has_date = has_month_name or any(code[0] in "yd" for code in codes)
    if not codes or (has_date and not (day and (has_month_name or "月" in number_format))):
        return None

    shown = []
    position = 0
    for code, text in pieces:
        if code in ("", "/"):
            shown.append(" " if has_month_name and text in ("-", "/") else text)  # "Mar-2026" would read as -2026.
            continue
        is_minute = codes[:position][-1:] in (["h"], ["hh"]) or codes[position + 1 :][:1] in (["s"], ["ss"])
        if day and code[0] in "ymd" and not (code[0] == "m" and is_minute):
            shown.append(_display_date_part(code, day))
        else:
            shown.append(_display_time_part(code, clock, is_12_hour=not _HALF_DAY_CODES.keys().isdisjoint(codes)))
        position += 1
    return "".join(shown).strip()


def _display_date_part(code: str, day: date) -> str:
    if code[0] == "y":
        return str(day.year)
    number, name = (day.month, _MONTHS[day.month - 1]) if code[0] == "m" else (day.day, _WEEKDAYS[day.weekday()])
    if len(code) <= 2:
        return str(number).zfill(len(code))
    return name[:3] if len(code) == 3 else name


def _display_time_part(code: str, clock: time, is_12_hour: bool) -> str:
    if code in _HALF_DAY_CODES:
        morning, afternoon = _HALF_DAY_CODES[code]
        return morning if clock.hour < 12 else afternoon
    hour = (clock.hour % 12 or 12) if is_12_hour else clock.hour
    number = {"h": hour, "m": clock.minute, "s": clock.second}.get(code[0], 0)
    return str(number).zfill(len(code))
