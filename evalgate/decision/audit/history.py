"""Holds a suite's history in the small form that an audit needs: what each layer said of each answer, and when.

The layers are the rules, the judge, human review and outcomes in real work, in that order. An *item* is one criterion
of one distinct answer, under one wording of the criterion. An answer that ten runs repeat is therefore counted once.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from evalgate.decision.audit.period import Period
from evalgate.decision.labels.consensus import rubric_digest
from evalgate.decision.work_log import AnswerHistory
from evalgate.model.causes import Gap
from evalgate.model.labels import DisagreementCause
from evalgate.model.roster import Label
from evalgate.model.ruleset import BUILT_IN_CRITERIA, Ruleset


class Layer(StrEnum):
    """The layers that grade an answer, from the first to the last."""

    RULES = "rules"
    JUDGE = "judge"
    REVIEW = "review"
    OUTCOMES = "outcomes"


class AnswerKey(NamedTuple):
    """Identifies one distinct answer to one case."""

    case: str
    digest: str


class Decision(NamedTuple):
    """The verdict with which people closed an item."""

    verdict: Label
    day: date
    run: str
    """The run in which it was given."""


@dataclass(frozen=True, slots=True)
class Item:
    """What the rules, the judge and people said about one criterion of one answer."""

    answer: AnswerKey
    criterion: str
    rubric: str
    """The digest of the criterion's rubric and checks."""
    run: str
    """The first run that gave the answer."""
    days: tuple[date, ...]
    """The day of each run that gave it."""
    labels: tuple[str, ...]
    """The case's groups, each as `key=value`."""
    checks: dict[str, Label]
    """What each check that applied said. One that was skipped or broke said `unknown`."""
    judge: Label | None = None
    votes: tuple[Label, ...] = ()
    """Each reviewer's label, in order of their ids, before any ruling."""
    voted: date | None = None
    """The day of the latest of those labels."""
    decision: Decision | None = None
    ruled: bool = False
    """Whether an adjudicator ruled on it."""
    causes: tuple[DisagreementCause, ...] = ()
    """Why the reviewers disagreed, as far as rulings say."""
    overridden: date | None = None
    """The day on which an owner first overrode a rule's failure."""
    sampled: bool = False
    """Whether some run drew it for a spot check."""

    @property
    def verdict(self) -> Label | None:
        """Return the verdict of people, or None if they have not closed the item."""
        return self.decision.verdict if self.decision else None

    def said_by(self, layer: Layer) -> Label | None:
        """Return what one layer said, or None if it did not look. Its worst label counts."""
        said = {Layer.RULES: self.checks.values(), Layer.JUDGE: [self.judge], Layer.REVIEW: self.votes}.get(layer, ())
        return next((label for label in (Label.FAIL, Label.UNKNOWN, Label.PASS) if label in said), None)

    def was_given_in(self, period: Period) -> bool:
        """Return whether a run of the period gave this answer."""
        return any(day in period for day in self.days)

    def merged_with(self, later: "Item") -> "Item":
        """Return one item for this and a later sighting of it. What people said is kept, from whichever has it."""
        has_later_review = later.decision or (later.votes and not self.decision)
        reviewed = later if has_later_review else self
        return replace(
            reviewed,
            run=self.run,
            days=tuple(sorted({*self.days, *later.days})),
            checks=reviewed.checks or self.checks,
            judge=reviewed.judge or later.judge or self.judge,
            overridden=self.overridden or later.overridden,
            sampled=self.sampled or later.sampled,
        )


class QueuedItem(NamedTuple):
    """When one criterion of one case entered a run's review queue, and when it was closed."""

    since: date
    closed: date | None


@dataclass(frozen=True)
class Definitions:
    """What a suite's files said at one time, as far as a change in them bears on sampling."""

    ruleset: Ruleset
    cases: int
    scopes: dict[str, int]
    """The number of cases with each `key=value` in their scope."""
    sources: dict[str, str]
    """A digest of each source's text, and of the terms on which it may be used."""
    used_sources: frozenset[str]
    """The ids of the sources that a case names or an answer cites."""


@dataclass(frozen=True)
class AuditedRun:
    """One run, as far as an audit needs it besides its items."""

    name: str
    day: date
    partial: bool
    synthetic: bool
    definitions: Definitions
    queue: dict[tuple[str, str], QueuedItem]
    """By case id and criterion."""
    excluded: int
    """The number of cases that no layer graded, for a missing output or an error."""


@dataclass(frozen=True, slots=True)
class Escape:
    """A bad answer that reached real work. The fields are JSON keys."""

    name: str
    """The incident's name, or the document and the answer of an event."""
    kind: str
    """`incident`, `critical` or `major_rework`."""
    day: date
    run: str
    case: str | None
    """The case that had this very answer. None means that no test saw it."""
    criteria: tuple[str, ...]
    """The criteria that are now known to fail it."""
    missed_by: dict[Layer, tuple[str | None, ...]]
    """The layers that passed it, each with the criteria on which it should not have. None is an unknown criterion."""
    gap: Gap | None = None


@dataclass
class History:
    """Everything that is known of one suite on the day of the audit."""

    suite: str
    today: Definitions
    """The suite's current files."""
    runs: list[AuditedRun] = field(default_factory=list)
    """Oldest first."""
    items: dict[tuple[AnswerKey, str, str, bool], Item] = field(default_factory=dict)
    """By answer, criterion, rubric, and whether a check failed."""
    escapes: list[Escape] = field(default_factory=list)
    real_answers: list[AnswerHistory] = field(default_factory=list)
    """The answers that people worked with, from the outcome events of all runs."""
    rejections: list[tuple[str, date]] = field(default_factory=list)
    """The criterion and day of each `fail` that nobody overruled, even if its run is gone or it no longer counts."""
    unreadable_runs: list[str] = field(default_factory=list)

    def add_items(self, items: Iterable[Item]) -> None:
        """Add the items of a run. Runs must be added in the order of time.

        The same words can pass in one run and fail in the next, as when the interface breaks or a source expires. Those
        are two items, and what people said before the change is no verdict on the second.
        """
        for found in items:
            item = found
            has_failed = Label.FAIL in item.checks.values()
            key = (item.answer, item.criterion, item.rubric, has_failed)
            other = self.items.get((item.answer, item.criterion, item.rubric, not has_failed))
            if other and item.decision and item.decision == other.decision and item.decision.day < item.days[0]:
                item = replace(item, votes=(), voted=None, decision=None, ruled=False, causes=())
            self.items[key] = self.items[key].merged_with(item) if key in self.items else item

    @cached_property
    def items_by_criterion(self) -> dict[str, list[Item]]:
        """Return all items, with today's criteria first and in the ruleset's order. Call it after the last run."""
        grouped: dict[str, list[Item]] = {name: [] for name in (*self.today.ruleset.criteria, *BUILT_IN_CRITERIA)}
        for item in self.items.values():
            grouped.setdefault(item.criterion, []).append(item)
        return grouped

    def current_items(self, criterion: str) -> list[Item]:
        """Return the items that were graded under the criterion's current rubric and checks."""
        rubric = rubric_digest(self.today.ruleset, criterion)
        return [item for item in self.items_by_criterion[criterion] if item.rubric == rubric]
