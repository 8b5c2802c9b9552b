"""Starts the process that runs one test for the workbench, follows its progress, and cancels it."""

import json
import os
import secrets
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from evalgate.model.redaction import Redactor

_ID_BYTES = 12
_SECONDS_TO_STOP = 10
_CANCELLED = "The answers so far are kept. `evalgate test --resume` with the same suite and system goes on from there."
_BROKEN = "The test ended without a verdict. To see why, run `evalgate test` on the command line."


@dataclass(frozen=True)
class JobView:
    """The state of a test that was started from the page. The fields are JSON keys."""

    id: str
    suite: str
    system: str
    state: Literal["running", "cancelling", "cancelled", "failed", "finished"] = "running"
    step: str = "Starting"
    """What it is doing now. `done`, `total` and `errors` count the work of that step."""
    done: int = 0
    total: int | None = None
    errors: int = 0
    run: str | None = None
    verdict: str | None = None
    messages: list[str] = field(default_factory=list)
    """Why it failed, or the notices of a finished test."""


class Job:
    """One test in a process of its own. Only that process, and the thread that follows it, hold the typed keys."""

    def __init__(self, workspace_root: Path, suite: str, system: str, keys: dict[str, str]) -> None:
        """Start the test."""
        self._view = JobView(secrets.token_hex(_ID_BYTES), suite, system)
        self._is_cancelled = False
        # Standard error is dropped, since a traceback may quote a key. -P keeps the workspace off the module path.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            cwd=workspace_root,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        assert self._process.stdin
        self._orders = self._process.stdin
        with suppress(BrokenPipeError):  # `_follow` reports a process that has died.
            self._orders.write(json.dumps({"suite": suite, "system": system, "keys": keys}).encode() + b"\n")
            self._orders.flush()
        redactor = Redactor(os.environ, secrets=keys.values())
        threading.Thread(target=self._follow, args=[redactor], daemon=True).start()

    @property
    def is_active(self) -> bool:
        """Return whether the process has yet to end."""
        return self._view.state == "running"

    def view(self) -> JobView:
        """Return the test's state at this moment."""
        view = self._view
        return replace(view, state="cancelling") if self._is_cancelled and view.state == "running" else view

    def cancel(self) -> None:
        """Ask the process to stop, and kill it if it does not. A test that has ended stays as it is."""
        if self.is_active and not self._is_cancelled:
            self._is_cancelled = True
            with suppress(BrokenPipeError):
                self._orders.close()
            timer = threading.Timer(_SECONDS_TO_STOP, self._process.kill)
            timer.daemon = True
            timer.start()

    def _follow(self, redactor: Redactor) -> None:
        """Apply the process's events to the view. How it ended is shown only once the process is gone."""
        ending = None
        with suppress(BrokenPipeError), self._process:
            assert self._process.stdout
            for line in self._process.stdout:
                with suppress(ValueError):  # A process that is killed may leave half a line.
                    event = json.loads(line)
                    if "state" in event:
                        ending = event | {"messages": list(map(redactor.redact_and_shorten, event["messages"]))}
                    else:
                        self._view = replace(self._view, **event)
            self._process.wait()  # Leaving the block closes its standard input, which would interrupt it.
        if ending:
            self._view = replace(self._view, **ending)
        elif self._is_cancelled:
            self._view = replace(self._view, state="cancelled", messages=[_CANCELLED])
        else:
            self._view = replace(self._view, state="failed", messages=[_BROKEN])
