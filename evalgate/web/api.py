"""The JSON API. Each reply is a view, as `--json` prints it."""

import secrets
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.routing import Route

from evalgate.report.views.compare import CompareView
from evalgate.report.views.gate import GateView
from evalgate.report.views.report import ReportView
from evalgate.web.asking import Comparing, Deciding, Seating, body, query
from evalgate.web.replies import Replies
from evalgate.workflows.gating.gate import gate
from evalgate.workflows.looking.compare import compare
from evalgate.workflows.looking.list_runs import list_runs
from evalgate.workflows.reports.gathering import report_view
from evalgate.workflows.reviewing.open_sitting import ItemView, OpenSitting, OpenSittingView

_MOST_SITTINGS = 20


def routes(root: Path, replies: Replies) -> list[Route]:
    sittings = _Sittings(root)
    return [
        replies.route("/api/runs", lambda _: list_runs(workspace=root)),
        replies.route("/api/runs/{run}/gate", lambda request: _gate(root, request)),
        replies.route("/api/runs/{run}/report", lambda request: report_for(root, request)),
        replies.route("/api/compare", lambda request: comparison_for(root, request)),
        replies.route("/api/sittings", sittings.start, "POST"),
        replies.route("/api/sittings/{id}", lambda request: sittings.find(request).view()),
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
        self._root, self._open = root, dict[str, OpenSitting]()

    def start(self, request: Request) -> OpenSittingView:
        id = secrets.token_hex(12)
        self._open[id] = OpenSitting(id, self._root, **dict(Seating.model_validate(body(request))))
        if len(self._open) > _MOST_SITTINGS:
            del self._open[next(iter(self._open))]
        return self._open[id].view()

    def find(self, request: Request) -> OpenSitting:
        if (id := request.path_params["id"]) not in self._open:
            raise HTTPException(404, "This sitting has ended, and its verdicts are stored. Start the review again.")
        self._open[id] = self._open.pop(id)
        return self._open[id]

    def item(self, request: Request) -> ItemView:
        sitting = self.find(request)
        return sitting.item(_place(sitting, request))

    def give(self, request: Request) -> OpenSittingView:
        sitting = self.find(request)
        sitting.give(_place(sitting, request), body(request))
        return sitting.view()


def _place(sitting: OpenSitting, request: Request) -> int:
    if (place := int(request.path_params["place"])) >= sitting.size:
        raise HTTPException(404, f"There is no such item. They count from 0, and the sitting has {sitting.size}.")
    return place
