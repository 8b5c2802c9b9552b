"""`evalgate test`: what it chooses when it is not told, and how it calls the system."""

import json
import os
import re
from unittest import mock

import pytest

import evalgate
from bots import serving
from evalgate.shared.execution.executor import Executor
from harness import GRADED

BOT = """
import pathlib
def answer(case):
    with open("calls.txt", "a") as log:
        log.write(case["id"] + " ")
    if pathlib.Path("broken-" + case["id"]).exists():
        raise ValueError("It broke")
    return pathlib.Path("answer.txt").read_text()
"""


@pytest.fixture
def bot(project):
    project.define(["b", "c", "a"])
    project.write("bot.py", BOT)
    project.write("answer.txt", "Fine.")
    project.write("system.yaml", "python: bot.py:answer")
    return project


@pytest.fixture
def jobs_used():
    """The number of threads of each batch of calls."""
    with mock.patch.object(Executor, "map_unordered", autospec=True, side_effect=Executor.map_unordered) as spy:
        yield lambda: [call.args[3] for call in spy.call_args_list]


def take_calls(project):
    log = project.root / "calls.txt"
    calls = log.read_text().split()
    log.write_text("")
    return calls


def interrupt_at(target):
    return mock.patch(target, side_effect=KeyboardInterrupt)


def test_it_needs_no_options_and_gives_what_the_gate_gives(bot):
    result = bot.json("test")
    name = result["run"]["name"]
    assert re.fullmatch(r"test-\w{7}", name)
    assert result == bot.json("gate", name) and result["verdict"] == "PASS"
    assert take_calls(bot) == ["b", "c", "a"]
    for answer, status in {"major": 1, "warning": 3}.items():
        bot.write("answer.txt", answer)
        bot.cli("test", status=status)


def test_the_baseline_is_the_released_run_unless_one_is_given(bot):
    assert bot.json("test", "--name", "old")["baseline"] is None
    bot.cli("test", "--name", "released")
    bot.cli("release", "released")
    assert bot.json("test")["baseline"]["name"] == "released"
    assert bot.json("test", "--baseline", "old")["baseline"]["name"] == "old"
    assert "there is no run `gone`" in bot.refused("test", "--baseline", "gone")
    assert "never overwritten" in bot.refused("test", "--name", "old")


def test_the_suite_may_be_left_out_only_where_it_is_clear(bot):
    bot.write("cases/t.jsonl", [{"id": "x", "input": "?"}])
    bot.write("rulesets/t.yaml", GRADED)
    assert "several suites: s, t" in bot.refused("test").replace(" and ", ", ")
    bot.cli("test", "t", "--name", "of-t")
    assert bot.json("test", "--baseline", "of-t")["run"]["suite"] == "t"
    assert "is a run of the suite `t`" in bot.refused("test", "s", "--baseline", "of-t")
    for suite in "st":
        (bot.root / f"cases/{suite}.jsonl").unlink()
    assert "there is no suite" in bot.refused("test")


def test_the_system_may_be_left_out_only_where_it_is_clear(bot):
    (bot.root / "system.yaml").unlink()
    assert "there is no system.yaml" in bot.refused("test")
    bot.write("systems/one.yaml", "command: cat reply.txt")
    bot.write("systems/reply.txt", "major")
    assert bot.json("test")["terminals"]["MAJOR_WRONG"] == 3
    bot.write("systems/two.yaml", "python: ../bot.py:answer")
    assert "Choose one with --system" in bot.refused("test")
    assert "with one of --outputs" in bot.refused("test", "--python", "bot:answer", "--command", "cat")


def test_a_system_file_works_from_any_folder_and_in_every_command(bot):
    bot.write("app/bot.py", "def answer(case): return {'output': open('reply.txt').read(), 'cost': 2}")
    bot.write("app/reply.txt", "Fine.")
    bot.write("app/system.yaml", "python: bot.py:answer\nenvelope: true")
    bot.cli("-C", "cases", "run", "s", "--name", "r", "--system", "../app/system.yaml")
    assert json.loads((bot.root / "runs/r/outputs.jsonl").read_text().splitlines()[0])["cost"] == 2
    assert "cost 2" in bot.cli("doctor", "app/system.yaml").text
    assert bot.json("-C", "cases", "test")["verdict"] == "PASS"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("python: bot", "system.yaml:1: python takes MODULE:FUNCTION"),
        ("jobs: 1\npython: gone.py:answer", "system.yaml:2: python gone.py:answer: it cannot be loaded"),
        ("command: no-such-program", "system.yaml:1: command: there is no program"),
        ("python: bot.py:answer\ncommand: cat", "system.yaml:2: command: names a second system"),
        ("command: cat\njobs: 0", "system.yaml:2: jobs:"),
        ("jobs: 2", "`python` for a function"),
    ],
)
def test_a_wrong_system_file_is_refused_with_its_line(bot, content, message):
    bot.write("system.yaml", content)
    assert message in bot.refused("test")


ASYNC_BOT = "async def answer(case): return 'Fine.'"
LOADS_ONLY_ONCE = f"open('lock', 'x')\n{ASYNC_BOT}"


@pytest.mark.parametrize(
    ("system", "code", "arguments", "jobs"),
    [
        ("python: bot.py:answer", BOT, ["test"], 1),
        ("command: cat", "", ["test"], 1),
        ("python: bot.py:answer", ASYNC_BOT, ["test"], 4),
        ("python: bot.py:answer", LOADS_ONLY_ONCE, ["test"], 1),
        ("python: bot.py:answer", ASYNC_BOT, ["run", "s", "--name", "r"], 1),
        ("command: cat\njobs: 3", "", ["test"], 3),
        ("command: cat\njobs: 3", "", ["run", "s", "--name", "r"], 3),
        ("command: cat\njobs: 3", "", ["test", "--jobs", "2"], 2),
    ],
)
def test_calls_overlap_only_where_that_is_safe_or_asked_for(bot, jobs_used, system, code, arguments, jobs):
    bot.write("system.yaml", system)
    bot.write("bot.py", code)
    bot.cli(*arguments, "--system", "system.yaml")
    assert jobs_used() == [jobs]


def test_an_endpoint_is_called_in_parallel_by_test_and_not_by_run(bot, jobs_used):
    with serving({"answer": "Fine."}) as server:
        bot.write("system.yaml", {"url": server.url, "output": "answer"})
        bot.cli("test")
        bot.cli("run", "s", "--name", "r", "--system", "system.yaml")
        bot.write("system.yaml", {"url": server.url, "output": "answer", "jobs": 2})
        bot.cli("test", "--from", "r", "--trials", "2")
    assert jobs_used() == [4, 1, 2]


def test_an_edit_within_the_same_second_is_tested(bot):
    for answer, status in {"right": 0, "major": 1}.items():
        path = bot.write("bot.py", f"def answer(case): return '{answer}'")
        os.utime(path, (4e9, 4e9))
        bot.cli("test", status=status, env={"PYTHONDONTWRITEBYTECODE": ""})


def test_failed_calls_can_be_made_again_alone(bot):
    broken = bot.write("broken-c", "")
    result = bot.json("test", "--retries", "0")
    name = result["run"]["name"]
    assert result["verdict"] == "BLOCKED" and f"--from {name}" in result["notices"][0]
    broken.unlink()
    take_calls(bot)
    for _ in range(2):
        assert bot.json("test", "--from", name)["verdict"] == "PASS"
        assert take_calls(bot) == ["c"]


def test_a_system_that_answers_nothing_leads_to_the_doctor(bot):
    (bot.root / "answer.txt").unlink()
    assert "`evalgate doctor system.yaml`" in bot.json("test", "--retries", "0")["notices"][0]
    assert "`evalgate doctor`" in bot.json("test", "--retries", "0", "--python", "bot:answer")["notices"][0]


@pytest.mark.parametrize("step", ["features.run.live.seal_run", "features.testing.run_and_gate.judge_if_configured"])
def test_resume_finds_the_interrupted_test_and_repeats_no_call(bot, step):
    with interrupt_at(f"evalgate.{step}"):
        bot.cli("test", status=130)
    take_calls(bot)
    assert bot.json("test", "--resume")["verdict"] == "PASS"
    assert take_calls(bot) == []
    assert "No interrupted test" in bot.json("test", "--resume")["notices"][0]
    assert len(take_calls(bot)) == 3
    assert len(bot.json("runs")["runs"]) == 1


def test_resume_does_not_go_back_to_answers_that_a_later_test_replaced(bot):
    with interrupt_at("evalgate.features.run.live.seal_run"):
        bot.cli("test", status=130)
    bot.write("answer.txt", "major")
    bot.cli("test", status=1)
    bot.cli("test", "--resume", status=1)


CHUNK = {"page_content": "Refunds take 5 days.", "metadata": {"source": "refunds.md"}}
BY_REFERENCE = {"criteria": {"right": {"severity": "major", "checks": ["expect.reference"]}}}
ENVELOPE = {"output": "Ask our staff.", "retrieved": [CHUNK]}


@pytest.mark.parametrize(
    ("reply", "question", "key"),
    [
        (ENVELOPE, {"input": "How long?"}, "retrieved"),
        (json.dumps(ENVELOPE), {"input": "How long?"}, "retrieved"),
        ({"answer": "Ask our staff.", "context": [CHUNK]}, {"turns": [{"input": "How long?"}]}, "context"),
    ],
)
def test_a_whole_reply_does_not_pass_on_the_words_of_its_passages(project, reply, question, key):
    project.define("a", BY_REFERENCE)
    project.write("cases/s.jsonl", [{"id": "a", "expect": {"reference": "5 days"}, **question}])
    project.write("bot.py", f"def answer(case): return {reply!r}")
    text = project.cli("test", "--python", "bot.py:answer", status=1).text
    assert f"the reply has `{key}` beside its answer" in text


@pytest.mark.parametrize(
    ("reply", "options"),
    [
        ({"answer": "5 days", "sources": [{"id": "a"}], "output": "5"}, []),
        ("{5 days}", []),
        ({"output": ENVELOPE, "retrieved": []}, ["--envelope"]),
    ],
)
def test_other_json_is_an_answer(project, reply, options):
    project.define([{"id": "a", "input": "How long?", "expect": {"reference": "5 days"}}], BY_REFERENCE)
    project.write("bot.py", f"def answer(case): return {reply!r}")
    assert project.json("test", "--python", "bot.py:answer", *options)["terminals"]["EXCLUDED"] == 0


def test_a_whole_reply_is_the_answer_under_checks_that_take_it_literally(project):
    project.define("a")
    project.write("bot.py", f"def answer(case): return {ENVELOPE!r}")
    assert project.json("test", "--python", "bot.py:answer")["terminals"]["ACCEPTABLE"] == 1


def test_a_whole_reply_from_memory_is_refused(project):
    project.define("a")
    with pytest.raises(evalgate.InputError, match="`a` has `retrieved` in it"):
        evalgate.test("s", outputs={"a": ENVELOPE}, workspace=project.root)
