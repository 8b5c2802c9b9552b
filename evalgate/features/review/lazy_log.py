"""Defines an evidence log that builds reviews and judgements only when a decision asks for them.

A review is a person's verdict on an answer, and a judgement is a model's. An answer is identified by the digest of its
output. `suite_evidence.py` makes such a log from a suite's files.
"""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property, lru_cache

from evalgate.decision.evidence_log import EvidenceLog, RecordT, ReviewedAnswer, Transform
from evalgate.decision.review.queue import ItemKey
from evalgate.model.judging import Judgement
from evalgate.model.labels import EvidenceRecord, Review
from evalgate.store.fact_cache import FactCache

_PARTS_KEPT = 8
"""How many results of `LazyEvidenceLog.for_outputs` stay in memory."""


class LazyEvidenceLog(EvidenceLog):
    """An evidence log that builds the reviews and judgements of an answer only when they are asked for.

    All of its lines are in memory already, so asking it reads and writes no file.
    """

    def __init__(
        self,
        select: Callable[[frozenset[str] | None], Iterable[EvidenceRecord]],
        deferred_cases: set[str],
        rejected_items: set[ItemKey],
        reviewed_answers: Collection[ReviewedAnswer],
        list_doubted_outputs: Callable[[], Iterable[str]],
        fingerprint: object,
        facts: FactCache,
    ) -> None:
        """Wrap `select`, which builds records on demand.

        Given some answers' digests, it returns the records about those answers and the general records, which are tied
        to no one answer. Given None, it returns all records.
        """
        self._select = select
        self._select_log = lru_cache(maxsize=_PARTS_KEPT)(lambda outputs: EvidenceLog(select(outputs)))
        self._deferred_cases = deferred_cases
        """The case ids of the reviews and judgements that `select` can leave out."""
        self._rejected_items = rejected_items
        self._reviewed_answers = reviewed_answers
        self._list_doubted_outputs = list_doubted_outputs
        self.fingerprint = fingerprint
        """A JSON value that changes whenever any record does."""
        self.facts = facts
        """A cache for what callers derive from this log, such as a judge's qualification. The log never uses it."""

    def __bool__(self) -> bool:
        return bool(self._deferred_cases or self._general_log())

    def by_id(self, kind: type[RecordT]) -> dict[str, RecordT]:
        """Return the records of a type by id. The whole log is built only if reviews or judgements are wanted."""
        if issubclass(Review, kind) or issubclass(Judgement, kind):
            return self._whole_log.by_id(kind)
        return self._general_log().by_id(kind)

    @cached_property
    def case_ids(self) -> set[str]:
        """Return the ids of the cases that have a review or a judgement, without building those records."""
        return self._deferred_cases | self._general_log().case_ids

    @cached_property
    def rejected_items(self) -> Collection[ItemKey]:
        """Return the case id and the criterion of each `fail` that a person gave, without building any record."""
        return self._rejected_items

    @cached_property
    def reviewed_answers(self) -> Collection[ReviewedAnswer]:
        """Return where to find each answer that a person has reviewed, without building any record."""
        return self._reviewed_answers

    def has_rejections(self) -> bool:
        """Return whether a person has failed any answer, in a stored review or in one that a transform adds."""
        return bool(self._rejected_items or self._general_log().rejected_items)

    def for_rejected_items(self, items: Iterable[ItemKey]) -> EvidenceLog:
        """Return a log of the records about every answer that was reviewed on these items."""
        wanted = set(items)
        answers = [answer for answer in self._reviewed_answers if (answer.case, answer.criterion) in wanted]
        return self.for_outputs(output for answer in answers for output in answer.outputs)

    def for_doubted_outputs(self) -> EvidenceLog:
        """Return a log of the records about the answers that someone did not pass, and their fellow trials."""
        return self.for_outputs(self._list_doubted_outputs())

    def for_outputs(self, outputs: Iterable[str]) -> EvidenceLog:
        """Return a log of the records about these answers, and of those that can affect any answer."""
        return self._select_log(frozenset(outputs))

    def without_statements(self) -> EvidenceLog:
        """Return a lazy log without people's statements. It has no rejections to follow up, and no reviewed answers."""

        def select_unreviewed(outputs: frozenset[str] | None) -> Iterable[EvidenceRecord]:
            part = self._whole_log if outputs is None else self.for_outputs(outputs)
            return part.without_statements().by_id(EvidenceRecord).values()

        fingerprint = [self.fingerprint, "unreviewed"]
        return LazyEvidenceLog(
            select_unreviewed, self._deferred_cases, set(), (), self._list_doubted_outputs, fingerprint, self.facts
        )

    def apply_transform(self, transform: Transform, key: object) -> EvidenceLog:
        """Return a lazy log that applies `transform` to each part of this one as the part is asked for.

        A transform filters or rewrites records, for example by their signatures. `key` identifies it, and goes into
        the new log's fingerprint, so that results cached for one transform are never used for another.
        """

        def select_transformed(outputs: frozenset[str] | None) -> Iterable[EvidenceRecord]:
            part = self._whole_log if outputs is None else self.for_outputs(outputs)
            return transform(part)

        return LazyEvidenceLog(
            select_transformed,
            self._deferred_cases,
            self._rejected_items,
            self._reviewed_answers,
            self._list_doubted_outputs,
            [self.fingerprint, key],
            self.facts,
        )

    def _general_log(self) -> EvidenceLog:
        """Return a log of only the records that are tied to no one answer, such as sign-offs."""
        return self.for_outputs([])

    @cached_property
    def _whole_log(self) -> EvidenceLog:
        return EvidenceLog(self._select(None))
