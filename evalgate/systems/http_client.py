"""Sends HTTP requests with a limit on the whole time that each takes, and on the size of its reply.

It is the only HTTP client, for the system under test and for a judge alike. It follows no redirect and retries
nothing. It keeps no cookie itself: those belong to one conversation.
"""

import json
import ssl
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from threading import Event, Lock, Thread
from typing import Any, NamedTuple

import httpx

from evalgate.model import limits
from evalgate.model.version import VERSION
from evalgate.systems.base import REPLY_TOO_LARGE, CallError, FatalError
from evalgate.systems.connection import build_transport, explain_failure_to_connect, find_proxy, load_certificates
from evalgate.systems.endpoint_session import EndpointSession
from evalgate.systems.http_channel import Channel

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
_SECONDS_BETWEEN_DEADLINE_CHECKS = 0.05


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

    Each request under way has a channel to itself, and so a pool of one connection. A shared pool compares all its
    connections with each other on every request, which is many times slower with 200 of them. A thread of the client's
    own aborts the channels whose time is up.
    """

    def __init__(self, url: str) -> None:
        """Get ready for requests to this URL's host. Raise InputError if its proxy is unusable."""
        self._proxy = find_proxy(url)
        self._certificates = load_certificates(url)
        self._idle_channels = [self._build_channel()]
        self._deadlines: dict[Channel, float] = {}
        """The channels that are in use, each with the time at which it is aborted."""
        self._lock = Lock()
        self._closed = Event()
        Thread(target=self._abort_overdue_channels, daemon=True).start()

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
            start = time.monotonic()
            with self._borrow_channel(deadline=start + timeout) as channel:
                return channel.exchange(request, partial(_read_reply, start=start, session=session), timeout)
        except CancelledError:
            raise (FatalError("the run has ended") if self._closed.is_set() else TimeoutError()) from None
        except httpx.ConnectTimeout:
            raise TimeoutError from None
        except (httpx.ConnectError, httpx.ProxyError) as error:
            raise explain_failure_to_connect(error, request.url.netloc.decode(), bool(self._proxy)) from None
        except (httpx.HTTPError, httpx.InvalidURL, ssl.SSLError) as error:
            raise CallError(f"the connection broke off: {str(error) or type(error).__name__}") from None

    def close(self) -> None:
        """Abort the requests that are under way, and close the other connections."""
        with self._lock:
            self._closed.set()
            for channel in self._deadlines:
                channel.abort()
            for channel in self._idle_channels:
                channel.close()

    def _build_channel(self) -> Channel:
        return Channel(build_transport(self._certificates, self._proxy))

    @contextmanager
    def _borrow_channel(self, deadline: float) -> Iterator[Channel]:
        """Yield a channel that no other request is using. Raise CancelledError if the client is closed."""
        with self._lock:
            if self._closed.is_set():
                raise CancelledError
            channel = self._idle_channels.pop() if self._idle_channels else self._build_channel()
            self._deadlines[channel] = deadline
        try:
            yield channel
        except KeyboardInterrupt:
            channel.abort()  # Its helper thread may still be at work.
            raise
        finally:
            with self._lock:
                del self._deadlines[channel]
                if not channel.was_aborted:
                    self._idle_channels.append(channel)

    def _abort_overdue_channels(self) -> None:
        while not self._closed.wait(_SECONDS_BETWEEN_DEADLINE_CHECKS):
            with self._lock:
                now = time.monotonic()
                for channel, deadline in self._deadlines.items():
                    if now >= deadline:
                        channel.abort()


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


def _read_reply(response: httpx.Response, start: float, session: EndpointSession | None) -> HttpReply:
    """Read a response to its end, and keep its cookies in any `session`."""
    content, arrivals = _read_limited(response, start)
    if session:
        session.keep_cookies(response)
    return HttpReply(response.status_code, response.headers, content, response.encoding or "utf-8", arrivals)


def _read_limited(response: httpx.Response, start: float) -> tuple[bytes, list[Arrival]]:
    """Return the response's body, and when its chunks came. Raise CallError as soon as it is over the limit on size."""
    compression = response.headers.get("Content-Encoding", "")
    if compression.lower() not in _SAFE_COMPRESSIONS:
        raise CallError(f"the reply is compressed with `{compression}`, which was not asked for")
    content_type = response.headers.get("Content-Type", "").lower()
    is_stream = any(name in content_type for name in (SSE_TYPE, *NDJSON_TYPES))
    limit = limits.STREAM_SIZE if is_stream else limits.REPLY_SIZE
    content = bytearray()
    arrivals = []
    for chunk in response.iter_bytes():
        if len(content) + len(chunk) > limit:
            raise CallError(_STREAM_TOO_LARGE if is_stream else REPLY_TOO_LARGE)
        content += chunk
        arrivals.append(Arrival(len(content), round((time.monotonic() - start) * 1000)))
    return bytes(content), arrivals
