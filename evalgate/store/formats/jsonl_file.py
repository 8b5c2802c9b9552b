"""Reads JSON Lines files that people and other programs wrote, and says how to fix each bad line."""

import json
from collections.abc import Iterator
from pathlib import Path

from evalgate.model import limits
from evalgate.model.errors import InputProblem
from evalgate.model.json_parser import parse_lenient_json
from evalgate.store.formats.entry import TOO_MANY_ERRORS, Entry, display_path
from evalgate.store.formats.text_file import read_lines

_NOT_AN_OBJECT = "the line is not a JSON object. Write one {…} on each line, with no list around them."
_INDENTED_JSON = "this is JSON spread over several lines. Write one whole object on each line, as `jq -c` does."


def read_jsonl(path: Path, errors: list[InputProblem]) -> Iterator[Entry]:
    """Yield the object on each line. A blank line is skipped, and any other line is reported in `errors`."""
    errors_before = len(errors)
    for number, raw_line in enumerate(read_lines(path), 1):
        if len(errors) - errors_before >= limits.FAULTS:
            errors.append(InputProblem(TOO_MANY_ERRORS, display_path(path), number))
            return
        # Files that were joined with `cat` carry a byte order mark in the middle.
        line = raw_line.lstrip("\ufeff").strip()
        if not line:
            continue
        if line in ("[", "{"):
            errors.append(InputProblem(_INDENTED_JSON, display_path(path), number))
            return
        try:
            value = parse_lenient_json(line)
        except json.JSONDecodeError as error:
            message = f"not JSON: {describe_json_error(error)} at column {error.colno}. {_suggest_fix(error)}"
        except ValueError as error:
            message = f"{error}."
        else:
            if isinstance(value, dict):
                yield Entry(value, path, number)
                continue
            message = _NOT_AN_OBJECT
        errors.append(InputProblem(message, display_path(path), number))


def describe_json_error(error: json.JSONDecodeError) -> str:
    """Return the parser's complaint as a phrase that "at column 5" can follow."""
    return error.msg.removesuffix(" at").lower()


def _suggest_fix(error: json.JSONDecodeError) -> str:
    before = error.doc[: error.pos].rstrip()
    rest = error.doc[error.pos :]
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
