"""The file and line where a case or a key is written."""

from pathlib import Path

from evalgate.model.record import KeyPath
from evalgate.store.definitions import Reader
from evalgate.store.formats.entry import Entry
from evalgate.store.workspace import Workspace

Place = tuple[Path, int]


def case_places(workspace: Workspace, suite: str) -> dict[str, Place]:
    """What cannot be read has no place."""
    entries = Reader(workspace, lambda _, options: options, []).entries(workspace.suites().get(suite, []), "cases")
    return {str(e.value.get("id")).strip(): (e.file, e.line) for e in entries if isinstance(e.value, dict)}


def key_place(whole: Entry, key: str) -> Place:
    """Of a dotted key, or else of the nearest above it that is written."""
    return whole.file, whole.fault("", *_steps(whole.value, f"{key}.")).line or 1


def _steps(value: object, rest: str) -> KeyPath:
    """A name may hold dots itself. In a list, as of checks, an item goes by its name if no other has that."""
    if isinstance(value, list):
        named = [(n, *steps) for n, item in enumerate(value) if (steps := _steps(item, rest))]
        return named[0] if len(named) == 1 else ()
    if isinstance(value, dict) and (names := [name for name in value if rest.startswith(f"{name}.")]):
        name = max(names, key=len)
        return name, *_steps(value[name], rest[len(name) + 1 :])
    return ()
