"""Defines the views that several commands return: a run, a case, and a list of files.

A *view* is a frozen dataclass that holds a command's result. Its fields are the keys that `--json` prints.
"""

from dataclasses import dataclass, field
from typing import Any, Self

from evalgate.decision.case_status import CaseState
from evalgate.model.result import Finding
from evalgate.model.run import Run
from evalgate.model.verdict import CaseStatus


@dataclass(frozen=True, slots=True)
class RunInfo:
    """The summary of a run. If the run is too damaged to read, only its name is known."""

    name: str
    suite: str | None = None
    created: str | None = None
    """When it was made, in ISO 8601."""
    cases: int | None = None
    """The number of its cases."""
    origin: dict[str, Any] | None = None
    """Where its outputs came from: the adapter, the command, the git commit and so on."""
    partial: dict[str, Any] | None = None
    """Which cases were chosen, if it covers only a part of its suite."""
    finished: bool = True

    @classmethod
    def of(cls, name: str, run: Run | None, finished: bool = True) -> Self:
        """Summarise a run from its header. `run` is None if the header cannot be read."""
        if not run:
            return cls(name, finished=finished)
        stored = run.model_dump(mode="json")
        return cls(name, run.suite, stored["created"], run.cases, stored["origin"], stored["partial"], finished)


@dataclass(frozen=True, slots=True)
class CaseView:
    """The result of one case."""

    id: str
    terminal: CaseStatus
    """The case's status."""
    findings: tuple[Finding, ...]
    """Everything that the checks reported, other than passes."""

    @classmethod
    def of(cls, case: CaseState) -> Self:
        """Return the part of a case's state that is shown."""
        return cls(case.id, case.status, case.findings)


@dataclass(frozen=True)
class FilesView:
    """The result of a command that writes files."""

    folder: str
    files: list[str]
    notices: list[str] = field(default_factory=list)
    next: list[str] = field(default_factory=list)
    """The commands to run next."""
