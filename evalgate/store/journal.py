"""Outputs in the order of their arrival. They stay on disk, and memory holds only where each one is."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO

from evalgate.model import canonical
from evalgate.model.output import Output
from evalgate.store.runs import read_output


class Journal:
    def __init__(self, file: IO[bytes]) -> None:
        """Takes up whatever the file holds, as far as the line that a kill or a full disk tore."""
        self._file = file
        self._places: dict[str, dict[int, int]] = {}
        self._end = file.seek(0)
        for line in file:
            try:
                output = read_output(line[: line.index(b"\n")])
            except ValueError:
                break
            self._note(output, len(line))
        file.truncate(self._end)
        self._reading = True

    def __len__(self) -> int:
        """The number of cases with an output."""
        return len(self._places)

    def append(self, output: Output) -> None:
        """Replaces any earlier output of the same case and trial."""
        written = output.written()
        written["trial"] = output.trial
        line = canonical.line(written)
        if self._reading:
            self._file.seek(self._end)
            self._reading = False
        self._file.write(line)
        self._note(output, len(line))

    def sync(self) -> None:
        self._file.flush()
        os.fsync(self._file.fileno())

    def has(self, case: str, trial: int) -> bool:
        return trial in self._places.get(case, ())

    def lines(self, case: str) -> list[bytes]:
        """In order of trial."""
        self._reading, lines, places = True, [], self._places.get(case, {})
        for trial in sorted(places):
            self._file.seek(places[trial])
            lines.append(self._file.readline())
        return lines

    def outputs(self, case: str) -> list[Output]:
        return [read_output(line) for line in self.lines(case)]

    def _note(self, output: Output, size: int) -> None:
        self._places.setdefault(output.case, {})[output.trial] = self._end
        self._end += size


@contextmanager
def scratch_journal() -> Iterator[Journal]:
    """Outside the workspace, for outputs that may yet be refused."""
    with TemporaryFile(buffering=1 << 16) as file:
        yield Journal(file)
