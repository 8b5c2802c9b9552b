"""Defines the values that the release gate's conditions are measured on."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from evalgate.decision.gate_revision import GATE_REVISION
from evalgate.decision.known_failures import KnownFailure
from evalgate.decision.noise.assessing import DropAssessment, NoiseFacts, assess_drop
from evalgate.decision.review.applying import ReviewedRun
from evalgate.decision.review.capacity import Workload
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
    """The step that the verdict is for. A merge requires fewer conditions than a release."""
    baseline_errors: tuple[str, ...] = ()
    """Why a baseline that was asked for cannot be trusted."""
    observed: dict[str, ObservedCondition] = field(default_factory=dict)
    """The results of the conditions that depend on git, on the current files or on other runs, by id."""
    signoffs: list[Signoff] = field(default_factory=list)
    """The reviewers' approvals of inconclusive conditions that are authorised and have not lapsed."""
    approvals: dict[str, Signoff | None] = field(default_factory=dict)
    """Each approval that the ruleset requires, with the sign-off that gives it."""
    events: RunEvents = field(default_factory=RunEvents)
    """What users did with the run's answers after they were given, such as editing or rejecting one."""
    day: date = date.max
    """The day of the decision."""
    unguarded_incidents: dict[str, str] = field(default_factory=dict)
    """The incidents that could happen again unseen, by the id of the case that should catch each, with the reason.

    An incident is a bad answer that was found in real use. Its case is missing from the run, or would pass that answer.
    """
    known_failures: list[KnownFailure] = field(default_factory=list)
    """The wrong cases that a person has accepted, which do not block."""
    revision: int = GATE_REVISION
    """The revision of the gate's logic to decide by. Only `verify` asks for an earlier one."""
    noise: NoiseFacts = field(default_factory=NoiseFacts)
    """The other runs that count under `gate.max_drop`."""
    workloads: list[Workload] = field(default_factory=list)
    """Under `gate.require_capacity`, the open review work of each role."""

    @cached_property
    def drop(self) -> DropAssessment | None:
        """Return the run's comparisons with its baselines that allow for noise, or None without `gate.max_drop`."""
        if self.run.ruleset.gate.max_drop is None:
            return None
        return assess_drop(self.run, self.baseline_runs, self.noise, waits_for_people=self.stage is not Stage.MERGE)

    @cached_property
    def known_failure_ids(self) -> frozenset[str]:
        """Return the ids of the cases that are known failures."""
        return frozenset(failure.case for failure in self.known_failures)

    @property
    def run(self) -> RunResults:
        """Return the candidate's results after review."""
        return self.candidate.after

    @property
    def baseline_runs(self) -> list[RunResults]:
        """Return each baseline's results after review."""
        return [baseline.after for baseline in self.baselines]
