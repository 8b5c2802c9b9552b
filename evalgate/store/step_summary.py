"""Appends a report to the Markdown file that GitHub Actions shows as a step's summary."""

from pathlib import Path

from evalgate.store.writing import name_file_in_errors

_MAX_SIZE = 1024 * 1024
"""GitHub drops a larger summary whole."""


def append_summary(path: Path, text: bytes) -> None:
    """Append the text if it fits, or else just its first line, which holds the verdict, or else nothing.

    Earlier commands of the same step may have used up the room.
    """
    first_line, _, _ = text.partition(b"\n")
    shortened = first_line + b"\n\nThe rest does not fit here. See the step's log.\n"
    with name_file_in_errors(path), path.open("ab") as file:
        used = file.tell()
        separator = b"\n" if used else b""
        for version in (text, shortened):
            if used + len(separator) + len(version) <= _MAX_SIZE:
                file.write(separator + version)
                return
