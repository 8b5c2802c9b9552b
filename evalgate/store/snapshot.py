"""Presents a git commit, or the index, as a workspace in a temporary folder.

The gate uses this to judge what is committed and not what happens to be on disk. Stored runs can be large, so most
files are copied out of git only when `Workspace.fetch` asks for them.
"""

import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from evalgate.model.errors import InputError
from evalgate.store.formats.entry import label_folder
from evalgate.store.git import SYMLINK_MODE, Repository, Tree
from evalgate.store.workspace import Workspace
from evalgate.store.writing import name_file_in_errors


@contextmanager
def open_snapshot(repository: Repository, tree: Tree, root: Path, label: str) -> Iterator[Workspace]:
    """Yield the workspace as `tree` has it, with its definitions, run headers and `release.yaml` already copied out.

    `root` is the workspace's folder in the work tree. Messages name a file of the snapshot as `label` and its path.
    """
    with TemporaryDirectory(prefix="evalgate-") as folder:
        checkout = _LazyCheckout(repository, tree, Path(folder).resolve())
        copied_root = checkout.top / root.relative_to(repository.top)
        workspace = Workspace(copied_root, checkout.fetch, is_snapshot=True, snapshot_top=checkout.top)
        with label_folder(workspace.root, label), label_folder(checkout.top, f"{label}/"):
            checkout.fetch(*(workspace.root / name for name in ("cases", "rulesets", "sources")))
            run_files = checkout.names_needed_for(workspace.runs)
            checkout.copy_out(name for name in run_files if name.endswith(("/run.json", "/release.yaml")))
            yield workspace


class _LazyCheckout:
    """Copies the files of a git tree into the folder `top` on demand, each once. A name is a file's path in git."""

    def __init__(self, repository: Repository, tree: Tree, top: Path) -> None:
        self.top = top
        self._repository = repository
        self._sorted_names = sorted(tree)
        self._not_yet_copied = dict(tree)

    def fetch(self, *paths: Path) -> None:
        """Copy out each file, or everything in each folder."""
        self.copy_out(name for path in paths for name in self.names_needed_for(path))

    def names_needed_for(self, path: Path) -> list[str]:
        """Return the names at and under a path, and those of its parents, since a parent may be a symbolic link."""
        path = Path(os.path.normpath(path))
        if not path.is_relative_to(self.top):
            return []
        if path == self.top:
            return self._sorted_names
        name = path.relative_to(self.top).as_posix()
        parents = [parent.as_posix() for parent in Path(name).parents]
        prefix = f"{name}/"
        names_from_prefix = islice(self._sorted_names, bisect_left(self._sorted_names, prefix), None)
        return [*parents, name, *takewhile(lambda other: other.startswith(prefix), names_from_prefix)]

    def copy_out(self, names: Iterable[str]) -> None:
        """Write those of the named files that the tree has and the folder lacks, and whatever they link to."""
        blobs = {}
        for name in names:
            if name in self._not_yet_copied:
                blobs[name] = self._not_yet_copied.pop(name)
        if not blobs:
            return
        link_targets = []
        contents = self._repository.read_blobs(blob.id for blob in blobs.values())
        for (name, blob), content in zip(blobs.items(), contents, strict=True):
            path = self._resolve_inside(self.top / name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            if blob.mode == SYMLINK_MODE:
                target = self._resolve_inside(path.parent / os.fsdecode(content), name)
                path.symlink_to(target)
                link_targets.append(target)
            else:
                with name_file_in_errors(path):
                    path.write_bytes(content)
        self.fetch(*link_targets)

    def _resolve_inside(self, path: Path, name: str) -> Path:
        """Return the path with its links resolved, or raise InputError if it then lies outside the checkout."""
        resolved = Path(os.path.realpath(path))
        if not resolved.is_relative_to(self.top):
            raise InputError(
                f"{name} leads out of the repository, so git does not hold its content. Commit the file itself."
            )
        return resolved
