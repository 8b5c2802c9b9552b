"""Runs, gates, verifies and reports a million synthetic answers: `python tests/bench_million.py [ANSWERS ...]`.

The answers and the checks are those of `bench_checks.py`. The baseline gives each case the answer of the next one, so
every failure is a regression, and as many cases are fixed. It fails if a command needs more than 1 GiB.
"""

import json
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from bench_checks import prepared
from harness import Project
from measuring import evalgate

MAX_MIB = 1024
COMMANDS = (
    "run s --name old --outputs shifted.jsonl",
    "run s --name new --outputs answers.jsonl",
    "gate new",
    "gate new --baseline old --json",
    "verify new",
    *(f"report new --baseline old -o report.{ending}" for ending in ("html", "md", "json", "xml", "csv", "zip")),
)


def write_shifted_answers(project, size):
    with (project.root / "answers.jsonl").open() as answers, (project.root / "shifted.jsonl").open("w") as shifted:
        for n, line in enumerate(answers):
            shifted.write(line.replace(f'"c{n}"', f'"c{(n - 1) % size}"', 1))


def count_lines(path, text):
    with path.open() as file:
        return sum(text in line for line in file)


def check_counts(project, size):
    report = json.loads((project.root / "report.json").read_bytes())
    failures = sum(case["terminal"] == "MAJOR_WRONG" for case in report["cases"])
    assert failures == report["terminals"]["MAJOR_WRONG"] == len(report["comparison"]["regressed"]) == size // 20
    assert len(report["cases"]) + report["unlisted_cases"] == size
    assert count_lines(project.root / "report.csv", '"case",') == size
    assert count_lines(project.root / "report.xml", 'classname="s.cases"') == size


def prepare(folder, size):
    write_shifted_answers(prepared(folder, size), size)


def main(sizes):
    peak = 0
    for size in sizes:
        with TemporaryDirectory() as folder:
            in_own_process(prepare, folder, size)
            project = Project(Path(folder, str(size)))
            print(f"{size} answers")
            for command in COMMANDS:
                usage = evalgate(project, *command.split())
                print(f"  {command:44}{usage} {usage.cpu / size * 1e6:5.0f} µs an answer", flush=True)
                peak = max(peak, usage.mib)
            in_own_process(check_counts, project, size)
    print(f"Load {os.getloadavg()[0]:.1f}")
    assert peak <= MAX_MIB


def in_own_process(function, *arguments):
    """Keeps this process small, since Linux counts its size towards the peak of each command that it starts."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(function, *arguments).result()


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [100_000, 1_000_000])
