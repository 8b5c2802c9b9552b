"""Runs one reviewer's interactive session, in a terminal or a browser, and stores each verdict as it is given.

A session is a list of items, each of which asks for a verdict on one criterion of one case. Other people may change
the workspace meanwhile, so it is read again whenever an item is opened or a verdict is stored. An item keeps its index
whatever changes, and a verdict is stored only on the version of the item that the reviewer was shown.
"""

from dataclasses import replace
from typing import Any

from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.packets import PacketBuilder
from evalgate.features.review.recording import (
    Task,
    build_review,
    content_key,
    describe_missing_reason,
    pass_needs_reason,
)
from evalgate.features.review.selection import ALL_THAT_WAITS, Selection
from evalgate.features.review.session_items import ItemTracker, SessionItem
from evalgate.features.review.signing import sign_records
from evalgate.features.review.tasks import Handout, build_handout
from evalgate.features.review.views.labels import SessionView
from evalgate.features.review.views.packet import Packet
from evalgate.features.review.views.sitting import ItemEntry, ItemView
from evalgate.model.errors import EvidenceError, InputError, InputProblem
from evalgate.model.labels import Opinion, Review, Statement, Submission
from evalgate.model.roster import Label
from evalgate.model.verdict import format_count
from evalgate.shared import phrases
from evalgate.store import scratch_runs

SESSION_OWNED_KEYS = {"case", "criterion", "reviewer", "adjudication", "item"}
"""The keys of an opinion that the session fills in, and that a reviewer cannot choose."""


class StaleReviewError(InputError):
    """What the reviewer saw has changed since. To keep review blind, the message names no run or other reviewer."""


class ReviewSession:
    """One reviewer's items and the verdicts given so far. An item is addressed by its index, from 0.

    With `earlier`, the items on which the reviewer already has a verdict follow those that wait for them.
    """

    def __init__(
        self,
        opened: OpenRun,
        reviewer: str,
        role: str | None = None,
        adjudicate: bool = False,
        earlier: bool = False,
        selection: Selection = ALL_THAT_WAITS,
    ) -> None:
        self._opened = opened
        self._handout = build_handout(opened, reviewer, role, adjudicate, selection)
        self._selection = selection
        self._role = role
        self._reviewer = str(self._handout.reviewer)
        self.ruling = self._handout.ruling
        """Whether the reviewer acts as an adjudicator, who settles disagreements."""
        if self._handout.tasks:
            _require_signing_key(opened, self._reviewer)
        self._tracker = ItemTracker(opened, self._reviewer, self.ruling)
        self._items = [self._tracker.build_waiting_item(opened, task) for task in self._handout.tasks]
        if earlier:
            self._items += self._tracker.list_earlier_items(opened, self._handout.tasks)
        if self._handout.tasks:
            # Otherwise an `evalgate test` that ends during the review could delete this run.
            scratch_runs.keep(opened.workspace, opened.run.header.name)
        self._packet_builders: dict[str, PacketBuilder] = {}
        self._stored: dict[int, Review] = {}
        """The latest review that this session has stored on each item, by index."""

    @property
    def size(self) -> int:
        """Return how many items there are. It grows if a change to the ruleset makes more of them wait."""
        return len(self._items)

    @property
    def opinions(self) -> dict[int, Opinion]:
        """Return the reviewer's verdict on each item that has one, by index."""
        return {index: item.given for index, item in enumerate(self._items) if item.given}

    def packet(self, index: int) -> Packet:
        """Return what the reviewer reads for an item, as of the last time that the workspace was read."""
        item = self._items[index]
        if self._packet_key(item) not in self._packet_builders:
            # One builder reads the run once for many items. Earlier verdicts are left until one is looked at.
            group = [other for other in self._items if other.is_earlier == item.is_earlier and not other.refusal]
            builder = PacketBuilder(self._opened, replace(self._handout, tasks=[other.task for other in group]))
            self._packet_builders |= {self._packet_key(other): builder for other in group}
        return self._packet_builders[self._packet_key(item)].build(item.task)

    def open_item(self, index: int) -> ItemView:
        """Return an item as it is now, and take it as shown. Raises StaleReviewError if it has been withdrawn."""
        self.refresh(index)
        item = self._items[index]
        if item.refusal:
            raise StaleReviewError(item.refusal)
        packet = self.packet(index)
        item.seen_version = item.version
        given = None
        if item.given:
            given = item.given.model_dump(mode="json", include=Opinion.model_fields.keys() - SESSION_OWNED_KEYS)
            given["marks"] = " | ".join(item.given.marks) or None
        needs_reason_to_pass = pass_needs_reason(packet.severity, self.ruling)
        return ItemView(
            packet=packet,
            given=given,
            version=item.version,
            notices=self._list_notices(item),
            needs_reason=[verdict for verdict in Label if verdict is not Label.PASS or needs_reason_to_pass],
        )

    def submit(self, index: int, fields: dict[str, Any], seen: str | None = None) -> bool:
        """Store the reviewer's opinion on an item, and return False if just that opinion was on record already.

        `fields` holds its verdict, its reason and any optional keys. Another opinion on the same item is a correction.
        `seen` is the version of the item that it is about, by default the one that was last opened. Raises
        StaleReviewError if the item has changed since.
        """
        item = self._items[index]
        opinion = self._parse_opinion(item.task, fields)
        try:
            self.refresh(index)
            if item.refusal:
                raise StaleReviewError(item.refusal)
            review = self._build_review(item, opinion)
            if item.given and _repeats(review, item.given):
                item.seen_version = item.version
                return False
            if (seen or item.seen_version) != item.version:
                raise StaleReviewError(self._describe_change(item))
        except StaleReviewError as error:
            raise StaleReviewError(f"{error} This verdict was not stored.") from None
        self._opened.store([review])
        self._stored[index] = review
        item.change = None
        self._tracker.update(self._opened.with_records([review]), [item])
        item.seen_version = item.version
        return True

    def refresh(self, index: int | None = None) -> None:
        """Read the workspace again, and bring the items into line with it. Raises StaleReviewError if that fails.

        With `index`, new evidence is applied only to that item.
        """
        outdated = self._items if index is None else [self._items[index]]
        try:
            opened = self._opened.reload()
            if opened.results is not self._opened.results:
                self._renew_tasks(opened)
                outdated = self._items
            self._tracker.update(opened, outdated)
        except (InputError, EvidenceError):  # Their messages name the run, which the reviewer must not learn.
            raise StaleReviewError(
                "The ruleset or the evidence can no longer be read: `evalgate gate` says why."
            ) from None
        self._opened = opened

    def view(self) -> SessionView:
        """Return the session's progress. Earlier verdicts are no part of it, unless they were corrected."""
        asked = [index for index, item in enumerate(self._items) if not item.is_earlier]
        return SessionView(
            given=len(self._stored),
            left=sum(item.is_waiting for item in self._items),
            minutes=round(sum(review.minutes or 0 for review in self._stored.values()), 2),
            disputed=self._handout.disputed,
            reviewer=self._reviewer,
            ruling=self.ruling,
            done=[bool(item.given) for item in self._items[: max(asked, default=-1) + 1]],
        )

    def list_entries(self) -> list[ItemEntry]:
        """Return a line about each item, in order of index."""
        return [
            ItemEntry(
                key=item.key,
                case=item.task.case,
                criterion=item.task.criterion,
                verdict=item.given.verdict if item.given else None,
                earlier=item.is_earlier,
                lapsed=item.lapsed.verdict if item.lapsed else None,
                withdrawn=bool(item.refusal),
                note=item.note,
            )
            for item in self._items
        ]

    def _packet_key(self, item: SessionItem) -> str:
        """Return a text that changes whenever the item's packet does. An adjudicator's packet shows the reviews."""
        return item.version if self.ruling else item.task.token

    def _build_review(self, item: SessionItem, opinion: Opinion) -> Review:
        """Return the record of an opinion. Raises InputError if it lacks a reason that it needs."""
        opened = self._opened
        missing_reason = describe_missing_reason(opinion, opened.ruleset.severity(item.task.criterion))
        if missing_reason:
            raise InputError(InputProblem(missing_reason, key="reason"))
        header = opened.run.header
        letters = opened.find_letters(item.task)
        return build_review(
            opinion, item.task, item.panel, item.queue_reasons, header, opened.ruleset.digest, opened.now, letters
        )

    def _renew_tasks(self, opened: OpenRun) -> None:
        """Give each item its task under a changed ruleset or run, and add the items that wait because of the change."""
        self._handout = self._build_handout_again(opened)
        self._tracker = ItemTracker(opened, self._reviewer, self.ruling)
        self._packet_builders = {}
        for item in self._items:
            self._tracker.renew_task(opened, item)
        handed_out = {self._tracker.key_of(task): task for task in self._handout.tasks}
        for item in self._items:
            is_handed_out = handed_out.pop(item.key, None)
            if self.ruling and item.change and not is_handed_out:
                item.refusal = "The rubric or the case changed meanwhile, so the reviewers are asked again first."
        self._items += [self._tracker.build_waiting_item(opened, task) for task in handed_out.values()]

    def _build_handout_again(self, opened: OpenRun) -> Handout:
        """Return what waits for the reviewer now, which is nothing if they have left the roster or are away."""
        context = opened.context
        if context.authority.refusal_reason(self._reviewer, self._role, day=context.day):
            return replace(build_handout(opened), tasks=[], reviewer=self._reviewer, ruling=self.ruling)
        return build_handout(opened, self._reviewer, self._role, self.ruling, self._selection)

    def _list_notices(self, item: SessionItem) -> list[str]:
        notices = [item.change] if item.change else []
        if item.lapsed:
            lapsed = f"{item.lapsed.verdict}. {item.lapsed.reason}".strip()
            notices.append(f"Your verdict on this item no longer counts. It was {lapsed}")
        others = [other.task.case for other in self._items if other.lapsed and other.is_waiting and other is not item]
        if others:
            count = format_count(len(others), "verdict")
            cases = phrases.list_some(sorted(set(others)))
            notices.append(f"{count} of yours stopped counting after a change, and will be asked again: {cases}.")
        return notices

    def _describe_change(self, item: SessionItem) -> str:
        """Return why the item is no longer the version that the reviewer saw."""
        if item.change:
            return item.change
        if self.ruling:
            return "Another verdict on this item came in meanwhile."
        if item.given:
            return f"You gave a verdict on this item somewhere else meanwhile: {item.given.verdict}."
        return "This item changed meanwhile."

    def _parse_opinion(self, task: Task, fields: dict[str, Any]) -> Opinion:
        forbidden_keys = sorted(SESSION_OWNED_KEYS & fields.keys())
        if forbidden_keys:
            raise InputError(
                *(InputProblem("is set by the review session. Remove it.", key=key) for key in forbidden_keys)
            )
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


def _require_signing_key(opened: OpenRun, reviewer: str) -> None:
    """Sign a throwaway statement, so that a missing key is reported before the first verdict is typed."""
    statement = Statement(**opened.statement_fields(reviewer, "A trial of the key."))
    list(sign_records([statement], opened.context.authority))


def _repeats(review: Review, stored: Review) -> bool:
    """Return whether a new review would say and settle nothing more than the stored one. Its minutes may differ."""
    says_the_same = content_key(review.model_copy(update={"minutes": stored.minutes})) == content_key(stored)
    knows_no_more = set(review.despite) <= set(stored.despite) and review.labels == stored.labels
    return says_the_same and knows_no_more and review.supersedes == (stored.id,)
