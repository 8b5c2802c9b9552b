"""A program that reads one case on standard input, and prints its answer."""

import json
import os
import shlex
import shutil
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from evalgate.model import limits
from evalgate.model.errors import InputError
from evalgate.model.json_parser import parse_lenient_json
from evalgate.systems.base import TOO_LARGE, CallError, Description, FatalError, System, definition_of, unwrap
from evalgate.systems.processes import Children, last_words, size, watched

_SHELL_WORDS = {"|", "||", "&&", ";", ">", ">>", "<", "2>&1"}


class Command(System):
    def __init__(self, command: str, envelope: bool, timeout: float, folder: Path) -> None:
        super().__init__(Description("command", command, definition=definition_of({"envelope": envelope})), timeout)
        try:
            self._arguments = shlex.split(command if os.name == "posix" else command.replace("\\", "\\\\"))
        except ValueError as error:
            raise InputError(f"--command cannot be read: {str(error).lower()}. Check its quotes.") from None
        program = "".join(self._arguments[:1])
        if not shutil.which(program if Path(program).name == program else folder / program):
            name = program.partition("=")[0]
            raise InputError(f"--command: there is no program `{name}` to run. Check its path and permissions.")
        if words := _SHELL_WORDS.intersection(command.split()).intersection(self._arguments):
            raise InputError(f"--command runs without a shell, so `{min(words)}` cannot work. Wrap it in sh -c '…'.")
        self._envelope = envelope
        self._children = Children(folder)

    def call(self, request: dict[str, Any]) -> dict[str, Any]:
        # Files, because a pipe would hang on a program that reads nothing, or that leaves a child behind.
        with TemporaryFile() as given, TemporaryFile() as printed, TemporaryFile() as errors:
            given.write(json.dumps(request, ensure_ascii=False).encode() + b"\n")
            given.seek(0)
            try:
                process = self._children.start(self._arguments, stdin=given, stdout=printed, stderr=errors)
            except OSError as error:
                raise FatalError(f"`{self._arguments[0]}` cannot be started: {error.strerror}", "Check it.") from None

            def too_much() -> bool:
                return size(printed) > limits.REPLY_SIZE or size(errors) > limits.FILE_SIZE

            with watched(process, self.timeout, too_much) as late:
                status = process.wait()
            self._children.forget(process)
            if late.is_set():
                raise self.timed_out()
            if too_much():
                raise CallError(TOO_LARGE)
            if status:
                raise CallError(f"exit status {status}: {last_words(errors)}".removesuffix(": "))
            printed.seek(0)
            return self._read(printed.read(limits.REPLY_SIZE))

    def close(self) -> None:
        super().close()
        self._children.close()

    def _read(self, printed: bytes) -> dict[str, Any]:
        try:
            text = printed.decode("utf-8-sig").replace("\r\n", "\n").removesuffix("\n")
            return unwrap(parse_lenient_json(text)) if self._envelope else {"output": text}
        except UnicodeError:
            raise CallError("the command printed bytes that are not UTF-8") from None
        except ValueError as error:
            raise CallError(f"with --envelope the command must print one JSON object: {error}") from None
