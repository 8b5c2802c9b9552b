"""Caches facts that are slow to derive, such as "the file with this hash is valid", in `.evalgate_cache/facts/`.

A fact is a JSON value that includes everything it depends on. It is stored as an empty file, named by the digest of
that value and of evalgate's version. So a file has no content to damage, and a stale fact is never looked up.
"""

from contextlib import suppress

from evalgate.model import canonical
from evalgate.model.version import VERSION
from evalgate.store.workspace import Workspace
from evalgate.store.writing import prepare_ignored_folder


class FactCache:
    """A set of facts that is kept on disk between commands. Use `fact in cache` to look one up."""

    def __init__(self, workspace: Workspace | None = None) -> None:
        """Without a workspace, the cache starts empty and lives only in memory."""
        self._folder = workspace.cache / "facts" if workspace else None
        self._file_names: set[str] = set()
        if self._folder:
            with suppress(OSError):  # A cache that is missing or unreadable counts as empty.
                self._file_names.update(path.name for path in self._folder.iterdir())

    def __contains__(self, fact: object) -> bool:
        return _file_name(fact) in self._file_names

    def add(self, fact: object) -> None:
        """Remember a fact. A failure to write is ignored, so a read-only workspace is only slower."""
        name = _file_name(fact)
        self._file_names.add(name)
        if self._folder:
            with suppress(OSError):
                prepare_ignored_folder(self._folder.parent)
                self._folder.mkdir(exist_ok=True)
                (self._folder / name).touch(exist_ok=False)


def _file_name(fact: object) -> str:
    return canonical.digest(canonical.to_line([VERSION, fact])).removeprefix("sha256:")
