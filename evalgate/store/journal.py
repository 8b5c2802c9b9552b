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
_KEPT_BYTES = 16 * 1024 * 1024
"""The outputs in so much of the file also stay in memory, which saves reading and validating them again."""
_MAX_KEPT_OUTPUTS = 20_000
"""A short output takes many times more memory than its line."""
_FLAT_KEYS = frozenset({"case", "trial", "output", "latency_ms", "cost"})


class Journal:
    """An append-only file of outputs, one JSON line each. Memory holds where each line begins, and the first ones."""

    def __init__(self, file: IO[bytes]) -> None:
        """Index the outputs in the file, and cut it off at a line that a kill or a full disk left incomplete."""
        self._file = file
        # In order of trial, and then by case id. A dictionary for each case would take three times the memory.
        self._offsets: dict[int, dict[str, int]] = {}
        self._kept_outputs: dict[int, Output] = {}  # By the offset of their line.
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
        return len(set().union(*self._offsets.values()))

    def append(self, output: Output) -> None:
        """Add an output. It takes the place of any earlier one of the same case and trial."""
        fields = output.dump_written_keys()
        fields["trial"] = output.trial
        line = canonical.to_line(fields)
        if not self._is_at_end:
            self._file.seek(self._end)
            self._is_at_end = True
        self._file.write(line)
        # A mapping comes back from its line with sorted keys, and checks must see just what `verify` will read.
        has_room = self._end < _KEPT_BYTES and len(self._kept_outputs) < _MAX_KEPT_OUTPUTS
        if has_room and type(output.output) is str and _FLAT_KEYS.issuperset(fields):
            self._kept_outputs[self._end] = output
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
        return case in self._offsets.get(trial, ())

    def read_lines(self, case: str) -> list[bytes]:
        """Return a case's outputs as lines of canonical JSON, in order of trial."""
        return [self._read_line(offset) for offset in self._find_offsets(case)]

    def read_outputs(self, case: str) -> list[Output]:
        """Return a case's outputs, in order of trial."""
        return [
            self._kept_outputs.get(offset) or read_output(self._read_line(offset))
            for offset in self._find_offsets(case)
        ]

    def _find_offsets(self, case: str) -> list[int]:
        return [offsets[case] for offsets in self._offsets.values() if case in offsets]

    def _read_line(self, offset: int) -> bytes:
        self._is_at_end = False
        self._file.seek(offset)
        return self._file.readline()

    def _index_line(self, output: Output, length: int) -> None:
        trial = output.trial
        if trial not in self._offsets:
            self._offsets = dict(sorted((self._offsets | {trial: {}}).items()))
        self._offsets[trial][output.case] = self._end
        self._end += length


@contextmanager
def open_temporary_journal() -> Iterator[Journal]:
    """Yield a journal in a temporary file outside the workspace, for outputs that may yet be refused."""
    with name_file_in_errors(gettempdir()), TemporaryFile(buffering=_BUFFER_SIZE) as file:
        yield Journal(file)
