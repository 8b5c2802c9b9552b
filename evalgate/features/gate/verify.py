"""Verifies stored evidence for the `verify` command: checks every hash, and computes every result again.

It covers each run's files and results, the verdicts and checks that were recorded for it, and the pinned inputs, which
are the copies of cases, sources and rulesets that runs refer to by hash. No stored result or cache is trusted. Wording
is never compared, so a reworded finding or condition is not damage.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from evalgate.decision.gate_revision import GATE_REVISION
from evalgate.decision.run_results import RunResults, build_run_results
from evalgate.features.gate.evaluation import build_verdict_record, evaluate_gate
from evalgate.features.gate.inputs import GateInputs
from evalgate.features.gate.views import VerifyView
from evalgate.features.queries.check import build_check_record
from evalgate.features.review.suite_evidence import SuiteEvidence
from evalgate.model.case import Case
from evalgate.model.errors import EvalgateError, EvidenceError, InputError, InputProblem
from evalgate.model.labels import EvidenceRecord, Review, RunRef
from evalgate.model.recorded import RecordedCheck, RecordedVerdict
from evalgate.model.result import TIMEOUT, CaseResult, Finding
from evalgate.model.ruleset import Ruleset
from evalgate.shared.evaluating import current_revisions, has_current_revisions, recompute_results
from evalgate.shared.phrases import list_some
from evalgate.shared.progress import Progress, no_progress
from evalgate.store import evidence, integrity
from evalgate.store.fact_cache import FactCache
from evalgate.store.formats.entry import display_path
from evalgate.store.runs import RESULTS_FILE, StoredRun, open_run
from evalgate.store.workspace import Workspace, list_visible

_RecordedResult = RecordedCheck | RecordedVerdict


def verify(run: str | None = None, *, workspace: Path | str = ".", progress: Progress = no_progress) -> VerifyView:
    """Verifies one run with its records, or else everything. Damage is returned in `faults`, and does not raise."""
    opened_workspace = Workspace.find(workspace)
    verifier = _Verifier(opened_workspace, progress)
    if run:
        run_names = [run]
    else:
        run_names = [name for name in opened_workspace.run_names() if opened_workspace.run_folder(name).is_dir()]
    for name in run_names:
        with verifier.collect_errors():
            verifier.verify_run(name)
    if not run:
        verifier.verify_other_files(run_names)
    errors = list(dict.fromkeys(verifier.errors))
    return VerifyView(not errors, run_names, verifier.verified_records, errors, verifier.notices)


@dataclass
class _Verifier:
    """Verifies a workspace piece by piece, and collects what it finds."""

    workspace: Workspace
    progress: Progress
    errors: list[InputProblem] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    verified_records: int = 0
    _regex_timed_out: bool = False
    """A regex ran out of time while the current record was computed again."""

    @contextmanager
    def collect_errors(self) -> Iterator[None]:
        """Note any damage that the `with` block raises, so that verifying can go on."""
        try:
            yield
        except EvidenceError as error:
            self.errors += error.faults

    def verify_run(self, name: str) -> None:
        """Verify a run's hashes, its stored results, and each record under `reviews/` about it."""
        run = open_run(self.workspace, name)
        if has_current_revisions(run):
            self._verify_results(run)
        else:
            self.notices.append(f"{name}: the bytes match. Its results are from another revision of the checks.")
        for path, records in evidence.read(self.workspace, name).items():
            for record in records:
                if not isinstance(record, EvidenceRecord):
                    with self.collect_errors():
                        self._verify_record(run, path, record)
            for ruleset_digest in {record.ruleset for record in records if isinstance(record, Review)}:
                pinned_path = integrity.pinned_path(self.workspace, ruleset_digest)
                self.errors += integrity.find_hash_errors(pinned_path, pinned_path.stem)

    def verify_other_files(self, finished_runs: list[str]) -> None:
        """Verify every pinned input, and report reviews of missing runs and runs that are unfinished."""
        for path in list_visible(self.workspace.inputs):
            self.errors += integrity.find_hash_errors(path, path.stem)
        for path in list_visible(self.workspace.reviews):
            if path.is_dir() and path.name not in finished_runs:
                self.errors.append(_damage(path, "is about a run that is not here"))
        for name in self.workspace.run_names():
            if name not in finished_runs:
                self.notices.append(f"{name} is unfinished, and was left out.")

    def _verify_results(self, run: StoredRun) -> None:
        """Check the run's outputs again, and compare the findings with the stored ones."""
        pairs = zip(run.cases_with_results(), recompute_results(run, run.ruleset), strict=True)
        differing = []
        for (case, _, stored), (_, _, fresh) in self.progress(pairs, f"Verifying {run.header.name}", run.header.cases):
            if _result_timed_out(stored) != _result_timed_out(fresh):
                raise _timeout_error(run, case)
            if _without_wording(stored) != _without_wording(fresh):
                differing.append(case.id)
        if differing:
            self.errors.append(
                _damage(run.folder / RESULTS_FILE, f"the outputs give other findings for {list_some(differing)}")
            )

    def _verify_record(self, run: StoredRun, path: Path, record: _RecordedResult) -> None:
        """Compute a recorded verdict or check again. Raise EvidenceError if it comes out differently."""
        baselines = []
        if isinstance(record, RecordedVerdict):
            baselines = [self._open_baseline(path, baseline) for baseline in record.baselines]
        if record.run.digest != run.digest:
            raise EvidenceError(_damage(path, "was recorded for another run than this one"))
        ruleset = integrity.load_pinned_ruleset(self.workspace, record.ruleset)
        suite_evidence = self._load_evidence(path, record) if isinstance(record, RecordedVerdict) else SuiteEvidence()
        gate_revision = _read_gate_revision(path, record)
        has_current_checks = record.revisions | {"gate": str(GATE_REVISION)} == current_revisions(
            ruleset, run, *baselines
        )
        # A run stores its results under its own ruleset only. Under another, today's checks stand in for earlier ones.
        has_stored_results = all(other.header.inputs.ruleset == ruleset.digest for other in (run, *baselines))
        uses_stored_results = has_stored_results and not has_current_checks
        load_results = _read_stored_results if uses_stored_results else self._recompute_results

        self._regex_timed_out = False
        fresh: _RecordedResult
        if isinstance(record, RecordedCheck):
            fresh = build_check_record(run, load_results(run, ruleset))
        else:
            inputs = GateInputs(
                run=run,
                baselines=baselines,
                ruleset=ruleset,
                evidence=suite_evidence,
                stage=record.stage,
                at=record.at,
                definitions=record.definitions,
                base=record.base,
                roster=integrity.load_pinned_ruleset(self.workspace, record.roster) if record.roster else None,
                observed=record.observed,
                revision=gate_revision,
            )
            fresh = build_verdict_record(evaluate_gate(inputs, load_results))

        differing = [
            key for key, value in fresh if key not in ("version", "revisions") and value != getattr(record, key)
        ]
        if differing and not has_current_checks and not has_stored_results:
            self.notices.append(
                f"{display_path(path)}: the bytes match. It is from another revision, in {record.version}."
            )
            return
        if differing and self._regex_timed_out:
            raise _timeout_error(run, None)
        if differing:
            raise EvidenceError(_damage(path, f"the evidence gives another result: {', '.join(differing)}"))
        self.verified_records += 1

    def _load_evidence(self, path: Path, record: RecordedVerdict) -> SuiteEvidence:
        """Load only the evidence files that a verdict lists. Later reviews do not make an earlier verdict wrong."""
        files = [self.workspace.reviews / name for name in record.evidence]
        missing = [file for file in files if not file.exists()]
        if missing:
            raise EvidenceError(*(_damage(file, f"is gone, and {display_path(path)} leans on it") for file in missing))
        return SuiteEvidence({file: evidence.read_file_lines(file, FactCache()) for file in files})

    def _open_baseline(self, path: Path, baseline: RunRef) -> StoredRun:
        """Open the baseline that the record at `path` names. Raise EvidenceError if it is gone or changed."""
        if baseline.name in self.workspace.run_names():
            run = open_run(self.workspace, baseline.name)
            if run.digest == baseline.digest:
                return run
        raise EvidenceError(_damage(path, f"its baseline `{baseline.name}` is gone or changed"))

    def _recompute_results(self, run: StoredRun, ruleset: Ruleset) -> RunResults:
        case_results = self.progress(recompute_results(run, ruleset), f"Verifying {run.header.name}", run.header.cases)
        results = build_run_results(ruleset, case_results, partial=bool(run.header.partial))
        if any(_any_timed_out(case.findings) for case in results.cases.values()):
            self._regex_timed_out = True
        return results


def _read_gate_revision(path: Path, record: _RecordedResult) -> int:
    """Return the revision of the gate that made a record. Raise if it names none, or one newer than this gate's."""
    written = record.revisions.get("gate", "")
    if not re.fullmatch("[0-9]{1,9}", written):
        raise EvidenceError(_damage(path, "names no revision of the gate"))
    if int(written) > GATE_REVISION:
        message = (
            f"was recorded by revision {written} of the gate, and this evalgate has revision {GATE_REVISION}. "
            "Install a newer evalgate."
        )
        raise InputError(InputProblem(message, display_path(path)))
    return int(written)


def _read_stored_results(run: StoredRun, ruleset: Ruleset) -> RunResults:
    return build_run_results(ruleset, run.cases_with_results(), partial=bool(run.header.partial))


def _damage(path: Path, problem: str) -> InputProblem:
    """Return the error for a damaged file, with the advice on how to restore it."""
    return InputProblem(f"{problem}. {integrity.RESTORE_ADVICE}", display_path(path))


def _any_timed_out(findings: Iterable[Finding]) -> bool:
    return any(TIMEOUT in finding.evidence for finding in findings)


def _result_timed_out(result: CaseResult) -> bool:
    return any(_any_timed_out(trial.findings) for trial in result.trials)


def _without_wording(result: CaseResult) -> list[object]:
    """Return a case's result in a form to compare, without its messages, which a library's new version may change."""
    trials: list[object] = []
    for trial in result.trials:
        findings = Counter(
            (finding.criterion, finding.check, finding.nth, finding.status, finding.severity, finding.trial)
            for finding in trial.findings
        )
        trials.append((replace(trial, findings=()), findings))
    return trials


def _timeout_error(run: StoredRun, case: Case | None) -> EvalgateError:
    """Return the error for a result that may differ only because one machine is slower than another."""
    on_case = f" on `{case.id}`" if case else ""
    return EvalgateError(
        f"`{run.header.name}` could not be verified here: a regex ran out of time{on_case}, "
        "on this machine or on the one that made the run. That is no sign of damage. Try another machine."
    )
