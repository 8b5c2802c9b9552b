"""Keeps a run's outputs in a file as they arrive, so that they need little memory and survive an interruption.

An output is the system's answer in one trial, and a trial is one of several attempts at the same case.
"""

import math
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile, gettempdir
from typing import IO

from evalgate.model import canonical
from evalgate.model.output import Output
from evalgate.store.runs import read_output
from evalgate.store.writing import name_file_in_errors

_BUFFER_SIZE = 64 * 1024
_SECONDS_BETWEEN_SYNCS = 0.25


class Journal:
    """An append-only file of outputs, one JSON line each. Memory holds only where each line begins."""

    def __init__(self, file: IO[bytes]) -> None:
        """Index the outputs in the file, and cut it off at a line that a kill or a full disk left incomplete."""
        self._file = file
        self._offsets: dict[str, dict[int, int]] = {}  # By case id, and then by trial.
        self._end = 0
        file.seek(0)
        for line in file:
            if not line.endswith(b"\n"):
                break
            try:
                output = read_output(line)
            except ValueError:
                break
            self._index_line(output, len(line))
        file.truncate(self._end)
        self._is_at_end = False  # A seek flushes the buffer, so `append` seeks only after a read.
        self._synced_at = -math.inf

    def __len__(self) -> int:
        """Return the number of cases that have an output."""
        return len(self._offsets)

    def append(self, output: Output) -> None:
        """Add an output. It takes the place of any earlier one of the same case and trial."""
        fields = output.dump_written_keys()
        fields["trial"] = output.trial
        line = canonical.to_line(fields)
        if not self._is_at_end:
            self._file.seek(self._end)
            self._is_at_end = True
        self._file.write(line)
        self._index_line(output, len(line))

    def sync(self) -> None:
        """Force everything that was appended onto the disk."""
        self._file.flush()
        os.fsync(self._file.fileno())
        self._synced_at = time.monotonic()

    def save(self) -> None:
        """Hand what was appended to the operating system, so that it outlives this process, however that ends.

        It is also forced onto the disk, but only a few times a second: waiting for the disk after each output would
        limit a run to a few hundred calls a second. A power cut can so cost the last moment's outputs.
        """
        if time.monotonic() - self._synced_at < _SECONDS_BETWEEN_SYNCS:
            self._file.flush()
        else:
            self.sync()

    def has_output(self, case: str, trial: int) -> bool:
        """Return whether there is an output for this trial of a case."""
        return trial in self._offsets.get(case, ())

    def read_lines(self, case: str) -> list[bytes]:
        """Return a case's outputs as lines of canonical JSON, in order of trial."""
        self._is_at_end = False
        offsets = self._offsets.get(case, {})
        lines = []
        for trial in sorted(offsets):
            self._file.seek(offsets[trial])
            lines.append(self._file.readline())
        return lines

    def read_outputs(self, case: str) -> list[Output]:
        """Return a case's outputs, in order of trial."""
        return [read_output(line) for line in self.read_lines(case)]

    def _index_line(self, output: Output, length: int) -> None:
        self._offsets.setdefault(output.case, {})[output.trial] = self._end
        self._end += length


@contextmanager
def open_temporary_journal() -> Iterator[Journal]:
    """Yield a journal in a temporary file outside the workspace, for outputs that may yet be refused."""
    with name_file_in_errors(gettempdir()), TemporaryFile(buffering=_BUFFER_SIZE) as file:
        yield Journal(file)
