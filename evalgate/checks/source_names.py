"""Recognises the names by which a plain-text answer refers to its sources.

A model seldom copies an id exactly. It writes `kb-1` or `KB-1.pdf` for `KB-1`, or gives the source's title, address or
file name. Such a name counts only if it fits exactly one source.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from evalgate.checks.lookup import SourceLookup
from evalgate.model.source import Registry

# What makes no difference to a name: a leading article, a file's ending, quotation marks and emphasis.
_IGNORED = re.compile(r"^(?:the|our) |\.(?:pdf|md|txt|html?|docx?)$|[*\"“”《》]|/$")
# A space, hyphen or underscore, unless it keeps two numbers apart as in `KB-1-2`.
_SEPARATOR = re.compile(r"[\s_‐‑–-](?:(?<!\d.)|(?!\d))", re.DOTALL)
_NUMBER = re.compile(r"\d+")


class _NameIndex(NamedTuple):
    ids_by_name: dict[str, set[str]]
    id_shapes: set[str]
    """Each id that has both letters and digits, with `#` for its numbers: `kb#`."""
    has_titles: bool


class SourceNames:
    """The names of the sources that one answer can cite. They are indexed only once a name is no exact id."""

    def __init__(self, sources: SourceLookup) -> None:
        self._sources = sources
        self._cached_indexes: tuple[_NameIndex, ...] = ()

    def is_id(self, name: str) -> bool:
        """Return whether a name is exactly the id of a known source."""
        return self._sources.find_by_id(name) is not None

    def resolve(self, name: str) -> str | None:
        """Return the ref of the one source that a name means, or None. The answer's own passages come first."""
        if self.is_id(name):
            return name
        folded = _fold(name)
        if len(folded) < 2 or folded.isdecimal():  # `[a]` labels an item, and `[1]` is a position.
            return None
        for index in self._indexes:
            ids = index.ids_by_name.get(folded)
            if ids:
                return next(iter(ids)) if len(ids) == 1 else None
        return None

    def resembles_id(self, name: str) -> bool:
        """Return whether a name is built like a known id, as `KB-9` is like `KB-1`."""
        shape = _NUMBER.sub("#", _fold(name))
        return "#" in shape and any(shape in index.id_shapes for index in self._indexes)

    @property
    def has_titles(self) -> bool:
        """Return whether any source has a title or an address, against which an unknown one could be checked."""
        return any(index.has_titles for index in self._indexes)

    @property
    def _indexes(self) -> tuple[_NameIndex, ...]:
        if not self._cached_indexes:
            self._cached_indexes = (
                _build_index(self._list_passages()),
                _index_registry(self._sources.registry),
                _index_file_names(chunk.documents[0] for chunk in self._sources.chunks if chunk.documents),
                _index_registered_file_names(self._sources.registry),
            )
        return self._cached_indexes

    def _list_passages(self) -> Iterator[tuple[str, list[object]]]:
        """Yield the ref and the other names of each passage that was offered or retrieved."""
        for offered in self._sources.case.sources:
            yield offered.id, [offered.title]
        chunks = self._sources.chunks
        for position, chunk in enumerate(chunks, 1):
            ref = chunk.id or str(position)
            siblings = [other for other in chunks if other.documents[:1] == chunk.documents[:1]]
            if chunk.documents and len(siblings) > 1 and all(other.titles == chunk.titles for other in siblings):
                yield ref, []
                yield chunk.documents[0], list(chunk.titles)  # A title that all its chunks share means the document.
            else:
                yield ref, list(chunk.titles)


def _index_file_names(paths: Iterable[str]) -> _NameIndex:
    """Index documents by the name of their file alone, as `refunds.md` for `kb/refunds.md`."""
    ids_by_name: dict[str, set[str]] = {}
    for path in paths:
        file_name = path.replace("\\", "/").rpartition("/")[2]
        if "." in file_name:
            ids_by_name.setdefault(_fold(file_name), set()).add(path)
    return _NameIndex(ids_by_name, id_shapes=set(), has_titles=False)


@lru_cache(maxsize=4)
def _index_registered_file_names(registry: Registry) -> _NameIndex:
    return _index_file_names(registry.versions)


@lru_cache(maxsize=4)
def _index_registry(registry: Registry) -> _NameIndex:
    entries = (entry for versions in registry.versions.values() for entry in versions)
    return _build_index((entry.id, [entry.title, entry.locator]) for entry in entries)


def _build_index(sources: Iterable[tuple[str, list[object]]]) -> _NameIndex:
    ids_by_name: dict[str, set[str]] = {}
    shapes = set()
    has_titles = False
    for source_id, other_names in sources:
        titles = [name for name in other_names if isinstance(name, str)]
        has_titles = has_titles or bool(titles)
        folded_id = _fold(source_id)
        for name in (folded_id, *map(_fold, titles)):
            ids_by_name.setdefault(name, set()).add(source_id)
        if any(map(str.isalpha, source_id)):
            shapes.add(_NUMBER.sub("#", folded_id))
    return _NameIndex(ids_by_name, shapes, has_titles)


def _fold(name: str) -> str:
    return _SEPARATOR.sub("", _IGNORED.sub("", name.strip().casefold()))
