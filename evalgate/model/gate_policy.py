"""Defines the parts of a ruleset that say how often a system is called, and which limits its results must keep to.

A *trial* is one attempt of the system at a case. The *baseline* is the earlier run that a new one is compared with. The
docstrings of these records and their fields also appear in the JSON Schemas that editors use.
"""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, TypeAdapter

from evalgate.model.case import Case, Risk
from evalgate.model.errors import find_closest_word
from evalgate.model.expected_values import FieldMinimums, LabelMinimums
from evalgate.model.record import Record
from evalgate.model.values import (
    Count,
    Name,
    Share,
    TrialCount,
)


class Trials(Record):
    """How many times the system is called for each case."""

    all: TrialCount = 1
    """The number of trials for every case."""
    high_risk: TrialCount = 1
    """The number of trials for a case with `risk: high`."""
    failing: TrialCount = 1
    """The number of trials for a case that is not correct in one of its planned trials."""
    follow_up: Share = 0.25
    """With `gate.max_drop`: the most calls that `test` adds for suspect cases, as a share of the planned calls."""

    def count_for_case(self, case: Case) -> int:
        """Return the number of trials that a case gets before any of its results are known."""
        return max(self.all, self.high_risk) if case.risk is Risk.HIGH else self.all


def _parse_share_or_baseline(value: Any) -> Any:
    if not isinstance(value, str) or not find_closest_word(value, ["baseline"]):
        return TypeAdapter(Share).validate_python(value)
    if value.strip().casefold() != "baseline":
        raise ValueError(f"`{value}` is not a share. Did you mean `baseline`?")
    return "baseline"


_ShareOrBaseline = Annotated[
    float | Literal["baseline"], BeforeValidator(_parse_share_or_baseline, json_schema_input_type=float | str)
]


class GatePolicy(Record):
    """The limits that a run must keep to in order to pass the gate. A share that equals its limit passes."""

    max_major_wrong: _ShareOrBaseline = 0.0
    """The largest share of MAJOR_WRONG cases, or `baseline` to tolerate just those that are so in the baseline too."""
    max_incomplete: Share = 0
    """The largest share of cases that are INCOMPLETE."""
    max_regressed: Count = 0
    """The largest number of cases that may be worse than in the baseline."""
    min_automation: Share = 0
    """The least share of cases that are ACCEPTABLE, that is, answered without a person."""
    max_flaky: Share = 0
    """The largest share of cases that are correct in only some trials. At 0, they count by their worst trial."""
    labels: dict[Name, LabelMinimums] = Field(default_factory=dict)
    """The least precision, recall or F1 of a label that cases expect, by label."""
    fields: dict[Name, FieldMinimums] = Field(default_factory=dict)
    """The least accuracy of a field that cases expect, by a name such as `buyer.city`."""
    max_drop: Share | None = None
    """For a system whose answers vary: the largest drop in correct cases since the baseline that you can live with.

    With it, `max_major_wrong`, `max_flaky` and `max_regressed` apply only if they are set.
    """
    min_correct_trials: Share | None = None
    """The least share of its trials in which each case must be correct. A case that reaches it is no major failure."""
    require_capacity: bool = False
    """Whether a review queue that is overdue, or does not fit `review.capacity`, holds every stage, even a merge."""

    @property
    def allows_for_noise(self) -> bool:
        """Return whether a key says that the system's answers vary."""
        return self.max_drop is not None or self.min_correct_trials is not None

    def enforces(self, limit: Literal["max_major_wrong", "max_flaky", "max_regressed"]) -> bool:
        """Return whether a limit applies. A key that allows for noise takes the place of those that are not set."""
        is_replaced = self.allows_for_noise if limit == "max_flaky" else self.max_drop is not None
        return not is_replaced or limit in self.model_fields_set


class RetrievalPolicy(Record):
    """How retrieval is measured, and what the gate requires of it."""

    k: TrialCount = 5
    """How many of the first retrieved passages count."""
    min_recall: Share | None = None
    """The least mean share of a case's `expect.cites` or `expect.passages` that is among those passages."""
    min_mrr: Share | None = None
    """The least mean reciprocal rank of the first passage that a case expects."""

    @property
    def is_gated(self) -> bool:
        """Return whether the gate has a minimum to hold retrieval to."""
        return self.min_recall is not None or self.min_mrr is not None
