"""Parses dates and times of day, in English, in Chinese and in digits.

`_FORMATS`, at the end of the module, lists each way of writing one. A text can give two dates, as "3-5 May" does, and
one date can have two interpretations, as "03/04/2026" has.

>>> [date] = parse_dates("03/04/2026", "03/04/2026", 0)
>>> [(parts.month, parts.day) for parts in date.dates]
[(3, 4), (4, 3)]
"""

import re
from collections.abc import Callable

from evalgate.checks.quantities.alternation import any_of
from evalgate.checks.quantities.english_numerals import CARDINALS, ORDINALS
from evalgate.checks.quantities.numerals import parse_integer
from evalgate.checks.quantities.quantity import DateTimeParts, Kind, Quantity

Interpretations = tuple[DateTimeParts, ...]
"""All that one written date or time may mean. It is empty for an impossible date."""
FormatParser = Callable[[re.Match[str], str], list[Interpretations]]
"""Takes a format's match and the text in its own letter case. Returns each date that the match holds, if any."""

_MONTH_NAMES = "january february march april may june july august september october november december"
_FULL_MONTHS = {name: number for number, name in enumerate(_MONTH_NAMES.split(), 1)}
MONTHS = _FULL_MONTHS | {name[:3]: number for name, number in _FULL_MONTHS.items()} | {"sept": 9}
"""The number of each month, by its name and its abbreviation: "march" and "mar" are 3."""
YEARS = range(1000, 2200)
"""The numbers that may be a year."""

_MONTHS_THAT_ARE_VERBS = ("may", "mar", "march")
_FIRST_TWO_DIGIT_YEAR_OF_1900S = 70
# Half past, a quarter past and three quarters past.
_CHINESE_MINUTES = {"半": 30, "一刻": 15, "三刻": 45}

# The pieces of `_FORMATS`.
# "march", or the "mar." of "mar. 3"
_MONTH = rf"(?P<month>{any_of(MONTHS)})(?![a-z])(?:\.(?= \d))?"
# "3", "03" or "3rd", but not the 3 of "3%" or "3.5"
_DAY_IN_DIGITS = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?(?![\da-z%]|[.,:]\d(?!\d{3}))"
# "3rd" or "third"
_DAY = rf"(?P<day>{_DAY_IN_DIGITS}|{any_of(ORDINALS)}(?![a-z]))"
# The " to 5" of "may 3 to 5", but not of "may 3 to 5 june" or "may 3 to 5 pm"
_OPTIONAL_LAST_DAY = (
    rf"(?:(?: ?- ?| to | through | and )(?P<last_day>{_DAY_IN_DIGITS})(?! {any_of(MONTHS)}\b| [ap]\.?m))?"
)
# ", 2026" or " of 2026"
_OPTIONAL_YEAR = r"(?:(?: ?, ?| of | )(?P<year>[12]\d{3})(?!\d))?"
# "12" or 十二
_SMALL_NUMBER = r"(?:\d\d?|[一二两三四五六七八九十零]{1,3})"
# 2026年 or 二〇二六年
_CHINESE_YEAR = r"(?P<year>[12]\d{3}|[一二][〇零一二三四五六七八九]{3}) ?年"
# 3日 or 3至5号, but not 3日元 (3 yen)
_CHINESE_DAY = rf"(?P<day>{_SMALL_NUMBER})(?:[-~至到](?P<last_day>{_SMALL_NUMBER}))? ?[日号](?!元)"
# "am" or " p.m."
_MERIDIEM = r" ?(?P<meridiem>[ap])(?:m|\. ?m\.?)(?![a-z])"
# "9" or "nine"
_HOUR = rf"(?P<hour>\d\d?|{any_of(word for word, value in CARDINALS.items() if 1 <= value <= 12)})"
_ONE_DIGIT_WORD = any_of(word for word, value in CARDINALS.items() if 1 <= value <= 9)
_TWO_DIGIT_WORD = any_of(word for word, value in CARDINALS.items() if value >= 10)

# These three match the end of the text before a date.
# A part of the day in Chinese: 上午 (morning), 下午 (afternoon), 中午 (midday).
_PART_OF_DAY = re.compile(r"(?:(?P<morning>上午|早上|早晨|清晨|凌晨)|下午|晚上?|晚间|傍晚|夜里|(?P<midday>中午)) ?$")
# A word that shows the next to be a month and not a person's name: the "in " of "in April".
_BEFORE_MONTH = re.compile(r"\b(?:in|since|until|by|from|to|of|during|last|next|early|late|through|and|is|was) $")
# A word that shows 点 to mean "point" and not "o'clock": the 这 of 这三点 (these three points).
_BEFORE_POINTS = re.compile(r"[这那第有几]$")


def parse_dates(text: str, lowered: str, start: int) -> list[Quantity]:
    """Return the date or time that begins at `start`: one quantity, two for a range, or none.

    `lowered` is `text` in lower case. The first format that gives only possible dates wins.
    """
    for pattern, parse in _COMPILED_FORMATS:
        match = pattern.match(lowered, start)
        if not match:
            continue
        dates = parse(match, text)
        if dates and all(dates):
            return [Quantity(Kind.DATE_TIME, start, match.end(), spelling=match[0], dates=date) for date in dates]
    return []


def _keep_possible(*candidates: DateTimeParts) -> Interpretations:
    """Return the distinct candidates whose month and day are in range."""
    possible = []
    for parts in candidates:
        has_valid_month = parts.month is None or 1 <= parts.month <= 12
        has_valid_day = parts.day is None or 1 <= parts.day <= 31
        if has_valid_month and has_valid_day and parts not in possible:
            possible.append(parts)
    return tuple(possible)


def _parse_named_parts(match: re.Match[str], text: str) -> list[Interpretations]:
    """Parse a format whose groups are among `year`, `month`, `day` and `last_day`."""
    written = {name: part for name, part in match.groupdict().items() if part}
    could_be_verb = written.get("month") in _MONTHS_THAT_ARE_VERBS and "year" not in written
    if could_be_verb and not text[match.start("month")].isupper():
        return []
    parts = {name: MONTHS.get(part) or parse_integer(part) for name, part in written.items()}
    days = [parts.get("day")]
    if "last_day" in parts:
        days.append(parts["last_day"])
    return [_keep_possible(DateTimeParts(parts.get("year"), parts.get("month"), day)) for day in days]


def _parse_month_without_day(match: re.Match[str], text: str) -> list[Interpretations]:
    """Parse a month that has a year, or that is capitalised and written in full after a word such as "in"."""
    is_full_name = text[match.start()].isupper() and match["month"] in _FULL_MONTHS
    if match["year"] or (is_full_name and _BEFORE_MONTH.search(_text_before(match))):
        return _parse_named_parts(match, text)
    return []


def _parse_either_order(match: re.Match[str], text: str) -> list[Interpretations]:
    """Parse a date such as "03/04/2026" both with the month first and with the day first."""
    first, separator, second, written_year = match.groups()
    year = int(written_year)
    if year < 100:
        if separator != "/":
            return []  # "3.4.26" is more likely a version.
        year += 2000 if year < _FIRST_TWO_DIGIT_YEAR_OF_1900S else 1900
    month_first = DateTimeParts(year, month=int(first), day=int(second))
    day_first = DateTimeParts(year, month=int(second), day=int(first))
    return [_keep_possible(month_first, day_first)]


def _parse_year_range_or_month(match: re.Match[str], text: str) -> list[Interpretations]:
    """Parse "2025-26" as two years, and "2025-03" as a month."""
    year = int(match[1])
    suffix = int(match[2])
    last_year = year // 100 * 100 + suffix
    if last_year == year + 1 or (suffix > 12 and last_year > year):
        return [(DateTimeParts(year),), (DateTimeParts(last_year),)]
    return [_keep_possible(DateTimeParts(year, month=suffix))]


def _parse_fiscal_year(match: re.Match[str], text: str) -> list[Interpretations]:
    """Parse "FY25" as the year 2025, and "FY2024/25" as two years."""
    years = [int(year) for year in match.groups() if year]
    return [(DateTimeParts(year if year >= 100 else 2000 + year),) for year in years]


def _parse_time(match: re.Match[str], text: str) -> list[Interpretations]:
    """Parse a time of day. One that does not say whether it is morning or afternoon has both interpretations."""
    groups = match.groupdict()
    hour = parse_integer(match["hour"])
    written_minute = groups.get("minute") or "0"
    minute = _CHINESE_MINUTES.get(written_minute) or parse_integer(written_minute)
    meridiem = groups.get("meridiem")

    before = _text_before(match)
    part_of_day = _PART_OF_DAY.search(before)
    if part_of_day:
        is_morning = part_of_day["morning"] or (part_of_day["midday"] and hour == 11)
        meridiem = "a" if is_morning else "p"
    elif groups.get("oclock") and not match["hour"].isdecimal() and (hour == 1 or _BEFORE_POINTS.search(before)):
        return []  # 一点 is "a little", and 这三点 is "these three points".
    if hour > 24 or minute > 59:
        return []

    is_24_hour_clock = not 1 <= hour <= 12 or (match["hour"].startswith("0") and not meridiem)
    if is_24_hour_clock:
        hours = [hour % 24]
    elif meridiem == "a":
        hours = [hour % 12]
    elif meridiem == "p":
        hours = [hour % 12 + 12]
    else:
        hours = [hour % 12, hour % 12 + 12]
    return [tuple(DateTimeParts(minute=possible_hour * 60 + minute) for possible_hour in hours)]


def _parse_spoken_year(match: re.Match[str], text: str) -> list[Interpretations]:
    century, tens, units = match.groups(default="0")
    year = parse_integer(century) * 100 + parse_integer(tens) + parse_integer(units)
    return [(DateTimeParts(year),)]


def _parse_noon_or_midnight(match: re.Match[str], text: str) -> list[Interpretations]:
    hour = 12 if match[0] == "noon" else 0
    return [(DateTimeParts(minute=hour * 60),)]


def _text_before(match: re.Match[str]) -> str:
    """Return enough of the text before a match to hold one short word."""
    return match.string[max(0, match.start() - 9) : match.start()]


_FORMATS: list[tuple[str, FormatParser]] = [
    # "2026-03-04", with the "t" of a timestamp if there is one
    (r"(?P<year>[12]\d{3})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:t(?=\d\d:)|(?![-.]?\d))", _parse_named_parts),
    # "03/04/2026", "3.4.2026", "3/4/26"
    (r"(\d\d?)([-/.])(\d\d?)\2([12]\d{3}|\d\d)(?![-./]?\d)", _parse_either_order),
    # "fy2025", "fiscal year '25", "fy 2024/25"
    (
        r"(?:fy|fiscal(?: year)?|financial year)[ -]?'?([12]\d{3}|\d\d)(?:[-/]([12]\d{3}|\d\d))?(?!\d)",
        _parse_fiscal_year,
    ),
    # "2025-26", "2025/03"
    (r"((?:1[5-9]|20)\d\d)[-/](\d\d)(?![-./]?\d)", _parse_year_range_or_month),
    # "march 4", "march the 4th to 6th, 2026"
    (rf"{_MONTH} (?:the )?{_DAY}{_OPTIONAL_LAST_DAY}{_OPTIONAL_YEAR}", _parse_named_parts),
    # "4th of march", "4-6 march 2026"
    (
        rf"{_DAY}(?:(?: ?- ?| to )(?P<last_day>{_DAY_IN_DIGITS}))?(?: of |[ -]){_MONTH}"
        r"(?:(?: ?, ?|[ -])(?P<year>[12]\d{3})(?!\d))?",
        _parse_named_parts,
    ),
    # "march", "march 2026"
    (rf"{_MONTH}{_OPTIONAL_YEAR}", _parse_month_without_day),
    # 3月, 2026年3月4日
    (rf"(?:{_CHINESE_YEAR} ?)?(?P<month>{_SMALL_NUMBER}) ?月(?: ?{_CHINESE_DAY})?", _parse_named_parts),
    # 2026年
    (_CHINESE_YEAR, _parse_named_parts),
    # "9am", "9:30 p.m."
    (rf"{_HOUR}(?:[:.](?P<minute>\d\d)(?::\d\d)?)?{_MERIDIEM}", _parse_time),
    # "21:30", "21:30:05.250z"
    (r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d(?:\.\d{1,9})?)?z?(?!\d)", _parse_time),
    # "nine o'clock", or the 9 of "9-5pm"
    (rf"{_HOUR}(?: o'clock|(?=(?: ?- ?| to | and )\d\d?(?::\d\d)? ?[ap]\.?m\b))", _parse_time),
    # 9点, 九点半, 9时30分, but not 三点五 (3.5)
    (
        rf"(?P<hour>{_SMALL_NUMBER})(?P<oclock>点|时(?![间代期]))"
        rf"(?:(?P<minute>半|[一三]刻|{_SMALL_NUMBER}(?=分)|\d\d(?!\d)|[二三四五]?十[一二三四五六七八九]?)分?"
        r"|(?![零一二三四五六七八九]))",
        _parse_time,
    ),
    # The 3 of 3至5月 (March to May)
    (rf"(?P<month>{_SMALL_NUMBER})(?=[-~至到]{_SMALL_NUMBER}月)", _parse_named_parts),
    # "nineteen eighty-four"
    (
        rf"(eighteen|nineteen|twenty)[ -]({_TWO_DIGIT_WORD})(?:[ -]({_ONE_DIGIT_WORD}))?(?![a-z-])",
        _parse_spoken_year,
    ),
    (r"(?:noon|midnight)(?![a-z])", _parse_noon_or_midnight),
]
_COMPILED_FORMATS = [(re.compile(pattern), parse) for pattern, parse in _FORMATS]
