"""Runs the work for a request, and turns its view or its error into a reply."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from threading import Lock

from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from evalgate.features.review.session import StaleError
from evalgate.model.errors import EvalgateError, EvidenceError, Fault, InputError
from evalgate.model.redaction import Redactor
from evalgate.report import html
from evalgate.shared import json_output
from evalgate.web.asking import refused

Handler = Callable[[Request], object]
"""Returns a response, or a view to send as JSON. It finds the request's body in `request.state.body`."""

_LARGEST_BODY = 2**20
_STATUSES = {StaleError: 409, InputError: 400, EvidenceError: 422, EvalgateError: 500}


def is_api(request: Request) -> bool:
    return bool(request.scope["path"].startswith("/api/"))


def page(name: str, status: int = 200, **values: object) -> Response:
    return HTMLResponse(html.templates(__package__).get_template(f"{name}.html").render(values), status)


class Replies:
    def __init__(self, token: str) -> None:
        self._redactor = Redactor(os.environ, secrets=[token])
        self._turn = Lock()
        """One piece of work at a time, so that nothing comes between checking a verdict and storing it."""

    def route(self, path: str, handler: Handler, method: str = "GET") -> Route:
        async def endpoint(request: Request) -> Response:
            request.state.body = await _body(request)
            return await run_in_threadpool(self._work, handler, request)

        return Route(path, endpoint, methods=[method])

    def refusal(self, request: Request, error: Exception) -> Response:
        """An error that nobody foresaw is only named, since its text may quote anything."""
        if isinstance(error, HTTPException):
            return self._faulty(request, error.status_code, [Fault(error.detail)], error.headers)
        if isinstance(error, ValidationError) and request.method == "POST":
            error = refused(error)
        elif isinstance(error, OSError):
            error = EvalgateError(f"{error.strerror}. Earlier evidence is whole: mend that, and try again.")
        if not isinstance(error, EvalgateError):
            error = EvalgateError(
                f"evalgate broke with {type(error).__name__}. "
                "To see where, do the same on the command line with EVALGATE_DEBUG set."
            )
        return self._faulty(request, next(n for kind, n in _STATUSES.items() if isinstance(error, kind)), error.faults)

    def _work(self, handler: Handler, request: Request) -> Response:
        try:
            with self._turn:
                view = handler(request)
            return view if isinstance(view, Response) else _json(view)
        except Exception as error:
            return self.refusal(request, error)

    def _faulty(
        self, request: Request, status: int, faults: list[Fault], headers: Mapping[str, str] | None = None
    ) -> Response:
        brief = self._redactor.brief
        faults = [replace(fault, message=brief(fault.message), key=fault.key and brief(fault.key)) for fault in faults]
        if is_api(request):
            response = _json({"error": "\n".join(map(str, faults)), "faults": faults}, status)
        else:
            response = page("error", status, code=status, faults=list(map(str, faults)))
        response.headers.update(headers or {})
        return response


def _json(view: object, status: int = 200) -> Response:
    return Response(json_output.render(view), status, media_type="application/json")


async def _body(request: Request) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > _LARGEST_BODY:
                raise HTTPException(413, "The request is over 1 MiB. Shorten it.")
    except ClientDisconnect:
        raise HTTPException(400, "The request broke off.") from None
    return bytes(body)
