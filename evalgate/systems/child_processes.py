"""Child processes that can be ended whole, with everything that they started."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Lock, Thread
from typing import IO, Any

Process = subprocess.Popen[bytes]


class Children:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._running: set[Process] = set()
        self._lock = Lock()
        self._closed = False

    def start(self, arguments: list[str], **streams: Any) -> Process:
        environment = {"PYTHONIOENCODING": "utf-8"} | dict(os.environ)
        with self._lock:
            if self._closed:
                raise InterruptedError("the run has ended")
            process: Process = subprocess.Popen(
                arguments, cwd=self._folder, env=environment, start_new_session=True, **streams
            )
            self._running.add(process)
        return process

    def forget(self, process: Process) -> None:
        with self._lock:
            self._running.discard(process)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._running:
                end(process)


def end(process: Process) -> None:
    with suppress(OSError):
        if os.name == "posix":
            os.killpg(process.pid, signal.SIGKILL)
        else:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)


@contextmanager
def watched(process: Process, seconds: float, too_much: Callable[[], bool] = bool) -> Iterator[Event]:
    """Ends the process once its time is up, which sets the event, or once it has done too much."""
    done, late, deadline = Event(), Event(), time.monotonic() + seconds

    def watch() -> None:
        while not done.wait(0.05):
            if time.monotonic() > deadline:
                late.set()
            if late.is_set() or too_much():
                end(process)
                return

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield late
    finally:
        done.set()
        watcher.join()


def size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def last_words(file: IO[bytes]) -> str:
    """The last lines that a process wrote. A line that the limit cuts is dropped, as it may hold half a secret."""
    start = file.seek(max(size(file) - 4096, 0))
    lines = [line.strip() for line in file.read(4096).decode(errors="replace").splitlines()[bool(start) :]]
    return " ".join([line for line in lines if line][-1:])
