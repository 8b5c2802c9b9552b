"""Verifies stored evidence for the `verify` command: checks every hash, and computes every result again.

It covers each run's files and results, the verdicts and checks that were recorded for it, and the pinned inputs, which
are the copies of cases, sources and rulesets that runs refer to by hash. No cache is trusted, and stored findings
are only used where a check has changed since. Wording is never compared, so a reworded finding is not damage.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from evalgate.decision.gate_revision import GATE_REVISION
from evalgate.decision.run_results import RunResults
from evalgate.features.gate.inputs import GateInputs
from evalgate.features.gate.redeciding import Redecider
from evalgate.features.gate.views import VerifyView
from evalgate.features.review.suite_evidence import SuiteEvidence
from evalgate.model.case import Case
from evalgate.model.errors import EvalgateError, EvidenceError, InputError, InputProblem
from evalgate.model.labels import EvidenceRecord, Review
from evalgate.model.recorded import RecordedCheck, RecordedVerdict
from evalgate.model.result import TIMEOUT, CaseResult, Finding
from evalgate.model.ruleset import Ruleset
from evalgate.model.run import RunRef
from evalgate.shared.evaluating import collect_results, has_current_revisions, recompute_results
from evalgate.shared.phrases import list_some
from evalgate.shared.progress import Progress, no_progress
from evalgate.store import evidence, integrity
from evalgate.store.fact_cache import FactCache
from evalgate.store.files import list_visible
from evalgate.store.formats.entry import display_path
from evalgate.store.runs import RESULTS_FILE, StoredRun, open_run
from evalgate.store.workspace import Workspace

_RecordedResult = RecordedCheck | RecordedVerdict


def verify(run: str | None = None, *, workspace: Path | str = ".", progress: Progress = no_progress) -> VerifyView:
    """Verifies one run with its records, or else everything. Damage is returned in `faults`, and does not raise."""
    opened_workspace = Workspace.find(workspace)
    verifier = _Verifier(opened_workspace, progress)
    if run:
        run_names = [run]
    else:
        run_names = [name for name in opened_workspace.run_names() if opened_workspace.has_finished_run(name)]
    for name in run_names:
        with verifier.collect_errors():
            verifier.verify_run(name)
    if not run:
        verifier.verify_other_files(run_names)
    errors = list(dict.fromkeys(verifier.errors))
    notices = verifier.notices
    if verifier.earlier_records:
        notices.append(
            f"Of the recorded results, {verifier.earlier_records} came from another revision of the gate or a check. "
            "Each was decided again by its own revision of the gate, with the findings of that time. "
            "`evalgate gate RUN` gives the current verdict."
        )
    return VerifyView(not errors, run_names, verifier.verified_records, errors, notices, verifier.not_recomputed)


@dataclass
class _Verifier:
    """Verifies a workspace piece by piece, and collects what it finds."""

    workspace: Workspace
    progress: Progress
    errors: list[InputProblem] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    verified_records: int = 0
    earlier_records: int = 0
    """How many of the verified records were made by another revision of the gate or of a check."""
    not_recomputed: list[str] = field(default_factory=list)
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
        self._verify_results(run)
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
        """Check the run's outputs again, and compare the findings with the stored ones.

        A difference is damage only if the checks are still those that made the run.
        """
        has_current_checks = has_current_revisions(run.header)
        pairs = zip(run.cases_with_results(), recompute_results(run, run.ruleset), strict=True)
        differing = []
        for (case, _, stored), (_, _, fresh) in self.progress(pairs, f"Verifying {run.header.name}", run.header.cases):
            if stored == fresh:  # Nearly all are, and the comparison without wording takes a tenth of `verify`'s time.
                continue
            if has_current_checks and _result_timed_out(stored) != _result_timed_out(fresh):
                raise _timeout_error(run, case)
            if _without_wording(stored) != _without_wording(fresh):
                differing.append(case.id)
        if not differing:
            return
        path = run.folder / RESULTS_FILE
        if has_current_checks:
            self.errors.append(_damage(path, f"the outputs give other findings for {list_some(differing)}"))
        else:
            self._note_not_recomputed(
                path,
                "these findings are from another revision of the checks, and the current checks give other findings "
                f"for {list_some(differing)}",
            )

    def _verify_record(self, run: StoredRun, path: Path, record: _RecordedResult) -> None:
        """Compute a recorded verdict or check again. Raise EvidenceError if it comes out differently."""
        others = {}
        if isinstance(record, RecordedVerdict):
            others = {other.digest: self._open_baseline(path, other) for other in record.other_runs}
        if record.run.digest != run.digest:
            raise EvidenceError(_damage(path, "was recorded for another run than this one"))
        ruleset = integrity.load_pinned_ruleset(self.workspace, record.ruleset)
        gate_revision = _read_gate_revision(path, record)
        pinned_findings = [integrity.pinned_path(self.workspace, digest) for digest in record.findings.values()]
        hash_errors = [error for file in pinned_findings for error in integrity.find_hash_errors(file, file.stem)]
        if hash_errors:
            raise EvidenceError(*hash_errors)

        self._regex_timed_out = False
        redecider = Redecider(record, [run, *others.values()], ruleset, self._recompute_results)
        if isinstance(record, RecordedCheck):
            redecision = redecider.redecide_check()
        else:
            inputs = GateInputs(
                run=run,
                baselines=[others[baseline.digest] for baseline in record.baselines],
                anchor=others[record.anchor.digest] if record.anchor else None,
                further_runs=[others[further.digest] for further in record.further_runs],
                ruleset=ruleset,
                evidence=self._load_evidence(path, record),
                stage=record.stage,
                at=record.at,
                definitions=record.definitions,
                base=record.base,
                roster=integrity.load_pinned_ruleset(self.workspace, record.roster) if record.roster else None,
                observed=record.observed,
                revision=gate_revision,
            )
            redecision = redecider.redecide_verdict(inputs)

        if redecision.contradicted and self._regex_timed_out and redecider.has_current_checks:
            raise _timeout_error(run, case=None)
        if redecision.contradicted:
            keys = ", ".join(redecision.contradicted)
            raise EvidenceError(_damage(path, f"the evidence gives another result: {keys}"))
        if redecision.lost_findings:
            self._note_not_recomputed(
                path,
                f"evalgate {record.version} did not store the findings of {list_some(redecision.lost_findings)} under "
                "the rules that it used, and the current checks give another result",
            )
            return
        self.verified_records += 1
        if gate_revision != GATE_REVISION or not redecider.has_current_checks:
            self.earlier_records += 1

    def _note_not_recomputed(self, path: Path, reason: str) -> None:
        self.not_recomputed.append(display_path(path))
        self.notices.append(f"{display_path(path)} matches its hash, but could not be computed again: {reason}.")

    def _load_evidence(self, path: Path, record: RecordedVerdict) -> SuiteEvidence:
        """Load only the evidence files that a verdict lists. Later reviews do not make an earlier verdict wrong."""
        files = [self.workspace.reviews / name for name in record.evidence]
        missing = [file for file in files if not file.exists()]
        if missing:
            raise EvidenceError(
                *(_damage(file, f"is gone, and {display_path(path)} depends on it") for file in missing)
            )
        return SuiteEvidence({file: evidence.open_file(file, FactCache()) for file in files})

    def _open_baseline(self, path: Path, baseline: RunRef) -> StoredRun:
        """Open another run that the record at `path` names. Raise EvidenceError if it is gone or changed."""
        if baseline.name in self.workspace.run_names():
            run = open_run(self.workspace, baseline.name)
            if run.digest == baseline.digest:
                return run
        raise EvidenceError(_damage(path, f"its baseline `{baseline.name}` is gone or changed"))

    def _recompute_results(self, run: StoredRun, ruleset: Ruleset) -> RunResults:
        case_results = self.progress(recompute_results(run, ruleset), f"Verifying {run.header.name}", run.header.cases)
        results = collect_results(run, ruleset, case_results)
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
