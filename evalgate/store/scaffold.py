"""Adds files to a workspace for people to edit, and finds those that ship with evalgate."""

from collections.abc import Mapping
from pathlib import Path

from evalgate.model.errors import Fault, InputError
from evalgate.store.formats.entry import shown
from evalgate.store.writing import write_file

_PACKAGE = Path(__file__).resolve().parent.parent
STARTER = _PACKAGE / "starter"
EXAMPLES = _PACKAGE / "_examples" if (_PACKAGE / "_examples").is_dir() else _PACKAGE.parent
"""A workspace: the wheel's copy of the repository's data folders, or in a checkout the repository itself."""


def read_files(root: Path, *patterns: str) -> dict[str, bytes]:
    paths = sorted(path for pattern in patterns for path in root.glob(pattern) if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths if "__pycache__" not in path.parts}


def absent(root: Path, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {name: content for name, content in files.items() if not (root / name).exists()}


def add_files(root: Path, files: Mapping[str, bytes]) -> list[str]:
    """Writes nothing if a file would replace another."""
    if root.exists() and not root.is_dir():
        raise InputError(Fault("is not a folder. Name another.", shown(root)))
    folders = dict.fromkeys(root / folder for name in files for folder in Path(name).parents)
    if blocked := [folder for folder in folders if folder.exists() and not folder.is_dir()]:
        raise InputError(*(Fault("is a file, where a folder is needed. Move it.", shown(path)) for path in blocked))
    present = [name for name in files if (root / name).exists()]
    if taken := [name for name in present if (root / name).is_dir() or (root / name).read_bytes() != files[name]]:
        raise InputError(*(Fault("exists already. Move it, or use another folder.", shown(root / n)) for n in taken))
    for name, content in files.items():
        if name not in present:
            write_file(root / name, [content])
    return list(files)
