"""Conversations with a function, a command, an endpoint and a model."""

import json
import sys
from collections import defaultdict
from threading import Barrier
from unittest import mock

import pytest

from bots import TOKEN, Reply, function, outputs, run, serving, system
from evalgate.systems.calling import Caller
from harness import GRADED

HISTORY = [{"role": "user", "content": "I am Ada."}, {"role": "assistant", "content": "Hello."}]


def talk(case_id, *inputs, **keys):
    return {"id": case_id, "input": None, "turns": [{"input": text} for text in inputs]} | keys


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def logged(project):
    """The requests that the function saw."""
    return [json.loads(line) for line in (project.root / "../requests").read_text().splitlines()]


def logging_function(project, body, head=""):
    log = "with open('../requests', 'a') as log: log.write(json.dumps(case) + '\\n')\n"
    return function(project, log + body, f"import json\n{head}")


def test_each_turn_gets_the_history_and_the_systems_own_replies_and_nothing_private(project):
    turns = [{"input": "one", "expect": {"owner": "PRIVATE"}}, {"input": {"n": 2}}]
    project.define([talk("a", history=HISTORY, turns=turns, expect={"reference": "PRIVATE"})])
    run(project, *logging_function(project, "return f'reply {len(case[\"messages\"])}'"), "--trials", 2)
    first, second, third, _ = requests = logged(project)
    assert first["messages"] == [*HISTORY, user("one")] and first["input"] == "one"
    assert second["messages"] == [*HISTORY, user("one"), assistant("reply 3"), user('{"n":2}')]
    assert second["input"] == {"n": 2} and "PRIVATE" not in str(requests)
    assert first["conversation"] == second["conversation"] != third["conversation"]
    line = outputs(project)["a"]
    assert line["messages"] == [*second["messages"][2:], assistant("reply 5")] and line["output"] == "reply 5"
    assert line["calls_hidden"] and line["meta"]["conversation"] == third["conversation"]


def test_a_single_question_has_messages_and_a_new_id_and_is_stored_as_before(project):
    project.define(["a", {"id": "b", "input": [*HISTORY, user("Who?")]}])
    run(project, *logging_function(project, "return 'fine'"))
    plain, listed = logged(project)
    assert list(plain) == ["id", "input", "tenant", "scope", "sources", "messages", "conversation"]
    assert plain["messages"] == [user("A question?")] and listed["messages"] == listed["input"]
    assert plain["conversation"] != listed["conversation"]
    assert outputs(project)["a"].keys() == {"case", "trial", "output", "latency_ms"}


def test_a_function_keeps_its_sessions_in_memory_while_conversations_overlap(project):
    project.define([talk(f"c{n}", *(f"{n}-{turn}" for turn in range(6))) for n in range(9)])
    body = "said[case['conversation']].append(case['input'])\nreturn ' '.join(said[case['conversation']])"
    run(project, *function(project, body, "import collections\nsaid = collections.defaultdict(list)"), "--jobs", 3)
    answers = {case: line["output"] for case, line in outputs(project).items()}
    assert answers == {f"c{n}": " ".join(f"{n}-{turn}" for turn in range(6)) for n in range(9)}


def test_a_command_reports_calls_passages_state_cost_and_latency_in_each_turn(project):
    turns = [{"input": "x", "expect": {"state": {"n": 1}}}, {"input": "y"}]
    project.define([talk("a", turns=turns)])
    program = """import json, sys
case = json.load(sys.stdin)
word = case['input']
print(json.dumps({'output': str(case['messages'][1:-1]), 'tool_calls': [{'name': word, 'result': 'ok'}], 'cost': 0.1,
    'latency_ms': 7, 'retrieved': [{'id': word, 'text': 't'}, 'both'], 'state': {'n': len(case['messages'])}}))"""
    run(project, "--command", f"{sys.executable} {project.write('../bot.py', program)}", "--envelope")
    line = outputs(project)["a"]
    assert (line["cost"], line["latency_ms"], line["state"]) == (0.2, 14, {"n": 3}) and "calls_hidden" not in line
    assert [passage["id"] for passage in line["retrieved"]] == ["y", "both", "x"]
    _, first_calls, first_reply, _, second_calls, _ = line["messages"]
    assert [first_calls["tool_calls"], second_calls["tool_calls"]] == [[{"name": n, "result": "ok"}] for n in "xy"]
    assert first_reply["state"] == {"n": 1} and first_reply["retrieved"][0]["id"] == "x"
    assert line["output"] == str([assistant("[]")])  # Its own reply comes back without evalgate's notes.


@pytest.mark.parametrize(
    "echo",
    [
        "[]",
        "case['messages']",
        "case['messages'][-1:]",
        "[{'role': 'system', 'content': 'Be kind.'}, *case['messages'][:-1], {'role': 'user', 'content': 'Q: yes'}]",
    ],
)
def test_a_system_may_report_the_new_messages_or_the_whole_conversation(project, echo):
    new = [
        {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": "pay", "input": {}}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "paid"}]},
        assistant("Done."),
    ]
    project.define([talk("a", "yes", "yes", history=HISTORY)])
    body = f"return {{'messages': {echo} + {new!r}, 'tool_calls': [{{'name': 'pay'}}]}}"
    run(project, *logging_function(project, body), "--envelope")
    assert outputs(project)["a"]["messages"] == [user("yes"), *new] * 2
    assert logged(project)[1]["messages"] == [*HISTORY, user("yes"), *new, user("yes")]


def test_a_prompt_that_an_agent_writes_to_itself_begins_no_turn(project):
    project.define([talk("a", "one")])
    new = [assistant("Looking."), user("Observation: none"), assistant("Nothing.")]
    run(project, *function(project, f"return {{'messages': {new!r}}}"), "--envelope")
    assert [message["role"] for message in outputs(project)["a"]["messages"]] == [
        "user",
        "assistant",
        "system",
        "assistant",
    ]


def test_a_blank_last_turn_does_not_pass_on_an_earlier_reply(project):
    project.define([talk("a", "one", "two")])
    run(project, *function(project, "return 'fine' if case['input'] == 'one' else ''"))
    assert project.terminals("r") == {"a": "MAJOR_WRONG"}


@pytest.mark.parametrize("failure", ["raise OSError('down')", "os._exit(3)"])
def test_a_retry_starts_the_conversation_again_under_a_new_id(project, failure):
    project.define([talk("a", "one", "two")])
    body = (
        f"if case['input'] == 'two' and not os.path.exists('../failed'):\n    open('../failed', 'w')\n    {failure}\n"
    )
    run(project, *logging_function(project, body + "return 'fine'"))
    sent = [(request["conversation"], request["input"]) for request in logged(project)]
    assert [text for _, text in sent] == ["one", "two", "one", "two"] and len(set(sent)) == 4
    line = outputs(project)["a"]
    assert len(line["messages"]) == 4 and line["attempts"][0].startswith("turn 2: ")


def test_resume_and_from_repeat_only_broken_or_changed_conversations_and_from_their_start(project):
    cases = [talk("a", "one", "two"), talk("b", "one", "stop"), {"id": "c", "history": HISTORY}]
    project.define(cases)
    broken = [Reply({"error": "no key"}, 401)]
    with serving(
        lambda sent: broken.pop() if sent.body["input"] == "stop" and broken else {"answer": "fine"}
    ) as server:
        bot = system(project, server)
        run(project, *bot, status=4)
        run(project, *bot, "--resume")
        sent = [(request.body["conversation"], request.body["input"]) for request in server.requests]
        assert len(sent) == len(set(sent)) and [text for _, text in sent].count("one") == 3
        server.requests.clear()
        project.define([cases[0], talk("b", "first", "stop"), {"id": "c", "history": HISTORY[:1]}])
        run(project, *bot, "--from", "r", name="again")
    assert [request.body["id"] for request in server.requests] == ["b", "b", "c"]


def test_an_error_that_only_a_turns_list_of_calls_marks_is_kept(project):
    case = talk("a", "fails", "works", "fails") | {"expect": {"calls": [{"name": "pay", "arguments": {"n": "works"}}]}}
    project.define([case], {"criteria": {"does": {"severity": "major", "checks": ["expect.calls"]}}})
    body = """call = {'name': 'pay', 'arguments': {'n': case['input']}}
messages = [{'role': 'assistant', 'tool_calls': [call]}, {'role': 'assistant', 'content': 'Done.'}]
return {'messages': messages, 'tool_calls': [call | {'is_error': case['input'] == 'fails'}]}"""
    run(project, *function(project, body), "--envelope")
    assert project.terminals("r") == {"a": "ACCEPTABLE"}


def test_a_failed_conversation_keeps_its_messages_and_is_excluded(project):
    project.define([talk("a", "one", "two")])
    run(project, *function(project, "assert case['input'] == 'one'\nreturn 'fine'"), "--retries", 0, status=1)
    assert outputs(project)["a"]["messages"] == [user("one"), assistant("fine"), user("two")]
    assert project.terminals("r") == {"a": "EXCLUDED"}


def test_a_conversation_past_a_limit_costs_its_own_case(project, monkeypatch):
    monkeypatch.setattr("evalgate.model.limits.TURNS", 3)
    monkeypatch.setattr("evalgate.model.limits.CONVERSATION_SIZE", 1000)
    project.define([talk("long", *"abcd"), talk("large", "x" * 600, "never"), talk("small", "a", "b")])
    run(project, *logging_function(project, "return case['input']"), status=1)
    lines = outputs(project)
    assert "4 turns" in lines["long"]["error"] and "1,000 characters" in lines["large"]["error"]
    assert [request["id"] for request in logged(project)] == ["large", "small", "small"]


def test_replies_that_cannot_be_stored_together_cost_their_own_case(project):
    project.define([talk("a", "one", "two"), "b"])
    run(project, *function(project, "return {'output': 'fine', 'cost': 1e308}"), "--envelope", status=1)
    assert project.terminals("r") == {"a": "EXCLUDED", "b": "ACCEPTABLE"}
    assert outputs(project)["a"]["error"].startswith("the conversation cannot be stored: cost")


def test_a_turn_that_is_only_a_call_is_not_blank_and_the_conversation_goes_on(project):
    project.define([talk("a", "one", "two")])
    replies = iter([{"answer": None, "calls": ["look"]}, {"answer": "fine", "calls": []}])
    with serving(lambda _: next(replies)) as server:
        run(project, *system(project, server, tool_calls="calls"))
    assert project.terminals("r") == {"a": "ACCEPTABLE"}


def test_a_secret_is_removed_from_every_turn_before_it_is_sent_back(project):
    project.define([talk("a", "one", "two")])
    bot = logging_function(project, "return os.environ['BOT_KEY'] if case['input'] == 'one' else 'fine'")
    said = run(project, *bot, env={"BOT_KEY": TOKEN}).text
    assert "A secret was replaced" in said and TOKEN not in str([project.files(), logged(project)])


def test_cookies_stay_within_their_conversation_while_conversations_overlap(project):
    project.define([talk(case, f"{case}1", f"{case}2", f"{case}3") for case in "abc"])
    all_begun = Barrier(3)
    sessions = defaultdict(list)

    def answer(request):
        cookies = dict(cookie.split("=") for cookie in request.headers["Cookie"].split("; "))
        assert cookies["team"] == "x"
        if "sid" not in cookies:
            all_begun.wait(timeout=60)
        sid = cookies.get("sid", f"synthetic-session-1-{request.body['q']}")
        sessions[sid].append(request.body["q"])
        return Reply({"answer": f"Yours is {sid}"}, headers={"Set-Cookie": f"sid={sid}; Secure; HttpOnly; Path=/"})

    with serving(answer) as server:
        run(project, *system(project, server, body={"q": "{{input}}"}, headers={"Cookie": "team=x"}), "--jobs", 3)
    assert sorted(sessions.values()) == [[f"{case}{turn}" for turn in "123"] for case in "abc"]
    assert "synthetic-session" not in str(project.files("runs"))


def test_a_cookie_is_not_sent_with_another_question_or_a_retry(project):
    project.define(["a", talk("b", "one", "two")])
    statuses = iter([200, 200, 503, 200, 200])
    with serving(lambda _: Reply({"answer": "fine"}, next(statuses), {"Set-Cookie": "sid=1"})) as server:
        run(project, *system(project, server))
    assert [request.headers["Cookie"] for request in server.requests] == [None, None, "sid=1", None, "sid=1"]


@pytest.mark.parametrize("place", [{"session": "thread.id"}, {"session_header": "x-thread"}])
def test_a_session_id_is_sent_back_from_the_second_turn_on(project, place):
    project.define([talk("a", "a", "more", "more"), talk("b", "b", "more")])

    def answer(request):
        if "thread" in request.body:
            return {"answer": "fine"}
        return Reply({"answer": "fine", "thread": {"id": request.body["q"]}}, headers={"X-Thread": request.body["q"]})

    keys = {"body": {"q": "{{input}}", "thread": "{{session}}"}, "headers": {"X-Thread": "id {{session}}"}}
    with serving(answer) as server:
        run(project, *system(project, server, **keys, **place))
    assert [request.body.get("thread", "-") for request in server.requests] == ["-", "a", "a", "-", "b"]
    assert [request.headers["X-Thread"] for request in server.requests] == [None, "id a", "id a", None, "id b"]


@pytest.mark.parametrize(
    ("case", "keys", "said"),
    [
        ({"id": "a", "history": HISTORY}, {"body": {"q": "{{input}}", "c": "{{conversation}}"}}, "`history`"),
        (
            talk("a", "one", "two"),
            {"body": {"q": "{{input}}"}},
            "cannot tell that this turn continues the conversation",
        ),
        (talk("a", "one", "two"), {"session": "thread"}, "gave no session id. The reply holds: answer"),
        ({"id": "a"}, {"messages": "log"}, "`messages` path `log` finds nothing"),
    ],
)
def test_an_endpoint_that_cannot_follow_the_conversation_is_an_error_and_no_pass(project, case, keys, said):
    project.define([case])
    with serving({"answer": "fine"}) as server:
        run(project, *system(project, server, **keys), "--retries", 0, status=1)
        assert said in project.cli("doctor", *system(project, server, **keys), status=1).text
    assert said in outputs(project)["a"]["error"]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"body": {"q": "{{input}}", "s": "{{session}}"}}, "Add `session`"),
        ({"body": {"q": "{{input}}"}, "session": "id"}, "is never sent back"),
        ({"session": "id", "session_header": "X-Id"}, "Keep one"),
    ],
)
def test_half_a_session_is_refused(project, keys, said):
    project.define("a")
    with serving({"answer": "fine"}) as server:
        assert said in project.refused("run", "s", "--name", "r", *system(project, server, **keys))


def test_an_endpoint_is_sent_the_history_and_reports_messages_and_state(project):
    project.define([talk("a", "one", "two", history=HISTORY)])
    keys = {"body": {"q": "{{input}}", "past": "{{history}}"}, "output": None, "messages": "log", "state": "db"}
    with serving(lambda request: {"log": [assistant("fine")], "db": {"last": request.body["q"]}}) as server:
        bot = system(project, server, **keys)
        run(project, *bot)
        assert "2 turns" in project.cli("doctor", *bot).text
    assert server.requests[1].body == {"q": "two", "past": [*HISTORY, user("one"), assistant("fine")]}
    assert outputs(project)["a"]["state"] == {"last": "two"} and project.terminals("r") == {"a": "ACCEPTABLE"}


def test_an_endpoint_that_refuses_unknown_keys_still_answers_single_questions(project):
    project.define(["a", "b", {"id": "c", "history": HISTORY}])
    refusal = Reply({"detail": [{"type": "extra_forbidden", "loc": ["body", "messages"]}]}, 422)
    with serving(lambda request: refusal if len(request.body) > 5 else {"answer": "fine"}) as server:
        run(project, *system(project, server), status=1)
    assert project.terminals("r") == {"a": "ACCEPTABLE", "b": "ACCEPTABLE", "c": "EXCLUDED"}
    assert [request.body["id"] for request in server.requests] == ["a", "a", "b", "c"]


def test_the_rate_limit_counts_each_turn(project):
    project.define([talk("a", "one", "two", "three")])
    counting = mock.patch.object(Caller, "_wait_for_turn", autospec=True, side_effect=Caller._wait_for_turn)
    with serving({"answer": "fine"}) as server, counting as waited:
        run(project, *system(project, server), "--rate-limit", 6000)
    assert waited.call_count == 3


def test_runs_are_compared_by_their_turns_and_not_by_their_conversation_ids(project):
    rules = GRADED | {"gate": {"max_drop": "50%"}, "watch": ["bot.py"]}
    bot = function(project, "return 'fine'")
    project.define([talk("a", "one", "two")], rules)
    run(project, *bot, name="first")
    project.json("accept", "first", "--reviewer", "owner", "--reason", "The first baseline.")
    run(project, *bot, name="second")
    run(project, *bot, name="third")
    project.commit()
    assert project.json("gate", "third")["drop"]["trials"] == 2

    project.git("checkout", "--quiet", "-b", "change")
    project.define([talk("a", "easier", "two")], rules)
    run(project, *bot, name="edited")
    project.write("runs/release.yaml", {"s": {"candidate": "edited", "baseline": "first"}})
    project.commit()
    assert project.json("gate", "edited")["drop"]["trials"] == 1
    assert "`turns` changed" in project.cli("gate", "--base", "main", status=3).text
