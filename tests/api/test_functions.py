"""`evalgate.test` with callables of every kind, and with answers from memory."""

import asyncio
import contextvars
import importlib
import signal
import sqlite3
import sys
import threading
from dataclasses import dataclass
from functools import partial

import pytest

import evalgate
from evalgate import test  # pytest must not collect it.
from harness import GRADED
from judges import PARAPHRASE, define_refunds, judging, says


@pytest.fixture
def run(project):
    project.define("ab")
    return partial(test, "s", workspace=project.root, retries=0)


def answer(case, text="fine", key=None):
    return text


async def answer_later(case, text="fine"):
    await asyncio.sleep(0)
    return text


@dataclass
class Bot:
    text: str

    def reply(self, case):
        return self.text

    async def __call__(self, case):
        return self.text


KINDS = {
    "lambda": lambda text: lambda case: text,
    "method": lambda text: Bot(text).reply,
    "partial": lambda text: partial(answer, text=text),
    "async partial": lambda text: partial(answer_later, text=text),
    "async object": Bot,
    "awaitable": lambda text: lambda case: answer_later(case, text),
}


def errors(result):
    return [finding.message for case in result.cases for finding in case.findings]


@pytest.mark.parametrize("kind", KINDS)
def test_any_callable_is_tested_inside_a_running_loop_and_outside(run, kind, capsys):
    async def cell():
        return run(system=KINDS[kind]("major"))

    assert (run(system=KINDS[kind]("fine")).verdict, asyncio.run(cell()).verdict) == ("PASS", "BLOCKED")
    assert tuple(capsys.readouterr()) == ("", "")


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
def test_a_function_may_start_its_own_loop_in_a_notebook(run):
    async def cell():
        return run(system=lambda case: asyncio.run(answer_later(case)))

    assert asyncio.run(cell()).verdict == "PASS"


def test_a_plain_function_runs_in_the_callers_thread_and_leaves_no_alarm(run):
    database = sqlite3.connect(":memory:")
    handler = signal.getsignal(signal.SIGALRM)
    assert run(system=lambda case: database.execute("select 'fine'").fetchone()[0]).verdict == "PASS"
    assert (signal.getsignal(signal.SIGALRM), signal.getitimer(signal.ITIMER_REAL)) == (handler, (0, 0))
    database.close()


def test_async_calls_overlap_on_one_loop_that_outlasts_the_test_and_see_the_callers_context(run):
    tenant = contextvars.ContextVar("tenant")
    tenant.set("fine")
    both_are_in = asyncio.Barrier(2)  # It binds to the loop on which it is first used.

    async def system(case):
        await both_are_in.wait()
        return tenant.get()

    assert [run(system=system, timeout=20).verdict for _ in range(2)] == ["PASS", "PASS"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_call_that_hangs_costs_its_case(run, jobs):
    never = threading.Event()

    async def hang(case):
        await asyncio.Event().wait()

    for system in (lambda case: never.wait(), hang):
        result = run(system=system, timeout=0.02, jobs=jobs)
        assert errors(result) == ["the system gave an error: no answer within 0.02 seconds"] * 2
    never.set()


async def exit_later(case):
    sys.exit(3)


@pytest.mark.parametrize(
    ("system", "said"),
    [
        (lambda case: case["nothing"], "KeyError: 'nothing' (test_functions.py:"),
        (exit_later, "SystemExit: 3 (test_functions.py:"),
        (lambda case: object(), "neither text nor JSON"),
        (lambda case: "x" * (5 << 20), "over the limit"),
    ],
)
def test_a_failing_function_is_an_error_of_its_case(run, system, said):
    result = run(system=system, jobs=2)
    assert result.verdict == "BLOCKED"
    assert [said in error for error in errors(result)] == [True, True]
    assert "in_process" not in errors(result)[0]


def test_a_bad_key_and_ctrl_c_stop_the_test(run, project):
    class Unauthorised(Exception):
        status_code = 401

    def fail(error, case):
        raise error

    with pytest.raises(evalgate.InputError, match="Check the key"):
        run(system=partial(fail, Unauthorised()))
    with pytest.raises(KeyboardInterrupt):
        run(system=partial(fail, KeyboardInterrupt()))
    assert run(system=answer).verdict == "PASS"


def test_tests_share_the_baseline_and_the_pruning_of_the_command(run, project):
    first = run(system=answer)
    project.cli("accept", "--reviewer", "owner@example.com")
    results = [run(system=partial(answer, text=text)) for text in ("major", "fine", "major")]
    assert [result.verdict for result in results] == ["BLOCKED", "PASS", "BLOCKED"]
    assert (results[-1].baseline.name, results[-1].comparison.regressed) == (first.run.name, ("a", "b"))
    assert {path.name for path in project.root.glob("runs/test-*")} == {first.run.name, results[-1].run.name}


def test_a_run_names_the_function_and_nothing_that_is_bound_to_it(run, project):
    systems = [answer, partial(answer, key="bound-value"), Bot("bound-value"), Bot("fine").reply]
    names = [run(system=system).run.origin["command"].replace(__name__, "m") for system in systems]
    assert names == ["m:answer", "<m:answer>", "<m:Bot>", "<m:Bot.reply>"]


def test_a_function_holds_a_conversation_and_cannot_change_it(run, project):
    project.write("cases/s.jsonl", [{"id": "a", "turns": [{"input": "One?"}, {"input": "Two?"}]}])
    seen = []

    def system(case):
        seen.append([message["content"] for message in case["messages"]])
        case["messages"][0]["content"] = "changed"
        return {"output": "fine", "cost": 1}

    assert run(system=system, envelope=True).verdict == "PASS"
    assert seen == [["One?"], ["One?", "fine", "Two?"]]


def test_an_edited_module_must_be_reloaded(run, project, monkeypatch):
    project.define("a", GRADED | {"watch": ["edited_bot.py"]})
    project.write("edited_bot.py", "def answer(case):\n    return 'fine'\n")
    monkeypatch.syspath_prepend(project.root)
    bot = importlib.import_module("edited_bot")
    assert run(system=bot.answer).verdict == "PASS"
    project.write("edited_bot.py", "def answer(case):\n    return 'major'\n")
    with pytest.raises(evalgate.InputError, match=r"importlib.reload\(edited_bot\)"):
        run(system=bot.answer)
    assert run(system=importlib.reload(bot).answer).verdict == "BLOCKED"


def test_the_system_file_is_found_from_another_folder(run, project):
    project.write("bot.py", "def answer(case):\n    return 'major'\n")
    project.write("system.yaml", "python: bot.py:answer\n")
    assert run().terminals["MAJOR_WRONG"] == 2


def test_answers_come_from_memory(run, project):
    assert run(outputs={"a": "fine", "b": {"text": "fine"}}).verdict == "PASS"
    assert run(outputs={"a": "fine"}).verdict == "BLOCKED"
    rows = ({"case": case, "output": "major"} for case in "ab")
    assert evalgate.run_captured("s", name="r", outputs=rows, workspace=project.root).terminals["MAJOR_WRONG"] == 2


@pytest.mark.parametrize(
    ("outputs", "said"),
    [
        ({"a": "fine", "c": "fine"}, "^outputs:2: case: the suite has no case `c`"),
        (["fine"], "^outputs:1: the item is not a mapping"),
        ({"a": object()}, "^outputs:1: .* neither text nor JSON"),
        ({}, "^outputs: holds no outputs"),
    ],
)
def test_bad_answers_are_refused_by_position(run, project, outputs, said):
    with pytest.raises(evalgate.InputError, match=said):
        run(outputs=outputs)
    assert not list(project.root.glob("runs/test-*"))


def test_the_rulesets_judge_grades_what_the_checks_leave_open(run, project):
    with judging(lambda material: says("fail")) as server:
        references = define_refunds(project, server, 2)
        doubted = min(references)
        result = run(system=lambda case: PARAPHRASE if case["id"] == doubted else references[case["id"]])
    assert (result.verdict, [item.case for item in result.queue]) == ("REVIEW_REQUIRED", [doubted])
    assert list((project.root / "reviews" / result.run.name).iterdir())
