"""Defines the result of `show`: one case with its answers, sources, findings and reviews.

The reports show their cases from the same classes. The fields are the keys of the JSON output, in which `terminal` is
the name for a case's status. A criterion is one thing that an answer must get right, and is graded by checks, by people
or by a model (the judge). A trial is one attempt of the system at a case.
"""

from dataclasses import dataclass, field
from typing import Any

from evalgate.model.result import Finding
from evalgate.model.verdict import CaseStatus
from evalgate.shared.chat.lines import Chat
from evalgate.shared.chat.parting import Parting
from evalgate.shared.sources import SourceView


@dataclass(frozen=True, slots=True)
class PassageView:
    """The part of a cited source to read beside a claim.

    `before`, `marked` and `after` are consecutive pieces of the source's text, of which `marked` is highlighted.
    """

    ref: str
    """The citation as the answer wrote it."""
    source: str | None
    """The source's id, or None if no such source is known."""
    quote: str | None = None
    """The words that the answer says are in the source, if it quotes any."""
    before: str = ""
    marked: str = ""
    after: str = ""
    match: str | None = None
    """`quote` if the answer quotes `marked`, or `closest` if that only shares the most words with the claim."""


@dataclass(frozen=True, slots=True)
class ClaimView:
    """One statement in an answer, with the passages that it cites."""

    where: str
    """Its place in the answer. A finding about this claim has the same `where` in its evidence."""
    text: str
    cites: list[str]
    """Its citations, as the answer wrote them."""
    type: str | None = None
    """The kind of statement that the answer says it is, such as `fact`."""
    passages: list[PassageView] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class TrialView:
    """One attempt of the system at the case: either its answer, or the error that it gave in place of one."""

    trial: int
    """The trial's number, from 1."""
    terminal: CaseStatus
    """The trial's status before review."""
    answer: str | None
    error: str | None
    claims: list[ClaimView]
    attempts: tuple[str, ...] = ()
    """The errors of the earlier calls that were retried."""
    tool_calls: list[dict[str, Any]] | None = None
    latency_ms: float | None = None
    cost: float | None = None
    chat: Chat = ()
    """The conversation. It is empty if the trial is one question and one answer."""
    state: str | None = None
    """The state in which the system ended, as JSON."""
    first_token_ms: float | None = None
    """The time to the first piece of a streamed answer."""
    rendered: str | None = None
    """The answer as the product's interface showed it. Of a conversation, it has each turn that reports it."""


@dataclass(frozen=True, slots=True)
class BaselineView:
    """The case's status in the run that it is compared with, and how its answer has changed since."""

    run: str
    terminal: CaseStatus | None
    """None if the baseline lacks the case."""
    diff: list[str]
    """Each line begins with `-` for the baseline, `+` for this run, a space for both, or `@` for skipped lines."""
    partings: list[Parting] | None = None
    """Where the two conversations part. It is empty if they are the same, and None if neither is a conversation."""


@dataclass(frozen=True, slots=True)
class ReviewView:
    """One person's verdict on one criterion of the case, or an override that accepts its failure for a time."""

    criterion: str
    reviewer: str
    verdict: str
    """For an override, this says until when it lasts."""
    reason: str
    standing: str
    """The kind of entry: `label`, `ruling` (settles a disagreement), `relabel`, `lapsed` (void) or `override`.

    `earlier` is a rejection of another answer to the case, which no pass has settled.
    """


@dataclass(frozen=True, slots=True)
class JudgementView:
    """The verdict of the model that acts as judge, on one criterion of the case."""

    criterion: str
    verdict: str
    reason: str
    passage: str
    """The text that the judge quoted in support."""


@dataclass(frozen=True, slots=True)
class EventView:
    """Something that a person did with the answer in real work, such as accept or escalate it."""

    action: str
    happened: str
    """The time, in ISO 8601."""
    reviewer: str | None
    reason: str | None


@dataclass(frozen=True)
class CaseDetail:
    """Everything about one case of a run, including what the checks, the judge, reviewers and real work said of it."""

    run: str
    id: str
    terminal: CaseStatus
    """The status after review."""
    automatic_terminal: CaseStatus
    """The status that the checks alone gave."""
    case: dict[str, Any]
    """The case's definition, as it was when the run was made."""
    findings: tuple[Finding, ...]
    """What the checks found, whatever reviewers said later."""
    reviews: list[ReviewView]
    trials: list[TrialView]
    sources: list[SourceView]
    baseline: BaselineView | None
    """None if no baseline was asked for."""
    applied: tuple[str, ...] = ()
    """The criteria that applied to the case. One with no finding passed."""
    judgements: list[JudgementView] = field(default_factory=list)
    events: list[EventView] = field(default_factory=list)
    """What happened in real work to the answer of this id."""
    provisional: list[str] = field(default_factory=list)
    """The criteria that only a provisional judge has cleared."""
