"""Calls a system under test that is a Python function, for `--python MODULE:FUNCTION`.

The function runs in worker processes, which import it once and last for the whole run. A function that crashes, exits
or hangs therefore costs one attempt, and no more. `function_worker.py` is the program that each worker runs. All turns
of a conversation go to one worker, so that the function can keep its sessions in memory.

An async function is the exception once there are many jobs: hundreds of processes would need gigabytes, so the further
conversations share one worker and its event loop.
"""

import os
import re
from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path
from threading import Lock
from typing import Any

from evalgate.model.errors import InputError
from evalgate.model.redaction import Redactor
from evalgate.systems.base import (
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
    ChildProcesses,
)
from evalgate.systems.function_processes import SharedWorker, Worker
from evalgate.systems.interpreter import find_interpreter

_IMPORT_SECONDS = 300.0
"""The time that a worker gets to import the module, even if `--timeout` is shorter. The module may load a model."""
_QUICK_IMPORT_SECONDS = 10.0
"""A module that takes longer to import is not given several processes, unless the user asks for them."""
_MAX_ASYNC_WORKERS = 4
"""So many conversations with an async function get a worker each. Any more at one time share a single one."""


class FunctionSystem(System):
    """The adapter that calls a Python function in worker processes."""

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
        self._command = [find_interpreter(interpreter, folders[0]), "-u", str(script)]
        self._arguments = [target, *map(str, folders)]
        self._envelope = envelope
        self._label = label
        self._is_async = False
        self._children = ChildProcesses(folders[0])
        self._lock = Lock()
        self._idle_workers: list[Worker] = []
        self._busy_workers = 0  # Those that a conversation has to itself, even if they are still starting.
        self._sharing_lock = Lock()
        self._shared_worker: SharedWorker | None = None

    def open(self) -> None:
        """Start the first worker. Raise InputError if the function cannot be imported."""
        try:
            self._idle_workers.append(self._start_worker())
        except (CallError, OSError) as error:
            cause = Redactor(os.environ).redact_message(str(error))
            remedy = "evalgate looks for the module in this folder, in the workspace, and in "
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
        """Return a conversation that stays with one worker, from its first request until it is closed."""
        worker: Worker | SharedWorker | None = None

        def call(request: Request) -> dict[str, Any]:
            nonlocal worker
            worker = worker or self._take_worker()
            return self._call_function(worker, request)

        def give_back_worker() -> None:
            if isinstance(worker, Worker):
                self._give_back(worker)

        return Session(call, give_back_worker)

    def _take_worker(self) -> Worker | SharedWorker:
        """Return an idle worker, or else a new one, unless the function is async and has enough of them."""
        with self._lock:
            if self._idle_workers:
                self._busy_workers += 1
                return self._idle_workers.pop()
            should_share = self._is_async and self._busy_workers >= _MAX_ASYNC_WORKERS
            if not should_share:
                self._busy_workers += 1
        if should_share:
            shared_worker = self._join_shared_worker()
            if shared_worker:
                return shared_worker
            with self._lock:
                self._busy_workers += 1
        try:
            return self._start_worker()
        except CallError:
            with self._lock:
                self._busy_workers -= 1
            raise

    def _join_shared_worker(self) -> SharedWorker | None:
        """Return the shared worker, or None if the function has shown that it needs a process for each call."""
        with self._sharing_lock:
            if self._shared_worker is None:
                self._shared_worker = SharedWorker(self._start_worker(mode="overlapping"))
                return self._shared_worker
        return self._shared_worker if self._shared_worker.takes_more_calls() else None

    def _give_back(self, worker: Worker) -> None:
        with self._lock:
            self._busy_workers -= 1
            if worker.is_stopped:
                return
            if self.closed.is_set():
                worker.stop()
            else:
                self._idle_workers.append(worker)

    def _call_function(self, worker: Worker | SharedWorker, request: Request) -> dict[str, Any]:
        """Call the function on one request, and return its value and latency as the fields of an `Output`.

        Raises CallError if the function fails.
        """
        reply = worker.call(request, self.timeout)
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
        if self._shared_worker:
            self._shared_worker.wait_until_stopped()

    def _start_worker(self, seconds: float | None = None, mode: str = "in-turn") -> Worker:
        """Start a worker, and wait until it has imported the function. Raise CallError if it cannot."""
        worker = Worker(self._children, [*self._command, mode, *self._arguments])
        # A worker's first line comes unasked.
        greeting = worker.exchange(b"", seconds or max(self.timeout, _IMPORT_SECONDS))
        if "failure" in greeting:
            worker.stop()
            raise CallError(f"it cannot be loaded: {greeting['failure']}")
        self._is_async = greeting["async"]
        return worker
