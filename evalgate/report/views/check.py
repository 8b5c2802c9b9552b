"""What `check` says: a run under the rules, and how far they reached."""

from dataclasses import dataclass
from typing import Self

from evalgate.decision.documents import Disagreement, disagreements
from evalgate.decision.figures.coverage import Coverage, coverage
from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.figures.retrieval import Retrieval, retrieval
from evalgate.decision.figures.uncertainty import intervals
from evalgate.decision.slices import Sliced, sliced
from evalgate.decision.standing import Standing
from evalgate.model.verdict import Rate, Terminal
from evalgate.report.views.rules import CriterionView, criteria_map
from evalgate.report.views.runs import CaseView, RunInfo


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
    def of(cls, standing: Standing) -> Self:
        ruleset, differing = standing.ruleset, disagreements(standing.cases.values())
        reach = criteria_map(ruleset), coverage(standing), retrieval(standing)
        return cls(*reach, differing, ruleset.not_measured, intervals(standing), sliced(standing))


@dataclass(frozen=True)
class CheckView:
    run: RunInfo
    terminals: dict[Terminal, int]
    metrics: dict[str, Rate]
    cases: list[CaseView]
    measures: Measures
    notices: list[str]
    recorded: str | None = None
