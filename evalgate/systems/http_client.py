"""Sends HTTP requests with a limit on the whole time that each takes, and on the size of its reply.

It is the only HTTP client, for the system under test and for a judge alike. It follows no redirect and retries
nothing. It keeps no cookie itself: those belong to one conversation.
"""

import asyncio
import json
import ssl
import time
from concurrent.futures import CancelledError
from dataclasses import dataclass
from http.cookiejar import CookieJar, DefaultCookiePolicy
from threading import Lock, Thread
from typing import Any, NamedTuple

import httpx

from evalgate.model import limits
from evalgate.model.version import VERSION
from evalgate.systems.base import REPLY_TOO_LARGE, CallError, FatalError
from evalgate.systems.connection import build_transport, explain_failure_to_connect, find_proxy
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
    timeouts of httpx start again with each byte that arrives.
    """

    def __init__(self, url: str) -> None:
        """Start the event loop, for requests to this URL's host. Raise InputError if its proxy is unusable."""
        self._proxy = find_proxy(url)
        transport = build_transport(url, self._proxy)
        no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))
        self._client = httpx.AsyncClient(timeout=None, transport=transport, cookies=no_cookies, trust_env=False)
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
        all_headers = httpx.Headers(_DEFAULT_HEADERS)
        content = None
        if method != "GET":
            all_headers["Content-Type"] = "application/json"
            content = json.dumps(body, ensure_ascii=False).encode()
        all_headers.update(headers)
        try:
            request = httpx.Request(method, url, headers=all_headers, content=content)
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
            raise CallError(f"the exchange broke off: {str(error) or type(error).__name__}") from None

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
            runner.run(self._client.aclose())

    async def _fetch(self, request: httpx.Request, timeout: float, session: EndpointSession | None) -> HttpReply:
        start = time.monotonic()
        async with asyncio.timeout(timeout):
            response = await self._client.send(request, stream=True)
            try:
                content, arrivals = await _read_limited(response, start)
            finally:
                await response.aclose()
        if session:
            session.keep_cookies(response)
        return HttpReply(response.status_code, response.headers, content, response.encoding or "utf-8", arrivals)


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
