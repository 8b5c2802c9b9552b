"""Finds the source that a citation means. The registry comes first, then the case, and the output last."""

from dataclasses import dataclass, field
from datetime import date

from evalgate.model.case import Case, Passage
from evalgate.model.output import Retrieved
from evalgate.model.source import Registry, Source


@dataclass(frozen=True, slots=True)
class Cited:
    id: str
    texts: tuple[str, ...]
    """More than one only when entries of the registry conflict."""
    entries: tuple[Source, ...] = ()
    """The registry's entries for the case's day. A passage that is in no registry has none, and so no authority."""


@dataclass(slots=True)
class Sources:
    """What one answer could cite."""

    registry: Registry
    case: Case
    retrieved: tuple[Retrieved, ...] | None
    day: date
    _found: dict[str, Cited | None] = field(default_factory=dict)

    @property
    def empty(self) -> bool:
        return not (self.registry.versions or self.case.sources or self.retrieved)

    def find(self, ref: str) -> Cited | None:
        """By id, or else by position."""
        if ref not in self._found:
            self._found[ref] = self.by_id(ref) or self._by_position(ref)
        return self._found[ref]

    def by_id(self, source_id: str) -> Cited | None:
        if not (self.case.sources or self.retrieved or source_id in self.registry.versions):
            return None
        entries = tuple(self.registry.on(source_id, self.day))
        texts = _texts(self.case.sources, source_id) or tuple(dict.fromkeys(entry.text for entry in entries))
        if not texts and (chunks := _texts(self.retrieved or (), source_id)):
            texts = ("\n".join(chunks),)
        return Cited(source_id, texts, entries) if texts else None

    def offered(self) -> list[Cited]:
        """The case's sources, and what was retrieved."""
        passages: list[Passage | Retrieved] = [*self.case.sources, *(self.retrieved or ())]
        found = (self._of(passage, n) for n, passage in enumerate(passages, 1 - len(self.case.sources)))
        return list({cited.id: cited for cited in found if cited}.values())

    def _by_position(self, ref: str) -> Cited | None:
        passages = self.case.sources if self.retrieved is None else self.retrieved
        if ref.isdecimal() and len(ref) < 7 and 1 <= int(ref) <= len(passages):
            return self._of(passages[int(ref) - 1], int(ref))
        return None

    def _of(self, passage: Passage | Retrieved, position: int) -> Cited | None:
        if passage.id is not None:
            return self.by_id(passage.id)
        return None if passage.text is None else Cited(f"retrieved[{position}]", (passage.text,))


def _texts(passages: tuple[Passage, ...] | tuple[Retrieved, ...], source_id: str) -> tuple[str, ...]:
    if not passages:
        return ()
    return tuple(passage.text for passage in passages if passage.id == source_id and passage.text is not None)
