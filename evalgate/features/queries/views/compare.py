"""What moved between a baseline and a candidate."""

from dataclasses import dataclass
from typing import Self

from evalgate.decision import comparison
from evalgate.decision.case_status import CaseState, key
from evalgate.decision.comparison import Remeasured, Tradeoff
from evalgate.decision.figures.coverage import Thinning, thinned
from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.figures.uncertainty import Difference, difference, intervals
from evalgate.decision.run_results import RunResults
from evalgate.model.result import Finding
from evalgate.model.verdict import CaseStatus, Rate
from evalgate.shared.views import RunInfo


@dataclass(frozen=True, slots=True)
class Change:
    case: str
    before: CaseStatus
    after: CaseStatus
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
    measurement: Remeasured
    """Cases that moved only because the ruleset did."""
    lost_citations: dict[str, tuple[str, ...]]
    tradeoffs: list[Tradeoff]
    thinned: list[Thinning]
    """Checks that apply far less often than in the baseline."""
    changes: list[Change]
    """Each regressed and fixed case."""
    terminals: dict[str, dict[CaseStatus, int]]
    metrics: dict[str, dict[str, Rate]]
    intervals: dict[str, dict[str, Estimate]]
    """These three for `baseline` and `candidate`."""
    difference: Difference | None

    @classmethod
    def of(cls, runs: tuple[RunInfo, RunInfo], old: RunResults, new: RunResults, measurement: Remeasured) -> Self:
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
            excluded=new.where(lambda case: case.terminal is CaseStatus.EXCLUDED),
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
