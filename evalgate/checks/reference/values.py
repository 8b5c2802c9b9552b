"""Finds the values of a sentence, and compares a value of a reference with one of an answer.

A value is a quantity from `checks/quantities`: an amount, a rank, a date, a time or a code. Against "2 weeks",
"14 days" is `SAME`, "more than 2 weeks" is `CLOSE`, "3 weeks" is `DIFFERENT`, and "$2" is `UNRELATED`.
"""

import re
from enum import Enum, auto
from fractions import Fraction
from itertools import pairwise

from evalgate.checks.quantities.comparison import explain_near_miss
from evalgate.checks.quantities.index import shape_key
from evalgate.checks.quantities.quantity import Bound, DateTimeParts, Kind, Quantity
from evalgate.checks.quantities.scanner import QuantityScanner
from evalgate.checks.quantities.unit_table import UNITS, may_be_same_unit

# One of a unit of time, which the scanner leaves out because "a day" is as often a rate.
_ONE_PERIOD = re.compile(r"\ban? (?:full |whole )?(minute|hour|day|week|fortnight|month|year)\b")
# The words for what an amount counts, at its end: the " spare seats" of "3 spare seats".
_NUMBER_WITHOUT_NOUN = re.compile(r".*\d(?:st|nd|rd|th)?(?: (?:hundred|thousand|[mb]illion)|[万亿km]\b)?|.*(?= )")
# The end of a text after which an amount is a threshold: "from", "orders over", 满 (reaching).
_BEFORE_THRESHOLD = re.compile(r"(?:\b(?:from|over|above|starting at) |满 ?)$")
_THRESHOLD = re.compile(r"(?:over|above|from)\b")
# A bound that is a common way to state an allowance: "up to 30 days" for "30 days".
_ALLOWANCE = re.compile(r"up to|(?:a )?max|at most|no more than|limit|cap|最[多长高]|不超过|.*内$")
# The words around a value that make it the start or the end of something else: "after 30 days", 30天后.
_RELATION_BEFORE = re.compile(r"\b(after|before|beyond|past|every|except) (?:the )?$")
_RELATION_AFTER = re.compile(r"[以之]?([前后])")
_CHINESE_TIMES_OF_DAY = ("凌晨", "早上", "上午", "中午", "下午", "傍晚", "晚上")
_CONTEXT_LENGTH = 16

_SECONDS_IN_DAY = 86400
# Working days take between one and this many times as many calendar days.
_MAX_CALENDAR_DAYS_PER_WORKING_DAY = Fraction(3, 2)
_DECADE = re.compile(r"(\d{3})0s")


class Agreement(Enum):
    """How a value of an answer relates to one of the reference."""

    SAME = auto()
    CLOSE = auto()
    """It may mean the same: it is rounded, converted, less exact, or has another bound."""
    DIFFERENT = auto()
    """It is the same sort of thing, and cannot mean the same."""
    UNRELATED = auto()


def find_values(scanner: QuantityScanner) -> list[Quantity]:
    """Return a sentence's values in order. What an amount counts is left outside its span, to be compared as words."""
    values = scanner.scan()
    for match in _ONE_PERIOD.finditer(scanner.lowered):
        if not any(value.rate_period == match[1] or value.start <= match.start(1) < value.end for value in values):
            unit = UNITS[match[1]]
            values.append(Quantity(Kind.AMOUNT, *match.span(), match[0], Fraction(1), unit=unit, in_words=True))
    for value in values:
        before = scanner.lowered[max(value.start - _CONTEXT_LENGTH, 0) : value.start]
        written = scanner.lowered[value.start : value.end]
        if value.noun_is_certain and value.noun.isascii() and not value.unit and value.other_end is None:
            number = _NUMBER_WITHOUT_NOUN.match(written)
            value.end = value.start + number.end() if number else value.end
        elif len(value.noun) > 1 and not value.noun.isascii() and written.endswith(value.noun):
            value.end -= len(value.noun) - 1
        if value.kind is Kind.DATE_TIME and before.endswith(_CHINESE_TIMES_OF_DAY):
            value.start -= 2
        is_threshold = _BEFORE_THRESHOLD.search(before) or _THRESHOLD.match(written)
        if is_threshold and value.unit and value.bound in (Bound.EXACT, Bound.AMBIGUOUS):
            value.bound = Bound.LOWER
    values.sort(key=lambda value: value.start)
    restore_ranges(values, scanner.lowered)
    return values


def restore_ranges(values: list[Quantity], lowered: str) -> None:
    """Make "from 3 to 5 days" the same range as "3-5 days". The scanner leaves open whether it is a change."""
    for first, second in pairwise(values):
        is_joined = lowered[first.end : second.start].strip() in ("to", "-", "到", "至")
        if is_joined and second.bound is Bound.AMBIGUOUS and first.size < second.size:
            first.bound, first.other_end = Bound.LOWER, second.size
            second.bound, second.other_end = Bound.UPPER, first.size


def find_relation(folded: str, value: Quantity) -> str:
    """Return the word that sets a value in relation to something else, such as "after", or an empty string."""
    before = folded[max(value.start - _CONTEXT_LENGTH, 0) : value.start]
    relation = _RELATION_BEFORE.search(before) or _RELATION_AFTER.match(folded, value.end)
    return relation[1] if relation else ""


def compare_values(expected: Quantity, found: Quantity) -> Agreement:
    """Return how a value of the answer relates to a value of the reference."""
    kinds = {expected.kind, found.kind}
    if kinds & {Kind.CODE, Kind.UNREADABLE}:
        return _compare_spellings(expected, found)
    if Kind.DATE_TIME in kinds or (is_year(expected) and is_year(found)):
        return _compare_dates(expected, found)
    if is_year(expected) != is_year(found) and expected.value != found.value and not expected.noun_is_certain:
        return Agreement.UNRELATED
    if expected.unit and found.unit:
        agreement = _compare_measurements(expected, found)
    else:
        agreement = _compare_counts(expected, found)
    if agreement is Agreement.SAME:
        return _compare_qualifiers(expected, found)
    if agreement is Agreement.DIFFERENT and _may_be_derived(expected, found):
        return Agreement.CLOSE
    return agreement


def is_year(value: Quantity) -> bool:
    """Return whether a bare number may be a year."""
    return value.kind is Kind.AMOUNT and not value.unit and any(date.year for date in value.dates)


def _compare_spellings(expected: Quantity, found: Quantity) -> Agreement:
    """Compare two values of which at least one is a code, or has no exact value."""
    if expected.spelling and expected.spelling in (found.spelling, found.label + found.spelling):
        return Agreement.SAME
    for decade, other in ((expected, found), (found, expected)):
        digits = _DECADE.fullmatch(decade.spelling)
        if digits and other.dates and other.dates[0].year:
            return Agreement.CLOSE if other.dates[0].year // 10 == int(digits[1]) else Agreement.DIFFERENT
    if Kind.UNREADABLE in (expected.kind, found.kind):
        is_comparable = {expected.kind, found.kind} <= {Kind.UNREADABLE, Kind.AMOUNT}
        return Agreement.CLOSE if is_comparable else Agreement.UNRELATED
    return Agreement.DIFFERENT if shape_key(expected) == shape_key(found) else Agreement.UNRELATED


def _compare_dates(expected: Quantity, found: Quantity) -> Agreement:
    """Compare each reading of two dates or times. "03/04/2026" has two, so it is at best close to "3 April 2026"."""
    if expected.is_weak or found.is_weak or any(value.unit for value in (expected, found)):
        return Agreement.UNRELATED
    agreements = {_compare_date_parts(first, second) for first in expected.dates for second in found.dates}
    if found.kind is not Kind.DATE_TIME and not is_year(found) and any(expected.dates[0][:2] if expected.dates else ()):
        agreements.discard(Agreement.DIFFERENT)  # A rank such as "seventh" is seldom a day of the month.
    if Agreement.SAME in agreements:
        is_same_time = expected.dates[0].minute is not None and expected.dates[0] == found.dates[0]
        is_certain = is_same_time or len(agreements) == 1 or expected.dates == found.dates
        is_same_side = expected.direction * found.direction >= 0
        return Agreement.SAME if is_certain and is_same_side else Agreement.CLOSE
    if Agreement.CLOSE in agreements:
        return Agreement.CLOSE
    return Agreement.DIFFERENT if Agreement.DIFFERENT in agreements else Agreement.UNRELATED


def _compare_date_parts(expected: DateTimeParts, found: DateTimeParts) -> Agreement:
    parts = [(first, second) for first, second in zip(expected, found, strict=True) if first is not None]
    shared = [(first, second) for first, second in parts if second is not None]
    if not shared:
        return Agreement.UNRELATED
    if any(first != second for first, second in shared):
        return Agreement.DIFFERENT
    return Agreement.SAME if len(shared) == len(parts) else Agreement.CLOSE


def _compare_measurements(expected: Quantity, found: Quantity) -> Agreement:
    """Compare two amounts that both have a unit."""
    assert expected.unit
    assert found.unit
    if expected.dimension == found.dimension:
        return Agreement.SAME if expected.size == found.size else Agreement.DIFFERENT
    if may_be_same_unit(expected.unit, found.unit):
        return Agreement.SAME if expected.value == found.value else Agreement.DIFFERENT
    sizes = {expected.dimension: expected.size, found.dimension: found.size}
    if sizes.keys() == {"time", "working time"}:
        days = sizes["time"] / _SECONDS_IN_DAY
        may_be_as_long = sizes["working time"] <= days <= sizes["working time"] * _MAX_CALENDAR_DAYS_PER_WORKING_DAY
        return Agreement.CLOSE if may_be_as_long else Agreement.DIFFERENT
    if sizes.keys() in ({"celsius", "fahrenheit"}, {"discount", "share"}) and expected.value != found.value:
        return Agreement.CLOSE  # Either may be a conversion of the other.
    return Agreement.DIFFERENT if expected.value == found.value else Agreement.UNRELATED


def _compare_counts(expected: Quantity, found: Quantity) -> Agreement:
    """Compare two amounts or ranks, of which at least one has no unit."""
    if expected.unit and found.noun_is_certain:
        return Agreement.UNRELATED
    if found.is_weak and found.kind is not expected.kind and found.value == 1:
        return Agreement.UNRELATED  # "First" is seldom a way to say "1".
    if expected.value == found.value:
        has_other_noun = found.unit or (found.noun_is_certain and found.noun != expected.noun)
        may_differ = expected.unit or (expected.noun_is_certain and has_other_noun) or expected.kind is not found.kind
        return Agreement.CLOSE if may_differ else Agreement.SAME
    counts_other_thing = expected.noun_is_certain and (found.unit or (found.noun and found.noun != expected.noun))
    if found.is_weak or expected.kind is not found.kind or counts_other_thing:
        return Agreement.UNRELATED
    return Agreement.DIFFERENT


def _may_be_derived(expected: Quantity, found: Quantity) -> bool:
    """Return whether one of two unequal amounts may be the other rounded or converted, or a range around it."""
    if expected.dimension != found.dimension:
        return False
    for first, second in ((expected, found), (found, expected)):
        if explain_near_miss(first, second):
            return True
        is_range_around = first.other_end is not None and second.other_end is None
        if is_range_around and (first.size - second.size) * ((first.other_end or 0) - second.size) <= 0:
            return True
    return False


def _compare_qualifiers(expected: Quantity, found: Quantity) -> Agreement:
    """Compare the signs, rates and bounds of two amounts of the same size."""
    rates = {expected.rate_period, found.rate_period}
    if (expected.value < 0) != (found.value < 0):
        return Agreement.CLOSE if expected.direction or found.direction else Agreement.DIFFERENT
    if expected.direction * found.direction < 0 or len(rates - {""}) > 1:
        return Agreement.DIFFERENT
    if (expected.other_end is None) != (found.other_end is None):
        return Agreement.CLOSE
    if expected.direction and not found.direction:
        return Agreement.CLOSE
    expected_side, found_side = _find_side(expected), _find_side(found)
    if expected_side * found_side < 0:
        return Agreement.DIFFERENT
    if expected_side == found_side:
        return Agreement.SAME
    bounded = expected if expected_side else found
    is_allowance = bounded.bound is Bound.WITHIN or _ALLOWANCE.match(bounded.excerpt.lower())
    return Agreement.SAME if is_allowance else Agreement.CLOSE


def _find_side(value: Quantity) -> int:
    """Return 1 for an upper bound, -1 for a lower one, and otherwise 0."""
    return {Bound.UPPER: 1, Bound.WITHIN: 1, Bound.LOWER: -1}.get(value.bound, 0)
