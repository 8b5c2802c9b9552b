"""Grades a stored run for the commands that report on it: first by the checks, and then by the judge and reviewers."""

from datetime import date

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.review.applying import ReviewedRun
from evalgate.features.review.context import build_review_context
from evalgate.features.review.qualification_cache import apply_reviews_with_cache
from evalgate.model.ruleset import Ruleset
from evalgate.shared.evaluating import load_run_results
from evalgate.shared.progress import Progress
from evalgate.store.runs import StoredRun


def grade_with_reviews(
    run: StoredRun, ruleset: Ruleset, evidence_log: EvidenceLog, day: date, progress: Progress
) -> ReviewedRun:
    """Return a run's results under a ruleset, both `before` and `after` its reviews and judgements are applied.

    `evidence_log` has everything that reviewers and the judge recorded for the suite. `day` decides what has expired.
    """
    results = load_run_results(run, ruleset, progress)
    context = build_review_context(run, ruleset, evidence_log, day)
    return apply_reviews_with_cache(results, context)
