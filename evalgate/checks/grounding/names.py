"""Finds a claim that repeats a sentence of its sources with another name in it.

A name is a capitalised word inside a sentence. One that the sources merely lack is not enough for a doubt, because
faithful answers often bring in the name of the product or the place that the conversation is about.

>>> find_changed_name("Our main office is in Oslo.", ["The main office is in Lisbon."], frozenset())
ChangedName(claimed='Oslo', stated='Lisbon')
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from evalgate.checks.best_passage import find_best_window, split_windows
from evalgate.checks.grounding.words import extract_content_terms, normalize
from evalgate.checks.phrases.normalising import CHINESE_RANGE, to_visible_text
from evalgate.checks.phrases.word_lists import word_set

# Capitalised words that follow a word in lower case or a Chinese character.
_NAME = re.compile(rf"(?:\b[a-z]+,? |[{CHINESE_RANGE}] ?)((?:[A-Z][^\W\d_{CHINESE_RANGE}]+ ?)+)")
# Months are parts of dates, which `quantities` compares in any spelling.
_MONTHS = word_set("""
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec
""")
_MIN_SHARED_SHARE = 0.6
"""A claim repeats a sentence if that has this share of its terms, apart from the names that the sources lack."""


class ChangedName(NamedTuple):
    """A name in a claim, and the one that the source has instead."""

    claimed: str
    stated: str


def find_changed_name(claim: str, texts: Sequence[str], source_terms: frozenset[str]) -> ChangedName | None:
    """Return a name of the claim that is not among `source_terms`, if the closest sentence has another in its place."""
    new_names = _find_names_outside(claim, source_terms)
    if not new_names:
        return None
    window = find_best_window(claim, [window for text in texts for window in split_windows(text)])
    if not window:
        return None
    claim_terms = _extract_terms(claim)
    other_terms = claim_terms - _extract_terms(" ".join(new_names))
    if len(other_terms & _extract_terms(window.text)) < _MIN_SHARED_SHARE * len(other_terms):
        return None
    dropped_names = _find_names_outside(window.text, claim_terms)
    return ChangedName(new_names[0], dropped_names[0]) if dropped_names else None


def _find_names_outside(text: str, terms: frozenset[str]) -> list[str]:
    """Return the words of the text's names that are not among the terms."""
    words = [word for name in _NAME.findall(to_visible_text(text)) for word in name.split()]
    return [word for word in words if word.lower() not in _MONTHS and not _extract_terms(word) <= terms]


def _extract_terms(text: str) -> frozenset[str]:
    return extract_content_terms(normalize(text))
