"""Defines the result of `ablation`, which tells changes of the system from changes of the rules, cases and sources.

The fields are the keys of the command's JSON output.
"""

from dataclasses import dataclass

from evalgate.decision.failures.ablation import Attribution
from evalgate.model.verdict import Rate


@dataclass(frozen=True)
class AblationStep:
    """One run in the series, and how it differs from the run before it."""

    run: str
    correct: Rate
    critical: int
    """The number of cases with a critical failure."""
    excluded: int
    """The number of cases that could not be graded."""
    changed: list[str]
    """What differs from the run before, as far as the runs record it, such as `model` or `ruleset`."""
    moved: Attribution | None
    """The cases that became correct or stopped being correct, by cause. It is None for the first run."""


@dataclass(frozen=True)
class AblationView:
    """A series of runs, and the net change in the number of correct cases over all its steps, by cause."""

    suite: str
    steps: list[AblationStep]
    system: int
    """The net change that new answers caused."""
    measurement: int
    """The net change that the ruleset, the cases and the sources caused."""
    undecided: int
    """The net change that cannot be attributed, because a review or a trial is missing."""
    notices: list[str]
