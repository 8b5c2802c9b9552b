"""Works out what a change to the ruleset does, by grading the run's stored answers under the old rules and the new.

The old rules are those of the base, which is the branch that the change would be merged into. The gate shows the
result to whoever must sign the change off.
"""

from evalgate.decision.judge.advice import find_current_judgements
from evalgate.decision.judge.qualification import JudgeQualifier, find_system_models
from evalgate.decision.review.applying import ReviewedRun
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.rule_changes import diff_rulesets
from evalgate.decision.run_results import RunResults
from evalgate.features.gate.evaluation import GateResult
from evalgate.features.gate.gather import GateOptions
from evalgate.features.gate.views import LapsedReview, RulesetChange
from evalgate.features.queries.views.compare import CaseChange
from evalgate.features.review.context import build_review_context
from evalgate.features.review.qualification_cache import apply_reviews_with_cache, is_qualified
from evalgate.model.judging import Judgement
from evalgate.model.labels import Review


def describe_ruleset_change(options: GateOptions, result: GateResult) -> RulesetChange | None:
    """Return the changed rules, the cases whose status moves, and the reviews and qualifications that stop counting.

    Returns None if there is no base, or the ruleset is unchanged. Each side is reviewed by its own ruleset's
    reviewers, since that is how it will be once the change is merged.
    """
    inputs = result.inputs
    run = inputs.run
    old_ruleset = options.base.load_ruleset(run.header.suite) if options.base else None
    if not old_ruleset or old_ruleset.digest == inputs.ruleset.digest:
        return None

    old_results = options.load_results(run, old_ruleset)
    new_results = result.candidate.before
    old_context = build_review_context(run, old_ruleset, inputs.evidence.log, inputs.at)
    new_context = build_review_context(run, inputs.ruleset, inputs.evidence.log, inputs.at)
    old = apply_reviews_with_cache(old_results, old_context)
    new = apply_reviews_with_cache(new_results, new_context)
    moves = _find_status_changes(old.after, new.after)
    qualified_before = _find_qualified_criteria(old_results, old_context)
    qualified_after = _find_qualified_criteria(new_results, new_context)
    return RulesetChange(
        changes=diff_rulesets(old_ruleset, inputs.ruleset),
        better=[move for move in moves if move.after.rank > move.before.rank],
        worse=[move for move in moves if move.after.rank < move.before.rank],
        lapsed_reviews=_find_lapsed_reviews(old, new),
        lapsed_qualifications=sorted(qualified_before - qualified_after),
    )


def _find_status_changes(old: RunResults, new: RunResults) -> list[CaseChange]:
    changes = []
    for old_case in old.cases.values():
        new_case = new.cases[old_case.id]
        if new_case.status is not old_case.status:
            changes.append(CaseChange.between(old_case, new_case))
    return changes


def _find_lapsed_reviews(old: ReviewedRun, new: ReviewedRun) -> list[LapsedReview]:
    """Return the reviews that count under the old ruleset and not under the new."""
    still_counted = {review.id for review in _list_counted_reviews(new)}
    lapsed = {
        LapsedReview(review.case, review.criterion, review.reviewer, review.verdict)
        for review in _list_counted_reviews(old)
        if review.id not in still_counted
    }
    return sorted(lapsed)


def _list_counted_reviews(run: ReviewedRun) -> list[Review]:
    return [review for panel in run.panels.values() for review in panel.votes + panel.rulings]


def _find_qualified_criteria(results: RunResults, context: ReviewContext) -> set[str]:
    """Return the criteria on which the judge agrees with reviewers well enough to be trusted, under any prompt."""
    ruleset = results.ruleset
    log = context.log
    if not ruleset.judge:
        return set()
    run_judgements = [
        judgement for group in find_current_judgements(ruleset, log, context.subjects).values() for judgement in group
    ]
    qualifier = JudgeQualifier(
        ruleset.judge, results, log, context.authority, find_system_models(context.model, run_judgements)
    )
    judged_criteria = ruleset.judged_criteria()
    prompts_tried = {
        (judgement.criterion, judgement.prompt)
        for judgement in log.all(Judgement)
        if judgement.criterion in judged_criteria
    }
    return {criterion for criterion, prompt in prompts_tried if is_qualified(qualifier, criterion, prompt)}
