"""Chooses the words of a passed answer that may become a further reference of its case.

An answer passes if it agrees with any one reference, so a reference that says less than the case's own would let wrong
answers through. "Dogs can come" must not stand beside "Dogs are welcome but cats are not".
"""

import re
from collections.abc import Iterable, Iterator

from evalgate.checks.courtesies import is_courtesy
from evalgate.checks.reference.words import FILLER_WORDS, NEGATORS, are_similar, list_forms, list_related_words
from evalgate.checks.sentences import split_sentences
from evalgate.model.plain_text import to_comparable_text

_WORD = re.compile(r"[\u3040-\u9fff]|\d+(?:[.,]\d+)*|[^\W\d_\u3040-\u9fff]+")
_NAMES_SEVERAL_THINGS = re.compile(r"\b(?:and|or|than|versus|vs)\b|[,/、和或与]|还是", re.IGNORECASE)
_YES_OR_NO = re.compile(r"\W*(?:yes|no|[是不没对])", re.IGNORECASE)


def list_candidates(question: str, references: Iterable[str], answer: str, marks: list[str]) -> Iterator[str]:
    """Yield the marked words if they say all that a reference says, and then the answer without its courtesies."""
    marked = ", ".join(marks)
    if any(says_as_much(marked, reference, question) for reference in references):
        yield marked
    sentences = [sentence.strip() for line in answer.splitlines() for sentence in split_sentences(line)]
    statements = [one for one in sentences if one and (_YES_OR_NO.match(one) or not is_courtesy(one))]
    if statements:
        yield " ".join(statements)


def says_as_much(text: str, reference: str, question: str) -> bool:
    """Return whether the text has each word of the reference that matters, or a word that is related to it.

    The question's own words need no repeating, unless it names several things that an answer could mix up.

    >>> says_as_much("5 working days", "A refund takes 5 working days.", "How long does a refund take?")
    True
    >>> says_as_much("the day of arrival", "Until the day of arrival", "When can I cancel?")
    False
    """
    given = _split_words(text)
    if not _NAMES_SEVERAL_THINGS.search(question):
        given |= _split_words(question) - NEGATORS
    return all(_is_among(word, given) for word in _split_words(reference) - FILLER_WORDS)


def _split_words(text: str) -> set[str]:
    return set(_WORD.findall(re.sub(r"n['’]t\b", " not", to_comparable_text(text))))


def _is_among(word: str, given: set[str]) -> bool:
    if not word.isalpha():
        return word in given
    forms = list_forms(word)
    return not given.isdisjoint(forms | list_related_words(forms)) or any(are_similar(word, other) for other in given)
