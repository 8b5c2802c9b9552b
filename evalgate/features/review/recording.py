"""Defines a review task, and turns a reviewer's opinion on one into the record that is stored.

A task asks for a verdict on one criterion (a thing that an answer must get right) of one case. A binding is the set of
digests that ties a verdict to the exact answers, case and rubric that it was given on.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from evalgate.decision.labels.consensus import ItemReviews
from evalgate.model import canonical
from evalgate.model.labels import Binding, Opinion, Purpose, Review
from evalgate.model.roster import Label
from evalgate.model.ruleset import Severity
from evalgate.model.run import Run
from evalgate.model.version import FORMAT

_TOKEN_DIGITS = 15
_CONTENT_FIELDS = set(Opinion.model_fields) | {"binding", "purpose"}


@dataclass(frozen=True, slots=True)
class Task:
    """A request for one verdict, on one criterion of one case."""

    case: str
    criterion: str
    binding: Binding
    """Digests of the answers, the context and the rubric that the reviewer is shown."""
    purpose: Purpose = Purpose.LABEL
    """Whether it is real work or an unmarked test: a planted answer (anchor), or a repeated item (relabel)."""
    expected: Label | None = None
    """For a test, the known verdict or the reviewer's first label."""

    @property
    def token(self) -> str:
        """Return an id for the task in a sheet, which does not give its purpose away.

        It starts with a letter, so that a spreadsheet does not turn it into a number.
        """
        digest = canonical.digest(
            canonical.to_line([self.case, self.criterion, self.binding.dump_written_keys(), self.purpose])
        )
        return "i" + digest[-_TOKEN_DIGITS:]


def pass_needs_reason(severity: Severity, ruling: bool) -> bool:
    """Return whether a pass needs a reason, as every other verdict does. A packet has the criterion's `severity`."""
    return ruling or severity is Severity.CRITICAL


def describe_missing_reason(opinion: Opinion, severity: Severity) -> str | None:
    """Return a message about the key `reason` if the opinion needs one and has none, or else None."""
    if opinion.reason:
        return None
    if opinion.adjudication:
        return "is missing. An adjudicator's ruling needs a reason."
    if opinion.verdict is Label.FAIL:
        return "is missing. Say what is wrong with the answer."
    if opinion.verdict is Label.UNKNOWN:
        return "is missing. Say why you cannot tell."
    if pass_needs_reason(severity, opinion.adjudication):
        return "is missing. On a critical criterion, a pass needs a reason too."
    return None


def build_review(
    opinion: Opinion,
    task: Task,
    panel: ItemReviews,
    reasons: Iterable[str],
    run: Run,
    ruleset_digest: str,
    now: datetime,
    letters: tuple[str, ...] = (),
) -> Review:
    """Return the record of an opinion. `panel` holds the item's reviews so far, and `reasons` why it was queued."""
    fields = {name: getattr(opinion, name) for name in Opinion.model_fields}
    fields |= {"case": task.case, "criterion": task.criterion}
    known_reviews = panel.lapsed + panel.earlier
    reviewers_labels = {}
    if opinion.adjudication:  # An adjudicator has seen the reviewers' labels.
        known_reviews += panel.votes
        reviewers_labels = {vote.reviewer: vote.verdict for vote in panel.votes if vote.purpose is Purpose.LABEL}
    known_objections = [review.id for review in known_reviews if review.verdict is Label.FAIL or review.outside]
    return Review(
        **fields,
        format=FORMAT,
        kind="review",
        suite=run.suite,
        run=run.name,
        at=now,
        binding=task.binding,
        ruleset=ruleset_digest,
        purpose=task.purpose,
        expected=task.expected,
        reasons=tuple(reasons),
        labels=reviewers_labels,
        supersedes=tuple(sorted(_superseded_ids(opinion, task, panel))),
        letters=letters,
        despite=tuple(sorted(known_objections)),
    )


def _superseded_ids(opinion: Opinion, task: Task, panel: ItemReviews) -> list[str]:
    """Return the ids of the author's earlier reviews that this opinion corrects. They stay on disk.

    A label supersedes them all. A test supersedes only tests of its own kind, so a relabel never replaces a label.
    """
    earlier = panel.rulings if opinion.adjudication else panel.votes
    # A pass that was carried over from an answer in other formatting still holds for that answer.
    on_same_answer = [review for review in earlier if review.binding.outputs == task.binding.outputs]
    own_reviews = [review for review in on_same_answer if review.reviewer == opinion.reviewer]
    return [review.id for review in own_reviews if task.purpose is Purpose.LABEL or task.purpose is review.purpose]


def content_key(review: Review) -> str:
    """Return a key that is equal for two reviews that say the same thing, whenever they were handed in."""
    return canonical.to_text(review.model_dump(mode="json", include=_CONTENT_FIELDS))
