"""What each command has to say. A view's fields are the keys of `--json`, and the Python API returns it as it is."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any, Self

from evalgate.decision import comparison
from evalgate.decision.comparison import Moves, Tradeoff
from evalgate.decision.documents import Disagreement, disagreements
from evalgate.decision.figures.coverage import Coverage, Thinning, coverage, thinned
from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.figures.retrieval import Retrieval, retrieval
from evalgate.decision.figures.uncertainty import Difference, difference, intervals
from evalgate.decision.reviewing.queue import Item
from evalgate.decision.reviewing.reviewed import Accepted
from evalgate.decision.rule_changes import RuleChange
from evalgate.decision.slices import Sliced, sliced
from evalgate.decision.standing import Standing
from evalgate.decision.terminals import CaseState, key
from evalgate.model.errors import Fault
from evalgate.model.result import Finding
from evalgate.model.run import Run
from evalgate.model.verdict import Condition, Rate, Stage, Terminal, Verdict
from evalgate.report.views.rules import CriterionView, criteria_map


@dataclass(frozen=True, slots=True)
class RunInfo:
    """All but the name is None where the run is too damaged to say."""

    name: str
    suite: str | None = None
    created: str | None = None
    cases: int | None = None
    origin: dict[str, Any] | None = None
    partial: dict[str, Any] | None = None
    finished: bool = True

    @classmethod
    def of(cls, name: str, run: Run | None, finished: bool = True) -> Self:
        if not run:
            return cls(name, finished=finished)
        written = run.model_dump(mode="json")
        return cls(name, run.suite, written["created"], run.cases, written["origin"], written["partial"], finished)


@dataclass(frozen=True, slots=True)
class CaseView:
    id: str
    terminal: Terminal
    findings: tuple[Finding, ...]
    """All but the passes."""

    @classmethod
    def of(cls, case: CaseState) -> Self:
        return cls(case.id, case.terminal, case.findings)


@dataclass(frozen=True)
class Measures:
    """What was measured of a run, how far, and what was not."""

    criteria: list[CriterionView]
    coverage: list[Coverage]
    retrieval: Retrieval
    disagreements: list[Disagreement]
    not_measured: tuple[str, ...]
    intervals: dict[str, Estimate]
    """Of the view's `metrics` by the same names, and of further rates."""
    sliced: Sliced

    @classmethod
    def of(cls, standing: Standing) -> Self:
        ruleset, differing = standing.ruleset, disagreements(standing.cases.values())
        reach = criteria_map(ruleset), coverage(standing), retrieval(standing)
        return cls(*reach, differing, ruleset.not_measured, intervals(standing), sliced(standing))


@dataclass(frozen=True)
class RunView:
    run: RunInfo
    terminals: dict[Terminal, int]
    metrics: dict[str, Rate]
    unanswered: list[CaseView]
    """Cases with a trial that has no output."""
    notices: list[str]


@dataclass(frozen=True)
class RunsView:
    runs: list[RunInfo]


@dataclass(frozen=True)
class CheckView:
    run: RunInfo
    terminals: dict[Terminal, int]
    metrics: dict[str, Rate]
    cases: list[CaseView]
    measures: Measures
    notices: list[str]
    recorded: str | None = None


@dataclass(frozen=True, slots=True)
class Change:
    case: str
    before: Terminal
    after: Terminal
    gained: tuple[Finding, ...]
    cleared: tuple[Finding, ...]

    @classmethod
    def of(cls, old: CaseState, new: CaseState) -> Self:
        def only(one: CaseState, other: CaseState) -> tuple[Finding, ...]:
            shared = {(key(finding), finding.status) for finding in other.findings}
            return tuple(finding for finding in one.findings if (key(finding), finding.status) not in shared)

        return cls(new.id, old.terminal, new.terminal, only(new, old), only(old, new))


@dataclass(frozen=True)
class CompareView:
    baseline: RunInfo
    candidate: RunInfo
    regressed: tuple[str, ...]
    fixed: tuple[str, ...]
    pending: tuple[str, ...]
    flaky: tuple[str, ...]
    added: tuple[str, ...]
    removed: tuple[str, ...]
    edited: tuple[str, ...]
    """Cases that both runs hold, but not in the same words."""
    excluded: tuple[str, ...]
    """Cases of the candidate that cannot be compared."""
    measurement: Moves
    """Cases that moved only because the ruleset did."""
    lost_citations: dict[str, tuple[str, ...]]
    tradeoffs: list[Tradeoff]
    thinned: list[Thinning]
    """Checks that apply far less often than in the baseline."""
    changes: list[Change]
    """Each regressed and fixed case."""
    terminals: dict[str, dict[Terminal, int]]
    metrics: dict[str, dict[str, Rate]]
    intervals: dict[str, dict[str, Estimate]]
    """These three for `baseline` and `candidate`."""
    difference: Difference | None

    @classmethod
    def of(cls, runs: tuple[RunInfo, RunInfo], old: Standing, new: Standing, measurement: Moves) -> Self:
        moved, sides = comparison.moves(old, new), {"baseline": old, "candidate": new}
        return cls(
            *runs,
            regressed=moved.regressed,
            fixed=moved.fixed,
            pending=new.where(lambda case: case.pending),
            flaky=new.where(lambda case: case.flaky),
            added=comparison.only_in(new, old),
            removed=comparison.only_in(old, new),
            edited=tuple(b.id for a, b in comparison.paired(old, new) if a.fingerprint != b.fingerprint),
            excluded=new.where(lambda case: case.terminal is Terminal.EXCLUDED),
            measurement=measurement,
            lost_citations=comparison.lost_citations(old, new),
            tradeoffs=comparison.tradeoffs(old, new),
            thinned=thinned(old, new),
            changes=[Change.of(old.cases[case], new.cases[case]) for case in moved.regressed + moved.fixed],
            terminals={side: standing.terminals() for side, standing in sides.items()},
            metrics={side: standing.metrics() for side, standing in sides.items()},
            intervals={side: intervals(standing) for side, standing in sides.items()},
            difference=difference(old, new),
        )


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
class VerifyView:
    ok: bool
    runs: list[str]
    records: int
    """Recorded verdicts and checks that came out the same again."""
    faults: list[Fault]
    notices: list[str]


@dataclass(frozen=True)
class ValidateView:
    suites: dict[str, int]
    """The number of cases in each."""
    sources: int
    examples: int
    failures: list[Fault]
    """Examples on which a check gave another status."""
    warnings: list[Fault]


@dataclass(frozen=True)
class FilesView:
    folder: str
    files: list[str]
    notices: list[str] = field(default_factory=list)
    next: list[str] = field(default_factory=list)
    """Commands to run now."""


@dataclass(frozen=True)
class DemoView:
    folder: str
    gate: GateView
