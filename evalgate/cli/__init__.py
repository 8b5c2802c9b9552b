"""Starts the `evalgate` command, and turns any error into a message and an exit status.

The commands themselves are defined in each feature's folder. A command imports the code that does its work only when
it runs, so that `--help` and shell completion start quickly.
"""

import atexit
import gc
import os
import signal
import sys

from evalgate.cli.commands import register_commands
from evalgate.console.app import app_for_command, find_command_name
from evalgate.console.output import exit_with_error
from evalgate.model.errors import EvalgateError

__all__ = ["main"]


def main() -> None:
    """Run the command that the arguments name, and exit. This is the one place where an error ends the program."""
    _set_up_process()
    try:
        name = find_command_name(sys.argv[1:])
        register_commands(name)
        app_for_command(name)(prog_name="evalgate")
    except EvalgateError as error:
        exit_with_error(error)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        message = f"{place}{error.strerror or error}. Nothing stored earlier was damaged. Fix that, and try again."
        exit_with_error(EvalgateError(message))
    except Exception as error:
        if os.environ.get("EVALGATE_DEBUG"):
            raise
        message = f"evalgate stopped on an unexpected {type(error).__name__}. Set EVALGATE_DEBUG=1 to see where."
        exit_with_error(EvalgateError(message))


def _set_up_process() -> None:
    """Write UTF-8, collect garbage less often, and treat SIGTERM like Ctrl-C."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # Records form almost no reference cycles, so at its usual pace the collector would only walk them again and again.
    # The imports alone make about 100,000 objects, and one walk over those is 4% of a `gate` on 10,000 cases.
    gc.set_threshold(500_000, 50)
    atexit.register(gc.freeze)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
