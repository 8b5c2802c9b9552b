"""Finds the rejections that stay with a case after its answer has changed.

An item is one criterion of one case, and a rejection is a person's `fail` on it. A model rarely gives the same words
twice, so a rejection that held only for one wording would be lost at the next run. It therefore keeps the item open for
every other answer, until people pass some answer in its place. A binding is the digests of what a reviewer saw.
"""

from collections.abc import Sequence

from evalgate.decision.case_status import CaseState
from evalgate.decision.labels.authority import Authority
from evalgate.decision.labels.consensus import build_panel
from evalgate.model.labels import Review
from evalgate.model.roster import Label

FIRST_REVISION_WITH_LASTING_REJECTIONS = 2
"""Before this revision of the gate's logic, a rejection held only for the very answer that it was given on."""


def find_standing_rejections(
    reviews: Sequence[Review], case: CaseState, authority: Authority, raters: int
) -> tuple[Review, ...]:
    """Return the rejections that no pass has settled. `reviews` are all those of one item, on whatever answer.

    A rejection stands even if its author has left, or the case or the rubric has changed since.
    """
    standing = [review for review in reviews if review.verdict is Label.FAIL]
    passes = [review for review in reviews if review.verdict is Label.PASS]
    for review in sorted(passes, key=lambda review: review.at, reverse=True):  # The latest settles the most.
        unsettled = [rejection for rejection in standing if not _answers(review, rejection)]
        if len(unsettled) == len(standing):
            continue
        panel = build_panel(reviews, review.binding, case, authority, reaffirmed=set())
        if panel.verdict(raters) is Label.PASS and review in (panel.rulings or panel.votes):
            standing = unsettled
    return tuple(standing)


def _answers(passing: Review, rejection: Review) -> bool:
    """Return whether a pass is of the rejected answer itself, or was given after the rejection.

    A pass names the rejections that were known when it was given. For one from another branch, the time has to tell.
    """
    return passing.at > rejection.at or rejection.id in passing.despite or passing.binding == rejection.binding
