"""Finds the labels that a criterion's owner may carry over to a reworded rubric, for `review reaffirm`.

A criterion is one thing that an answer must get right, its rubric tells reviewers how to grade it, and a label is a
reviewer's verdict. Rewording a rubric invalidates the labels that were given under the old wording. The owner can
reaffirm them in one step, except where an old label would undo a later one. A label's binding holds the digests of the
answers, the case and the rubric that its author saw.
"""

from evalgate.decision.labels.consensus import rubric_digest
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.run_results import RunResults
from evalgate.model.labels import Review
from evalgate.model.roster import Label


def find_reaffirmable(results: RunResults, context: ReviewContext, criterion: str, owner: str) -> list[Review]:
    """Return the suite's labels on the criterion that were given under another wording and can be carried over.

    Cases in which `owner` has a conflict of interest are left out.
    """
    current_rubric = rubric_digest(results.ruleset, criterion)
    already_reaffirmed = context.authority.reaffirmed_labels(context.log)
    reaffirmable = []
    for case_id, reviews in context.log.reviews_by_case.items():
        if context.authority.refusal_reason(owner, case=results.cases.get(case_id)):
            continue
        for labels in _group_by_answer(reviews, criterion):
            for label in labels:
                if label.binding.rubric == current_rubric or (label.id, current_rubric) in already_reaffirmed:
                    continue
                if not any(_blocks_carry_over(other, label, current_rubric) for other in labels):
                    reaffirmable.append(label)
    return reaffirmable


def _group_by_answer(reviews: list[Review], criterion: str) -> list[list[Review]]:
    """Group the reviews of one criterion by the answers and the context that they are about."""
    groups: dict[object, list[Review]] = {}
    for review in reviews:
        if review.criterion == criterion:
            groups.setdefault((review.binding.outputs, review.binding.context), []).append(review)
    return list(groups.values())


def _blocks_carry_over(other: Review, old: Review, current_rubric: str) -> bool:
    """Return whether `other`, a label on the same answer under another wording, stops `old` from being carried over."""
    if other.binding.rubric == old.binding.rubric:
        return False
    other_is_current = other.binding.rubric == current_rubric
    if old.adjudication and old.verdict is Label.PASS:
        # A passing ruling must not overrule an objection that its author never saw.
        if other.verdict is Label.FAIL and other.id not in old.despite:
            return True
        if other.verdict is Label.UNKNOWN and other_is_current:
            return True
    if other.reviewer != old.reviewer or other.adjudication != old.adjudication:
        return False
    # The same person has since replaced the old label.
    return other_is_current or (other.verdict is Label.PASS and old.id in other.despite)
