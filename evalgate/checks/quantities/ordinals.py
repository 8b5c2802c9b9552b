"""Parses a rank, such as "3rd", "third" or 第三, or a quarter of the year, such as "Q3".

>>> parse_ordinal("the 21st", "the 21st", 4).value
Fraction(21, 1)
"""

import re
from fractions import Fraction

from evalgate.checks.quantities.alternation import any_of
from evalgate.checks.quantities.english_numerals import ORDINALS
from evalgate.checks.quantities.numerals import parse_integer, parse_numeral
from evalgate.checks.quantities.quantity import Kind, Quantity

# A quarter of the year: "q3", 三季度.
QUARTER = re.compile(r"q([1-4])(?![a-z\d])|([一二三四1-4])季度")
# "21st"
_ORDINAL_IN_DIGITS = re.compile(r"(\d{1,6})(?:st|nd|rd|th)(?![a-z])")
# "twenty-first"
_ORDINAL_WORD = re.compile(rf"{any_of(ORDINALS)}(?![a-z])")
# The end of a text that leads to a real rank: "ranked ", "finished ", 排名第.
_BEFORE_RANK = re.compile(r"(?:\b(?:rank(?:s|ed)?|came|finished|placed) |(?:排名|名列|位[居列]|排在?)第)$")
_CHINESE_ORDINAL_PREFIX = "第"


def parse_ordinal(text: str, lowered: str, start: int) -> Quantity | None:
    """Return the ordinal whose number begins at `start`, or None. `lowered` is `text` in lower case.

    "First", "second" and "third" mostly put the points of an argument in order. So they are marked as weak, which
    means probably no quantity, unless they rank something or name a quarter.
    """
    quarter = QUARTER.match(lowered, start)
    if quarter:
        value = Fraction(parse_integer(quarter[1] or quarter[2]))
        return Quantity(Kind.ORDINAL, start, quarter.end(), value=value, noun="quarter")
    digits = _ORDINAL_IN_DIGITS.match(lowered, start)
    if digits:
        return Quantity(Kind.ORDINAL, start, digits.end(), value=Fraction(digits[1]))

    before = lowered[max(0, start - 12) : start]
    ordinal = _parse_english_word(lowered, start)
    if not ordinal and before.rstrip().endswith(_CHINESE_ORDINAL_PREFIX):
        ordinal = _parse_after_chinese_prefix(text, lowered, start)
    if ordinal and ordinal.in_words and ordinal.value <= 3:
        names_quarter = lowered.startswith((" quarter", "-quarter"), ordinal.end)
        ordinal.is_weak = not names_quarter and not _BEFORE_RANK.search(before)
    return ordinal


def _parse_english_word(lowered: str, start: int) -> Quantity | None:
    word = _ORDINAL_WORD.match(lowered, start)
    if not word:
        return None
    return Quantity(Kind.ORDINAL, start, word.end(), value=Fraction(ORDINALS[word[0]]), in_words=True)


def _parse_after_chinese_prefix(text: str, lowered: str, start: int) -> Quantity | None:
    numeral = parse_numeral(text, lowered, start)
    if not numeral:
        return None
    prefix_start = lowered.rindex(_CHINESE_ORDINAL_PREFIX, 0, start)
    return Quantity(Kind.ORDINAL, prefix_start, numeral.end, value=numeral.value, in_words=not numeral.spelling)
