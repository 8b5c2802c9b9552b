"""One reviewer's sitting, in a terminal or a browser: their tasks one by one, with each verdict stored as it is given.

Others work meanwhile, so each verdict is held to the workspace as it is at that moment.
"""

from dataclasses import replace
from typing import Any

from evalgate.features.review.importing import record
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.packets import Packets
from evalgate.features.review.recording import Task
from evalgate.features.review.signing import signatures
from evalgate.features.review.tasks import anchors, hand_out
from evalgate.features.review.views.labels import SittingView
from evalgate.features.review.views.packet import Packet
from evalgate.model.errors import EvidenceError, Fault, InputError
from evalgate.model.labels import Opinion, Purpose, Review, Statement, Submission

SETTLED = {"case", "criterion", "reviewer", "adjudication", "item"}
"""Keys of an opinion that the sitting knows, and a reviewer cannot choose."""


class StaleError(InputError):
    """What the reviewer saw is no longer so. The message names no run, and no other reviewer."""

    def __init__(self, change: str) -> None:
        super().__init__(f"{change} This verdict was not stored. Start the review again to see what is open now.")


class ReviewSession:
    def __init__(self, desk: OpenRun, reviewer: str, role: str | None = None, adjudicate: bool = False) -> None:
        self._desk, self._handout = desk, hand_out(desk, reviewer, role, adjudicate)
        if self._handout.tasks:  # A missing key should be found before the first verdict is typed.
            list(signatures([Statement(**desk.heading(reviewer, "A trial of the key."))], desk.hearing.authority))
        self._packets, self._reviewer = Packets(desk, self._handout), str(self._handout.reviewer)
        self._known = {review.id for review in desk.hearing.ledger.all(Review)}
        """The reviews that its packets were made from, and its own."""
        self.size, self.ruling = len(self._handout.tasks), self._handout.ruling
        self.given: dict[int, Opinion] = {}
        """The latest opinion on each task, by its place."""

    def packet(self, place: int) -> Packet:
        return self._packets.of(self._handout.tasks[place])

    def give(self, place: int, said: dict[str, Any]) -> None:
        """A second opinion on one place is a correction, even if it goes back to what an earlier one said."""
        task = self._handout.tasks[place]
        opinion = self._opinion(task, said)
        try:
            self._desk = desk = self._desk.again()
        except (InputError, EvidenceError):  # Their messages name the run.
            raise StaleError("The ruleset or the evidence can no longer be read: `evalgate gate` says why.") from None
        self._require_unchanged(desk, task)
        review = record(desk, opinion, task, desk.now)
        desk.store([review])
        self._known.add(review.id)
        self.given[place] = opinion

    def view(self) -> SittingView:
        minutes = round(sum(opinion.minutes or 0 for opinion in self.given.values()), 2)
        given, done = len(self.given), [place in self.given for place in range(self.size)]
        return SittingView(given, self.size - given, minutes, self._handout.disputed, self._reviewer, self.ruling, done)

    def _opinion(self, task: Task, said: dict[str, Any]) -> Opinion:
        if settled := sorted(SETTLED & said.keys()):
            raise InputError(*(Fault("is set by the sitting. Remove it.", key=key) for key in settled))
        about = {"case": task.case, "criterion": task.criterion, "reviewer": self._reviewer}
        opinion = Submission.model_validate(said | about | {"adjudication": self.ruling})
        if self.ruling and not opinion.cause:
            raise InputError(Fault("is missing. A ruling says why the reviewers disagreed.", key="cause"))
        return opinion

    def _require_unchanged(self, desk: OpenRun, task: Task) -> None:
        """Another reviewer's label is no change to a blind reviewer. A ruling would set it aside unread."""
        if desk.no_such_item(task.case, task.criterion) or not _stands(desk, task):
            raise StaleError("The answer, its case, its sources or the rubric changed meanwhile.")
        authority = desk.hearing.authority
        role = authority.role_for(task.criterion, self.ruling)
        if authority.refusal(self._reviewer, role, desk.standing.cases[task.case], desk.hearing.day):
            raise StaleError(f"By the ruleset as it is now, {self._reviewer} may not review this item.")
        about = task.case, task.criterion, task.binding.outputs
        same = (r for r in desk.hearing.ledger.all(Review) if (r.case, r.criterion, r.binding.outputs) == about)
        speakers = {review.reviewer for review in same if review.id not in self._known}
        if self._reviewer in speakers:
            raise StaleError("You gave a verdict on this item somewhere else meanwhile.")
        if speakers and self.ruling:
            raise StaleError("Another verdict on this item came in meanwhile.")


def _stands(desk: OpenRun, task: Task) -> bool:
    if task.purpose is Purpose.ANCHOR:
        return any(task == planted for planted, _ in anchors(desk).values())
    return task == replace(desk.task(task.case, task.criterion), purpose=task.purpose, expected=task.expected)
