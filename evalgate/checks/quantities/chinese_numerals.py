"""Parses a number that is written in Chinese characters.

A number is a series of terms, each a digit times a scale: 三千五百 is 3 × 1,000 + 5 × 100. A larger scale multiplies
all the smaller terms before it, so 三千五百万 is 3,500 × 10,000.

>>> parse_chinese_numeral("三千五百万元", 0).value
Fraction(35000000, 1)
"""

import re
from fractions import Fraction
from typing import NamedTuple

from evalgate.checks.quantities.quantity import Numeral

DIGITS = {character: value for value, character in enumerate("零一二三四五六七八九")}
"""The value of each digit, in its everyday form (三 is 3) and in the form used on cheques (叁 is 3)."""
DIGITS |= {character: value for value, character in enumerate("〇壹贰叁肆伍陆柒捌玖")}
DIGITS["两"] = 2

_SCALES = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000, "万": 10**4, "亿": 10**8}

CHINESE_NUMERALS = "".join([*DIGITS, *_SCALES])
"""Every character with which a number can begin."""

_MAX_LENGTH = 40

# A scale, with 多 or 余 (more than) before it if there is one: 万, 多万.
CHINESE_SCALE = re.compile(
    r" ?([多余])?"
    r"((?:[十拾百佰万亿]|[千仟](?![克米瓦卡焦帕伏]))"  # In 千克 (kilogram), 千 is part of the unit.
    r"(?!分[之点比]))"  # In 百分之 (percent), 百 is a denominator.
)
# A digit, or the Arabic digits inside a number, such as the 5000 of 3万5000.
_DIGIT = re.compile(rf"[{''.join(DIGITS)}]|\d{{1,4}}(?![\d.])")
# Decimals, such as 点五 (point five), but not the minutes of a time, as in 三点五十 (3:50).
_DECIMALS = re.compile(r"点([零〇一二三四五六七八九]{1,8})(?![十刻]|分(?!钟))")


def parse_chinese_numeral(lowered: str, start: int, leading_value: Fraction | None = None) -> Numeral:
    """Return the number that begins at `start`. If none does, the result ends at `start`.

    `leading_value` is a number in Arabic digits that the scale at `start` multiplies, such as the 2.5 of 2.5万.
    """
    builder = _NumeralBuilder(leading_value)
    end = start
    while end - start < _MAX_LENGTH:
        match = builder.consume_next(lowered, end)
        if not match:
            break
        end = match.end()
    return builder.build(end)


def parse_digit_sequence(characters: str) -> int:
    """Return the value of digits that are written without scales: 二〇二六 is 2026."""
    return int("".join(str(DIGITS[character]) for character in characters))


class _Term(NamedTuple):
    """One addend of a number: 三千 has the value 3,000 and the scale 1,000."""

    value: Fraction
    scale: int


class _NumeralBuilder:
    """Adds up a number from its digits and scales, from left to right."""

    def __init__(self, leading_value: Fraction | None) -> None:
        self._terms: list[_Term] = []
        self._pending = leading_value  # The digit that waits for a scale.
        self._last_digit = ""
        self._pending_is_units = False  # After a zero or decimals: 一百零五 is 105, whereas 一百五 is 150.
        self._scale = 1
        self._is_lower_bound = False
        self._is_readable = True

    def consume_next(self, lowered: str, position: int) -> re.Match[str] | None:
        """Take in the scale, digit or decimals at `position` and return its match, or None if the number has ended."""
        has_begun = bool(self._terms) or self._pending is not None
        scale = CHINESE_SCALE.match(lowered, position)
        if scale and (has_begun or not scale[1]):
            self._add_scale(_SCALES[scale[2]])
            self._is_lower_bound |= bool(scale[1])
            return scale

        follows_scale = bool(self._terms) and self._pending is None
        digit = _DIGIT.match(lowered, position)
        if digit and (digit[0] in DIGITS or follows_scale):
            self._add_digit(digit[0])
            return digit

        decimals = _DECIMALS.match(lowered, position)
        if decimals and (self._pending is not None or self._scale == 10):
            fraction = Fraction(parse_digit_sequence(decimals[1]), 10 ** len(decimals[1]))
            self._pending = (self._pending or 0) + fraction
            self._pending_is_units = True
            return decimals
        return None

    def build(self, end: int) -> Numeral:
        """Return the number that has been taken in."""
        remainder = self._pending or Fraction(0)
        if remainder and self._terms and not self._pending_is_units and len(self._last_digit) == 1:
            remainder *= self._terms[-1].scale // 10  # The last scale is implied: 两万五 is 25,000.
        value = sum((term.value for term in self._terms), remainder)
        scale = 1 if remainder else self._scale
        return Numeral(
            value, end, scale, Fraction(scale), is_lower_bound=self._is_lower_bound, is_readable=self._is_readable
        )

    def _add_scale(self, scale: int) -> None:
        terms = self._terms
        self._scale = scale
        if terms and self._pending is None and terms[-1].scale < scale:
            self._scale *= terms[-1].scale  # Two scales in a row act as one: 千万 is ten million.

        multiplier = self._pending or Fraction(0)
        while terms and terms[-1].scale < scale:
            multiplier += terms.pop().value
        if not multiplier and self._pending is None:
            multiplier = Fraction(1)  # 十 alone is one ten.
        if terms and terms[-1].scale == scale:
            self._is_readable = False  # 三百五百 is "three or five hundred".
        terms.append(_Term(multiplier * scale, scale))
        self._pending = None
        self._pending_is_units = False

    def _add_digit(self, written: str) -> None:
        value = DIGITS[written] if written in DIGITS else int(written)
        if self._pending:
            self._is_readable = False  # 三四 is "three or four".
        if value == 0:
            self._pending_is_units = True
        self._pending = Fraction(value)
        self._last_digit = written
