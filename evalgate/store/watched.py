"""Hashes the files that make up the system under test."""

from collections.abc import Iterable
from glob import glob, has_magic
from itertools import takewhile
from pathlib import Path

from evalgate.model.watch_error import UnmatchedWatchPatternError
from evalgate.store.hashed import digest_of
from evalgate.store.workspace import Workspace

_NEVER_WATCHED = ("runs/", "reviews/")


def watched_files(workspace: Workspace, patterns: Iterable[str]) -> dict[str, str]:
    """Each file's digest by its path. CRLF counts as LF, so that a Windows checkout is the same system."""
    digests = {}
    for pattern in patterns:
        workspace.fetch(workspace.root.joinpath(*takewhile(lambda part: not has_magic(part), Path(pattern).parts)))
        if not (names := _matches(workspace.root, pattern)):
            raise UnmatchedWatchPatternError(
                f"the ruleset's `watch` pattern `{pattern}` matches no file. Mend it, or remove it.", pattern=pattern
            )
        for name in names:
            with (workspace.root / name).open("rb") as file:
                digests[name] = digest_of(line.replace(b"\r\n", b"\n") for line in file)
    return dict(sorted(digests.items()))


def _matches(root: Path, pattern: str) -> list[str]:
    """A folder stands for all that is in it. Path.glob would not do: it takes hidden files, and refuses `..`."""
    found = glob(pattern, root_dir=root, recursive=True) + glob(f"{pattern}/**", root_dir=root, recursive=True)  # noqa: PTH207
    names = {Path(name).as_posix() for name in found if (root / name).is_file() and "__pycache__" not in name}
    return [name for name in names if not name.startswith(_NEVER_WATCHED)]
