"""The file of cases that an import writes. Its first line holds a hash of the rest, which shows any later edit."""

from collections.abc import Mapping
from pathlib import Path

from evalgate.model import canonical
from evalgate.model.json_parser import parse_json
from evalgate.store.formats.case_writing import cases_file
from evalgate.store.formats.text_file import read_text


def render(cases: Mapping[str, bytes]) -> tuple[str, bytes]:
    """A suffix and the content."""
    return cases_file(list(map(parse_json, cases.values())), lambda rest: f"{_first_line(rest)}\n")


def is_untouched(path: Path) -> bool:
    if path.suffix != ".yaml":
        return False
    first, _, rest = read_text(path).partition("\n")
    return first == _first_line(rest)


def _first_line(rest: str) -> str:
    return f"# Imported. Once you edit this file, no import changes it. {canonical.digest(rest.encode())[:23]}"
