"""Finds a phrase by its spelling, and tells whether it is there in whole words.

Only words in Latin letters have boundaries here. Other scripts write no spaces, or join small words to the next.

>>> [find_words("refund", text).name for text in ("It is refunded.", "nonrefundable", "refundmaster")]
['PRESENT', 'ABSENT', 'UNSURE']
"""

import re
from collections.abc import Iterator

from evalgate.checks.phrases.letters import find_letter_presence
from evalgate.checks.phrases.presence import Presence

MIN_STEM_LENGTH = 4
"""A shorter phrase that is inside another word is there by chance, as "yes" is in "eyes"."""

_LAST_LATIN_LETTER = "\u024f"
_MAX_WORD_LENGTH = 40
_NEGATING_PREFIXES = ("in", "un", "im", "il", "ir", "non", "dis")
_INFLECTIONS = ("s", "es", "ed", "ing")
# The endings that keep a word's sense: "refund" is in "refundable", but "care" is not in "careless".
_DERIVATIONS = ("able", "al", "ance", "ation", "er", "ion", "ity", "ive", "ly", "ment", "or")
_MIN_INFLECTED_LENGTH = 3


def find_words(phrase: str, text: str, *, ignore_case: bool = False, is_forbidden: bool = False) -> Presence:
    """Return whether a text has the phrase in whole words, of which the last may have an ending.

    Both are plain text with single spaces. A hyphen between two words counts as a space.
    """
    searched = text
    if ignore_case:
        phrase = phrase.casefold()
        searched = text.casefold()
        if len(searched) != len(text):  # "ß" has become "ss", so positions in the text no longer hold.
            text = searched
    best = Presence.ABSENT
    for start, end in _find_spans(phrase, searched):
        best = max(best, _judge_span(text, start, end, is_forbidden))
        if best is Presence.PRESENT:
            break
    return best


def _find_spans(phrase: str, text: str) -> Iterator[tuple[int, int]]:
    """Yield each place of the phrase: as it is written, with hyphens and spaces alike, and without its hyphens."""
    yield from _find_substrings(phrase, text)
    if phrase.strip("-") != phrase:  # As in "--force".
        return
    if "-" in phrase or (" " in phrase and "-" in text):
        yield from _find_substrings(phrase.replace("-", " "), text.replace("-", " "))
    if "-" in phrase:
        yield from _find_substrings(re.sub(r"(?<=[^\W\d])-(?=[^\W\d])", "", phrase), text)


def _find_substrings(phrase: str, text: str) -> Iterator[tuple[int, int]]:
    start = text.find(phrase)
    while start >= 0:
        yield start, start + len(phrase)
        start = text.find(phrase, start + 1)


def _judge_span(text: str, start: int, end: int, is_forbidden: bool) -> Presence:
    """Return whether the characters from `start` to `end` count as the phrase, given what stands around them."""
    found = text[start:end]
    before = text[max(start - _MAX_WORD_LENGTH, 0) : start]
    after = text[end : end + _MAX_WORD_LENGTH]
    if _continues_number(found, after) or _continues_number(found[::-1], before[::-1]):
        return Presence.ABSENT
    prefix = _take_letters(before[::-1])[::-1] if _is_latin(found[0]) else ""
    suffix = _take_letters(after) if _is_latin(found[-1]) else ""
    if prefix.lower() in _NEGATING_PREFIXES or f" {before[-5:].lower()}".endswith((" non-", " non ")):
        return Presence.ABSENT
    if not prefix and not suffix:
        return find_letter_presence(before, found, after)

    last_word = _take_letters(found[::-1])[::-1]
    if not prefix and _is_ending(last_word.lower(), suffix.lower()):
        return Presence.PRESENT
    if len(found) < MIN_STEM_LENGTH:
        return Presence.ABSENT
    # A name or a key runs its parts together: "AcmeCorp", "AKIAIOSFODNN7".
    is_in_name = not (prefix + found + suffix)[1:].islower() and " " not in found
    return Presence.PRESENT if is_forbidden and is_in_name else Presence.UNSURE


def _continues_number(found: str, after: str) -> bool:
    """Return whether the number that ends `found` goes on in `after`."""
    goes_on = after[:1].isdecimal() or (after[:1] in (".", ",") and after[1:2].isdecimal())
    return found[-1].isdecimal() and goes_on


def _is_latin(character: str) -> bool:
    return character.isalpha() and character <= _LAST_LATIN_LETTER


def _take_letters(text: str) -> str:
    """Return the Latin letters with which a text begins."""
    for index, character in enumerate(text):
        if not _is_latin(character):
            return text[:index]
    return text


def _is_ending(word: str, suffix: str) -> bool:
    """Return whether the suffix makes another form of the word: "ship" and "ping", or "price" and "d"."""
    if len(word) < _MIN_INFLECTED_LENGTH:
        return False
    endings = {suffix, suffix.removeprefix(word[-1])} - {""}
    if word.endswith("e"):
        endings.add("e" + suffix)
    if not endings.isdisjoint(_INFLECTIONS):
        return True
    return len(word) >= MIN_STEM_LENGTH and any(ending.removesuffix("s") in _DERIVATIONS for ending in endings)
