"""Dates and times of day."""

import re
from collections.abc import Callable

from evalgate.checks.quantities.numerals import CARDINALS, ORDINALS, any_of, whole
from evalgate.checks.quantities.quantity import Kind, Moment, Quantity

_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:size]: n for n, name in enumerate(_NAMES.split(), 1) for size in (3, 9)} | {"sept": 9}

_MONTH = rf"(?P<month>{any_of(MONTHS)})(?![a-z])(?:\.(?= \d))?"
_NTH = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?(?![\da-z%]|[.,:]\d(?!\d{3}))"
_DAY = rf"(?P<day>{_NTH}|{any_of(ORDINALS)}(?![a-z]))"
_UNTIL = rf"(?:(?: ?- ?| to | through | and )(?P<until>{_NTH})(?! {any_of(MONTHS)}\b| [ap]\.?m))?"
_YEAR = r"(?:(?: ?, ?| of | )(?P<year>[12]\d{3})(?!\d))?"
_N = r"(?:\d\d?|[一二两三四五六七八九十零]{1,3})"
_HAN_YEAR = r"(?P<year>[12]\d{3}|[一二][〇零一二三四五六七八九]{3}) ?年"
_HAN_DAY = rf"(?P<day>{_N})(?:[-~至到](?P<until>{_N}))? ?[日号](?!元)"
_MERIDIEM = r" ?(?P<half>[ap])(?:m|\. ?m\.?)(?![a-z])"
_HOUR = rf"(?P<hour>\d\d?|{any_of(w for w, n in CARDINALS.items() if 0 < n < 13)})"
_ONE_DIGIT = any_of(word for word, n in CARDINALS.items() if 0 < n < 10)
_TWO_DIGITS = any_of(word for word, n in CARDINALS.items() if n > 9)
_TIME_OF_DAY = re.compile(r"(?:(?P<a>上午|早上|早晨|清晨|凌晨)|下午|晚上?|晚间|傍晚|夜里|(?P<noon>中午)) ?$")
_LEADS_TO_MONTH = re.compile(r"\b(?:in|since|until|by|from|to|of|during|last|next|early|late|through|and|is|was) $")
_NOT_THE_HOUR = re.compile(r"[这那第有几]$")
YEARS = range(1000, 2200)

Reader = Callable[[re.Match[str], str], list[tuple[Moment, ...]]]
"""Takes a match and the text in its own letter case. Gives the readings of each moment that is written there."""


def read(text: str, low: str, at: int) -> list[Quantity]:
    for pattern, reader in _FORMS:
        if (found := pattern.match(low, at)) and (moments := reader(found, text)) and all(moments):
            return [Quantity(Kind.MOMENT, at, found.end(), spelling=found[0], moments=each) for each in moments]
    return []


def _valid(*moments: Moment) -> tuple[Moment, ...]:
    return tuple(
        dict.fromkeys(m for m in moments if m.month in (None, *range(1, 13)) and m.day in (None, *range(1, 32)))
    )


def _date(found: re.Match[str], text: str) -> list[tuple[Moment, ...]]:
    parts = {name: MONTHS.get(part) or whole(part) for name, part in found.groupdict().items() if part}
    could_be_verb = found.groupdict().get("month") in ("may", "mar", "march") and "year" not in parts
    if could_be_verb and not text[found.start("month")].isupper():
        return []
    days = [parts.get("day"), *([parts["until"]] if "until" in parts else [])]
    return [_valid(Moment(parts.get("year"), parts.get("month"), day)) for day in days]


def _month_alone(found: re.Match[str], text: str) -> list[tuple[Moment, ...]]:
    at = found.start()
    named = text[at].isupper() and found["month"] in _NAMES.split() and _LEADS_TO_MONTH.search(_before(found))
    return _date(found, text) if found["year"] or named else []


def _either_order(found: re.Match[str], text: str) -> list[tuple[Moment, ...]]:
    first, second, year = int(found[1]), int(found[3]), int(found[4])
    if year < 100 and found[2] != "/":
        return []
    year += 0 if year > 99 else 2000 if year < 70 else 1900
    return [_valid(Moment(year, first, second), Moment(year, second, first))]


def _years(found: re.Match[str], text: str) -> list[tuple[Moment, ...]]:
    first, second = int(found[1]), int(found[2])
    last = first // 100 * 100 + second
    if last == first + 1 or (second > 12 and last > first):
        return [(Moment(first),), (Moment(last),)]
    return [_valid(Moment(first, second))]


def _clock(found: re.Match[str], text: str) -> list[tuple[Moment, ...]]:
    parts = found.groupdict()
    hour, half = whole(found["hour"]), parts.get("half")
    minute = {"半": 30, "一刻": 15, "三刻": 45}.get(written := parts.get("minute") or "0") or whole(written)
    if word := _TIME_OF_DAY.search(_before(found)):
        half = "a" if word["a"] or (word["noon"] and hour == 11) else "p"
    elif parts.get("mark") and not found["hour"].isdecimal() and (hour == 1 or _NOT_THE_HOUR.search(_before(found))):
        return []  # 一点 is "a little".
    if hour > 24 or minute > 59:
        return []
    if not 0 < hour <= 12 or (found["hour"].startswith("0") and not half):
        hours = [hour % 24]
    else:
        hours = [hour % 12 + later for name, later in (("a", 0), ("p", 12)) if half in (name, None)]
    return [tuple(Moment(minute=hour * 60 + minute) for hour in hours)]


def _spoken_year(found: re.Match[str], text: str) -> list[tuple[Moment, ...]]:
    return [(Moment(whole(found[1]) * 100 + whole(found[2]) + whole(found[3] or "0")),)]


def _noon(found: re.Match[str], text: str) -> list[tuple[Moment, ...]]:
    return [(Moment(minute=720 if found[0] == "noon" else 0),)]


def _before(found: re.Match[str]) -> str:
    return found.string[max(0, found.start() - 9) : found.start()]


_PATTERNS: list[tuple[str, Reader]] = [
    (r"(?P<year>[12]\d{3})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:t(?=\d\d:)|(?![-.]?\d))", _date),
    (r"(\d\d?)([-/.])(\d\d?)\2([12]\d{3}|\d\d)(?![-./]?\d)", _either_order),
    (r"((?:1[5-9]|20)\d\d)[-/](\d\d)(?![-./]?\d)", _years),
    (rf"{_MONTH} (?:the )?{_DAY}{_UNTIL}{_YEAR}", _date),
    (
        rf"{_DAY}(?:(?: ?- ?| to )(?P<until>{_NTH}))?(?: of |[ -]){_MONTH}"
        r"(?:(?: ?, ?|[ -])(?P<year>[12]\d{3})(?!\d))?",
        _date,
    ),
    (rf"{_MONTH}{_YEAR}", _month_alone),
    (rf"(?:{_HAN_YEAR} ?)?(?P<month>{_N}) ?月(?: ?{_HAN_DAY})?", _date),
    (rf"{_HAN_YEAR}", _date),
    (rf"{_HOUR}(?:[:.](?P<minute>\d\d)(?::\d\d)?)?{_MERIDIEM}", _clock),
    (r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d(?:\.\d{1,9})?)?z?(?!\d)", _clock),
    (rf"{_HOUR}(?: o'clock|(?=(?: ?- ?| to )\d\d?(?::\d\d)? ?[ap]\.?m\b))", _clock),
    (
        rf"(?P<hour>{_N})(?P<mark>点|时(?![间代期]))"
        rf"(?:(?P<minute>半|[一三]刻|{_N}(?=分)|\d\d(?!\d)|[二三四五]?十[一二三四五六七八九]?)分?|(?![零一二三四五六七八九]))",
        _clock,
    ),
    (rf"(?P<month>{_N})(?=[-~至到]{_N}月)", _date),
    (rf"(eighteen|nineteen|twenty)[ -]({_TWO_DIGITS})(?:[ -]({_ONE_DIGIT}))?(?![a-z-])", _spoken_year),
    (r"(?:noon|midnight)(?![a-z])", _noon),
]
_FORMS = [(re.compile(pattern), reader) for pattern, reader in _PATTERNS]
