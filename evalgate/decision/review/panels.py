"""Finds the reviews that bear on each item of a run. An item is one criterion of one case, and its reviews are a panel.

Besides the reviews of the very answer, a panel has the passes that carry over from the same answer in other formatting,
and the rejections that stay with the case.
"""

from dataclasses import replace
from functools import partial

from evalgate.decision.case_status import CaseState
from evalgate.decision.labels.carry_over import (
    FIRST_REVISION_WITH_REFORMATTING,
    carry_passes,
    is_about_formatting,
)
from evalgate.decision.labels.consensus import ItemReviews, build_panel, output_digests, rubric_digest
from evalgate.decision.labels.rejections import FIRST_REVISION_WITH_LASTING_REJECTIONS, find_standing_rejections
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.review.queue import ItemKey
from evalgate.decision.run_results import RunResults
from evalgate.model.labels import Review
from evalgate.model.result import Status
from evalgate.model.roster import Label
from evalgate.model.ruleset import BUILT_IN_CRITERIA
from evalgate.model.verdict import CaseStatus


def find_panels(automatic: RunResults, context: ReviewContext) -> dict[ItemKey, ItemReviews]:
    """Return the reviews that bear on each item of the context's cases. An item without any is left out."""
    panels = _build_panels(automatic, context)
    if context.revision >= FIRST_REVISION_WITH_LASTING_REJECTIONS:
        return _with_earlier_rejections(panels, automatic, context)
    return panels


def failed_by_rule(case: CaseState, criterion: str) -> bool:
    """Return whether the case has a major or critical failure on this criterion."""
    return any(
        finding.criterion == criterion and finding.status is Status.FAIL and finding.severity.affects_status
        for finding in case.findings
    )


def _build_panels(results: RunResults, context: ReviewContext) -> dict[ItemKey, ItemReviews]:
    """Return the reviews that affect each item of this run. An item without any is left out."""
    rubrics = {name: rubric_digest(results.ruleset, name) for name in (*results.ruleset.criteria, *BUILT_IN_CRITERIA)}
    reaffirmed = context.authority.reaffirmed_labels(context.log)
    wordings = context.wordings if context.revision >= FIRST_REVISION_WITH_REFORMATTING else {}
    criteria = results.ruleset.criteria
    about_formatting = {name for name, criterion in criteria.items() if is_about_formatting(criterion.rubric or "")}
    answers = output_digests(context.subjects).union(*wordings.values())
    reviews_by_case = context.log.for_outputs(answers).reviews_by_case
    panels = {}
    for case_id, subject in sorted(context.subjects.items()):
        case = results.cases[case_id]
        if case.status is CaseStatus.EXCLUDED:
            continue
        reviews_by_criterion: dict[str, list[Review]] = {}
        for review in reviews_by_case.get(case_id, ()):
            if review.criterion in rubrics:
                reviews_by_criterion.setdefault(review.criterion, []).append(review)
        for criterion, reviews in sorted(reviews_by_criterion.items()):
            binding = subject.binding(rubrics[criterion])
            panel_for = partial(build_panel, reviews, case=case, authority=context.authority, reaffirmed=reaffirmed)
            item_panel = panel_for(binding)
            if case_id in wordings and criterion not in about_formatting:
                item_panel = carry_passes(item_panel, binding, reviews, wordings[case_id], panel_for)
            if item_panel != ItemReviews():
                panels[case_id, criterion] = item_panel
    return panels


def _with_earlier_rejections(
    panels: dict[ItemKey, ItemReviews], results: RunResults, context: ReviewContext
) -> dict[ItemKey, ItemReviews]:
    """Return the panels with the standing rejections of other answers, on major and critical criteria.

    An answer that people have passed needs no second look, and nor does one that a rule fails anyway.
    """
    ruleset = results.ruleset
    raters = ruleset.review.raters
    items = []
    for key in context.log.rejected_items:
        case_id, criterion = key
        if case_id not in context.subjects or criterion not in (*ruleset.criteria, *BUILT_IN_CRITERIA):
            continue
        case = results.cases[case_id]
        is_decided = failed_by_rule(case, criterion) or (key in panels and panels[key].verdict(raters) is Label.PASS)
        if ruleset.severity(criterion).affects_status and case.status is not CaseStatus.EXCLUDED and not is_decided:
            items.append(key)
    if not items:
        return panels

    reviews_by_case = context.log.for_rejected_items(items).reviews_by_case
    updated = dict(panels)
    for case_id, criterion in items:
        reviews = [review for review in reviews_by_case.get(case_id, ()) if review.criterion == criterion]
        standing = find_standing_rejections(reviews, results.cases[case_id], context.authority, raters)
        own_outputs = set(context.subjects[case_id].outputs)
        earlier = tuple(review for review in standing if own_outputs.isdisjoint(review.binding.outputs))
        if earlier:
            updated[case_id, criterion] = replace(panels.get((case_id, criterion), ItemReviews()), earlier=earlier)
    return dict(sorted(updated.items()))
