"""Finds the source that a citation refers to, by its id or by its position.

Sources come from three places: the *registry* (the workspace's list of source documents), the passages that a case
offers, and the passages that the system says it retrieved. Only the registry can give a source a status, dates or a
tenant. A source's text is the case's if the case gives one, or else the registry's, and the system's own only as a last
resort.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date

from evalgate.model.case import Case, Passage
from evalgate.model.output import Retrieved
from evalgate.model.source import Registry, Source

_MAX_POSITION_DIGITS = 6


@dataclass(frozen=True, slots=True)
class CitedSource:
    """A source that was found for a citation or a passage."""

    id: str
    texts: tuple[str, ...]
    """The source's text. There are several only when entries with this id conflict."""
    entries: tuple[Source, ...] = ()
    """The registry's entries for the case's day. A passage that is not in the registry has none."""


@dataclass(slots=True)
class SourceLookup:
    """Looks up the sources that one answer can cite."""

    registry: Registry
    case: Case
    retrieved: tuple[Retrieved, ...] | None
    """The passages that the system retrieved, or None if it did not say."""
    day: date
    """The day that decides which version of a source applies."""
    tool_results: Sequence[CitedSource] = ()
    """What tools returned before the answer was given. It cannot be cited, but a claim can rest on it."""
    _by_ref: dict[str, CitedSource | None] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        """Return whether there is no source at all that the answer could cite."""
        return not (self.registry.versions or self.case.sources or self.retrieved)

    def find(self, ref: str) -> CitedSource | None:
        """Return the source that a citation refers to, by id or else by position, or None if there is none."""
        if ref not in self._by_ref:
            self._by_ref[ref] = self.find_by_id(ref) or self._find_by_position(ref)
        return self._by_ref[ref]

    def find_by_id(self, source_id: str) -> CitedSource | None:
        """Return the source with this id, or None if no text is known for it."""
        entries = tuple(self.registry.entries_on(source_id, self.day))
        case_texts = _collect_texts(self.case.sources, source_id)
        if case_texts:
            return CitedSource(source_id, tuple(case_texts), entries)
        if entries:
            return CitedSource(source_id, tuple(dict.fromkeys(entry.text for entry in entries)), entries)
        chunks = _collect_texts(self.retrieved or (), source_id)
        return CitedSource(source_id, ("\n".join(chunks),)) if chunks else None

    def list_offered(self) -> list[CitedSource]:
        """Return, once each, the sources that the case offers and those that the system retrieved."""
        sources = [self.find_by_id(passage.id) for passage in self.case.sources]
        sources += [self._resolve(passage, position) for position, passage in enumerate(self.retrieved or (), 1)]
        return list({source.id: source for source in sources if source}.values())

    def list_retrieved_texts(self, source_id: str, refs: Sequence[str]) -> list[str]:
        """Return the retrieved passages of a source that some citations rest on, or none if any lacks its text.

        They are those at the cited positions, unless the source is also cited by its id or nothing is cited.
        """
        passages = {
            str(position): passage
            for position, passage in enumerate(self.retrieved or (), 1)
            if passage.id == source_id
        }
        at_positions = [passages[ref] for ref in refs if ref in passages and not self.find_by_id(ref)]
        cited = at_positions if at_positions and source_id not in refs else list(passages.values())
        texts = _collect_texts(cited, source_id)
        return texts if len(texts) == len(cited) else []

    def _find_by_position(self, ref: str) -> CitedSource | None:
        """Return the source for a citation such as `[2]`: the second retrieved passage, or else the case's second."""
        if not ref.isdecimal() or len(ref) > _MAX_POSITION_DIGITS:
            return None
        passages = self.case.sources if self.retrieved is None else self.retrieved
        position = int(ref)
        return self._resolve(passages[position - 1], position) if 1 <= position <= len(passages) else None

    def _resolve(self, passage: Passage | Retrieved, position: int) -> CitedSource | None:
        """Return the source for a passage. A retrieved one without an id is named for its position."""
        if passage.id is not None:
            return self.find_by_id(passage.id)
        return None if passage.text is None else CitedSource(f"retrieved[{position}]", (passage.text,))


def _collect_texts(passages: Iterable[Passage | Retrieved], source_id: str) -> list[str]:
    return [passage.text for passage in passages if passage.id == source_id and passage.text is not None]
