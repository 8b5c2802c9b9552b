"""Defines everything that the release gate's verdict is computed from.

The gate decides whether a run may be released, by the checks and limits in its suite's configuration file, the ruleset.
`gate` gathers these inputs from the workspace, and `verify` rebuilds them from a recorded verdict.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

from evalgate.decision.gate_revision import GATE_REVISION
from evalgate.decision.labels.consensus import ReviewSubject
from evalgate.decision.run_results import RunResults
from evalgate.features.review.suite_evidence import SuiteEvidence
from evalgate.model.labels import Signoff
from evalgate.model.release import ObservedCondition
from evalgate.model.ruleset import Ruleset
from evalgate.model.run import Inputs
from evalgate.model.verdict import Condition, Stage
from evalgate.store.runs import StoredRun

ResultsLoader = Callable[[StoredRun, Ruleset], RunResults]
"""Returns a run's results under a ruleset, before review. It decides whether stored results may be reused."""


@dataclass(frozen=True)
class GateInputs:
    """The inputs of one verdict. The same inputs always give the same verdict."""

    run: StoredRun
    """The run that is to be released."""
    baselines: list[StoredRun]
    """The earlier runs that it is compared with."""
    ruleset: Ruleset
    evidence: SuiteEvidence
    """The suite's reviews, judgements, sign-offs and other records."""
    stage: Stage
    at: date
    """The day of the decision."""
    definitions: Inputs | None = None
    """The digests of the current cases, sources and ruleset, which a sign-off must match. None if none is needed."""
    baseline_errors: tuple[str, ...] = ()
    """Why a baseline that was asked for cannot be trusted."""
    base: str | None = None
    """The commit of the branch that the change would be merged into."""
    roster: Ruleset | None = None
    """That commit's ruleset. Its reviewers count, so that a change cannot appoint its own."""
    void_signoffs: list[tuple[Signoff, str]] = field(default_factory=list)
    """The sign-offs that were left out of `evidence` because they do not cover the change, each with the reason."""
    observed: dict[str, ObservedCondition] = field(default_factory=dict)
    """The results of the conditions that depend on git, on the current files or on other runs, by id."""
    revision: int = GATE_REVISION
    """The revision of the gate's logic to decide by. Only `verify` asks for an earlier one."""
    subjects: dict[str, dict[str, ReviewSubject]] = field(default_factory=dict)
    """What reviewers were shown of each case under an earlier revision of the checks, by run digest. For `verify`."""
    unguarded_incidents: dict[str, str] | None = None
    """The incidents that no regression case caught under earlier checks, for `verify`. None means to check now."""
    anchor: StoredRun | None = None
    """With `gate.max_drop`: the last run that was accepted with a reason, unless it is among the baselines."""
    further_runs: list[StoredRun] = field(default_factory=list)
    """With `gate.max_drop`: the other runs of the same system, whose answers count as further trials."""

    @property
    def all_runs(self) -> list[StoredRun]:
        """Return every run that the verdict depends on: its own, the baselines, the anchor and the further runs."""
        return [self.run, *self.baselines, *([self.anchor] if self.anchor else []), *self.further_runs]


@dataclass(frozen=True)
class BaseReplay:
    """What would be worse if the same answers were graded with the base's cases and sources."""

    cases: list[str] = field(default_factory=list)
    """The cases that would have a worse status, and not be correct."""
    conditions: list[Condition] = field(default_factory=list)
    """The conditions that would allow only a worse verdict, each as it would come out."""
