"""The result of `show`: one case with its answers, sources, findings and reviews."""

from dataclasses import dataclass, field
from typing import Any

from evalgate.model.result import Finding
from evalgate.model.verdict import CaseStatus
from evalgate.shared.sources import SourceView


@dataclass(frozen=True, slots=True)
class PassageView:
    """The part of a cited source to read beside a claim."""

    ref: str
    """As the answer wrote it."""
    source: str | None
    """Its id, or None where no such source is known."""
    quote: str | None = None
    before: str = ""
    marked: str = ""
    after: str = ""
    """These three are one stretch of the source, of which `marked` is to be highlighted."""
    match: str | None = None
    """`quote` if the answer quotes `marked`, or `closest` if that only shares the most words with the claim."""


@dataclass(frozen=True, slots=True)
class ClaimView:
    where: str
    """A finding about this claim has the same `where` in its evidence."""
    text: str
    cites: list[str]
    type: str | None = None
    passages: list[PassageView] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class TrialView:
    trial: int
    terminal: CaseStatus
    answer: str | None
    error: str | None
    claims: list[ClaimView]
    attempts: tuple[str, ...] = ()
    tool_calls: list[dict[str, Any]] | None = None
    latency_ms: float | None = None
    cost: float | None = None


@dataclass(frozen=True, slots=True)
class BaselineView:
    run: str
    terminal: CaseStatus | None
    """None where the baseline lacks the case."""
    diff: list[str]
    """Each line begins with `-` for the baseline, `+` for this run, a space for both, or `@`."""


@dataclass(frozen=True, slots=True)
class ReviewView:
    criterion: str
    reviewer: str
    verdict: str
    reason: str
    standing: str
    """`label`, `ruling`, `relabel`, `lapsed` or `override`."""


@dataclass(frozen=True, slots=True)
class JudgementView:
    criterion: str
    verdict: str
    reason: str
    passage: str


@dataclass(frozen=True, slots=True)
class EventView:
    action: str
    happened: str
    reviewer: str | None
    reason: str | None


@dataclass(frozen=True)
class CaseDetail:
    """Its four layers are `findings` with `applied`, `judgements`, `reviews` and `events`."""

    run: str
    id: str
    terminal: CaseStatus
    automatic_terminal: CaseStatus
    case: dict[str, Any]
    """As it was pinned."""
    findings: tuple[Finding, ...]
    """Of the rules, whatever reviewers said."""
    reviews: list[ReviewView]
    trials: list[TrialView]
    sources: list[SourceView]
    baseline: BaselineView | None
    applied: tuple[str, ...] = ()
    """The criteria that applied to it. One with no finding passed."""
    judgements: list[JudgementView] = field(default_factory=list)
    events: list[EventView] = field(default_factory=list)
    """What happened in real work to the answer of this id."""
