"""Shows, lists and closes incidents."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from evalgate.checks.engine import Engine
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.failures import incidents
from evalgate.decision.labels.authority import Authority
from evalgate.decision.review.reviewed import ReviewContext
from evalgate.features.gate.conditions.incident_guard import guard, unguarded
from evalgate.features.gate.gate import gate
from evalgate.features.gate.regrading import on_merit
from evalgate.features.incidents.causes import filled
from evalgate.features.incidents.views import ClosureView, IncidentsView, IncidentView, LayerView
from evalgate.features.review.context import today
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.signing import proven
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.model.causes import Closure, Incident
from evalgate.model.errors import InputError, suggest
from evalgate.model.verdict import Verdict
from evalgate.model.version import FORMAT
from evalgate.shared import phrases
from evalgate.shared.evaluating import reference
from evalgate.shared.loading import Suite, load_suite
from evalgate.store.runs import read_case
from evalgate.store.workspace import Workspace


def all_incidents(workspace: Workspace) -> Iterator[tuple[Incident, EvidenceLog]]:
    for suite in sorted(workspace.suites()):
        ledger = load_suite_evidence(workspace, suite).ledger
        yield from ((incident, ledger) for incident in incidents.current(ledger))


def list_incidents(*, workspace: Path | str = ".") -> IncidentsView:
    """Open ones first, and the oldest first among those."""
    place = Workspace.find(workspace)
    suite = cache(partial(load_suite, place))
    views = [_view(incident, ledger, suite(incident.suite)) for incident, ledger in all_incidents(place)]
    return IncidentsView(sorted(views, key=lambda view: (bool(view.closed), view.opened, view.name)))


def show_incident(name: str, *, workspace: Path | str = ".") -> IncidentView:
    place = Workspace.find(workspace)
    incident, ledger = _find(place, name)
    return _view(incident, ledger, load_suite(place, incident.suite))


def close_incident(desk: OpenRun, name: str, remedy: str, fix: str, baseline: str | None = None) -> IncidentView:
    """`desk` is the passing run. Its verdict is recorded too, so that `verify` can compute it again."""
    told, place, run = filled(remedy=remedy, fix=fix), desk.workspace, desk.run.header
    incident, ledger = _find(place, name)
    if closure := incidents.closure_of(incident, ledger):
        raise InputError(f"`{incident.name}` was closed with `{closure.run.name}`. Open it again to change that.")
    if run.suite != incident.suite:
        raise InputError(f"`{run.name}` is a run of the suite `{run.suite}`. Name a run of `{incident.suite}`.")
    decide = partial(gate, run.name, baseline=baseline, workspace=place.root)
    obstacles = list(_obstacles(incident, desk, _view(incident, ledger, load_suite(place, run.suite))))
    if not obstacles and (verdict := decide().verdict) is not Verdict.PASS:
        again = phrases.command("gate", run.name, baseline and "--baseline", baseline)
        obstacles.append(f"`{run.name}` is {verdict}, and only a passing run closes an incident. See `{again}`.")
    if obstacles:
        raise InputError(*obstacles)
    decide(record=True)
    heading = {"format": FORMAT, "suite": run.suite, "at": desk.now, "kind": "closure"}
    desk.store([Closure.model_validate(heading | told | {"incident": incident.id, "run": reference(desk.run)})])
    return show_incident(name, workspace=place.root)


def _obstacles(incident: Incident, desk: OpenRun, now: IncidentView) -> Iterator[str]:
    run, case = desk.run.header.name, incident.regression
    if now.unguarded:
        yield f"{now.unguarded}, so a pass proves nothing. See `evalgate incident show {incident.name}`."
    elif fault := unguarded(desk.run, desk.ruleset, desk.hearing).get(case):
        yield f"in `{run}`, {fault}. Make a new run of today's suite."
    state = on_merit(desk.standing, desk.hearing).cases.get(case)
    if state and not state.terminal.correct:
        see = phrases.show_command(run, case)
        yield f"`{case}` is {state.terminal} in `{run}`, and must be correct without an override. See `{see}`."


def _find(workspace: Workspace, name: str) -> tuple[Incident, EvidenceLog]:
    known = list(all_incidents(workspace))
    if not (found := [pair for pair in known if pair[0].name == name.strip().lower()]):
        raise InputError(f"there is no incident `{name}`. {suggest(name, (one.name for one, _ in known))}")
    if len(found) > 1:
        raise InputError(f"`{name}` was opened on two branches. Open it again, which supersedes both.")
    return found[0]


def _view(incident: Incident, ledger: EvidenceLog, suite: Suite) -> IncidentView:
    line, day, authority = suite.cases.get(incident.regression), today(), Authority(suite.ruleset)
    engine, hearing = (
        Engine(suite.ruleset, suite.registry, day),
        ReviewContext("", day, authority, proven(ledger, authority)),
    )
    held, end = (
        guard(incident, read_case(line) if line else None, engine, hearing),
        incidents.closure_of(incident, ledger),
    )
    return IncidentView(
        name=incident.name,
        suite=incident.suite,
        run=incident.run.name,
        case=incident.case,
        opened=incident.at.date(),
        owner=incident.owner,
        reason=incident.reason,
        input=incident.input,
        answers=[output.output for output in incident.outputs],
        replay=[LayerView(one.layer, one.said, one.saw) for one in incident.replay],
        gap=incident.gap,
        why=incident.why,
        regression_case=incident.regression,
        caught_by=[phrases.finding_line(f) for f in held.caught_by if f.trial == held.caught_by[0].trial],
        unguarded=held.fault,
        closed=ClosureView(end.run.name, end.at.date(), end.remedy, end.fix) if end else None,
        notices=[],
    )
