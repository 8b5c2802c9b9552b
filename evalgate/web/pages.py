"""The pages, and the files that they load."""

from importlib.resources import files
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from evalgate.features.gate.list_releases import list_releases
from evalgate.features.queries.list_runs import list_runs
from evalgate.model.labels import Cause, Confidence
from evalgate.report import html
from evalgate.web.api import comparison_for, report_for
from evalgate.web.replies import Replies, page

_OF_THE_REPORT = ("base.css", "dom.js")
_OWN = ("workbench.css", "workbench.js", "runs.js", "packet.js", "review.js")


def routes(root: Path, replies: Replies) -> list[Route]:
    return [
        replies.route("/", lambda _: _runs(root)),
        replies.route("/runs/{run}", lambda request: _report(root, request)),
        replies.route("/compare", lambda request: page("compare", view=comparison_for(root, request))),
        replies.route("/review/{id}", lambda _: page("review", causes=list(Cause), levels=list(Confidence))),
        Route("/static/{name}", _static),
    ]


def _runs(root: Path) -> Response:
    baselines = {release.candidate: release.baseline for release in list_releases(root)}
    return page("runs", folder=root.name, runs=list_runs(workspace=root).runs[::-1], baselines=baselines)


def _report(root: Path, request: Request) -> Response:
    policy = {"Content-Security-Policy": f"{html.policy()}; frame-ancestors 'none'"}
    return HTMLResponse(html.render(report_for(root, request), home="/"), headers=policy)


def _static(request: Request) -> Response:
    if (name := request.path_params["name"]) in _OF_THE_REPORT:
        text = html.asset(name)
    elif name in _OWN:
        text = files(__package__).joinpath("static", name).read_text(encoding="utf-8")
    else:
        raise HTTPException(404)
    return Response(text, media_type="text/css" if name.endswith(".css") else "text/javascript")
