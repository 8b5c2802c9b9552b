"""Runs one reviewer's interactive session, in a terminal or a browser, and stores each verdict as it is given.

A session is a fixed list of tasks, each of which asks for a verdict on one criterion of one case. Other people may
change the workspace meanwhile, so each verdict is checked against the workspace as it is at that moment.
"""

from dataclasses import replace
from typing import Any

from evalgate.features.review.importing import review_from_opinion
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.packets import Packets
from evalgate.features.review.recording import Task
from evalgate.features.review.signing import signatures
from evalgate.features.review.tasks import build_anchors, build_handout
from evalgate.features.review.views.labels import SessionView
from evalgate.features.review.views.packet import Packet
from evalgate.model.errors import EvidenceError, Fault, InputError
from evalgate.model.labels import Opinion, Purpose, Review, Statement, Submission

SETTLED = {"case", "criterion", "reviewer", "adjudication", "item"}
"""The keys of an opinion that the session fills in, and that a reviewer cannot choose."""


class StaleError(InputError):
    """What the reviewer saw has changed since. To keep review blind, the message names no run or other reviewer."""

    def __init__(self, change: str) -> None:
        super().__init__(f"{change} This verdict was not stored. Start the review again to see what is open now.")


class ReviewSession:
    """One reviewer's tasks and the verdicts given so far. A task is addressed by its index, from 0."""

    def __init__(self, opened: OpenRun, reviewer: str, role: str | None = None, adjudicate: bool = False) -> None:
        self._opened = opened
        self._handout = build_handout(opened, reviewer, role, adjudicate)
        if self._handout.tasks:
            _require_signing_key(opened, reviewer)
        self._packets = Packets(opened, self._handout)
        self._reviewer = str(self._handout.reviewer)
        self._known_review_ids = {review.id for review in opened.hearing.ledger.all(Review)}
        """The reviews that existed when the session began, and those that it has stored."""
        self.size = len(self._handout.tasks)
        """How many tasks there are."""
        self.ruling = self._handout.ruling
        """Whether the reviewer acts as an adjudicator, who settles disagreements."""
        self.given: dict[int, Opinion] = {}
        """The latest stored opinion on each task, by index."""

    def packet(self, index: int) -> Packet:
        """Return what the reviewer reads for a task."""
        return self._packets.of(self._handout.tasks[index])

    def give(self, index: int, fields: dict[str, Any]) -> None:
        """Store the reviewer's opinion on a task. `fields` holds its verdict, its reason and any optional keys.

        A second opinion on the same task is a correction, even if it returns to an earlier verdict. Raises StaleError
        if the task has changed since the session began.
        """
        task = self._handout.tasks[index]
        opinion = self._parse_opinion(task, fields)
        try:
            self._opened = self._opened.reload()
        except (InputError, EvidenceError):  # Their messages name the run, which the reviewer must not learn.
            raise StaleError("The ruleset or the evidence can no longer be read: `evalgate gate` says why.") from None
        opened = self._opened
        self._require_unchanged(opened, task)
        review = review_from_opinion(opened, opinion, task, opened.now)
        opened.store([review])
        self._known_review_ids.add(review.id)
        self.given[index] = opinion

    def view(self) -> SessionView:
        """Return the session's progress."""
        return SessionView(
            given=len(self.given),
            left=self.size - len(self.given),
            minutes=round(sum(opinion.minutes or 0 for opinion in self.given.values()), 2),
            disputed=self._handout.disputed,
            reviewer=self._reviewer,
            ruling=self.ruling,
            done=[index in self.given for index in range(self.size)],
        )

    def _parse_opinion(self, task: Task, fields: dict[str, Any]) -> Opinion:
        forbidden_keys = sorted(SETTLED & fields.keys())
        if forbidden_keys:
            raise InputError(*(Fault("is set by the sitting. Remove it.", key=key) for key in forbidden_keys))
        session_fields = {
            "case": task.case,
            "criterion": task.criterion,
            "reviewer": self._reviewer,
            "adjudication": self.ruling,
        }
        opinion = Submission.model_validate(fields | session_fields)
        if self.ruling and not opinion.cause:
            raise InputError(Fault("is missing. A ruling says why the reviewers disagreed.", key="cause"))
        return opinion

    def _require_unchanged(self, opened: OpenRun, task: Task) -> None:
        """Raise StaleError if the task, the reviewer's permission or a review that matters to them has changed.

        Someone else's new label does not matter to a reviewer, who would not have seen it. It does to an adjudicator,
        whose ruling would set it aside unread.
        """
        if opened.no_such_item(task.case, task.criterion) or not _is_still_current(opened, task):
            raise StaleError("The answer, its case, its sources or the rubric changed meanwhile.")
        authority = opened.hearing.authority
        role = authority.role_for(task.criterion, self.ruling)
        if authority.refusal(self._reviewer, role, opened.standing.cases[task.case], opened.hearing.day):
            raise StaleError(f"By the ruleset as it is now, {self._reviewer} may not review this item.")
        new_authors = {
            review.reviewer
            for review in opened.hearing.ledger.all(Review)
            if _is_about_same_answer(review, task) and review.id not in self._known_review_ids
        }
        if self._reviewer in new_authors:
            raise StaleError("You gave a verdict on this item somewhere else meanwhile.")
        if new_authors and self.ruling:
            raise StaleError("Another verdict on this item came in meanwhile.")


def _require_signing_key(opened: OpenRun, reviewer: str) -> None:
    """Sign a throwaway statement, so that a missing key is reported before the first verdict is typed."""
    statement = Statement(**opened.heading(reviewer, "A trial of the key."))
    list(signatures([statement], opened.hearing.authority))


def _is_still_current(opened: OpenRun, task: Task) -> bool:
    """Return whether the workspace would still give this task, with the same answer, context and rubric."""
    if task.purpose is Purpose.ANCHOR:
        return any(task == anchor.task for anchor in build_anchors(opened).values())
    return task == replace(opened.task(task.case, task.criterion), purpose=task.purpose, expected=task.expected)


def _is_about_same_answer(review: Review, task: Task) -> bool:
    same_item = review.case == task.case and review.criterion == task.criterion
    return same_item and review.binding.outputs == task.binding.outputs
