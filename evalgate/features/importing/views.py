"""Defines the result of `evalgate import`. Its fields are the keys that `--json` prints."""

from dataclasses import dataclass

from evalgate.features.run.views import RunView


@dataclass(frozen=True)
class UnimportedAssertion:
    """An assertion of the other tool that has no equivalent check, and so keeps its cases from passing."""

    assertion: str
    reason: str
    cases: list[str]
    """The ids of the cases that have it."""


@dataclass(frozen=True)
class ImportView:
    """What was made of a promptfoo or Inspect file, or of traces."""

    tool: str
    suite: str
    cases: int
    """The number of cases in the imported file."""
    files: list[str]
    """The files that were written, besides those of the run."""
    not_imported: list[UnimportedAssertion]
    sealed: RunView | None
    """The run that was stored, or None if the file has no answers."""
    notices: list[str]
    next: list[str]
    """Commands to suggest to the user."""
