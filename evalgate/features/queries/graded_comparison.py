"""Compares two graded runs case by case, without reading their outputs. `compare` and the gate both use it."""

from datetime import date

from evalgate.decision.comparison import compare_across_rulesets
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.review.applying import ReviewedRun
from evalgate.features.queries.grading import grade_with_reviews
from evalgate.features.queries.views.compare import CompareView
from evalgate.shared.evaluating import summarise_run
from evalgate.shared.progress import Progress
from evalgate.store.runs import StoredRun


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
