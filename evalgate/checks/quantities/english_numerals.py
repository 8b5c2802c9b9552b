"""Parses a number that is spelled out in lower-case English words.

>>> parse_english_numeral("two hundred and fifty seats", 0).value
Fraction(250, 1)
"""

import re
from fractions import Fraction

from evalgate.checks.quantities.alternation import any_of
from evalgate.checks.quantities.quantity import Numeral

_BELOW_TWENTY = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS_BELOW_TWENTY = """
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth
"""

CARDINALS = {word: value for value, word in enumerate(_BELOW_TWENTY.split())}
"""The value of each one-word number below a hundred: "twelve" is 12, and "forty" is 40."""
CARDINALS |= {word: tens * 10 for tens, word in enumerate(_TENS.split(), 2)}


def _build_ordinals() -> dict[str, int]:
    words = _ORDINALS_BELOW_TWENTY.split()
    ordinals = {word: value for value, word in enumerate(words, 1)}
    for tens in _TENS.split():
        ordinals[tens.removesuffix("y") + "ieth"] = CARDINALS[tens]
    for tens in _TENS.split():
        for word in words[:9]:
            value = CARDINALS[tens] + ordinals[word]
            ordinals[f"{tens}-{word}"] = value
            if word != "second":  # "A thirty second delay" is a duration.
                ordinals[f"{tens} {word}"] = value
    return ordinals


ORDINALS = _build_ordinals()
"""The value of each ordinal below a hundred: "twenty-first" is 21."""

SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "lakh": 10**5,
    "million": 10**6,
    "crore": 10**7,
    "billion": 10**9,
    "trillion": 10**12,
}
"""The words that multiply the number before them, as in "two dozen"."""

# A scale word after a number: " million", "-thousand".
SCALE_WORD = re.compile(rf"[ -]?({any_of(SCALES)})s?(?![a-z])")
# The end of "two and a half" or "2-and-a-half".
AND_A_HALF = re.compile(r"[ -]and[ -]a[ -]half")
# The next word of a number, with an "and" before it if there is one: "two", " hundred", " and fifty".
_NEXT_WORD = re.compile(rf"(?:[ -](and )?)?({any_of([*CARDINALS, *SCALES])})(?![a-z])")
# Spoken decimals: " point two five".
_DECIMALS = re.compile(rf" point((?: {any_of(_BELOW_TWENTY.split()[:10])}(?![a-z])){{1,8}})")


def parse_english_numeral(lowered: str, start: int) -> Numeral | None:
    """Return the number whose words begin at `start`, or None if none does.

    The number ends before the first word that cannot continue it, so "two three" gives 2.
    """
    total = 0  # The finished groups: 2,000 once "two thousand" has been read.
    group = Fraction(0)  # What has been read since: 250 after "two thousand two hundred and fifty".
    scale = 1
    cardinal_limit = 100  # The next cardinal must be smaller: "twenty" can take "five", but "five" can take none.
    scale_limit = 10**15  # The next scale must be smaller: "million" can be followed by "thousand".
    end = start
    while match := _NEXT_WORD.match(lowered, end):
        follows_and, word = match.groups()
        is_next_scale = word in SCALES and not follows_and and SCALES[word] < scale_limit
        if is_next_scale and (SCALES[word] > 100 or group < 100):
            scale = SCALES[word]
            if not group and not total:
                group = Fraction(1)  # "Hundred" alone is one hundred.
            group *= scale
            cardinal_limit = 100
            if scale > 100:
                total += int(group)
                group = Fraction(0)
                scale_limit = scale
        elif word in CARDINALS and CARDINALS[word] < cardinal_limit:
            if follows_and and not _continues_after_and(lowered, match.end(), scale):
                break
            group += CARDINALS[word]
            scale = 1
            cardinal_limit = 10 if CARDINALS[word] >= 20 else 0
        else:
            break
        end = match.end()
        if cardinal_limit == 0:
            fraction, end = _parse_fractional_part(lowered, end)
            group += fraction
    if end == start:
        return None
    return Numeral(total + group, end, scale, precision=Fraction(scale))


def _continues_after_and(lowered: str, word_end: int, scale: int) -> bool:
    """Return whether the word after an "and" belongs to the number before, whose last word has this `scale`.

    It does in "one hundred and two". It does not in "one and two", or in "between one hundred and two hundred".
    """
    if scale == 1:
        return False
    next_scale = SCALE_WORD.match(lowered, word_end)
    return not next_scale or SCALES[next_scale[1]] != scale


def _parse_fractional_part(lowered: str, start: int) -> tuple[Fraction, int]:
    """Return the value and the end of " point two five" or " and a half" at `start`, or else 0 and `start`."""
    decimals = _DECIMALS.match(lowered, start)
    if decimals:
        digits = "".join(str(CARDINALS[word]) for word in decimals[1].split())
        return Fraction(f"0.{digits}"), decimals.end()
    half = AND_A_HALF.match(lowered, start)
    if half:
        return Fraction(1, 2), half.end()
    return Fraction(0), start
