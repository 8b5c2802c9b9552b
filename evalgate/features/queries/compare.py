"""Implements `compare`: which cases regressed or were fixed from a baseline run to a candidate run.

Both runs are graded under one ruleset, so that their differences are the system's. What a change of the ruleset did to
the baseline's own answers is reported separately, as `measurement`.
"""

from datetime import date
from pathlib import Path

from evalgate.decision.comparison import compare_across_rulesets
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.review.applying import ReviewedRun
from evalgate.features.queries.grading import grade_with_reviews
from evalgate.features.queries.views.compare import CompareView
from evalgate.features.review.context import decision_date
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.shared.evaluating import require_one_suite, summarise_run
from evalgate.shared.loading import load_current_ruleset
from evalgate.shared.progress import Progress, no_progress
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace


def compare(
    baseline: str, candidate: str, *, workspace: Path | str = ".", progress: Progress = no_progress
) -> CompareView:
    """Grade the two named runs under the current ruleset, apply their reviews, and compare them case by case."""
    root = Workspace.find(workspace)
    day = decision_date()
    baseline_run = open_run(root, baseline)
    candidate_run = open_run(root, candidate)
    require_one_suite(baseline_run, candidate_run)
    suite = candidate_run.header.suite
    ruleset = load_current_ruleset(root, suite)
    evidence_log = load_suite_evidence(root, suite).log
    baseline_results = grade_with_reviews(baseline_run, ruleset, evidence_log, day, progress)
    candidate_results = grade_with_reviews(candidate_run, ruleset, evidence_log, day, progress)
    return compare_graded_runs(
        baseline_run, candidate_run, baseline_results, candidate_results, evidence_log, day, progress
    )


def compare_graded_runs(
    baseline_run: StoredRun,
    candidate_run: StoredRun,
    baseline: ReviewedRun,
    candidate: ReviewedRun,
    evidence_log: EvidenceLog,
    day: date,
    progress: Progress,
) -> CompareView:
    """Compare two runs that are graded already. `baseline` and `candidate` are their results under one ruleset.

    If the baseline was made with another ruleset, it is graded under that one too, to show what the new rules did.
    """
    under_own_rules = baseline
    if baseline.before.ruleset.digest != baseline_run.header.inputs.ruleset:
        under_own_rules = grade_with_reviews(baseline_run, baseline_run.ruleset, evidence_log, day, progress)
    measurement = compare_across_rulesets(under_own_rules.after, baseline.after)
    return CompareView.from_results(
        summarise_run(baseline_run), summarise_run(candidate_run), baseline.after, candidate.after, measurement
    )
