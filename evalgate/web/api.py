"""Defines the JSON API of `evalgate serve`. Each reply is the object that the matching command prints under `--json`.

The routes under `/api/sittings`, which drive the review screen, are in `sittings.py`.
"""

from pathlib import Path

from starlette.requests import Request
from starlette.routing import Route

from evalgate.features.gate.gate import gate
from evalgate.features.gate.views import GateView
from evalgate.features.queries.compare import compare
from evalgate.features.queries.list_runs import list_runs
from evalgate.features.queries.views.compare import CompareView
from evalgate.features.queries.views.runs import RunsView
from evalgate.report.build_view import load_report_view
from evalgate.report.views import ReportView
from evalgate.web import sittings
from evalgate.web.parameters import CompareParameters, GateParameters, parse_query
from evalgate.web.responses import Responder
from evalgate.web.team import reading
from evalgate.web.team.people import find_person
from evalgate.web.team.permissions import Access


def build_routes(workspace_root: Path, responder: Responder) -> list[Route]:
    """Return the routes of the API for one workspace."""
    return [
        responder.route("/api/runs", lambda request: _list_runs(workspace_root, request)),
        responder.route("/api/runs/{run}/gate", lambda request: _load_verdict(workspace_root, request)),
        responder.route("/api/runs/{run}/report", lambda request: load_report(workspace_root, request)),
        responder.route("/api/compare", lambda request: load_comparison(workspace_root, request)),
        *sittings.build_routes(workspace_root, responder),
    ]


def load_report(workspace_root: Path, request: Request) -> ReportView:
    """Return the report on the run that the request's path names."""
    query = parse_query(request, GateParameters)
    run = request.path_params["run"]
    person = find_person(request)
    if person:
        return reading.load_report(workspace_root, person, run, query)
    return load_report_view(run, baseline=query.baseline, stage=query.stage, at=query.at, workspace=workspace_root)


def load_comparison(workspace_root: Path, request: Request) -> CompareView:
    """Return the comparison of the two runs that the request's query names."""
    query = parse_query(request, CompareParameters)
    person = find_person(request)
    if person:
        reading.require_run(workspace_root, person, query.baseline, Access.ENGINEERS)
        reading.require_run(workspace_root, person, query.candidate, Access.ENGINEERS)
    return compare(baseline=query.baseline, candidate=query.candidate, workspace=workspace_root)


def _list_runs(workspace_root: Path, request: Request) -> RunsView:
    person = find_person(request)
    return reading.list_runs_as_shown(workspace_root, person) if person else list_runs(workspace=workspace_root)


def _load_verdict(workspace_root: Path, request: Request) -> GateView:
    """Return the gate's verdict on the run that the request's path names."""
    query = parse_query(request, GateParameters)
    run = request.path_params["run"]
    person = find_person(request)
    if person:
        return reading.load_verdict(workspace_root, person, run, query)
    return gate(run, baseline=query.baseline, stage=query.stage, at=query.at, workspace=workspace_root)
