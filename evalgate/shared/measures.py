"""Defines `Measures`, the part of a command's result that holds a run's further measurements.

Its fields are keys that `--json` prints. A *slice* is a group of cases with the same label, such as `language=de`.
"""

from dataclasses import dataclass
from typing import Self

from evalgate.decision.documents import Disagreement, find_disagreements
from evalgate.decision.figures.coverage import CheckCoverage, count_check_coverage
from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.figures.prediction_scores import FieldScores, LabelScores, score_fields, score_labels
from evalgate.decision.figures.retrieval import RetrievalScores, score_retrieval
from evalgate.decision.figures.uncertainty import estimate_run_rates
from evalgate.decision.run_results import RunResults
from evalgate.decision.slices import SliceBreakdown, break_down_by_slice
from evalgate.shared.criteria import CriterionView, describe_criteria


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
