"""Indexes the evidence records of one suite in memory, so that decisions can look them up by type and by case.

An evidence record is anything that was added after a run: a person's review, a judge's verdict, an override, a
sign-off, a signature, and so on. Each has an id, which is a digest of its content.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from evalgate.model.judging import Judgement
from evalgate.model.labels import EvidenceRecord, Purpose, Review, Statement
from evalgate.model.roster import Label

RecordT = TypeVar("RecordT", bound=EvidenceRecord)
Transform = Callable[["EvidenceLog"], Iterable[EvidenceRecord]]
"""Makes the records of a new log from an existing one, for example by leaving some out."""


class ReviewedAnswer(NamedTuple):
    """The few keys of a review that say where to find the answers that it is about."""

    run: str
    case: str
    outputs: tuple[str, ...]
    criterion: str
    labelled_by: str
    """The reviewer. It is empty if the review was only a test of them."""
    letters: tuple[str, ...]


class EvidenceLog:
    """An immutable set of evidence records. A record that is given twice is kept once."""

    def __init__(self, records: Iterable[EvidenceRecord] = ()) -> None:
        self._by_type: dict[type[EvidenceRecord], dict[str, EvidenceRecord]] = defaultdict(dict)
        for record in records:
            self._by_type[type(record)][record.id] = record

    def __bool__(self) -> bool:
        return bool(self._by_type)

    def all(self, kind: type[RecordT]) -> list[RecordT]:
        """Return the records of a type or of its subtypes, sorted by id."""
        records = self.by_id(kind)
        return [records[record_id] for record_id in sorted(records)]

    def by_id(self, kind: type[RecordT]) -> dict[str, RecordT]:
        """Return the records of a type or of its subtypes, keyed by id and in no particular order."""
        found: dict[str, Any] = {}
        for record_type, records in self._by_type.items():
            if issubclass(record_type, kind):
                found.update(records)
        return found

    @cached_property
    def current_reviews(self) -> list[Review]:
        """Return the reviews that no correction has superseded. Only a review's own author can supersede it."""
        reviews = self.all(Review)
        superseded = {(review.reviewer, earlier_id) for review in reviews for earlier_id in review.supersedes}
        if not superseded:
            return reviews
        return [review for review in reviews if (review.reviewer, review.id) not in superseded]

    @cached_property
    def reviews_by_case(self) -> dict[str, list[Review]]:
        """Return the reviews in force by case id, leaving out those of anchors (answers planted to test reviewers)."""
        reviews: dict[str, list[Review]] = {}
        for review in self.current_reviews:
            if review.purpose is not Purpose.ANCHOR:
                reviews.setdefault(review.case, []).append(review)
        return reviews

    @cached_property
    def case_ids(self) -> set[str]:
        """Return the ids of the cases that have a review or a judgement."""
        return set(self.reviews_by_case) | {judgement.case for judgement in self.all(Judgement)}

    @cached_property
    def rejected_items(self) -> Collection[tuple[str, str]]:
        """Return the case id and the criterion of each `fail` that a person gave, even if it no longer counts."""
        return {(review.case, review.criterion) for review in self.all(Review) if review.verdict is Label.FAIL}

    @cached_property
    def reviewed_answers(self) -> Collection[ReviewedAnswer]:
        """Return where to find each answer that a person has reviewed, even if the review no longer counts."""
        reviews = (review for review in self.by_id(Review).values() if review.purpose is not Purpose.ANCHOR)
        return {
            ReviewedAnswer(
                review.run,
                review.case,
                review.binding.outputs,
                review.criterion,
                review.reviewer if review.purpose is Purpose.LABEL else "",
                review.letters,
            )
            for review in reviews
        }

    def has_rejections(self) -> bool:
        """Return whether a person has failed any answer, even if that review no longer counts."""
        return bool(self.rejected_items)

    def for_cases(self, case_ids: Collection[str]) -> "EvidenceLog":
        """Return a log with every review of these cases, on whatever answer. Others may be missing."""
        return self.for_outputs(
            output for answer in self.reviewed_answers if answer.case in case_ids for output in answer.outputs
        )

    def for_rejected_items(self, items: Iterable[tuple[str, str]]) -> "EvidenceLog":
        """Return a log with every review of these `rejected_items`, on whatever answer. Others may be missing."""
        return self

    def for_outputs(self, outputs: Iterable[str]) -> "EvidenceLog":
        """Return a log with every record that can affect the answers with these digests.

        Only reviews and judgements of other answers may be missing from it. This class leaves
        nothing out. A subclass that parses records on demand does, to save time.
        """
        return self

    def for_doubted_outputs(self) -> "EvidenceLog":
        """Return a log with every record about an answer that a person or a judge did not pass.

        It also has those about any answer that was reviewed together with such a one, as another trial of its case.
        """
        return self

    def without_statements(self) -> "EvidenceLog":
        """Return a log without the records in which a person states something, such as reviews and sign-offs."""
        statements = self.by_id(Statement)
        records = self.by_id(EvidenceRecord)
        return EvidenceLog(record for record_id, record in records.items() if record_id not in statements)

    def apply_transform(self, transform: Transform, key: object) -> "EvidenceLog":
        """Return a log of the records that `transform` makes from this one.

        A subclass may apply `transform` to a part of the log at a time, as `for_outputs` returns it. `key` is a JSON
        value that tells this transform from any other that would give different records.
        """
        return EvidenceLog(transform(self))
