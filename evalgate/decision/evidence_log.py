"""All that people and judges have said about the runs of one suite, in a form that is quick to ask."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Protocol, TypeVar

from evalgate.model.judging import Judgement
from evalgate.model.labels import EvidenceRecord, Purpose, Review

S = TypeVar("S", bound=EvidenceRecord)
Step = Callable[["EvidenceLog"], Iterable[EvidenceRecord]]


class EvidenceLog:
    def __init__(self, records: Iterable[EvidenceRecord] = ()) -> None:
        self._by_type = defaultdict[type[EvidenceRecord], dict[str, EvidenceRecord]](dict)
        for record in records:
            self._by_type[type(record)][record.id] = record

    def __bool__(self) -> bool:
        return bool(self._by_type)

    def all(self, kind: type[S]) -> list[S]:
        """In order of id."""
        found = self.by_id(kind)
        return [found[name] for name in sorted(found)]

    def by_id(self, kind: type[S]) -> dict[str, S]:
        """In no order."""
        found: dict[str, Any] = {}
        for one, records in self._by_type.items():
            found |= records if issubclass(one, kind) else {}
        return found

    @cached_property
    def current(self) -> list[Review]:
        """The reviews that no correction has superseded."""
        reviews = self.all(Review)
        # Nobody but its author can take a record back.
        corrected = {(review.reviewer, earlier) for review in reviews for earlier in review.supersedes}
        return [review for review in reviews if (review.reviewer, review.id) not in corrected] if corrected else reviews

    @cached_property
    def by_case(self) -> dict[str, list[Review]]:
        """The same, less anchors."""
        found: dict[str, list[Review]] = {}
        for review in self.current:
            if review.purpose is not Purpose.ANCHOR:
                found.setdefault(review.case, []).append(review)
        return found

    @cached_property
    def cases(self) -> set[str]:
        """Those with a review or a judgement."""
        return {*self.by_case, *(judgement.case for judgement in self.all(Judgement))}

    def about(self, outputs: Iterable[str]) -> "EvidenceLog":
        """A ledger that may lack the reviews and judgements of other answers than these, and lacks nothing else."""
        return self

    def through(self, step: Step, name: object) -> "EvidenceLog":
        """The records that a step makes of these. It may be given just a part, as from `about`.

        `name` is JSON that tells this step from any that gives other records.
        """
        return EvidenceLog(step(self))

    def holds(self, question: object, derive: Callable[[], bool]) -> bool:
        """What is derived from the whole ledger. `question` is JSON of all else that the answer rests on."""
        return derive()


class Known(Protocol):
    """Facts that were worked out before."""

    def __contains__(self, fact: object) -> bool: ...

    def add(self, fact: object) -> None: ...


@dataclass(frozen=True)
class Shelf:
    """Records that are read only when they are asked for."""

    read: Callable[[frozenset[str] | None], Iterable[EvidenceRecord]]
    """What `about` gives for these outputs, or for None everything."""
    cases: set[str]
    """Of the reviews and judgements that it can leave out."""
    name: object
    """JSON that changes with any record."""
    known: Known


class LazyEvidenceLog(EvidenceLog):
    """A year of reviews is nearly all about answers that no run at hand gives. This reads those only if it must."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._part = lru_cache(maxsize=8)(lambda outputs: EvidenceLog(shelf.read(outputs)))

    def __bool__(self) -> bool:
        return bool(self._shelf.cases or self.about(()))

    def by_id(self, kind: type[S]) -> dict[str, S]:
        shelved = any(issubclass(one, kind) for one in (Review, Judgement))
        return (self._whole if shelved else self.about(())).by_id(kind)

    @cached_property
    def cases(self) -> set[str]:
        return self._shelf.cases | self.about(()).cases

    def about(self, outputs: Iterable[str]) -> EvidenceLog:
        return self._part(frozenset(outputs))

    def through(self, step: Step, name: object) -> EvidenceLog:
        def read(outputs: frozenset[str] | None) -> Iterable[EvidenceRecord]:
            return step(self._whole if outputs is None else self.about(outputs))

        return LazyEvidenceLog(replace(self._shelf, read=read, name=[self._shelf.name, name]))

    def holds(self, question: object, derive: Callable[[], bool]) -> bool:
        known, facts = self._shelf.known, {answer: [self._shelf.name, question, answer] for answer in (False, True)}
        for answer, fact in facts.items():
            if fact in known:
                return answer
        known.add(facts[answer := derive()])
        return answer

    @cached_property
    def _whole(self) -> EvidenceLog:
        return EvidenceLog(self._shelf.read(None))
