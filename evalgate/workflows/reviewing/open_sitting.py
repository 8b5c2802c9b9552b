"""A sitting that stays open while others work. Each verdict is held to the workspace as it is at that moment."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evalgate.model.errors import EvidenceError, Fault, InputError
from evalgate.model.labels import Opinion, Purpose, Review, Submission
from evalgate.report.views.packet import Packet
from evalgate.report.views.reviewing import SittingView
from evalgate.review.recording import Task
from evalgate.workflows.reviewing.desk import Desk, open_desk
from evalgate.workflows.reviewing.sitting import Sitting
from evalgate.workflows.reviewing.tasks import anchors

_SETTLED = ("case", "criterion", "reviewer", "adjudication", "item")
"""Keys of an opinion that the sitting knows, and a reviewer cannot choose."""


class StaleError(InputError):
    """What the reviewer saw is no longer so. The message names no run, and no other reviewer."""

    def __init__(self, change: str) -> None:
        super().__init__(f"{change} Nothing was stored. Start the review again to see what is open now.")


@dataclass(frozen=True)
class OpenSittingView(SittingView):
    id: str
    reviewer: str
    ruling: bool
    done: list[bool]
    """For each item, whether it has a verdict from this sitting."""


@dataclass(frozen=True)
class ItemView:
    packet: Packet
    given: Opinion | None


class OpenSitting(Sitting):
    def __init__(self, id: str, workspace: Path, run: str, reviewer: str, role: str | None, adjudicate: bool) -> None:
        super().__init__(open_desk(run, workspace=workspace), reviewer, role, adjudicate)
        self._id, self._reviewer = id, str(self._handout.reviewer)
        self._known = set(_reviews(self._desk))
        """The reviews that its packets were made from, and its own."""

    def view(self) -> OpenSittingView:
        done = [place in self.given for place in range(self.size)]
        return OpenSittingView(
            **vars(super().view()), id=self._id, reviewer=self._reviewer, ruling=self.ruling, done=done
        )

    def item(self, place: int) -> ItemView:
        return ItemView(self.packet(place), self.given.get(place))

    def give(self, place: int, said: dict[str, Any]) -> None:
        task = self._handout.tasks[place]
        self._validate(task, said)
        try:
            desk = open_desk(self._desk.run.header.name, workspace=self._desk.workspace.root)
        except (InputError, EvidenceError):  # Their messages name the run.
            raise StaleError("The ruleset or the evidence can no longer be read: `evalgate gate` says why.") from None
        self._require_unchanged(desk, task)
        self._desk = desk
        super().give(place, said)
        self._known |= _reviews(self._desk).keys() - _reviews(desk).keys()

    def _validate(self, task: Task, said: dict[str, Any]) -> None:
        if settled := [key for key in _SETTLED if key in said]:
            raise InputError(*(Fault("is set by the sitting. Remove it.", key=key) for key in settled))
        about = {"case": task.case, "criterion": task.criterion, "reviewer": self._reviewer}
        if not Submission.model_validate(said | about | {"adjudication": self.ruling}).cause and self.ruling:
            raise InputError(Fault("is missing. A ruling says why the reviewers disagreed.", key="cause"))

    def _require_unchanged(self, desk: Desk, task: Task) -> None:
        """Another reviewer's label is no change to a blind reviewer. A ruling would set it aside unread."""
        if desk.no_such_item(task.case, task.criterion) or not _stands(desk, task):
            raise StaleError("The answer, its case, its sources or the rubric changed meanwhile.")
        authority = desk.hearing.authority
        role = authority.role_for(task.criterion, self.ruling)
        if authority.refusal(self._reviewer, role, desk.standing.cases[task.case], desk.hearing.day):
            raise StaleError(f"By the ruleset as it is now, {self._reviewer} may not review this item.")
        about = task.case, task.criterion, task.binding.outputs
        unseen = (review for id, review in _reviews(desk).items() if id not in self._known)
        speakers = {r.reviewer for r in unseen if (r.case, r.criterion, r.binding.outputs) == about}
        if self._reviewer in speakers:
            raise StaleError("You gave a verdict on this item somewhere else meanwhile.")
        if speakers and self.ruling:
            raise StaleError("Another verdict on this item came in meanwhile.")


def _reviews(desk: Desk) -> dict[str, Review]:
    return {review.id: review for review in desk.hearing.ledger.all(Review)}


def _stands(desk: Desk, task: Task) -> bool:
    if task.purpose is Purpose.ANCHOR:
        return any(task == planted for planted, _ in anchors(desk).values())
    return task == replace(desk.task(task.case, task.criterion), purpose=task.purpose, expected=task.expected)
