"""Implements `incident list`, `incident show` and `incident close`.

An incident is a bad answer that reached real work. Each has a regression case in its suite, which must fail that
answer. If it does not, the incident is "unguarded", since passing the case would prove nothing.
"""

from collections.abc import Iterator
from pathlib import Path

from evalgate.checks.engine import Engine
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.failures import incidents
from evalgate.decision.labels.authority import Authority
from evalgate.decision.review.context import ReviewContext
from evalgate.features.gate.conditions.incident_guard import check_regression_case, find_unguarded_incidents
from evalgate.features.gate.gate import gate
from evalgate.features.gate.regrading import review_without_overrides
from evalgate.features.incidents.options import clean_text_options
from evalgate.features.incidents.views.incidents import (
    ClosureView,
    IncidentsView,
    IncidentView,
    IncidentWithdrawalView,
    LayerView,
)
from evalgate.features.review.context import decision_date
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.signing import verify_signatures
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.model.causes import Closure, Incident
from evalgate.model.errors import InputError, suggest_known_word
from evalgate.model.verdict import Verdict
from evalgate.model.version import FORMAT
from evalgate.shared import phrases
from evalgate.shared.evaluating import reference_to_run
from evalgate.shared.loading import Suite, load_suite
from evalgate.store.runs import read_case
from evalgate.store.workspace import Workspace


def load_all_incidents(workspace: Workspace) -> Iterator[tuple[Incident, EvidenceLog]]:
    """Yield the incidents of every suite, in any state, each with all of its suite's stored records."""
    for suite in sorted(workspace.suites()):
        evidence_log = load_suite_evidence(workspace, suite).log
        for incident in incidents.current_incidents(evidence_log):
            yield incident, evidence_log


def list_incidents(*, workspace: Path | str = ".") -> IncidentsView:
    """Return all incidents: the open ones, the closed ones and the withdrawn ones, each oldest first."""
    root = Workspace.find(workspace)
    suites: dict[str, Suite] = {}
    views = []
    for incident, evidence_log in load_all_incidents(root):
        if incident.suite not in suites:
            suites[incident.suite] = load_suite(root, incident.suite)
        views.append(_build_view(incident, evidence_log, suites[incident.suite]))
    views.sort(key=lambda view: (view.withdrawn is not None, view.closed is not None, view.opened, view.name))
    return IncidentsView(views)


def show_incident(name: str, *, workspace: Path | str = ".") -> IncidentView:
    """Return one incident, and whether its regression case stops the bad answer under the current ruleset."""
    root = Workspace.find(workspace)
    incident, evidence_log = find_incident(root, name)
    return _build_view(incident, evidence_log, load_suite(root, incident.suite))


def close_incident(opened: OpenRun, name: str, remedy: str, fix: str, baseline: str | None = None) -> IncidentView:
    """Close an incident with a run that passes the gate and gets the regression case right, and return its view.

    The run's verdict is recorded too, so that `verify` can compute it again. `baseline` is passed on to the gate.
    Raises InputError if the incident is closed or withdrawn, or the run cannot close it.
    """
    options = clean_text_options(remedy=remedy, fix=fix)
    workspace = opened.workspace
    header = opened.run.header
    incident, evidence_log = find_incident(workspace, name)
    earlier_closure = incidents.find_closure(incident, evidence_log)
    if earlier_closure:
        closing_run = earlier_closure.run.name
        raise InputError(f"`{incident.name}` was closed with `{closing_run}`. Open it again to change that.")
    if header.suite != incident.suite:
        raise InputError(f"`{header.name}` is a run of the suite `{header.suite}`. Name a run of `{incident.suite}`.")

    view = _build_view(incident, evidence_log, load_suite(workspace, header.suite))
    if view.withdrawn:
        raise InputError(f"`{incident.name}` was withdrawn, so there is nothing to close.")
    errors = _check_regression_case(incident, opened, view)
    if errors:
        raise InputError(*errors)
    _require_passing_gate(opened, baseline)

    gate(header.name, baseline=baseline, workspace=workspace.root, record=True)
    closure = Closure(
        format=FORMAT,
        suite=header.suite,
        at=opened.now,
        kind="closure",
        incident=incident.id,
        run=reference_to_run(opened.run),
        remedy=options["remedy"],
        fix=options["fix"],
    )
    opened.store([closure])
    return show_incident(name, workspace=workspace.root)


def _check_regression_case(incident: Incident, opened: OpenRun, view: IncidentView) -> list[str]:
    """Return an error message for each reason why the regression case does not let this run close the incident."""
    run_name = opened.run.header.name
    case_id = incident.regression_case_id
    errors = []
    if view.unguarded:
        errors.append(f"{view.unguarded}, so a pass proves nothing. See `evalgate incident show {incident.name}`.")
    else:
        # The run has its own copy of the case, which may be older than the one in the suite's files.
        problem = find_unguarded_incidents(opened.run, opened.ruleset, opened.context).get(case_id)
        if problem:
            errors.append(f"in `{run_name}`, {problem}. Make a new run of the current suite.")
    case = review_without_overrides(opened.results, opened.context).cases.get(case_id)
    if case and not case.status.correct:
        show = phrases.format_show_command(run_name, case_id)
        errors.append(
            f"`{case_id}` has the status {phrases.format_status(case.status)} in `{run_name}`, "
            f"and must be correct without an override. See `{show}`."
        )
    return errors


def _require_passing_gate(opened: OpenRun, baseline: str | None) -> None:
    run_name = opened.run.header.name
    verdict = gate(run_name, baseline=baseline, workspace=opened.workspace.root).verdict
    if verdict is not Verdict.PASS:
        baseline_option = ["--baseline", baseline] if baseline else []
        command = phrases.format_command("gate", run_name, *baseline_option)
        raise InputError(f"`{run_name}` is {verdict}, and only a passing run closes an incident. See `{command}`.")


def find_incident(workspace: Workspace, name: str) -> tuple[Incident, EvidenceLog]:
    """Return the incident of this name with its suite's records. Raise if there is none, or more than one."""
    known = list(load_all_incidents(workspace))
    matches = [(incident, evidence_log) for incident, evidence_log in known if incident.name == name.strip().lower()]
    if not matches:
        known_names = [incident.name for incident, _ in known]
        raise InputError(f"there is no incident `{name}`. {suggest_known_word(name, known_names)}")
    if len(matches) > 1:
        raise InputError(f"`{name}` was opened on two branches. Open it again, which supersedes both.")
    return matches[0]


def _build_view(incident: Incident, evidence_log: EvidenceLog, suite: Suite) -> IncidentView:
    """Return an incident's view, for which its bad answer is graded against the current regression case."""
    day = decision_date()
    authority = Authority(suite.ruleset)
    engine = Engine(suite.ruleset, suite.registry, day)
    # The context names no run, so no override or event applies.
    context = ReviewContext("", day, authority, verify_signatures(evidence_log, authority))
    case_line = suite.cases.get(incident.regression_case_id)
    regression_case = read_case(case_line) if case_line else None
    guard_result = check_regression_case(incident, regression_case, engine, context)
    # Trials repeat each other's findings, so only those of one trial are listed.
    findings = [finding for finding in guard_result.caught_by if finding.trial == guard_result.caught_by[0].trial]

    closure = incidents.find_closure(incident, evidence_log)
    closed = ClosureView(closure.run.name, closure.at.date(), closure.remedy, closure.fix) if closure else None
    withdrawal = incidents.find_withdrawal(incident, context.log, authority)
    withdrawn = (
        IncidentWithdrawalView(withdrawal.reviewer, withdrawal.at.date(), withdrawal.reason) if withdrawal else None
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
        replay=[LayerView(report.layer, report.said, report.saw) for report in incident.replay],
        gap=incident.gap,
        why=incident.why,
        regression_case=incident.regression_case_id,
        caught_by=[phrases.format_finding(finding) for finding in findings],
        unguarded=None if withdrawn else guard_result.problem,
        closed=closed,
        notices=[],
        withdrawn=withdrawn,
    )
