"""One run, opened for review. Every way of reviewing takes its tasks from here, and hands its opinions in here."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.labels.consensus import Subject, rubric_digest
from evalgate.decision.review.reviewed import ReviewContext, Reviewed
from evalgate.decision.run_results import RunResults
from evalgate.features.review.context import build_review_context, build_subjects, load_suite_evidence, today
from evalgate.features.review.qualification_cache import reviewed
from evalgate.features.review.recording import Task
from evalgate.features.review.signing import proven, signatures
from evalgate.model import canonical
from evalgate.model.errors import suggest
from evalgate.model.labels import EvidenceRecord
from evalgate.model.recorded import Later
from evalgate.model.ruleset import BUILT_IN, Ruleset
from evalgate.model.verdict import CaseStatus
from evalgate.model.version import FORMAT
from evalgate.shared.evaluating import standing_of
from evalgate.shared.loading import todays_ruleset
from evalgate.shared.progress import Progress, silent
from evalgate.store import evidence, hashed
from evalgate.store.formats.entry import shown
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace


@dataclass(frozen=True)
class OpenRun:
    workspace: Workspace
    run: StoredRun
    standing: RunResults
    hearing: ReviewContext
    now: datetime

    @property
    def ruleset(self) -> Ruleset:
        return self.standing.ruleset

    @cached_property
    def state(self) -> Reviewed:
        return reviewed(self.standing, self.hearing)

    @cached_property
    def subjects(self) -> dict[str, Subject]:
        return build_subjects(self.run, self.ruleset, self.standing.cases)

    def task(self, case: str, criterion: str) -> Task:
        return Task(case, criterion, self.subjects[case].binding(rubric_digest(self.ruleset, criterion)))

    def no_such_item(self, case: str, criterion: str) -> tuple[str, str] | None:
        """The key at fault, and why nobody can speak on this criterion of this case."""
        if criterion not in (criteria := [*self.ruleset.criteria, *BUILT_IN]):
            return "criterion", f"the ruleset has no criterion `{criterion}`. {suggest(criterion, criteria)}"
        if case not in self.standing.cases:
            return "case", f"the run has no case `{case}`. {suggest(case, self.standing.cases)}"
        if self.standing.cases[case].terminal is CaseStatus.EXCLUDED:
            return "case", f"`{case}` is EXCLUDED, which no review can change. Mend the cause, and run it again."
        return None

    def heading(self, reviewer: str, reason: str) -> dict[str, Any]:
        """The keys that every statement has."""
        return {
            "format": FORMAT,
            "suite": self.run.header.suite,
            "reviewer": reviewer,
            "reason": reason,
            "at": self.now,
        }

    def after(self, records: Iterable[EvidenceRecord]) -> "OpenRun":
        """The desk as it would be with these records, which are not stored."""
        added = list(records)
        return self._told(
            self.hearing.ledger.through(lambda part: [*part.all(EvidenceRecord), *added], [n.id for n in added])
        )

    def again(self) -> "OpenRun":
        """As the workspace is now. While the run and the ruleset are the same, only what people said is read anew."""
        place, header, now = self.workspace, self.run.header, datetime.now(UTC).replace(microsecond=0)
        found = open_run(place, header.name).digest, todays_ruleset(place, header.suite).digest, now.date()
        if found != (self.run.digest, self.ruleset.digest, self.hearing.day):
            return load_open_run(header.name, workspace=place.root)
        return self._told(proven(load_suite_evidence(place, header.suite).ledger, self.hearing.authority), now)

    def _told(self, ledger: EvidenceLog, now: datetime | None = None) -> "OpenRun":
        heard = {case: self.subjects[case] for case in ledger.cases if case in self.subjects}
        desk = replace(self, hearing=replace(self.hearing, ledger=ledger, subjects=heard), now=now or self.now)
        vars(desk)["subjects"] = self.subjects
        return desk

    def store(self, records: Iterable[Later]) -> str:
        """As one file, so that all of them are kept or none."""
        records = list(records)
        records += list(signatures(records, self.hearing.authority))
        hashed.pin(self.workspace, [canonical.line(self.ruleset.written())])
        return shown(evidence.add(self.workspace, self.run.header.name, records))


def load_open_run(
    run: str, *, at: date | str | None = None, workspace: Path | str = ".", progress: Progress = silent
) -> OpenRun:
    place, now = Workspace.find(workspace), datetime.now(UTC).replace(microsecond=0)
    stored = open_run(place, run)
    ruleset, ledger = todays_ruleset(place, stored.header.suite), load_suite_evidence(place, stored.header.suite).ledger
    hearing = build_review_context(stored, ruleset, ledger, today(at or now))
    return OpenRun(place, stored, standing_of(stored, ruleset, progress), hearing, now)
