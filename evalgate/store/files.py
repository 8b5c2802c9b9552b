"""Defines how a workspace's stored files are listed and read. By default that is from disk."""

import os
from pathlib import Path


class DiskFiles:
    """Reads files from disk. A snapshot of a git commit overrides these methods, to read from git."""

    def fetch(self, *paths: Path) -> None:
        """Make sure that files or folders are on disk, for code that opens them itself."""

    def list_visible(self, folder: Path) -> list[Path]:
        """Return a folder's sorted contents, without hidden files. A missing folder has none."""
        return list_visible(folder)

    def list_folder_names(self, folder: Path) -> list[str]:
        """Return the sorted names of the visible folders in a folder."""
        if not folder.is_dir():
            return []
        with os.scandir(folder) as entries:
            return sorted(entry.name for entry in entries if is_visible(entry.name) and entry.is_dir())

    def is_dir(self, path: Path) -> bool:
        """Return whether the path is a folder."""
        return path.is_dir()

    def is_file(self, path: Path) -> bool:
        """Return whether the path is a regular file."""
        return path.is_file()

    def read_bytes(self, path: Path) -> bytes:
        """Return a file's content, or raise OSError."""
        return path.read_bytes()


DISK = DiskFiles()


def list_visible(folder: Path) -> list[Path]:
    """Return a folder's sorted contents, without hidden files and editors' lock files. A missing folder has none."""
    if not folder.is_dir():
        return []
    return sorted(path for path in folder.iterdir() if is_visible(path.name))


def is_visible(name: str) -> bool:
    """Return whether a name is not that of a hidden file, or of an editor's lock file."""
    return not name.startswith((".", "~$"))
