"""Defines the results of the `gate`, `release`, `hook` and `verify` commands.

The terminal draws these views, and `--json` prints them, so each field is a key of the JSON output. The "base" is the
git branch that a change would be merged into.
"""

from dataclasses import dataclass, field
from datetime import date

from evalgate.decision.conditions.coverage import CoverageReason
from evalgate.decision.conditions.rates import RateReason
from evalgate.decision.known_failures import KnownFailure
from evalgate.decision.noise.planning import EvidenceNeeded
from evalgate.decision.review.applying import AcceptedOverride
from evalgate.decision.review.queue import QueueItem
from evalgate.decision.rule_changes import RuleChange
from evalgate.features.queries.views.compare import CaseChange, CompareView
from evalgate.model.errors import InputProblem
from evalgate.model.verdict import CaseStatus, Condition, Rate, Stage, Verdict, format_count
from evalgate.shared.display import Displayed, Table, tabulate_cases
from evalgate.shared.measures import Measures
from evalgate.shared.phrases import format_status, format_status_counts
from evalgate.shared.views import CaseView, RunInfo


@dataclass(frozen=True, slots=True, order=True)
class LapsedReview:
    """A review that counts under the base's ruleset, and no longer under the changed one."""

    case: str
    criterion: str
    reviewer: str
    verdict: str


@dataclass(frozen=True)
class RulesetChange:
    """What the change from the base's ruleset to the current one does to the run's stored answers."""

    changes: list[RuleChange]
    better: list[CaseChange]
    """The cases whose status after review gets better."""
    worse: list[CaseChange]
    lapsed_reviews: list[LapsedReview]
    lapsed_qualifications: list[str]
    """The criteria on which the judge was qualified, and no longer is."""


@dataclass(frozen=True, slots=True)
class VaryingCase:
    """The decided trials of a case that was both right and wrong. True stands for a right answer."""

    case: str
    before: tuple[bool, ...]
    after: tuple[bool, ...]


@dataclass(frozen=True)
class DropView:
    """The comparison that decided the `drop` condition. Drops are shares of the cases, and a negative one is a gain."""

    baseline: str
    """The run that it is with: a baseline, or the last one that was accepted with a reason."""
    max_drop: float
    drop: float
    interval: tuple[float, float]
    """The 95% interval of the drop."""
    cases: int
    """The number of cases that were compared."""
    baseline_trials: int
    trials: int
    """The planned trials of each case, including those of the further runs."""
    further_runs: list[str]
    """The other committed runs of the same system, whose answers count as further trials."""
    broken: list[str]
    """The cases that a real drop is due to."""
    suspects: list[str]
    """The cases that were always right, and now are so in under half of their trials, which may still be noise."""
    varying: list[VaryingCase]
    """From the largest fall to the largest rise."""
    needed: EvidenceNeeded | None
    """What would decide it, if it is inconclusive."""
    more_trials: str | None
    """The command that adds trials without repeating a call, if they would help and the system can be called."""


@dataclass(frozen=True, repr=False)
class GateView(Displayed):
    """The gate's verdict on one run. If the evidence is too damaged to evaluate, the figures are empty."""

    verdict: Verdict
    automatic_verdict: Verdict
    """The verdict without any review, override or sign-off."""
    stage: Stage
    at: date
    """The day of the decision."""
    run: RunInfo
    baseline: RunInfo | None
    conditions: list[Condition]
    terminals: dict[CaseStatus, int]
    """How many cases ended in each status, after review."""
    metrics: dict[str, Rate] = field(default_factory=dict)
    cases: list[CaseView] = field(default_factory=list)
    """The cases that still have a finding after review."""
    base: str | None = None
    """The target branch, as the user named it."""
    queue: list[QueueItem] = field(default_factory=list)
    """What still waits for a reviewer."""
    exceptions: list[AcceptedOverride] = field(default_factory=list)
    """The overrides in force. Each is an owner's acceptance of one failure."""
    known_failures: list[KnownFailure] = field(default_factory=list)
    """The wrong cases that a person has accepted, which do not block."""
    measures: Measures | None = None
    comparison: CompareView | None = None
    ruleset_change: RulesetChange | None = None
    notices: list[str] = field(default_factory=list)
    recorded: str | None = None
    """The file in which `--record` stored the verdict."""
    is_simple: bool = False
    """Whether the suite uses none of reviewers, approvals, outcomes and the like, so that nothing need mention them."""
    is_latest: bool = False
    """Whether `evalgate accept` and `evalgate review` would take this run by default. It is not set against a base."""
    provisional: dict[str, list[str]] = field(default_factory=dict)
    """The cases that only a provisional judge has cleared, by criterion. It was not compared with experts."""
    drop: DropView | None = None
    """The test for a drop, if the ruleset has `gate.max_drop` and there is a baseline."""

    def unmet_conditions(self) -> list[Condition]:
        """Return the conditions that hold the release up: those that block it, and then those that need a review.

        If no case was answered, the conditions that had nothing to measure are left out. `evidence` says why.
        """
        blocking = [condition for condition in self.conditions if condition.verdict is Verdict.BLOCKED]
        waiting = [condition for condition in self.conditions if condition.verdict is Verdict.REVIEW_REQUIRED]
        if any(condition.find_reason(RateReason.NO_CASES) for condition in waiting) and blocking:
            waiting = [condition for condition in waiting if not _had_nothing_to_measure(condition)]
        return blocking + waiting

    def _title(self) -> str:
        against = f" against {self.baseline.name}" if self.baseline else ""
        facts = [format_status_counts(self.terminals) or "no case could be read"]
        if self.known_failures:
            facts.append(format_count(len(self.known_failures), "known failure"))
        unmet = [condition.id for condition in self.unmet_conditions()]
        if unmet:
            facts.append(f"unmet: {', '.join(unmet)}")
        return f"{self.verdict} {self.run.name}{against}: {'; '.join(facts)}"

    def _remarks(self) -> list[str]:
        unmet = [
            f"{condition.id} ({format_status(condition.state).lower()}): {condition.detail}"
            for condition in self.unmet_conditions()
        ]
        return [*unmet, *self.notices]

    def _table(self) -> Table:
        return tabulate_cases(self.cases, self.terminals)


def _had_nothing_to_measure(condition: Condition) -> bool:
    return bool(condition.find_reason(RateReason.NO_CASES) or condition.find_reason(CoverageReason.UNAPPLIED_CRITERIA))


@dataclass(frozen=True, kw_only=True)
class AcceptView(GateView):
    """The recorded verdict on a run that `accept` has made the baseline."""

    reviewer: str
    accepted: list[str]
    """The cases that became known failures just now."""
    commit: list[str]
    """The files and folders to commit."""


@dataclass(frozen=True)
class ReleasesView:
    """The gate's verdicts on all the releases in `runs/release.yaml`."""

    verdict: Verdict
    """The worst of the releases' verdicts."""
    releases: dict[str, GateView]
    """Each release's verdict, by suite."""
    unreleased: list[str]
    """The suites that `runs/release.yaml` does not name, of which the verdict says nothing."""

    def worst_first(self) -> dict[str, GateView]:
        """Return the releases by suite, from the worst verdict to the best."""
        best_to_worst = list(Verdict)
        return dict(sorted(self.releases.items(), key=lambda item: best_to_worst.index(item[1].verdict), reverse=True))


@dataclass(frozen=True)
class ReleaseView:
    """One suite's entry in `runs/release.yaml`: the run that a merge would release, and its baseline."""

    suite: str
    candidate: str
    baseline: str | None


@dataclass(frozen=True)
class HookView:
    """What `hook install` or `hook uninstall` did."""

    workspace: str
    """The workspace's folder, from the top of the repository."""
    gated: dict[str, str]
    """Each branch that the workspace gates afterwards, with its stage."""
    files: dict[str, str]
    """What became of each hook file: `written`, `kept`, `removed` or `restored`."""
    config: dict[str, list[str]]
    """Each key of the git config that changed, with its new values."""
    notices: list[str]


@dataclass(frozen=True, repr=False)
class VerifyView(Displayed):
    """What `verify` found."""

    ok: bool
    runs: list[str]
    """The names of the runs that it checked."""
    records: int
    """How many recorded verdicts and checks came out the same when they were computed again."""
    faults: list[InputProblem]
    """Each piece of damage, with its file."""
    notices: list[str]
    not_recomputed: list[str] = field(default_factory=list)
    """The files that match their hashes, but hold results that only an earlier check could give again."""

    def _title(self) -> str:
        if not self.ok:
            return f"Not verified: {format_count(len(self.faults), 'problem')} in {format_count(len(self.runs), 'run')}"
        verified = "Verified in part" if self.not_recomputed else "Verified"
        return f"{verified}: {format_count(len(self.runs), 'run')} and {format_count(self.records, 'recorded result')}"

    def _remarks(self) -> list[str]:
        return self.notices

    def _table(self) -> Table:
        if self.faults:
            return Table(["problem"], ([str(fault)] for fault in self.faults), len(self.faults))
        return Table(["run"], ([run] for run in self.runs), len(self.runs))
