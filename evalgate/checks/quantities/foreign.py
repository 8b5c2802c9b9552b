"""Compares numbers in a language other than English or Chinese, whose units and bounds cannot be read.

Only the same digits among the same words pass. Other digits before the same word fail. All else is left to a person.

>>> source = WordedNumbers("die frist beträgt 3 monate.")
>>> source.match("die frist beträgt 3 wochen.", 18, 19).support.name
'DOUBTFUL'
"""

import re
from collections import defaultdict
from typing import NamedTuple

from evalgate.checks.phrases.word_lists import split_ascii_words, word_set
from evalgate.checks.quantities.quantity import Kind, Quantity
from evalgate.checks.quantities.support import SAME, Match, Support

# Frequent English words that other languages hardly have.
_ENGLISH_WORDS = word_set("""
    the and are were be been that this these those it its with from by at or not you your our they their can would
    should may has have does which what when how there if than then about into more all any each after before within
    only up days hours weeks months years costs takes
""")
_MIN_ENGLISH_SHARE = 0.08
_WORD = re.compile(r"[^\W\d_]+")
_CHINESE = re.compile("[\u3400-\u9fff]")
_ACCENTED_WORD = re.compile(r"(?<![^\W\d_])[a-z]*[ß-öø-ž]")
_SAMPLE_LENGTH = 4000

_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_TOKEN = re.compile(r"[^\W\d_]+|[$€£¥%‰°<>≤≥+/-]")
# Where a phrase ends. The point of "5. März" is not such a place, so the text after a number is searched past it.
_BREAK = re.compile(r"[.,;:!?|()。、，\d]")
_REACH = 40
_WORDS_BEFORE = 2
_WORDS_AFTER = 3
_MAX_PHRASES_PER_NUMBER = 200
_CANNOT_READ = (
    "cannot be compared, because the text is neither English nor Chinese, and the source words it differently"
)


def is_english_or_chinese(lowered: str) -> bool:
    """Return whether a text shows that it is in one of the two languages. A few words may show nothing."""
    sample = lowered[:_SAMPLE_LENGTH]
    if sample.isascii():
        words = split_ascii_words(sample)
    elif _CHINESE.search(sample) and not re.search("[\u3041-\u30fa\uac00-\ud7a3]", sample):
        return True
    else:
        words = _WORD.findall(sample)
    english_count = sum(map(_ENGLISH_WORDS.__contains__, words))
    return english_count > len(words) * _MIN_ENGLISH_SHARE


def is_foreign(text: str) -> bool:
    """Return whether most of a text is plainly in another language. Ask `is_english_or_chinese` first: it is faster."""
    from evalgate.checks.phrases.language import find_foreign_sentences

    sample = text[:_SAMPLE_LENGTH]
    if _ACCENTED_WORD.search(sample) and _ENGLISH_WORDS.isdisjoint(_WORD.findall(sample.lower())):
        return True
    return sum(map(len, find_foreign_sentences(sample))) * 2 > len(sample)


class _Phrase(NamedTuple):
    """A number with the words on either side of it."""

    before: tuple[str, ...]
    digits: str
    after: tuple[str, ...]


class WordedNumbers:
    """The numbers of a source's lower-case text, each with the words around it."""

    def __init__(self, lowered: str) -> None:
        self._phrases: set[_Phrase] = set()
        self._by_digits: dict[str, list[_Phrase]] = defaultdict(list)
        self._by_next_word: dict[str, _Phrase] = {}
        for number in _DIGITS.finditer(lowered):
            phrase = _read_phrase(lowered, number)
            self._phrases.add(phrase)
            same_digits = self._by_digits[_without_separators(phrase.digits)]
            if len(same_digits) < _MAX_PHRASES_PER_NUMBER:
                same_digits.append(phrase)
            if phrase.after:
                self._by_next_word.setdefault(phrase.after[0], phrase)

    def match(self, lowered: str, start: int, end: int) -> Match:
        """Return how well the source supports the numbers between two positions of an answer's text."""
        numbers = (_DIGITS.match(lowered, number.start()) or number for number in _DIGITS.finditer(lowered, start, end))
        matches = [self._match_phrase(_read_phrase(lowered, number)) for number in numbers]
        return min(matches, key=lambda match: match.support, default=Match(Support.IGNORED))

    def _match_phrase(self, claimed: _Phrase) -> Match:
        candidates = self._by_digits.get(_without_separators(claimed.digits), [])
        if claimed in self._phrases or any(_is_worded_alike(claimed, stated) for stated in candidates):
            return SAME
        rival = self._by_next_word.get(claimed.after[0]) if claimed.after else None
        if rival and not candidates:
            nearest = Quantity(Kind.UNREADABLE, 0, 0, excerpt=f"{rival.digits} {rival.after[0]}")
            return Match(Support.ABSENT, nearest=nearest)
        return Match(Support.DOUBTFUL, _CANNOT_READ)


def _read_phrase(lowered: str, number: re.Match[str]) -> _Phrase:
    before = _BREAK.split(lowered[max(0, number.start() - _REACH) : number.start()])[-1]
    after = _BREAK.split(lowered[number.end() : number.end() + _REACH].removeprefix("."))[0]
    words_before = _TOKEN.findall(before.lower())[-_WORDS_BEFORE:]
    return _Phrase(tuple(words_before), number[0], tuple(_TOKEN.findall(after.lower())[:_WORDS_AFTER]))


def _is_worded_alike(claimed: _Phrase, stated: _Phrase) -> bool:
    """Return whether two phrases are the same, but for one of them going on after the other has ended."""
    if claimed.digits != stated.digits or claimed.before != stated.before or (claimed.after and not stated.after):
        return False
    return all(first == second for first, second in zip(claimed.after, stated.after, strict=False))


def _without_separators(digits: str) -> str:
    """Return what "1.299,00" and "1,299" have in common."""
    return re.sub(r"[.,]00?$|[.,]", "", digits)
