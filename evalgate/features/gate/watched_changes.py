"""Finds the watched files that have changed since a run. Those are the files that make up the system under test.

The base is the branch that a change would be merged into.
"""

import os
from collections.abc import Sequence
from pathlib import Path

from evalgate.features.gate.merge_base import BaseBranch
from evalgate.model.errors import InputError
from evalgate.model.run import is_hidden
from evalgate.store.git import Repository
from evalgate.store.merge_state import list_incoming_commits
from evalgate.store.runs import CHECKSUMS_FILE, StoredRun
from evalgate.store.watched import can_be_watched, hash_watched_files


def find_watched_changes(run: StoredRun, patterns: Sequence[str], base: BaseBranch | None) -> list[str]:
    """Return the watched files that were added, removed or edited. Raises InputError if a pattern matches nothing."""
    header = run.header
    if header.untracked is not None:
        current = hash_watched_files(run.workspace, patterns)
        return sorted({name for name, _ in current.items() ^ header.watched_with(current).items()})

    current = hash_watched_files(run.workspace, patterns, hidden=header.watched)
    changed = {name for name, _ in current.items() ^ header.watched.items()}
    return sorted(changed | (_find_hidden_changes_in_git(run, patterns, base) - header.watched.keys()))


def _find_hidden_changes_in_git(run: StoredRun, patterns: Sequence[str], base: BaseBranch | None) -> set[str]:
    """Return the hidden files that changed since the run was committed.

    This is for a run that does not know them: one that was made outside git, or by an evalgate that watched none.
    """
    if not patterns:
        return set()
    root = base.root if base else run.workspace.root
    try:
        repository = base.repository if base else Repository.containing(root)
    except InputError:
        return set()

    def from_top(name: str) -> str:
        return Path(os.path.relpath(root / name, repository.top)).as_posix()

    # The base is asked first, because in a shallow clone the oldest commit seems to have added every file.
    if base and run.header.name in base.workspace.run_names():
        tips = [base.commit]
    else:
        tips = ["HEAD", *list_incoming_commits(repository)]
    commit = repository.find_last_change(tips, from_top(f"runs/{run.header.name}/{CHECKSUMS_FILE}"))
    globs = [from_top(form) for pattern in patterns for form in (pattern, f"{pattern}/**")]
    pathspecs = [f":(glob){glob}" for glob in globs if Path(glob).parts[:1] != ("..",)]
    if not commit or not pathspecs:
        return set()
    paths = repository.list_changed_files(commit, bool(base and base.is_staged), *pathspecs)
    names = {Path(os.path.relpath(repository.top / path, root)).as_posix() for path in paths}
    return {name for name in names if is_hidden(name) and can_be_watched(name)}
