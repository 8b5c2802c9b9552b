"""Loads all the evidence of one suite from `reviews/`: reviews, judgements, sign-offs and the rest.

Evidence carries over to any run that gives the same answer, so every command that applies reviews needs the files of
all the suite's runs. After a year, nearly all of those records are about answers that no run at hand gives. They are
therefore kept as lines of text, and turned into records only when a decision asks for them. A review is a person's
verdict on an answer, a judgement is a model's, and a sign-off is a person's approval of a release condition. An answer
is identified by the digest of its output.
"""

from collections.abc import Callable, Collection, Container, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import cast

from evalgate.decision.evidence_log import EvidenceLog, RecordT, ReviewedAnswer, Transform
from evalgate.decision.gate_revision import GATE_REVISION
from evalgate.decision.review.queue import ItemKey
from evalgate.model import canonical
from evalgate.model.errors import EvidenceError
from evalgate.model.judging import Judgement
from evalgate.model.labels import EvidenceRecord, Review, Signoff
from evalgate.store import evidence
from evalgate.store.fact_cache import FactCache
from evalgate.store.runs import read_unverified_header
from evalgate.store.workspace import Workspace, list_visible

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
        outputs_by_rejected_item: dict[ItemKey, set[str]],
        reviewed_answers: set[ReviewedAnswer],
        list_doubted_outputs: Callable[[], set[str]],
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
        self._outputs_by_rejected_item = outputs_by_rejected_item
        """For each case and criterion with a rejection, the digests of all the answers that were reviewed on it."""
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
        return self._outputs_by_rejected_item.keys()

    @cached_property
    def reviewed_answers(self) -> Collection[ReviewedAnswer]:
        """Return where to find each answer that a person has reviewed, without building any record."""
        return self._reviewed_answers

    def for_rejected_items(self, items: Iterable[ItemKey]) -> EvidenceLog:
        """Return a log of the records about every answer that was reviewed on these items."""
        return self.for_outputs(output for item in items for output in self._outputs_by_rejected_item[item])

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
            select_unreviewed, self._deferred_cases, {}, set(), self._list_doubted_outputs, fingerprint, self.facts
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
            self._outputs_by_rejected_item,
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


@dataclass(frozen=True)
class SuiteEvidence:
    """The stored evidence of one suite, by the file that holds it."""

    lines: dict[Path, list[evidence.EvidenceLine]] = field(default_factory=dict)
    facts: FactCache = field(default_factory=FactCache)
    """The cache for what is derived from this evidence. The default one lives only in memory."""

    @cached_property
    def records_by_file(self) -> dict[Path, list[EvidenceRecord]]:
        """Return the records of each file. This builds every record."""
        return {path: _evidence_records(lines) for path, lines in self.lines.items()}

    def signoffs_by_file(self) -> dict[Path, list[Signoff]]:
        """Return the sign-offs in each file, with an empty list for a file that has none."""
        signoffs = {}
        for path, lines in self.lines.items():
            records = _evidence_records(line for line in lines if not line.outputs)
            signoffs[path] = [record for record in records if isinstance(record, Signoff)]
        return signoffs

    @cached_property
    def rejections(self) -> list[Review]:
        """Return every review with the verdict `fail`, even if it was corrected or its author lacks the role for it."""
        return cast(list[Review], _evidence_records(line for line in self._all_lines if line.is_rejection))

    @cached_property
    def log(self) -> EvidenceLog:
        """Return all the records as one log, for decisions to query. Signatures are not yet checked."""
        general_records = self._general_records

        def select(outputs: frozenset[str] | None) -> list[EvidenceRecord]:
            """Build the general records and those about the answers with these digests, or for None all records."""
            if outputs is None:
                return _evidence_records(self._all_lines)
            if not outputs:
                return general_records
            matching = [line for line in self._all_lines if not outputs.isdisjoint(line.outputs)]
            return general_records + _evidence_records(matching)

        deferred_cases = {line.case for line in self._all_lines if line.outputs}
        # A file is named by its hash, so the names stand for the contents.
        files = [[path.stem, lines[0].suite] for path, lines in self.lines.items() if lines]
        fingerprint = canonical.digest(canonical.to_line([GATE_REVISION, files]))
        reviewed = {
            ReviewedAnswer(line.run, line.case, line.outputs, line.reviewed_criterion, line.reviewer, line.letters)
            for line in self._all_lines
            if line.run and line.outputs
        }
        reviewed.update(EvidenceLog(general_records).reviewed_answers)
        rejected = self._index_rejected_items()
        return LazyEvidenceLog(
            select, deferred_cases, rejected, reviewed, self._list_doubted_outputs, fingerprint, self.facts
        )

    def _list_doubted_outputs(self) -> set[str]:
        """Return the digests of the answers that someone did not pass, and of all that are linked to them as trials."""
        trial_groups = {line.outputs for line in self._all_lines if len(line.outputs) > 1}
        trial_groups.update(
            record.binding.outputs for record in self._general_records if isinstance(record, Review | Judgement)
        )
        linked: dict[str, list[tuple[str, ...]]] = {}
        for group in trial_groups:
            for output in group:
                linked.setdefault(output, []).append(group)

        doubted: set[str] = set()
        to_visit = [output for line in self._all_lines for output in line.doubted_outputs]
        while to_visit:
            output = to_visit.pop()
            doubted.add(output)
            for group in linked.pop(output, ()):
                to_visit.extend(group)
        return doubted

    def _index_rejected_items(self) -> dict[ItemKey, set[str]]:
        """Return each case and criterion that has a rejection, with the digests of the answers reviewed on it."""
        outputs_by_item: dict[ItemKey, set[str]] = {
            (line.case.strip(), line.reviewed_criterion): set() for line in self._all_lines if line.is_rejection
        }
        if outputs_by_item:
            for line in self._all_lines:
                outputs = outputs_by_item.get((line.case, line.reviewed_criterion))
                if outputs is not None:
                    outputs.update(line.outputs)
        return outputs_by_item

    @cached_property
    def _general_records(self) -> list[EvidenceRecord]:
        return _evidence_records(line for line in self._all_lines if not line.outputs)

    @cached_property
    def _all_lines(self) -> list[evidence.EvidenceLine]:
        return [line for lines in self.lines.values() for line in lines]


def load_suite_evidence(
    workspace: Workspace, suite: str, use_cache: bool = True, merged_files: Container[str] = ()
) -> SuiteEvidence:
    """Load the evidence of every run of the suite, including runs that were deleted.

    With `use_cache=False`, the workspace's cache is neither read nor written. `merged_files` are the files that a
    change's target branch already holds. Raises EvidenceError, with every damaged file, if there is any.
    """
    workspace.fetch(workspace.reviews)
    facts = FactCache(workspace if use_cache else None)
    run_names = set(workspace.run_names())
    files: dict[Path, list[evidence.EvidenceLine]] = {}
    errors = []
    for folder in filter(Path.is_dir, list_visible(workspace.reviews)):
        header = read_unverified_header(workspace, folder.name) if folder.name in run_names else None
        if header and header.suite != suite:
            continue
        try:
            files |= evidence.read_run_lines(workspace, folder.name, facts, merged_files)
        except EvidenceError as error:
            errors += error.faults
    if errors:
        raise EvidenceError(*errors)
    suite_lines = {path: [line for line in lines if line.suite == suite] for path, lines in files.items()}
    return SuiteEvidence(suite_lines, facts)


def _evidence_records(lines: Iterable[evidence.EvidenceLine]) -> list[EvidenceRecord]:
    """Build the lines' records. Recorded verdicts and check results, which name no suite, are left out."""
    return cast(list[EvidenceRecord], [line.record for line in lines if line.suite is not None])
