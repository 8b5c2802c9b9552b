"""The verdict on a run, and on the releases of a merge."""

from dataclasses import dataclass, field
from datetime import date

from evalgate.decision.reviewing.queue import Item
from evalgate.decision.reviewing.reviewed import Accepted
from evalgate.decision.rule_changes import RuleChange
from evalgate.model.verdict import Condition, Rate, Stage, Terminal, Verdict
from evalgate.report.views.check import Measures
from evalgate.report.views.compare import Change, CompareView
from evalgate.report.views.runs import CaseView, RunInfo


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
    terminals: dict[Terminal, int]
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
class DemoView:
    folder: str
    gate: GateView
