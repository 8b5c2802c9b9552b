"""Kills the process groups of a system under test if evalgate dies without doing so, as after `kill -9`.

`child_processes.py` runs this as a script, which imports nothing of evalgate. It reads `+PID` when a child starts, and
`-PID` when it has ended. Its standard input closes when evalgate ends, however that happens.
"""

import os
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress


def kill_remaining_groups(lines: Iterable[str]) -> None:
    """Read the lines to their end, and then kill each process group that was started and has not ended."""
    running: set[int] = set()
    for line in lines:
        if line.startswith("+"):
            running.add(int(line[1:]))
        else:
            running.discard(int(line[1:]))
    for group in running:
        with suppress(OSError):
            os.killpg(group, signal.SIGKILL)


if __name__ == "__main__":
    kill_remaining_groups(sys.stdin)
