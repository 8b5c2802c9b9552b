"""Implements `compare`: which cases regressed or were fixed from a baseline run to one or more candidate runs.

A ruleset is a suite's file of checks, release limits and reviewers. All runs are graded under one ruleset, so that
their differences are the system's. What a change of the ruleset did to the baseline's own answers is reported
separately, as `measurement`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Self

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.features.queries.compared_answers import ComparedRun, scan_outputs
from evalgate.features.queries.graded_comparison import compare_graded_runs
from evalgate.features.queries.grading import grade_with_reviews
from evalgate.features.queries.side_by_side import set_pair_side_by_side, set_side_by_side
from evalgate.features.queries.views.pair import PairView
from evalgate.features.queries.views.side_by_side import SideBySideView
from evalgate.features.review.context import decision_date
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.shared.evaluating import require_one_suite
from evalgate.shared.loading import load_current_ruleset
from evalgate.shared.progress import Progress, no_progress
from evalgate.store.runs import open_run
from evalgate.store.workspace import Workspace


@dataclass(frozen=True)
class Comparison:
    """Runs of one suite, graded under the current ruleset and with their reviews. The first is the baseline."""

    runs: list[ComparedRun]
    evidence_log: EvidenceLog
    day: date
    progress: Progress

    @classmethod
    def load(cls, workspace: Workspace, names: Sequence[str], progress: Progress) -> Self:
        """Open the named runs, grade them, and read their outputs."""
        day = decision_date()
        stored_runs = [open_run(workspace, name) for name in names]
        for run in stored_runs[1:]:
            require_one_suite(stored_runs[0], run)
        suite = stored_runs[0].header.suite
        ruleset = load_current_ruleset(workspace, suite)
        evidence_log = load_suite_evidence(workspace, suite).log
        runs = [scan_outputs(run, grade_with_reviews(run, ruleset, evidence_log, day, progress)) for run in stored_runs]
        return cls(runs, evidence_log, day, progress)

    def build_view(self) -> SideBySideView:
        """Return the runs side by side. If there are two, it has all the details of a baseline and its candidate."""
        return self.build_pair_view() if len(self.runs) == 2 else set_side_by_side(self.runs)

    def build_pair_view(self) -> PairView:
        """Return the comparison of exactly two runs."""
        old, new = self.runs
        moves = compare_graded_runs(
            old.stored, new.stored, old.results, new.results, self.evidence_log, self.day, self.progress
        )
        return PairView(**vars(moves), **vars(set_pair_side_by_side(old, new, moves)))


def compare(
    baseline: str, candidate: str, *, workspace: Path | str = ".", progress: Progress = no_progress
) -> PairView:
    """Grade the two named runs under the current ruleset, apply their reviews, and compare them case by case."""
    return Comparison.load(Workspace.find(workspace), [baseline, candidate], progress).build_pair_view()
