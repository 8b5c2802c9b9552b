"""Chooses the source text that the local judge's entailment model reads beside a claim, and checks that it is English.

An entailment model says whether a premise supports a claim. The premise is made of windows: pieces of the sources,
of about one sentence each. After any change to which text is chosen, raise `REVISION` in `model.py`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from string import punctuation

import regex

from evalgate.checks.best_passage import (
    STOP_WORDS,
    Window,
    cover_terms,
    extract_numbers,
    extract_terms,
    score_windows,
    split_windows,
)

MAX_PREMISE_LENGTH = 560
"""The windows that are read for one claim have at most this many characters in all."""
_MIN_WINDOW_LENGTH = 50
_MAX_NON_LATIN_PERCENT = 5
"""A text with more of its characters in another script is not taken for English."""

_NON_LATIN_LETTER = regex.compile(r"[^\P{L}\p{Latin}\p{Common}]")
# A foreign word between two parts of a name, such as the "de" of "Rio de Janeiro".
_NAME_PARTICLE = regex.compile(r"(?<=\p{Lu}\p{L}{1,30} )(?:d[aeiu]|del|v[ao]n|l[ae])(?= \p{Lu})")
_ONLY_ENGLISH_WORDS = STOP_WORDS - {"a", "also", "an", "as", "at", "for", "in", "is", "of", "on", "s", "to", "was"}
"""These stop words are a sign of English. Those that are left out are also words of other languages."""
_FOREIGN_WORDS_BY_LANGUAGE = {
    "French": "le la les un une des du de est sont et ne pas dans pour avec vous nous sur au aux que qui",
    "Spanish, Portuguese": "el los las una es en del se por para con y os um uma em da com sem",
    "Italian": "il di che della nel sono gli entro giorni",
    "German": "der die das den dem ein eine ist sind und nicht kein keine wir sie wird werden mit von zu im auf",
    "Dutch": "het een niet geen van zijn wordt worden voor wij",
    "the Nordic languages": "och og att er det inte ikke av til ei ja ovat",
    "Polish, Czech, Romanian, Hungarian, Turkish": "nie jest na w je nu este nem az ve bir bu",
    "Indonesian, Tagalog, Swahili": "yang dan tidak dalam untuk adalah ang ng sa kwa ya",
}
_FOREIGN_WORDS = frozenset(word for words in _FOREIGN_WORDS_BY_LANGUAGE.values() for word in words.split())
_LONG_PROSE_WORDS = 12
"""English prose does not run to this many words without a stop word."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """The source text that was chosen for one claim, and how much of the claim it contains."""

    premise: str
    """The chosen windows, joined in the order of the sources. This is what the model reads."""
    passage: str
    """The chosen window that best matches the claim, verbatim. The judge's verdict quotes it."""
    overlap: float
    """The share of the claim's terms that the premise contains."""
    new_number: bool
    """True if the claim has a number in digits that the premise lacks."""


def windows(source: str) -> Sequence[Window]:
    """Split a source into the windows that the local judge chooses from."""
    return split_windows(source, min_length=_MIN_WINDOW_LENGTH, english_only=True)


def evidence(claim: str, source_windows: Sequence[Window]) -> Evidence:
    """Choose the windows that the model reads beside a claim. There must be at least one to choose from."""
    claim_terms = extract_terms(claim, english_only=True)
    indexes = sorted(cover_terms(claim_terms, source_windows, MAX_PREMISE_LENGTH))
    chosen = [source_windows[index] for index in indexes]
    premise = " ".join(word for window in chosen for word in window.text.split())
    covered_terms = {term for window in chosen for term in window.terms & claim_terms}
    scores = score_windows(claim, source_windows)
    best_index = max(indexes, key=lambda index: scores[index])
    return Evidence(
        premise=premise,
        passage=source_windows[best_index].text,
        overlap=len(covered_terms) / max(len(claim_terms), 1),
        new_number=bool(extract_numbers(claim) - extract_numbers(premise)),
    )


def in_english(claim: str, premise: str) -> bool:
    """Return whether both the claim and the premise seem to be in English.

    Text in the Latin script is taken for English, unless its small words or accents point to another language.
    """
    return not _seems_foreign(claim) and not _seems_foreign(premise)


def _seems_foreign(text: str) -> bool:
    non_latin_percent = 100 * len(_NON_LATIN_LETTER.findall(text)) / max(len(text), 1)
    if non_latin_percent > _MAX_NON_LATIN_PERCENT:
        return True
    tokens = (token.strip(punctuation + "¿¡«»“”‘’") for token in _NAME_PARTICLE.sub("", text).split())
    words = [token for token in tokens if token.isalpha()]
    # A name says nothing about the language, so only the first word may have a capital.
    ordinary_words = [
        word.lower() for position, word in enumerate(words) if word.islower() or (position == 0 and word.istitle())
    ]
    if len(ordinary_words) >= _LONG_PROSE_WORDS and not any(word.lower() in STOP_WORDS for word in words):
        return True
    foreign_signs = sum(word in _FOREIGN_WORDS or not word.isascii() for word in ordinary_words)
    english_signs = sum(word.lower() in _ONLY_ENGLISH_WORDS for word in words)
    return foreign_signs > english_signs
