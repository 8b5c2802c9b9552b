"""Calls a system under test that is a Python function, for `--python MODULE:FUNCTION`.

The function runs in worker processes, which import it once and last for the whole run. A function that crashes, exits
or hangs therefore costs one attempt, and no more. `function_worker.py` is the program that each worker runs. All turns
of a conversation go to one worker, so that the function can keep its sessions in memory.
"""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from subprocess import PIPE
from tempfile import TemporaryFile
from threading import Lock
from typing import Any

from evalgate.model import limits
from evalgate.model.errors import InputError
from evalgate.model.json_parser import parse_lenient_json
from evalgate.model.redaction import Redactor
from evalgate.systems.base import (
    REPLY_TOO_LARGE,
    CallError,
    RateLimited,
    Request,
    Session,
    System,
    SystemDescription,
    digest_definition,
    raise_if_fatal,
    require_envelope,
)
from evalgate.systems.child_processes import (
    TOO_MUCH_ON_STDERR,
    ChildProcesses,
    LimitWatcher,
    file_size,
    kill_process_tree,
    read_last_line,
)
from evalgate.systems.interpreter import find_interpreter

_IMPORT_SECONDS = 300.0
"""The time that a worker gets to import the module, even if `--timeout` is shorter. The module may load a model."""
_QUICK_IMPORT_SECONDS = 10.0
"""A module that takes longer to import is not given several processes, unless the user asks for them."""


class FunctionSystem(System):
    """The adapter that calls a Python function, with one worker process for each conversation under way."""

    def __init__(
        self,
        target: str,
        envelope: bool,
        timeout: float,
        folders: Sequence[Path],
        label: str = "--python",
        interpreter: str | None = None,
    ) -> None:
        """Prepare to call `target`, which is MODULE:FUNCTION. It is looked for in `folders`, and runs in the first.

        With `envelope`, the function returns a mapping that has the answer under `output`, beside other fields.
        `label` is what errors call the place that named the function. `interpreter` names the Python to run it in.
        """
        super().__init__(
            SystemDescription("python", target, definition=digest_definition({"envelope": envelope})), timeout
        )
        if not re.fullmatch(r".+:\w+(\.\w+)*", target):
            raise InputError(f"{label} takes MODULE:FUNCTION, such as app.bot:answer.")
        script = Path(__file__).with_name("function_worker.py")
        self._interpreter = interpreter
        # -u turns buffering off.
        self._arguments = [find_interpreter(interpreter, folders[0]), "-u", str(script), target, *map(str, folders)]
        self._envelope = envelope
        self._label = label
        self._is_async = False
        self._children = ChildProcesses(folders[0])
        self._lock = Lock()
        self._idle_workers: list[_Worker] = []

    def open(self) -> None:
        """Start the first worker. Raise InputError if the function cannot be imported."""
        try:
            self._idle_workers.append(self._start_worker())
        except (CallError, OSError) as error:
            cause = Redactor(os.environ).redact_message(str(error))
            remedy = "It is looked for in this folder, in the workspace, and in "
            if self._interpreter:
                remedy += f"`{self._interpreter}`, which must be Python 3.8 or later."
            else:
                remedy += (
                    "the Python that runs evalgate. If your application has its own packages, name its Python with "
                    "--interpreter, or with `interpreter` in the system file."
                )
            raise InputError(f"{self._label} {self.description.command}: {cause}. {remedy}") from None

    def takes_parallel_calls(self) -> bool:
        """Return whether the function is async, and so written for calls that overlap, and can be loaded twice.

        A module that holds a port or a lock, or that takes long to load a model, gets one process.
        """
        if not self._is_async:
            return False
        try:
            self._idle_workers.append(self._start_worker(_QUICK_IMPORT_SECONDS))
        except CallError:
            return False
        return True

    def start_session(self) -> Session:
        """Return a conversation that has a worker to itself, from its first request until it is closed."""
        worker: _Worker | None = None

        def call(request: Request) -> dict[str, Any]:
            nonlocal worker
            worker = worker or self._take_worker()
            return self._call_function(worker, request)

        def give_back_worker() -> None:
            if worker and not worker.is_stopped:
                self._give_back(worker)

        return Session(call, give_back_worker)

    def _take_worker(self) -> "_Worker":
        with self._lock:
            idle_worker = self._idle_workers.pop() if self._idle_workers else None
        return idle_worker or self._start_worker()

    def _give_back(self, worker: "_Worker") -> None:
        with self._lock:
            if self.closed.is_set():
                worker.stop()
            else:
                self._idle_workers.append(worker)

    def _call_function(self, worker: "_Worker", request: Request) -> dict[str, Any]:
        """Call the function on one request, and return its value and latency as the fields of an `Output`.

        Raises CallError if the function fails.
        """
        reply = worker.exchange(json.dumps(request).encode() + b"\n", self.timeout)
        if "failure" in reply:
            raise_if_fatal(reply["failure"], *reply["codes"])
            error_type = RateLimited if HTTPStatus.TOO_MANY_REQUESTS in reply["codes"] else CallError
            raise error_type(reply["failure"])
        value = reply.pop("value")
        output_fields = require_envelope(value) if self._envelope else {"output": value}
        return reply | output_fields

    def close(self) -> None:
        """Kill every worker."""
        super().close()
        self._children.close()
        with self._lock:
            while self._idle_workers:
                self._idle_workers.pop().stop()

    def _start_worker(self, seconds: float | None = None) -> "_Worker":
        """Start a worker, and wait until it has imported the function. Raise CallError if it cannot."""
        worker = _Worker(self._children, self._arguments)
        # A worker's first line comes unasked.
        greeting = worker.exchange(b"", seconds or max(self.timeout, _IMPORT_SECONDS))
        if "failure" in greeting:
            worker.stop()
            raise CallError(f"it cannot be loaded: {greeting['failure']}")
        self._is_async = greeting["async"]
        return worker


class _Worker:
    """One worker process, which handles one call at a time."""

    def __init__(self, children: ChildProcesses, arguments: list[str]) -> None:
        self.is_stopped = False
        self._children = children
        self._stderr = TemporaryFile(buffering=0)  # noqa: SIM115
        self._process = children.start(arguments, stdin=PIPE, stdout=PIPE, stderr=self._stderr)
        self._watcher = LimitWatcher(self._process, self._printed_too_much)

    def exchange(self, line: bytes, timeout: float) -> dict[str, Any]:
        """Send a line, and return the JSON object that comes back. Without one, stop and raise CallError."""
        process = self._process
        assert process.stdin and process.stdout
        self._stderr.seek(0)
        self._stderr.truncate()
        reply = b""
        with self._watcher.enforce(timeout), suppress(BrokenPipeError):
            process.stdin.write(line)
            process.stdin.flush()
            reply = process.stdout.readline(limits.REPLY_SIZE + 1)

        if self._watcher.timed_out:
            cause = f"no answer within {timeout:g} seconds"
        elif len(reply) > limits.REPLY_SIZE:
            cause = REPLY_TOO_LARGE
        elif self._printed_too_much():
            cause = TOO_MUCH_ON_STDERR
        elif not reply.endswith(b"\n"):
            kill_process_tree(process)
            exit_status = process.wait()
            cause = f"the process died with status {exit_status}: {read_last_line(self._stderr)}".removesuffix(": ")
        else:
            try:
                return dict(parse_lenient_json(reply.decode()))
            except ValueError as error:
                cause = f"what the function returned cannot be kept: {error}"
        self.stop()
        raise CallError(cause)

    def stop(self) -> None:
        """Kill the process if it is still running, wait for it, and close its files."""
        self.is_stopped = True
        self._watcher.close()
        if self._process.returncode is None:
            kill_process_tree(self._process)
        with suppress(BrokenPipeError), self._stderr, self._process:
            self._children.forget(self._process)

    def _printed_too_much(self) -> bool:
        return file_size(self._stderr) > limits.FILE_SIZE
