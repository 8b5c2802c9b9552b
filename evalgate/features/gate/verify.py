"""Checks the bytes of all evidence, and computes its results again. Nothing stored is trusted."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from evalgate.decision.run_results import RunResults, stand
from evalgate.features.gate.evaluation import evaluate_gate, verdict_record
from evalgate.features.gate.inputs import GateInputs
from evalgate.features.gate.views import VerifyView
from evalgate.features.queries.check import check_record
from evalgate.features.review.suite_evidence import SuiteEvidence
from evalgate.model.case import Case
from evalgate.model.errors import EvalgateError, EvidenceError, Fault
from evalgate.model.labels import EvidenceRecord, Review, RunRef
from evalgate.model.recorded import RecordedCheck, RecordedVerdict
from evalgate.model.result import TIMEOUT, CaseResult
from evalgate.model.ruleset import Ruleset
from evalgate.shared.evaluating import recomputed, revisions_behind, same_revisions
from evalgate.shared.phrases import some
from evalgate.shared.progress import Progress, silent
from evalgate.store import evidence, hashed
from evalgate.store.fact_cache import FactCache
from evalgate.store.formats.entry import shown
from evalgate.store.runs import RESULTS, StoredRun, open_run
from evalgate.store.workspace import Workspace, visible


def verify(run: str | None = None, *, workspace: Path | str = ".", progress: Progress = silent) -> VerifyView:
    """Verifies one run with its records, or else everything. Damage is returned in `faults`, and does not raise."""
    place = Workspace.find(workspace)
    audit = _Audit(place, progress)
    names = [run] if run else [name for name in place.run_names() if place.run_folder(name).is_dir()]
    for name in names:
        audit.attempt(partial(audit.run, name))
    if not run:
        audit.strays(names)
    faults = list(dict.fromkeys(audit.faults))
    return VerifyView(not faults, names, audit.records, faults, audit.notices)


@dataclass
class _Audit:
    workspace: Workspace
    progress: Progress
    faults: list[Fault] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    records: int = 0
    _slow: bool = False
    """A regex ran out of time while the record at hand was computed again."""

    def attempt(self, step: Callable[[], None]) -> None:
        try:
            step()
        except EvidenceError as error:
            self.faults += error.faults

    def run(self, name: str) -> None:
        run = open_run(self.workspace, name)
        if not same_revisions(run):
            self.notices.append(f"{name}: the bytes match. Its results are from another revision of the checks.")
        elif differing := list(self._differing(run)):
            message = f"the outputs give other findings for {some(differing)}. {hashed.RESTORE}"
            self.faults.append(Fault(message, shown(run.folder / RESULTS)))
        for path, records in evidence.read(self.workspace, name).items():
            for record in records:
                if not isinstance(record, EvidenceRecord):
                    self.attempt(partial(self._record, run, path, record))
            for digest in {record.ruleset for record in records if isinstance(record, Review)}:
                self.faults += hashed.damage(pinned := hashed.pinned_path(self.workspace, digest), pinned.stem)

    def strays(self, runs: list[str]) -> None:
        for path in visible(self.workspace.inputs):
            self.faults += hashed.damage(path, path.stem)
        for path in visible(self.workspace.reviews):
            if path.is_dir() and path.name not in runs:
                self.faults.append(Fault(f"is about a run that is not here. {hashed.RESTORE}", shown(path)))
        self.notices += [
            f"{name} is unfinished, and was left out." for name in self.workspace.run_names() if name not in runs
        ]

    def _differing(self, run: StoredRun) -> Iterator[str]:
        pairs = zip(run.results(), recomputed(run, run.ruleset), strict=True)
        for (case, _, stored), (_, _, result) in self.progress(pairs, f"Verifying {run.header.name}", run.header.cases):
            if _timed_out(stored) != _timed_out(result):
                raise _no_answer(run, case)
            if _substance(stored) != _substance(result):
                yield case.id

    def _record(self, run: StoredRun, path: Path, record: RecordedCheck | RecordedVerdict) -> None:
        old = [self._baseline(path, one) for one in record.baselines] if isinstance(record, RecordedVerdict) else []
        if record.run.digest != run.digest:
            raise EvidenceError(Fault(f"was recorded for another run than this one. {hashed.RESTORE}", shown(path)))
        ruleset = hashed.pinned_ruleset(self.workspace, record.ruleset)
        said = self._said(path, record) if isinstance(record, RecordedVerdict) else SuiteEvidence()
        if record.revisions != revisions_behind(ruleset, run, *old):
            self.notices.append(f"{shown(path)}: the bytes match. It is from another revision, in {record.version}.")
            return
        self._slow = False
        again: RecordedCheck | RecordedVerdict
        if isinstance(record, RecordedCheck):
            again = check_record(run, self._standing(run, ruleset))
        else:
            grounds = GateInputs(run, old, ruleset, said, record.stage, record.at, record.definitions)
            roster = hashed.pinned_ruleset(self.workspace, record.roster) if record.roster else None
            grounds = replace(grounds, base=record.base, roster=roster, observed=record.observed)
            again = verdict_record(evaluate_gate(grounds, self._standing))
        if differing := [key for key, value in again if key != "version" and value != getattr(record, key)]:
            if self._slow:
                raise _no_answer(run, None)
            message = f"the evidence gives another result: {', '.join(differing)}. {hashed.RESTORE}"
            raise EvidenceError(Fault(message, shown(path)))
        self.records += 1

    def _said(self, path: Path, record: RecordedVerdict) -> SuiteEvidence:
        """What people had said by then. Later statements do not make an earlier verdict wrong."""
        files = [self.workspace.reviews / name for name in record.evidence]
        if gone := [
            Fault(f"is gone, and {shown(path)} leans on it. {hashed.RESTORE}", shown(f))
            for f in files
            if not f.exists()
        ]:
            raise EvidenceError(*gone)
        return SuiteEvidence({file: evidence.skim_file(file, FactCache()) for file in files})

    def _baseline(self, path: Path, wanted: RunRef) -> StoredRun:
        if (
            wanted.name in self.workspace.run_names()
            and (run := open_run(self.workspace, wanted.name)).digest == wanted.digest
        ):
            return run
        raise EvidenceError(Fault(f"its baseline `{wanted.name}` is gone or changed. {hashed.RESTORE}", shown(path)))

    def _standing(self, run: StoredRun, ruleset: Ruleset) -> RunResults:
        results = self.progress(recomputed(run, ruleset), f"Verifying {run.header.name}", run.header.cases)
        standing = stand(ruleset, results, partial=bool(run.header.partial))
        self._slow |= bool(standing.where(lambda case: any(TIMEOUT in f.evidence for f in case.findings)))
        return standing


def _timed_out(result: CaseResult) -> bool:
    return any(TIMEOUT in finding.evidence for trial in result.trials for finding in trial.findings)


def _substance(result: CaseResult) -> list[object]:
    """A result less its wording, which a library's new version may change."""
    return [
        (
            replace(trial, findings=()),
            Counter((f.criterion, f.check, f.nth, f.status, f.severity, f.trial) for f in trial.findings),
        )
        for trial in result.trials
    ]


def _no_answer(run: StoredRun, case: Case | None) -> EvalgateError:
    return EvalgateError(
        f"`{run.header.name}` could not be verified here: a regex ran out of time{f' on `{case.id}`' if case else ''}, "
        "on this machine or on the one that made the run. That is no sign of damage. Try another machine."
    )
