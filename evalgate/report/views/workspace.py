"""What was written to a workspace, and whether its files are sound."""

from dataclasses import dataclass, field

from evalgate.model.errors import Fault


@dataclass(frozen=True)
class FilesView:
    folder: str
    files: list[str]
    notices: list[str] = field(default_factory=list)
    next: list[str] = field(default_factory=list)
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
class VerifyView:
    ok: bool
    runs: list[str]
    records: int
    """Recorded verdicts and checks that came out the same again."""
    faults: list[Fault]
    notices: list[str]
