"""Reads JSON Lines that people and other programs wrote."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jiter

from evalgate.model import limits
from evalgate.model.errors import Fault
from evalgate.store.formats.entry import Entry, shown
from evalgate.store.formats.text_file import read_lines

_ESCAPES = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.IGNORECASE)


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise KeyError(key)
            seen.add(key)
    return mapping


_DECODER = json.JSONDecoder(object_pairs_hook=_mapping, strict=False)


def parse_json(text: str) -> Any:
    """Raises a ValueError that says what to mend. Half an emoji, as a cut-off stream leaves, becomes U+FFFD."""
    try:
        return jiter.from_json(text.encode(), catch_duplicate_keys=True)
    except ValueError:  # The standard library is five times slower, but takes a raw tab, and words its errors better.
        text = _ESCAPES.sub(lambda escape: r"\ufffd" if escape[1] else escape[0], text)
    try:
        return _DECODER.decode(text)
    except KeyError as error:
        raise ValueError(f"the key `{error.args[0]}` is written twice. Remove one") from None
    except RecursionError:
        raise ValueError(f"it is nested far more than the limit of {limits.NESTING} levels. Flatten it") from None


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
            if isinstance(value := parse_json(line), dict):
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
