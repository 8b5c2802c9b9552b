"""Defines the views that several commands return: a run, a case, a list of files, and what was measured.

A *view* is a frozen dataclass that holds a command's result. Its fields are the keys that `--json` prints. A *slice* is
a group of cases with the same label, such as `language=de`.
"""

from dataclasses import dataclass, field
from typing import Any, Self

from evalgate.decision.case_status import CaseState
from evalgate.decision.documents import Disagreement, find_disagreements
from evalgate.decision.figures.coverage import CheckCoverage, count_check_coverage
from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.figures.prediction_scores import FieldScores, LabelScores, score_fields, score_labels
from evalgate.decision.figures.retrieval import RetrievalScores, score_retrieval
from evalgate.decision.figures.uncertainty import estimate_run_rates
from evalgate.decision.run_results import RunResults
from evalgate.decision.slices import SliceBreakdown, break_down_by_slice
from evalgate.model.result import Finding
from evalgate.model.run import Run
from evalgate.model.verdict import CaseStatus
from evalgate.shared.criteria import CriterionView, describe_criteria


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


@dataclass(frozen=True)
class Measures:
    """The measurements of a run that go beyond its main rates, and the list of what was not measured."""

    criteria: list[CriterionView]
    coverage: list[CheckCoverage]
    """How often each check applied to an answer."""
    retrieval: RetrievalScores
    disagreements: list[Disagreement]
    """The facts on which answers that belong to one document differ."""
    not_measured: tuple[str, ...]
    """What the ruleset itself says that it does not measure."""
    intervals: dict[str, Estimate]
    """The confidence intervals of the main rates, under the same names, and of further rates."""
    sliced: SliceBreakdown
    """The results for each slice, or group, of cases."""
    labels: LabelScores | None = None
    """Precision, recall, F1 and the confusion matrix, if cases are checked with `expect.label`."""
    fields: FieldScores | None = None
    """The accuracy of each field, if cases are checked with `expect.fields`."""

    @classmethod
    def of(cls, results: RunResults) -> Self:
        """Compute the measurements from a run's results."""
        return cls(
            criteria=describe_criteria(results.ruleset),
            coverage=count_check_coverage(results),
            retrieval=score_retrieval(results),
            disagreements=find_disagreements(results.cases.values()),
            not_measured=results.ruleset.not_measured,
            intervals=estimate_run_rates(results),
            sliced=break_down_by_slice(results),
            labels=score_labels(results),
            fields=score_fields(results),
        )
