"""Lays out an evidence pack in a folder of its own, and zips it so that the same files give the same bytes."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from stat import S_IFDIR, S_IFREG
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from evalgate.store.hashed import sha256
from evalgate.store.runs import SUMS
from evalgate.store.workspace import Workspace
from evalgate.store.writing import replacing

_UNIX = 3


@contextmanager
def staging() -> Iterator[Workspace]:
    with TemporaryDirectory(prefix="evalgate-") as folder:
        yield Workspace(Path(folder).resolve())


def mark_as_workspace(pack: Workspace) -> None:
    for name in ("cases", "rulesets"):
        (pack.root / name).mkdir(exist_ok=True)


def copy(workspace: Workspace, paths: Iterable[Path], pack: Workspace) -> None:
    """Each file that exists, to the same place in the pack."""
    for path in paths:
        if path.is_file():
            copy_as(path, pack.root / path.relative_to(workspace.root))


def copy_as(path: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(path, target)


def digests(pack: Workspace) -> dict[str, str]:
    return {name: sha256(path) for name, path in _contents(pack) if path.is_file()}


def seal(pack: Workspace, output: Path) -> None:
    """No entry has a time, an owner or a mode of this machine's."""
    sums = "".join(f"{digest}  {name}\n" for name, digest in digests(pack).items())
    (pack.root / SUMS).write_bytes(sums.encode())
    with replacing(output) as file, ZipFile(file, "w") as archive:
        for name, path in _contents(pack):
            entry = ZipInfo(name + "/" * path.is_dir())
            entry.create_system = _UNIX
            entry.external_attr = (S_IFDIR | 0o755 if path.is_dir() else S_IFREG | 0o644) << 16
            if path.is_dir():
                archive.writestr(entry, b"")
                continue
            entry.compress_type, entry.file_size = ZIP_DEFLATED, path.stat().st_size
            with path.open("rb") as source, archive.open(entry, "w") as target:
                shutil.copyfileobj(source, target)


def _contents(pack: Workspace) -> list[tuple[str, Path]]:
    paths = (path for path in pack.root.rglob("*") if not path.is_relative_to(pack.cache))
    return sorted((path.relative_to(pack.root).as_posix(), path) for path in paths)
