"""What an import did."""

from dataclasses import dataclass

from evalgate.features.run.views import RunView


@dataclass(frozen=True)
class Omission:
    """An assertion that was not imported, and so keeps its cases from passing."""

    assertion: str
    reason: str
    cases: list[str]


@dataclass(frozen=True)
class ImportView:
    tool: str
    suite: str
    cases: int
    """Those in the imported file."""
    files: list[str]
    """Those that were written, besides the run."""
    not_imported: list[Omission]
    sealed: RunView | None
    """None where the file holds no answers."""
    notices: list[str]
    next: list[str]
