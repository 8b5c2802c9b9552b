"""Times a live run against a slow bot on loopback: `python tests/bench_live.py`."""

import json
import os
import random
import statistics
import time
from tempfile import TemporaryDirectory

from bots import Reply, serving, system
from harness import Project

CASES, JOBS, SECONDS, REPEATS = 480, 16, 0.2, 3


def timed(cases, seconds, failing=0.0, seed=0):
    """Seconds for the whole command, the calls that failed, and the cases excluded."""
    chance = random.Random(seed)

    def answer(_):
        time.sleep(seconds)
        return Reply("busy", 503) if chance.random() < failing else {"answer": "Three days."}

    with TemporaryDirectory() as folder, serving(answer) as server:
        project = Project(folder)
        project.define([f"c{n}" for n in range(cases)])
        options = system(project, server)
        start = time.monotonic()
        out, _ = project.spawn("run", "s", "--name", "r", "--jobs", JOBS, "--json", *options).communicate()
        return time.monotonic() - start, len(server.requests) - cases, json.loads(out)["terminals"]["EXCLUDED"]


def main():
    ideal, start_up = CASES * SECONDS / JOBS, statistics.median(timed(1, 0)[0] for _ in range(REPEATS))
    print(f"start-up, as a run of one instant case: {start_up:.2f} s; ideal: {ideal:.1f} s")
    for failing in (0, 0.01):
        for seed in range(REPEATS):
            took, failed, excluded = timed(CASES, SECONDS, failing, seed)
            print(
                f"{failing:.0%} failing: {took:.2f} s, {(took - start_up) / ideal:.2f} of the ideal after start-up, "
                f"{failed} calls repeated, {excluded} cases excluded, load {os.getloadavg()[0]:.1f}"
            )


if __name__ == "__main__":
    main()
