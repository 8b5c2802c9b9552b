"""A full disk, or a kill, at each step of a run that changes the disk."""

import errno
import io
import os
import re
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from bots import calls, outputs, run, script
from harness import Project

KILLED, UNHARMED = 137, 99


def strike(root, fault, step, arguments):
    """Runs a command in this process, which it then ends. The fault comes at its `step`th write, sync or rename."""
    steps, real_open = count(), Path.open

    def reached(begin=lambda: None):
        if (n := next(steps)) == step:
            begin()
        if n >= step and fault == "kill":
            os._exit(KILLED)
        if n >= step:  # A disk that is full stays full.
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def faulty(real):
        return lambda *arguments, **options: reached() or real(*arguments, **options)

    class Torn(io.FileIO):
        def write(self, data):
            reached(lambda: io.FileIO.write(self, data[: len(data) // 2]))
            return super().write(data)

    def open_torn(path, mode="r", *arguments, **options):
        if mode.startswith("r"):
            return real_open(path, mode, *arguments, **options)
        reached()
        return (io.BufferedRandom if "+" in mode else io.BufferedWriter)(Torn(path, mode))

    project = Project(root)
    Path.open, os.fsync, os.replace, os.mkdir = open_torn, faulty(os.fsync), faulty(os.replace), faulty(os.mkdir)
    if fault == "kill":
        os.unlink, os.rmdir = faulty(os.unlink), faulty(os.rmdir)
    status = project.cli(*arguments, status=None).status
    os._exit(status if next(steps) > step else UNHARMED)


def sweep(folder, fault, source):
    """Forks for each step, which saves starting Python as often. So it needs a process without threads."""
    start = Project(folder / "start/workspace")
    start.define("a")
    start.run("old", {"a": "ok"})
    start.define("abc")
    earlier = start.files("runs")
    start.write("../outputs.jsonl", [{"case": case, "output": f"ok {case}"} for case in "abc"])
    live = source == "live"
    options = script(start, "echo ok $id") if live else ("--outputs", "../outputs.jsonl")
    seen = set()
    for step in count():
        project = Project(shutil.copytree(folder / "start", folder / str(step)) / "workspace")
        if not (child := os.fork()):
            try:
                strike(project.root, fault, step, ("run", "s", "--name", "r", *options))
            finally:
                os._exit(1)
        if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) == UNHARMED:
            break
        assert status in ((KILLED,) if fault == "kill" else (0, 4)), (step, status)
        assert earlier.items() <= project.files("runs").items(), step
        sizes = ((str(p.relative_to(project.root)), p.stat().st_size) for p in project.root.rglob("*"))
        if (state := frozenset((re.sub(r"\w+\.tmp$", "", name), size) for name, size in sizes)) in seen:
            continue
        seen.add(state)
        if not (project.root / "runs/r").exists():
            assert status and project.cli("gate", "r", status=None).status in (1, 2), step
            journal = project.root / "runs/_unfinished/r/journal.jsonl"
            kept = journal.read_bytes().count(b"\n") if journal.exists() else 0
            run(project, *options, *["--resume"] * live)
            assert not live or all(calls(project).count(case) == 1 for case in "abc"[:kept]), step
        assert [line["output"] for line in outputs(project).values()] == ["ok a", "ok b", "ok c"], step
        project.cli("verify")
    return step


@pytest.mark.parametrize("source", ["live", "captured"])
@pytest.mark.parametrize("fault", ["full", "kill"])
def test_a_fault_at_any_write_leaves_earlier_evidence_whole_and_the_run_resumable(tmp_path, fault, source):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, __file__, tmp_path, fault, source]
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) > 20


if __name__ == "__main__":
    print(sweep(Path(sys.argv[1]), *sys.argv[2:]))
