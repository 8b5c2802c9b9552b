"""Loads all the evidence of one suite from `reviews/`: reviews, judgements, sign-offs and the rest.

Evidence carries over to any run that gives the same answer, so every command that applies reviews needs the files of
all the suite's runs. After a year, nearly all of their records are labels of answers that no run at hand gives. A label
is a person's review or a model's judgement, and is indexed here by its summary alone. Any other record, such as a
correction or a sign-off, is called general. An answer is identified by the digest of its output.
"""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from evalgate.decision.evidence_log import EvidenceLog, ReviewedAnswer
from evalgate.decision.gate_revision import GATE_REVISION
from evalgate.features.review.lazy_log import LazyEvidenceLog
from evalgate.model import canonical
from evalgate.model.errors import EvidenceError
from evalgate.model.judging import Judgement
from evalgate.model.labels import EvidenceRecord, Review, Signoff
from evalgate.model.recorded import StoredRecord
from evalgate.model.roster import Label
from evalgate.store import evidence
from evalgate.store.fact_cache import FactCache
from evalgate.store.runs import read_unverified_header
from evalgate.store.workspace import Workspace

if TYPE_CHECKING:
    from evalgate.store.evidence_file import EvidenceFile, LabelSummary


@dataclass(frozen=True)
class SuiteEvidence:
    """The stored evidence of one suite, by the file that holds it."""

    files: dict[Path, "EvidenceFile"] = field(default_factory=dict)
    facts: FactCache = field(default_factory=FactCache)
    """The cache for what is derived from this evidence. The default one lives only in memory."""

    @cached_property
    def records_by_file(self) -> dict[Path, list[EvidenceRecord]]:
        """Return the records of each file. This builds every record."""
        return {path: _only_evidence(file.build_all()) for path, file in self.files.items()}

    def without_files(self, paths: Iterable[Path]) -> "SuiteEvidence":
        """Return the evidence without these files. If there are none, that is this evidence, with its indexes."""
        dropped = set(paths)
        if not dropped:
            return self
        return SuiteEvidence({path: file for path, file in self.files.items() if path not in dropped}, self.facts)

    def list_signoffs(self) -> list[tuple[Path, Signoff]]:
        """Return each sign-off, with the path of its file."""
        return [
            (path, record)
            for path, file in self.files.items()
            for record in file.general_records
            if isinstance(record, Signoff)
        ]

    @cached_property
    def log(self) -> EvidenceLog:
        """Return all the records as one log, for decisions to query. Signatures are not yet checked."""
        general_log = EvidenceLog(self._general_records)
        reviews = [label for label in self._labels if label.kind == "review"]
        reviewed_answers = [
            ReviewedAnswer(label.run, label.case, label.binding.outputs, label.criterion, label.reviewer, label.letters)
            for label in reviews
        ]
        reviewed_answers += general_log.reviewed_answers
        rejected_items = {(label.case, label.criterion) for label in reviews if label.verdict == "fail"}
        rejected_items.update(general_log.rejected_items)
        return LazyEvidenceLog(
            self._select,
            {label.case for label in self._labels},
            rejected_items,
            reviewed_answers,
            self._list_doubted_outputs,
            self._fingerprint(),
            self.facts,
        )

    def _select(self, outputs: frozenset[str] | None) -> list[EvidenceRecord]:
        """Build the general records and those about the answers with these digests, or for None all records."""
        records = list(self._general_records)
        if outputs is None or outputs:
            for file in self.files.values():
                records += file.build_labels(outputs)
        return records

    def _fingerprint(self) -> str:
        """Return a digest that changes whenever any record does. A file's name is its hash, and so stands for it."""
        names_and_suites = []
        for path, file in self.files.items():
            records = file.labels or _only_evidence(file.general_records)
            if records:
                names_and_suites.append([path.stem, records[0].suite])
        return canonical.digest(canonical.to_line([GATE_REVISION, names_and_suites]))

    def _list_doubted_outputs(self) -> frozenset[str]:
        return self._doubted_outputs

    @cached_property
    def _doubted_outputs(self) -> frozenset[str]:
        """Return the digests of the answers that someone did not pass, and of all that are linked to them as trials."""
        general = [record for record in self._general_records if isinstance(record, Review | Judgement)]
        trial_groups = {label.binding.outputs for label in self._labels if len(label.binding.outputs) > 1}
        trial_groups.update(record.binding.outputs for record in general)
        linked: dict[str, list[tuple[str, ...]]] = {}
        for group in trial_groups:
            for output in group:
                linked.setdefault(output, []).append(group)

        to_visit = [output for label in self._labels if label.verdict != "pass" for output in label.binding.outputs]
        for record in general:
            if record.verdict is not Label.PASS:
                to_visit += record.binding.outputs
        doubted: set[str] = set()
        while to_visit:
            output = to_visit.pop()
            doubted.add(output)
            for group in linked.pop(output, ()):
                to_visit.extend(group)
        return frozenset(doubted)

    @cached_property
    def _general_records(self) -> list[EvidenceRecord]:
        return _only_evidence(record for file in self.files.values() for record in file.general_records)

    @cached_property
    def _labels(self) -> list["LabelSummary"]:
        return [label for file in self.files.values() for label in file.labels]


def load_suite_evidence(
    workspace: Workspace, suite: str, use_cache: bool = True, merged_files: Container[str] = ()
) -> SuiteEvidence:
    """Load the evidence of every run of the suite, including runs that were deleted.

    With `use_cache=False`, the workspace's cache is neither read nor written. `merged_files` are the files that a
    change's target branch already holds. Raises EvidenceError, with every damaged file, if there is any.
    """
    facts = FactCache(workspace if use_cache else None)
    run_names = set(workspace.run_names())
    files: list[EvidenceFile] = []
    errors = []
    for run in workspace.files.list_folder_names(workspace.reviews):
        header = read_unverified_header(workspace, run) if run in run_names else None
        if header and header.suite != suite:
            continue
        try:
            files += evidence.open_run_files(workspace, run, facts, merged_files)
        except EvidenceError as error:
            errors += error.faults
    if errors:
        raise EvidenceError(*errors)
    for file in files:
        file.keep_suite(suite)
    return SuiteEvidence({file.path: file for file in files}, facts)


def _only_evidence(records: Iterable[StoredRecord]) -> list[EvidenceRecord]:
    """Return the records without recorded verdicts and check results, on which no decision depends."""
    return [record for record in records if isinstance(record, EvidenceRecord)]
