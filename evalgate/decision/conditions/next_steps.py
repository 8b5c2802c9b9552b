"""Defines the command that a gate condition suggests when it holds a release up.

The gate prints one command under its verdict. If several conditions suggest one, the most urgent is taken.
"""

import shlex
from dataclasses import dataclass
from enum import IntEnum, auto


class Urgency(IntEnum):
    """How urgent a next step is, the most urgent first."""

    RESTORE_EVIDENCE = auto()
    VERIFY_EVIDENCE = auto()
    MAKE_NEW_RUN = auto()
    IN_TURN = auto()
    """The step is suggested only if its condition is the first that holds the release up."""
    WORK_THROUGH_QUEUE = auto()


@dataclass(frozen=True, slots=True)
class NextStep:
    """A command for the user to run next."""

    command: str
    urgency: Urgency = Urgency.IN_TURN


@dataclass(frozen=True, slots=True)
class StepContext:
    """The names that a suggested command may need."""

    run: str
    suite: str | None
    """None if the run is too damaged to tell."""
    baseline: str | None
    was_compared: bool
    """Whether any baseline could be read and compared with the run."""
    base: str | None
    """The target branch, as the user named it."""


def format_command(*arguments: str) -> str:
    """Return an `evalgate` command line, quoted for a shell."""
    return shlex.join(["evalgate", *arguments])
