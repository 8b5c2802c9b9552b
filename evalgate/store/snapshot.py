"""Presents a git commit, or the index, as a workspace in a temporary folder.

The gate uses this to judge what is committed and not what happens to be on disk. Stored runs can be large, and
many, so runs and reviews are listed and read straight from git. A file is copied out only when it is fetched.
"""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from evalgate.model.errors import InputError
from evalgate.store.files import DiskFiles, is_visible
from evalgate.store.formats.entry import label_folder
from evalgate.store.git import SYMLINK_MODE, Blob, Repository, Tree
from evalgate.store.workspace import Workspace
from evalgate.store.writing import name_file_in_errors

_MAX_SMALL_FILE_BYTES = 8192


@contextmanager
def open_snapshot(repository: Repository, tree: Tree, root: Path, label: str) -> Iterator[Workspace]:
    """Yield the workspace as `tree` has it, with its definitions and `release.yaml` already copied out.

    `root` is the workspace's folder in the work tree. Messages name a file of the snapshot as `label` and its path.
    """
    with TemporaryDirectory(prefix="evalgate-") as folder, repository.open_blob_reader() as read_blob:
        files = _GitFiles(read_blob, tree, Path(folder).resolve())
        copied_root = files.top / root.relative_to(repository.top)
        workspace = Workspace(copied_root, files, is_snapshot=True, snapshot_top=files.top)
        with label_folder(workspace.root, label), label_folder(files.top, f"{label}/"):
            files.fetch(*(workspace.root / name for name in ("cases", "rulesets", "sources")))
            files.copy_file(workspace.runs / "release.yaml")
            files.serve_from_git(workspace.runs)
            files.serve_from_git(workspace.reviews)
            yield workspace


class _GitFiles(DiskFiles):
    """Gives the files of a git tree as if they were in the folder `top`. A name is a file's path in git.

    Whatever has been copied out is on disk there, and the base class reads it.
    """

    def __init__(self, read_blob: Callable[[Blob], bytes], tree: Tree, top: Path) -> None:
        self.top = top
        self._read_blob = read_blob
        self._tree = tree
        self._sorted_names = sorted(tree)
        self._not_yet_copied = dict(tree)
        self._served_files: dict[str, Blob] = {}
        """The files that need not be on disk to be read, by their full paths."""
        self._served_folders: dict[str, set[str]] = {}
        """The names in each folder of those files, by its full path."""
        self._small_contents: dict[str, bytes] = {}
        """The small files that have been read, by git's id. One gate asks for each run's header several times."""

    def copy_file(self, path: Path) -> None:
        """Copy out the file with exactly this path, if the tree has one."""
        self._copy_out([path.relative_to(self.top).as_posix()])

    def serve_from_git(self, folder: Path) -> None:
        """Let the files in a folder be listed and read without copying them out. Symbolic links are copied out."""
        prefix = f"{folder.relative_to(self.top).as_posix()}/"
        for name in self._names_needed_for(folder):
            blob = self._tree.get(name)
            if blob and blob.mode == SYMLINK_MODE:
                target = (self.top / name).parent / os.fsdecode(self._read_blob(blob))
                # Git holds no evidence behind a link that leads out of the repository.
                if Path(os.path.realpath(target)).is_relative_to(self.top):
                    self._copy_out([name])
            elif blob and name.startswith(prefix):
                path = str(folder)
                for part in name.removeprefix(prefix).split("/"):
                    self._served_folders.setdefault(path, set()).add(part)
                    path += os.sep + part
                self._served_files[path] = blob

    def list_visible(self, folder: Path) -> list[Path]:
        """Return a folder's sorted contents, without hidden files."""
        served = [folder / name for name in self._served_folders.get(str(folder), ()) if is_visible(name)]
        return sorted({*served, *super().list_visible(folder)})

    def list_folder_names(self, folder: Path) -> list[str]:
        """Return the sorted names of the visible folders in a folder."""
        names = filter(is_visible, self._served_folders.get(str(folder), ()))
        served = [name for name in names if f"{folder}{os.sep}{name}" in self._served_folders]
        return sorted({*served, *super().list_folder_names(folder)})

    def is_dir(self, path: Path) -> bool:
        """Return whether the path is a folder."""
        return str(path) in self._served_folders or super().is_dir(path)

    def is_file(self, path: Path) -> bool:
        """Return whether the path is a regular file."""
        return str(path) in self._served_files or super().is_file(path)

    def read_bytes(self, path: Path) -> bytes:
        """Return a file's content, or raise OSError."""
        blob = self._served_files.get(str(path))
        if not blob:
            return super().read_bytes(path)
        content = self._small_contents.get(blob.id) or self._read_blob(blob)
        if len(content) <= _MAX_SMALL_FILE_BYTES:
            self._small_contents[blob.id] = content
        return content

    def fetch(self, *paths: Path) -> None:
        """Copy out each file, or everything in each folder."""
        self._copy_out(name for path in paths for name in self._names_needed_for(path))

    def _names_needed_for(self, path: Path) -> list[str]:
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

    def _copy_out(self, names: Iterable[str]) -> None:
        """Write those of the named files that the tree has and the folder lacks, and whatever they link to."""
        blobs = {}
        for name in names:
            if name in self._not_yet_copied:
                blobs[name] = self._not_yet_copied.pop(name)
        if not blobs:
            return
        link_targets = []
        for name, blob in blobs.items():
            content = self._read_blob(blob)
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
