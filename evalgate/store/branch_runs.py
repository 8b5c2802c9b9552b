"""Finds the runs that a branch committed and then deleted or replaced, and opens them from git's history.

The gate's `reruns` condition reads them, so that a failed run cannot be hidden by one more commit. The base is the
commit that the branch would be merged into.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from evalgate.store.git import Addition, Repository, file_matches_blob
from evalgate.store.merge_state import list_incoming_commits
from evalgate.store.runs import CHECKSUMS_FILE
from evalgate.store.snapshot import open_snapshot
from evalgate.store.workspace import Workspace

# A run's seal from the top of the repository, such as `evals/runs/v1/SHA256SUMS`.
_SEAL_PATH = re.compile(rf"(?P<prefix>(?:.+/)?)runs/(?P<run>[a-z0-9][a-z0-9._-]*)/{CHECKSUMS_FILE}")
_PATHSPECS = (f":(glob)**/runs/*/{CHECKSUMS_FILE}", ":(glob)**/reviews/*/*.jsonl")


@dataclass(frozen=True)
class DeletedRun:
    """A run that only the branch's history holds."""

    repository: Repository
    name: str
    commit: str
    """The commit that added it."""
    prefix: str
    """The workspace's folder in that commit, such as "evals/", or "" for the top of the repository."""
    reviews: list[Addition]
    """The files that the branch ever committed under `reviews/` for it."""

    @contextmanager
    def open_workspace(self) -> Iterator[Workspace]:
        """Yield a temporary workspace that holds only this run, its inputs and its reviews."""
        folders = (f"{self.prefix}runs/{self.name}/", f"{self.prefix}runs/_inputs/")
        tree = {path: blob for path, blob in self.repository.read_tree(self.commit).items() if path.startswith(folders)}
        tree |= {review.path: review.blob for review in self.reviews}
        with open_snapshot(self.repository, tree, self.repository.top / self.prefix, f"{self.commit:.7}:") as workspace:
            yield workspace


def find_deleted_runs(
    repository: Repository, root: Path, base_commit: str, change: Workspace, base: Workspace
) -> list[DeletedRun]:
    """Return the runs that were committed since the base, and that neither the change nor the base holds.

    `root` is the workspace's folder in the work tree. Runs in a folder that is no longer a workspace count too, since
    this workspace may have moved from there.
    """
    additions = repository.list_additions(base_commit, ["HEAD", *list_incoming_commits(repository)], *_PATHSPECS)
    deleted_by_seal = {}
    for seal in additions:
        match = _SEAL_PATH.fullmatch(seal.path)
        if not match:
            continue
        prefix, name = match.groups()
        folder = repository.top / prefix
        is_of_another_workspace = folder != root and Workspace(folder).ruleset_files()
        if is_of_another_workspace or _holds(change, name, seal) or _holds(base, name, seal):
            continue
        reviews = [addition for addition in additions if addition.path.startswith(f"{prefix}reviews/{name}/")]
        deleted_by_seal[seal.blob.id] = DeletedRun(repository, name, seal.commit, prefix, reviews)
    return sorted(deleted_by_seal.values(), key=lambda run: run.name)


def _holds(workspace: Workspace, name: str, seal: Addition) -> bool:
    """Return whether the workspace has a run of this name with this very seal."""
    path = workspace.runs / name / CHECKSUMS_FILE
    workspace.fetch(path)
    return path.is_file() and file_matches_blob(path, seal.blob)
