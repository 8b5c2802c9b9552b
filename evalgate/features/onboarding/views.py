"""What `doctor` has to say. The fields are the keys of `--json`."""

from dataclasses import dataclass, field

from evalgate.features.gate.views import GateView
from evalgate.model.errors import Fault


@dataclass(frozen=True)
class Examination:
    subject: str
    """The workspace, or one system."""
    ok: bool
    details: list[str]
    """What was seen, or else what to mend."""
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class DoctorView:
    ok: bool
    examined: list[Examination]
    notices: list[str]
    next: list[str]
    """Commands to run now."""


@dataclass(frozen=True)
class ValidateView:
    suites: dict[str, int]
    """The number of cases in each."""
    sources: int
    examples: int
    failures: list[Fault]
    """Examples on which a check gave another status."""
    warnings: list[Fault]


@dataclass(frozen=True)
class DemoView:
    folder: str
    gate: GateView
