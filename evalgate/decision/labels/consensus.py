"""What the reviews of one item add up to.

A `fail` is never lost with its binding or its author: it keeps the item open until someone answers it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from evalgate.decision.case_status import CaseState
from evalgate.decision.labels.authority import Authority
from evalgate.model import canonical
from evalgate.model.labels import Binding, Purpose, Review
from evalgate.model.roster import Label
from evalgate.model.ruleset import Ruleset


class Subject(NamedTuple):
    """The part of a binding that comes from the run."""

    outputs: tuple[str, ...]
    context: str
    eligible: str | None = None
    """A digest of the sources that a judge is shown. Its verdict binds to these too, cited or not."""

    def binding(self, rubric: str) -> Binding:
        return Binding.model_construct(outputs=self.outputs, context=self.context, rubric=rubric)

    def is_in(self, binding: Binding) -> bool:
        return (self.outputs, self.context) == (binding.outputs, binding.context)


def outputs_of(subjects: Mapping[str, Subject]) -> set[str]:
    return {output for subject in subjects.values() for output in subject.outputs}


def rubric_of(ruleset: Ruleset, name: str) -> dict[str, object]:
    """All that tells a reviewer what to look for. Severity, owner, examples and line breaks are not part of it."""
    if not (criterion := ruleset.criteria.get(name)):
        return {}
    checks = [
        {check: {key: value for key, value in options.items() if key != "examples"}}
        for rule in criterion.checks
        for check, options in rule.items()
    ]
    return {"rubric": " ".join((criterion.rubric or "").split()), "checks": checks}


def rubric_digest(ruleset: Ruleset, name: str) -> str:
    return canonical.digest(canonical.line(rubric_of(ruleset, name)))


@dataclass(frozen=True)
class Panel:
    """The reviews of one criterion on one answer."""

    votes: tuple[Review, ...] = ()
    rulings: tuple[Review, ...] = ()
    lapsed: tuple[Review, ...] = ()
    """Failures of this same answer that no longer bind, or whose author has lost the authority."""

    def verdict(self, raters: int) -> Label | None:
        """PASS or FAIL once the item is closed."""
        deciding = self.rulings or self.votes
        said = {review.verdict for review in deciding}
        people = {review.reviewer for review in deciding if review.purpose is Purpose.LABEL}
        if len(said) != 1 or len(people) < (1 if self.rulings else raters) or self._in_conflict:
            return None
        if said == {Label.PASS} and not self._needed_more and not self._reopened:
            return Label.PASS
        return Label.FAIL if said == {Label.FAIL} else None

    def objections(self) -> list[str]:
        """What the reviews themselves give as reasons to keep the item in the queue."""
        said = {review.verdict for review in self.rulings or self.votes}
        holds = {
            "disagreement": len(said) > 1,
            "objection": len(said) == 1 and Label.PASS not in said,
            "conflict": self._in_conflict,
            "outside_material": self._needed_more,
            "reopened": self._reopened,
        }
        return [reason for reason, held in holds.items() if held]

    @property
    def _in_conflict(self) -> bool:
        return any(ruling.conflict for ruling in self.rulings)

    @property
    def _needed_more(self) -> bool:
        return any(review.outside for review in self.votes + self.rulings)

    @property
    def _reopened(self) -> bool:
        known = {failure for review in self.rulings or self.votes for failure in review.despite}
        return any(failure.id not in known for failure in self.lapsed)


def panel(
    reviews: Iterable[Review],
    binding: Binding,
    case: CaseState | None,
    authority: Authority,
    reaffirmed: set[tuple[str, str]],
) -> Panel:
    """`reaffirmed` holds each review's id with a rubric that its label was carried to."""
    votes, rulings, lapsed = list[Review](), list[Review](), list[Review]()
    for review in reviews:
        bound = review.binding
        binds = (bound.outputs, bound.context) == (binding.outputs, binding.context) and (
            bound.rubric == binding.rubric or (review.id, binding.rubric) in reaffirmed
        )
        role = authority.role_for(review.criterion, review.adjudication)
        if binds and not authority.refusal(review.reviewer, role, case):
            (rulings if review.adjudication else votes).append(review)
        elif (review.verdict is Label.FAIL or (binds and review.outside)) and {*bound.outputs} & {*binding.outputs}:
            lapsed.append(review)
    return Panel(tuple(votes), tuple(rulings), tuple(lapsed))
