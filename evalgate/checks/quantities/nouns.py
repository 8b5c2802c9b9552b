"""Finds what a number without a unit counts, so that "3 seats" is not taken to support "3 servers".

In English that is the first plural in the next three words, or else the next word. In Chinese it is the measure word,
such as 台 (for machines).

>>> find_noun_at("3 spare seats", 1)
CountedNoun(stem='seat', is_certain=True, end=13)
"""

import re
from typing import NamedTuple

from evalgate.checks.quantities.alternation import any_of
from evalgate.checks.quantities.english_numerals import CARDINALS

GENERIC_MEASURE_WORD = "个"
"""This Chinese measure word goes with almost any noun, so by itself it does not say what is counted."""

_MEASURE_WORDS = """人次 人 名 位 个 家 件 次 起 台 辆 架 艘 条 项 份 张 本 篇 座 所 户 套 只 场 例 种 类 届 层 批 间
    部 支 笔 款 枚 颗 轮 字 页 级 分 章 期 代 楼"""
# A Chinese measure word after a number: the 台 of 3台.
_MEASURE_WORD = re.compile(rf" ?({any_of(_MEASURE_WORDS.split())})")
# The generic measure word with a noun of two characters: the 个城市 (cities) of 3个城市.
_GENERIC_MEASURE_AND_NOUN = re.compile(r" ?个(?![的和或及以左])[\u4e00-\u9fff]{2}(?<![的和或及在是])")

_NON_NOUNS = """a an the of in on at to for from by with and or but as is are was were be been has have had do does
    will would can could may might must should that which who when where while if than then this these those it its
    they their we our you your he his she her not no per each every about after before between over under into up out
    so also only plus versus across unless thus us cannot"""
# The search for a noun stops at any of these, as in "3 of the seats".
_FUNCTION_WORDS = frozenset(_NON_NOUNS.split())
_IRREGULAR_PLURALS = {"people": "person", "children": "child", "men": "man", "women": "woman", "staff": "staff"}
# Up to three words after a number: " spare seats", "-seat plan".
_NEXT_WORDS = re.compile(r"(?:(?: ?- ?| )[a-z]{1,24}(?![a-z\d])){1,3}")
_WORD = re.compile(r"[a-z]+")


class CountedNoun(NamedTuple):
    """What a number counts."""

    stem: str
    """It is empty if no noun was found."""
    is_certain: bool
    """Whether this is a plural or a specific measure word, and not only the word that comes next."""
    end: int
    """Where the quantity ends. An English word that is only a guess is left out of it."""


def find_noun_at(lowered: str, position: int) -> CountedNoun:
    """Return what is counted by the number that ends at `position` of a lower-case text."""
    generic = _GENERIC_MEASURE_AND_NOUN.match(lowered, position)
    if generic:
        return CountedNoun(generic[0].strip(), is_certain=False, end=generic.end())
    measure = _MEASURE_WORD.match(lowered, position)
    if measure:
        stem = "人" if measure[1] in ("名", "位") else measure[1]  # All three count people.
        return CountedNoun(stem, is_certain=stem != GENERIC_MEASURE_WORD, end=measure.end())
    return _find_english_noun(lowered, position)


def _find_english_noun(lowered: str, position: int) -> CountedNoun:
    next_words = _NEXT_WORDS.match(lowered, position)
    if not next_words:
        return CountedNoun("", is_certain=False, end=position)
    first_word = ""
    for match in _WORD.finditer(lowered, position, next_words.end()):
        word = match[0]
        if word in _FUNCTION_WORDS or word in CARDINALS:  # As in "one tablet three times" or "first six months".
            break
        if word in _IRREGULAR_PLURALS:
            return CountedNoun(_IRREGULAR_PLURALS[word], is_certain=True, end=match.end())
        if word.endswith("s") and not word.endswith(("ss", "us", "is")):
            return CountedNoun(_stem(word[:-1]), is_certain=True, end=match.end())
        first_word = first_word or word
    return CountedNoun(_stem(first_word), is_certain=False, end=position)


def _stem(word: str) -> str:
    """Return a stem that is the same for "copy" and "copie(s)", and for "box" and "boxe(s)"."""
    return word.rstrip("eiy") or word
