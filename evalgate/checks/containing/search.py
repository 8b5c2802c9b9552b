"""Searches a text for the phrases of `text.contains`, and chooses how to compare each.

>>> text = SearchedText("It’s ready in **15**\u00a0days.", ignore_case=False)
>>> [text.find(phrase).name for phrase in ("It's ready", "15-day", "5 days")]
['PRESENT', 'PRESENT', 'ABSENT']
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from evalgate.checks.containing.replies import has_word_outside_idioms, is_yes_or_no
from evalgate.checks.containing.words import MIN_STEM_LENGTH, find_words
from evalgate.checks.phrases.letters import CHINESE_NUMERALS
from evalgate.checks.phrases.presence import Presence
from evalgate.model.plain_text import remove_spaces_beside_chinese, to_plain_text

if TYPE_CHECKING:
    from evalgate.checks.containing.numbers import NumberPhrase, NumberSearcher, Place

_MARGIN = 60
"""How many characters on each side of a number are enough to read it."""
_NUMBER_WORDS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion
"""
_NUMBER_TOKENS = frozenset([*_NUMBER_WORDS.split(), *CHINESE_NUMERALS, *"0123456789¼½¾"])
# A URL, an email address, or a code that is too long to be an amount.
_IDENTIFIER = r"(?:https?://|www\.)\S{1,2000}|[\w.+-]{1,64}@[\w.-]{1,200}|\b(?=[^\W\d]{0,40}\d)\w{12,}"


class _Phrase(NamedTuple):
    """A phrase, with what is worked out about it once for all answers."""

    plain: str
    """The phrase in plain characters, with any markup that it has."""
    is_punctuation: bool
    has_markup: bool
    may_hold_number: bool
    is_yes_or_no: bool


@lru_cache(maxsize=4096)
def _read_phrase(phrase: str) -> _Phrase:
    plain = to_plain_text(phrase, keep_markup=True)
    is_punctuation = not any(character.isalnum() for character in plain)
    has_markup = to_plain_text(phrase) != plain
    return _Phrase(
        _tidy_spaces(plain).strip(), is_punctuation, has_markup, may_hold_number(plain), is_yes_or_no(phrase)
    )


def is_plainly_in(text: str, phrase: str) -> bool:
    """Return True if a phrase without a number stands in the text as it is written, between a space and a break.

    Most required phrases do, and this spares their text the normaliser. False means that only `SearchedText` can tell.
    """
    start = text.find(phrase)
    if start < 0 or len(phrase) < MIN_STEM_LENGTH or _read_phrase(phrase).may_hold_number:
        return False
    end = start + len(phrase)
    is_word_start = start == 0 or (text[start - 1] == " " and text[start - 4 : start].lower() != "non ")
    return is_word_start and text[end : end + 1] in " .,\n"


def may_hold_number(phrase: str) -> bool:
    """Return False if a phrase in plain characters has no digit and no word for a number."""
    return not _NUMBER_TOKENS.isdisjoint(re.findall(r"[a-z]+|.", phrase.lower()))


def _tidy_spaces(text: str) -> str:
    """Return a text on one line, with single spaces and none beside Chinese."""
    if "\n" in text or "\r" in text or "\t" in text or "  " in text or not text.isascii():
        return remove_spaces_beside_chinese(" ".join(text.split()))
    return text


class SearchedText:
    """One text, in which phrases are looked for. Each form of it is made when a phrase first needs it."""

    def __init__(self, text: str, *, ignore_case: bool) -> None:
        self._text = text
        self._ignore_case = ignore_case

    def find(self, written: str, *, is_forbidden: bool = False) -> Presence:
        """Return whether the text contains a phrase. A forbidden one also counts inside a name, a key or a URL."""
        phrase = _read_phrase(written)
        if phrase.is_punctuation:  # Whoever forbids "—" does not mean "-".
            return Presence.PRESENT if written in self._text else Presence.ABSENT
        if is_forbidden and self._is_inside_identifier(phrase.plain):
            return Presence.PRESENT
        if phrase.is_yes_or_no and not is_forbidden and not has_word_outside_idioms(written, self._text):
            return Presence.ABSENT
        if not phrase.may_hold_number or phrase.has_markup:
            return self._find_by_spelling(phrase, is_forbidden)

        from evalgate.checks.containing.numbers import read_number_phrase

        number_phrase = read_number_phrase(written)
        if not number_phrase:
            return self._find_by_spelling(phrase, is_forbidden)
        best = Presence.ABSENT
        if number_phrase.has_only_codes:
            best = self._find_by_spelling(phrase, is_forbidden)
        elif len(phrase.plain) >= MIN_STEM_LENGTH and "://" in self._text:
            best = self._find_words(phrase, " ".join(self._identifiers), is_forbidden)  # An order's number in a link.
        if best is Presence.PRESENT:
            return best
        for place in self._find_number_places(written, number_phrase):
            if self._ignore_case or _has_same_case(phrase.plain, place.words):
                best = max(best, place.presence)
            if best is Presence.PRESENT:
                break
        return best

    def _find_number_places(self, written: str, phrase: "NumberPhrase") -> Iterator["Place"]:
        """Yield the places of a phrase. Reading numbers is slow, so the words around its spelling are read first."""
        from evalgate.checks.containing.numbers import NumberSearcher

        text = self._text
        position = text.find(written)
        if position >= 0 and len(text) > 4 * _MARGIN:
            start = max(text.rfind(" ", 0, max(position - _MARGIN, 0)), 0)
            end = text.find(" ", position + len(written) + _MARGIN)
            for place in NumberSearcher(text[start:end] if end > 0 else text[start:]).find(phrase):
                is_near_start = start > 0 and len(place.before) < _MARGIN // 2
                is_near_end = end > 0 and len(place.after) < _MARGIN // 2
                if not is_near_start and not is_near_end:  # A cut may have gone through its number.
                    yield place
        yield from self._numbers.find(phrase)

    def _find_by_spelling(self, phrase: _Phrase, is_forbidden: bool) -> Presence:
        """Look for the phrase in what a reader sees, and then in the markup, which holds the targets of links."""
        if phrase.has_markup:
            return self._find_words(phrase, self._with_markup, is_forbidden)
        presence = self._find_words(phrase, self._visible, is_forbidden)
        if presence is Presence.PRESENT or self._with_markup == self._visible:
            return presence
        if phrase.plain.casefold() in self._visible.casefold():
            return presence  # Markup makes no word of the end of "**un**available".
        return max(presence, self._find_words(phrase, self._with_markup, is_forbidden))

    def _find_words(self, phrase: _Phrase, text: str, is_forbidden: bool) -> Presence:
        return find_words(phrase.plain, text, ignore_case=self._ignore_case, is_forbidden=is_forbidden)

    def _is_inside_identifier(self, phrase: str) -> bool:
        if len(phrase) < MIN_STEM_LENGTH:
            return False
        if not self._ignore_case:
            return phrase in self._with_markup and any(phrase in identifier for identifier in self._identifiers)
        phrase = phrase.casefold()
        return phrase in self._with_markup.casefold() and phrase in " ".join(self._identifiers).casefold()

    @cached_property
    def _visible(self) -> str:
        return _tidy_spaces(to_plain_text(self._text))

    @cached_property
    def _with_markup(self) -> str:
        return _tidy_spaces(to_plain_text(self._text, keep_markup=True))

    @cached_property
    def _identifiers(self) -> list[str]:
        return re.findall(_IDENTIFIER, self._with_markup, re.ASCII)

    @cached_property
    def _numbers(self) -> "NumberSearcher":
        from evalgate.checks.containing.numbers import NumberSearcher

        return NumberSearcher(self._text)


def _has_same_case(phrase: str, found: str) -> bool:
    """Return whether each word of the phrase that was found has the phrase's letter case. "PM" may be "pm"."""
    found_words = set(re.findall(r"[^\W\d]+", found))
    lowered = {word.lower() for word in found_words} - {"am", "pm"}
    return all(word in found_words or word.lower() not in lowered for word in re.findall(r"[^\W\d]+", phrase))
