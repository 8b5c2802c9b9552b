"""Defines the result of `noise`. Its fields are the keys of the command's JSON output."""

from dataclasses import dataclass

from evalgate.decision.noise.advice import TrialPlan
from evalgate.shared.views import RunInfo


@dataclass(frozen=True, slots=True)
class NoisyCase:
    """A case that was both right and wrong, with its decided trials. True stands for a right answer."""

    case: str
    trials: tuple[bool, ...]
    extra: tuple[bool, ...]
    """The trials that were added because it had failed. They count in no figure of the whole suite."""


@dataclass(frozen=True)
class NoiseView:
    """How much a system's answers vary, and the gate's settings that suit it. Drops are shares of the cases."""

    run: RunInfo
    cases: int
    trials: int
    """The number of planned trials that most cases have."""
    pass_all: list[float]
    """pass^k from k = 1: the chance that all of k trials of a case are right."""
    pass_any: list[float]
    """pass@k from k = 1: the chance that at least one of them is."""
    varying: list[NoisyCase]
    """From the least often right to the most."""
    smallest_drop: float | None
    """The smallest drop that is blocked 8 times in 10 with this run's number of trials, if any is."""
    plans: list[TrialPlan]
    """What the gate can do with each number of trials. It is empty if the run has too few to measure its noise."""
    advice: TrialPlan | None
    """The trials and the `max_drop` to put in the ruleset. It is None if no case varies, or no plan would do."""
    more_trials: str | None
    """The command that adds trials without repeating a call, if more are needed and the system can be called."""
    notices: list[str]
