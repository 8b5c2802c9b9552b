"""Defines the result of `compare` for any number of runs: each run's figures, and the answers in which they differ.

The fields are the keys of the command's JSON output. The first run is the baseline of all the others.
"""

from dataclasses import dataclass

from evalgate.decision.figures.cost import Spending
from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.figures.latency import Latency
from evalgate.decision.figures.prediction_scores import FieldScores, LabelScores
from evalgate.decision.figures.retrieval import RetrievalScores
from evalgate.decision.figures.uncertainty import Difference
from evalgate.model.verdict import CaseStatus
from evalgate.shared.views import RunInfo


@dataclass(frozen=True)
class RunFigures:
    """How good, how fast and how dear one of the compared runs is. Each tuple of strings lists case ids."""

    run: RunInfo
    terminals: dict[CaseStatus, int]
    """The number of cases with each status."""
    correct: Estimate | None
    """The share of correct cases with its interval. It is None if every case is excluded."""
    critical: tuple[str, ...]
    regressed: tuple[str, ...]
    """Against the first run, as are `fixed` and `difference`."""
    fixed: tuple[str, ...]
    difference: Difference | None
    """It is None for the first run, and if no case was answered in both."""
    latency_ms: Latency | None
    """Of the calls that gave an answer. It is None if none of them has a latency."""
    cost: Spending | None
    """The money spent on the outputs. It is None if none of them has a cost."""
    labels: LabelScores | None
    """The scores by label. It is None if no case is checked for one, as `fields` is for fields."""
    fields: FieldScores | None
    retrieval: RetrievalScores | None = None


@dataclass(frozen=True, slots=True)
class RunAnswer:
    """What one run answered to one case. Of several trials, it is the worst."""

    run: str
    terminal: CaseStatus | None
    """The case's status, or None if the run does not have the case."""
    answer: str | None = None
    """The answer, or of a long one the part where it differs from the others. It is None if there is no answer."""
    finding: str | None = None
    """The worst finding, if the case is not correct."""
    same_as: str | None = None
    """The first run before this one that gave the same answer."""
    latency_ms: float | None = None
    cost: float | None = None


@dataclass(frozen=True, slots=True)
class CaseAnswers:
    """One case, with what each run answered."""

    case: str
    question: str
    """The start of its input, in the last run that has it."""
    edited: bool
    """The case is not defined alike in all the runs that have it."""
    runs: list[RunAnswer]
    """One for each run, in the order of the runs."""

    def has_one_status(self) -> bool:
        """Return whether the case ended alike in all the runs that have it."""
        return len({answer.terminal for answer in self.runs} - {None}) == 1


@dataclass(frozen=True, kw_only=True, repr=False)
class SideBySideView:
    """Two or more runs of one suite, graded under one ruleset."""

    runs: list[RunFigures]
    changed: tuple[str, ...]
    """Every case whose answer or status differs between runs: first the regressed, then those of another status."""
    answers: list[CaseAnswers]
    """The answers to the first of those cases."""
    notices: list[str]
    report: str | None = None
    """The file that `--output` wrote."""

    def has_regression_or_exclusion(self) -> bool:
        """Return whether any run after the first has a case that regressed, or one that could not be graded."""
        return any(figures.regressed or figures.terminals[CaseStatus.EXCLUDED] for figures in self.runs[1:])
