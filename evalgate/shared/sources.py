"""Describes the sources that an answer cited or was offered, for `evalgate show`, reviews and reports.

The *registry* is the workspace's list of approved documents, with the status, dates and owner (*tenant*) of each. A
source that only a case or an answer gives is in no registry.
"""

from dataclasses import dataclass

from evalgate.checks.answer import Answer
from evalgate.checks.claims import WrongShapeError
from evalgate.checks.lookup import CitedSource
from evalgate.shared.phrases import truncate

LONGEST_TEXT = 20_000
"""How many characters of one answer or source are shown. The run's outputs.jsonl has the rest."""
UNREGISTERED = "not among the registered sources"


@dataclass(frozen=True, slots=True)
class SourceView:
    """One source, as it is shown beside an answer."""

    id: str
    text: str
    cited: bool
    standing: str
    """Its status and its limits in the registry, in words. This is for display only."""
    tenants: tuple[str, ...] = ()
    """The tenants that it belongs to. With none, any tenant may cite it."""


def describe_sources(answers: list[Answer]) -> list[SourceView]:
    """Describe the sources that the answers cite, and then the others that they were offered."""
    cited = {source.id: source for answer in answers for source in _list_cited_sources(answer)}
    offered = {source.id: source for answer in answers for source in answer.sources.list_offered()}
    return [
        SourceView(
            id=source.id,
            text=truncate("\n\n".join(source.texts), LONGEST_TEXT),
            cited=source.id in cited,
            standing=_describe_registry_entry(source),
            tenants=tuple(sorted({entry.tenant for entry in source.entries if entry.tenant})),
        )
        for source in (cited | offered).values()
    ]


def _list_cited_sources(answer: Answer) -> list[CitedSource]:
    """Return the known sources that an answer cites. An answer whose claims cannot be read cites none."""
    try:
        return [source for _, _, source in answer.citations() if source]
    except (WrongShapeError, TimeoutError):
        return []


def _describe_registry_entry(source: CitedSource) -> str:
    """Return what the registry says about a source, as in "approved, version 2, until 2026-12-31"."""
    if not source.entries:
        return UNREGISTERED
    if len(source.entries) > 1:
        return "entries in the registry conflict"
    entry = source.entries[0]
    details = {
        "version": entry.version,
        "from": entry.valid_from,
        "until": entry.valid_until,
        "superseded by": entry.superseded_by,
        "tenant": entry.tenant,
        "supports": "/".join(entry.supports) if "supports" in entry.model_fields_set else None,
    }
    details |= {key: "/".join(values) for key, values in entry.scope.items()}
    return ", ".join([entry.status or "no status", *(f"{name} {value}" for name, value in details.items() if value)])
