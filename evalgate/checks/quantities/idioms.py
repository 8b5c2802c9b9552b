"""Tells numbers that are spelled out from ordinary words that contain them.

"No one" and 十分 (very) are no quantities at all. The "one" of "one way to do it" is probably none, so it is marked as
weak: it then matters only if a source counts the same thing. "One day" and "the limit is one" are quantities.
"""

import re

from evalgate.checks.quantities.chinese_numerals import CHINESE_NUMERALS
from evalgate.checks.quantities.quantity import Kind, Quantity

# "One" as a pronoun: "which one?", "no one", "one of".
_ONE_AS_PRONOUN = re.compile(
    r"\b(?:no|any|which|this|that|the|each|every) one(?! [a-z-])|\bno one|\bone (?:of|another)\b"
)
# "One" or "zero" as the value that a clause ends with: "the limit is one."
_STATED_AS_VALUE = re.compile(r"\b(?:is|was|are|to|of|only|exactly) (?:one|zero)(?:[.,;]|$)")

# Words that look like numbers: very, Baidu, extremely, all the schools, by all means, in case.
_CHINESE_IDIOMS = ("十分", "百度", "万分", "百家", "千万", "万一")
# 一 (one) before a unit, where it often measures nothing: 一度 (once), 一起 (together), 一年一 (annual).
_ONE_WITH_FALSE_UNIT = re.compile(r"一(?:[度成日周天米分起]|年一)")
# Of those, these do measure as a rule: one day, one week, one tenth.
_ONE_WITH_REAL_UNIT = ("一天", "一周", "一成")
# A character that forms a word with the 一 after it: 统一 (unified), 唯一 (only), 每一 (each).
_FORMS_WORD_WITH_ONE = re.compile(r"[统唯同每这那之逐单专万某另任新]$")
# What follows the first number of a range or a pair: the 到五 (to five) of 三到五天.
_NEXT_NUMBER = re.compile(rf"[到至或~-][{CHINESE_NUMERALS}\d]")
_LONGEST_IDIOM = 8


def discard_or_weaken_idiom(quantity: Quantity, lowered: str, start: int) -> Quantity | None:
    """Return None if the quantity is really an ordinary word. Otherwise return it, marked as weak if it may be one.

    `start` is where its number begins in `lowered`, the text in lower case.
    """
    if not quantity.in_words or quantity.kind is Kind.ORDINAL:
        return quantity
    if lowered[start].isascii():
        return _screen_english(quantity, lowered, start)
    return _screen_chinese(quantity, lowered, start)


def _screen_english(quantity: Quantity, lowered: str, start: int) -> Quantity | None:
    context = lowered[max(0, start - 8) : start + 12]
    if quantity.value in (0, 1) and not quantity.unit and not _STATED_AS_VALUE.search(context):
        quantity.is_weak = True
    if quantity.is_weak and _ONE_AS_PRONOUN.search(context):
        return None
    return quantity


def _screen_chinese(quantity: Quantity, lowered: str, start: int) -> Quantity | None:
    written = lowered[start : quantity.end]
    previous_character = lowered[start - 1 : start]
    ends_clause = lowered[quantity.end : quantity.end + 1] in ("", "。", "，", ";")
    if previous_character in ("是", "为", "达", "过") and ends_clause:
        return quantity  # It is stated as a value, as in 答案是三。 (The answer is three.)

    if quantity.value == 1:
        is_inside_word = bool(_FORMS_WORD_WITH_ONE.search(previous_character))
        if not quantity.unit or _ONE_WITH_FALSE_UNIT.match(lowered, start):
            quantity.is_weak = is_inside_word or written not in _ONE_WITH_REAL_UNIT
        elif is_inside_word:
            return None
    is_weekday = lowered[max(0, start - 2) : start].endswith(("周", "星期"))  # 周三 is Wednesday.
    if written in _CHINESE_IDIOMS or is_weekday:
        return None

    if quantity.unit or quantity.noun or len(written) > _LONGEST_IDIOM or _NEXT_NUMBER.match(lowered, quantity.end):
        return quantity
    # A lone numeral that counts nothing is mostly part of a name, such as 三星 (Samsung).
    is_compound_number = quantity.kind is Kind.AMOUNT and len(written) > 1 and quantity.value > 9
    return quantity if is_compound_number else None
