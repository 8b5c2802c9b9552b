"""Sends HTTP requests with a limit on the whole time that each takes, and on the size of its reply.

It is the only HTTP client, for the system under test and for a judge alike. It follows no redirect, keeps no cookie
and retries nothing.
"""

import asyncio
import json
from concurrent.futures import CancelledError
from dataclasses import dataclass
from threading import Lock, Thread
from typing import Any

import httpx

from evalgate.model import limits
from evalgate.model.version import VERSION
from evalgate.systems.base import REPLY_TOO_LARGE, CallError, FatalError

_DEFAULT_HEADERS = {
    "Accept": "application/json, */*",
    "Accept-Encoding": "identity",
    "User-Agent": f"evalgate/{VERSION}",
}
_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
_SAFE_COMPRESSIONS = ("", "identity", "gzip")
"""One chunk of gzip grows a thousandfold at most. The other compressions have no useful bound."""


@dataclass(frozen=True)
class HttpReply:
    """A response whose body has been read in full."""

    status: int
    headers: httpx.Headers
    content: bytes
    encoding: str
    """The character set of the content."""


class HttpClient:
    """A blocking HTTP client that any number of threads can share.

    It runs an event loop in a thread of its own, because only an asyncio task can be stopped at a deadline. The
    timeouts of httpx start again with each byte that arrives.
    """

    def __init__(self, host: str) -> None:
        """Start the event loop. The environment's proxy and TLS settings apply unless `host` is this machine."""
        unlimited = httpx.Limits(max_connections=None, max_keepalive_connections=None)
        self._client = httpx.AsyncClient(timeout=None, limits=unlimited, trust_env=host not in _LOOPBACK_HOSTS)
        self._loop = asyncio.new_event_loop()
        self._stop_loop = asyncio.Event()
        self._lock = Lock()
        self._closed = False
        self._thread = Thread(target=self._run_event_loop, daemon=True)
        self._thread.start()

    def send(self, method: str, url: str, headers: dict[str, str], body: Any, timeout: float) -> HttpReply:
        """Send a request, with `body` as JSON unless the method is GET, and return the reply whatever its status.

        Raises TimeoutError after `timeout` seconds, CallError if the exchange fails, and FatalError once closed.
        """
        all_headers = httpx.Headers(_DEFAULT_HEADERS)
        content = None
        if method != "GET":
            all_headers["Content-Type"] = "application/json"
            content = json.dumps(body, ensure_ascii=False).encode()
        all_headers.update(headers)
        try:
            request = httpx.Request(method, url, headers=all_headers, content=content)
            with self._lock:
                if self._closed:
                    raise CancelledError
                future = asyncio.run_coroutine_threadsafe(self._fetch(request, timeout), self._loop)
            return future.result()
        except CancelledError:
            raise FatalError("the run has ended") from None
        except httpx.ConnectError as error:
            host = request.url.netloc.decode()
            raise CallError(f"cannot connect to {host} ({error}). Start the system, or mend its URL") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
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

    async def _fetch(self, request: httpx.Request, timeout: float) -> HttpReply:
        async with asyncio.timeout(timeout):
            response = await self._client.send(request, stream=True)
            try:
                content = await _read_limited(response)
            finally:
                await response.aclose()
        return HttpReply(response.status_code, response.headers, content, response.encoding or "utf-8")


async def _read_limited(response: httpx.Response) -> bytes:
    """Return the response's body. Raise CallError as soon as it is over the limit on size."""
    compression = response.headers.get("Content-Encoding", "")
    if compression.lower() not in _SAFE_COMPRESSIONS:
        raise CallError(f"the reply is compressed with `{compression}`, which was not asked for")
    content = bytearray()
    async for chunk in response.aiter_bytes():
        if len(content) + len(chunk) > limits.REPLY_SIZE:
            raise CallError(REPLY_TOO_LARGE)
        content += chunk
    return bytes(content)
