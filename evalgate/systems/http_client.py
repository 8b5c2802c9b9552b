"""One HTTP exchange, bounded in time and size. It follows no redirect, keeps no cookie and retries nothing."""

import asyncio
import json
from concurrent.futures import CancelledError
from dataclasses import dataclass
from threading import Lock, Thread
from typing import Any

import httpx

from evalgate.model import limits
from evalgate.model.version import VERSION
from evalgate.systems.base import TOO_LARGE, CallError, FatalError

_HEADERS = {"Accept": "application/json, */*", "Accept-Encoding": "identity", "User-Agent": f"evalgate/{VERSION}"}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    content: bytes
    encoding: str


class Wire:
    """Asynchronous inside, as only a task can be ended at a deadline: httpx's own limits start anew with each byte."""

    def __init__(self, host: str) -> None:
        unlimited = httpx.Limits(max_connections=None, max_keepalive_connections=None)
        self._client = httpx.AsyncClient(timeout=None, limits=unlimited, trust_env=host not in _LOOPBACK)
        self._loop, self._closing = asyncio.new_event_loop(), asyncio.Event()
        self._lock, self._closed = Lock(), False
        self._thread = Thread(target=self._serve, daemon=True)
        self._thread.start()

    def send(self, method: str, url: str, headers: dict[str, str], body: Any, seconds: float) -> Reply:
        """Raises TimeoutError after `seconds`."""
        sent = httpx.Headers(_HEADERS | ({} if method == "GET" else {"Content-Type": "application/json"}))
        sent.update(headers)
        content = None if method == "GET" else json.dumps(body, ensure_ascii=False).encode()
        try:
            request = httpx.Request(method, url, headers=sent, content=content)
            with self._lock:
                if self._closed:
                    raise CancelledError
                exchange = asyncio.run_coroutine_threadsafe(self._exchange(request, seconds), self._loop)
            return exchange.result()
        except CancelledError:
            raise FatalError("the run has ended") from None
        except httpx.ConnectError as error:
            where = request.url.netloc.decode()
            raise CallError(f"cannot connect to {where} ({error}). Start the system, or mend its URL") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise CallError(f"the exchange broke off: {str(error) or type(error).__name__}") from None

    def close(self) -> None:
        with self._lock:
            if not self._closed:
                self._closed = True
                self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(1)

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._closing.wait())
            for task in asyncio.all_tasks(self._loop):
                task.cancel()
            runner.run(self._client.aclose())

    async def _exchange(self, request: httpx.Request, seconds: float) -> Reply:
        async with asyncio.timeout(seconds):
            response = await self._client.send(request, stream=True)
            try:
                # One chunk of gzip grows a thousandfold at most. The other encodings have no useful bound.
                if (packing := response.headers.get("Content-Encoding", "")).lower() not in ("", "identity", "gzip"):
                    raise CallError(f"the reply is compressed with `{packing}`, which was not asked for")
                content = bytearray()
                async for chunk in response.aiter_bytes():
                    if len(content) + len(chunk) > limits.REPLY_SIZE:
                        raise CallError(TOO_LARGE)
                    content += chunk
            finally:
                await response.aclose()
        return Reply(response.status_code, response.headers, bytes(content), response.encoding or "utf-8")
