"""Calls a system under test that is a program, for `--command`.

The program is started once for each attempt. It reads one case as a line of JSON on standard input, and prints its
answer. With `--envelope` it prints a JSON object that has the answer under `output`, beside other fields.
"""

import json
import os
import shlex
import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any

from evalgate.model import limits
from evalgate.model.errors import InputError
from evalgate.model.json_parser import parse_lenient_json
from evalgate.store.writing import name_file_in_errors
from evalgate.systems.base import (
    REPLY_TOO_LARGE,
    CallError,
    FatalError,
    Request,
    System,
    SystemDescription,
    digest_definition,
    require_envelope,
)
from evalgate.systems.child_processes import (
    TOO_MUCH_ON_STDERR,
    ChildProcesses,
    LimitWatcher,
    file_size,
    read_last_line,
)

_SHELL_OPERATORS = {"|", "||", "&&", ";", ">", ">>", "<", "2>&1"}


class CommandSystem(System):
    """The adapter that runs a command line, without a shell, in a given folder."""

    def __init__(self, command: str, envelope: bool, timeout: float, folder: Path, label: str = "--command") -> None:
        """Raise InputError if the command cannot be run. `label` is what that error calls the place that named it."""
        super().__init__(
            SystemDescription("command", command, definition=digest_definition({"envelope": envelope})), timeout
        )
        self._arguments = _parse_command(command, folder, label)
        self._envelope = envelope
        self._children = ChildProcesses(folder)

    def call(self, request: Request) -> dict[str, Any]:
        """Run the program on one case, and return what it printed as the fields of an `Output`."""
        # These are files, because a pipe would hang on a program that reads nothing, or that leaves a child behind.
        with (
            name_file_in_errors(gettempdir()),
            TemporaryFile() as stdin,
            TemporaryFile() as stdout,
            TemporaryFile() as stderr,
        ):
            stdin.write(json.dumps(request, ensure_ascii=False).encode() + b"\n")
            stdin.seek(0)
            self._run(stdin, stdout, stderr)
            stdout.seek(0)
            return self._parse_reply(stdout.read(limits.REPLY_SIZE))

    def close(self) -> None:
        """Kill the programs that are still running."""
        super().close()
        self._children.close()

    def _run(self, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes]) -> None:
        """Run the program to its end. Raise CallError if it fails, takes too long or prints too much."""
        try:
            process = self._children.start(self._arguments, stdin=stdin, stdout=stdout, stderr=stderr)
        except OSError as error:
            raise FatalError(f"`{self._arguments[0]}` cannot be started: {error.strerror}", "Check it.") from None

        def printed_too_much() -> bool:
            return file_size(stdout) > limits.REPLY_SIZE or file_size(stderr) > limits.FILE_SIZE

        with closing(LimitWatcher(process, printed_too_much)) as watcher, watcher.enforce(self.timeout):
            exit_status = process.wait()
        self._children.forget(process)
        if watcher.timed_out:
            raise self.timeout_error()
        if printed_too_much():
            raise CallError(REPLY_TOO_LARGE if file_size(stdout) > limits.REPLY_SIZE else TOO_MUCH_ON_STDERR)
        if exit_status != 0:
            raise CallError(f"exit status {exit_status}: {read_last_line(stderr)}".removesuffix(": "))

    def _parse_reply(self, printed: bytes) -> dict[str, Any]:
        try:
            text = printed.decode("utf-8-sig").replace("\r\n", "\n").removesuffix("\n")
            return require_envelope(parse_lenient_json(text)) if self._envelope else {"output": text}
        except UnicodeError:
            raise CallError("the command printed bytes that are not UTF-8") from None
        except ValueError as error:
            raise CallError(f"with --envelope the command must print one JSON object: {error}") from None


def _parse_command(command: str, folder: Path, label: str) -> list[str]:
    """Split a command line into arguments. Raise InputError if its program does not exist, or it needs a shell."""
    try:
        # On Windows a backslash is part of a path, and no escape.
        arguments = shlex.split(command if os.name == "posix" else command.replace("\\", "\\\\"))
    except ValueError as error:
        raise InputError(f"{label} cannot be read: {str(error).lower()}. Check its quotes.") from None
    program = arguments[0] if arguments else ""
    is_bare_name = Path(program).name == program
    if not shutil.which(program if is_bare_name else folder / program):
        name = program.partition("=")[0]  # In `KEY=value program`, the value may be a secret.
        raise InputError(f"{label}: there is no program `{name}` to run. Check its path and permissions.")
    # An operator counts only if it is a whole argument and is not in quotes.
    operators = _SHELL_OPERATORS & set(command.split()) & set(arguments)
    if operators:
        raise InputError(f"{label} runs without a shell, so `{min(operators)}` cannot work. Wrap it in sh -c '…'.")
    return arguments
