"""Whether the answers of one document agree with each other."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from evalgate.decision.case_status import CaseState


@dataclass(frozen=True, slots=True)
class Disagreement:
    document: str
    fact: str
    cases: tuple[str, str]
    values: tuple[str, str]
    certain: bool
    """False where the two have a value in common, so that one may only be mentioning the other value."""

    def __str__(self) -> str:
        sides = " and ".join(f"{case} says {value}" for case, value in zip(self.cases, self.values, strict=True))
        return f"{self.document}, {self.fact}: {sides}"


def disagreements(cases: Iterable[CaseState]) -> list[Disagreement]:
    """At most one for each document and fact. Every trial counts as an answer."""
    said: dict[tuple[str, str], dict[tuple[str, ...], str]] = {}
    for case in cases:
        for fact, values in case.facts if case.document else ():
            said.setdefault((str(case.document), fact), {}).setdefault(values, case.id)
    found = (max(_pairs(*place, by), key=lambda pair: pair.certain) for place, by in said.items() if len(by) > 1)
    return sorted(found, key=lambda pair: (pair.document, pair.fact))


def _pairs(document: str, fact: str, by: dict[tuple[str, ...], str]) -> Iterator[Disagreement]:
    for one, other in combinations(by, 2):
        certain = not {*one} & {*other}
        yield Disagreement(document, fact, (by[one], by[other]), (" and ".join(one), " and ".join(other)), certain)
        if certain:
            return
