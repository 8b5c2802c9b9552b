"""Ends a command by printing its result or its error, as text or as JSON.

A command's result is a *view*: a frozen dataclass whose fields are the keys that `--json` prints.
"""

import sys
from dataclasses import dataclass
from typing import NoReturn

import typer

from evalgate.model.errors import EvalgateError


@dataclass
class OutputMode:
    """How the running command prints. It is global because an error, too, must be printed as JSON under `--json`."""

    json: bool = False


output_mode = OutputMode()


def set_json_output(chosen: bool) -> bool:
    """Record whether `--json` was given. Typer calls this before it parses the other options."""
    output_mode.json = chosen
    return chosen


def exit_with_result(view: object, status: int = 0) -> NoReturn:
    """Print a command's result, and exit with the given status."""
    if output_mode.json:
        from evalgate.shared import json_output

        sys.stdout.buffer.write(json_output.render(view))
    else:
        from evalgate.console.screen import Screen
        from evalgate.console.show import show

        show(view, Screen(sys.stdout))
    sys.stdout.flush()
    raise typer.Exit(status)


def exit_with_error(error: EvalgateError) -> NoReturn:
    """Print an error on standard error, and also as JSON under `--json`. Then exit with the error's status."""
    from evalgate.console.screen import Screen
    from evalgate.shared import json_output

    Screen(sys.stderr).problems(error.faults, "error")
    if output_mode.json:
        sys.stdout.buffer.write(json_output.render({"error": str(error), "faults": error.faults}))
    sys.exit(error.exit_status)
