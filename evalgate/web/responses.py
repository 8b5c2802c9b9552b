"""Runs the handler for each request to `evalgate serve`, and turns its result or its error into an HTTP response."""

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

from evalgate.features.review.session import StaleReviewError
from evalgate.model.errors import EvalgateError, EvidenceError, InputError, InputProblem
from evalgate.model.redaction import Redactor
from evalgate.report import html
from evalgate.shared import json_output
from evalgate.web.parameters import to_input_error

Handler = Callable[[Request], object]
"""Returns a response, or an object to send as JSON. It finds the request's body in `request.state.body`."""

_MAX_BODY_BYTES = 2**20
_STATUS_BY_ERROR_TYPE = {StaleReviewError: 409, InputError: 400, EvidenceError: 422, EvalgateError: 500}
"""The first type that matches counts, so subclasses come first."""


def is_api_request(request: Request) -> bool:
    """Return whether the request is for the JSON API, and not for a page or a static file."""
    return bool(request.scope["path"].startswith("/api/"))


def render_page(template_name: str, status: int = 200, **variables: object) -> Response:
    """Return the page rendered from one of this package's templates with these variables."""
    template = html.template_environment(__package__).get_template(f"{template_name}.html")
    return HTMLResponse(template.render(variables), status)


class Responder:
    """Turns plain handler functions into routes, and errors into responses that show no secret."""

    def __init__(self, token: str = "") -> None:
        self._redactor = Redactor(os.environ, secrets=[token])
        self._handler_lock = Lock()
        """Lets one handler run at a time, so that nothing comes between checking a verdict and storing it."""

    def route(self, path: str, handler: Handler, method: str = "GET") -> Route:
        """Return a route that reads the request's body and then runs `handler` in a worker thread."""

        async def endpoint(request: Request) -> Response:
            request.state.body = await _read_body(request)
            return await run_in_threadpool(self._run_handler, handler, request)

        return Route(path, endpoint, methods=[method])

    def error_response(self, request: Request, error: Exception) -> Response:
        """Return the response to any exception: JSON for a request to the API, and otherwise an error page."""
        if isinstance(error, HTTPException):
            return self._render_error(request, error.status_code, [InputProblem(error.detail)], error.headers)
        user_error = _to_user_error(request, error)
        status = next(code for error_type, code in _STATUS_BY_ERROR_TYPE.items() if isinstance(user_error, error_type))
        return self._render_error(request, status, user_error.faults)

    def _run_handler(self, handler: Handler, request: Request) -> Response:
        try:
            with self._handler_lock:
                result = handler(request)
            return result if isinstance(result, Response) else _render_json(result)
        except Exception as error:
            return self.error_response(request, error)

    def _render_error(
        self, request: Request, status: int, problems: list[InputProblem], headers: Mapping[str, str] | None = None
    ) -> Response:
        problems = [self._redact(problem) for problem in problems]
        messages = [str(problem) for problem in problems]
        if is_api_request(request):
            response = _render_json({"error": "\n".join(messages), "faults": problems}, status)
        else:
            response = render_page("error", status, code=status, faults=messages)
        response.headers.update(headers or {})
        return response

    def _redact(self, problem: InputProblem) -> InputProblem:
        """Return the problem with its message and key shortened, and with any secret in them masked."""
        key = self._redactor.redact_and_shorten(problem.key) if problem.key else problem.key
        return replace(problem, message=self._redactor.redact_and_shorten(problem.message), key=key)


def _to_user_error(request: Request, error: Exception) -> EvalgateError:
    """Return an error that is fit to show. An unexpected one is only named, since its text may quote anything."""
    if isinstance(error, ValidationError) and request.method == "POST":
        return to_input_error(error)
    if isinstance(error, OSError):
        return EvalgateError(f"{error.strerror}. Nothing stored earlier was damaged. Fix that, and try again.")
    if isinstance(error, EvalgateError):
        return error
    return EvalgateError(
        f"evalgate stopped on an unexpected {type(error).__name__}. "
        "To see where, do the same on the command line with EVALGATE_DEBUG set."
    )


def _render_json(result: object, status: int = 200) -> Response:
    return Response(json_output.render(result), status, media_type="application/json")


async def _read_body(request: Request) -> bytes:
    """Return the request's body. Stop reading, and raise, as soon as it is too large."""
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > _MAX_BODY_BYTES:
                raise HTTPException(413, "The request is over 1 MiB. Shorten it.")
    except ClientDisconnect:
        raise HTTPException(400, "The request ended before it was complete. Try again.") from None
    return bytes(body)
