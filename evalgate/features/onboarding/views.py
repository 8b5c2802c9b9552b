"""Defines the results of `doctor`, `validate` and `demo`. Their fields are the keys that `--json` prints."""

from dataclasses import dataclass, field

from evalgate.features.gate.views import GateView
from evalgate.model.errors import InputProblem


@dataclass(frozen=True)
class Diagnosis:
    """What `doctor` found about the workspace, or about one system under test."""

    subject: str
    """The word "workspace", or the system's file, command or function."""
    ok: bool
    details: list[str]
    """What was seen, and what to fix if it is not `ok`."""
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class DoctorView:
    """The result of `doctor`, which checks the workspace and calls each system once."""

    ok: bool
    """Whether every diagnosis is ok."""
    examined: list[Diagnosis]
    """The workspace first, then each system."""
    notices: list[str]
    next: list[str]
    """Commands to suggest to the user."""


@dataclass(frozen=True)
class ValidateView:
    """The result of `validate`, for a workspace whose files could all be read."""

    suites: dict[str, int]
    """The number of cases in each suite."""
    sources: int
    """The number of registered source documents."""
    examples: int
    """The number of examples that were run. An example is a sample answer, with the status that a check should give."""
    failures: list[InputProblem]
    """The examples on which a check gave another status."""
    warnings: list[InputProblem]


@dataclass(frozen=True)
class DemoView:
    """The result of `demo`: where its workspace is, and the gate's verdict on the second version."""

    folder: str
    gate: GateView
