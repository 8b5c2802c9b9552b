"""Defines a change that an audit proposes, and one that it considered and has too little evidence for."""

from dataclasses import dataclass, field
from enum import StrEnum

from evalgate.model.verdict import Rate


class ProposalKind(StrEnum):
    """The changes that an audit can propose, in the order in which it lists them."""

    RAISE_SAMPLE = "raise_sample"
    CLARIFY_RUBRIC = "clarify_rubric"
    ALWAYS_OVERRIDDEN = "always_overridden"
    MOVE_TO_RULES = "move_to_rules"
    LOWER_SAMPLE = "lower_sample"
    NEVER_FIRES = "never_fires"


@dataclass(frozen=True, slots=True)
class Proposal:
    """A change for a person to consider. The fields are JSON keys."""

    kind: ProposalKind
    criterion: str | None
    summary: str
    """The change, as a sentence."""
    evidence: str
    """What it rests on, in sentences."""
    figures: dict[str, Rate]
    """The counts behind `evidence`."""
    checks: tuple[str, ...] = ()
    sample: list[dict[str, object]] = field(default_factory=list)
    """The entries to put in `review.sample`."""


@dataclass(frozen=True, slots=True)
class Withheld:
    """A change that the evidence does not support. The fields are JSON keys."""

    kind: ProposalKind
    criterion: str
    reason: str
