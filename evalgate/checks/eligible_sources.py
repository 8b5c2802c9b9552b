"""Selects the sources that an answer is allowed to rest on, for a model judge or a reviewer to compare it with.

The registry, the workspace's list of source documents, can rule a source out for a case: because it is a draft, is not
in force on the case's day, is outside the case's scope, or belongs to another tenant (customer).
"""

from dataclasses import dataclass

from evalgate.checks.answer import Answer
from evalgate.checks.claims import WrongShapeError
from evalgate.checks.library.source import Scope, Tenant, check_in_force
from evalgate.checks.lookup import CitedSource
from evalgate.model.result import Status
from evalgate.model.source import Source, SourceStatus


@dataclass(frozen=True, slots=True)
class SourceText:
    """The id and text of a source that an answer may rest on."""

    id: str
    text: str


def find_available_sources(answer: Answer) -> list[CitedSource]:
    """Return, once each, the sources that the case offers, that the system retrieved, and that the answer cites."""
    try:
        cited = [source for _, _, source in answer.citations() if source]
    except (WrongShapeError, TimeoutError):
        cited = []
    by_id = {source.id: source for source in (*answer.sources.list_offered(), *cited)}
    return list(by_id.values())


def find_eligible_sources(answer: Answer) -> tuple[SourceText, ...]:
    """Return the texts of the available sources that the registry does not rule out, and of the tools' results."""
    excerpts = []
    for source in find_available_sources(answer):
        if not any(_is_ruled_out(entry, answer) for entry in source.entries):
            excerpts += [SourceText(source.id, text) for text in source.texts if text.strip()]
    excerpts += [SourceText(result.id, text) for result in answer.sources.tool_results for text in result.texts if text]
    return tuple(excerpts)


def _is_ruled_out(entry: Source, answer: Answer) -> bool:
    """Return whether a registry entry says for certain that this answer's case may not rest on the source."""
    observations = (
        check_in_force(entry, answer.sources.registry, answer.sources.day),
        Scope().inspect_entry(entry, answer),
        Tenant().inspect_entry(entry, answer),
    )
    return entry.status is SourceStatus.DRAFT or any(observation.status is Status.FAIL for observation in observations)
