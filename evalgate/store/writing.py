"""The one way in which evalgate writes a file: beside its place, synced, and then renamed into it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

_ATTRIBUTES = b"# Evidence is hashed, so git must leave its line endings alone.\n* -text\n"


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """All that is written appears at `path` at once, or nothing does."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb", buffering=1 << 18) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        move(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def write_file(path: Path, chunks: Iterable[bytes]) -> None:
    with replacing(path) as file:
        file.writelines(chunks)


def move(source: Path, target: Path) -> None:
    """Renames, and makes the rename last. Windows cannot sync a folder, and leaves that to its file system."""
    source.replace(target)
    if os.name == "posix":
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def prepare_evidence_folder(folder: Path) -> None:
    if not (attributes := folder / ".gitattributes").exists():
        write_file(attributes, [_ATTRIBUTES])


def prepare_cache_folder(folder: Path) -> None:
    if not (ignore := folder / ".gitignore").exists():
        write_file(ignore, [b"*\n"])
