"""Cuts the list of runs and each report down to what one person may see, with the reports' own audience filter.

Management gets the audience `aggregate`, a tenant's manager `tenant:NAME`, and a reviewer their roles. To keep review
blind, a reviewer's report has less than `report --audience role:NAME`: see `report/blind.py` and `aliases.py`.
"""

from collections.abc import Iterable
from dataclasses import fields, replace
from functools import lru_cache
from pathlib import Path

from starlette.exceptions import HTTPException

from evalgate.features.gate.gate import decide_on_run, gate, open_gate_options
from evalgate.features.gate.views import GateView
from evalgate.features.queries.list_runs import list_runs
from evalgate.features.queries.views.runs import RunsView
from evalgate.model.errors import EvalgateError
from evalgate.model.tenants import split_tenant_names
from evalgate.report.blind import build_reviewer_report
from evalgate.report.build_view import build_report_view
from evalgate.report.masks import NameMatcher
from evalgate.report.shares import Audience, AudienceKind
from evalgate.report.views import ReportView
from evalgate.shared.progress import no_progress
from evalgate.shared.views import CaseView, RunInfo
from evalgate.store.runs import open_run, read_unverified_header
from evalgate.store.workspace import Workspace
from evalgate.web.parameters import GateParameters
from evalgate.web.team.aliases import find_run_name, hide_run_names, list_aliases
from evalgate.web.team.people import Grant, Kind, Person
from evalgate.web.team.permissions import Access


def list_visible_runs(workspace_root: Path, person: Person) -> RunsView:
    """Return the runs that the person may open. Only an engineer is told how they were made."""
    runs = []
    for run in list_runs(workspace=workspace_root).runs:
        grant = _find_grant(workspace_root, person, run)
        if grant and grant.kind is Kind.ENGINEER:
            runs.append(run)
        elif grant:
            runs.append(RunInfo(run.name, run.suite, run.created, run.cases))
    return RunsView(runs)


def find_shown_names(workspace_root: Path, person: Person, runs: Iterable[RunInfo]) -> dict[str, str]:
    """Return, by each run's name, what this person knows it by. In a suite that they review, that is its alias."""
    aliases = list_aliases(Workspace(workspace_root)) if Access.REVIEWERS.admits(person) else {}
    return {
        run.name: aliases[run.name] if person.grants[str(run.suite)].kind is Kind.REVIEWER else run.name for run in runs
    }


def list_runs_as_shown(workspace_root: Path, person: Person) -> RunsView:
    """Return the runs that the person may open, under the names by which they know them."""
    runs = list_visible_runs(workspace_root, person).runs
    shown_names = find_shown_names(workspace_root, person, runs)
    return RunsView([replace(run, name=shown_names[run.name]) for run in runs])


def require_run(workspace_root: Path, person: Person, name: str, access: Access = Access.LISTED) -> Grant:
    """Return the person's grant in the run's suite. Raises unless it gives this access to the run.

    A run that they may not see gets the same 404 as one that does not exist, with no suggestion of other names.
    """
    workspace = Workspace(workspace_root)
    name = find_run_name(workspace, name)
    grant = None
    if name in workspace.run_names():
        run = RunInfo.of(name, read_unverified_header(workspace, name), workspace.has_finished_run(name))
        grant = _find_grant(workspace_root, person, run)
    if not grant:
        raise HTTPException(404, "There is no such run among those that you may see.")
    if not access.is_given_by(grant):
        raise HTTPException(403, f"In this run's suite, this is only for {access.value}.")
    return grant


def load_report(
    workspace_root: Path, person: Person, run: str, query: GateParameters, with_figures: bool = True
) -> ReportView:
    """Return the report on a run, with only what the person may see."""
    grant = _require_runs(workspace_root, person, run, query.baseline)
    workspace = Workspace(workspace_root)
    baseline = query.baseline and find_run_name(workspace, query.baseline)
    with open_gate_options(workspace_root, None, False, query.stage, query.at, no_progress) as options:
        try:
            gate_view, result = decide_on_run(options, find_run_name(workspace, run), baseline)
            if grant.kind is Kind.REVIEWER:
                report = build_reviewer_report(gate_view, result, person.id, grant.roles, with_figures)
                return hide_run_names(report, list_aliases(workspace))
            return build_report_view(gate_view, result, _choose_audience(grant), with_figures=with_figures)
        except EvalgateError:
            if grant.kind is Kind.ENGINEER:
                raise
            # The error may quote any case, source or tenant.
            message = "This report cannot be made now. Whoever runs this server can see why with `evalgate gate`."
            raise HTTPException(422, message) from None


def load_verdict(workspace_root: Path, person: Person, run: str, query: GateParameters) -> GateView:
    """Return what `gate --json` prints. For anyone but an engineer, it is taken from their filtered report."""
    if _require_runs(workspace_root, person, run, query.baseline).kind is Kind.ENGINEER:
        return gate(run, baseline=query.baseline, stage=query.stage, at=query.at, workspace=workspace_root)
    report = load_report(workspace_root, person, run, query, with_figures=False)
    view = GateView(**{field.name: getattr(report, field.name) for field in fields(GateView)})
    return replace(view, cases=[CaseView(row.id, row.terminal, row.findings) for row in report.cases if row.findings])


def _require_runs(workspace_root: Path, person: Person, run: str, baseline: str | None) -> Grant:
    """Return the person's grant for a run. Raises unless that same grant lets them see the baseline too."""
    grant = require_run(workspace_root, person, run)
    if baseline and require_run(workspace_root, person, baseline) is not grant:
        raise HTTPException(400, "The baseline is a run of another suite. Choose one of the same suite.")
    return grant


def _choose_audience(grant: Grant) -> Audience | None:
    if grant.kind is Kind.ENGINEER:
        return None
    if grant.kind is Kind.TENANT:
        return Audience(AudienceKind.TENANT, grant.tenant)
    return Audience(AudienceKind.AGGREGATE)


def _find_grant(workspace_root: Path, person: Person, run: RunInfo) -> Grant | None:
    """Return the grant by which the person may see a run, or None if they may not."""
    grant = person.grants.get(run.suite or "")
    if not grant or grant.kind is Kind.ENGINEER:
        return grant
    if not run.finished:
        return None
    if grant.kind is Kind.TENANT and not _concerns_tenant(workspace_root, run, grant):
        return None
    return grant


def _concerns_tenant(workspace_root: Path, run: RunInfo, grant: Grant) -> bool:
    """Return whether a run has a case of the grant's tenant, and a name that gives no other tenant away."""
    try:
        tenants = _list_tenants(workspace_root, run.name, run.created)
    except EvalgateError:
        return False
    own_names, foreign_names = split_tenant_names(tenants, grant.tenants, grant.tenant)
    return grant.tenant in tenants and not NameMatcher([], own_names, tenants=foreign_names).is_in(run.name)


@lru_cache(maxsize=1000)
def _list_tenants(workspace_root: Path, run: str, created: str | None) -> frozenset[str]:
    """Return the tenants of a run's cases. `created` keeps the cache from mistaking it for an earlier namesake."""
    return frozenset(case.tenant for case, _ in open_run(Workspace(workspace_root), run).cases() if case.tenant)
