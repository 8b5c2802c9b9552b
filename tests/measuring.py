"""What whole processes use, for the benchmarks."""

import os
import subprocess
import time
from dataclasses import dataclass

from harness import EVALGATE


@dataclass
class Used:
    cpu: float
    """Seconds, with those of its children."""
    wall: float
    mib: float
    """The peak of the largest process."""
    out: bytes

    def __add__(self, other):
        return Used(self.cpu + other.cpu, self.wall + other.wall, max(self.mib, other.mib), other.out)

    def __str__(self):
        return f"{self.cpu:6.2f} s of CPU {self.wall:6.2f} s on the clock {self.mib:5.0f} MiB"


def used(folder, *command):
    start = time.monotonic()
    with subprocess.Popen(list(map(str, command)), cwd=folder, stdout=subprocess.PIPE) as process:
        out = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1, 3), command
    return Used(usage.ru_utime + usage.ru_stime, time.monotonic() - start, usage.ru_maxrss / 1024, out)


def evalgate(project, *arguments):
    return used(project.root, *EVALGATE, *arguments)


def middle(rounds):
    return sorted(rounds, key=lambda one: one.cpu)[len(rounds) // 2]
