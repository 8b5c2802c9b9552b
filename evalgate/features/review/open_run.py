"""Opens a stored run for review, with the current ruleset and all the evidence of its suite.

The ruleset is the suite's configuration file. It lists the reviewers and the criteria, which are the things that an
answer must get right. A task asks for a verdict on one criterion of one case. Every way of reviewing (terminal,
browser, sheets, the model judge) takes its tasks from an `OpenRun`, and stores its records through it.
"""

from collections.abc import Collection, Iterable
from copy import copy
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.labels.consensus import ItemReviews, ReviewSubject, rubric_digest
from evalgate.decision.review.applying import ReviewedRun
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.review.panels import find_panels
from evalgate.decision.review.queue import ItemKey
from evalgate.decision.run_results import RunResults
from evalgate.features.review.context import build_review_context, build_subjects, decision_date
from evalgate.features.review.evidence_reload import reload_suite_evidence
from evalgate.features.review.qualification_cache import apply_reviews_with_cache
from evalgate.features.review.recording import Task
from evalgate.features.review.results_cache import load_results
from evalgate.features.review.signing import sign_records, verify_signatures
from evalgate.features.review.suite_evidence import SuiteEvidence, load_suite_evidence
from evalgate.model import canonical
from evalgate.model.errors import suggest_known_word
from evalgate.model.labels import EvidenceRecord, Purpose
from evalgate.model.recorded import StoredRecord
from evalgate.model.roster import ADJUDICATOR
from evalgate.model.ruleset import BUILT_IN_CRITERIA, Ruleset
from evalgate.model.verdict import CaseStatus
from evalgate.model.version import FORMAT
from evalgate.shared.loading import load_current_ruleset
from evalgate.shared.progress import Progress, no_progress
from evalgate.store import evidence, integrity
from evalgate.store.formats.entry import display_path
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace


class KeyProblem(NamedTuple):
    """What is wrong with one key of a reviewer's input."""

    key: str
    message: str


class LoadedFiles(NamedTuple):
    """The files that a snapshot was made from, by which a later one tells what has changed."""

    ruleset: bytes | None
    evidence: SuiteEvidence


@dataclass(frozen=True)
class OpenRun:
    """A run that is loaded with its results, the current ruleset and its suite's reviews, ready to take new records.

    It is open as a file is open, whether or not anything waits for review. It is a snapshot: storing records does
    not change it.
    """

    workspace: Workspace
    run: StoredRun
    results: RunResults
    """The automatic results under the current ruleset, before any review."""
    context: ReviewContext
    """The suite's evidence, and the reviewers' permissions."""
    now: datetime
    """The timestamp for new records."""
    known_subjects: dict[str, ReviewSubject] | None = None
    """The value of `subjects`, if an earlier snapshot of the same run and ruleset has computed it."""
    files: LoadedFiles | None = None
    """None if the snapshot has records that are not stored."""
    cached_results: bool = False
    """Whether the results may come from the workspace's cache."""

    @property
    def ruleset(self) -> Ruleset:
        """Return the suite's current ruleset, which may differ from the one that the run was made with."""
        return self.results.ruleset

    @cached_property
    def review_state(self) -> ReviewedRun:
        """Return the results after review, with the open and closed items."""
        return apply_reviews_with_cache(self.results, self.context)

    @cached_property
    def subjects(self) -> dict[str, ReviewSubject]:
        """Return the digests of every case's answers and context, to which reviews are bound."""
        if self.known_subjects:
            return self.known_subjects
        reviewed = self.context.subjects
        subjects = {**reviewed, **build_subjects(self.run, self.ruleset, self.results.cases.keys() - reviewed.keys())}
        return {case_id: subjects[case_id] for case_id in self.results.cases}

    def find_letters(self, task: Task) -> tuple[str, ...]:
        """Return the digests of the letters of a task's answers. An anchor's planted answer needs none."""
        return () if task.purpose is Purpose.ANCHOR else self.subjects[task.case].letters

    def find_panels(self, case_ids: Collection[str]) -> dict[ItemKey, ItemReviews]:
        """Return the reviews of each item of these cases. For a few cases, this is far quicker than `review_state`."""
        context = self.context
        subjects = {case_id: context.subjects[case_id] for case_id in case_ids if case_id in context.subjects}
        wordings = {case_id: context.wordings[case_id] for case_id in case_ids if case_id in context.wordings}
        return find_panels(self.results, replace(context, subjects=subjects, wordings=wordings))

    def roles(self) -> list[str]:
        """Return, sorted, every role that a reviewer holds or that owns a criterion, and `adjudicator`."""
        authority = self.context.authority
        held = {role for reviewer in authority.people.values() for role in reviewer.roles}
        owners = {owner for owner in map(authority.owner_role, self.ruleset.criteria) if owner}
        return sorted({ADJUDICATOR} | held | owners)

    def build_task(self, case: str, criterion: str) -> Task:
        """Return the task of labelling this criterion of this case."""
        return Task(case, criterion, self.subjects[case].binding(rubric_digest(self.ruleset, criterion)))

    def find_item_problem(self, case: str, criterion: str) -> KeyProblem | None:
        """Return why this criterion of this case cannot be reviewed, or None if it can."""
        criteria = [*self.ruleset.criteria, *BUILT_IN_CRITERIA]
        if criterion not in criteria:
            message = f"the ruleset has no criterion `{criterion}`. {suggest_known_word(criterion, criteria)}"
            return KeyProblem("criterion", message)
        if case not in self.results.cases:
            return KeyProblem("case", f"the run has no case `{case}`. {suggest_known_word(case, self.results.cases)}")
        if self.results.cases[case].status is CaseStatus.EXCLUDED:
            message = f"`{case}` was not graded, which no review can change. Fix the cause, and run it again."
            return KeyProblem("case", message)
        return None

    def statement_fields(self, reviewer: str, reason: str) -> dict[str, Any]:
        """Return the fields that every new record in a person's name has."""
        return {
            "format": FORMAT,
            "suite": self.run.header.suite,
            "reviewer": reviewer,
            "reason": reason,
            "at": self.now,
        }

    def with_records(self, records: Iterable[EvidenceRecord]) -> "OpenRun":
        """Return the run as it would be with these records added. Nothing is stored."""
        added = list(records)

        def add_records(log: EvidenceLog) -> list[EvidenceRecord]:
            return [*log.all(EvidenceRecord), *added]

        return self._with_log(self.context.log.apply_transform(add_records, [record.id for record in added]), self.now)

    def reload(self) -> "OpenRun":
        """Return a fresh snapshot, after checking every hash. Only what has changed is parsed and computed again."""
        name = self.run.header.name
        now = _current_time()
        is_same_run = open_run(self.workspace, name).digest == self.run.digest
        if not self.files or not is_same_run or not self._has_same_ruleset() or now.date() != self.context.day:
            return load_open_run(name, workspace=self.workspace.root, cached_results=self.cached_results)
        stored = reload_suite_evidence(self.workspace, self.run.header.suite, self.files.evidence)
        if stored is self.files.evidence:
            snapshot = copy(self)  # A copy keeps the cached properties.
            object.__setattr__(snapshot, "now", now)
            return snapshot
        changed = set(stored.log.reviewed_answers) ^ set(self.context.log.reviewed_answers)
        if any(answer.run != name for answer in changed):  # Its passes may carry over to this run.
            return load_open_run(name, workspace=self.workspace.root, cached_results=self.cached_results)
        snapshot = self._with_log(verify_signatures(stored.log, self.context.authority), now)
        return replace(snapshot, files=self.files._replace(evidence=stored))

    def store(self, records: Iterable[StoredRecord]) -> str:
        """Sign the records where needed, write them, and return the file's path for display.

        They go into one file, so that all of them are kept or none. A copy of the ruleset is stored too.
        """
        records = list(records)
        records += list(sign_records(records, self.context.authority))
        integrity.pin_input(self.workspace, [canonical.to_line(self.ruleset.dump_written_keys())])
        return display_path(evidence.add(self.workspace, self.run.header.name, records))

    def _has_same_ruleset(self) -> bool:
        suite = self.run.header.suite
        content = _read_ruleset_file(self.workspace, suite)
        if content and self.files and content == self.files.ruleset:
            return True
        return load_current_ruleset(self.workspace, suite).digest == self.ruleset.digest

    def _with_log(self, log: EvidenceLog, now: datetime) -> "OpenRun":
        """Return a snapshot of the same run with other evidence."""
        reviewed_subjects = {case_id: self.subjects[case_id] for case_id in log.case_ids if case_id in self.subjects}
        context = replace(self.context, log=log, subjects=reviewed_subjects)
        return replace(self, context=context, now=now, known_subjects=self.subjects, files=None)


def load_open_run(
    run: str,
    *,
    at: date | str | None = None,
    workspace: Path | str = ".",
    progress: Progress = no_progress,
    cached_results: bool = False,
) -> OpenRun:
    """Load the named run with its results, the current ruleset and its suite's evidence.

    `at` is the date for expiry and absences, by default the current one. `cached_results` lets a review screen take the
    results from the cache, if the ruleset has changed since the run.
    """
    found_workspace = Workspace.find(workspace)
    now = _current_time()
    stored = open_run(found_workspace, run)
    suite = stored.header.suite
    ruleset_content = _read_ruleset_file(found_workspace, suite)  # Read first, so that no later edit goes unnoticed.
    ruleset = load_current_ruleset(found_workspace, suite)
    files = LoadedFiles(ruleset_content, load_suite_evidence(found_workspace, suite))
    context = build_review_context(stored, ruleset, files.evidence.log, decision_date(at or now))
    results = load_results(stored, ruleset, progress, cached_results)
    return OpenRun(found_workspace, stored, results, context, now, files=files, cached_results=cached_results)


def _read_ruleset_file(workspace: Workspace, suite: str) -> bytes | None:
    try:
        return workspace.ruleset_file(suite).read_bytes()
    except OSError:  # Loading the ruleset says what is wrong.
        return None


def _current_time() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
