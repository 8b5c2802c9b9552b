"""Finds the file and line where a case or a ruleset's key is written, so that a CI annotation can point there."""

from pathlib import Path

from evalgate.model.record import KeyPath
from evalgate.store.definitions import DefinitionReader
from evalgate.store.formats.entry import Entry
from evalgate.store.workspace import Workspace

Place = tuple[Path, int]
"""A file, and a line in it."""


def locate_cases(workspace: Workspace, suite: str) -> dict[str, Place]:
    """Return where each of a suite's cases is written, by id. A case that cannot be read is left out."""
    reader = DefinitionReader(workspace, lambda _name, options: options, [])
    places = {}
    for entry in reader.read_entries(workspace.suites().get(suite, []), "cases"):
        if isinstance(entry.value, dict):
            places[str(entry.value.get("id")).strip()] = (entry.file, entry.line)
    return places


def locate_key(document: Entry, key: str) -> Place:
    """Return where a dotted key such as `gate.max_flaky` is written, or else the nearest key above it that is."""
    return document.file, document.line_of(_match_key_path(document.value, f"{key}.")) or 1


def _match_key_path(value: object, dotted_key: str) -> KeyPath:
    """Return the keys and indexes that lead as far into `value` as the dotted key does. It must end in a dot.

    A name may hold dots itself, as `text.length` does. In a list, an item is matched only if no other item matches.
    """
    if isinstance(value, list):
        matches = []
        for index, item in enumerate(value):
            key_path = _match_key_path(item, dotted_key)
            if key_path:
                matches.append((index, *key_path))
        return matches[0] if len(matches) == 1 else ()
    if isinstance(value, dict):
        names = [name for name in value if dotted_key.startswith(f"{name}.")]
        if names:
            name = max(names, key=len)
            return name, *_match_key_path(value[name], dotted_key.removeprefix(f"{name}."))
    return ()
