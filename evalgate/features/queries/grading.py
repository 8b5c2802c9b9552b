"""Grades a stored run for the commands that report on it: first by the checks, and then by the judge and reviewers."""

from datetime import date

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.review.reviewed import Reviewed
from evalgate.features.review.context import build_review_context
from evalgate.features.review.qualification_cache import reviewed
from evalgate.model.ruleset import Ruleset
from evalgate.shared.evaluating import standing_of
from evalgate.shared.progress import Progress
from evalgate.store.runs import StoredRun


def grade_with_reviews(
    run: StoredRun, ruleset: Ruleset, evidence_log: EvidenceLog, day: date, progress: Progress
) -> Reviewed:
    """Return a run's results under a ruleset, both `before` and `after` its reviews and judgements are applied.

    `evidence_log` has everything that reviewers and the judge recorded for the suite. `day` decides what has expired.
    """
    results = standing_of(run, ruleset, progress)
    context = build_review_context(run, ruleset, evidence_log, day)
    return reviewed(results, context)
