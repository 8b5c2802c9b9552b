"""Parses a bare number, whether it is written in digits, in English words or in Chinese characters.

Digits are parsed here, and words by `english_numerals` and `chinese_numerals`. Signs and units are left to `amounts`.

>>> parse_numeral("1.2bn users", "1.2bn users", 0).value
Fraction(1200000000, 1)
"""

import re
from fractions import Fraction

from evalgate.checks.quantities import chinese_numerals
from evalgate.checks.quantities.alternation import any_of
from evalgate.checks.quantities.chinese_numerals import CHINESE_NUMERALS, CHINESE_SCALE, parse_chinese_numeral
from evalgate.checks.quantities.english_numerals import (
    AND_A_HALF,
    CARDINALS,
    ORDINALS,
    SCALE_WORD,
    SCALES,
    parse_english_numeral,
)
from evalgate.checks.quantities.quantity import Numeral

_WORD_VALUES = CARDINALS | ORDINALS
_LARGEST_SCALE = SCALES["trillion"]
# The abbreviations of scales, as in "10k" or "$3bn".
SCALE_ABBREVIATIONS = {
    "k": 10**3,
    **dict.fromkeys(["m", "mm", "mn", "mln"], 10**6),
    **dict.fromkeys(["b", "bn", "bln"], 10**9),
    **dict.fromkeys(["t", "tn"], 10**12),
}

# A number in digits.
_DIGITS = re.compile(
    r"(?:\d{1,3}(?:,\d{3}){1,8}"  # 1,250,000
    r"|\d{1,2}(?:,\d\d){1,3},\d{3}"  # 12,50,000, as written in India
    r"|[1-9]\d{0,2}(?: \d{3}){0,4} 000"  # 1 250 000
    r"|\d{1,24})(?!\d)"  # 1250000
    r"(?:\.\d{1,24})?"  # Any of those may have decimals.
    r"|\.\d{1,24}"  # .5
)
# A power of ten after digits: "e-3", " × 10^6".
_EXPONENT = re.compile(r"(?:e| ?[x×] ?10\^)([-+]?\d\d?)(?![\da-z])")
# An abbreviated scale after digits: "k", " bn", but not the "m" of "m²".
_SCALE_ABBREVIATION = re.compile(rf" ?({any_of(SCALE_ABBREVIATIONS)})(?![a-z\d²])")
# Things that are often counted in millions, such as the " users" of "5m users".
_COUNTED_IN_MILLIONS = re.compile(
    r" (?:people|(?:user|customer|resident|visitor|subscriber|view|download|dollar|euro|pound)s)\b"
)


def parse_numeral(text: str, lowered: str, start: int, after_currency: bool = False) -> Numeral | None:
    """Return the number that begins at `start`, or None if none does.

    `lowered` is `text` in lower case. After a currency sign, "m" is a million and not a metre.
    """
    digits = _DIGITS.match(lowered, start)
    if digits:
        return _parse_digits(text, lowered, digits, after_currency)
    if lowered[start : start + 1].isascii():
        return parse_english_numeral(lowered, start)
    if lowered[start] in CHINESE_NUMERALS:
        return parse_chinese_numeral(lowered, start)
    return None


def parse_integer(written: str) -> int:
    """Return the value of a string that is known to be one whole number: "12", "12th", "twelfth", 十二 or 二〇二六."""
    if written[0].isdecimal():
        return int(written.rstrip("stndrh"))  # The letters of "st", "nd", "rd" and "th".
    if written.isascii():
        return _WORD_VALUES[written]
    if all(character in chinese_numerals.DIGITS for character in written):
        return chinese_numerals.parse_digit_sequence(written)
    return int(parse_chinese_numeral(written, 0).value)


def _parse_digits(text: str, lowered: str, digits: re.Match[str], after_currency: bool) -> Numeral:
    """Return the number that begins with these digits, including any exponent or scale after them."""
    spelling = digits[0].replace(",", "").replace(" ", "")
    decimal_places = len(spelling.partition(".")[2])
    precision = Fraction(1, 10**decimal_places)
    value = Fraction(int(spelling.replace(".", "")), 10**decimal_places)
    end = digits.end()

    exponent = _EXPONENT.match(lowered, end)
    if exponent:
        return Numeral(value * Fraction(10) ** int(exponent[1]), exponent.end(), spelling=spelling + exponent[0])
    if CHINESE_SCALE.match(lowered, end):
        numeral = parse_chinese_numeral(lowered, end, leading_value=value)
        return numeral._replace(spelling=spelling, precision=precision * numeral.scale)

    half = AND_A_HALF.match(lowered, end)
    if half:
        value += Fraction(1, 2)
        end = half.end()
    scale = 1
    abbreviation = _SCALE_ABBREVIATION.match(lowered, end)
    if abbreviation and (after_currency or _means_scale(text, abbreviation)):
        scale = SCALE_ABBREVIATIONS[abbreviation[1]]
        end = abbreviation.end()
    while scale < _LARGEST_SCALE:
        word = SCALE_WORD.match(lowered, end)
        if not word:
            break
        scale *= SCALES[word[1]]
        end = word.end()
    return Numeral(value * scale, end, scale, precision * scale, spelling)


def _means_scale(text: str, abbreviation: re.Match[str]) -> bool:
    """Return whether letters after a number are a scale: "5m" is a length, but "5M" and "5m users" are millions."""
    written = text[abbreviation.start() : abbreviation.end()]
    if written in ("k", "K", "M", "B") or written.strip().lower() in ("mn", "mln", "bn", "bln", "tn"):
        return True
    return written in ("m", " k") and bool(_COUNTED_IN_MILLIONS.match(abbreviation.string, abbreviation.end()))
