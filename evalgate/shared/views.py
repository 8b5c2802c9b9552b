"""A run and its cases, as each command names them."""

from dataclasses import dataclass, field
from typing import Any, Self

from evalgate.decision.case_status import CaseState
from evalgate.decision.documents import Disagreement, disagreements
from evalgate.decision.figures.coverage import Coverage, coverage
from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.figures.retrieval import Retrieval, retrieval
from evalgate.decision.figures.uncertainty import intervals
from evalgate.decision.run_results import RunResults
from evalgate.decision.slices import Sliced, sliced
from evalgate.model.result import Finding
from evalgate.model.run import Run
from evalgate.model.verdict import CaseStatus
from evalgate.shared.criteria import CriterionView, criteria_map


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
    terminal: CaseStatus
    findings: tuple[Finding, ...]
    """All but the passes."""

    @classmethod
    def of(cls, case: CaseState) -> Self:
        return cls(case.id, case.terminal, case.findings)


@dataclass(frozen=True)
class FilesView:
    folder: str
    files: list[str]
    notices: list[str] = field(default_factory=list)
    next: list[str] = field(default_factory=list)
    """Commands to run now."""


@dataclass(frozen=True)
class Measures:
    """What was measured of a run, how far, and what was not."""

    criteria: list[CriterionView]
    coverage: list[Coverage]
    retrieval: Retrieval
    disagreements: list[Disagreement]
    not_measured: tuple[str, ...]
    intervals: dict[str, Estimate]
    """Of the view's `metrics` by the same names, and of further rates."""
    sliced: Sliced

    @classmethod
    def of(cls, standing: RunResults) -> Self:
        ruleset, differing = standing.ruleset, disagreements(standing.cases.values())
        reach = criteria_map(ruleset), coverage(standing), retrieval(standing)
        return cls(*reach, differing, ruleset.not_measured, intervals(standing), sliced(standing))
