"""Finds a claim that denies what its sources state, or states what they deny.

Both texts are split into clauses. Each clause of the claim is compared with the clauses of the sources that share the
most words with it, and conflicts with them if a denial sets it apart from every one. A condition states nothing, so a
clause that begins with "if" is left out.

>>> source = split_source("Sale items cannot be returned. Other items can be returned by post.")
>>> find_conflict("Sale items can be returned.", source).text
'sale items can not be returned'
>>> find_conflict("You can't return sale items.", source) is None
True
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from evalgate.checks.grounding.words import extract_content_terms, list_content_terms, normalize
from evalgate.checks.phrases import chinese, english
from evalgate.checks.phrases.word_lists import any_pattern

_CONJUNCTION = any_pattern("and but so because although though while whereas however which who when until since")
_CONDITION = r"\b(?:if|unless|whether)\b|如果|是否"
# A comma that is inside a list, as in "no cash, cheques or vouchers".
_REST_OF_LIST = r"(?: [\w-]+(?: [\w-]+)?,){0,6}(?: [\w-]+){0,2} n?or\b"
_CLAUSE_END = re.compile(
    rf"[;!?()\n|—–。]|\.(?!\d)|,(?!\d|{_REST_OF_LIST})|\b{_CONJUNCTION}\b|(?={_CONDITION})"
    r"|但是?|然而|而且|并且|而是|所以|因此|因为"
)
_STARTS_WITH_CONDITION = re.compile(_CONDITION)

_MIN_SHARED_TERMS = 2
_MIN_SHARED_SHARE = 2 / 3
"""A source's clause is about the same thing only if it has this many, and this share, of the claim's clause's terms."""


class Clause(NamedTuple):
    """A part of a sentence that one "not" would deny."""

    text: str
    terms: frozenset[str]
    is_negated: bool
    """Whether it has an odd number of denials. "Not without a receipt" has two."""
    denied_terms: frozenset[str]
    """The first term after each denial, or the last before it where none follows."""


@lru_cache(maxsize=256)
def split_source(text: str) -> tuple[Clause, ...]:
    """Return the clauses of a source."""
    return tuple(_split_clauses(text))


def find_conflict(claim: str, source_clauses: Sequence[Clause]) -> Clause | None:
    """Return the sources' clause that says the opposite of one of the claim's, if there is one."""
    for clause in _split_clauses(claim):
        closest = _find_closest(clause, source_clauses)
        if closest and all(_are_opposed(clause, other) for other in closest):
            return closest[0]
    return None


def find_unsourced_denial(claim: str, source_clauses: Sequence[Clause]) -> Clause | None:
    """Return a clause of the claim that denies something which the sources mention, and never deny."""
    for clause in _split_clauses(claim):
        if not clause.is_negated:
            continue
        related = [other for other in source_clauses if _are_related(clause, other)]
        if related and not any(other.denied_terms for other in related):
            return clause
    return None


def _are_related(clause: Clause, other: Clause) -> bool:
    return len(clause.terms & other.terms) >= _MIN_SHARED_TERMS or bool(clause.denied_terms & other.terms)


def _split_clauses(text: str) -> list[Clause]:
    clauses = []
    for clause_text in _CLAUSE_END.split(normalize(text)):
        terms = extract_content_terms(clause_text)
        if not terms or _STARTS_WITH_CONDITION.match(clause_text):
            continue
        pieces = [part for piece in english.split_at_denials(clause_text) for part in chinese.split_at_denials(piece)]
        is_negated = len(pieces) % 2 == 0
        clauses.append(Clause(clause_text.strip(), terms, is_negated, _find_denied_terms(pieces)))
    return clauses


def _find_denied_terms(pieces: list[str]) -> frozenset[str]:
    """Return the term that each denial applies to, given the pieces of a clause between its denials."""
    denied: set[str] = set()
    for before, after in pairwise(pieces):
        denied.update(list_content_terms(after)[:1] or list_content_terms(before)[-1:])
    return frozenset(denied)


def _find_closest(clause: Clause, others: Sequence[Clause]) -> list[Clause]:
    """Return the clauses that share the most terms with this one, or none if those share too few."""
    shared_counts = [len(clause.terms & other.terms) for other in others]
    most = max(shared_counts, default=0)
    needed = max(min(_MIN_SHARED_TERMS, len(clause.terms)), _MIN_SHARED_SHARE * len(clause.terms))
    if most < needed:
        return []
    return [other for other, count in zip(others, shared_counts, strict=True) if count == most]


def _are_opposed(claim: Clause, source: Clause) -> bool:
    """Return whether just one of two similar clauses is negated, and its denial is about what both of them say."""
    if claim.is_negated == source.is_negated:
        return False
    if (claim.denied_terms ^ source.denied_terms) & claim.terms & source.terms:
        return True
    # The denied word itself may be reworded: "Sale items are refundable" and "Sale items cannot be returned".
    return len(claim.terms - source.terms) == len(source.terms - claim.terms) == 1
