"""Defines the HTML pages of `evalgate serve`, and serves their style sheets and scripts."""

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from evalgate.features.gate.list_releases import list_releases
from evalgate.features.queries.list_runs import list_runs
from evalgate.model.labels import Confidence, DisagreementCause
from evalgate.report import html
from evalgate.shared.pages import read_static_file
from evalgate.web.api import load_comparison, load_report
from evalgate.web.responses import Responder, render_page
from evalgate.web.team.home import render_home_page
from evalgate.web.team.people import find_person
from evalgate.web.testing.routes import list_systems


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
    baselines = {release.candidate: release.baseline for release in list_releases(workspace_root)}
    runs = list(reversed(list_runs(workspace=workspace_root).runs))
    return render_page("runs", folder=workspace_root.name, runs=runs, baselines=baselines, can_test=has_systems)


def _render_report_page(workspace_root: Path, request: Request) -> Response:
    """Serve the HTML report. It needs its own security policy, because its style and script are inline."""
    headers = {"Content-Security-Policy": f"{html.content_security_policy()}; frame-ancestors 'none'"}
    return HTMLResponse(html.render(load_report(workspace_root, request), home="/"), headers=headers)


def _render_compare_page(workspace_root: Path, request: Request) -> Response:
    return render_page("compare", view=load_comparison(workspace_root, request))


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
