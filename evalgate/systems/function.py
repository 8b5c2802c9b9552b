"""A Python function, called in processes that last the run. Whatever it does, it costs no more than one attempt."""

import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE
from tempfile import TemporaryFile
from threading import Lock
from typing import Any

from evalgate.model import limits
from evalgate.model.errors import InputError
from evalgate.model.json_parser import parse_lenient_json
from evalgate.model.redaction import Redactor
from evalgate.systems.base import TOO_LARGE, CallError, Description, System, definition_of, stop_if_hopeless, unwrap
from evalgate.systems.processes import Children, end, last_words, size, watched

_IMPORT_SECONDS = 300.0
"""A module may load a model, so --timeout does not count its import."""


class Function(System):
    def __init__(self, target: str, envelope: bool, timeout: float, folders: Sequence[Path]) -> None:
        super().__init__(Description("python", target, definition=definition_of({"envelope": envelope})), timeout)
        if not re.fullmatch(r".+:\w+(\.\w+)*", target):
            raise InputError("--python takes MODULE:FUNCTION, such as app.bot:answer.")
        script = Path(__file__).with_name("worker.py")
        self._arguments = [sys.executable, "-P", "-u", str(script), target, *map(str, folders)]
        self._envelope = envelope
        self._children, self._lock = Children(folders[0]), Lock()
        self._idle: list[_Worker] = []

    def open(self) -> None:
        try:
            self._idle.append(self._start())
        except CallError as error:
            cause = Redactor(os.environ).message(str(error))
            remedy = "It is looked for in this folder, in the workspace, and in the Python that runs evalgate."
            raise InputError(f"--python {self.description.command}: {cause}. {remedy}") from None

    def call(self, request: dict[str, Any]) -> dict[str, Any]:
        with self._lock:
            idle = self._idle.pop() if self._idle else None
        worker = idle or self._start()
        reply = worker.ask(json.dumps(request).encode() + b"\n", self.timeout)
        with self._lock:
            self._idle.append(worker)
        if "failure" in reply:
            stop_if_hopeless(reply["failure"], *reply["signs"])
            raise CallError(reply["failure"])
        value = reply.pop("value")
        return reply | (unwrap(value) if self._envelope else {"output": value})

    def close(self) -> None:
        super().close()
        self._children.close()
        with self._lock:
            while self._idle:
                self._idle.pop().stop()

    def _start(self) -> "_Worker":
        worker = _Worker(self._children, self._arguments)
        if failure := worker.ask(b"", max(self.timeout, _IMPORT_SECONDS)).get("failure"):
            worker.stop()
            raise CallError(f"it cannot be loaded: {failure}")
        return worker


class _Worker:
    def __init__(self, children: Children, arguments: list[str]) -> None:
        self._children = children
        self._printed = TemporaryFile(buffering=0)  # noqa: SIM115
        self._process = children.start(arguments, stdin=PIPE, stdout=PIPE, stderr=self._printed)

    def ask(self, line: bytes, seconds: float) -> dict[str, Any]:
        """The worker has been stopped when this raises."""
        process, reply = self._process, b""
        assert process.stdin and process.stdout
        self._printed.truncate(self._printed.seek(0))
        with watched(process, seconds, self._flooded) as late, suppress(BrokenPipeError):
            process.stdin.write(line)
            process.stdin.flush()
            reply = process.stdout.readline(limits.REPLY_SIZE + 1)
        if late.is_set():
            cause = f"no answer within {seconds:g} seconds"
        elif len(reply) > limits.REPLY_SIZE or self._flooded():
            cause = TOO_LARGE
        elif not reply.endswith(b"\n"):
            end(process)
            cause = f"the process died with status {process.wait()}: {last_words(self._printed)}".removesuffix(": ")
        else:
            try:
                return dict(parse_lenient_json(reply.decode()))
            except ValueError as error:
                cause = f"what the function returned cannot be kept: {error}"
        self.stop()
        raise CallError(cause)

    def stop(self) -> None:
        if self._process.returncode is None:
            end(self._process)
        with suppress(BrokenPipeError), self._printed, self._process:
            self._children.forget(self._process)

    def _flooded(self) -> bool:
        return size(self._printed) > limits.FILE_SIZE
