"""Selects the sources that an answer is allowed to rest on."""

from dataclasses import dataclass

from evalgate.checks.answer import Answer
from evalgate.checks.claims import Unreadable
from evalgate.checks.library.source import Scope, Tenant, currency
from evalgate.checks.lookup import Cited
from evalgate.model.result import Status
from evalgate.model.source import Source, SourceStatus


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A source that an answer may rest on."""

    id: str
    text: str


def available_sources(answer: Answer) -> list[Cited]:
    try:
        cited = [source for _, _, source in answer.citations() if source]
    except (Unreadable, TimeoutError):
        cited = []
    return list({source.id: source for source in (*answer.sources.offered(), *cited)}.values())


def eligible(answer: Answer) -> tuple[Excerpt, ...]:
    allowed = (
        source for source in available_sources(answer) if not any(_barred(entry, answer) for entry in source.entries)
    )
    return tuple(Excerpt(source.id, text) for source in allowed for text in source.texts if text.strip())


def _barred(entry: Source, answer: Answer) -> bool:
    """The registry says that this case may not rest on it."""
    in_force = currency(entry, answer.sources.registry, answer.sources.day)
    seen = (in_force, Scope().judge(entry, answer), Tenant().judge(entry, answer))
    return entry.status is SourceStatus.DRAFT or any(each.status is Status.FAIL for each in seen)
