"""Decides which reviews of an item count, and whether together they close it as a pass or a fail.

An item is one criterion of one case. Each review has a binding: digests of the answers, of their context (the case and
its sources) and of the rubric that its author saw. It counts while all three are unchanged and its author holds the
right role. A `fail` that stops counting is not lost, though: it keeps the item open until a newer review answers it.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from evalgate.decision.case_status import CaseState
from evalgate.decision.labels.authority import Authority
from evalgate.model import canonical
from evalgate.model.labels import Binding, Purpose, Review
from evalgate.model.roster import Label
from evalgate.model.ruleset import Ruleset


class ReviewSubject(NamedTuple):
    """Digests of what is under review in one case of a run: the parts of a binding other than the rubric."""

    outputs: tuple[str, ...]
    """A digest of each distinct answer among the case's trials."""
    context: str
    """A digest of the case, the sources that it names or cites, and the tool calls."""
    eligible: str | None = None
    """A digest of the sources that a model judge is shown. Its verdict is bound to these too, cited or not."""
    trials: tuple[tuple[int, str], ...] = ()
    """The number of each trial that has an answer, with the digest of that answer."""
    letters: tuple[str, ...] = ()
    """A short digest of the letters of each distinct answer."""

    def outputs_of(self, trials: Collection[int]) -> set[str]:
        """Return the digests of the answers that these trials gave."""
        return {output for trial, output in self.trials if trial in trials}

    def binding(self, rubric: str) -> Binding:
        """Return the binding of a review of this subject under the rubric with this digest."""
        return Binding.model_construct(outputs=self.outputs, context=self.context, rubric=rubric)

    def matches(self, binding: Binding) -> bool:
        """Return whether the binding is about these same answers and context, under whatever rubric."""
        return self.outputs == binding.outputs and self.context == binding.context


def output_digests(subjects: Mapping[str, ReviewSubject]) -> set[str]:
    """Return the digests of all the answers in these subjects."""
    return {output for subject in subjects.values() for output in subject.outputs}


def rubric_content(ruleset: Ruleset, name: str) -> dict[str, object]:
    """Return the parts of a criterion that tell a reviewer what to look for: its rubric text and its checks.

    Severity, owner, examples and line breaks are left out, so changing them invalidates no review. The result is empty
    for a built-in criterion.
    """
    criterion = ruleset.criteria.get(name)
    if not criterion:
        return {}
    checks = []
    for rule in criterion.checks:
        for check_name, options in rule.items():
            checks.append({check_name: {key: value for key, value in options.items() if key != "examples"}})
    return {"rubric": " ".join((criterion.rubric or "").split()), "checks": checks}


def rubric_digest(ruleset: Ruleset, name: str) -> str:
    """Return the digest of a criterion's rubric text and checks, which a review's binding stores."""
    return canonical.digest(canonical.to_line(rubric_content(ruleset, name)))


@dataclass(frozen=True)
class ItemReviews:
    """The reviews of one item, sorted by how they count. If there is a ruling, it decides in place of the votes."""

    votes: tuple[Review, ...] = ()
    """The reviewers' labels that count."""
    rulings: tuple[Review, ...] = ()
    """The adjudicators' rulings that count."""
    lapsed: tuple[Review, ...] = ()
    """Objections to this same answer that no longer count, because their binding or their author's role changed."""
    earlier: tuple[Review, ...] = ()
    """Rejections of other answers to this case that no pass has settled. Only a person can close the item then."""

    def verdict(self, raters: int) -> Label | None:
        """Return PASS or FAIL if the item is closed, or else None.

        Closing takes one ruling or `raters` reviewers, and no dissent.
        """
        verdicts = {review.verdict for review in self._deciding}
        reviewers = {review.reviewer for review in self._deciding if review.purpose is Purpose.LABEL}
        reviewers_needed = 1 if self.rulings else raters
        if len(reviewers) < reviewers_needed or self._owners_conflict:
            return None
        if verdicts == {Label.PASS} and not self._needed_outside_material and not self._is_reopened:
            return Label.PASS
        if verdicts == {Label.FAIL}:
            return Label.FAIL
        return None

    def objections(self) -> list[str]:
        """Return the reasons that the reviews themselves give for having the item in the review queue."""
        verdicts = {review.verdict for review in self._deciding}
        applies = {
            "disagreement": len(verdicts) > 1,
            "objection": len(verdicts) == 1 and Label.PASS not in verdicts,
            "conflict": self._owners_conflict,
            "outside_material": self._needed_outside_material,
            "reopened": self._is_reopened,
            "rejected": bool(self.earlier),
        }
        return [reason for reason in applies if applies[reason]]

    @property
    def _deciding(self) -> tuple[Review, ...]:
        return self.rulings or self.votes

    @property
    def _owners_conflict(self) -> bool:
        """Return whether an adjudicator ruled that owners in different roles really conflict."""
        return any(ruling.conflict for ruling in self.rulings)

    @property
    def _needed_outside_material(self) -> bool:
        return any(review.outside for review in self.votes + self.rulings)

    @property
    def _is_reopened(self) -> bool:
        """Return whether a lapsed objection was unknown when each of the deciding reviews was given."""
        known_ids = {review_id for review in self._deciding for review_id in review.despite}
        return any(objection.id not in known_ids for objection in self.lapsed)


def build_panel(
    reviews: Iterable[Review],
    binding: Binding,
    case: CaseState | None,
    authority: Authority,
    reaffirmed: set[tuple[str, str]],
) -> ItemReviews:
    """Sort an item's reviews into votes, rulings and lapsed objections, and drop the rest.

    `binding` describes the item as it currently is. `reaffirmed` holds (review id, rubric digest) for each label that
    an owner carried over to a reworded rubric.
    """
    votes = []
    rulings = []
    lapsed = []
    for review in reviews:
        applies = _still_applies(review, binding, reaffirmed)
        role = authority.role_for(review.criterion, review.adjudication)
        if applies and not authority.refusal_reason(review.reviewer, role, case):
            if review.adjudication:
                rulings.append(review)
            else:
                votes.append(review)
            continue
        is_objection = review.verdict is Label.FAIL or (applies and review.outside)
        if is_objection and not set(review.binding.outputs).isdisjoint(binding.outputs):
            lapsed.append(review)
    return ItemReviews(tuple(votes), tuple(rulings), tuple(lapsed))


def _still_applies(review: Review, current: Binding, reaffirmed: set[tuple[str, str]]) -> bool:
    """Return whether the review is about the current answers, context and rubric."""
    if review.binding.outputs != current.outputs or review.binding.context != current.context:
        return False
    return review.binding.rubric == current.rubric or (review.id, current.rubric) in reaffirmed
