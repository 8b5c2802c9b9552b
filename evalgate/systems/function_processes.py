"""Talks to the processes that run a user's Python function. `function_worker.py` describes the lines that they send.

A `Worker` handles one call at a time, so whatever goes wrong in it costs one attempt. A `SharedWorker` lets many calls
of an async function overlap on one event loop.
"""

import json
import math
import time
from contextlib import suppress
from itertools import count
from queue import Empty, SimpleQueue
from subprocess import PIPE
from tempfile import TemporaryFile
from threading import Event, Lock, Thread
from typing import Any

from evalgate.model import limits
from evalgate.model.json_parser import parse_lenient_json
from evalgate.systems.base import REPLY_TOO_LARGE, CallError, Request
from evalgate.systems.child_processes import (
    TOO_MUCH_ON_STDERR,
    ChildProcesses,
    LimitWatcher,
    file_size,
    kill_process_tree,
    read_last_line,
)

_TRIAL_SECONDS = 5.0
"""How long other calls wait to learn whether the first call in a shared worker leaves its event loop free."""
_CANCELLING_SECONDS = 2.0
"""How long after its timeout a call may take to be cancelled, before the shared worker counts as stuck."""


class Worker:
    """One worker process, which handles one call at a time."""

    def __init__(self, children: ChildProcesses, arguments: list[str]) -> None:
        self.is_stopped = False
        self._children = children
        self._stderr = TemporaryFile(buffering=0)  # noqa: SIM115
        self._process = children.start(arguments, stdin=PIPE, stdout=PIPE, stderr=self._stderr)
        self._watcher = LimitWatcher(self._process, self._printed_too_much)

    def call(self, request: Request, timeout: float) -> dict[str, Any]:
        """Have the function answer a request, and return the worker's reply. Without one, stop and raise CallError."""
        return self.exchange(json.dumps(request).encode() + b"\n", timeout)

    def exchange(self, line: bytes, timeout: float) -> dict[str, Any]:
        """Send a line, and return the JSON object that comes back. Without one, stop and raise CallError."""
        try:
            return _parse_reply(self.receive(timeout, after_sending=line))
        except CallError:
            self.stop()
            raise

    def send(self, line: bytes) -> None:
        """Write a line to the process. If that has died, `receive` says so."""
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.write(line)
            self._process.stdin.flush()

    def receive(self, timeout: float, after_sending: bytes = b"") -> bytes:
        """Return the next line, or the beginning of one that is too long. Raise CallError if the process ends first."""
        assert self._process.stdout
        self._stderr.seek(0)
        self._stderr.truncate()
        with self._watcher.enforce(timeout):
            if after_sending:
                self.send(after_sending)
            line = self._process.stdout.readline(limits.REPLY_SIZE + 1)

        if self._watcher.timed_out:
            raise CallError(f"no answer within {timeout:g} seconds")
        if len(line) > limits.REPLY_SIZE:
            return line
        if self._printed_too_much():
            raise CallError(TOO_MUCH_ON_STDERR)
        if not line.endswith(b"\n"):
            self.kill()
            status = self._process.wait()
            raise CallError(f"the process died with status {status}: {read_last_line(self._stderr)}".removesuffix(": "))
        return line

    def kill(self) -> None:
        """Kill the process if it is still running."""
        if self._process.returncode is None:
            kill_process_tree(self._process)

    def stop(self) -> None:
        """Kill the process, wait for it, and close its files."""
        self.is_stopped = True
        self._watcher.close()
        self.kill()
        with suppress(BrokenPipeError), self._stderr, self._process:
            self._children.forget(self._process)

    def _printed_too_much(self) -> bool:
        return file_size(self._stderr) > limits.FILE_SIZE


class SharedWorker:
    """A worker process in which calls of an async function overlap. Any number of threads can use it.

    An exception or a timeout costs only its own call. If the process dies or its event loop is stuck, every call in it
    loses an attempt, and it takes no more.
    """

    def __init__(self, worker: Worker) -> None:
        """Take over a worker that was started in the mode `overlapping`."""
        self._worker = worker
        self._numbers = count(1)
        self._lock = Lock()
        self._waiting: dict[int, SimpleQueue[bytes]] = {}  # Where each call under way gets its reply, by its number.
        self._failure = ""
        self._leaves_loop_free = False
        self._trial_is_over = Event()
        self._trial_deadline = time.monotonic() + _TRIAL_SECONDS
        # One thread writes, so that no caller waits past its timeout at a full pipe.
        self._outgoing: SimpleQueue[bytes] = SimpleQueue()
        self._writer = Thread(target=self._write_requests, daemon=True)
        self._reader = Thread(target=self._read_replies, daemon=True)
        self._writer.start()
        self._reader.start()

    def takes_more_calls(self) -> bool:
        """Wait until the first call has shown whether calls can overlap here, and return that.

        They cannot if the function blocks while it waits, as an `async def` that uses a synchronous client does.
        """
        self._trial_is_over.wait(max(self._trial_deadline - time.monotonic(), 0))
        return self._leaves_loop_free and not self._failure

    def call(self, request: Request, timeout: float) -> dict[str, Any]:
        """Have the function answer a request, and return the worker's reply. Raise CallError if there is none."""
        replies: SimpleQueue[bytes] = SimpleQueue()
        with self._lock:
            if self._failure:
                raise CallError(self._failure)
            number = next(self._numbers)
            self._waiting[number] = replies
        self._outgoing.put(json.dumps({"number": number, "timeout": timeout, "request": request}).encode() + b"\n")
        try:
            line = replies.get(timeout=timeout + _CANCELLING_SECONDS)
        except Empty:
            self._fail_all_calls("a call in the same process did not stop at its timeout")
            self._worker.kill()
            raise CallError(f"no answer within {timeout:g} seconds") from None
        if not line:
            raise CallError(self._failure)
        return _parse_reply(line)

    def wait_until_stopped(self) -> None:
        """Wait until the files of the process are closed. Call this once it has been killed."""
        self._reader.join(timeout=1)

    def _write_requests(self) -> None:
        while line := self._outgoing.get():
            self._worker.send(line)

    def _read_replies(self) -> None:
        """Pass each reply to the call that waits for it, until the process ends."""
        try:
            self._leaves_loop_free = self._worker.receive(math.inf) == b"free\n"
            self._trial_is_over.set()
            while True:
                number = int(self._worker.receive(math.inf))
                self._deliver(number, self._receive_whole_line())
        except (CallError, ValueError) as error:
            self._fail_all_calls(str(error))
        self._worker.kill()
        self._outgoing.put(b"")
        self._writer.join()
        self._worker.stop()

    def _receive_whole_line(self) -> bytes:
        """Return the next line. Of one that is too long, return the beginning and skip the rest."""
        line = rest = self._worker.receive(math.inf)
        while not rest.endswith(b"\n"):
            rest = self._worker.receive(math.inf)
        return line

    def _deliver(self, number: int, line: bytes) -> None:
        with self._lock:
            replies = self._waiting.pop(number, None)
        if replies:
            replies.put(line)

    def _fail_all_calls(self, cause: str) -> None:
        with self._lock:
            self._failure = self._failure or cause
            while self._waiting:
                self._waiting.popitem()[1].put(b"")
        self._trial_is_over.set()


def _parse_reply(line: bytes) -> dict[str, Any]:
    """Return the JSON object in a worker's line, or raise CallError."""
    if len(line) > limits.REPLY_SIZE:
        raise CallError(REPLY_TOO_LARGE)
    try:
        return dict(parse_lenient_json(line.decode()))
    except ValueError as error:
        raise CallError(f"what the function returned cannot be stored: {error}") from None
