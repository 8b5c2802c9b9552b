"""Finds the source that a citation refers to, by its id or by its position.

Sources come from three places: the *registry* (the workspace's list of source documents), the passages that a case
offers, and the *chunks* that the system says it retrieved. Only the registry can give a source a status, dates or a
tenant, which together are its *standing*. A chunk of a registered document stands for that document, and has its
standing only if its words are in it. A source's text is the case's if the case gives one, or else the registry's, and
the system's own only as a last resort.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from evalgate.checks.chunks import Chunk, read_chunk
from evalgate.model.case import Case, Passage
from evalgate.model.output import Retrieved
from evalgate.model.source import Registry, Source

_MAX_POSITION_DIGITS = 6
UNREADABLE = "cannot be looked up, because the system's `retrieved` passages are in a format that evalgate cannot read"
"""What a finding says of a citation for which `SourceLookup.is_unreadable` holds."""


@dataclass(frozen=True, slots=True)
class CitedSource:
    """A source that was found for a citation or a passage."""

    id: str
    texts: tuple[str, ...]
    """The source's text. There are several only when entries with this id conflict."""
    entries: tuple[Source, ...] = ()
    """The registry's entries for the case's day. A passage that is not in the registry has none."""
    is_misquoted: bool = False
    """Whether it was reached through a chunk whose words it does not have. Its entries then vouch for nothing."""
    other_ids: tuple[str, ...] = ()
    """The id of the chunk through which it was reached, and the names that the chunk gives its document."""

    def is_known_as(self, source_id: str) -> bool:
        """Return whether citing or retrieving this counts as citing or retrieving the source with that id."""
        return not self.is_misquoted and (source_id == self.id or source_id in self.other_ids)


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
    prompts: Sequence[str] = ()
    """What the user and the system prompt said before the answer, if it is in a conversation. It supports nothing."""
    _by_ref: dict[str, CitedSource | None] = field(default_factory=dict)
    _given: dict[str, CitedSource | None] = field(default_factory=dict)
    _chunks: list[Chunk] | None = None
    _by_position: dict[int, CitedSource | None] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        """Return whether there is no source at all that the answer could cite."""
        return not (self.registry.versions or self.case.sources or self.retrieved)

    @property
    def chunks(self) -> Sequence[Chunk]:
        """Return what was retrieved, best first."""
        if not self.retrieved:
            return ()
        if self._chunks is None:
            self._chunks = [read_chunk(passage, self) for passage in self.retrieved]
        return self._chunks

    def __contains__(self, source_id: object) -> bool:
        """Return whether the registry or the case knows a source by this id."""
        if source_id in self.registry or source_id in self.case.expect.cites:
            return True
        return any(passage.id == source_id for passage in self.case.sources)

    def find(self, ref: str) -> CitedSource | None:
        """Return the source that a citation refers to, by id or else by position, or None if there is none."""
        if ref not in self._by_ref:
            self._by_ref[ref] = self.find_by_id(ref) or self._find_by_position(ref)
        return self._by_ref[ref]

    def find_by_id(self, source_id: str) -> CitedSource | None:
        """Return the source with this id, or that of the chunks which have it or name it. None if no text is known."""
        source = self._find_given(source_id)
        if source or not self.retrieved:
            return source
        positions = [position for position, chunk in enumerate(self.chunks, 1) if chunk.id == source_id]
        if not positions and not source_id.isdecimal():
            positions = [position for position, chunk in enumerate(self.chunks, 1) if source_id in chunk.documents]
        sources = [source for source in map(self.find_retrieved, positions) if source]
        return _merge(source_id, sources) if sources else None

    def find_retrieved(self, position: int) -> CitedSource | None:
        """Return the source for the chunk at a position, counted from 1, or None if no text is known for it."""
        if position not in self._by_position:
            self._by_position[position] = self._resolve(self.chunks[position - 1], position)
        return self._by_position[position]

    def list_offered(self) -> list[CitedSource]:
        """Return, once each, the sources that the case offers and those that the system retrieved."""
        sources = [self.find_by_id(passage.id) for passage in self.case.sources]
        sources += map(self.find_retrieved, range(1, len(self.chunks) + 1))
        return list({source.id: source for source in sources if source}.values())

    def list_retrieved_texts(self, source_id: str, refs: Sequence[str]) -> list[str]:
        """Return the retrieved chunks of a source that some citations rest on, or none if any lacks its text.

        They are the cited chunks, unless the source is also cited by its own id or nothing is cited.
        """
        all_chunks = []
        cited_chunks = []
        for position, chunk in enumerate(self.chunks, 1):
            source = self.find_retrieved(position)
            if source and source.id == source_id:
                all_chunks.append(chunk)
                if chunk.id in refs or (str(position) in refs and not self.find_by_id(str(position))):
                    cited_chunks.append(chunk)
        chunks = cited_chunks if cited_chunks and source_id not in refs else all_chunks
        texts = [chunk.text for chunk in chunks if chunk.text is not None]
        return texts if len(texts) == len(chunks) else []

    def list_unknown_keys(self) -> tuple[str, ...]:
        """Return the keys of the first chunk that gives no source because its shape is not known, if there is one."""
        if not self.retrieved or not any(passage.model_extra for passage in self.retrieved):
            return ()
        for position, chunk in enumerate(self.chunks, 1):
            if chunk.unknown_keys and not self.find_retrieved(position):
                return chunk.unknown_keys
        return ()

    def is_unreadable(self, ref: str) -> bool:
        """Return whether a citation that finds no source may mean a chunk whose shape is not known."""
        for position, (chunk, passage) in enumerate(zip(self.chunks, self.retrieved or (), strict=True), 1):
            if not chunk.unknown_keys:
                continue
            if ref in (str(position), chunk.id) or (not ref.isdecimal() and ref in str(passage.model_extra)):
                return True
        return False

    def _find_given(self, source_id: str) -> CitedSource | None:
        """Return the source that the case or the registry has under this id."""
        if source_id not in self._given:
            self._given[source_id] = self._look_up_given(source_id)
        return self._given[source_id]

    def _look_up_given(self, source_id: str) -> CitedSource | None:
        entries = tuple(self.registry.entries_on(source_id, self.day))
        case_texts = _collect_texts(self.case.sources, source_id)
        if case_texts:
            return CitedSource(source_id, tuple(case_texts), entries)
        if entries:
            return CitedSource(source_id, tuple(dict.fromkeys(entry.text for entry in entries)), entries)
        return None

    def _find_by_position(self, ref: str) -> CitedSource | None:
        """Return the source for a citation such as `[2]`: the second retrieved chunk, or else the case's second."""
        if not ref.isdecimal() or len(ref) > _MAX_POSITION_DIGITS:
            return None
        position = int(ref)
        if self.retrieved is not None:
            return self.find_retrieved(position) if 1 <= position <= len(self.retrieved) else None
        return self.find_by_id(self.case.sources[position - 1].id) if 1 <= position <= len(self.case.sources) else None

    def _resolve(self, chunk: Chunk, position: int) -> CitedSource | None:
        """Return a chunk's document if that is known, or else the chunk itself, which may be named for its position."""
        other_ids = (chunk.id, *chunk.documents) if chunk.id else chunk.documents
        documents = self._find_documents(chunk)
        if not documents:
            if chunk.text is None:
                return None
            if chunk.id is None:
                return CitedSource(f"retrieved[{position}]", (chunk.text,), other_ids=other_ids)
            return CitedSource(chunk.id, ("\n".join(_collect_texts(self.chunks, chunk.id)),), other_ids=other_ids)

        quoted = [document for document in documents if _has_chunk(document, chunk)]
        source = _merge(f"retrieved[{position}]", quoted or documents)
        if len(quoted) > 1 and chunk.text:  # Its words are in several documents, and only they are sure to be meant.
            source = replace(source, texts=(chunk.text,))
        if quoted and other_ids == (source.id,):
            return source
        return replace(source, is_misquoted=not quoted, other_ids=other_ids)

    def _find_documents(self, chunk: Chunk) -> list[CitedSource]:
        """Return the known documents that a chunk may be from. One that names none is looked up by its words."""
        own = self._find_given(chunk.id) if chunk.id else None
        if own:
            return [own]
        if chunk.id and not chunk.documents:
            return []
        ids = [name for name in chunk.documents if self._find_given(name)][:1]
        if not ids and self.registry.versions:
            from evalgate.checks.chunk_matching import index_documents

            index = index_documents(self.registry)
            ids = index.find_by_names(chunk.documents) if chunk.documents else index.find_by_words(chunk.text or "")
        return [source for source in map(self._find_given, ids) if source]


def _has_chunk(document: CitedSource, chunk: Chunk) -> bool:
    """Return whether a document has a chunk's words. A chunk without a text only points at its document."""
    texts = (*document.texts, *(entry.text for entry in document.entries))
    if chunk.text is None or any(chunk.text in text for text in texts):
        return True
    from evalgate.checks.chunk_matching import has_words

    return any(has_words(text, chunk.text) for text in texts)


def _merge(name: str, sources: Sequence[CitedSource]) -> CitedSource:
    """Return one source for several that a name may mean. Different documents then count as entries that conflict."""
    first = sources[0]
    if len(sources) == 1:
        return first
    is_misquoted = any(source.is_misquoted for source in sources)
    other_ids = tuple(dict.fromkeys(other for source in sources for other in (source.id, *source.other_ids)))
    if all(source.id == first.id for source in sources):
        return replace(first, is_misquoted=is_misquoted, other_ids=other_ids)
    texts = tuple(dict.fromkeys(text for source in sources for text in source.texts))
    if not any(source.entries for source in sources):
        return CitedSource(name, ("\n".join(texts),), is_misquoted=is_misquoted, other_ids=other_ids)
    entries = tuple(entry for source in sources for entry in source.entries)
    # A chunk that is in no registry must not borrow the standing of another with the same id.
    is_misquoted = is_misquoted or not all(source.entries for source in sources)
    return CitedSource(name, texts, entries, is_misquoted, other_ids)


def _collect_texts(passages: Iterable[Passage | Chunk], source_id: str) -> list[str]:
    return [passage.text for passage in passages if passage.id == source_id and passage.text is not None]
