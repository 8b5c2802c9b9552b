"""Reads the items of an output's `retrieved` as chunks, in the shapes that bots and their frameworks return.

A *chunk* is a piece of a document that the system says it retrieved. Runs store each item as it was given, so the
shapes are told apart here, whenever an answer is checked.

>>> read_chunk(Retrieved(page_content="It takes 5 days.", metadata={"source": "kb/a.md"}), set())[:3]
(None, 'It takes 5 days.', ('kb/a.md',))
"""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from evalgate.model.output import Retrieved

_WRAPPER_KEYS = ("node", "kwargs", "document", "payload", "_source")
"""Keys under which a framework nests the chunk itself, as LlamaIndex does in `{node, score}`."""
_METADATA_KEYS = ("metadata", "meta", "extra_info", "text_resource")
_ID_KEYS = ("id", "id_", "node_id", "chunk_id")
_TEXT_KEYS = ("text", "page_content", "pageContent", "content", "chunk_text", "document")
_DOCUMENT_KEYS = (
    *("source", "file_path", "path", "file_name", "filename", "file", "source_id"),
    *("document_id", "doc_id", "ref_doc_id", "url"),
)
"""Keys that may name the chunk's document, the most exact first."""
_TITLE_KEYS = ("title", "url")
# An id that is a document's with the number of a chunk: `a.md#3`, `a.md:3` or `a.md_chunk_3`.
_NUMBERED_ID = re.compile(r"(.+?)(?:#.*|::?\d+|[_:-]{1,2}chunk[_-]?\d+)")
_CHINESE_PROSE = re.compile(r"[\u3001-\u9fff]{12}|[，。]")
_FILE_ENDING = re.compile(r"\.(?:md|txt|html?|pdf|docx?)(?:#\S*)?$", re.IGNORECASE)
_MAX_FILE_NAME_LENGTH = 120


class Chunk(NamedTuple):
    """What one item of `retrieved` says. None of it is trusted."""

    id: str | None
    text: str | None
    documents: tuple[str, ...] = ()
    """The names that it gives its document, such as a path or a URL."""
    titles: tuple[str, ...] = ()
    unknown_keys: tuple[str, ...] = ()
    """Its keys, if it seems to have a text under a key that is not known."""


def read_chunk(passage: Retrieved, known_ids: Container[str]) -> Chunk:
    """Return an item of `retrieved` as a chunk. A bare string is its text if it reads as prose and is no known id."""
    extra = passage.model_extra
    if not extra:
        if passage.id is None or passage.id in known_ids:
            return Chunk(passage.id, passage.text)
        if passage.text is None and _is_prose(passage.id):
            return Chunk(None, passage.id)
        return Chunk(passage.id, passage.text, _find_document_in_id(passage.id))

    layers = [extra, *_list_nested(extra, _WRAPPER_KEYS)]
    chunk_id = passage.id or next(_find_names(layers, _ID_KEYS), None)
    layers += [nested for layer in layers for nested in _list_nested(layer, _METADATA_KEYS)]
    text = passage.text
    if text is None:
        text = next((layer[key] for layer in layers for key in _TEXT_KEYS if isinstance(layer.get(key), str)), None)
    documents = tuple(dict.fromkeys(_find_names(layers, _DOCUMENT_KEYS))) or _find_document_in_id(chunk_id)
    titles = tuple(_find_names(layers, _TITLE_KEYS))
    is_unknown = text is None and (not (chunk_id or documents) or _holds_prose(extra))
    return Chunk(chunk_id, text, documents, titles, tuple(sorted(extra)) if is_unknown else ())


def _list_nested(layer: Mapping[str, Any], keys: Sequence[str]) -> list[Mapping[str, Any]]:
    return [layer[key] for key in keys if isinstance(layer.get(key), dict)]


def _find_names(layers: Sequence[Mapping[str, Any]], keys: Sequence[str]) -> Iterator[str]:
    """Yield each text or whole number under these keys, in the order of the keys."""
    for key in keys:
        for layer in layers:
            value = layer.get(key)
            if type(value) is int or (isinstance(value, str) and value.strip()):
                yield str(value).strip()


def _find_document_in_id(chunk_id: str | None) -> tuple[str, ...]:
    match = _NUMBERED_ID.fullmatch(chunk_id or "")
    return (match[1],) if match else ()


def _is_prose(text: str) -> bool:
    """Return whether a text is unlikely to be an id: it has four words, is a sentence of three, or is Chinese prose."""
    if len(text) <= _MAX_FILE_NAME_LENGTH and _FILE_ENDING.search(text):
        return False
    least_words = 3 if text.endswith((".", "!", "?")) else 4
    return len(text.split(maxsplit=least_words)) >= least_words or bool(_CHINESE_PROSE.search(text))


def _holds_prose(value: Any) -> bool:
    """Return whether a JSON value has prose anywhere but under the keys for titles and documents."""
    if isinstance(value, dict):
        return any(_holds_prose(item) for key, item in value.items() if key not in _TITLE_KEYS + _DOCUMENT_KEYS)
    if isinstance(value, list):
        return any(map(_holds_prose, value))
    return isinstance(value, str) and _is_prose(value)
