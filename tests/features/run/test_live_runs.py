"""Long runs: interruptions, pace, noise, and parts of a suite."""

import os
import pty
import signal
import threading
import time
from contextlib import contextmanager, suppress

import pytest

from bots import Reply, alive, calls, outputs, run, script, serving, system, until
from harness import GRADED, criterion, forbid

STALLS_AT_C = "[ $id$seen = c0 ] && echo $$ > ../pid && exec sleep 600; echo answer for $id"
WATCHING = GRADED | {"watch": ["prompt.txt"]}


@contextmanager
def stalled(project, **streams):
    """A run of a, b, c and d, whose inputs are alike, that has stored two answers and waits for the third."""
    options, pid = script(project, STALLS_AT_C), project.write("../pid", "")
    project.define("abcd")
    journal = project.root / "runs/_unfinished/r/journal.jsonl"
    with project.spawn("run", "s", "--name", "r", *options, **streams) as process:
        try:
            until(lambda: pid.read_text() and journal.read_bytes().count(b"\n") == 2)
            yield process, options, int(pid.read_text())
        finally:
            process.kill()
            if pid.read_text() and alive(pid.read_text()):
                os.kill(int(pid.read_text()), signal.SIGKILL)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_blocks_and_resumes_with_each_answer_on_its_own_case(project, stop):
    # A shell starts its background jobs with Ctrl-C ignored.
    with stalled(project, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as (process, options, pid):
        process.send_signal(stop)
        _, err = process.communicate()
        if stop != signal.SIGKILL:
            assert process.returncode == 130 and "--resume" in err and "Traceback" not in err
            until(lambda: not alive(pid))
    assert project.gate("r")[0] == "BLOCKED"
    assert "Add --resume" in project.refused("run", "s", "--name", "r", *options)
    run(project, *options, "--resume")
    assert calls(project) == list("abccd")
    assert [line["output"] for line in outputs(project).values()] == [f"answer for {case}" for case in "abcd"]
    assert project.gate("r")[0] == "PASS"


def test_two_processes_cannot_write_one_run(project):
    with stalled(project) as (_, options, _):
        assert "another process" in project.refused("run", "s", "--name", "r", *options, "--resume")
        captured = project.write("../outputs.jsonl", [{"case": "a", "output": "x"}])
        assert "another process" in project.refused("run", "s", "--name", "r", "--outputs", captured)


def test_the_progress_bar_shows_errors_and_time_left(project):
    project.define("abc")
    screen, terminal = pty.openpty()
    options = script(project, "[ $id = a ] && exit 1; until [ $id = b -o -e ../seen ]; do sleep 0.05; done; echo ok")
    env, shown = {"TERM": "xterm", "NO_COLOR": ""}, b""
    arguments = "run", "s", "--name", "r", *options, "--retries", 0, "--timeout", 60, "--json"
    with project.spawn(*arguments, stderr=terminal, env=env) as process:
        os.close(terminal)
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                if b"2/3" in (shown := shown + chunk):
                    project.write("../seen", "")
        assert process.stdout.read().startswith("{")
    os.close(screen)
    assert all(part in shown for part in (b"Calling", b"2/3", b"1 error", b"0:00:", b"left"))


@pytest.mark.parametrize(
    ("change", "more", "said"),
    [
        (lambda project: project.define(["a", {"id": "b", "input": "Other?"}], WATCHING), [], "the cases changed"),
        (lambda project: project.write("sources/s.jsonl", [{"id": "S", "text": "x"}]), [], "the sources changed"),
        (lambda project: project.write("prompt.txt", "two"), [], "prompt.txt changed"),
        (lambda project: None, ["--trials", 2], "--trials 1"),
        (lambda project: None, ["--case", "a"], "the cases changed"),
    ],
)
def test_resume_refuses_a_change(project, change, more, said):
    project.define("ab", WATCHING)
    project.write("prompt.txt", "one")
    with serving(lambda request: {"answer": "ok"} if request.body["id"] == "a" else Reply("", 402)) as server:
        run(project, *(options := system(project, server)), status=4)
        change(project)
        assert said in project.refused("run", "s", "--name", "r", *options, "--resume", *more)


def test_answers_from_two_versions_of_a_watched_file_are_never_sealed(project):
    project.define("a", WATCHING)
    project.write("prompt.txt", "one")
    assert "changed during the run" in run(project, *script(project, "echo two | tee prompt.txt"), status=4).text
    assert project.json("runs")["runs"] == []


def test_from_calls_only_errored_changed_and_added_cases(project):
    project.define("abc", WATCHING)
    project.write("prompt.txt", "one")
    options = script(project, "[ $id$seen = b0 ] && exit 1; echo ok")
    run(project, *options, "--retries", 0, status=1)
    project.define([{"id": "a", "meta": {"note": 1}}, "b", {"id": "c", "input": "Other?"}, "d"], WATCHING)
    run(project, *options, "--from", "r", name="r2")
    assert calls(project) == list("abcbcd")
    assert outputs(project, "r2")["b"]["attempts"] == ["exit status 1"]
    again = "run", "s", "--name", "r3", *options, "--from", "r"
    assert "--envelope changed" in project.refused(*again, "--envelope")
    project.write("prompt.txt", "two")
    assert "prompt.txt changed" in project.refused(*again)


def test_jobs_call_at_one_time(project):
    project.define("abcdefgh")
    together = threading.Barrier(4, timeout=60)
    with serving(lambda _: {"answer": f"number {together.wait()}"}) as server:
        run(project, *system(project, server), "--jobs", 4, "--retries", 0)
    assert len(server.requests) == 8


def test_the_rate_limit_holds_across_jobs(project):
    project.define("abcdef")
    start = time.monotonic()
    with serving({"answer": "ok"}) as server:
        run(project, *system(project, server), "--jobs", 6, "--rate-limit", 400)
    assert all(at - start >= n * 0.15 for n, at in enumerate(sorted(request.at for request in server.requests)))


def test_trials_for_high_risk_and_failing_cases_and_the_three_rates(project):
    rules = GRADED | {"trials": {"high_risk": 2, "failing": 3}}
    project.define(["steady", "early", "wrong", {"id": "late", "risk": "high"}], rules)
    run(project, *script(project, "case $id$seen in early0|late1|wrong*) echo major;; *) echo ok;; esac"))
    assert [calls(project).count(case) for case in ("steady", "early", "wrong", "late")] == [1, 3, 3, 3]
    view = project.json("gate", "r")
    assert [view["metrics"][rate]["n"] for rate in ("first_try", "every_try", "any_try")] == [2, 1, 3]
    assert view["terminals"]["MAJOR_WRONG"] == 3
    assert all(rate in project.cli("check", "r", status=1).text for rate in ("first-try", "every-try", "any-try"))


@pytest.mark.parametrize(
    ("once", "limit", "held"),
    [
        ("major", 0.5, {}),
        ("major", 0.4, {"flaky": "FAIL"}),
        ("major", 0, {"major": "FAIL"}),
        ("critical", 1, {"critical": "FAIL"}),
    ],
)
def test_a_flaky_case_counts_against_its_own_limit_unless_it_is_critical(project, once, limit, held):
    project.define("ab", GRADED | {"gate": {"max_flaky": limit}})
    run(project, *script(project, f"[ $id$seen = a1 ] && echo {once} || echo ok"), "--trials", 3)
    assert project.gate("r")[1] == held


@pytest.mark.parametrize(("part", "called"), [(["--case", "a,c"], "ac"), (["--slice", "topic=sla"], "b")])
def test_a_partial_run_says_so_and_never_releases(project, part, called):
    project.define(["a", {"id": "b", "slices": {"topic": "sla"}}, "c"])
    options = script(project, "echo ok")
    assert "partial" in run(project, *options, *part).text and calls(project) == list(called)
    assert {project.gate("r", "--stage", stage)[0] for stage in ("merge", "shadow", "release")} == {"REVIEW_REQUIRED"}
    run(project, *options, "--from", "r", name="whole")
    assert sorted(calls(project)) == list("abc") and project.gate("whole")[0] == "PASS"


def test_answer_paths_read_a_bots_own_shape(project):
    answer = {"format": "json", "paths": {"text": "reply.body", "disposition": "action"}}
    rules = {"answer": answer, "criteria": {"right": criterion("major", {"text.equals": {"value": "ok"}})}}
    project.define("abc", rules)
    replies = {"a": {"reply": {"body": "ok"}}, "b": {"reply": {"body": "no"}, "text": "ok"}}
    with serving(lambda request: replies.get(request.body["id"], replies["a"] | {"action": "escalate"})) as server:
        run(project, *system(project, server, output=None))
    assert project.terminals("r") == {"a": "ACCEPTABLE", "b": "MAJOR_WRONG", "c": "INCOMPLETE"}


@pytest.mark.parametrize(("severity", "status"), [("major", 1), ("warning", 0)])
def test_a_regex_that_times_out_is_reported_if_it_excludes_the_case(project, monkeypatch, severity, status):
    monkeypatch.setattr("evalgate.model.limits.REGEX_SECONDS", 0.01)
    project.define("a", {"criteria": {"slow": criterion(severity, forbid("^(a|aa)+$"))}})
    said = run(project, *script(project, f"echo {'a' * 80}b"), status=status).text
    assert ("1 case on which a check could not finish" in said and "Simplify the pattern" in said) == bool(status)
