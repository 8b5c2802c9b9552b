"""Describes the sources that an answer cited or was offered, for display."""

from collections.abc import Iterator
from dataclasses import dataclass

from evalgate.checks.answer import Answer
from evalgate.checks.claims import Unreadable
from evalgate.checks.lookup import Cited
from evalgate.shared.phrases import cut

LONGEST_TEXT = 20_000
"""How many characters of one answer or source are shown. The run's outputs.jsonl has the rest."""
UNREGISTERED = "in no registry"


@dataclass(frozen=True, slots=True)
class SourceView:
    id: str
    text: str
    cited: bool
    standing: str
    """Its status and limits in the registry, in words."""
    tenants: tuple[str, ...] = ()
    """Whose it is. With none, any tenant may cite it."""


def sources_of(answers: list[Answer]) -> list[SourceView]:
    cited = {source.id: source for answer in answers for source in _cited(answer)}
    offered = {source.id: source for answer in answers for source in answer.sources.offered()}
    return [
        SourceView(s.id, cut("\n\n".join(s.texts), LONGEST_TEXT), s.id in cited, _standing(s), _tenants(s))
        for s in (cited | offered).values()
    ]


def _cited(answer: Answer) -> Iterator[Cited]:
    try:
        yield from (cited for _, _, cited in answer.citations() if cited)
    except (Unreadable, TimeoutError):
        return


def _tenants(source: Cited) -> tuple[str, ...]:
    return tuple(sorted({entry.tenant for entry in source.entries if entry.tenant}))


def _standing(source: Cited) -> str:
    if len(source.entries) != 1:
        return "entries in the registry conflict" if source.entries else UNREGISTERED
    entry = source.entries[0]
    facts = {
        "version": entry.version,
        "from": entry.valid_from,
        "until": entry.valid_until,
        "superseded by": entry.superseded_by,
        "tenant": entry.tenant,
        "supports": "/".join(entry.supports) if "supports" in entry.model_fields_set else None,
    } | {key: "/".join(values) for key, values in entry.scope.items()}
    return ", ".join([entry.status or "no status", *(f"{name} {value}" for name, value in facts.items() if value)])
