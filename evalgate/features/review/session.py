"""Runs one reviewer's interactive session, in a terminal or a browser, and stores each verdict as it is given.

A session is a fixed list of tasks, each of which asks for a verdict on one criterion of one case. Other people may
change the workspace meanwhile, so each verdict is checked against the workspace as it is at that moment. `Authority`
says what each reviewer's roles permit.
"""

from dataclasses import replace
from typing import Any

from evalgate.features.review.importing import review_from_opinion
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.packets import PacketBuilder
from evalgate.features.review.recording import Task
from evalgate.features.review.signing import sign_records
from evalgate.features.review.tasks import build_anchors, build_handout
from evalgate.features.review.views.labels import SessionView
from evalgate.features.review.views.packet import Packet
from evalgate.model.errors import EvidenceError, InputError, InputProblem
from evalgate.model.labels import Opinion, Purpose, Review, Statement, Submission
from evalgate.store import scratch_runs

SESSION_OWNED_KEYS = {"case", "criterion", "reviewer", "adjudication", "item"}
"""The keys of an opinion that the session fills in, and that a reviewer cannot choose."""


class StaleReviewError(InputError):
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
            # Otherwise an `evalgate test` that ends during the review could delete this run.
            scratch_runs.keep(opened.workspace, opened.run.header.name)
        self._packets = PacketBuilder(opened, self._handout)
        self._reviewer = str(self._handout.reviewer)
        self._known_review_ids = {review.id for review in opened.context.log.all(Review)}
        """The reviews that existed when the session began, and those that it has stored."""
        self.size = len(self._handout.tasks)
        """How many tasks there are."""
        self.ruling = self._handout.ruling
        """Whether the reviewer acts as an adjudicator, who settles disagreements."""
        self.opinions: dict[int, Opinion] = {}
        """The latest stored opinion on each task, by index."""

    def packet(self, index: int) -> Packet:
        """Return what the reviewer reads for a task."""
        return self._packets.build(self._handout.tasks[index])

    def submit(self, index: int, fields: dict[str, Any]) -> None:
        """Store the reviewer's opinion on a task. `fields` holds its verdict, its reason and any optional keys.

        A second opinion on the same task is a correction, even if it returns to an earlier verdict. Raises
        StaleReviewError if the task has changed since the session began.
        """
        task = self._handout.tasks[index]
        opinion = self._parse_opinion(task, fields)
        try:
            self._opened = self._opened.reload()
        except (InputError, EvidenceError):  # Their messages name the run, which the reviewer must not learn.
            raise StaleReviewError(
                "The ruleset or the evidence can no longer be read: `evalgate gate` says why."
            ) from None
        opened = self._opened
        self._require_unchanged(opened, task)
        review = review_from_opinion(opened, opinion, task, opened.now)
        opened.store([review])
        self._known_review_ids.add(review.id)
        self.opinions[index] = opinion

    def view(self) -> SessionView:
        """Return the session's progress."""
        return SessionView(
            given=len(self.opinions),
            left=self.size - len(self.opinions),
            minutes=round(sum(opinion.minutes or 0 for opinion in self.opinions.values()), 2),
            disputed=self._handout.disputed,
            reviewer=self._reviewer,
            ruling=self.ruling,
            done=[index in self.opinions for index in range(self.size)],
        )

    def _parse_opinion(self, task: Task, fields: dict[str, Any]) -> Opinion:
        forbidden_keys = sorted(SESSION_OWNED_KEYS & fields.keys())
        if forbidden_keys:
            raise InputError(*(InputProblem("is set by the sitting. Remove it.", key=key) for key in forbidden_keys))
        session_fields = {
            "case": task.case,
            "criterion": task.criterion,
            "reviewer": self._reviewer,
            "adjudication": self.ruling,
        }
        opinion = Submission.model_validate(fields | session_fields)
        if self.ruling and not opinion.cause:
            raise InputError(InputProblem("is missing. A ruling says why the reviewers disagreed.", key="cause"))
        return opinion

    def _require_unchanged(self, opened: OpenRun, task: Task) -> None:
        """Raise StaleReviewError if the task, the reviewer's permission or a review that matters to them has changed.

        Someone else's new label does not matter to a reviewer, who would not have seen it. It does to an adjudicator,
        whose ruling would set it aside unread.
        """
        if opened.find_item_problem(task.case, task.criterion) or not _is_still_current(opened, task):
            raise StaleReviewError("The answer, its case, its sources or the rubric changed meanwhile.")
        authority = opened.context.authority
        role = authority.role_for(task.criterion, self.ruling)
        if authority.refusal_reason(self._reviewer, role, opened.results.cases[task.case], opened.context.day):
            raise StaleReviewError(f"By the ruleset as it is now, {self._reviewer} may not review this item.")
        new_authors = {
            review.reviewer
            for review in opened.context.log.all(Review)
            if _is_about_same_answer(review, task) and review.id not in self._known_review_ids
        }
        if self._reviewer in new_authors:
            raise StaleReviewError("You gave a verdict on this item somewhere else meanwhile.")
        if new_authors and self.ruling:
            raise StaleReviewError("Another verdict on this item came in meanwhile.")


def _require_signing_key(opened: OpenRun, reviewer: str) -> None:
    """Sign a throwaway statement, so that a missing key is reported before the first verdict is typed."""
    statement = Statement(**opened.statement_fields(reviewer, "A trial of the key."))
    list(sign_records([statement], opened.context.authority))


def _is_still_current(opened: OpenRun, task: Task) -> bool:
    """Return whether the workspace would still give this task, with the same answer, context and rubric."""
    if task.purpose is Purpose.ANCHOR:
        return any(task == anchor.task for anchor in build_anchors(opened).values())
    return task == replace(opened.build_task(task.case, task.criterion), purpose=task.purpose, expected=task.expected)


def _is_about_same_answer(review: Review, task: Task) -> bool:
    same_item = review.case == task.case and review.criterion == task.criterion
    return same_item and review.binding.outputs == task.binding.outputs
