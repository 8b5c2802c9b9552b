"""The file that GitHub shows as a step's summary."""

from pathlib import Path

_LIMIT = 1024 * 1024
"""GitHub drops a larger summary whole."""


def append_summary(path: Path, text: bytes) -> None:
    """Earlier commands of the step may have used up the room. Then just the first line goes in, with the verdict."""
    with path.open("ab") as file:
        gap = b"\n" * bool(file.tell())
        brief = text.partition(b"\n")[0] + b"\n\nThe rest does not fit here. See the step's log.\n"
        file.write(next((gap + part for part in (text, brief) if file.tell() + len(gap + part) <= _LIMIT), b""))
