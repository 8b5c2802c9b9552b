"""Parses a share of a whole, such as "3/4", "two thirds", "1 in 4" or 百分之五 (five percent).

A share has a unit of the same dimension as a percentage, so that "a quarter" equals "25%". Positions refer to `text`
and equally to `lowered`, which is the same text in lower case.

>>> parse_fraction("two thirds of them", "two thirds of them", 0).value
Fraction(2, 3)
"""

import re
from fractions import Fraction

from evalgate.checks.quantities.alternation import any_of
from evalgate.checks.quantities.chinese_numerals import CHINESE_NUMERALS
from evalgate.checks.quantities.dates import YEARS
from evalgate.checks.quantities.english_numerals import CARDINALS, ORDINALS
from evalgate.checks.quantities.numerals import parse_numeral
from evalgate.checks.quantities.quantity import Kind, Quantity, Unit
from evalgate.checks.quantities.unit_table import PERCENT, PERMILLE, SHARE
from evalgate.checks.quantities.units import find_unit_at

HALF = Fraction(1, 2)
DENOMINATORS = {word: value for word, value in ORDINALS.items() if 3 <= value <= 10}
"""The value of each English word for a part, without the "s" of its plural: "third" is 3."""
DENOMINATORS |= {"half": 2, "halve": 2, "quarter": 4}

_FRACTION_PRECISION = Fraction(1, 20)
_UNIT_BY_DENOMINATOR = {100: PERCENT, 1000: PERMILLE}

# "3/4" or "1 1/2", but not the start of the date "3/4/26".
_SLASH_FRACTION = re.compile(r"(?:(\d{1,3}) )?(\d{1,3})/([1-9]\d{0,2})(?![\d/]|\.\d)")
# "two thirds", "one-fifth", "half a", "a quarter of an".
_ENGLISH_FRACTION = re.compile(
    rf"(?:(?P<numerator>an?|{any_of(CARDINALS)})[ -])?(?P<denominator>{any_of(DENOMINATORS)})(?P<plural>s)?(?![a-z])"
    r"(?: (?:of )?an?(?= ))?"
)
# The end of a text after which "half" is a period: the "second " of "the second half".
_BEFORE_HALF_AS_PERIOD = re.compile(r"(?:first|second|latter|other|1st|2nd) $")
# What follows "a third" if it is a fraction: " of", or the end of the clause.
_AFTER_FRACTION = re.compile(r" of\b| ?[.,;]|$")
# The denominator, which Chinese puts first, and any minus sign: the 三分之 of 三分之二 (two thirds).
_CHINESE_DENOMINATOR = re.compile(rf"([{CHINESE_NUMERALS}]{{1,4}}|\d{{1,4}})分之(负)?")
# The middle of "3 out of 10" or "1 in every 4".
_OUT_OF = re.compile(r" (?:out of|in)(?: every)? ")


def parse_fraction(text: str, lowered: str, start: int) -> Quantity | None:
    """Return the fraction that begins at `start`, in digits, English or Chinese, or None if none does."""
    return (
        _parse_slash_fraction(lowered, start)
        or _parse_english_fraction(text, lowered, start)
        or _parse_chinese_fraction(text, lowered, start)
        or _parse_chinese_half(text, lowered, start)
    )


def parse_out_of(part: Quantity, text: str, lowered: str) -> Quantity | None:
    """Return the share that begins with the number `part`, as in "1 in 4", or None if it begins none.

    "5 in 2026" and "3 in 10 days" are no shares.
    """
    connector = _OUT_OF.match(lowered, part.end)
    if not connector:
        return None
    total = parse_numeral(text, lowered, connector.end())
    if not total or not 0 < part.value <= total.value:
        return None
    is_year = int(total.value) in YEARS and int(total.value) != 1000  # "1 in 1000" is a share.
    if is_year or find_unit_at(text, lowered, total.end):
        return None
    whole = Quantity(Kind.AMOUNT, connector.end(), total.end, value=total.value)
    return Quantity(Kind.AMOUNT, part.start, total.end, value=part.value / total.value, unit=SHARE, parts=(part, whole))


def _make_fraction(
    start: int, end: int, value: Fraction, *, unit: Unit | None = SHARE, in_words: bool = False
) -> Quantity:
    return Quantity(Kind.AMOUNT, start, end, value=value, precision=_FRACTION_PRECISION, unit=unit, in_words=in_words)


def _parse_slash_fraction(lowered: str, start: int) -> Quantity | None:
    match = _SLASH_FRACTION.match(lowered, start)
    if not match:
        return None
    whole_number, numerator, denominator = match.groups()
    value = Fraction(int(numerator), int(denominator))
    if whole_number:  # "1 1/2" is an ordinary number.
        return _make_fraction(start, match.end(), int(whole_number) + value, unit=None)
    return _make_fraction(start, match.end(), value)


def _parse_english_fraction(text: str, lowered: str, start: int) -> Quantity | None:
    match = _ENGLISH_FRACTION.match(lowered, start)
    if not match or not _is_meant_as_fraction(match, lowered):
        return None
    value = Fraction(CARDINALS.get(match["numerator"], 1), DENOMINATORS[match["denominator"]])
    following = parse_numeral(text, lowered, match.end() + 1)
    if following and following.scale > 1 and following.value == following.scale:  # "half a million"
        return Quantity(Kind.AMOUNT, start, following.end, value=value * following.value, scale=following.scale)
    return _make_fraction(start, match.end(), value, in_words=True)


def _is_meant_as_fraction(match: re.Match[str], lowered: str) -> bool:
    """Return False for words that only look like a fraction, such as "a third party" or "the second half"."""
    numerator = match["numerator"]
    if match["denominator"] == "half":
        return not _BEFORE_HALF_AS_PERIOD.search(lowered[max(0, match.start() - 7) : match.start()])
    if numerator in ("a", "an"):
        end = match.end("denominator")
        return bool(_AFTER_FRACTION.match(lowered[end : end + 4]))
    if not numerator:
        return False
    return bool(match["plural"]) or numerator == "one" or "-" in match[0]


def _parse_chinese_fraction(text: str, lowered: str, start: int) -> Quantity | None:
    match = _CHINESE_DENOMINATOR.match(lowered, start)
    if not match:
        return None
    written_denominator, minus_sign = match.groups()
    numerator = parse_numeral(text, lowered, match.end())
    if not numerator:
        return None
    denominator = parse_numeral(written_denominator, written_denominator, 0)
    if not denominator or not denominator.value:
        return None
    unit = _UNIT_BY_DENOMINATOR.get(int(denominator.value), SHARE)
    value = numerator.value / denominator.value / unit.size
    fraction = _make_fraction(start, numerator.end, -value if minus_sign else value, unit=unit)
    if not numerator.is_readable:
        fraction.kind = Kind.UNREADABLE
    return fraction


def _parse_chinese_half(text: str, lowered: str, start: int) -> Quantity | None:
    """Parse 一半 (half), or 半 before a unit, as in 半年 (half a year) but not 上半年 (the first half of the year)."""
    if lowered.startswith("一半", start):
        return _make_fraction(start, start + 2, HALF, in_words=True)
    is_bare_half = lowered.startswith("半", start) and lowered[start - 1 : start] not in ("上", "下")
    if is_bare_half and find_unit_at(text, lowered, start + 1):
        return _make_fraction(start, start + 1, HALF)
    return None
