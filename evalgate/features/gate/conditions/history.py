"""Observes the gate's `history` condition: whether a change keeps all the evidence that its target branch has.

The target branch is called the base. Evidence is in `runs/RUN/` and `reviews/RUN/`, and in `runs/_inputs/`, which has
the copies of cases, sources and rulesets that runs refer to by hash. None of it may be altered. A run may be deleted
whole, with a sign-off, if nothing depends on it and its deletion hides nothing.
"""

import shlex

from evalgate.decision.conditions.observed import FRESH
from evalgate.features.gate.merge_base import BaseBranch
from evalgate.model.causes import Closure, Incident
from evalgate.model.errors import EvidenceError
from evalgate.model.judging import JudgeProbe, JudgeTest
from evalgate.model.labels import Review
from evalgate.model.outcomes import Event
from evalgate.model.recorded import RecordedResult, RecordedVerdict, StoredRecord
from evalgate.model.release import ObservedCondition
from evalgate.model.result import Status
from evalgate.model.roster import Label
from evalgate.model.ruleset import Ruleset, Severity
from evalgate.model.verdict import ConditionState, Verdict
from evalgate.shared.evaluating import recompute_results
from evalgate.shared.phrases import list_some
from evalgate.store import evidence
from evalgate.store.pinned_texts import list_text_digests
from evalgate.store.runs import StoredRun, open_run, read_unverified_header
from evalgate.store.workspace import Workspace

_INPUTS_FOLDER = "_inputs"
_MAX_FILES_NAMED = 3


def observe_history(base: BaseBranch) -> ObservedCondition:
    """Return PASS if the evidence is untouched, INCONCLUSIVE if only disposable runs are deleted, and else INVALID."""
    if not base.changed_files and not base.deleted_files:
        return ObservedCondition(state=ConditionState.PASS, detail=f"all the evidence of {base.ref} is unchanged")

    kept_files = base.evidence_files - set(base.deleted_files)
    deleted_runs = {_run_of(path) for path in base.deleted_files} - {_run_of(path) for path in kept_files}
    needed = _find_needed(base, deleted_runs) if deleted_runs else set()
    disposable_runs = sorted(run for run in deleted_runs - needed - {_INPUTS_FOLDER} if _is_disposable(base, run))
    lost_files = [path for path in base.deleted_files if not _may_be_deleted(path, disposable_runs, needed)]
    if not base.changed_files and not lost_files:
        detail = f"runs that were never released are deleted: {list_some(disposable_runs)}"
        return ObservedCondition(state=ConditionState.INCONCLUSIVE, detail=detail)

    alterations = []
    if base.changed_files:
        alterations.append(f"changed {list_some(base.changed_files, _MAX_FILES_NAMED)}")
    if lost_files:
        alterations.append(f"deleted {list_some(lost_files, _MAX_FILES_NAMED)}")
    remedy = f"Restore it with `git checkout {shlex.quote(base.ref)} -- FILE`"
    detail = f"evidence that is stored on {base.ref} was altered: {'; '.join(alterations)}. {remedy}"
    return ObservedCondition(state=ConditionState.INVALID, detail=detail)


def _run_of(path: str) -> str:
    """Return the run that a file belongs to: "v1" for "runs/v1/run.json", and "_inputs" for a pinned input."""
    return path.split("/")[1]


def _may_be_deleted(path: str, disposable_runs: list[str], needed: set[str]) -> bool:
    """Return whether a file belongs to a disposable run, or is an unneeded input that is deleted along with one."""
    if _run_of(path) != _INPUTS_FOLDER:
        return _run_of(path) in disposable_runs
    digest = "sha256:" + path.split("/")[2].removesuffix(".jsonl")
    return bool(disposable_runs) and digest not in needed


def _find_needed(base: BaseBranch, deleted_runs: set[str]) -> set[str]:
    """Return the run names and input digests that the base's releases, and the evidence that stays, depend on."""
    workspace = base.workspace
    needed: set[str | None] = set()
    for release in base.releases.values():
        needed.update((release.candidate, release.baseline))
    for run in set(workspace.run_names()) - deleted_runs:
        header = read_unverified_header(workspace, run)
        if header:
            needed.update(header.inputs.dump_written_keys().values())
            needed.update(list_text_digests(workspace, header.inputs.sources))
    for folder in workspace.files.list_visible(workspace.reviews):
        if folder.name in deleted_runs:
            continue
        for record in _read_records(workspace, folder.name):
            needed.add(getattr(record, "ruleset", None))
            if isinstance(record, RecordedResult):
                needed.update(record.findings.values())
            if isinstance(record, RecordedVerdict):
                needed.add(record.roster)
                needed.update(run.name for run in record.other_runs)
                needed.update(file.partition("/")[0] for file in record.evidence)
    return {name for name in needed if name}


def _read_records(workspace: Workspace, run: str) -> list[StoredRecord]:
    return [record for records in evidence.read(workspace, run).values() for record in records]


def _is_disposable(base: BaseBranch, run_name: str) -> bool:
    """Return whether deleting a run hides nothing: it is intact, was never released, and shows no serious failure."""
    if run_name not in base.workspace.run_names():
        return False
    try:
        run = open_run(base.workspace, run_name)
        own_and_current = (run.ruleset, base.load_ruleset(run.header.suite))
        rulesets = {ruleset.digest: ruleset for ruleset in own_and_current if ruleset}
        if any(_has_critical_failure(run, ruleset) for ruleset in rulesets.values()):
            return False
        records = _read_records(base.workspace, run_name)
    except EvidenceError:
        return False
    return not any(_is_adverse(record) or _is_passed_release(record) for record in records)


def _has_critical_failure(run: StoredRun, ruleset: Ruleset) -> bool:
    for _, _, result in recompute_results(run, ruleset):
        findings = (finding for trial in result.trials for finding in trial.findings)
        if any(finding.status is Status.FAIL and finding.severity is Severity.CRITICAL for finding in findings):
            return True
    return False


def _is_passed_release(record: StoredRecord) -> bool:
    """Return whether a record is a PASS on a named release. Only the verdict on one has the `fresh` condition."""
    return isinstance(record, RecordedVerdict) and record.verdict is Verdict.PASS and FRESH.id in record.conditions


def _is_adverse(record: StoredRecord) -> bool:
    """Return whether a record speaks against the system or the judge, so that someone might want it gone."""
    if isinstance(record, Review):
        return record.verdict is not Label.PASS or record.outside
    if isinstance(record, Event):
        return record.is_critical
    if isinstance(record, JudgeProbe):
        return bool(record.fooled)
    if isinstance(record, JudgeTest):
        return any(answer.verdict not in (None, answer.expected) for answer in record.answers)
    return isinstance(record, Incident | Closure)
