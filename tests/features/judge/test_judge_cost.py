"""What a judge's calls cost, and how none is paid for twice."""

import json
import os
import pty
import signal
import threading

import pytest

from bots import TOKEN, Reply, serving, until
from evalgate.decision.figures.latency import summarize_latency
from evalgate.features.judge.families import find_shared_family
from judges import FAITHFUL, KEPT, define, judging, prepare, records, says, tally

ANSWERS = {case: f"Answer {case}." for case in "abcdef"}
PRICE = {"input": 2, "output": 10}


def test_a_dry_run_counts_the_calls_and_needs_no_key(project):
    with serving(says("pass")) as server:
        prepare(project, server, ANSWERS, api_key_env="UNSET_KEY", price=PRICE, params={"max_tokens": 50})
        before, usage = project.files(), project.json("judge", "shiny", "--dry-run")["usage"]
        assert "UNSET_KEY is not set" in project.refused("judge", "shiny")
    assert (usage["calls"], usage["output_tokens"], server.requests, project.files()) == (6, 300, [], before)
    assert usage["cost"] == pytest.approx((usage["input_tokens"] * 2 + 3000) / 1e6) and usage["input_tokens"] > 600


def test_a_budget_stops_and_the_same_command_goes_on(project):
    with serving(says("pass")) as server:
        prepare(project, server, ANSWERS, price=PRICE)
        assert "budget" in project.cli("judge", "shiny", "--max-calls", 2, "--jobs", 4, status=1).text
        assert (len(server.requests), len(records(project))) == (2, 2)
        usage = project.json("judge", "shiny", "--max-cost", 0.006)["usage"]
        assert (usage["calls"], usage["cost"], usage["input_tokens"], usage["latency_ms"]["n"]) == (2, 0.005, 2000, 2)
        assert (tally(project), len(server.requests)) == ({"pass": 6}, 6)


def test_a_budget_in_money_needs_a_price(project):
    with serving(says("pass")) as server:
        prepare(project, server, ANSWERS)
        assert "has no `price`" in project.refused("judge", "shiny", "--max-cost", 1)


def test_calls_are_made_at_one_time_and_twins_once(project):
    together = threading.Barrier(3, timeout=30)
    with serving(lambda _: (together.wait(), says("pass"))[1]) as server:
        prepare(project, server, {case: f"Answer {n // 2}." for n, case in enumerate("abcdef")})
        assert (tally(project, "--jobs", 6), len(server.requests)) == ({"pass": 6}, 3)


def test_a_reply_is_reused_only_for_the_same_request_at_the_same_endpoint(project):
    with serving(says("pass")) as server:
        prepare(project, server, {"a": KEPT})
        tally(project)
        steps = [
            (FAITHFUL, {"name": "renamed"}, 0),
            (FAITHFUL, {"model": "other"}, 1),
            (FAITHFUL | {"rubric": "Each claim is in a source."}, {}, 1),
            (FAITHFUL, {"params": {"seed": 1}}, 1),
            (FAITHFUL, {"name": "moved", "base_url": f"{server.url}/v2"}, 1),
            (FAITHFUL, {"trials": 3}, 2),
        ]
        for criterion, judge, calls in steps:
            define(project, server, "a", criterion, **judge)
            assert project.json("judge", "shiny")["usage"]["calls"] == calls, judge
    project.commit()
    assert ".evalgate_cache" not in project.git("ls-files")


def test_ctrl_c_keeps_the_call_that_is_under_way(project):
    release = threading.Event()
    with serving(lambda _: (len(server.requests) == 3 and release.wait(30), says("pass"))[1]) as server:
        prepare(project, server, ANSWERS)
        process = project.spawn("judge", "shiny")
        until(lambda: len(server.requests) == 3)
        process.send_signal(signal.SIGINT)
        assert "Waiting" in process.stderr.readline()
        release.set()
        process.communicate()
        assert (process.returncode, len(server.requests)) == (130, 3)
        assert (tally(project), len(server.requests)) == ({"pass": 6}, 6)


def test_a_typed_key_is_sent_and_never_shown_or_kept(project):
    ours, theirs = pty.openpty()
    with serving(says("fail", reason=f"Your key is {TOKEN}")) as server:
        prepare(project, server, {"a": KEPT}, api_key_env="UNSET_KEY")
        process = project.spawn("judge", "shiny", stdin=theirs, start_new_session=True)
        assert process.stderr.read(9) == "UNSET_KEY"
        os.write(ours, f"{TOKEN}\n".encode())
        printed = "".join(process.communicate())
    os.write(theirs, b"end")
    assert (process.returncode, os.read(ours, 1000)) == (0, b"end")
    os.close(ours), os.close(theirs)
    assert server.requests[0].headers["Authorization"] == f"Bearer {TOKEN}" and TOKEN not in printed
    assert not [path for path in project.root.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()]


def test_a_bad_key_or_a_dead_endpoint_stops_it(project):
    with serving(Reply({"error": {"message": f"Bad key {TOKEN}"}}, 401)) as server:
        prepare(project, server, {str(n): f"Answer {n}." for n in range(30)}, api_key_env="JUDGE_KEY")
        text = project.refused("judge", "shiny", env={"JUDGE_KEY": TOKEN})
        assert "Check the key" in text and TOKEN not in text and len(server.requests) == 1
        server.answer = lambda _: Reply("gone", 404)
        text = project.cli("judge", "shiny", status=1, env={"JUDGE_KEY": TOKEN}).text
        assert len(server.requests) == 21 and "No call was answered" in text and "Repeat the command" not in text


@pytest.mark.parametrize("jobs", [1, 4])
def test_a_judge_without_credit_stores_and_counts_every_verdict_that_was_paid_for(project, jobs):
    with judging(lambda shown: Reply("empty", 402) if "6" in shown["answer"] else says("pass")) as server:
        prepare(project, server, {str(n): f"Answer {n}." for n in range(8)})
        view = json.loads(project.cli("judge", "shiny", "--jobs", jobs, "--json", status=1).out)
        paid = len(server.requests) - 1
        assert view["added"] == len(records(project)) == paid >= 3 and view["usage"]["input_tokens"] == 1000 * paid
        assert view["criteria"]["c"]["unjudged"] == 8 - paid and "Add credit" in view["notices"][0]
        server.answer = lambda _: says("pass")
        assert tally(project) == {"pass": 8} and len(server.requests) == 9


def test_a_probe_without_credit_reports_its_calls(project):
    replies = iter([says("pass")])
    with serving(lambda _: next(replies, Reply("empty", 402))) as server:
        prepare(project, server, {"a": "One.", "b": "Two."})
        said = project.cli("judge", "shiny", "--probe", status=1).text
    assert "calls 2, 1 failed" in said and "Add credit" in said


def format_of(request):
    return request.body.get("response_format", {}).get("type")


FORMAT_REFUSALS = {
    "Anthropic": ("json_schema", {"error": {"message": "response_format.type: Input should be 'json_schema'"}}),
    "LM Studio": ("json_schema", {"error": "'response_format.type' must be 'json_schema' or 'text'"}),
    "no format": (None, {"error": {"code": "unsupported_parameter", "param": "response_format"}}),
}


@pytest.mark.parametrize(("taken", "refusal"), FORMAT_REFUSALS.values(), ids=FORMAT_REFUSALS)
def test_a_refused_default_format_is_replaced_once_and_a_chosen_one_never(project, taken, refusal):
    with serving(lambda request: says("pass") if format_of(request) == taken else Reply(refusal, 400)) as server:
        prepare(project, server, {"a": "One.", "b": "Two."})
        assert tally(project, "--retries", 0) == {"pass": 2}
        refused = ["json_object"] if taken else ["json_object", "json_schema"]
        assert [format_of(request) for request in server.requests] == [*refused, taken, taken]

        define(project, server, "ab", params={"response_format": {"type": "json_object"}, "seed": 1})
        assert "remove `response_format` in the judge's `params`" in project.refused("judge", "shiny")


def test_params_shape_the_request(project):
    with serving(says("pass")) as server:
        prepare(project, server, {"a": KEPT})
        for params in ({}, {"response_format": None, "stop": "${HOME}"}, {"response_format": {"type": "json_schema"}}):
            define(project, server, "a", params=params)
            tally(project)
    plain, bare, strict = (request.body for request in server.requests)
    assert plain.keys() == {"model", "messages", "response_format"} and "JSON" in plain["messages"][0]["content"]
    assert "response_format" not in bare and bare["stop"] == "${HOME}"
    assert strict["response_format"]["json_schema"]["schema"]["properties"]["verdict"]["enum"][0] == "pass"


def test_some_cases_can_be_chosen_and_an_errored_one_is_counted_apart(project):
    with serving(says("pass")) as server:
        define(project, server, "abc")
        project.run(
            "shiny", [{"case": "a", "output": "A."}, {"case": "b", "output": "B."}, {"case": "c", "error": "x"}]
        )
        view = project.json("judge", "shiny", "--case", "a", "--case", "c", "--criterion", "c")
        assert (view["excluded"], [record["case"] for record in records(project)]) == (1, ["a"])
        assert "no case `z`" in project.refused("judge", "shiny", "--case", "z")


def test_a_judge_of_the_systems_family_is_warned_of(project):
    with serving(says("pass")) as server:
        define(project, server, "a", model="gpt-5")
        system = project.write("model.yaml", {"model": "openai/o3-mini", "base_url": server.url})
        project.cli("run", "s", "--name", "shiny", "--system", system)
        assert "one family (gpt)" in project.cli("judge", "shiny").text
    assert records(project)[0]["traits"]["system"] == "openai/o3-mini"
    assert find_shared_family("smollm2", "SmolLM3-3B") and not find_shared_family("claude-opus", "meta/Llama-3")


def test_latency_is_the_median_and_the_nearest_rank():
    latency = summarize_latency(range(100, 0, -1))
    assert (latency.median, latency.p95) == (50.5, 95)
