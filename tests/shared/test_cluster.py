"""`--cluster`, on a real Dask cluster on loopback."""

import json
import os
import signal
import subprocess
import sys
from contextlib import closing, contextmanager

import dask
import pytest
from distributed import Client, LocalCluster

import judges
from bots import TOKEN, alive, calls, function, outputs, script, serving, system, until
from evalgate.features.run.connecting import Connection
from evalgate.model.errors import EvalgateError
from evalgate.shared.execution.cluster import Cluster
from evalgate.shared.execution.job import Job
from evalgate.store.workspace import Workspace
from harness import GRADED, ROOT, Project

pytestmark = pytest.mark.filterwarnings("ignore:Port 8787 is already in use")

WORKERS_KEY = "synthetic-key-of-the-workers"
CASES = [f"c{n:02}" for n in range(40)]
FIXED = (
    """printf '{"output": "%s is %s", "latency_ms": 7}' "$id" "$(case $id in *7) echo major;; *) echo fine;; esac)" """
)
NO_SELF_MONITORING = {"distributed.worker.profile.enabled": False, "distributed.admin.tick.interval": "1s"}
"""By default, each of Dask's processes wakes more than a hundred times a second to measure itself."""


@contextmanager
def local_cluster(workers=2, **options):
    env = {"BOT_KEY": WORKERS_KEY, "BOT_MODEL": "old", "BOT_HOST": "127.0.0.1"}
    env["PYTHONPATH"] = os.pathsep.join(sys.path)
    place = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        dask.config.set(NO_SELF_MONITORING),
        LocalCluster(n_workers=workers, threads_per_worker=2, processes=True, env=env, **place, **options) as cluster,
    ):
        yield cluster


@pytest.fixture(scope="module")
def cluster():
    with local_cluster() as started:
        yield started


def spread(project, cluster, *arguments, status=0, env=None):
    """Runs a command on the cluster from this process, which has imported Dask already."""
    return project.cli(*arguments, "--cluster", cluster.scheduler_address, status=status, env=env).text


def spread_from_new_process(project, cluster, *arguments, status=0, env=None):
    """For a test of what Dask prints or what is installed, or one that kills a worker, which this process restarts."""
    process = project.spawn(*arguments, "--cluster", cluster.scheduler_address, env=env)
    said = " ".join("".join(process.communicate()).split())
    assert process.returncode == status, said
    return said


def evidence(project, run):
    return [(project.root / "runs" / run / file).read_bytes() for file in ("outputs.jsonl", "results.jsonl")]


def test_calls_and_checks_give_the_bytes_of_one_process_though_a_worker_is_killed(project, cluster):
    project.define(CASES, GRADED | {"trials": {"failing": 2}})
    kill = "if [ $id = c20 ] && [ $seen = 0 ]; then kill -9 $PPID; fi\n"
    bot = *script(project, f"echo $PPID >> ../parents\n{kill}{FIXED}"), "--envelope"
    spread_from_new_process(project, cluster, "run", "s", "--name", "far", *bot)
    assert calls(project).count("c20") == 2 and len(set((project.root / "../parents").read_text().split())) > 1
    project.cli("run", "s", "--name", "near", *bot)
    assert evidence(project, "far") == evidence(project, "near")
    project.cli("verify")


def test_the_proposal_example_is_checked_alike(rfp, cluster):
    spread(rfp, cluster, "run", "rfp", "--name", "far", "--outputs", ROOT / "runs/_examples/rfp/rfp-v2.answers.jsonl")
    assert evidence(rfp, "far") == evidence(rfp, "rfp-v2")


def test_a_large_suite_with_conversations_is_checked_alike_in_many_batches(project, cluster):
    def output(number):
        reply = "fine" if number % 50 else "major"
        if number % 4:
            return {"output": reply}
        turns = [("user", "Hello?"), ("assistant", reply), ("user", "And then?"), ("assistant", "fine")]
        return {"messages": [{"role": role, "content": content} for role, content in turns]}

    project.define([f"c{number}" for number in range(3000)])
    answers = project.write("../answers.jsonl", [{"case": f"c{number}"} | output(number) for number in range(3000)])
    with Client(cluster, set_as_default=False) as client:
        tasks_before = client.run(lambda dask_worker: dask_worker.state.executed_count)
        assert "60 Wrong (major)" in spread(project, cluster, "run", "s", "--name", "far", "--outputs", answers)
        tasks_after = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(tasks_after.values()) - sum(tasks_before.values()) >= 10
    project.cli("run", "s", "--name", "near", "--outputs", answers)
    assert evidence(project, "far") == evidence(project, "near")


def test_a_huge_and_a_deep_answer_are_checked_alike_and_quietly(project, cluster):
    project.define(["a", "b"])
    deep = {"case": "b", "output": json.loads("[" * 98 + "1" + "]" * 98)}
    answers = project.write("../answers.jsonl", [{"case": "a", "output": "Fine.", "meta": {"m": "x" * 2**24}}, deep])
    said = spread_from_new_process(project, cluster, "run", "s", "--name", "far", "--outputs", answers)
    assert "distributed" not in said
    project.cli("run", "s", "--name", "near", "--outputs", answers)
    assert evidence(project, "far") == evidence(project, "near")


def test_a_function_runs_on_a_worker_and_its_errors_are_tried_again(project, cluster):
    project.define(["a", "b"])
    bot = function(project, "assert case['id'] == 'a', os.environ['BOT_KEY']\nreturn os.environ['BOT_MODEL']")
    spread(project, cluster, "run", "s", "--name", "r", *bot, "--retries", 1, status=1)
    lines = outputs(project)
    assert lines["a"]["output"] == "old"
    assert [lines["b"]["error"]] == lines["b"]["attempts"] and "<redacted>" in lines["b"]["error"]


def test_a_conversation_stays_on_one_worker_and_starts_again_if_that_is_killed(project, cluster):
    project.define([{"id": case, "input": None, "turns": [{"input": n} for n in "123"]} for case in "abcdef"])
    body = """
        with open('../sent', 'a') as log:
            log.write(f"{case['conversation']}/{case['input']} ")
        if case['id'] + case['input'] == 'f2' and not os.path.exists('../killed'):
            open('../killed', 'w')
            os.kill(os.getppid(), 9)
            time.sleep(60)
        said[case['conversation']] = said.get(case['conversation'], '') + case['input']
        return said[case['conversation']]
    """
    bot = function(project, body, "said = {}")
    spread_from_new_process(project, cluster, "run", "s", "--name", "r", *bot, "--jobs", 3)
    lines = outputs(project)
    sent = (project.root / "../sent").read_text().split()
    assert {line["output"] for line in lines.values()} == {"123"} and len(sent) == len(set(sent))
    assert lines["f"]["attempts"] == ["turn 2: the cluster lost the worker that held the conversation"]
    assert f"{lines['f']['meta']['conversation']}/3" in sent


def test_each_worker_uses_its_own_key_and_none_is_kept(project, cluster):
    project.define(["a"])
    with serving(lambda request: {"answer": f"Yours is {request.headers['X-Key']}"}) as server:
        bot = system(project, server, headers={"X-Key": "${BOT_KEY}"})
        spread(project, cluster, "run", "s", "--name", "r", *bot, env={"BOT_KEY": TOKEN})
    assert server.requests[0].headers["X-Key"] == WORKERS_KEY
    assert outputs(project)["a"]["output"] == "Yours is <redacted>"


def test_a_worker_with_other_settings_is_refused(project, cluster):
    project.define(["a"])
    with serving({"answer": "Fine."}) as server:
        bot = system(project, server, body={"q": "{{input}}", "model": "${BOT_MODEL}"})
        said = spread(project, cluster, "run", "s", "--name", "r", *bot, env={"BOT_MODEL": "new"}, status=2)
    assert "on a worker: the system's file, or a variable in it, differs" in said and not server.requests


def test_a_worker_that_would_call_another_host_is_refused(project, cluster):
    project.define(["a"])
    with serving({"answer": "Fine."}) as server:
        bot = system(project, server, url=f"http://${{BOT_HOST}}:{server.server_port}")
        said = spread(project, cluster, "run", "s", "--name", "r", *bot, env={"BOT_HOST": "localhost"}, status=2)
    assert "on a worker: the system's file, or a variable in it, differs" in said and not server.requests


def test_a_command_typed_in_a_subfolder_runs_in_that_folder_of_a_copy(project, tmp_path):
    project.write("bot.sh", "echo outer")
    project.write("new/bot.sh", "echo inner")
    gone = tmp_path / "only-on-the-first-machine"
    connection = Connection("command", "sh bot.sh", False, 60, gone / "new").relative_to(Workspace(gone))
    with closing(connection.build_system(Workspace(project.root))) as bot:
        assert bot.ask_once({"id": "a"}) == {"output": "inner"}


def test_an_answer_from_other_watched_files_is_never_kept(project, cluster):
    project.define(["a", "b"], GRADED | {"watch": ["prompt.txt"]})
    project.write("prompt.txt", "One")
    bot = script(project, "if [ $id = b ] && [ $seen = 0 ]; then echo Two > prompt.txt; fi; cat prompt.txt")
    said = spread(project, cluster, "run", "s", "--name", "r", *bot, "--jobs", 1, status=4)
    assert "on a worker: the watched file prompt.txt differs" in said and "--resume" in said
    project.write("prompt.txt", "One")
    spread(project, cluster, "run", "s", "--name", "r", *bot, "--resume")
    assert [line["output"] for line in outputs(project).values()] == ["One", "One"]


@pytest.mark.parametrize(
    ("package", "named"), [("acme", "`acme.check` (none) than this machine (acme 1)"), ("sentencex", "`sentencex`")]
)
def test_a_worker_without_the_plugins_or_libraries_of_this_machine_is_refused(project, cluster, package, named):
    project.define(["a"])
    project.write(f"../site/{package}-1.dist-info/METADATA", f"Name: {package}\nVersion: 1\n")
    if package == "acme":
        point = "acme.check = evalgate.checks.built_in:UsableOutput"
        project.write("../site/acme-1.dist-info/entry_points.txt", f"[evalgate.checks]\n{point}\n")
    answers = project.write("../answers.jsonl", [{"case": "a", "output": "Fine."}])
    env = {"PYTHONPATH": f"{project.root.parent / 'site'}{os.pathsep}{ROOT}"}
    said = spread_from_new_process(project, cluster, "run", "s", "--name", "r", "--outputs", answers, env=env, status=2)
    assert f"another {named}" in said
    assert not project.files("runs")


def test_ctrl_c_ends_the_commands_on_the_workers(project, cluster):
    project.define(["a"])
    bot, pid = script(project, "echo $$ > ../pid; exec sleep 60"), project.root / "../pid"
    process = project.spawn("run", "s", "--name", "r", *bot, "--cluster", cluster.scheduler_address)
    until(lambda: pid.exists() and pid.read_text())
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1] and process.returncode == 130
    until(lambda: not alive(pid.read_text()))


CANCELLED_ON_THE_WAY = """
import sys, time
from evalgate.shared.execution.cluster import connect_to_cluster

with connect_to_cluster(sys.argv[1]) as cluster:
    client, gather, reached = cluster._client, cluster._client._gather, []

    async def cancelled_first(futures):
        futures[0]._state.cancel()
        try:
            return await gather(futures)
        finally:
            reached.append(True)

    client._gather = cancelled_first
    cluster._pool.submit(abs, 1)
    while not reached:
        time.sleep(0.01)
"""


def test_a_result_that_is_cancelled_on_its_way_prints_nothing(cluster):
    """Ctrl-C closes the client, at times between the end of a call and the arrival of its result."""
    command = [sys.executable, "-c", CANCELLED_ON_THE_WAY, cluster.scheduler_address]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert (ended.returncode, ended.stderr) == (0, "")


def judged_alike(near, cluster, **judge):
    far = Project(near.root.with_name("far"))
    answers = {case: "The moon is cheese [1]." if case.endswith("7") else f"{judges.KEPT[:-1]} [1]." for case in CASES}
    for project in (near, far):
        judges.prepare(project, answers=answers, criterion=judges.SUPPORT, **judge)
    assert judges.tally(near) == {"pass": 36, "fail": 4}
    spread(far, cluster, "judge", "shiny")
    ours, theirs = ([record | {"at": ""} for record in judges.records(project)] for project in (near, far))
    assert ours == theirs


def test_a_chat_judge_gives_the_same_records(project, cluster):
    with judges.judging(
        lambda shown: judges.says("fail" if "moon" in json.dumps(shown) else "pass", judges.KEPT)
    ) as at:
        judged_alike(project, cluster, server=at)


@pytest.mark.skipif(not os.environ.get("EVALGATE_TEST_LOCAL_JUDGE"), reason="set EVALGATE_TEST_LOCAL_JUDGE=1")
def test_the_local_judge_gives_the_same_records(project, cluster):
    judged_alike(project, cluster, server=None, backend="local")


def test_a_cluster_without_workers_is_given_up():
    with local_cluster(workers=0) as empty, Client(empty) as client, pytest.raises(EvalgateError, match="no worker"):
        Cluster(client, max_seconds_without_workers=0).place(Job())("anything")


def test_a_lost_scheduler_leaves_a_run_that_can_be_resumed(project):
    project.define(["a", "b"])
    bot = script(project, "if [ $id = b ] && [ $seen = 0 ]; then sleep 3; fi; echo Fine.")
    with local_cluster(workers=1) as doomed:
        process = project.spawn("run", "s", "--name", "r", *bot, "--jobs", 1, "--cluster", doomed.scheduler_address)
        until(lambda: "b" in calls(project))
    said = process.communicate()[1]
    assert process.returncode == 4 and "--resume" in said and "distributed" not in said, said
    project.cli("run", "s", "--name", "r", *bot, "--resume")
    assert calls(project) == ["a", "b", "b"]


@pytest.mark.parametrize("address", ["", "nonsense://127.0.0.1", "tcp://127.0.0.1:port"])
def test_an_address_that_is_none_is_refused(project, address):
    project.define(["a"])
    assert "no Dask scheduler" in project.refused("run", "s", "--name", "r", *script(project, ""), "--cluster", address)


def test_a_missing_extra_names_the_remedy(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    project.define(["a"])
    said = project.refused("run", "s", "--name", "r", *script(project, ""), "--cluster", "tcp://127.0.0.1:1")
    assert "pip install '.[cluster]'" in said
