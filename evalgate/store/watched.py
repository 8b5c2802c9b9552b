"""Hashes the files that make up the system under test, such as its prompts and code.

A ruleset names them with glob patterns under `watch`. A run stores their digests, so that the gate can tell when the
system has changed since. A hidden file, whose name or folder starts with a dot, counts if git tracks it or a pattern
spells out the dot. Any other is a cache, an editor's file or a local secret, which another checkout would lack.
"""

from collections.abc import Collection, Iterable, Sequence
from glob import glob, has_magic
from itertools import takewhile
from pathlib import Path

from evalgate.model.run import is_hidden
from evalgate.model.watch_error import UnmatchedWatchPatternError
from evalgate.store import git
from evalgate.store.integrity import digest_with_lf_endings
from evalgate.store.workspace import Workspace

_NEVER_WATCHED = ("runs/", "reviews/")
_FINDER_FILE = ".DS_Store"
_SECRETS_PREFIX = ".env"


def hash_watched_files(
    workspace: Workspace, patterns: Iterable[str], hidden: Collection[str] | None = None
) -> dict[str, str]:
    """Return the digest of each file that the patterns match, by path. A pattern that matches nothing is an error.

    `hidden` names the hidden files that count, in place of those that git tracks. CRLF counts as LF, so that a Windows
    checkout is the same system.
    """
    digests = {}
    for pattern in patterns:
        workspace.fetch(_fixed_part(workspace.root, pattern))
        names, hidden_names = _match_files(workspace.root, pattern)
        if hidden is not None:
            names += [name for name in hidden_names if name in hidden]
        elif workspace.is_snapshot:
            names += hidden_names
        else:
            names += _select_listed_by_git(workspace.root, pattern, hidden_names, untracked=False) or []
        if not names:
            message = f"the ruleset's `watch` pattern `{pattern}` matches no file. Correct it, or remove it."
            raise UnmatchedWatchPatternError(message, pattern=pattern)
        for name in names:
            digests[name] = digest_with_lf_endings(workspace.root / name)
    return dict(sorted(digests.items()))


def hash_untracked_hidden_files(workspace: Workspace, patterns: Sequence[str]) -> dict[str, str] | None:
    """Return the digest of each hidden file that would be watched after `git add --all`, or None if git cannot say.

    A `.env` file is left out, since a weak password could be guessed from its digest.
    """
    if not patterns:
        return None
    digests = {}
    for pattern in patterns:
        _, hidden_names = _match_files(workspace.root, pattern)
        untracked = _select_listed_by_git(workspace.root, pattern, hidden_names, untracked=True)
        if untracked is None:
            return None
        for name in untracked:
            if not Path(name).name.startswith(_SECRETS_PREFIX):
                digests[name] = digest_with_lf_endings(workspace.root / name)
    return dict(sorted(digests.items()))


def can_be_watched(name: str) -> bool:
    """Return whether a path in the workspace may be part of a system: it is no evidence, and no tool's by-product."""
    return not name.startswith(_NEVER_WATCHED) and "__pycache__" not in name and not name.endswith(_FINDER_FILE)


def _fixed_part(root: Path, pattern: str) -> Path:
    """Return the file or folder that a pattern names before its first wildcard."""
    return root.joinpath(*takewhile(lambda part: not has_magic(part), Path(pattern).parts))


def _match_files(root: Path, pattern: str) -> tuple[list[str], list[str]]:
    """Return the files that match, and apart from them the hidden ones that only a wildcard or a folder takes in."""
    names = _glob_files(root, pattern, include_hidden=True)
    if not any(map(is_hidden, names)):
        return list(names), []
    plain_names = _glob_files(root, pattern, include_hidden=False)
    return list(plain_names), list(names - plain_names)


def _glob_files(root: Path, pattern: str, include_hidden: bool) -> set[str]:
    """Return the relative paths of the files that match. A folder stands for all that is in it."""
    names: set[str] = set()
    for form in (pattern, f"{pattern}/**"):
        # Path.glob would not do: it cannot leave hidden files out, and refuses `..`.
        matches = glob(form, root_dir=root, recursive=True, include_hidden=include_hidden)  # noqa: PTH207
        names.update(Path(match).as_posix() for match in matches)
    return {name for name in names if can_be_watched(name) and (root / name).is_file()}


def _select_listed_by_git(root: Path, pattern: str, names: list[str], untracked: bool) -> list[str] | None:
    """Return those of a pattern's files that git tracks, or else that it neither tracks nor ignores.

    Return None if git cannot say.
    """
    if not names:
        return []
    folder = _fixed_part(root, pattern)
    listed = git.list_work_tree(folder.resolve(), untracked)
    if listed is None:
        return None
    return [name for name in names if (root / name).parent.resolve() / Path(name).name in listed]
