"""Checks move to more processes on this machine where that gains, and give the same bytes there."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import loky
import pytest

from bots import alive, until
from evalgate.model.errors import EvalgateError
from evalgate.shared.execution import executor
from evalgate.shared.execution.executor import LOCAL_EXECUTOR
from evalgate.shared.execution.job import Job

several_cores = pytest.mark.skipif(loky.cpu_count() < 2, reason="one core gains nothing from processes")


class Squares(Job):
    """Dear only at home, so that the test is quick. If it is `fatal`, work kills it anywhere else."""

    def __init__(self, seconds, fatal=False):
        self.home, self.seconds, self.fatal = os.getpid(), seconds, fatal

    def __call__(self, batch):
        if os.getpid() != self.home and self.fatal and batch:
            os.kill(os.getpid(), signal.SIGKILL)
        end = time.process_time() + self.seconds * (os.getpid() == self.home and 0 in batch)
        while time.process_time() < end:
            pass
        return [(n * n, os.getpid()) for n in batch]


@pytest.fixture
def brief_measuring(monkeypatch):
    """For a test of what happens after work has proved dear, which then takes only a moment."""
    monkeypatch.setattr("evalgate.shared.execution.executor._MEASURING_SECONDS", 0.01)


def computed(job, count=1000):
    found = list(LOCAL_EXECUTOR.compute(job, range(count), count))
    assert [(n, square) for n, (square, _) in found] == [(n, n * n) for n in range(count)]
    return [pid for _, (_, pid) in found]


def test_cheap_work_starts_no_process():
    assert set(computed(Squares(0), 100_000)) == {os.getpid()}


def test_work_that_is_nearly_done_starts_no_process(brief_measuring):
    assert set(computed(Squares(0.05), 3)) == {os.getpid()}


@several_cores
@pytest.mark.lowest
def test_dear_work_is_shared_with_other_processes(brief_measuring):
    pids = computed(Squares(0.05))
    assert pids[0] == os.getpid() and pids[1] != os.getpid()


def test_this_process_works_while_the_workers_are_busy_and_reads_only_so_far_ahead():
    has_filled_the_queue = threading.Event()
    done_here = []

    def work_here(batch):
        done_here.extend(batch)
        if len(done_here) == 22:
            has_filled_the_queue.set()
        return batch

    def work_elsewhere(batch):
        assert has_filled_the_queue.wait(60)
        return batch

    pairs = executor._share_with_workers(work_here, work_elsewhere, ([n] for n in range(100)), workers=1)
    assert next(pairs) == (0, 0) and done_here == list(range(3, 25))
    assert list(pairs) == [(n, n) for n in range(1, 100)]


@several_cores
def test_a_process_that_dies_stops_the_work_with_a_remedy(brief_measuring):
    with pytest.raises(EvalgateError, match=r"a worker process died.*LOKY_MAX_CPU_COUNT=1"):
        computed(Squares(0.05, fatal=True))


class RaisesElsewhere(Squares):
    def __call__(self, batch):
        if os.getpid() != self.home and batch:
            raise ValueError("no square")
        return super().__call__(batch)


@several_cores
def test_work_that_raises_in_another_process_is_not_done_again(brief_measuring):
    with pytest.raises(EvalgateError, match=r"failed \(ValueError: no square\).*LOKY_MAX_CPU_COUNT=1"):
        computed(RaisesElsewhere(0.05))


@several_cores
def test_a_job_that_cannot_be_pickled_starts_no_process(brief_measuring, monkeypatch):
    submitted = []
    monkeypatch.setattr(loky.ProcessPoolExecutor, "submit", lambda *arguments: submitted.append(arguments))
    job = Squares(0.05)
    job.lock = threading.Lock()
    assert set(computed(job)) == {os.getpid()} and not submitted


@several_cores
def test_a_job_that_only_the_callers_script_defines_stays_here(brief_measuring, monkeypatch):
    local = type("OnlyInTheScript", (Squares,), {"__module__": "__main__"})
    monkeypatch.setattr(sys.modules["__main__"], "OnlyInTheScript", local, raising=False)
    assert set(computed(local(0.05))) == {os.getpid()}


UNGUARDED = """
import sys
sys.path[:] = {path!r}
from test_executor import Stuck, computed, executor
executor._MEASURING_SECONDS = 0.01
try:
    computed(Stuck(0.05))
except KeyboardInterrupt:
    pass
"""


class Stuck(Squares):
    def __call__(self, batch):
        if os.getpid() != self.home and batch:
            print(os.getpid(), flush=True)
            time.sleep(90)
        return super().__call__(batch)


@contextmanager
def unguarded(folder):
    """A script without a main guard, whose other processes never finish."""
    (script := folder / "script.py").write_text(UNGUARDED.format(path=sys.path))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, script], **pipes, text=True, start_new_session=True) as process:
        yield process


@several_cores
def test_kill_9_leaves_no_process_behind(tmp_path):
    with unguarded(tmp_path) as process:
        busy = process.stdout.readline()
        process.kill()
        until(lambda: not alive(busy))


@several_cores
def test_ctrl_c_is_quiet_while_the_processes_start(tmp_path):
    with unguarded(tmp_path) as process:
        until(lambda: subprocess.run(["pgrep", "-P", str(process.pid), "-f", "popen_loky"], capture_output=True).stdout)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate()[1] == "" and process.returncode == 0
