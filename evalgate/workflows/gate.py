"""The release decision on one run."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from pathlib import Path

from evalgate.decision.gate import Facts, decide
from evalgate.model import canonical
from evalgate.model.errors import EvidenceError
from evalgate.model.later import RecordedVerdict
from evalgate.model.verdict import Stage, Terminal
from evalgate.model.version import FORMAT, VERSION
from evalgate.report.views import CaseView, GateView, Measures, RunInfo
from evalgate.store import hashed, later
from evalgate.store.entry import shown
from evalgate.store.runs import StoredRun, open_run, peek
from evalgate.store.workspace import Workspace
from evalgate.workflows.compare import compared
from evalgate.workflows.evaluating import notices_on, reference, require_one_suite, revisions_behind, standing_of
from evalgate.workflows.loading import todays_ruleset
from evalgate.workflows.progress import Progress, silent


@dataclass(frozen=True)
class Gathered:
    """A run is None where it could not be trusted."""

    facts: Facts
    candidate: StoredRun | None
    baseline: StoredRun | None


def gate(
    run: str,
    *,
    baseline: str | None = None,
    stage: Stage | str = Stage.RELEASE,
    record: bool = False,
    workspace: Path | str = ".",
    progress: Progress = silent,
) -> GateView:
    """Decides whether a run may be released. Damaged evidence gives BLOCKED, and does not raise."""
    place = Workspace.find(workspace)
    gathered = gather(place, run, baseline, Stage(stage), progress)
    view = gate_view(place, run, baseline, gathered, progress)
    if not record:
        return view
    if gathered.facts.damage or not gathered.facts.candidate:
        return replace(view, notices=[*view.notices, "Nothing was recorded, because it could not be verified again."])
    hashed.pin(place, [canonical.line(gathered.facts.candidate.ruleset.written())])
    return replace(view, recorded=shown(later.add(place, run, [verdict_record(gathered, view.at)])))


def gather(workspace: Workspace, run: str, baseline: str | None, stage: Stage, progress: Progress) -> Gathered:
    """A run is never its own baseline: that would excuse each of its failures."""
    damage: list[str] = []

    def trusted(name: str) -> StoredRun | None:
        try:
            stored = open_run(workspace, name)
            later.read(workspace, name)
        except EvidenceError as error:
            damage.extend(map(str, error.faults))
            return None
        return stored

    new, old = trusted(run), trusted(baseline) if baseline and baseline != run else None
    if new and old:
        require_one_suite(old, new)
    if new:
        ruleset = todays_ruleset(workspace, new.header.suite)
        try:
            before = standing_of(old, ruleset, progress) if old else None
            return Gathered(Facts(standing_of(new, ruleset, progress), before, damage, stage), new, old)
        except EvidenceError as error:
            damage.extend(map(str, error.faults))
    return Gathered(Facts(None, None, damage, stage), None, None)


def gate_view(workspace: Workspace, run: str, baseline: str | None, gathered: Gathered, progress: Progress) -> GateView:
    facts, new, old = gathered.facts, gathered.candidate, gathered.baseline
    verdict, conditions = decide(facts)
    standing, comparison = facts.candidate, None
    if new and old and standing and facts.baseline:
        comparison = compared(old, new, facts.baseline, standing, progress)
    notices = notices_on(new, standing.ruleset) if new and standing else []

    def described(name: str) -> RunInfo:
        return RunInfo.of(name, peek(workspace, name), finished=workspace.run_folder(name).is_dir())

    return GateView(
        verdict=verdict,
        automatic_verdict=verdict,
        stage=facts.stage,
        at=datetime.now(UTC).date(),
        run=described(run),
        baseline=described(baseline) if baseline and baseline != run else None,
        conditions=conditions,
        terminals=standing.terminals() if standing else dict.fromkeys(Terminal, 0),
        metrics=standing.metrics() if standing else {},
        cases=[CaseView.of(case) for case in standing.cases.values() if case.findings] if standing else [],
        measures=Measures.of(standing) if standing else None,
        comparison=comparison,
        notices=notices + ["A run cannot be its own baseline, so none was used."] * (baseline == run),
    )


def verdict_record(gathered: Gathered, at: date) -> RecordedVerdict:
    new, old, standing = gathered.candidate, gathered.baseline, gathered.facts.candidate
    assert new and standing
    verdict, conditions = decide(gathered.facts)
    return RecordedVerdict(
        format=FORMAT,
        kind="verdict",
        run=reference(new),
        baseline=reference(old) if old else None,
        ruleset=standing.ruleset.digest,
        revisions=revisions_behind(standing.ruleset, *filter(None, (new, old))),
        version=VERSION,
        stage=gathered.facts.stage,
        at=at,
        verdict=verdict,
        automatic_verdict=verdict,
        conditions={condition.id: condition.state for condition in conditions},
        terminals=standing.terminals(),
    )
