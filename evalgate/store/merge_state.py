"""Reads and keeps what git knows of a merge that is not yet committed."""

import os
import re
from pathlib import Path

from evalgate.store.git import Repository
from evalgate.store.writing import write_file

_COMMIT_ID = "[0-9a-f]{40}(?:[0-9a-f]{24})?"
# `git merge` gives its hooks a variable of this name for each commit that it merges.
_MERGED_COMMIT_VARIABLE = re.compile(f"GITHEAD_({_COMMIT_ID})")
# A line of MERGE_HEAD, or the line of SQUASH_MSG that starts the log of one squashed commit.
_COMMIT_LINE = re.compile(f"^(?:commit )?({_COMMIT_ID})$", re.MULTILINE)


def list_incoming_commits(repository: Repository) -> list[str]:
    """Return the commits that a merge or a squash is bringing in. The list is empty if there is neither."""
    commits = _list_commits_given_to_hook()
    paths = repository.run_git("rev-parse", "--git-path", "MERGE_HEAD", "--git-path", "SQUASH_MSG") or ""
    for name in paths.split("\n"):
        path = repository.top / name
        if path.is_file():
            commits += _COMMIT_LINE.findall(path.read_text(encoding="utf-8", errors="replace"))
    return commits


def mark_merge_in_progress(repository: Repository) -> None:
    """Write MERGE_HEAD from inside a `pre-merge-commit` hook, as git itself does once the hook has ended.

    If git is killed before that, as by `git merge | head`, the merge stays staged and would pass for an ordinary
    commit. The script that `evalgate hook install` writes does the same.
    """
    commits = _list_commits_given_to_hook()
    git_folder = repository.run_git("rev-parse", "--absolute-git-dir")
    if commits and git_folder:
        write_file(Path(git_folder, "MERGE_HEAD"), [f"{commit}\n".encode() for commit in commits])
        write_file(Path(git_folder, "MERGE_MODE"), [b"no-ff"])


def _list_commits_given_to_hook() -> list[str]:
    """Return the commits that `git merge` is merging. It writes MERGE_HEAD only after its hook has run."""
    matches = map(_MERGED_COMMIT_VARIABLE.fullmatch, os.environ)
    return [match[1] for match in matches if match]
