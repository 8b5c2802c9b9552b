"""Defines the values that the release gate's conditions are measured on."""

from dataclasses import dataclass, field
from datetime import date

from evalgate.decision.review.applying import ReviewedRun
from evalgate.decision.run_results import RunResults
from evalgate.decision.withdrawals import RunEvents
from evalgate.model.labels import Signoff
from evalgate.model.release import ObservedCondition
from evalgate.model.verdict import Stage


@dataclass(frozen=True)
class GateFacts:
    """All that the gate knows about the run that is to be released."""

    candidate: ReviewedRun
    """The run's results before and after review, and what still waits for a reviewer."""
    baselines: list[ReviewedRun] = field(default_factory=list)
    """The earlier runs that it is compared with."""
    stage: Stage = Stage.RELEASE
    baseline_errors: tuple[str, ...] = ()
    """Why a baseline that was asked for cannot be trusted."""
    observed: dict[str, ObservedCondition] = field(default_factory=dict)
    """The results of the conditions that depend on git, on the current files or on other runs, by id."""
    signoffs: list[Signoff] = field(default_factory=list)
    """The sign-offs that count."""
    approvals: dict[str, Signoff | None] = field(default_factory=dict)
    """Each approval that the ruleset requires, with the sign-off that gives it."""
    events: RunEvents = field(default_factory=RunEvents)
    """What happened to the run's answers in real work."""
    day: date = date.max
    """The day of the decision."""
    unguarded_incidents: dict[str, str] = field(default_factory=dict)
    """Incidents' regression cases that the run lacks, or that would pass their bad answer, each with a sentence."""

    @property
    def run(self) -> RunResults:
        """Return the candidate's results after review."""
        return self.candidate.after

    @property
    def baseline_runs(self) -> list[RunResults]:
        """Return each baseline's results after review."""
        return [baseline.after for baseline in self.baselines]
