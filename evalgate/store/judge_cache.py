"""Caches the replies of a judge, a model that grades answers, so that the same request is not paid for twice.

Each reply is one file in the workspace's cache folder. Any of them may be deleted at any time.
"""

from pathlib import Path

from evalgate.model import canonical
from evalgate.model.output import Output
from evalgate.store.runs import read_output
from evalgate.store.workspace import Workspace
from evalgate.store.writing import prepare_ignored_folder, write_file


def make_cache_key(endpoint: object, body: object, trial: int) -> str:
    """Return the cache key of a request. `trial` tells deliberate repeats of the same request apart."""
    return canonical.digest(canonical.to_line([endpoint, body, trial])).removeprefix("sha256:")


class JudgeCache:
    """A workspace's cached replies. Each is an `Output` whose `case` field holds its cache key."""

    def __init__(self, workspace: Workspace) -> None:
        self._root = workspace.cache

    def get(self, key: str) -> Output | None:
        """Return the reply with this key, or None if its file is missing or damaged."""
        try:
            output = read_output(self._path(key).read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        return output if output.case == key else None

    def put(self, output: Output) -> None:
        """Store a reply under the key in its `case` field."""
        prepare_ignored_folder(self._root)
        write_file(self._path(output.case), [canonical.to_line(output.dump_written_keys())])

    def _path(self, key: str) -> Path:
        return self._root / "judge" / key[:2] / f"{key[2:]}.json"
