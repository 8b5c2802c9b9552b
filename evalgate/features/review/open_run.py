"""Opens a stored run for review, with the current ruleset and all the evidence of its suite.

The ruleset is the suite's configuration file. It lists the reviewers and the criteria, which are the things that an
answer must get right. A task asks for a verdict on one criterion of one case. Every way of reviewing (terminal,
browser, sheets, the model judge) takes its tasks from an `OpenRun`, and stores its records through it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.labels.consensus import ReviewSubject, rubric_digest
from evalgate.decision.review.applying import ReviewContext, ReviewedRun
from evalgate.decision.run_results import RunResults
from evalgate.features.review.context import build_review_context, build_subjects, decision_date
from evalgate.features.review.qualification_cache import apply_reviews_with_cache
from evalgate.features.review.recording import Task
from evalgate.features.review.signing import sign_records, verify_signatures
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.model import canonical
from evalgate.model.errors import suggest_known_word
from evalgate.model.labels import EvidenceRecord
from evalgate.model.recorded import StoredRecord
from evalgate.model.roster import ADJUDICATOR
from evalgate.model.ruleset import BUILT_IN_CRITERIA, Ruleset
from evalgate.model.verdict import CaseStatus
from evalgate.model.version import FORMAT
from evalgate.shared.evaluating import load_run_results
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
        return self.known_subjects or build_subjects(self.run, self.ruleset, self.results.cases)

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
            message = f"`{case}` is EXCLUDED, which no review can change. Mend the cause, and run it again."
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
        """Return a fresh snapshot. If the run, the ruleset and the date are unchanged, only the evidence is read."""
        header = self.run.header
        now = _current_time()
        run_digest = open_run(self.workspace, header.name).digest
        ruleset_digest = load_current_ruleset(self.workspace, header.suite).digest
        if run_digest != self.run.digest or ruleset_digest != self.ruleset.digest or now.date() != self.context.day:
            return load_open_run(header.name, workspace=self.workspace.root)
        log = load_suite_evidence(self.workspace, header.suite).log
        changed = set(log.reviewed_answers) ^ set(self.context.log.reviewed_answers)
        if any(run_name != header.name for run_name, _, _ in changed):  # Its passes may carry over to this run.
            return load_open_run(header.name, workspace=self.workspace.root)
        return self._with_log(verify_signatures(log, self.context.authority), now)

    def store(self, records: Iterable[StoredRecord]) -> str:
        """Sign the records where needed, write them, and return the file's path for display.

        They go into one file, so that all of them are kept or none. A copy of the ruleset is stored too.
        """
        records = list(records)
        records += list(sign_records(records, self.context.authority))
        integrity.pin_input(self.workspace, [canonical.to_line(self.ruleset.dump_written_keys())])
        return display_path(evidence.add(self.workspace, self.run.header.name, records))

    def _with_log(self, log: EvidenceLog, now: datetime) -> "OpenRun":
        """Return a snapshot of the same run with other evidence."""
        reviewed_subjects = {case_id: self.subjects[case_id] for case_id in log.case_ids if case_id in self.subjects}
        context = replace(self.context, log=log, subjects=reviewed_subjects)
        return replace(self, context=context, now=now, known_subjects=self.subjects)


def load_open_run(
    run: str, *, at: date | str | None = None, workspace: Path | str = ".", progress: Progress = no_progress
) -> OpenRun:
    """Load the named run with its results, the current ruleset and its suite's evidence.

    `at` is the date for expiry and absences, by default the current one.
    """
    found_workspace = Workspace.find(workspace)
    now = _current_time()
    stored = open_run(found_workspace, run)
    ruleset = load_current_ruleset(found_workspace, stored.header.suite)
    log = load_suite_evidence(found_workspace, stored.header.suite).log
    context = build_review_context(stored, ruleset, log, decision_date(at or now))
    return OpenRun(found_workspace, stored, load_run_results(stored, ruleset, progress), context, now)


def _current_time() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
