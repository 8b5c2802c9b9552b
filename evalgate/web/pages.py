"""Defines the HTML pages of `evalgate serve`, and serves their style sheets and scripts."""

from dataclasses import replace
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from evalgate.features.gate.list_releases import list_releases
from evalgate.features.queries.compare import Comparison
from evalgate.features.queries.list_runs import list_runs
from evalgate.model.errors import EvalgateError
from evalgate.model.labels import Confidence, DisagreementCause
from evalgate.report import html
from evalgate.report.build_view import load_report_view
from evalgate.report.html import side_by_side
from evalgate.report.views import ReportView
from evalgate.shared.pages import read_static_file
from evalgate.shared.progress import no_progress
from evalgate.store.workspace import Workspace
from evalgate.web.parameters import ComparePageParameters, GateParameters, parse_query
from evalgate.web.responses import Responder, render_page
from evalgate.web.team import reading
from evalgate.web.team.aliases import find_run_name
from evalgate.web.team.home import render_home_page
from evalgate.web.team.people import Person, find_person
from evalgate.web.team.permissions import Access
from evalgate.web.testing.routes import list_systems

_NO_BASELINE = (
    "Regressions were not checked, because this run has no baseline. An answer may have got worse unnoticed. "
    "`evalgate accept` makes a run the baseline of later ones."
)


def build_routes(workspace_root: Path, responder: Responder) -> list[Route]:
    """Return the routes of the list of runs, a report, a comparison, the review screen and the static files."""
    return [
        responder.route("/", lambda request: _render_runs_page(workspace_root, request)),
        responder.route("/runs/{run}", lambda request: _render_report_page(workspace_root, request)),
        responder.route("/compare", lambda request: _render_compare_page(workspace_root, request)),
        responder.route("/review/{id}", lambda _: _render_review_page()),
        Route("/static/{name}", _serve_static_file),
    ]


def _render_runs_page(workspace_root: Path, request: Request) -> Response:
    """List the runs, the newest first. A release candidate is shown with its baseline."""
    has_systems = bool(list_systems(workspace_root))
    person = find_person(request)
    if person:
        return render_home_page(workspace_root, person, has_systems)
    baselines = _find_release_baselines(workspace_root)
    runs = list(reversed(list_runs(workspace=workspace_root).runs))
    return render_page("runs", folder=workspace_root.name, runs=runs, baselines=baselines, can_test=has_systems)


def _render_report_page(workspace_root: Path, request: Request) -> Response:
    """Serve the HTML report. It needs its own security policy, because its style and script are inline."""
    view = _load_report_against_baseline(workspace_root, request)
    if not view.baseline:
        view = replace(view, notices=[_NO_BASELINE, *view.notices])
    return _respond_under_policy(html.render(view, home="/"), html.content_security_policy())


def _load_report_against_baseline(workspace_root: Path, request: Request) -> ReportView:
    """Return the report. Unless the address names another, a release candidate is compared with its own baseline."""
    query = parse_query(request, GateParameters)
    run = request.path_params["run"]
    person = find_person(request)
    if person:
        baseline = query.baseline or _find_visible_baseline(workspace_root, person, run)
        return reading.load_report(workspace_root, person, run, query.model_copy(update={"baseline": baseline}))
    baseline = query.baseline or _find_release_baselines(workspace_root).get(run)
    return load_report_view(run, baseline=baseline, stage=query.stage, at=query.at, workspace=workspace_root)


def _find_visible_baseline(workspace_root: Path, person: Person, run: str) -> str | None:
    """Return the baseline of a release candidate, if this member of the team may see it."""
    try:
        baseline = _find_release_baselines(workspace_root).get(find_run_name(Workspace(workspace_root), run))
    except EvalgateError:  # Its message may name any suite. The report will say that something is wrong.
        return None
    visible_runs = reading.list_visible_runs(workspace_root, person).runs if baseline else []
    return baseline if any(one.name == baseline for one in visible_runs) else None


def _find_release_baselines(workspace_root: Path) -> dict[str, str | None]:
    return {release.candidate: release.baseline for release in list_releases(workspace_root)}


def _render_compare_page(workspace_root: Path, request: Request) -> Response:
    """Show what `evalgate compare` prints for two runs, or else the page that its `--output` writes."""
    query = parse_query(request, ComparePageParameters)
    names = [query.baseline, query.candidate]
    names += [name for name in dict.fromkeys(query.further) if name not in names]
    person = find_person(request)
    if person:
        for name in names:
            reading.require_run(workspace_root, person, name, Access.ENGINEERS)
    comparison = Comparison.load(Workspace.find(workspace_root), names, no_progress)
    if len(names) == 2 and not query.columns:
        return render_page("compare", view=comparison.build_pair_view())
    page = side_by_side.render(comparison.build_view(), comparison.runs, home="/")
    return _respond_under_policy(page, side_by_side.content_security_policy())


def _respond_under_policy(page: bytes, policy: str) -> Response:
    return HTMLResponse(page, headers={"Content-Security-Policy": f"{policy}; frame-ancestors 'none'"})


def _render_review_page() -> Response:
    """Serve the empty review screen, whose script fetches each item from the API."""
    return render_page("review", causes=list(DisagreementCause), levels=list(Confidence))


def _serve_static_file(request: Request) -> Response:
    """Serve one of the workbench's own or the shared style sheets and scripts, and no other file."""
    name = request.path_params["name"]
    text = read_static_file(name, __package__)
    if text is None:
        raise HTTPException(404)
    return Response(text, media_type="text/css" if name.endswith(".css") else "text/javascript")
