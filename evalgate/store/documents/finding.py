"""Finds the files that the patterns under a source's `files` match, without leaving the workspace's repository.

The standard `glob` would follow a symbolic link anywhere, so the folders are walked here.
"""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from glob import has_magic
from itertools import takewhile
from pathlib import Path, PurePosixPath

from evalgate.model.errors import InputError
from evalgate.store.files import list_visible
from evalgate.store.formats.entry import display_path
from evalgate.store.git import Repository
from evalgate.store.workspace import Workspace

_ALTERNATIVES = re.compile(r"\{([^{}]*,[^{}]*)\}")


def find_files(workspace: Workspace, folder: Path, pattern: str) -> set[Path]:
    """Return the files that a pattern matches from a folder. Hidden files are left out.

    Raises InputError if the pattern, or a link on its way, leads out of the repository.
    """
    alternatives = _ALTERNATIVES.search(pattern)
    if alternatives:
        before, after = pattern[: alternatives.start()], pattern[alternatives.end() :]
        choices = alternatives[1].split(",")
        return {path for choice in choices for path in find_files(workspace, folder, before + choice.strip() + after)}

    written = PurePosixPath(pattern.replace("\\", "/").replace("\0", ""))
    if written.is_absolute():
        raise InputError(f"`{pattern}` is an absolute path, which a clone would lack. Write it relative to this file.")
    fixed_parts = list(takewhile(lambda part: not has_magic(part), written.parts))
    start = Path(os.path.normpath(folder.joinpath(*fixed_parts)))
    _require_inside_repository(workspace, start, pattern)
    workspace.fetch(start)
    wildcard_parts = written.parts[len(fixed_parts) :]
    if not wildcard_parts and start.is_file():
        return {start}
    return set(_walk(workspace, start, wildcard_parts or ("**",), (start.resolve(),)))


def _walk(workspace: Workspace, folder: Path, parts: Sequence[str], ancestors: tuple[Path, ...]) -> Iterator[Path]:
    """Yield the files under a folder that match the parts of a pattern. `ancestors` keeps links from looping."""
    part, *rest = parts
    is_recursive = part == "**"
    if is_recursive:
        yield from _walk(workspace, folder, rest or ["*"], ancestors)
    for path in list_visible(folder):
        if not fnmatchcase(path.name.lower(), part.lower()):
            continue
        enters_folders = is_recursive or bool(rest)
        if path.is_dir() != enters_folders:
            continue
        if path.is_symlink():
            _require_inside_repository(workspace, path, display_path(path))
        if not enters_folders:
            yield path
        elif path.resolve() not in ancestors:
            yield from _walk(workspace, path, parts if is_recursive else rest, (*ancestors, path.resolve()))


def _require_inside_repository(workspace: Workspace, path: Path, name: str) -> None:
    """Raise InputError for a path whose text must not be stored with runs, since git cannot vouch for it."""
    resolved = Path(os.path.realpath(path))
    if not resolved.is_relative_to(workspace.root) and not resolved.is_relative_to(_find_top(workspace)):
        raise InputError(f"`{name}` leads out of the workspace and its git repository. Copy the documents in.")


def _find_top(workspace: Workspace) -> Path:
    """Return the top folder of the workspace's repository, or the workspace's own folder if it is in none."""
    if workspace.snapshot_top:
        return workspace.snapshot_top
    try:
        return Repository.containing(workspace.root).top
    except InputError:
        return workspace.root
