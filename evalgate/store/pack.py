"""Builds an evidence pack: a ZIP of the files from which someone else can recompute a release's verdict.

The files are first gathered in a temporary folder that is laid out as a workspace, called `pack` here. The same files
always give the same ZIP, byte for byte.
"""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from stat import S_IFDIR, S_IFREG
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from evalgate.store.integrity import file_sha256
from evalgate.store.runs import CHECKSUMS_FILE
from evalgate.store.workspace import Workspace
from evalgate.store.writing import open_atomic

_UNIX = 3
"""ZIP's code for the system that made an entry."""


@contextmanager
def open_staging_workspace() -> Iterator[Workspace]:
    """Yield an empty temporary workspace in which to gather a pack."""
    with TemporaryDirectory(prefix="evalgate-") as folder:
        yield Workspace(Path(folder).resolve())


def mark_as_workspace(pack: Workspace) -> None:
    """Create the two folders by which evalgate recognises a workspace, so that commands work in the unzipped pack."""
    for name in ("cases", "rulesets"):
        (pack.root / name).mkdir(exist_ok=True)


def copy_into_pack(workspace: Workspace, paths: Iterable[Path], pack: Workspace) -> None:
    """Copy each of the workspace's files that exists to the same place in the pack."""
    for path in paths:
        if path.is_file():
            copy_file(path, pack.root / path.relative_to(workspace.root))


def copy_file(path: Path, target: Path) -> None:
    """Copy one file, creating the target's folder if needed."""
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(path, target)


def hash_pack_files(pack: Workspace) -> dict[str, str]:
    """Return the SHA-256 of each file in the pack, by its relative path."""
    return {name: file_sha256(path) for name, path in _list_contents(pack) if path.is_file()}


def write_pack_zip(pack: Workspace, output: Path) -> None:
    """Add a SHA256SUMS to the pack, and zip it to `output`. No time, owner or mode comes from this machine."""
    checksums = "".join(f"{digest}  {name}\n" for name, digest in hash_pack_files(pack).items())
    (pack.root / CHECKSUMS_FILE).write_bytes(checksums.encode())
    with open_atomic(output) as file, ZipFile(file, "w") as archive:
        for name, path in _list_contents(pack):
            if path.is_dir():
                archive.writestr(_make_zip_entry(f"{name}/", S_IFDIR | 0o755), b"")
                continue
            entry = _make_zip_entry(name, S_IFREG | 0o644)
            entry.compress_type = ZIP_DEFLATED
            entry.file_size = path.stat().st_size
            with path.open("rb") as source, archive.open(entry, "w") as target:
                shutil.copyfileobj(source, target)


def _make_zip_entry(name: str, mode: int) -> ZipInfo:
    entry = ZipInfo(name)
    entry.create_system = _UNIX
    entry.external_attr = mode << 16  # ZIP keeps a Unix mode in the upper 16 bits.
    return entry


def _list_contents(pack: Workspace) -> list[tuple[str, Path]]:
    """Return the relative name and the path of every file and folder but the cache, in order of name."""
    paths = (path for path in pack.root.rglob("*") if not path.is_relative_to(pack.cache))
    return sorted((path.relative_to(pack.root).as_posix(), path) for path in paths)
