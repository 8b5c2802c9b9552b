"""Grades a stored run for the commands that report on it: first by the checks, and then by the judge and reviewers."""

from datetime import date

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.review.applying import ReviewedRun
from evalgate.features.review.context import build_review_context
from evalgate.features.review.qualification_cache import apply_reviews_with_cache
from evalgate.model.ruleset import Ruleset
from evalgate.model.verdict import format_count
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


def describe_provisional_passes(run_name: str, case_count: int) -> list[str]:
    """Return the notice that a run's figures count this many cases that only a provisional judge cleared, if any."""
    if not case_count:
        return []
    cases = format_count(case_count, "case")
    return [f"In {run_name}, the judge cleared {cases}. It is provisional and was not compared with experts."]
