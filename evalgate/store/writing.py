"""Writes files atomically: to a temporary file beside the target, which is synced and then renamed into place.

After a crash or a full disk, a file has either its old content or all of its new content.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

_GIT_ATTRIBUTES = b"# Evidence is hashed, so git must leave its line endings alone.\n* -text\n"
_BUFFER_SIZE = 256 * 1024


@contextmanager
def open_atomic(path: Path) -> Iterator[BinaryIO]:
    """Yield a file to write, which replaces `path` only if the block ends without an error. Folders are created."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb", buffering=_BUFFER_SIZE) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        rename_durably(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def write_file(path: Path, chunks: Iterable[bytes]) -> None:
    """Write the chunks as the whole content of a file, atomically."""
    with open_atomic(path) as file:
        file.writelines(chunks)


def rename_durably(source: Path, target: Path) -> None:
    """Rename a file or folder, and sync its new parent so that the rename survives a power cut.

    Windows cannot sync a folder, and leaves that to its file system.
    """
    source.replace(target)
    if os.name == "posix":
        descriptor = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def prepare_evidence_folder(folder: Path) -> None:
    """Give a folder of hashed files a `.gitattributes` that keeps git from converting their line endings."""
    attributes_file = folder / ".gitattributes"
    if not attributes_file.exists():
        write_file(attributes_file, [_GIT_ATTRIBUTES])


def prepare_ignored_folder(folder: Path) -> None:
    """Give a folder a `.gitignore` that keeps all of it out of git."""
    ignore_file = folder / ".gitignore"
    if not ignore_file.exists():
        write_file(ignore_file, [b"*\n"])
