"""A commit or the index as a workspace, in a temporary folder. A file is copied out of git when it is first needed."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from evalgate.model.errors import InputError
from evalgate.store.formats.entry import label_folder
from evalgate.store.git import LINK, Repository, Tree
from evalgate.store.workspace import Workspace


@contextmanager
def snapshot(repository: Repository, tree: Tree, root: Path, label: str) -> Iterator[Workspace]:
    """`root` is the workspace in the work tree. Messages name a file of the snapshot as `label` and its path."""
    with TemporaryDirectory(prefix="evalgate-") as folder:
        copy = _Copy(repository, tree, Path(folder).resolve())
        workspace = Workspace(copy.top / root.relative_to(repository.top), copy.fetch)
        with label_folder(workspace.root, label):
            copy.fetch(*(workspace.root / name for name in ("cases", "rulesets", "sources")))
            runs = copy.below(workspace.runs)
            copy.write(name for name in runs if name.endswith(("/run.json", "/release.yaml")))
            yield workspace


class _Copy:
    def __init__(self, repository: Repository, tree: Tree, top: Path) -> None:
        self.top = top
        self._repository, self._names, self._waiting = repository, sorted(tree), dict(tree)

    def fetch(self, *paths: Path) -> None:
        """Each file, or everything in each folder."""
        self.write(name for path in paths for name in self.below(path))

    def below(self, path: Path) -> list[str]:
        if not (path := Path(os.path.normpath(path))).is_relative_to(self.top):
            return []
        if path == self.top:
            return self._names
        name = path.relative_to(self.top).as_posix()
        inside = islice(self._names, bisect_left(self._names, f"{name}/"), None)
        links = [parent.as_posix() for parent in Path(name).parents]
        return [*links, name, *takewhile(lambda other: other.startswith(f"{name}/"), inside)]

    def write(self, names: Iterable[str]) -> None:
        if not (blobs := {name: blob for name in list(names) if (blob := self._waiting.pop(name, None))}):
            return
        targets = []
        for (name, blob), content in zip(
            blobs.items(), self._repository.contents(b.id for b in blobs.values()), strict=True
        ):
            path = self._inside(self.top / name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            if blob.mode == LINK:
                targets.append(self._inside(path.parent / os.fsdecode(content), name))
                path.symlink_to(targets[-1])
            else:
                path.write_bytes(content)
        self.fetch(*targets)

    def _inside(self, path: Path, name: str) -> Path:
        if not (path := Path(os.path.realpath(path))).is_relative_to(self.top):
            raise InputError(f"{name} leads out of the repository, so git cannot vouch for it. Commit the file itself.")
        return path
