"""Defines the base class of the two adapters that use HTTP: for a JSON endpoint, and for a chat model.

It sends the request, decodes the reply, and decides what each error means: retry, give up on this case, or stop the
whole run.
"""

import json
import re
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, NamedTuple

from evalgate.model import limits
from evalgate.model.json_parser import parse_lenient_json
from evalgate.systems.base import REPLY_TOO_LARGE, CallError, RateLimited, System, SystemDescription
from evalgate.systems.endpoint_session import EndpointSession
from evalgate.systems.finishing import raise_if_prompt_filtered, require_whole_reply
from evalgate.systems.http_client import HttpClient, HttpReply
from evalgate.systems.json_reply import get_nested
from evalgate.systems.server_errors import raise_if_hopeless, read_wait, unwrap_error
from evalgate.systems.stream_events import Event, read_events
from evalgate.systems.template import TemplateFiller, escape_for_header, escape_for_url

_RETRYABLE_CLIENT_ERRORS = (
    HTTPStatus.REQUEST_TIMEOUT,
    HTTPStatus.CONFLICT,
    HTTPStatus.TOO_EARLY,
    HTTPStatus.TOO_MANY_REQUESTS,
)
_PAGE_OPENING = re.compile(
    r"\s*+(?><\?xml[^>]*>\s*|<!--.*?-->\s*)*+"  # What may come before the first tag.
    r"<(!doctype\s+html|html|head|body|meta)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_SIGN_IN_MARKUP = re.compile(r"""<input[^<>]*type=["']?password|<script[^<>]*>\s*(window|document)\.location""", re.I)
_PAGE_TITLE = re.compile(r"<title[^<>]*>([^<]{1,100})<", re.I)


class DecodedReply(NamedTuple):
    """A successful reply."""

    data: Any
    """The body, as parsed JSON, or as text if it is not JSON. It is None for a stream."""
    headers: Mapping[str, str]
    events: list[Event] | None = None
    """The events, if the reply is a stream. None of them is an error, but they may stop short of a whole answer."""


class InvalidRequest(CallError):
    """The server refused the request as malformed, with HTTP 400 or 422, so it has not acted on it."""


class HttpSystem(System):
    """A system that is reached at a URL. A subclass builds the request's body and picks the answer from the reply."""

    def __init__(
        self,
        description: SystemDescription,
        timeout: float,
        url_template: str,
        header_templates: dict[str, str],
        environment: Mapping[str, str],
    ) -> None:
        """Keep the templates, whose `${VARIABLE}` placeholders are filled in from `environment`."""
        super().__init__(description, timeout)
        self.environment = environment
        self._url_template = url_template
        self._header_templates = header_templates
        self._client: HttpClient | None = None

    def open(self) -> None:
        """Create the HTTP client. Nothing is sent yet.

        Raises InputError if the environment's proxy or certificate settings are unusable.
        """
        self._client = HttpClient(TemplateFiller(self.environment).fill_text(self._url_template))

    def close(self) -> None:
        """Cancel the requests that are under way."""
        super().close()
        if self._client:
            self._client.close()

    def send(
        self, method: str, filler: TemplateFiller, body: Any, session: EndpointSession | None = None
    ) -> DecodedReply:
        """Send one request, with the cookies of any `session`, and return the reply.

        `filler` fills in the URL and the headers. Raises CallError or FatalError unless the reply is a whole answer.
        """
        assert self._client
        headers = {
            name: filler.fill_text(template, escape_for_header).strip()
            for name, template in self._header_templates.items()
            if not filler.awaits_session(template)
        }
        url = self.complete_url(filler.fill_text(self._url_template, escape_for_url))
        try:
            reply = self._client.send(method, url, headers, body, self.timeout, session)
        except TimeoutError:
            raise self.timeout_error() from None
        events = read_events(reply) if _is_success(reply.status) else None
        if events is not None:
            error = next(filter(None, map(_read_error_event, events)), None)
            if error:
                raise _classify_error(reply, session.redact(error) if session else error)
            return DecodedReply(None, reply.headers, events)
        data = _decode(reply)
        raise_if_prompt_filtered(data)
        if not _is_success(reply.status) or (isinstance(data, dict) and data.get("error")):
            raise _classify_error(reply, session.redact(data) if session else data)
        if isinstance(data, str):
            _require_no_web_page(data, reply.headers.get("Content-Type", ""))
        require_whole_reply(data)
        return DecodedReply(data, reply.headers)

    def complete_url(self, url: str) -> str:
        """Return the URL to request, given the one that the user configured. A subclass may add a route to it."""
        return url


def _is_success(status: int) -> bool:
    return status < 300


def _decode(reply: HttpReply) -> Any:
    """Return the reply's body as parsed JSON, or else as text.

    Raises CallError if a successful reply has invalid bytes, or is declared as JSON and is not. The body of an HTTP
    error is not an answer, so it is decoded leniently.
    """
    if len(reply.content) > limits.REPLY_SIZE:  # It was declared as a stream, which may be larger.
        raise CallError(REPLY_TOO_LARGE)
    is_success = _is_success(reply.status)
    try:
        text = reply.content.decode(reply.encoding, "strict" if is_success else "replace").lstrip("\ufeff")
    except (UnicodeError, LookupError):
        raise CallError(f"the reply is not {reply.encoding} text") from None
    try:
        return parse_lenient_json(text)
    except ValueError as error:
        if is_success and "json" in reply.headers.get("Content-Type", ""):
            raise CallError(f"the reply is not the JSON that it claims to be: {error}") from None
        return text


def _require_no_web_page(text: str, content_type: str) -> None:
    """Raise CallError if a reply is a web page, such as the login page that a proxy sends with status 200.

    The type `text/html` alone shows nothing, since Flask and Express give it to any text.
    """
    asks_to_sign_in = text.lstrip().startswith("<") and _SIGN_IN_MARKUP.search(text)
    if asks_to_sign_in or (_PAGE_OPENING.match(text) and "text/plain" not in content_type.lower()):
        title = _PAGE_TITLE.search(text)
        page = f'a web page, "{" ".join(title[1].split())}",' if title else "a web page"
        remedy = "Check the URL, and that `headers` has what a login asks for"
        raise CallError(f"the reply is {page} instead of an answer. {remedy}", final=True)


def _read_error_event(event: Event) -> dict[str, Any] | None:
    """Return the error that an event reports, as the body of a reply would have it, or None."""
    data = event.data
    error = get_nested(data, "error") or get_nested(data, "response", "error")
    if not error and "error" in (event.name, get_nested(data, "type"), get_nested(data, "event")):
        error = data or "the stream gives no reason"
    return {"error": error} if error else None


def _classify_error(reply: HttpReply, data: Any) -> CallError:
    """Return the CallError for a reply that reports an error, or raise FatalError if no call can succeed."""
    error = unwrap_error(data)
    code = get_nested(error, "code")
    status = reply.status
    if _is_success(status) and isinstance(code, int) and 400 <= code < 600:
        status = code  # Some gateways send status 200, and the real status as the error's code.
    message = _format_error(status, error)
    raise_if_hopeless(message, status, error)

    if 300 <= status < 400:
        target = reply.headers.get("Location", "").partition("?")[0]
        message = f"HTTP {status}, a redirect, which is never followed. If you trust it, set the URL to {target}"
    elif status == HTTPStatus.NOT_FOUND:
        message = f"{message.rstrip('.')}. Check the URL"
    elif status == HTTPStatus.METHOD_NOT_ALLOWED:
        message = f"{message.rstrip('.')}. Check the URL and `method`"
    if status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY):
        return InvalidRequest(message, final=True)
    if 300 <= status < 500 and status not in _RETRYABLE_CLIENT_ERRORS:
        return CallError(message, final=True, forbidden=status == HTTPStatus.FORBIDDEN)
    wait = read_wait(reply.headers, error)
    if status == HTTPStatus.TOO_MANY_REQUESTS and wait is None:
        return RateLimited(message)
    return CallError(message, wait)


def _format_error(status: int, error: Any) -> str:
    """Return a message with the status and the server's own words, such as "HTTP 429: Slow down"."""
    detail = get_nested(error, "message") or error
    if not isinstance(detail, str):
        detail = json.dumps(detail, ensure_ascii=False)
    if _is_success(status):
        return f"the reply is an error: {detail}".rstrip(": ")
    return f"HTTP {status}: {detail.strip()}".rstrip(": ")
