"""Makes the record of one opinion, or says why it cannot be taken."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from evalgate.decision.labels.consensus import Panel
from evalgate.model import canonical
from evalgate.model.labels import Binding, Opinion, Purpose, Review
from evalgate.model.roster import Label
from evalgate.model.run import Run
from evalgate.model.version import FORMAT

_SUBSTANCE = set(Opinion.model_fields) | {"binding", "purpose"}


@dataclass(frozen=True, slots=True)
class Task:
    """One thing that a reviewer can be asked."""

    case: str
    criterion: str
    binding: Binding
    purpose: Purpose = Purpose.LABEL
    expected: Label | None = None

    @property
    def token(self) -> str:
        """Names the task in a sheet without giving its purpose away. The letter keeps it from becoming a number."""
        return (
            "i"
            + canonical.digest(canonical.line([self.case, self.criterion, self.binding.written(), self.purpose]))[-15:]
        )


def review_of(
    opinion: Opinion, task: Task, panel: Panel, reasons: Iterable[str], run: Run, ruleset: str, now: datetime
) -> Review:
    """A new label supersedes its author's earlier one, and erases nothing. A relabel never supersedes a label."""
    earlier = panel.rulings if opinion.adjudication else panel.votes
    own = [r.id for r in earlier if r.reviewer == opinion.reviewer and task.purpose in (Purpose.LABEL, r.purpose)]
    known = panel.lapsed + (panel.votes if opinion.adjudication else ())
    labels = {vote.reviewer: vote.verdict for vote in panel.votes if vote.purpose is Purpose.LABEL}
    return Review(
        **{key: getattr(opinion, key) for key in Opinion.model_fields}
        | {"case": task.case, "criterion": task.criterion},
        format=FORMAT,
        kind="review",
        suite=run.suite,
        run=run.name,
        at=now,
        binding=task.binding,
        ruleset=ruleset,
        purpose=task.purpose,
        expected=task.expected,
        reasons=tuple(reasons),
        labels=labels if opinion.adjudication else {},
        supersedes=tuple(sorted(own)),
        despite=tuple(sorted(review.id for review in known if review.verdict is Label.FAIL or review.outside)),
    )


def substance(review: Review) -> str:
    """The same for two records that say the same thing, whenever they were handed in."""
    return canonical.text(review.model_dump(mode="json", include=_SUBSTANCE))
