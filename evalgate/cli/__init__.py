"""The command line: parses arguments, calls a workflow, and shows its view.

A command imports its workflow when it runs, so that `--help` and completion load next to nothing.
"""

import atexit
import gc
import os
import signal
import sys

from evalgate.cli import commands  # noqa: F401
from evalgate.console.app import app, fail, narrowed
from evalgate.model.errors import EvalgateError

__all__ = ["app", "main"]


def main() -> None:
    """The one place where an error becomes an exit status."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # Records form next to no cycles, so at its usual pace the collector would only walk them again and again.
    gc.set_threshold(100_000, 50)
    atexit.register(gc.freeze)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        narrowed(sys.argv[1:])(prog_name="evalgate")
    except EvalgateError as error:
        fail(error)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        fail(EvalgateError(f"{place}{error.strerror or error}. Earlier evidence is whole: mend that, and try again."))
    except Exception as error:
        if os.environ.get("EVALGATE_DEBUG"):
            raise
        fail(EvalgateError(f"evalgate broke with {type(error).__name__}. Set EVALGATE_DEBUG=1 to see where."))
