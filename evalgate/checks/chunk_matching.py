"""Tells whether a chunk's words are in a document, and which registered documents a chunk's names may mean.

The system's extractor is not evalgate's, so texts are compared *squashed*: without spacing, hyphens, letter case and
punctuation. What makes a number another one stays.

>>> has_words("Refunds take 5 days.", "RE-\\nFUNDS  take5 days")
True
>>> has_words("Refunds take 1.5 days.", "Refunds take 15 days.")
False
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import unquote

from evalgate.model.markup import markdown_to_text, split_front_matter
from evalgate.model.plain_text import to_plain_text
from evalgate.model.source import Registry

# Any character but a letter, a digit, a sign of a unit, or what stands between the digits of `1.5`, `5-7` or `9:30`.
_IGNORED = re.compile(r"[^\w%$€£¥₹.,:/-]|_|[.,:/-](?<!\d.)|[.,:/-](?!\d)")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|(?<=[.!?。！？])[ \t]*\n")
_MIN_PIECE_LENGTH = 20
"""A shorter piece of a chunk could stand anywhere in a document, so it must be a whole line of it."""
_MIN_SEARCHED_LENGTH = 12
"""A shorter text does not tell which document it is from."""
_ENOUGH_OF_A_PASSAGE = 100


def has_words(document: str, chunk: str) -> bool:
    """Return whether a chunk's words are in a document, in their order. The chunk may still have its markup.

    Another extractor may put a heading in front or leave a footer out, so each paragraph is also looked for alone.
    """
    return chunk in document or _has_squashed_words(document, chunk)


@lru_cache(maxsize=4096)
def _has_squashed_words(document: str, chunk: str) -> bool:
    squashed_document = _squash_document(document)
    if squash(chunk) in squashed_document:
        return True
    without_markup = _remove_markup(chunk)
    if not squash(without_markup):  # Words that are only in a comment or a script are not the document's.
        return False
    if squash(without_markup) in squashed_document:
        return True
    lines = _squash_lines(document)
    pieces = filter(None, map(squash, _PARAGRAPH_BREAK.split(without_markup)))
    return all(piece in lines or (len(piece) >= _MIN_PIECE_LENGTH and piece in squashed_document) for piece in pieces)


def holds_passage(chunk: str, passage: str) -> bool:
    """Return whether a chunk has a gold passage, or is cut off after at least half of it, or is a long part of it."""
    gold = squash(passage)
    if not gold:
        return False
    # Squashing joins neighbouring numbers, so the passage is first looked for as it is written.
    if re.search(rf"(?<!\d)(?<!\d[.,:/-]){re.escape(passage)}(?![.,:/-]?\d)", chunk):
        return True
    if _overlaps(_squash_document(chunk), gold):
        return True
    return _overlaps(squash(_remove_markup(chunk)), squash(_remove_markup(passage)) or gold)


def _overlaps(chunk: str, gold: str) -> bool:
    start = chunk.find(gold)
    while start >= 0:
        if not _splits_number(chunk, start) and not _splits_number(chunk, start + len(gold)):
            return True
        start = chunk.find(gold, start + 1)
    half = max((len(gold) + 1) // 2, _MIN_PIECE_LENGTH)
    if len(gold) <= half:
        return False
    if len(chunk) >= min(half, _ENOUGH_OF_A_PASSAGE) and chunk in gold:
        return True
    head = chunk.rfind(gold[:half])
    tail = chunk.find(gold[-half:])
    return (head >= 0 and gold.startswith(chunk[head:])) or (tail >= 0 and gold.endswith(chunk[: tail + half]))


def _splits_number(squashed: str, offset: int) -> bool:
    """Return whether a cut at this offset is inside a number, as that of "5 days" is in "25 days" and "2.5 days"."""
    around = squashed[offset - 1 : offset + 1] if offset else ""
    return len(around) == 2 and all(character.isdigit() or character in ".,:/-" for character in around)


def squash(text: str) -> str:
    """Return the letters and numbers of a text, in lower case."""
    plain = to_plain_text(text, keep_markup=True).casefold()
    # A full stop or a comma with a space after it ends a sentence or a phrase, even between two numbers.
    plain = re.sub(r"[.,:]\s|\n[ \t]*+-\s", "", plain)
    return _IGNORED.sub("", "".join(plain.split()))


_squash_document = lru_cache(maxsize=4096)(squash)


@lru_cache(maxsize=64)
def _squash_lines(document: str) -> frozenset[str]:
    return frozenset(map(squash, document.splitlines()))


def _remove_markup(chunk: str) -> str:
    _, _, body = split_front_matter(chunk.replace("\r\n", "\n").lstrip("\ufeff"))
    return markdown_to_text(body)


class DocumentIndex:
    """Finds a registry's sources by the path or the address of their document, or by some of their words."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._ids_by_locator: dict[str, set[str]] = {}
        self._ids_by_path: dict[tuple[str, ...], set[str]] = {}
        self._ids_by_end_of_path: dict[tuple[str, ...], set[str]] = {}
        self._ids_by_words: dict[str, list[str]] = {}
        self._squashed_texts: list[tuple[str, str]] = []
        for source_id, entries in registry.versions.items():
            for entry in entries:
                if entry.locator:
                    self._ids_by_locator.setdefault(entry.locator, set()).add(source_id)
                path = _split_path(entry.extracted_from or source_id)
                if path and "." in path[-1]:
                    self._ids_by_path.setdefault(path, set()).add(source_id)
                    for start in range(len(path)):
                        self._ids_by_end_of_path.setdefault(path[start:], set()).add(source_id)

    def find_by_names(self, names: Sequence[str]) -> list[str]:
        """Return the ids that the first name to fit any source may mean. One path may be the end of the other."""
        for name in names:
            if name in self._registry:
                return [name]
            path = _split_path(name)
            ids = self._ids_by_locator.get(name) or self._ids_by_path.get(path) or self._ids_by_end_of_path.get(path)
            for start in range(1, len(path)):
                ids = ids or self._ids_by_path.get(path[start:])
            if ids:
                return sorted(ids)
        return []

    def find_by_words(self, chunk: str) -> list[str]:
        """Return the ids of the sources of which some version has the whole chunk."""
        if chunk not in self._ids_by_words:
            if not self._squashed_texts:
                entries = (entry for versions in self._registry.versions.values() for entry in versions)
                self._squashed_texts = [(entry.id, squash(entry.text)) for entry in entries]
            forms = {form for form in map(squash, (chunk, _remove_markup(chunk))) if len(form) >= _MIN_SEARCHED_LENGTH}
            ids = {source_id for form in forms for source_id, text in self._squashed_texts if form in text}
            self._ids_by_words[chunk] = sorted(ids)
        return self._ids_by_words[chunk]


@lru_cache(maxsize=4)
def index_documents(registry: Registry) -> DocumentIndex:
    """Return the index of a registry, which is built once."""
    return DocumentIndex(registry)


def _split_path(name: str) -> tuple[str, ...]:
    """Return the parts of a path or a URL, without a fragment such as `#page=2`."""
    if "://" in name:
        name = unquote(name.partition("?")[0])
    name = re.sub(r"(\.\w+)#[^/]*$", r"\1", name)
    return tuple(part for part in re.split(r"[\\/]", name) if part not in ("", ".", ".."))
