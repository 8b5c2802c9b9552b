"""The `history` condition: whether the evidence that the base holds is still all there."""

import shlex

from evalgate.features.gate.merge_base import Base
from evalgate.model.causes import Closure, Incident
from evalgate.model.errors import EvidenceError
from evalgate.model.judging import JudgeProbe
from evalgate.model.labels import Review
from evalgate.model.outcomes import Event
from evalgate.model.recorded import RecordedVerdict
from evalgate.model.release import Observed
from evalgate.model.result import Status
from evalgate.model.roster import Label
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import State, Verdict
from evalgate.shared.evaluating import recomputed
from evalgate.shared.phrases import some
from evalgate.store import evidence
from evalgate.store.runs import open_run, peek
from evalgate.store.workspace import visible


def history(base: Base) -> Observed:
    if not base.changed and not base.deleted:
        return Observed(state=State.PASS, detail=f"all the evidence of {base.ref} is unchanged")
    deleted = set(base.deleted)
    touched = {_owner(name) for name in deleted} - {_owner(name) for name in base.evidence - deleted}
    base.workspace.fetch(base.workspace.reviews)
    needed = _needed(base, touched) if touched else set()
    cleared = sorted(run for run in touched - needed - {"_inputs"} if _disposable(base, run))
    lost = [name for name in base.deleted if _owner(name) not in cleared and not (cleared and _spare(name, needed))]
    if base.changed or lost:
        verbs = (("changed", base.changed), ("deleted", lost))
        found = "; ".join(f"{verb} {some(names, 3)}" for verb, names in verbs if names)
        remedy = f"Restore it with `git checkout {shlex.quote(base.ref)} -- FILE`"
        return Observed(state=State.INVALID, detail=f"evidence that {base.ref} holds was altered: {found}. {remedy}")
    return Observed(state=State.INCONCLUSIVE, detail=f"runs that were never released are deleted: {some(cleared)}")


def _owner(name: str) -> str:
    return name.split("/")[1]


def _spare(name: str, needed: set[str]) -> bool:
    return _owner(name) == "_inputs" and f"sha256:{name.split('/')[2].removesuffix('.jsonl')}" not in needed


def _needed(base: Base, gone: set[str]) -> set[str]:
    """The runs and pinned inputs that the base's releases, and the evidence that stays, lean on."""
    needed = {run for release in base.releases.values() for run in (release.candidate, release.baseline)}
    for run in set(base.workspace.run_names()) - gone:
        needed.update(header.inputs.written().values() if (header := peek(base.workspace, run)) else ())
    for folder in visible(base.workspace.reviews):
        files = evidence.read(base.workspace, folder.name) if folder.name not in gone else {}
        for record in (record for records in files.values() for record in records):
            needed.update(getattr(record, key, None) for key in ("ruleset", "roster"))
            if isinstance(record, RecordedVerdict):
                needed.update(baseline.name for baseline in record.baselines)
                needed.update(file.partition("/")[0] for file in record.evidence)
    return set(filter(None, needed))


def _disposable(base: Base, run: str) -> bool:
    """Whether a run holds nothing that its deletion would hide."""
    if run not in base.workspace.run_names():
        return False
    try:
        stored = open_run(base.workspace, run)
        rulesets = {r.digest: r for r in (stored.ruleset, base.ruleset(stored.header.suite)) if r}
        results = (result for ruleset in rulesets.values() for _, _, result in recomputed(stored, ruleset))
        findings = (finding for result in results for trial in result.trials for finding in trial.findings)
        critical = any(f.status is Status.FAIL and f.severity is Severity.CRITICAL for f in findings)
        records = [record for records in evidence.read(base.workspace, run).values() for record in records]
    except EvidenceError:
        return False
    return not critical and not any(_rejects(record) or _releases(record) for record in records)


def _releases(record: object) -> bool:
    return isinstance(record, RecordedVerdict) and record.verdict is Verdict.PASS and "fresh" in record.conditions


def _rejects(record: object) -> bool:
    if isinstance(record, Review):
        return record.verdict is not Label.PASS or record.outside
    if isinstance(record, Event):
        return record.critical
    return isinstance(record, Incident | Closure) or (isinstance(record, JudgeProbe) and bool(record.fooled))
