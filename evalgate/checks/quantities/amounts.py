"""Parses one amount or ordinal: a number together with its sign, currency, unit or counted noun.

The scanner calls `parse_amount` wherever a number may begin, and afterwards reads ranges and bounds itself. Positions
refer to `text` and equally to `lowered`, which is the same text in lower case.

>>> amount = parse_amount("a loss of -€2.5m", "a loss of -€2.5m", 12)
>>> amount.value, amount.unit.name, amount.start
(Fraction(-2500000, 1), 'eur', 10)
"""

import re
from fractions import Fraction

from evalgate.checks.quantities.alternation import any_of, any_of_many
from evalgate.checks.quantities.dates import MONTHS, YEARS
from evalgate.checks.quantities.english_numerals import SCALES
from evalgate.checks.quantities.idioms import discard_or_weaken_idiom
from evalgate.checks.quantities.nouns import find_noun_at
from evalgate.checks.quantities.numerals import SCALE_ABBREVIATIONS, parse_integer, parse_numeral
from evalgate.checks.quantities.ordinals import parse_ordinal
from evalgate.checks.quantities.quantity import Bound, DateTimeParts, Kind, Quantity, Unit
from evalgate.checks.quantities.shares import DENOMINATORS, HALF, parse_fraction, parse_out_of
from evalgate.checks.quantities.unit_table import MONTH, SHARE, TIMES
from evalgate.checks.quantities.units import find_currency_before, find_unit_at

_MULTIPLES = {"twice": 2, "double": 2, "doubled": 2, "triple": 3, "tripled": 3, "thrice": 3, "quadrupled": 4}
_DURATIONS = ("second", "minute", "hour", "day", "week", "fortnight", "month", "year", "decade", "century")

OTHER_NUMBER_WORDS = (*_MULTIPLES, "half", "once")
"""The English words that can begin an amount although they are not numerals."""

# The words by which digits may turn out to be something else: "3 May", "9 am", "2 million", "1 in 4", "2 and a half".
_WORDS_THAT_EXTEND_DIGITS = (*MONTHS, *SCALES, *SCALE_ABBREVIATIONS, "am", "pm", "of", "to", "and", "in", "out")
PLAIN_NUMBER = re.compile(
    r"(?<!第)(?<!第 )[1-9][0-9]{0,5}"
    rf"(?=%|\.(?: |$)| (?!{any_of_many(_WORDS_THAT_EXTEND_DIGITS)}s?(?![a-z]))[a-z]{{2}})"
)
"""Digits that can only be a whole number, as in "30 days". Most numbers are such, and need no other parser."""

# An article that may mean "one": the "a" of "a week" or "a third".
ARTICLE_AS_ONE = re.compile(rf"an?(?= (?:{any_of([*DENOMINATORS, *_DURATIONS])}|business day|working day)\b)")
# The end of a text after which "a week" is a duration ("within a week") and not a rate ("$5 a week").
_BEFORE_DURATION = re.compile(
    r"\b(?:for|within|after|in|takes?|lasts?|about|over|than|to|least|most|is|nearly|roughly|around) $"
)
# "twice" or "doubled", but not the "double" of "double-check".
_MULTIPLE = re.compile(rf"{any_of(_MULTIPLES)}(?![a-z-])")
# "Once" as a frequency: "once a day", "once daily".
_ONCE = re.compile(rf"once(?= (?:(?:an?|per|each|every) {any_of(_DURATIONS)}|(?:dai|week|month|year)ly)\b)")
# The digits that contracts add to a number in words: the " (30)" of "thirty (30) days".
_REPEATED_IN_DIGITS = re.compile(r" ?\((\d{1,9})\)")
# The two digits of a Chinese discount, which have an implied point: 八五折 is 8.5 tenths of the price.
_CHINESE_DISCOUNT = re.compile(r"([一二三四五六七八九][一二三四五六七八九]|[1-9][1-9])(?=折)")

# A minus sign at the end of the text before a number.
_MINUS_SIGN = re.compile(
    r"(?:(?<![a-z\d%)+/-])-"  # "-", but not the hyphen of "3-5" or "+/-5"
    r"|\b(?<!or )(?:minus|negative) "  # "minus ", but not in "plus or minus 5"
    r"|(?<![胜正担])负|零下)$"  # 负 (minus) or 零下 (below zero)
)
_MINUS_ENDINGS = ("-", "minus ", "negative ", "负", "零下")
# A capitalised word before a number, in the text's own letter case: the "Python " of "Python 3.10".
_LABEL = re.compile(r"(?<![A-Za-z])([A-Z][A-Za-z]{0,15}) $")
# "More than" between a number and its unit: the 多 of 30多天, or the 个多 of 一个多月.
_CHINESE_MORE_THAN = re.compile(r"[多余]|个多(?=月|小时|星期)")
# A fraction after the unit: 一年半 or "a year and a half", or the tenths of 三成五 (35%).
_FRACTION_AFTER_UNIT = re.compile(r"(?P<half>半| and a half)|(?<=成)[一二三四五六七八九](?![个年月])")


def parse_amount(text: str, lowered: str, start: int) -> Quantity | None:
    """Return the amount or ordinal whose number begins at `start`, or None if there is none.

    The result begins earlier than `start` if a currency or a sign precedes the number.
    """
    before = lowered[max(0, start - 12) : start]
    currency = find_currency_before(before)
    quantity = (
        _parse_plain_number(lowered, start)
        or parse_ordinal(text, lowered, start)
        or parse_fraction(text, lowered, start)
        or _parse_number(text, lowered, start, after_currency=bool(currency))
    )
    if not quantity:
        return None
    if quantity.kind in (Kind.AMOUNT, Kind.UNREADABLE):
        _attach_unit(quantity, text, lowered)
    if quantity.kind is Kind.AMOUNT:
        _attach_currency_and_sign(quantity, before, currency)
    if not quantity.unit and not quantity.noun:
        _attach_label_and_noun(quantity, text, lowered)
    return discard_or_weaken_idiom(quantity, lowered, start)


def _parse_plain_number(lowered: str, start: int) -> Quantity | None:
    digits = PLAIN_NUMBER.match(lowered, start)
    if not digits:
        return None
    return Quantity(Kind.AMOUNT, start, digits.end(), value=Fraction(int(digits[0])), spelling=digits[0])


def _parse_number(text: str, lowered: str, start: int, after_currency: bool) -> Quantity | None:
    """Parse a numeral, or a word that stands for one, such as "twice" or the "a" of "within a week"."""
    multiple = _MULTIPLE.match(lowered, start)
    if multiple:
        value = Fraction(_MULTIPLES[multiple[0]])
        is_weak = multiple[0] in ("double", "triple")  # As in "a double room".
        return Quantity(Kind.AMOUNT, start, multiple.end(), value=value, unit=TIMES, in_words=True, is_weak=is_weak)
    once = _ONCE.match(lowered, start)
    if once:
        return Quantity(Kind.AMOUNT, start, once.end(), value=Fraction(1), unit=TIMES, in_words=True)
    article = ARTICLE_AS_ONE.match(lowered, start)
    if article:
        may_be_ordinal = lowered.startswith(" second", article.end())  # As in "for a second opinion".
        if may_be_ordinal or not _BEFORE_DURATION.search(lowered[max(0, start - 9) : start]):
            return None
        return Quantity(Kind.AMOUNT, start, article.end(), value=Fraction(1))
    discount = _CHINESE_DISCOUNT.match(lowered, start)
    if discount:
        return Quantity(Kind.AMOUNT, start, discount.end(), value=Fraction(parse_integer(discount[0]), 10))
    return _parse_numeral_as_quantity(text, lowered, start, after_currency)


def _parse_numeral_as_quantity(text: str, lowered: str, start: int, after_currency: bool) -> Quantity | None:
    numeral = parse_numeral(text, lowered, start, after_currency)
    if not numeral or numeral.end == start:
        return None
    quantity = Quantity(
        Kind.AMOUNT if numeral.is_readable else Kind.UNREADABLE,
        start,
        numeral.end,
        value=numeral.value,
        scale=numeral.scale,
        precision=numeral.precision,
        bound=Bound.LOWER if numeral.is_lower_bound else Bound.EXACT,
        spelling=numeral.spelling,
        in_words=not numeral.spelling,
    )
    if quantity.in_words:
        repeated = _REPEATED_IN_DIGITS.match(lowered, quantity.end)
        if repeated and int(repeated[1]) == quantity.value:
            quantity.end = repeated.end()
    return parse_out_of(quantity, text, lowered) or quantity


def _attach_unit(quantity: Quantity, text: str, lowered: str) -> None:
    """Extend the quantity over its unit, and over the "more than" or "and a half" that can stand next to a unit."""
    more_than = _CHINESE_MORE_THAN.match(lowered, quantity.end)
    if more_than:
        quantity.bound = Bound.LOWER
        quantity.end = more_than.end()
    elif lowered.startswith("个半", quantity.end):  # 一个半小时 is an hour and a half.
        quantity.value += HALF
        quantity.end += 2

    # The unit for months is 个月, which either of those has split in two.
    if lowered.startswith(("个多月", "个半月"), quantity.end - 2):
        quantity.unit = MONTH
        quantity.end += 1
        return
    if quantity.unit not in (None, SHARE):
        return
    found = find_unit_at(text, lowered, quantity.end)
    if not found:
        return
    quantity.unit, quantity.end = found

    if quantity.dimension in ("time", "share"):
        fraction = _FRACTION_AFTER_UNIT.match(lowered, quantity.end)
        if fraction:
            quantity.value += HALF if fraction["half"] else Fraction(parse_integer(fraction[0]), 10)
            quantity.end = fraction.end()
    if lowered[quantity.end - 1] == "日" and quantity.value.denominator == 1:
        _allow_day_of_month(quantity)  # 5日 is five days, or the fifth.


def _attach_currency_and_sign(amount: Quantity, before: str, currency: tuple[Unit, int] | None) -> None:
    """Extend the amount backwards over the currency and the minus sign that end the text `before` it."""
    has_minus_after_currency = False
    if currency:
        unit, length = currency
        has_minus_after_currency = before.endswith("-")  # "$-5"
        # After a currency, what looked like a unit of time or length is none, as in "a $5 day pass".
        if not amount.unit or amount.dimension in (unit.dimension, "time", "length"):
            amount.unit = unit
        amount.start -= length
        before = before[:-length]
    minus_sign = _MINUS_SIGN.search(before) if before.endswith(_MINUS_ENDINGS) else None
    if minus_sign:
        amount.start -= len(minus_sign[0])
    if minus_sign or has_minus_after_currency:
        amount.value = -amount.value


def _attach_label_and_noun(quantity: Quantity, text: str, lowered: str) -> None:
    """Give a number without a unit the name before it, the noun after it, and the day or year that it may be."""
    if quantity.spelling:
        label = _LABEL.search(text[max(0, quantity.start - 17) : quantity.start])
        if label:
            quantity.label = label[1].lower()
    if quantity.kind is Kind.ORDINAL or lowered.startswith("号", quantity.end):  # "5th" or 5号
        _allow_day_of_month(quantity)

    noun = find_noun_at(lowered, quantity.end)
    quantity.noun = noun.stem
    is_four_digits = quantity.spelling.isdecimal() and len(quantity.spelling) == quantity.end - quantity.start == 4
    if is_four_digits and int(quantity.value) in YEARS:
        quantity.dates = (DateTimeParts(year=int(quantity.value)),)  # "2025 results" counts no results.
    else:
        quantity.noun_is_certain = noun.is_certain
        quantity.end = noun.end


def _allow_day_of_month(quantity: Quantity) -> None:
    """Record that the quantity may also be a day of the month, if its value permits."""
    if 0 < quantity.value < 32:
        quantity.dates = (DateTimeParts(day=int(quantity.value)),)
