"""Reads JSON Lines that people and other programs wrote."""

import json
from collections.abc import Iterator
from pathlib import Path

from evalgate.model import limits
from evalgate.model.errors import Fault
from evalgate.model.json_parser import parse_lenient_json
from evalgate.store.formats.entry import Entry, shown
from evalgate.store.formats.text_file import read_lines


def read_jsonl(path: Path, faults: list[Fault]) -> Iterator[Entry]:
    """Each object of the file. A line that is not one is added to `faults`."""
    before = len(faults)
    for number, line in enumerate(read_lines(path), 1):
        if len(faults) - before >= limits.FAULTS:
            faults.append(
                Fault(f"reading stopped after {limits.FAULTS} faults. Mend those first.", shown(path), number)
            )
            return
        # Files that were joined with `cat` carry a byte order mark in the middle.
        if not (line := line.lstrip("\ufeff").strip()):
            continue
        try:
            if isinstance(value := parse_lenient_json(line), dict):
                yield Entry(value, path, number)
                continue
            message = "the line is not a JSON object. Write one {…} on each line, with no list around them."
        except json.JSONDecodeError as error:
            if line in ("[", "{"):
                message = (
                    "this is JSON spread over several lines. Write one whole object on each line, as `jq -c` does."
                )
                faults.append(Fault(message, shown(path), number))
                return
            message = f"not JSON: {error.msg.removesuffix(' at').lower()} at column {error.colno}. {_remedy(error)}"
        except ValueError as error:
            message = f"{error}."
        faults.append(Fault(message, shown(path), number))


def _remedy(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not before and rest.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        return "Resolve the merge conflict in this file, and `git add` it."
    if not before and rest.startswith(("#", "//", "```")):
        return "JSONL has no comments or code fences. Remove the line."
    if rest == "," or rest.startswith((",}", ",]")) or (before.endswith(",") and rest.startswith(("}", "]"))):
        return "Remove the comma that has nothing after it."
    if rest.startswith(("'", "“", "”", "True", "False", "None")):
        return 'JSON takes straight "double quotes", and true, false and null in small letters.'
    if "escape" in error.msg:
        return "Write a backslash twice."
    if not rest or error.msg.startswith("Unterminated"):
        return "The line is cut off. Write one whole JSON object on each line."
    return "Write one whole JSON object on each line."
