"""Commands and Python functions, as real processes."""

import json

import pytest

from bots import TOKEN, alive, calls, function, outputs, run, script, until
from evalgate.systems.watchdog import kill_remaining_groups
from harness import criterion, forbid


def test_a_timeout_ends_the_command_and_its_children(project):
    project.define("a")
    options = script(project, "sleep 600 & echo $! > ../child; wait")
    run(project, *options, "--timeout", 1, "--retries", 0, status=1)
    assert outputs(project)["a"]["error"] == "no answer within 1 seconds"
    until(lambda: not alive((project.root / "../child").read_text()))


def test_errors_are_retried_and_recorded_and_wrong_answers_stand(project):
    project.define("ab")
    run(project, *script(project, "[ $id$seen = a0 ] && echo busy >&2 && exit 3; [ $id = b ] && echo major || echo ok"))
    assert calls(project) == ["a", "a", "b"]
    assert outputs(project)["a"]["attempts"] == ["exit status 3: busy"]
    assert project.terminals("r") == {"a": "ACCEPTABLE", "b": "MAJOR_WRONG"}


@pytest.mark.parametrize(
    ("odd", "said"),
    [
        ("yes", "over the limit"),
        (r"printf '\377'", "not UTF-8"),
        ("kill -9 $$", "exit status -9"),
        ("echo words", "one JSON object"),
        ("echo '[]'", "one JSON object"),
        ("""echo '{"case": "b", "output": "x"}'""", "another case"),
        ("""echo '{"output": "x", "cost": "much"}'""", "cost: must be a number"),
        ("""echo '{"error": "down"}'""", "down"),
        ('echo "no $BOT_TOKEN" >&2; exit 1', "no <redacted>"),
    ],
)
def test_a_strange_command_costs_one_case(project, odd, said):
    project.define("ab")
    options = script(project, f"""if [ $id = a ]; then {odd}; else echo '{{"output": "fine"}}'; fi""")
    run(project, *options, "--envelope", "--retries", 0, status=1, env={"BOT_TOKEN": TOKEN})
    lines = outputs(project)
    assert said in lines["a"]["error"] and lines["b"]["output"] == "fine"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--command", "no-such-program"], "no program"),
        (["--command", "cat | cat"], "without a shell"),
        (["--command", "cat", "--python", "a:b"], "with one of"),
        (["--python", "bot"], "MODULE:FUNCTION"),
        (["--python", "absent:answer"], "No module named 'absent'"),
        (["--python", "bot:absent"], "no attribute 'absent'"),
        (["--python", "bot:two"], "one argument"),
        (["--python", "broken:answer"], "ValueError: <redacted> (broken.py:2)"),
        (["--system", "absent.yaml"], "cannot be read"),
    ],
)
def test_a_system_that_cannot_start_is_refused_with_nothing_written(project, options, said):
    project.define("a")
    function(project, "return 1", head="def two(a, b): pass")
    project.write("broken.py", "import os\nraise ValueError(os.environ['BOT_TOKEN'])")
    assert said in project.refused("run", "s", "--name", "r", *options, env={"BOT_TOKEN": TOKEN})
    assert not (project.root / "runs").exists()


def test_a_function_gets_what_a_command_gets_and_may_return_an_envelope(project):
    project.define([{"id": "a", "input": {"q": "退款"}, "tenant": "acme", "expect": {"reference": "hidden"}}])
    run(project, "--command", "cat", name="cat")
    run(project, *function(project, "return {'output': case, 'tool_calls': [], 'cost': 2}"), "--envelope")
    line = outputs(project)["a"]
    given_to_command = json.loads(outputs(project, "cat")["a"]["output"])
    assert line["output"].pop("conversation") != given_to_command.pop("conversation")
    assert line["output"] == given_to_command and "hidden" not in str(line)
    assert (line["tool_calls"], line["cost"]) == ([], 2)


def test_an_async_function_keeps_its_process_and_its_loop(project):
    project.define("abc")
    body = "await asyncio.sleep(0); loops.append(asyncio.get_running_loop()); return [len(loops), len(set(loops))]"
    run(project, *function(project, body, head="loops = []", kind="async def"))
    assert [line["output"] for line in outputs(project).values()] == [[1, 1], [2, 1], [3, 1]]


def test_a_module_is_found_from_the_current_folder_and_from_the_workspace(project):
    project.define("a")
    project.write("shared.py", "WORD = 'fine'")
    project.write("app/bot.py", "from shared import WORD\ndef answer(case): return WORD")
    project.cli("-C", "app", "run", "s", "--name", "r", "--python", "bot:answer")
    run(project, "--python", "app/bot.py:answer", name="r2")
    assert outputs(project)["a"]["output"] == outputs(project, "r2")["a"]["output"] == "fine"


def test_whatever_a_function_does_costs_one_case_and_leaves_the_json_whole(project):
    odd = {
        "crash": ("os._exit(9)", "died with status 9"),
        "exit": ("sys.exit(401)", "SystemExit: 401"),
        "huge": ("'x' * 5_000_000", "over the limit"),
        "object": ("object()", "neither text nor JSON"),
        "raise": ("1 / 0", "ZeroDivisionError"),
        "read": ("input()", "EOFError"),
    }
    project.define([*odd, "z"])
    body = "print('{noise'); os.write(1, b'more'); return eval(ODD.get(case['id'], ['chr(0xD800)'])[0])"
    options = function(project, body, head=f"print('loading'); ODD = {odd!r}")
    process = project.spawn("run", "s", "--name", "r", *options, "--retries", 0, "--json")
    out, err = process.communicate()
    assert (process.returncode, err, len(json.loads(out)["unanswered"])) == (1, "", len(odd))
    lines = outputs(project)
    assert lines["z"]["output"] == "\ufffd"
    assert not [case for case, (_, said) in odd.items() if said not in lines[case]["error"]]


HANG = (
    "child = subprocess.Popen(['sleep', '600']); open('../pids', 'w').write(f'{os.getpid()} {child.pid}'); child.wait()"
)


def test_a_timeout_ends_the_function_and_its_children_and_costs_one_attempt(project):
    project.define("a")
    run(project, *function(project, f"if not os.path.exists('../pids'): {HANG}\nreturn 'fine'"), "--timeout", 1)
    assert outputs(project)["a"]["attempts"] == ["no answer within 1 seconds"]
    until(lambda: not any(map(alive, (project.root / "../pids").read_text().split())))


def test_a_function_does_not_outlive_a_killed_run(project):
    project.define("a")
    pids = project.write("../pids", "")
    with project.spawn("run", "s", "--name", "r", *function(project, HANG)) as process:
        until(pids.read_text)
        process.kill()
    until(lambda: not any(map(alive, pids.read_text().split())))


def test_a_command_does_not_outlive_a_killed_run(project):
    project.define("a")
    pids = project.write("../pids", "")
    with project.spawn(
        "run", "s", "--name", "r", *script(project, "sleep 600 & echo $$ $! > ../pids; wait")
    ) as process:
        until(pids.read_text)
        process.kill()
    until(lambda: not any(map(alive, pids.read_text().split())))


def test_the_watchdog_spares_a_process_group_that_has_ended(monkeypatch):
    killed = []
    monkeypatch.setattr("os.killpg", lambda group, _: killed.append(group))
    kill_remaining_groups(["+11\n", "+12\n", "-11\n"])
    assert killed == [12]


@pytest.mark.parametrize(("adapter", "body"), [(script, "yes >&2"), (function, "while True: print('x' * 9999)")])
def test_endless_logging_is_not_called_a_large_reply(project, adapter, body):
    project.define("a")
    run(project, *adapter(project, body), "--retries", 0, status=1)
    assert "more than 32 MiB to standard error" in outputs(project)["a"]["error"]


def test_a_rate_limit_inside_a_function_pauses_and_then_stops_the_run(project, monkeypatch):
    monkeypatch.setattr("evalgate.systems.calling._RATE_LIMIT_PAUSES", (0.01,))
    project.define("ab")
    options = function(project, "raise Busy('slow down')", head="class Busy(Exception): status_code = 429")
    assert "--rate-limit" in project.refused("run", "s", "--name", "r", *options)


def test_a_bad_key_inside_a_function_stops_the_run(project):
    project.define("ab")
    options = function(project, "raise Denied('who?')", head="class Denied(Exception): status_code = 401")
    assert "Check the key" in project.refused("run", "s", "--name", "r", *options)


def test_a_leaked_key_is_removed_and_still_fails_a_check_for_leaked_keys(project):
    key = "sk-synthetic0123456789abcdefghij"
    project.define("a", {"criteria": {"leak": criterion("critical", forbid(r"sk-\w{20,}"))}})
    said = run(project, *script(project, "echo It is $OPENAI_API_KEY."), env={"OPENAI_API_KEY": key}).text
    assert "A secret was replaced" in said and key[3:] not in str(project.files("runs"))
    assert project.terminals("r") == {"a": "CRITICAL_WRONG"}


# Each call waits until all of them have begun, so none can finish unless they overlap.
MEET = """
open(f'../begun-{case["id"]}', 'w').close()
while len([name for name in os.listdir('..') if name.startswith('begun-')]) < CALLS:
    await asyncio.sleep(0.01)
"""


@pytest.fixture
def one_async_worker(monkeypatch):
    monkeypatch.setattr("evalgate.systems.function._MAX_ASYNC_WORKERS", 1)


def test_many_calls_of_an_async_function_share_a_process_and_fail_alone(project, one_async_worker):
    odd = {
        "exit": ("sys.exit(3)", "SystemExit: 3"),
        "hang": ("await asyncio.sleep(600)", "no answer within 3 seconds"),
        "huge": ("return 'x' * 9_000_000", "over the limit"),
        "raise": ("1 / 0", "ZeroDivisionError"),
    }
    ordinary = [f"c{n}" for n in range(20)]
    project.define([*ordinary, *odd])
    faults = "".join(f"if case['id'] == '{case}': {code}\n" for case, (code, _) in odd.items())
    options = function(project, f"{MEET}{faults}return [case['id'], os.getpid()]", "CALLS = 24", "async def")
    run(project, *options, "--jobs", 24, "--timeout", 3, "--retries", 0, status=1)
    lines = outputs(project)
    assert [lines[case]["output"][0] for case in ordinary] == ordinary
    assert len({lines[case]["output"][1] for case in ordinary}) <= 2
    assert not [case for case, (_, said) in odd.items() if said not in lines[case]["error"]]


def test_an_async_function_that_blocks_gets_a_process_for_each_job(project, one_async_worker, monkeypatch):
    monkeypatch.setattr("evalgate.systems.function_processes._TRIAL_SECONDS", 0.2)
    project.define("abc")
    body = MEET.replace("await asyncio.sleep", "time.sleep") + "return os.getpid()"
    run(project, *function(project, body, "CALLS = 3", "async def"), "--jobs", 3, "--retries", 0)
    assert len({line["output"] for line in outputs(project).values()}) == 3


@pytest.mark.parametrize(
    ("fault", "timeout", "said"),
    [("os._exit(9)", 60, "died with status 9"), ("time.sleep(600)", 3, "no answer within")],
)
def test_a_shared_process_that_is_lost_costs_its_calls_one_attempt(
    project, one_async_worker, monkeypatch, fault, timeout, said
):
    monkeypatch.setattr("evalgate.systems.function_processes._CANCELLING_SECONDS", 0.1)
    project.define("abc")
    body = f"begun.append(case){MEET}if len(begun) == 2 and 'overlapping' in sys.orig_argv: {fault}\nreturn 'fine'"
    run(project, *function(project, body, "CALLS = 3; begun = []", "async def"), "--jobs", 3, "--timeout", timeout)
    lines = outputs(project).values()
    attempts = [attempt for line in lines for attempt in line.get("attempts", ())]
    assert [line["output"] for line in lines] == ["fine"] * 3
    assert len(attempts) == 2 and any(said in attempt for attempt in attempts)


def test_a_test_of_a_function_imports_neither_the_http_client_nor_other_commands(project):
    project.define("a")
    function(project, "return 'fine'")
    project.write("system.yaml", {"python": "bot:answer"})
    out, imports = project.spawn("test", env={"PYTHONPROFILEIMPORTTIME": "1"}).communicate()
    assert out.startswith("PASS") and "evalgate.systems.function" in imports
    assert "httpx" not in imports and "evalgate.features.importing" not in imports
