"""Compares two graded runs case by case, without reading their outputs. `compare` and the gate both use it."""

from dataclasses import replace
from datetime import date

from evalgate.decision.comparison import (
    ReviewMoves,
    RulesetMoves,
    compare_across_rulesets,
    is_rejection,
)
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.review.applying import ReviewedRun
from evalgate.features.queries.grading import grade_with_reviews
from evalgate.features.queries.views.compare import CaseChange, CompareView
from evalgate.model.verdict import CaseStatus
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
    view = CompareView.from_results(
        summarise_run(baseline_run), summarise_run(candidate_run), baseline.after, candidate.after, measurement
    )
    by_review = ReviewMoves(
        fixed=tuple(case for case in view.fixed if _is_fixed_by_review(case, baseline, candidate)),
        measurement=_find_reviewed_moves(measurement, under_own_rules, baseline),
    )
    return replace(view, by_review=by_review)


def _is_fixed_by_review(case: str, baseline: ReviewedRun, candidate: ReviewedRun) -> bool:
    """Return whether a fixed case owes that to a person, so that nothing shows that the system got better at it."""
    without_people = candidate.judged.results.cases[case].status
    if without_people is CaseStatus.INCOMPLETE:
        return baseline.after.cases[case].status is CaseStatus.INCOMPLETE
    return not without_people.correct


def _find_reviewed_moves(moves: RulesetMoves, old: ReviewedRun, new: ReviewedRun) -> tuple[str, ...]:
    """Return the cases that moved with the ruleset only because of a decision that counts under the new one alone."""
    newly_decided = {case for (case, _), _ in new.closed.items() - old.closed.items()}
    rejected = [
        case
        for case in moves.regressed
        if is_rejection(CaseChange.between(old.after.cases[case], new.after.cases[case]).gained)
    ]
    passed = [case for case in moves.fixed if not new.judged.results.cases[case].status.correct]
    return tuple(case for case in rejected + passed if case in newly_decided)
