"""Renders the file of cases that `evalgate import` writes, and tells whether someone has edited it since.

The file's first line is a comment with a hash of the rest. A later import replaces the file only if that still matches.
"""

from collections.abc import Mapping
from pathlib import Path

from evalgate.model import canonical
from evalgate.model.json_parser import parse_json
from evalgate.store.formats.case_writing import render_cases_file
from evalgate.store.formats.text_file import read_text

_SHORT_DIGEST_LENGTH = len("sha256:") + 16


def render_imported_cases(cases: Mapping[str, bytes]) -> tuple[str, bytes]:
    """Return the suffix and the content of a file of these cases, which are lines of JSON by id."""
    return render_cases_file([parse_json(line) for line in cases.values()], lambda body: f"{_hash_comment(body)}\n")


def is_unedited_import(path: Path) -> bool:
    """Return whether a file is exactly as an import wrote it. JSONL has no comment to tell by, so it never is."""
    if path.suffix != ".yaml":
        return False
    first_line, _, body = read_text(path).partition("\n")
    return first_line == _hash_comment(body)


def _hash_comment(body: str) -> str:
    digest = canonical.digest(body.encode())[:_SHORT_DIGEST_LENGTH]
    return f"# Imported. Once you edit this file, no import changes it. {digest}"
