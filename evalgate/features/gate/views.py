"""The verdict on a run, and on the releases of a merge."""

from dataclasses import dataclass, field
from datetime import date

from evalgate.decision.review.queue import Item
from evalgate.decision.review.reviewed import Accepted
from evalgate.decision.rule_changes import RuleChange
from evalgate.features.queries.views.compare import Change, CompareView
from evalgate.model.errors import Fault
from evalgate.model.verdict import CaseStatus, Condition, Rate, Stage, Verdict
from evalgate.shared.views import CaseView, Measures, RunInfo


@dataclass(frozen=True, slots=True, order=True)
class LapsedReview:
    case: str
    criterion: str
    reviewer: str
    verdict: str


@dataclass(frozen=True)
class RulesetChange:
    """From the base's ruleset to today's, on the run's stored answers."""

    changes: list[RuleChange]
    better: list[Change]
    worse: list[Change]
    """Cases whose terminal after review moves."""
    lapsed_reviews: list[LapsedReview]
    lapsed_qualifications: list[str]
    """Criteria on which the judge was qualified, and no longer is."""


@dataclass(frozen=True)
class GateView:
    verdict: Verdict
    automatic_verdict: Verdict
    """The verdict without any review, override or sign-off."""
    stage: Stage
    at: date
    run: RunInfo
    baseline: RunInfo | None
    conditions: list[Condition]
    terminals: dict[CaseStatus, int]
    metrics: dict[str, Rate] = field(default_factory=dict)
    cases: list[CaseView] = field(default_factory=list)
    """Those with a finding that still stands."""
    base: str | None = None
    """The target branch, as it was named."""
    queue: list[Item] = field(default_factory=list)
    exceptions: list[Accepted] = field(default_factory=list)
    measures: Measures | None = None
    comparison: CompareView | None = None
    ruleset_change: RulesetChange | None = None
    notices: list[str] = field(default_factory=list)
    recorded: str | None = None


@dataclass(frozen=True)
class ReleasesView:
    verdict: Verdict
    releases: dict[str, GateView]
    unreleased: list[str]
    """Suites that `runs/release.yaml` does not name, of which this says nothing."""

    def worst_first(self) -> dict[str, GateView]:
        return dict(sorted(self.releases.items(), key=lambda item: -list(Verdict).index(item[1].verdict)))


@dataclass(frozen=True)
class ReleaseView:
    suite: str
    candidate: str
    baseline: str | None


@dataclass(frozen=True)
class HookView:
    workspace: str
    """From the top of the repository."""
    gated: dict[str, str]
    """The stage of each branch that the workspace gates now."""
    files: dict[str, str]
    """What became of each: `written`, `kept`, `removed` or `restored`."""
    config: dict[str, list[str]]
    """Each key of the git config that changed, with its values now."""
    notices: list[str]


@dataclass(frozen=True)
class VerifyView:
    ok: bool
    runs: list[str]
    records: int
    """Recorded verdicts and checks that came out the same again."""
    faults: list[Fault]
    notices: list[str]
