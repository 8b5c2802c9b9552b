"""Defines the routes under `/api/sittings`, which drive the review screen.

A "sitting" is a review session: one reviewer's list of items, each of which asks for a verdict on one criterion of one
case. `static/review_backend.js` makes the screen's calls to these routes.
"""

import secrets
from collections import defaultdict
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.routing import Route

from evalgate.features.review.open_run import OpenRun, load_open_run
from evalgate.features.review.session import ReviewSession
from evalgate.model.errors import EvalgateError, InputError, InputProblem
from evalgate.model.roster import normalise_reviewer_id
from evalgate.shared.pages.markdown_trees import build_trees
from evalgate.store.workspace import Workspace
from evalgate.web.parameters import SessionParameters, parse_body
from evalgate.web.responses import Responder
from evalgate.web.team.aliases import find_run_name
from evalgate.web.team.people import Person, find_person
from evalgate.web.team.permissions import Access
from evalgate.web.team.reading import require_run

_MAX_OPEN_SESSIONS = 20
_MAX_OPEN_SESSIONS_OF_PERSON = 5
_SESSION_ID_BYTES = 12


def build_routes(workspace_root: Path, responder: Responder) -> list[Route]:
    """Return the routes of the review sessions in one workspace."""
    sessions = _ReviewSessions(workspace_root)
    return [
        responder.route("/api/sittings", sessions.start, "POST"),
        responder.route("/api/sittings/{id}", sessions.get_sitting),
        responder.route("/api/sittings/{id}/items/{index:int}", sessions.get_item),
        responder.route("/api/sittings/{id}/items/{index:int}/verdict", sessions.submit_verdict, "POST"),
    ]


class _ReviewSessions:
    """Keeps the open review sessions, and handles the requests about them.

    A session has a random id, so that no address shows a blind reviewer which run it is. When too many are open, the
    least recently used is dropped. Under `--team` each person has their own, and can neither use nor drop another's.
    """

    def __init__(self, workspace_root: Path) -> None:
        self._workspace_root = workspace_root
        self._sessions_by_person: dict[str | None, dict[str, tuple[str, ReviewSession]]] = defaultdict(dict)
        """Each session with its run's name, by id, from the least to the most recently used."""
        self._last_opened: OpenRun | None = None

    def start(self, request: Request) -> object:
        """Open a session for the run and reviewer in the request's body, and return it."""
        person = find_person(request)
        body = parse_body(request)
        parameters = self._parse_as_person(body, person) if person else SessionParameters.model_validate(body)
        try:
            opened = self._open_run(parameters.run)
        except EvalgateError:
            if not person:
                raise
            # The error names the run, and may quote any case.
            raise HTTPException(422, "The run cannot be opened. Tell whoever runs this server.") from None
        session = ReviewSession(opened, parameters.reviewer, parameters.role, parameters.adjudicate, earlier=True)
        session_id = secrets.token_hex(_SESSION_ID_BYTES)
        sessions = self._sessions_by_person[person.id if person else None]
        sessions[session_id] = (parameters.run, session)
        if len(sessions) > (_MAX_OPEN_SESSIONS_OF_PERSON if person else _MAX_OPEN_SESSIONS):
            least_recently_used = next(iter(sessions))
            del sessions[least_recently_used]
        return _describe(session_id, session)

    def get_sitting(self, request: Request) -> object:
        """Return the session's progress and its list of items."""
        session = self._find_session(request)
        session.refresh()
        return _describe(request.path_params["id"], session)

    def get_item(self, request: Request) -> dict[str, object]:
        """Return what the reviewer reads for one item, and the verdict that they gave on it, if any."""
        session = self._find_session(request)
        item = session.open_item(_parse_item_index(session, request))
        return {**vars(item), "markdown": build_trees(item.packet.list_prose())}

    def submit_verdict(self, request: Request) -> object:
        """Store the verdict in the request's body, and return the session."""
        session = self._find_session(request)
        index = _parse_item_index(session, request)
        fields = parse_body(request)
        seen = fields.pop("seen", None)
        if not isinstance(seen, str | None):
            raise InputError(InputProblem("must be the `version` of the item that was shown.", key="seen"))
        session.submit(index, fields, seen)
        return _describe(request.path_params["id"], session)

    def _open_run(self, name: str) -> OpenRun:
        """Return the run as it is now. Sessions on one run share what was computed for the first of them."""
        if self._last_opened and self._last_opened.run.header.name == name:
            self._last_opened = self._last_opened.reload()
        else:
            self._last_opened = load_open_run(name, workspace=self._workspace_root, cached_results=True)
        return self._last_opened

    def _parse_as_person(self, body: dict[str, object], person: Person) -> SessionParameters:
        """Return the parameters with this person as the reviewer. Raises unless they may review the run."""
        parameters = SessionParameters.model_validate({"reviewer": person.id} | body)
        if normalise_reviewer_id(parameters.reviewer) != person.id:
            raise HTTPException(403, f"You are signed in as {person.id}, and can review under no other id.")
        require_run(self._workspace_root, person, parameters.run, Access.REVIEWERS)
        return parameters.model_copy(update={"run": find_run_name(Workspace(self._workspace_root), parameters.run)})

    def _find_session(self, request: Request) -> ReviewSession:
        """Return the session that the request's path names, and mark it as the most recently used."""
        session_id = request.path_params["id"]
        person = find_person(request)
        sessions = self._sessions_by_person[person.id if person else None]
        if session_id not in sessions:
            outcome = "so this verdict was not stored" if request.method == "POST" else "and what it stored is kept"
            raise HTTPException(404, f"This review session has ended, {outcome}. Start the review again.")
        run, session = sessions.pop(session_id)
        sessions[session_id] = (run, session)
        if person:  # The ruleset may have changed since the session began.
            require_run(self._workspace_root, person, run, Access.REVIEWERS)
        return session


def _describe(session_id: str, session: ReviewSession) -> dict[str, object]:
    return {"id": session_id, **vars(session.view()), "items": session.list_entries()}


def _parse_item_index(session: ReviewSession, request: Request) -> int:
    index = int(request.path_params["index"])
    if index >= session.size:
        raise HTTPException(
            404, f"There is no such item. Items count from 0, and this review session has {session.size}."
        )
    return index
