"""Hashes the files that make up the system under test, such as its prompts and code.

A ruleset names them with glob patterns under `watch`. A run stores their digests, so that the gate can tell when the
system has changed since.
"""

from collections.abc import Iterable
from glob import glob, has_magic
from itertools import takewhile
from pathlib import Path

from evalgate.model.watch_error import UnmatchedWatchPatternError
from evalgate.store.integrity import digest_with_lf_endings
from evalgate.store.workspace import Workspace

_NEVER_WATCHED = ("runs/", "reviews/")


def hash_watched_files(workspace: Workspace, patterns: Iterable[str]) -> dict[str, str]:
    """Return the digest of each file that the patterns match, by path. A pattern that matches nothing is an error.

    CRLF counts as LF, so that a Windows checkout is the same system.
    """
    digests = {}
    for pattern in patterns:
        parts_before_wildcard = takewhile(lambda part: not has_magic(part), Path(pattern).parts)
        workspace.fetch(workspace.root.joinpath(*parts_before_wildcard))
        names = _match_files(workspace.root, pattern)
        if not names:
            message = f"the ruleset's `watch` pattern `{pattern}` matches no file. Mend it, or remove it."
            raise UnmatchedWatchPatternError(message, pattern=pattern)
        for name in names:
            digests[name] = digest_with_lf_endings(workspace.root / name)
    return dict(sorted(digests.items()))


def _match_files(root: Path, pattern: str) -> list[str]:
    """Return the relative paths of the files that match. A folder stands for all that is in it."""
    # Path.glob would not do: it takes hidden files, and refuses `..`.
    matches = glob(pattern, root_dir=root, recursive=True)  # noqa: PTH207
    matches += glob(f"{pattern}/**", root_dir=root, recursive=True)  # noqa: PTH207
    names = {Path(name).as_posix() for name in matches if (root / name).is_file() and "__pycache__" not in name}
    return [name for name in names if not name.startswith(_NEVER_WATCHED)]
