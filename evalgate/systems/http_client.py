"""Sends HTTP requests with a limit on the whole time that each takes, and on the size of its reply.

It is the only HTTP client, for the system under test and for a judge alike. It follows no redirect and retries
nothing. It keeps no cookie itself: those belong to one conversation.
"""

import asyncio
import json
import ssl
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from threading import Lock, Thread
from typing import Any, NamedTuple

import httpx

from evalgate.model import limits
from evalgate.model.version import VERSION
from evalgate.systems.base import REPLY_TOO_LARGE, CallError, FatalError
from evalgate.systems.connection import build_transport, explain_failure_to_connect, find_proxy, load_certificates
from evalgate.systems.endpoint_session import EndpointSession

SSE_TYPE = "event-stream"
NDJSON_TYPES = ("ndjson", "jsonl", "stream+json")
"""The words by which a Content-Type declares server-sent events, and NDJSON."""

_STREAM_TOO_LARGE = f"the stream is over the limit of {limits.STREAM_SIZE // limits.MIB} MiB"
_DEFAULT_HEADERS = {
    "Accept": "application/json, */*",
    "Accept-Encoding": "identity",
    "User-Agent": f"evalgate/{VERSION}",
}
_SAFE_COMPRESSIONS = ("", "identity", "gzip")
"""One chunk of gzip grows a thousandfold at most. The other compressions have no useful bound."""


class Arrival(NamedTuple):
    """How many bytes of a body had arrived how long after the request was sent."""

    size: int
    elapsed_ms: int


@dataclass(frozen=True)
class HttpReply:
    """A response whose body has been read in full."""

    status: int
    headers: httpx.Headers
    content: bytes
    encoding: str
    """The character set of the content."""
    arrivals: list[Arrival]
    """One entry for each chunk of the content, from which the time to a stream's first token is known."""


class HttpClient:
    """A blocking HTTP client that any number of threads can share.

    It runs an event loop in a thread of its own, because only an asyncio task can be stopped at a deadline. The
    timeouts of httpx start again with each byte that arrives. Blocking sockets would take less CPU, but before Python
    3.13 their TLS reports a reset connection as an ordinary end, so a reply that was cut off could pass for whole.

    Each request under way has a transport to itself, and so a pool of one connection. A shared pool compares all
    its connections with each other on every request, which is many times slower with 200 of them.
    """

    def __init__(self, url: str) -> None:
        """Start the event loop, for requests to this URL's host. Raise InputError if its proxy is unusable."""
        self._proxy = find_proxy(url)
        self._certificates = load_certificates(url)
        self._all_transports: list[httpx.AsyncHTTPTransport] = []
        self._idle_transports = [self._add_transport()]
        self._loop = asyncio.new_event_loop()
        self._stop_loop = asyncio.Event()
        self._lock = Lock()
        self._closed = False
        self._thread = Thread(target=self._run_event_loop, daemon=True)
        self._thread.start()

    def send(
        self,
        method: str,
        url: str,
        headers: dict[str, str],
        body: Any,
        timeout: float,
        session: EndpointSession | None = None,
    ) -> HttpReply:
        """Send a request, with `body` as JSON unless the method is GET, and return the reply whatever its status.

        Cookies are sent and kept only with a `session`.

        Raises TimeoutError after `timeout` seconds, and CallError if the exchange fails. Raises FatalError if the
        server's certificate is refused, or once the client is closed.
        """
        try:
            request = _build_request(method, url, headers, body)
            if session:
                session.add_cookies(request)
            with self._lock:
                if self._closed:
                    raise CancelledError
                future = asyncio.run_coroutine_threadsafe(self._fetch(request, timeout, session), self._loop)
            return future.result()
        except CancelledError:
            raise FatalError("the run has ended") from None
        except (httpx.ConnectError, httpx.ProxyError) as error:
            raise explain_failure_to_connect(error, request.url.netloc.decode(), bool(self._proxy)) from None
        except (httpx.HTTPError, httpx.InvalidURL, ssl.SSLError) as error:
            raise CallError(f"the connection broke off: {str(error) or type(error).__name__}") from None

    def close(self) -> None:
        """Cancel the requests that are under way, and stop the event loop."""
        with self._lock:
            if not self._closed:
                self._closed = True
                self._loop.call_soon_threadsafe(self._stop_loop.set)
        self._thread.join(timeout=1)

    def _run_event_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._stop_loop.wait())
            for task in asyncio.all_tasks(self._loop):
                task.cancel()
            runner.run(self._close_transports())

    def _add_transport(self) -> httpx.AsyncHTTPTransport:
        transport = build_transport(self._certificates, self._proxy)
        self._all_transports.append(transport)
        return transport

    @contextmanager
    def _borrow_transport(self) -> Iterator[httpx.AsyncHTTPTransport]:
        """Yield a transport that no other request is using. Only the event loop's thread calls this."""
        transport = self._idle_transports.pop() if self._idle_transports else self._add_transport()
        try:
            yield transport
        finally:
            self._idle_transports.append(transport)

    async def _close_transports(self) -> None:
        for transport in self._all_transports:
            await transport.aclose()

    async def _fetch(self, request: httpx.Request, timeout: float, session: EndpointSession | None) -> HttpReply:
        start = time.monotonic()
        with self._borrow_transport() as transport:
            async with asyncio.timeout(timeout):
                response = await transport.handle_async_request(request)
                response.request = request
                try:
                    content, arrivals = await _read_limited(response, start)
                finally:
                    await response.aclose()
        if session:
            session.keep_cookies(response)
        return HttpReply(response.status_code, response.headers, content, response.encoding or "utf-8", arrivals)


def _build_request(method: str, url: str, headers: dict[str, str], body: Any) -> httpx.Request:
    """Return a request with the default headers. A user and password in the URL become its `Authorization`."""
    all_headers = httpx.Headers(_DEFAULT_HEADERS)
    content = None
    if method != "GET":
        all_headers["Content-Type"] = "application/json"
        content = json.dumps(body, ensure_ascii=False).encode()
    all_headers.update(headers)
    address = _parse_url(url)
    request = httpx.Request(method, address, headers=all_headers, content=content)
    if address.username or address.password:
        return next(httpx.BasicAuth(address.username, address.password).auth_flow(request))
    return request


@lru_cache(maxsize=1)
def _parse_url(url: str) -> httpx.URL:
    """Parse a URL. Most systems get every request at the same one."""
    return httpx.URL(url)


async def _read_limited(response: httpx.Response, start: float) -> tuple[bytes, list[Arrival]]:
    """Return the response's body, and when its chunks came. Raise CallError as soon as it is over the limit on size."""
    compression = response.headers.get("Content-Encoding", "")
    if compression.lower() not in _SAFE_COMPRESSIONS:
        raise CallError(f"the reply is compressed with `{compression}`, which was not asked for")
    content_type = response.headers.get("Content-Type", "").lower()
    is_stream = any(name in content_type for name in (SSE_TYPE, *NDJSON_TYPES))
    limit = limits.STREAM_SIZE if is_stream else limits.REPLY_SIZE
    content = bytearray()
    arrivals = []
    async for chunk in response.aiter_bytes():
        if len(content) + len(chunk) > limit:
            raise CallError(_STREAM_TOO_LARGE if is_stream else REPLY_TOO_LARGE)
        content += chunk
        arrivals.append(Arrival(len(content), round((time.monotonic() - start) * 1000)))
    return bytes(content), arrivals
