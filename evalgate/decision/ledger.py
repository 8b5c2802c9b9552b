"""All that people and judges have said about the runs of one suite, in a form that is quick to ask."""

from collections.abc import Iterable
from typing import TypeVar

from evalgate.model.judging import Judgement
from evalgate.model.labels import Note, Purpose, Review

S = TypeVar("S", bound=Note)


class Ledger:
    def __init__(self, records: Iterable[Note] = ()) -> None:
        self._records = sorted({record.id: record for record in records}.values(), key=lambda record: record.id)
        reviews = self.all(Review)
        # Nobody but its author can take a record back.
        corrected = {(review.reviewer, earlier) for review in reviews for earlier in review.supersedes}
        self.current = [review for review in reviews if (review.reviewer, review.id) not in corrected]
        """The reviews that no correction has superseded."""
        self.by_case: dict[str, list[Review]] = {}
        """The same, less anchors."""
        for review in self.current:
            if review.purpose is not Purpose.ANCHOR:
                self.by_case.setdefault(review.case, []).append(review)
        self.cases = {*self.by_case, *(judgement.case for judgement in self.all(Judgement))}
        """Those with a review or a judgement."""

    def __bool__(self) -> bool:
        return bool(self._records)

    def all(self, kind: type[S]) -> list[S]:
        return [record for record in self._records if isinstance(record, kind)]
