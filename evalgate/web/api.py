"""The JSON API. Each reply is a view, as `--json` prints it."""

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
from evalgate.features.review.session import SETTLED, ReviewSession
from evalgate.report.build_view import report_view
from evalgate.report.views import ReportView
from evalgate.web.asking import Comparing, Deciding, Seating, body, query
from evalgate.web.replies import Replies

_MOST_SITTINGS = 20


def routes(root: Path, replies: Replies) -> list[Route]:
    sittings = _Sittings(root)
    return [
        replies.route("/api/runs", lambda _: list_runs(workspace=root)),
        replies.route("/api/runs/{run}/gate", lambda request: _gate(root, request)),
        replies.route("/api/runs/{run}/report", lambda request: report_for(root, request)),
        replies.route("/api/compare", lambda request: comparison_for(root, request)),
        replies.route("/api/sittings", sittings.start, "POST"),
        replies.route("/api/sittings/{id}", sittings.show),
        replies.route("/api/sittings/{id}/items/{place:int}", sittings.item),
        replies.route("/api/sittings/{id}/items/{place:int}/verdict", sittings.give, "POST"),
    ]


def report_for(root: Path, request: Request) -> ReportView:
    return report_view(request.path_params["run"], **dict(query(request, Deciding)), workspace=root)


def comparison_for(root: Path, request: Request) -> CompareView:
    return compare(**dict(query(request, Comparing)), workspace=root)


def _gate(root: Path, request: Request) -> GateView:
    return gate(request.path_params["run"], **dict(query(request, Deciding)), workspace=root)


class _Sittings:
    """A sitting goes by a random id, so that no address of a review names its run. The longest unused is dropped."""

    def __init__(self, root: Path) -> None:
        self._root, self._open = root, dict[str, ReviewSession]()

    def start(self, request: Request) -> object:
        asked, id = Seating.model_validate(body(request)), secrets.token_hex(12)
        self._open[id] = ReviewSession(
            load_open_run(asked.run, workspace=self._root), asked.reviewer, asked.role, asked.adjudicate
        )
        if len(self._open) > _MOST_SITTINGS:
            del self._open[next(iter(self._open))]
        return {"id": id} | vars(self._open[id].view())

    def show(self, request: Request) -> object:
        return {"id": request.path_params["id"]} | vars(self._find(request).view())

    def item(self, request: Request) -> object:
        sitting = self._find(request)
        given = sitting.given.get(place := _place(sitting, request))
        return {"packet": sitting.packet(place), "given": given and given.model_dump(mode="json", exclude=SETTLED)}

    def give(self, request: Request) -> object:
        sitting = self._find(request)
        sitting.give(_place(sitting, request), body(request))
        return self.show(request)

    def _find(self, request: Request) -> ReviewSession:
        if (id := request.path_params["id"]) not in self._open:
            raise HTTPException(404, "This sitting has ended, and its verdicts are stored. Start the review again.")
        self._open[id] = self._open.pop(id)
        return self._open[id]


def _place(sitting: ReviewSession, request: Request) -> int:
    if (place := int(request.path_params["place"])) >= sitting.size:
        raise HTTPException(404, f"There is no such item. They count from 0, and the sitting has {sitting.size}.")
    return place
