"""Defines and fills in the result of `compare`: what changed from a baseline run to a candidate run.

The fields are the keys of the command's JSON output. The gate includes a `CompareView` in its own result.
"""

from dataclasses import dataclass, field
from typing import Self

from evalgate.decision import comparison
from evalgate.decision.case_status import CaseState, check_key
from evalgate.decision.comparison import ReviewMoves, RulesetMoves, Tradeoff
from evalgate.decision.figures.coverage import CoverageDrop, find_coverage_drops
from evalgate.decision.figures.intervals import Estimate
from evalgate.decision.figures.prediction_scores import FieldScores, LabelScores, score_fields, score_labels
from evalgate.decision.figures.retrieval import RetrievalScores, score_retrieval
from evalgate.decision.figures.uncertainty import Difference, estimate_difference, estimate_run_rates
from evalgate.decision.run_results import RunResults
from evalgate.model.result import Finding
from evalgate.model.verdict import CaseStatus, Rate
from evalgate.shared.display import Displayed, Table, describe_worst_finding
from evalgate.shared.phrases import format_status, format_status_counts
from evalgate.shared.views import RunInfo


@dataclass(frozen=True, slots=True)
class CaseChange:
    """How one case's status and findings differ between two gradings."""

    case: str
    before: CaseStatus
    after: CaseStatus
    gained: tuple[Finding, ...]
    """The findings that are new."""
    cleared: tuple[Finding, ...]
    """The findings that are gone."""

    @classmethod
    def between(cls, old: CaseState, new: CaseState) -> Self:
        """Return the change from the old state of a case to its new one."""
        return cls(
            case=new.id,
            before=old.status,
            after=new.status,
            gained=_findings_only_in(new, old),
            cleared=_findings_only_in(old, new),
        )


@dataclass(frozen=True, repr=False)
class CompareView(Displayed):
    """The differences between two runs that were graded under one ruleset. Each tuple of strings lists case ids."""

    baseline: RunInfo
    candidate: RunInfo
    regressed: tuple[str, ...]
    fixed: tuple[str, ...]
    pending: tuple[str, ...]
    """Cases of the candidate that only wait for a review."""
    flaky: tuple[str, ...]
    """Cases of the candidate that are correct in some trials and not in others."""
    added: tuple[str, ...]
    removed: tuple[str, ...]
    edited: tuple[str, ...]
    """Cases that both runs have, with different definitions."""
    excluded: tuple[str, ...]
    """Cases of the candidate that could not be graded, and so cannot be compared."""
    measurement: RulesetMoves
    """Cases of the baseline that moved when the ruleset changed. `by_review` says which of them people decided."""
    lost_citations: dict[str, tuple[str, ...]]
    """By case id, the sources that only the baseline's answer cites."""
    tradeoffs: list[Tradeoff]
    thinned: list[CoverageDrop]
    """Checks that apply far less often than in the baseline."""
    changes: list[CaseChange]
    """The details of each regressed case, and then of each fixed one."""
    terminals: dict[str, dict[CaseStatus, int]]
    """The number of cases with each status, for `baseline` and for `candidate`."""
    metrics: dict[str, dict[str, Rate]]
    """The headline rates, for `baseline` and for `candidate`."""
    intervals: dict[str, dict[str, Estimate]]
    """The rates with their confidence intervals, for `baseline` and for `candidate`."""
    difference: Difference | None
    """The change in the share of correct cases. It is None if no case was answered in both runs."""
    labels: dict[str, LabelScores | None]
    """The scores by label, for `baseline` and for `candidate`. A run that is not checked for labels has None."""
    fields: dict[str, FieldScores | None]
    """The accuracy by field, in the same way."""
    retrieval: dict[str, RetrievalScores] = field(default_factory=dict, kw_only=True)
    """The scores of retrieval, for `baseline` and for `candidate`."""
    by_review: ReviewMoves = field(default_factory=ReviewMoves, kw_only=True)
    """Which of the `fixed` cases, and which of those under `measurement`, moved because of a person's decision."""

    @classmethod
    def from_results(
        cls, baseline: RunInfo, candidate: RunInfo, old: RunResults, new: RunResults, measurement: RulesetMoves
    ) -> Self:
        """Compare the baseline's results, `old`, with the candidate's, `new`."""
        moved = comparison.find_moved_cases(old, new)
        pairs = comparison.pair_cases(old, new)
        return cls(
            baseline=baseline,
            candidate=candidate,
            regressed=moved.regressed,
            fixed=moved.fixed,
            pending=new.case_ids_where(lambda case: case.pending),
            flaky=new.case_ids_where(lambda case: case.flaky),
            added=comparison.case_ids_only_in(new, old),
            removed=comparison.case_ids_only_in(old, new),
            edited=tuple(after.id for before, after in pairs if before.fingerprint != after.fingerprint),
            excluded=new.case_ids_with_status(CaseStatus.EXCLUDED),
            measurement=measurement,
            lost_citations=comparison.find_lost_citations(old, new),
            tradeoffs=comparison.find_tradeoffs(old, new),
            thinned=find_coverage_drops(old, new),
            changes=[
                CaseChange.between(old.cases[case_id], new.cases[case_id]) for case_id in moved.regressed + moved.fixed
            ],
            terminals={"baseline": old.status_counts(), "candidate": new.status_counts()},
            metrics={"baseline": old.metrics(), "candidate": new.metrics()},
            intervals={"baseline": estimate_run_rates(old), "candidate": estimate_run_rates(new)},
            difference=estimate_difference(old, new),
            labels={"baseline": score_labels(old), "candidate": score_labels(new)},
            fields={"baseline": score_fields(old), "candidate": score_fields(new)},
            retrieval={"baseline": score_retrieval(old), "candidate": score_retrieval(new)},
        )

    def _title(self) -> str:
        moves = f"{len(self.regressed)} regressed, {len(self.fixed)} fixed"
        others = {"excluded": self.excluded, "pending": self.pending, "added": self.added, "removed": self.removed}
        moves += "".join(f", {len(cases)} {label}" for label, cases in others.items() if cases)
        return f"{self.candidate.name} against {self.baseline.name}: {moves}"

    def _remarks(self) -> list[str]:
        return [f"The {role}: {format_status_counts(counts)}" for role, counts in self.terminals.items()]

    def _table(self) -> Table:
        rows = (
            (
                change.case,
                format_status(change.before),
                format_status(change.after),
                describe_worst_finding(change.gained),
            )
            for change in self.changes
        )
        return Table(("case", "before", "after", "new finding"), rows, len(self.changes))


def _findings_only_in(one: CaseState, other: CaseState) -> tuple[Finding, ...]:
    """Return the findings of `one` for which `other` has none of the same check and status."""
    in_other = {(check_key(finding), finding.status) for finding in other.findings}
    return tuple(finding for finding in one.findings if (check_key(finding), finding.status) not in in_other)
