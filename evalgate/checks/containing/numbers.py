"""Finds a phrase that holds a number, by the number's value as well as by its spelling.

Where the text spells the phrase, the quantities there must be the phrase's own: "-450" spells "450", and is another
number. Where the text has the phrase's quantities in another spelling, the words around them must be the phrase's.

>>> places = NumberSearcher("Not $100 but ten dollars.").find(read_number_phrase("$10"))
>>> [(place.words, place.presence.name) for place in places]
[('ten dollars', 'PRESENT')]
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from evalgate.checks.containing.separators import list_other_spellings, to_scannable_text
from evalgate.checks.containing.values import compare_qualifiers, compare_values, compare_with_enclosing
from evalgate.checks.phrases.forms import build_phrase_pattern
from evalgate.checks.phrases.normalising import fold_text
from evalgate.checks.phrases.presence import Presence
from evalgate.checks.phrases.stance import CONTEXT_LENGTH
from evalgate.checks.quantities.cleaning import clean_text
from evalgate.checks.quantities.numerals import parse_numeral
from evalgate.checks.quantities.quantity import Kind, Quantity
from evalgate.checks.quantities.scanner import QuantityScanner
from evalgate.checks.reference.values import restore_ranges

_GAP = r"[\s-]{0,3}"
_RANGE_CONNECTORS = ("", "-", "~", "to", "through", "until", "到", "至")
_RATE = re.compile(r" ?(?:(?:per |an? |each |every |/ ?|每)\w+|[a-z]+ly)")
_NUMERAL_START = re.compile(r"(?<![\d.,])\d|\b[a-z]|[^\x00-\x7f]")
_DENIAL = re.compile(r"\b(?:not|no|never|cannot|unable)\b|n't|[不无未]")
# A letter of a script that joins endings to its words, such as Korean or Russian, or a superscript.
_NEEDS_EXACT_PATTERN = re.compile("[²³¹\u2070-\u2079\u0370-\u1cff\uac00-\ud7af]")
_CHINESE_TIMES_OF_DAY = ("凌晨", "早上", "上午", "中午", "下午", "傍晚", "晚上")
_DENIAL_REACH = 40
_FOREIGN_ENDINGS = ("", "n", "en")
"""What German or Dutch adds to a counted word, as in "in 14 Tagen". English endings come with every pattern."""


@dataclass(frozen=True, slots=True)
class Place:
    """One place where a text has the phrase, or may have it. In the texts, "|" stands for a break."""

    before: str
    words: str
    after: str
    presence: Presence


@dataclass(frozen=True, slots=True)
class NumberPhrase:
    """A phrase as its quantities, with patterns for folded text."""

    quantities: list[Quantity]
    whole: re.Pattern[str]
    """Matches the phrase as it is spelled."""
    opening: re.Pattern[str] | None
    """Matches the words before the first quantity, if there are any, at the end of a text."""
    gaps: list[re.Pattern[str]]
    """Each matches the words between two neighbouring quantities."""
    closing: re.Pattern[str] | None
    """Matches the words after the last quantity, if there are any."""
    other_spellings: list[tuple[re.Pattern[str], Presence]]
    """Patterns for spellings that the code for quantities does not connect, each with what a match shows."""

    @property
    def has_only_codes(self) -> bool:
        """Return whether all its numbers are in names, such as "KB-12", which their spelling alone can find."""
        return all(quantity.kind is Kind.CODE for quantity in self.quantities)


class NumberSearcher:
    """One text with its quantities. With `keep_lines`, no phrase reaches from one line of a list to the next."""

    def __init__(self, text: str, *, keep_lines: bool = False) -> None:
        scanner = QuantityScanner(to_scannable_text(text, keep_lines=keep_lines))
        self.text = scanner.text
        self.folded = fold_text(scanner.text).replace("，", ",").replace("_", " ")
        self.quantities = sorted(scanner.scan(), key=lambda quantity: quantity.start)
        for quantity in self.quantities:
            _fit_span(quantity, scanner)
        restore_ranges(self.quantities, scanner.lowered)

    def find(self, phrase: NumberPhrase) -> Iterator[Place]:
        """Yield each place where the phrase is present or may be. A place can come more than once."""
        for start, end, presence in self._find_spans(phrase):
            if presence is not Presence.ABSENT:
                before = self.text[max(start - CONTEXT_LENGTH, 0) : start]
                yield Place(before, self.text[start:end], self.text[end : end + CONTEXT_LENGTH], presence)

    def _find_spans(self, phrase: NumberPhrase) -> Iterator[tuple[int, int, Presence]]:
        for match in phrase.whole.finditer(self.folded):
            yield *match.span(), self._confirm_spelling(phrase, *match.span())
        count = len(phrase.quantities)
        for index in range(len(self.quantities) - count + 1):
            yield self._match_values(phrase, self.quantities[index : index + count])
        for pattern, presence in phrase.other_spellings:
            for match in pattern.finditer(self.folded):
                yield *match.span(), presence

    def _confirm_spelling(self, phrase: NumberPhrase, start: int, end: int) -> Presence:
        """Return whether the quantities at a place that spells the phrase are the phrase's own."""
        first = bisect_left(self.quantities, start, key=lambda quantity: quantity.start)
        last = bisect_left(self.quantities, end, key=lambda quantity: quantity.start)
        # Both ends of a range begin at the same place, which may be before the phrase.
        there = [quantity for quantity in self.quantities[max(first - 2, 0) : last] if quantity.end > start]
        if not there:
            return Presence.PRESENT
        presence = Presence.PRESENT
        for wanted in phrase.quantities:
            if wanted.kind not in (Kind.CODE, Kind.UNREADABLE):
                presence = min(presence, max(compare_with_enclosing(wanted, found) for found in there))
        return presence

    def _match_values(self, phrase: NumberPhrase, quantities: list[Quantity]) -> tuple[int, int, Presence]:
        """Compare neighbouring quantities, and the words around them, with the phrase. Return where it would be."""
        start = quantities[0].start
        end = quantities[-1].end
        presence = min(map(compare_values, phrase.quantities, quantities))
        is_bare = not phrase.opening and not phrase.closing
        if presence is Presence.ABSENT or (is_bare and any(wanted.is_weak for wanted in phrase.quantities)):
            return start, end, Presence.ABSENT
        if is_bare and any(found.is_weak for found in quantities):  # The "one" of "one way" is seldom the answer 1.
            presence = Presence.UNSURE

        is_negated = bool(_DENIAL.search(self.folded, max(start - _DENIAL_REACH, 0), end + _DENIAL_REACH))
        for wanted, found in zip(phrase.quantities, quantities, strict=True):
            # "It costs up to $10" has the words and the value of "costs $10", and says something else.
            must_agree = bool(phrase.opening) and wanted is phrase.quantities[0]
            presence = min(presence, compare_qualifiers(wanted, found, must_agree=must_agree, is_negated=is_negated))
        for gap, (first, second) in zip(phrase.gaps, pairwise(quantities), strict=True):
            if not gap.fullmatch(self.folded[first.end : second.start]):
                return start, end, Presence.ABSENT

        if phrase.opening:
            opening = phrase.opening.search(self.folded, max(start - CONTEXT_LENGTH, 0), start)
            if not opening:
                return start, end, Presence.ABSENT
            start = opening.start()
        if phrase.closing:
            closing = phrase.closing.match(self.folded, end)
            if closing:
                return start, closing.end(), presence
            wanted = phrase.quantities[-1]
            counts_same_thing = wanted.noun_is_certain and wanted.noun == quantities[-1].noun  # "3 spare seats"
            presence = min(presence, Presence.UNSURE if counts_same_thing else Presence.ABSENT)
        return start, end, presence


@lru_cache(maxsize=1)
def search_lines(text: str) -> NumberSearcher:
    """Return a searcher that keeps the text's lines apart. All the points of one answer share it."""
    return NumberSearcher(text, keep_lines=True)


@lru_cache(maxsize=4096)
def read_number_phrase(phrase: str) -> NumberPhrase | None:
    """Return the phrase as its quantities, or None if it has none.

    It is None too for a phrase with a URL, a citation marker or a list's number, which the search for quantities drops.
    """
    if "|" in clean_text(f"{phrase} x"):
        return None
    searcher = NumberSearcher(phrase.strip())
    quantities = searcher.quantities
    text = searcher.folded
    if not quantities:
        return None
    opening = _build_pattern(text[: quantities[0].start])
    closing_words = text[quantities[-1].end :]
    is_only_rate = quantities[-1].rate_period and _RATE.fullmatch(closing_words)  # That is compared as a value.
    closing = "" if is_only_rate else _build_pattern(closing_words)
    ends_with_word = bool(re.search("[a-z]{3}$", closing_words))
    endings = _FOREIGN_ENDINGS if ends_with_word else ("",)
    return NumberPhrase(
        quantities,
        whole=re.compile("|".join(_build_pattern(text + ending) for ending in endings)),
        opening=re.compile(f"{opening}{_GAP}$") if opening else None,
        gaps=[_compile_gap(text[first.end : second.start]) for first, second in pairwise(quantities)],
        closing=re.compile(_GAP + closing) if closing else None,
        other_spellings=list_other_spellings(text),
    )


def _build_pattern(words: str) -> str:
    """Return a pattern for some words of a phrase, which is empty if there are none."""
    if _NEEDS_EXACT_PATTERN.search(words):
        return _GAP.join(map(re.escape, words.split()))
    return build_phrase_pattern(words)


def _compile_gap(words: str) -> re.Pattern[str]:
    if words.strip() in _RANGE_CONNECTORS:
        return re.compile(f"{_GAP}(?:{'|'.join(_RANGE_CONNECTORS)}){_GAP}")
    return re.compile(_GAP + _build_pattern(words) + _GAP)


def _fit_span(quantity: Quantity, scanner: QuantityScanner) -> None:
    """Make a quantity's span hold just what is compared as its value: not the "premium seats" of "3 premium seats"."""
    if quantity.kind is Kind.DATE_TIME and scanner.text.endswith(_CHINESE_TIMES_OF_DAY, 0, quantity.start):
        quantity.start -= 2
    if not quantity.noun or quantity.unit:
        return
    ends = []
    for token in _NUMERAL_START.finditer(scanner.lowered, quantity.start, quantity.end):
        numeral = parse_numeral(scanner.text, scanner.lowered, token.start())
        if numeral and numeral.end > token.start():
            ends.append(numeral.end)
    quantity.end = max(ends, default=quantity.end)
    if quantity.kind is Kind.ORDINAL and scanner.lowered.startswith(("st", "nd", "rd", "th"), quantity.end):
        quantity.end += 2
