"""Defines the JSON API of `evalgate serve`. Each reply is the object that the matching command prints under `--json`.

The routes under `/api/sittings` drive the review screen. A "sitting" is a review session: one reviewer's list of items,
each of which asks for a verdict on one criterion of one case.
"""

import secrets
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.routing import Route

from evalgate.features.gate.gate import gate
from evalgate.features.gate.views import GateView
from evalgate.features.queries.compare import compare
from evalgate.features.queries.list_runs import list_runs
from evalgate.features.queries.views.compare import CompareView
from evalgate.features.review.open_run import load_open_run
from evalgate.features.review.session import SESSION_OWNED_KEYS, ReviewSession
from evalgate.report.build_view import load_report_view
from evalgate.report.views import ReportView
from evalgate.web.parameters import CompareParameters, GateParameters, SessionParameters, parse_body, parse_query
from evalgate.web.responses import Responder

_MAX_OPEN_SESSIONS = 20
_SESSION_ID_BYTES = 12


def build_routes(workspace_root: Path, responder: Responder) -> list[Route]:
    """Return the routes of the API for one workspace."""
    sessions = _ReviewSessions(workspace_root)
    return [
        responder.route("/api/runs", lambda _: list_runs(workspace=workspace_root)),
        responder.route("/api/runs/{run}/gate", lambda request: _load_verdict(workspace_root, request)),
        responder.route("/api/runs/{run}/report", lambda request: load_report(workspace_root, request)),
        responder.route("/api/compare", lambda request: load_comparison(workspace_root, request)),
        responder.route("/api/sittings", sessions.start, "POST"),
        responder.route("/api/sittings/{id}", sessions.get_progress),
        responder.route("/api/sittings/{id}/items/{index:int}", sessions.get_item),
        responder.route("/api/sittings/{id}/items/{index:int}/verdict", sessions.submit_verdict, "POST"),
    ]


def load_report(workspace_root: Path, request: Request) -> ReportView:
    """Return the report on the run that the request's path names."""
    query = parse_query(request, GateParameters)
    run = request.path_params["run"]
    return load_report_view(run, baseline=query.baseline, stage=query.stage, at=query.at, workspace=workspace_root)


def load_comparison(workspace_root: Path, request: Request) -> CompareView:
    """Return the comparison of the two runs that the request's query names."""
    query = parse_query(request, CompareParameters)
    return compare(baseline=query.baseline, candidate=query.candidate, workspace=workspace_root)


def _load_verdict(workspace_root: Path, request: Request) -> GateView:
    """Return the gate's verdict on the run that the request's path names."""
    query = parse_query(request, GateParameters)
    run = request.path_params["run"]
    return gate(run, baseline=query.baseline, stage=query.stage, at=query.at, workspace=workspace_root)


class _ReviewSessions:
    """Keeps the open review sessions, and handles the requests about them.

    A session has a random id, so that no address shows a blind reviewer which run it is. When too many are open, the
    least recently used is dropped.
    """

    def __init__(self, workspace_root: Path) -> None:
        self._workspace_root = workspace_root
        self._sessions: dict[str, ReviewSession] = {}
        """By id, from the least to the most recently used."""

    def start(self, request: Request) -> object:
        """Open a session for the run and reviewer in the request's body, and return its id and progress."""
        parameters = SessionParameters.model_validate(parse_body(request))
        opened = load_open_run(parameters.run, workspace=self._workspace_root)
        session = ReviewSession(opened, parameters.reviewer, parameters.role, parameters.adjudicate)
        session_id = secrets.token_hex(_SESSION_ID_BYTES)
        self._sessions[session_id] = session
        if len(self._sessions) > _MAX_OPEN_SESSIONS:
            least_recently_used = next(iter(self._sessions))
            del self._sessions[least_recently_used]
        return {"id": session_id} | vars(session.view())

    def get_progress(self, request: Request) -> object:
        """Return the session's id, and which of its items have a verdict."""
        return {"id": request.path_params["id"]} | vars(self._find_session(request).view())

    def get_item(self, request: Request) -> object:
        """Return what the reviewer reads for one item, and the verdict that they gave on it, if any."""
        session = self._find_session(request)
        index = _parse_item_index(session, request)
        opinion = session.opinions.get(index)
        given = opinion.model_dump(mode="json", exclude=SESSION_OWNED_KEYS) if opinion else None
        return {"packet": session.packet(index), "given": given}

    def submit_verdict(self, request: Request) -> object:
        """Store the verdict in the request's body, and return the session's progress."""
        session = self._find_session(request)
        session.submit(_parse_item_index(session, request), parse_body(request))
        return self.get_progress(request)

    def _find_session(self, request: Request) -> ReviewSession:
        """Return the session that the request's path names, and mark it as the most recently used."""
        session_id = request.path_params["id"]
        if session_id not in self._sessions:
            raise HTTPException(404, "This sitting has ended, and its verdicts are stored. Start the review again.")
        session = self._sessions.pop(session_id)
        self._sessions[session_id] = session
        return session


def _parse_item_index(session: ReviewSession, request: Request) -> int:
    index = int(request.path_params["index"])
    if index >= session.size:
        raise HTTPException(404, f"There is no such item. They count from 0, and the sitting has {session.size}.")
    return index
