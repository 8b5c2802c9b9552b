"""What need not be worked out again. Each fact is an empty file, named by the digest of all that it rests on.

So there is nothing in one to damage, and one that has gone stale is never asked for.
"""

from contextlib import suppress

from evalgate.model import canonical
from evalgate.model.version import VERSION
from evalgate.store.workspace import Workspace
from evalgate.store.writing import prepare_cache_folder


class FactCache:
    def __init__(self, workspace: Workspace | None = None) -> None:
        """Without a workspace, no cache is read or written."""
        self._folder = workspace.cache / "facts" if workspace else None
        self._known = set[str]()
        with suppress(OSError):
            self._known.update(path.name for path in (self._folder.iterdir() if self._folder else ()))

    def __contains__(self, fact: object) -> bool:
        return _name(fact) in self._known

    def add(self, fact: object) -> None:
        self._known.add(name := _name(fact))
        if self._folder:
            with suppress(OSError):  # A workspace that is read-only is only slower.
                prepare_cache_folder(self._folder.parent)
                self._folder.mkdir(exist_ok=True)
                (self._folder / name).touch(exist_ok=False)


def _name(fact: object) -> str:
    return canonical.digest(canonical.line([VERSION, fact])).removeprefix("sha256:")
