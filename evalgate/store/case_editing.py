"""Sets keys of cases in the YAML and JSONL files that people wrote, and leaves the rest of each file as it was.

An edit is the new value of each key that changes, by its dotted name, such as `expect.points`.
"""

import io
import json
import re
from collections.abc import Iterable, MutableMapping
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from evalgate.model import limits
from evalgate.model.errors import InputError
from evalgate.store.formats.entry import Entry, display_path
from evalgate.store.formats.jsonl_file import read_jsonl
from evalgate.store.formats.table_file import TABLE_SUFFIXES
from evalgate.store.formats.text_file import read_text
from evalgate.store.formats.yaml_file import read_yaml_records
from evalgate.store.workspace import YAML_SUFFIXES
from evalgate.store.writing import write_file

Edit = dict[str, Any]

_FIRST_LIST_ITEM = re.compile(r"^cases:.*\n(?:\s*#.*\n|\s*\n)*( *)(- +)", re.MULTILINE)


def edit_cases(edits: Iterable[tuple[Entry, Edit]], notices: list[str]) -> list[Entry]:
    """Make each edit in its case's file, and return the cases that were edited.

    A file is replaced only if it then reads back as intended. For any other, a sentence is added to `notices`.
    """
    edits_by_file: dict[Path, list[tuple[Entry, Edit]]] = {}
    for entry, edit in edits:
        edits_by_file.setdefault(entry.file, []).append((entry, edit))
    edited = []
    for path, file_edits in edits_by_file.items():
        if path.suffix.lower() in TABLE_SUFFIXES:
            notices.append(
                f"{display_path(path)} is a sheet, and was left as it is. Put each value in the column of its key: "
                "`expect.points`, `expect.reference` or `checks`. `--json` gives them as JSON, which those cells take."
            )
        elif _edit_file(path, {entry.value["id"]: edit for entry, edit in file_edits}):
            edited += [entry for entry, _ in file_edits]
        else:
            notices.append(
                f"{display_path(path)} cannot be edited without changing other parts of it. Make its edits by hand."
            )
    return edited


def _edit_file(path: Path, edits_by_id: dict[Any, Edit]) -> bool:
    entries = _read_entries(path)
    edits = {position: edits_by_id.get(entry.value["id"]) for position, entry in enumerate(entries)}
    intended = [_apply(deepcopy(entry.value), edits[position] or {}) for position, entry in enumerate(entries)]
    text = read_text(path)
    if path.suffix.lower() in YAML_SUFFIXES:
        text = _edit_yaml(text, edits)
    else:
        lines = text.split("\n")
        for position, entry in enumerate(entries):
            if edits[position]:
                lines[entry.line - 1] = json.dumps(intended[position], ensure_ascii=False)
        text = "\n".join(lines)
    content = text.replace("\n", "\r\n").encode() if b"\r\n" in path.read_bytes() else text.encode()

    with TemporaryDirectory(prefix="evalgate-") as folder:
        trial = Path(folder) / path.name
        trial.write_bytes(content)
        try:
            is_as_intended = [entry.value for entry in _read_entries(trial)] == intended
        except InputError:
            is_as_intended = False
    if is_as_intended:
        write_file(path, [content])
    return is_as_intended


def _read_entries(path: Path) -> list[Entry]:
    if path.suffix.lower() in YAML_SUFFIXES:
        return read_yaml_records(path, "cases", [])
    return list(read_jsonl(path, []))


def _apply(case: MutableMapping[str, Any], edit: Edit) -> MutableMapping[str, Any]:
    for key, value in edit.items():
        parent, _, name = key.rpartition(".")
        if parent and not case.get(parent):
            case[parent] = {}
        mapping = case[parent] if parent else case
        existing = mapping.get(name)
        if isinstance(existing, list) and existing == value[: len(existing)]:
            existing.extend(value[len(existing) :])  # The items that are there keep their comments and their style.
        else:
            mapping[name] = value
    return case


def _edit_yaml(text: str, edits: dict[int, Edit | None]) -> str:
    """Return the text with the edits of the cases at these positions. It is unchanged if ruamel cannot read it."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = limits.LINE_SIZE
    first_item = _FIRST_LIST_ITEM.search(text)
    if first_item:
        yaml.indent(mapping=2, sequence=len(first_item[1] + first_item[2]), offset=len(first_item[1]))
    stream = io.StringIO()
    try:
        document = yaml.load(text)
        old_starts = _list_first_lines(document)
        for position, edit in edits.items():
            _apply(document["cases"][position], edit or {})
        yaml.dump(document, stream)
        new_starts = _list_first_lines(yaml.load(stream.getvalue()))
    except YAMLError:
        return text
    if document["cases"].fa.flow_style():
        return stream.getvalue()

    # ruamel respells a few things, so only the edited cases are taken from its text.
    lines = text.split("\n")
    new_lines = stream.getvalue().split("\n")
    for position in sorted((position for position in edits if edits[position]), reverse=True):
        old_span = slice(old_starts[position], old_starts[position + 1])
        lines[old_span] = new_lines[new_starts[position] : new_starts[position + 1]]
    return "\n".join(lines)


def _list_first_lines(document: Any) -> list[int | None]:
    """Return the index of the line on which each case begins, and then None for the end of the file."""
    cases = document["cases"]
    return [*(cases.lc.item(position)[0] for position in range(len(cases))), None]
