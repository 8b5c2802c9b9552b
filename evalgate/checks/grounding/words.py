"""Measures how much of a claim's wording is in its sources.

Only content words count. Numbers are left out here, because `quantities` compares them in any spelling. Chinese has no
spaces, so a character counts as found if the source has it beside one of the same neighbours.

>>> source = collect_source_terms("We pay refunds within 5 working days.")
>>> measure_overlap("Refunds are paid in five days, by cheque.", source)
Overlap(found=3.0, total=4.0, missing=('cheque',))
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from evalgate.checks.best_passage import extract_terms
from evalgate.checks.phrases.inflection import find_irregular_base
from evalgate.checks.phrases.normalising import CHINESE_RANGE, expand_contractions, fold_text, to_visible_text
from evalgate.checks.phrases.word_lists import any_pattern, word_set

# Words that join or frame a statement, beyond the stop words of `best_passage`. Denials are compared separately.
_FUNCTION_WORDS = word_set("""
    i me my we us he him her them do but so then however although though while whereas because since therefore thus
    hence additionally furthermore moreover overall finally first next instead whether here where why how all both
    either very just quite really actually typically generally usually often specifically could might shall ll re ve d m
    no nor never neither according based source sources document documents passage passages text context provided
    example examples include includes included including following like well etc sure certainly course
""")
_NUMBER_WORDS = word_set("""
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion percent
""")
# Chinese words that only join or frame a statement, then particles, pronouns, negators and numerals.
_CHINESE_FUNCTION_WORD = re.compile(
    any_pattern("""
        根据(?:资料|文档|原文|材料)? 我们 你们 他们 它们 可以 能够 需要 因此 所以 但是 然而 此外 另外 而且 并且 以及
        或者 如果 因为 通常 一般 进行 已经 没有 无法
        会(?![员议计]) 在(?!线) (?<![申邀])请(?!求) 个(?!人) (?<![功性智技])能(?![力源量]) (?<![退归偿返])还(?!款)
        [的了是和与及或也都就而且并被把将于之其这那您你我他她它吗呢吧啊不未]
        [零一二两三四五六七八九十百千万亿]
    """)
)
# A run of Chinese characters (group 1), or else a word in letters.
_TOKEN = re.compile(rf"([{CHINESE_RANGE}]+)|[^\W\d_{CHINESE_RANGE}]+")
# An ending that a five-letter stem does not cut off a short word: "pay(ing)", "us(ed)", "us(e)", "cit(ies)".
_ENDING = re.compile(r"(?<=\w\w)(?:ie[sd]|ing|e[sd]|[esy])$")
_DOUBLED_LAST_LETTER = re.compile(r"(.)\1$")
_CHINESE_CHARACTER_WEIGHT = 0.5
"""Most Chinese words have two characters."""


class Overlap(NamedTuple):
    """How much of a claim's wording its sources have."""

    found: float
    total: float
    """`found` and `total` count words, of which a Chinese character is half of one."""
    missing: tuple[str, ...]
    """The claim's words that the sources lack, in order."""

    @property
    def share(self) -> float:
        """Return the share of the claim's words that were found."""
        return self.found / self.total

    def is_enough(self, min_share: float) -> bool:
        """Return whether this share was found, and more than the subject alone of a claim as short as "Tea is free"."""
        return self.share >= min_share and (self.found > 1 or not self.missing)


def normalize(text: str) -> str:
    """Return a text in lower case, without markup and accents, and with "can't" written out."""
    return expand_contractions(fold_text(to_visible_text(text)))


def list_content_terms(normalized: str) -> list[str]:
    """Return, in order, the stems of a text's content words and each pair of neighbouring Chinese characters."""
    terms = []
    for word, is_chinese in _split_content_words(normalized):
        terms += [first + second for first, second in pairwise(word)] if is_chinese else [_stem(word)]
    return terms


def extract_content_terms(normalized: str) -> frozenset[str]:
    """Return the terms of `list_content_terms` as a set."""
    return frozenset(list_content_terms(normalized))


def has_content(text: str) -> bool:
    """Return whether a text has any content word."""
    return any(_split_content_words(normalize(text)))


@lru_cache(maxsize=256)
def collect_source_terms(text: str) -> frozenset[str]:
    """Return the terms by which a claim's words are found in a source."""
    normalized = normalize(text)
    # A claim may keep a character that counts as a function word here, and the other way round.
    return extract_content_terms(normalized) | extract_terms(normalized)


def measure_overlap(claim: str, source_terms: frozenset[str]) -> Overlap | None:
    """Return how many of a claim's content words are among the terms, or None if it has no such words."""
    found_weight = 0.0
    total_weight = 0.0
    missing: list[str] = []
    for word, is_chinese in dict.fromkeys(_split_content_words(normalize(claim))):
        if is_chinese:
            absent = _find_absent_characters(word, source_terms)
            total_weight += len(word) * _CHINESE_CHARACTER_WEIGHT
            found_weight += (len(word) - sum(map(len, absent))) * _CHINESE_CHARACTER_WEIGHT
            missing += absent
            continue
        total_weight += 1
        if _stem(word) in source_terms:
            found_weight += 1
        else:
            missing.append(word)
    return Overlap(found_weight, total_weight, tuple(missing)) if total_weight else None


def _split_content_words(normalized: str) -> Iterator[tuple[str, bool]]:
    """Yield each content word, or run of at least two Chinese characters, and whether it is Chinese."""
    for token in _TOKEN.finditer(_CHINESE_FUNCTION_WORD.sub(" ", normalized)):
        word = token[0]
        if token[1]:
            if len(word) > 1:
                yield word, True
        elif word not in _FUNCTION_WORDS and word not in _NUMBER_WORDS and _stem(word):
            yield word, False


@lru_cache(maxsize=16384)
def _stem(word: str) -> str:
    """Return the stem that "pay", "paid" and "paying" share, or an empty string for a stop word."""
    base = find_irregular_base(word)
    terms = extract_terms(base)
    if not terms or not extract_terms(word) or base in _FUNCTION_WORDS:
        return ""
    shortened = _DOUBLED_LAST_LETTER.sub(r"\1", _ENDING.sub("", base))
    return min(extract_terms(shortened), default=shortened)


def _find_absent_characters(run: str, source_terms: frozenset[str]) -> list[str]:
    """Return the pieces of a run of Chinese in which no character is part of a pair that the source has."""
    characters = list(run)
    for start in range(len(run) - 1):
        if run[start : start + 2] in source_terms:
            characters[start : start + 2] = "  "
    return "".join(characters).split()
