"""Starts, watches and kills the child processes in which a system under test runs, for `--command` and `--python`.

Each child leads a process group of its own, so that killing it also kills everything that it started. If evalgate
itself is killed, `watchdog.py` does that.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Lock, Thread
from typing import IO, Any

from evalgate.model import limits

Process = subprocess.Popen[bytes]

TOO_MUCH_ON_STDERR = (
    f"it wrote more than {limits.FILE_SIZE // limits.MIB} MiB to standard error in one call. Make it log less"
)

_POLL_SECONDS = 0.05
_TAIL_BYTES = 4096


class ChildProcesses:
    """Starts processes in one folder and keeps track of them, so that all can be killed when the run ends."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._running: set[Process] = set()
        self._lock = Lock()
        self._closed = False
        self._watchdog: Process | None = None

    def start(self, arguments: list[str], **streams: Any) -> Process:
        """Start a process with the given `stdin`, `stdout` and `stderr`. Raise InterruptedError after `close`."""
        environment = {"PYTHONIOENCODING": "utf-8"} | dict(os.environ)
        with self._lock:
            if self._closed:
                raise InterruptedError("the run has ended")
            if not self._watchdog and os.name == "posix":
                self._watchdog = _start_watchdog()
            process: Process = subprocess.Popen(
                arguments, cwd=self._folder, env=environment, start_new_session=True, **streams
            )
            self._running.add(process)
            self._tell_watchdog(f"+{process.pid}")
        return process

    def forget(self, process: Process) -> None:
        """Stop tracking a process that has ended."""
        with self._lock:
            self._running.discard(process)
            self._tell_watchdog(f"-{process.pid}")

    def close(self) -> None:
        """Kill every process that is still running, and refuse to start any more."""
        with self._lock:
            self._closed = True
            for process in self._running:
                kill_process_tree(process)
            if self._watchdog:
                self._watchdog.kill()
                self._watchdog.communicate()
                self._watchdog = None

    def _tell_watchdog(self, line: str) -> None:
        if self._watchdog and self._watchdog.stdin:
            with suppress(BrokenPipeError):  # The run can go on without it.
                self._watchdog.stdin.write(f"{line}\n".encode())


def _start_watchdog() -> Process:
    """Start the watchdog in a session of its own, so that a signal to evalgate's process group does not reach it."""
    script = Path(__file__).with_name("watchdog.py")
    # -I and -S keep the user's settings and packages out of it, so that it starts quickly.
    return subprocess.Popen(
        [sys.executable, "-I", "-S", str(script)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        start_new_session=True,
    )


def kill_process_tree(process: Process) -> None:
    """Kill a child process and everything that it started. It may have ended already."""
    with suppress(OSError):
        if os.name == "posix":
            os.killpg(process.pid, signal.SIGKILL)
        else:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)


class LimitWatcher:
    """Kills a process if a call to it takes too long or prints too much. Close it when the process has ended.

    One thread watches all calls to the process, since starting one for each takes a quarter of a quick call's CPU time.
    """

    def __init__(self, process: Process, printed_too_much: Callable[[], bool]) -> None:
        self.timed_out = False
        """Whether the process was killed because a call's time ran out."""
        self._process = process
        self._printed_too_much = printed_too_much
        self._deadline: float | None = None  # None between calls.
        self._lock = Lock()  # Keeps the process from being killed for a call that has already returned.
        self._closed = Event()
        self._thread = Thread(target=self._watch, daemon=True)
        self._thread.start()

    @contextmanager
    def enforce(self, timeout: float) -> Iterator[None]:
        """While the context lasts, kill the process after `timeout` seconds, or as soon as it has printed too much."""
        self._deadline = time.monotonic() + timeout
        try:
            yield
        finally:
            with self._lock:
                self._deadline = None

    def close(self) -> None:
        """Stop watching."""
        self._closed.set()
        self._thread.join()

    def _watch(self) -> None:
        while not self._closed.wait(_POLL_SECONDS):
            with self._lock:
                if self._deadline is None:
                    continue
                self.timed_out = time.monotonic() > self._deadline
                if self.timed_out or self._printed_too_much():
                    kill_process_tree(self._process)
                    return


def file_size(file: IO[bytes]) -> int:
    """Return the size in bytes of an open file, to which another process may be writing."""
    return os.fstat(file.fileno()).st_size


def read_last_line(file: IO[bytes]) -> str:
    """Return the last line that is not blank at the end of a process's output, or "" if there is none."""
    start = file.seek(max(file_size(file) - _TAIL_BYTES, 0))
    lines = file.read(_TAIL_BYTES).decode(errors="replace").splitlines()
    if start > 0:
        # The first line has lost its beginning. It may start with half a secret, which would not be recognised.
        lines = lines[1:]
    for line in reversed(lines):
        if line.strip():
            return line.strip()
    return ""
