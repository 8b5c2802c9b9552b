"""Writes files atomically: to a temporary file beside the target, which is synced and then renamed into place.

After a crash or a full disk, a file has either its old content or all of its new content. On Linux the temporary
file has no name until it is complete, so that a kill during the writing leaves nothing behind.
"""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_GIT_ATTRIBUTES = b"# Evidence is hashed, so git must leave its line endings alone.\n* -text\n"
_BUFFER_SIZE = 256 * 1024
_OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def open_atomic(path: Path) -> Iterator[BinaryIO]:
    """Yield a file to write, which replaces `path` only if the block ends without an error. Folders are created."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with name_file_in_errors(path):
            unnamed = _open_unnamed(path.parent)
            with unnamed or temporary.open("xb", buffering=_BUFFER_SIZE) as file:
                yield file
                _sync(file)
                if unnamed:
                    _give_name(unnamed, temporary)
            rename_durably(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def name_file_in_errors(path: Path | str) -> Iterator[None]:
    """Add the path to an error such as "File too large" or "No space left on device", which comes without one."""
    try:
        yield
    except OSError as error:
        if error.errno in _OUT_OF_ROOM and not error.filename:
            error.filename = str(path)
        raise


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


def _open_unnamed(folder: Path) -> BinaryIO | None:
    """Open a file that has no name in the folder yet, or return None where the system has no such files."""
    if not hasattr(os, "O_TMPFILE"):
        return None
    with suppress(OSError), ExitStack() as cleanup:
        descriptor = os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666)
        cleanup.callback(os.close, descriptor)
        return Path(f"/proc/self/fd/{descriptor}").open("w+b", buffering=_BUFFER_SIZE)
    return None


def _give_name(unnamed: BinaryIO, path: Path) -> None:
    """Link an unnamed file at a path, or copy it there if the file system refuses the link."""
    try:
        # Python follows the link under /proc only if it is given a `src_dir_fd`, which an absolute path then ignores.
        os.link(f"/proc/self/fd/{unnamed.fileno()}", path, src_dir_fd=unnamed.fileno())
    except OSError:
        unnamed.seek(0)
        with path.open("xb") as copy:
            shutil.copyfileobj(unnamed, copy)
            _sync(copy)


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
