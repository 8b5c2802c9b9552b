"""Carries a pass over to an answer that differs only in formatting from the one that was passed.

An item is one criterion of one case, and a panel is its reviews. A binding holds the digests of the answers, the case
and the rubric that a reviewer saw. An answer's *wording* is all that it says, without formatting (`formatting.py`).
Only passes are carried, and only while nobody objects to any answer with that wording.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from evalgate.decision.labels.consensus import ItemReviews
from evalgate.model.labels import Binding, Purpose, Review
from evalgate.model.roster import Label

FIRST_REVISION_WITH_REFORMATTING = 2
"""Before this revision of the gate's logic, a pass held only for the very bytes that it was given on."""

Wordings = Mapping[str, str | None]
"""The digest of an answer's wording, by the digest of the answer. It is None if the answer can no longer be read."""

_ABOUT_FORMATTING = re.compile(
    r"\b(?:format\w*|markdown|markup|bold\w*|italic\w*|emphasis|asterisks?|bullet\w*|numbered|numbering|layout"
    r"|paragraphs?|(?:line ?|new ?)(?:breaks?|lines?)|(?:one|own|single|separate|each|per) lines?|white ?space|spacing"
    r"|indent\w*|plain text|(?:as|in|uses?|is) a list|no lists?)\b|格式|排版|加粗|粗体|列表|分点|分段|换行",
    re.IGNORECASE,
)
_SETS_ASIDE = re.compile(
    r"\b(?:ignor\w+|regardless|whatever|in any|(?:not|n['’]t) (?:matter|count)|may differ|earns? nothing)\b"
    r"|忽略|不论|无论",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[.;。；]|\bbut\b")


def is_about_formatting(rubric: str) -> bool:
    """Return whether a rubric speaks of formatting, other than to set it aside. No pass carries over under it."""
    clauses = _CLAUSE_END.split(rubric)
    return any(_ABOUT_FORMATTING.search(clause) and not _SETS_ASIDE.search(clause) for clause in clauses)


def carry_passes(
    own: ItemReviews,
    binding: Binding,
    reviews: Sequence[Review],
    wordings: Wordings,
    build_panel: Callable[[Binding], ItemReviews],
) -> ItemReviews:
    """Return an item's `own` panel, with the passes added that were given on the same wording in other formatting.

    `reviews` are the item's reviews of any answer, and `build_panel` sorts them as they count under a binding.
    """
    current = {wordings.get(output) for output in binding.outputs}
    if None in current or own.rulings or own.objections():
        return own
    votes: list[Review] = []
    rulings: list[Review] = []
    objections_to_unreadable: list[Review] = []
    for outputs in sorted({review.binding.outputs for review in reviews} - {binding.outputs}):
        other = {wordings.get(output, "another wording") for output in outputs}
        if None not in other and current.isdisjoint(other):
            continue
        panel = build_panel(binding.model_copy(update={"outputs": outputs}))
        if not panel.objections():
            if other == current:
                votes += panel.votes
                rulings += panel.rulings
        elif current.isdisjoint(other):
            objections_to_unreadable += [*panel.votes, *panel.rulings, *panel.lapsed]
        else:
            return own

    # An answer that cannot be read may have had this wording. Deleting its run must not get rid of the objection.
    def can_carry(review: Review) -> bool:
        knew_all = all(other.at < review.at or other.id in review.despite for other in objections_to_unreadable)
        return review.verdict is Label.PASS and review.purpose is Purpose.LABEL and knew_all

    voters = {vote.reviewer for vote in own.votes if vote.purpose is Purpose.LABEL}
    carried_votes = _latest_of_each(vote for vote in votes if can_carry(vote) and vote.reviewer not in voters)
    return replace(own, votes=own.votes + carried_votes, rulings=_latest_of_each(filter(can_carry, rulings)))


def _latest_of_each(reviews: Iterable[Review]) -> tuple[Review, ...]:
    """Return one review for each reviewer, so that nobody counts twice."""
    oldest_first = sorted(reviews, key=lambda review: (review.at, review.id))
    return tuple({review.reviewer: review for review in oldest_first}.values())
