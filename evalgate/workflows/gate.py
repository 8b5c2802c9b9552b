"""The release decision on one run."""

from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path

from evalgate.decision.gate import untrusted
from evalgate.model import canonical
from evalgate.model.errors import EvidenceError, InputError, suggest
from evalgate.model.labels import Signoff
from evalgate.model.verdict import Stage, Terminal, Verdict
from evalgate.report.views import CaseView, GateView, Measures, RunInfo
from evalgate.store import hashed, later
from evalgate.store.entry import shown
from evalgate.store.runs import open_run, peek
from evalgate.store.workspace import Workspace
from evalgate.workflows.compare import compared
from evalgate.workflows.evaluating import notices_on, require_one_suite, standing_of
from evalgate.workflows.hearing import said_about, today
from evalgate.workflows.loading import todays_definitions, todays_ruleset
from evalgate.workflows.progress import Progress, silent
from evalgate.workflows.weighing import Grounds, Weighed, verdict_record, weigh


def gate(
    run: str,
    *,
    baseline: str | None = None,
    stage: Stage | str = Stage.RELEASE,
    at: date | str | None = None,
    record: bool = False,
    workspace: Path | str = ".",
    progress: Progress = silent,
) -> GateView:
    """Decides whether a run may be released. Damaged evidence gives BLOCKED, and does not raise."""
    if stage not in list(Stage):
        raise InputError(f"there is no stage `{stage}`. {suggest(stage, Stage)}")
    place = Workspace.find(workspace)
    view, weighed = decided(place, run, baseline, Stage(stage), today(at), progress)
    if not record:
        return view
    if not weighed or weighed.grounds.damage:
        return replace(view, notices=[*view.notices, "Nothing was recorded, because it could not be verified again."])
    hashed.pin(place, [canonical.line(weighed.grounds.ruleset.written())])
    return replace(view, recorded=shown(later.add(place, run, [verdict_record(weighed)])))


def decided(
    workspace: Workspace, run: str, baseline: str | None, stage: Stage, at: date, progress: Progress
) -> tuple[GateView, Weighed | None]:
    """A run is never its own baseline: that would excuse each of its failures."""
    notices = ["A run cannot be its own baseline, so none was used."] * (baseline == run)
    baseline = None if baseline == run else baseline
    runs = _described(workspace, run), _described(workspace, baseline) if baseline else None
    try:
        weighed = weigh(_grounds(workspace, run, baseline, stage, at), partial(standing_of, progress=progress))
        return _view(weighed, runs, notices, progress), weighed
    except EvidenceError as error:
        conditions, terminals = [untrusted(map(str, error.faults))], dict.fromkeys(Terminal, 0)
        return GateView(Verdict.BLOCKED, Verdict.BLOCKED, stage, at, *runs, conditions, terminals), None


def _grounds(workspace: Workspace, run: str, baseline: str | None, stage: Stage, at: date) -> Grounds:
    try:
        old, damage = open_run(workspace, baseline) if baseline else None, tuple[str, ...]()
    except EvidenceError as error:
        old, damage = None, tuple(map(str, error.faults))
    new = open_run(workspace, run)
    if old:
        require_one_suite(old, new)
    suite = new.header.suite
    said = said_about(workspace, suite)
    signed = any(signoff.run.digest == new.digest for signoff in said.ledger.all(Signoff))
    definitions = todays_definitions(workspace, suite) if signed else None
    return Grounds(new, old, todays_ruleset(workspace, suite), said, stage, at, definitions, damage)


def _view(weighed: Weighed, runs: tuple[RunInfo, RunInfo | None], notices: list[str], progress: Progress) -> GateView:
    grounds, new, old = weighed.grounds, weighed.candidate, weighed.baseline
    return GateView(
        *(weighed.verdict, weighed.automatic_verdict, grounds.stage, grounds.at, *runs, weighed.conditions),
        terminals=new.after.terminals(),
        metrics=new.after.metrics(),
        cases=[CaseView.of(case) for case in new.after.cases.values() if case.findings],
        queue=new.items,
        exceptions=new.exceptions,
        measures=Measures.of(new.after),
        comparison=compared(grounds.baseline, grounds.run, old, new, progress) if grounds.baseline and old else None,
        notices=notices + notices_on(grounds.run, grounds.ruleset),
    )


def _described(workspace: Workspace, name: str) -> RunInfo:
    return RunInfo.of(name, peek(workspace, name), finished=workspace.run_folder(name).is_dir())
