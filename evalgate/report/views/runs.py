"""A run and its cases, as each command names them."""

from dataclasses import dataclass
from typing import Any, Self

from evalgate.decision.terminals import CaseState
from evalgate.model.result import Finding
from evalgate.model.run import Run
from evalgate.model.verdict import Rate, Terminal


@dataclass(frozen=True, slots=True)
class RunInfo:
    """All but the name is None where the run is too damaged to say."""

    name: str
    suite: str | None = None
    created: str | None = None
    cases: int | None = None
    origin: dict[str, Any] | None = None
    partial: dict[str, Any] | None = None
    finished: bool = True

    @classmethod
    def of(cls, name: str, run: Run | None, finished: bool = True) -> Self:
        if not run:
            return cls(name, finished=finished)
        written = run.model_dump(mode="json")
        return cls(name, run.suite, written["created"], run.cases, written["origin"], written["partial"], finished)


@dataclass(frozen=True, slots=True)
class CaseView:
    id: str
    terminal: Terminal
    findings: tuple[Finding, ...]
    """All but the passes."""

    @classmethod
    def of(cls, case: CaseState) -> Self:
        return cls(case.id, case.terminal, case.findings)


@dataclass(frozen=True)
class RunView:
    run: RunInfo
    terminals: dict[Terminal, int]
    metrics: dict[str, Rate]
    unanswered: list[CaseView]
    """Cases with a trial that has no output."""
    notices: list[str]


@dataclass(frozen=True)
class RunsView:
    runs: list[RunInfo]
