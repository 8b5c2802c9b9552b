"""Finds the starter and example files that ship with evalgate, and adds files to a workspace for people to edit.

A set of files is a mapping from relative path to content.
"""

from collections.abc import Mapping
from pathlib import Path

from evalgate.model.errors import InputError, InputProblem
from evalgate.store.formats.entry import display_path
from evalgate.store.writing import write_file

_PACKAGE = Path(__file__).resolve().parent.parent
STARTER_FOLDER = _PACKAGE / "starter"
"""The folder of templates, such as those that `evalgate init` writes."""
EXAMPLES_FOLDER = _PACKAGE / "_examples" if (_PACKAGE / "_examples").is_dir() else _PACKAGE.parent
"""The example workspace: the wheel's copy of the repository's data folders, or in a checkout the repository itself."""


def read_files(root: Path, *patterns: str) -> dict[str, bytes]:
    """Return the files under `root` that match any of the glob patterns, in order of path."""
    paths = sorted(path for pattern in patterns for path in root.glob(pattern))
    files = (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def select_missing_files(root: Path, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return those of the files that do not exist under `root` yet."""
    return {name: content for name, content in files.items() if not (root / name).exists()}


def add_files(root: Path, files: Mapping[str, bytes]) -> list[str]:
    """Write the files under `root`, and return all their names.

    A file that is there with the same content is left alone. If anything else is in the way, this raises InputError
    and writes nothing.
    """
    if root.exists() and not root.is_dir():
        raise InputError(InputProblem("is not a folder. Name another.", display_path(root)))
    folders = dict.fromkeys(root / folder for name in files for folder in Path(name).parents)
    blocked = [folder for folder in folders if folder.exists() and not folder.is_dir()]
    if blocked:
        raise InputError(
            *(InputProblem("is a file, where a folder is needed. Move it.", display_path(path)) for path in blocked)
        )
    new_files = select_missing_files(root, files)
    conflicts = []
    for name, content in files.items():
        path = root / name
        if name not in new_files and (path.is_dir() or path.read_bytes() != content):
            conflicts.append(InputProblem("exists already. Move it, or use another folder.", display_path(path)))
    if conflicts:
        raise InputError(*conflicts)
    for name, content in new_files.items():
        write_file(root / name, [content])
    return list(files)
