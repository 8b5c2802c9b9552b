"""Finds answers within one document that contradict each other.

Several cases can belong to one document, such as the questions of one tender. The ruleset's `documents.facts` names the
facts, such as a region, on which all the answers of a document must agree. The gate's `documents` condition and the
reports use the result.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from evalgate.decision.case_status import CaseState

_CaseByValues = dict[tuple[str, ...], str]
"""For one fact in one document: each set of values that an answer stated, with the first case that stated it."""


@dataclass(frozen=True, slots=True)
class Disagreement:
    """Two cases of one document whose answers give different values for a fact."""

    document: str
    fact: str
    cases: tuple[str, str]
    values: tuple[str, str]
    """What each of the two cases says."""
    certain: bool
    """False where the two have a value in common, so that one may only be mentioning the other value."""

    def __str__(self) -> str:
        sides = " and ".join(f"{case} says {value}" for case, value in zip(self.cases, self.values, strict=True))
        return f"{self.document}, {self.fact}: {sides}"


def find_disagreements(cases: Iterable[CaseState]) -> list[Disagreement]:
    """Return at most one disagreement for each document and fact, sorted by those.

    If a case was run several times, each of its answers counts.
    """
    statements: dict[tuple[str, str], _CaseByValues] = {}
    for case in cases:
        if not case.document:
            continue
        for fact, values in case.facts:
            case_by_values = statements.setdefault((case.document, fact), {})
            case_by_values.setdefault(values, case.id)
    found = [
        _pick_disagreement(document, fact, case_by_values)
        for (document, fact), case_by_values in statements.items()
        if len(case_by_values) > 1
    ]
    return sorted(found, key=lambda disagreement: (disagreement.document, disagreement.fact))


def _pick_disagreement(document: str, fact: str, case_by_values: _CaseByValues) -> Disagreement:
    """Return the first pair of answers that have no value in common, or else the first pair of all."""
    disjoint_pairs = (pair for pair in combinations(case_by_values, 2) if set(pair[0]).isdisjoint(pair[1]))
    certain_pair = next(disjoint_pairs, None)
    first, second = certain_pair or next(combinations(case_by_values, 2))
    return Disagreement(
        document=document,
        fact=fact,
        cases=(case_by_values[first], case_by_values[second]),
        values=(" and ".join(first), " and ".join(second)),
        certain=certain_pair is not None,
    )
