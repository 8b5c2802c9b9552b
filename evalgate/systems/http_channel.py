"""Makes an HTTP exchange in the calling thread, in such a way that another thread can end it at any moment.

The timeouts of httpx start again with each byte that arrives, so they cannot limit a whole call. An asyncio task could
be cancelled, but handing every request to an event loop costs so much CPU that it slows a run with many jobs.
"""

import socket
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from functools import partial
from threading import Event, Thread
from typing import Any, TypeVar

import httpx

T = TypeVar("T")

_SECONDS_FOR_EACH_ADDRESS = 2.0
"""How long a host's address gets at first before its next is tried. Some networks silently drop all IPv6 traffic."""


class _NotConnectedError(Exception):
    """The request needs a new connection, and nothing of it has been sent."""


class Channel:
    """One connection to a server, which is opened again when necessary. It carries one request at a time."""

    def __init__(self, transport: httpx.HTTPTransport) -> None:
        self.was_aborted = False
        self._transport = transport
        self._socket: socket.socket | None = None
        self._stop_waiting = Event()

    def exchange(self, request: httpx.Request, read: Callable[[httpx.Response], T], timeout: float) -> T:
        """Send a request, and return what `read` makes of the response.

        Raises CancelledError once the channel is aborted, or else any error of httpx. `timeout` only ends the attempts
        to connect: the caller limits the whole exchange by calling `abort`.
        """
        try:
            if self._socket and self._socket.fileno() >= 0:
                with suppress(_NotConnectedError):  # The server may have closed its end.
                    return self._send(request, read, connect_timeout=None)
            return self._run_in_helper_thread(partial(self._connect_and_send, request, read, timeout))
        finally:
            # This also replaces a result: a body with no declared length looks whole after its socket is shut down.
            self._raise_if_aborted()

    def abort(self) -> None:
        """End the exchange that is under way, from any thread. The channel cannot be used again."""
        self.was_aborted = True
        self._stop_waiting.set()
        if self._socket:
            with suppress(OSError):
                # An `SSLSocket`'s own method would first turn off encryption, under a thread that may still write.
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)

    def close(self) -> None:
        """Close the connection. No exchange may be under way."""
        self._transport.close()

    def _run_in_helper_thread(self, work: Callable[[], T]) -> T:
        """Return what `work` returns, but stop waiting for it if the channel is aborted.

        Nothing can interrupt a DNS lookup or an attempt to connect. A thread that is left behind there sends nothing.
        """
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)
            self._stop_waiting.set()

        self._stop_waiting.clear()
        self._raise_if_aborted()
        Thread(target=run, daemon=True).start()
        self._stop_waiting.wait()
        self._raise_if_aborted()
        return outcome.result()

    def _connect_and_send(self, request: httpx.Request, read: Callable[[httpx.Response], T], timeout: float) -> T:
        """Try each of the host's addresses briefly. If some were slow and none worked, try them without hurry."""
        start = time.monotonic()
        try:
            return self._send(request, read, _SECONDS_FOR_EACH_ADDRESS)
        except (httpx.ConnectTimeout, httpx.ConnectError):
            if time.monotonic() - start < _SECONDS_FOR_EACH_ADDRESS:
                raise
        return self._send(request, read, timeout)

    def _send(self, request: httpx.Request, read: Callable[[httpx.Response], T], connect_timeout: float | None) -> T:
        """Send the request and read the response. Without a `connect_timeout`, only an open connection is used."""
        on_step = partial(self._on_step, may_connect=connect_timeout is not None)
        request.extensions = {"timeout": {"connect": connect_timeout}, "trace": on_step}
        response = self._transport.handle_request(request)
        response.request = request
        try:
            return read(response)
        finally:
            response.close()

    def _on_step(self, step: str, details: dict[str, Any], may_connect: bool) -> None:
        """Keep hold of each new socket, and stop before a step that must not be taken. httpx reports every step."""
        if step.endswith(("connect_tcp.started", "send_request_headers.started")):
            self._raise_if_aborted()
        if step.endswith("connect_tcp.started") and not may_connect:
            raise _NotConnectedError
        if step.endswith("connect_tcp.failed") and isinstance(details["exception"], UnicodeError):
            raise httpx.ConnectError("a part of the host's name is empty or too long")
        if step.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._socket = details["return_value"].get_extra_info("socket")

    def _raise_if_aborted(self) -> None:
        if self.was_aborted:
            raise CancelledError
