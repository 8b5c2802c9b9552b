"""Pins the text of each document in a file of its own, so that one edited document does not store the others again.

A run pins its sources as one file of JSON lines in `runs/_inputs/`. There, the line of a source that was extracted from
a document has `text_digest` in place of `text`. That digest names another pinned file, which holds the text.
"""

import re
from collections.abc import Iterable
from contextlib import suppress

from evalgate.model import canonical
from evalgate.model.json_parser import parse_json
from evalgate.model.source import Source
from evalgate.store import integrity
from evalgate.store.workspace import Workspace

_KEY = "text_digest"
_QUOTED_KEY = b'"text_digest"'


def to_pinned_line(source: Source) -> bytes:
    """Return a source's line in the pinned file of sources."""
    written = source.dump_written_keys()
    if source.extracted_from:
        written[_KEY] = canonical.digest(_to_text_line(written.pop("text")))
    return canonical.to_line(written)


def pin_texts(workspace: Workspace, sources: Iterable[Source]) -> None:
    """Store the text of each source that was extracted from a document, unless it is stored already."""
    for source in sources:
        if source.extracted_from:
            integrity.pin_input(workspace, [_to_text_line(source.text)])


def read_pinned_source(workspace: Workspace, line: bytes) -> Source:
    """Return the source for a pinned line, with its text. The text's file must have been checked against its hash."""
    written = parse_json(line)
    if _KEY in written:
        path = integrity.pinned_path(workspace, _require_digest(written.pop(_KEY)))
        written["text"] = parse_json(path.read_bytes())["text"]
    return Source.from_written(written)


def list_text_digests(workspace: Workspace, sources_digest: str) -> set[str]:
    """Return the digests of the texts that a pinned file of sources refers to. A missing file refers to none."""
    path = integrity.pinned_path(workspace, sources_digest)
    workspace.fetch(path)
    digests = set()
    with suppress(FileNotFoundError), path.open("rb") as file:
        for line in file:
            if _QUOTED_KEY in line:
                with suppress(ValueError, KeyError, TypeError):  # Opening the run reports a damaged line.
                    digests.add(_require_digest(parse_json(line)[_KEY]))
    return digests


def _require_digest(value: str) -> str:
    """Return a digest, or raise ValueError for any other text, which could name a file elsewhere."""
    if not re.fullmatch(r"sha256:[0-9a-f]{64}", value):
        raise ValueError("not a digest")
    return value


def _to_text_line(text: str) -> bytes:
    return canonical.to_line({"text": text})
