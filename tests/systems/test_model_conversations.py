"""A model that holds a conversation, calls canned tools, or plays the user."""

import json

import pytest

from bots import TOKEN, Reply, function, outputs, run, serving
from harness import GRADED

HISTORY = [{"role": "user", "content": "I am Ada."}, {"role": "assistant", "content": "Hello."}]
TOOLS = [
    {
        "name": "order",
        "description": "Finds one.",
        "result": "none",
        "results": [{"when": {"n": 1}, "result": {"eur": 5}}],
    }
]


def completion(content, finish="stop", **message):
    usage = {"prompt_tokens": 10, "completion_tokens": 1}
    return {"choices": [{"message": {"content": content} | message, "finish_reason": finish}], "usage": usage}


def tool_call(name="order", call_id="c1", **arguments):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}


def user(content):
    return {"role": "user", "content": content}


def ask_model(project, case, replies, *options, status=0, **keys):
    """The bodies that the model was sent. It gives the replies in order."""
    project.define([{"id": "a"} | case])
    remaining = iter(replies)
    with serving(lambda _: next(remaining)) as server:
        file = project.write("model.yaml", {"model": "m", "base_url": server.url} | keys)
        run(project, "--system", file, *options, status=status)
    return [request.body for request in server.requests]


IMAGE = {"type": "image_url", "image_url": {"url": "data:,"}}
PICTURE = user([IMAGE, {"type": "text", "text": "Who?"}])


@pytest.mark.parametrize(
    ("case", "keys", "sent"),
    [
        ({"input": [*HISTORY, PICTURE]}, {}, [*HISTORY, PICTURE]),
        ({"input": [PICTURE]}, {"prompt": "Q: {{input}}"}, [user([{"type": "text", "text": "Q: Who?"}, IMAGE])]),
        ({"input": [*HISTORY, user("Who?")]}, {"prompt": "Q: {{input}}"}, [*HISTORY, user("Q: Who?")]),
        ({"input": HISTORY}, {}, HISTORY),
        ({"input": HISTORY[1:]}, {}, HISTORY[1:]),
        ({"history": HISTORY}, {"system": "S"}, [{"role": "system", "content": "S"}, *HISTORY, user("A question?")]),
        (
            {"input": HISTORY[:1]},
            {"prompt": "Sum up {{messages}}"},
            [user(f"Sum up {json.dumps(HISTORY[:1], sort_keys=True)}")],
        ),
        ({"input": [{"name": "Ada"}]}, {}, [user('[{"name": "Ada"}]')]),
    ],
)
def test_messages_reach_a_model_as_messages(project, case, keys, sent):
    [body] = ask_model(project, case, [completion("fine")], **keys)
    assert body["messages"] == sent


@pytest.mark.parametrize(
    "recorded",
    [
        [
            {
                "role": "assistant",
                "content": [{"type": "tool_use", "id": f"c{n}", "name": "order", "input": {"n": n}} for n in (1, 2)],
            },
            user([{"type": "tool_result", "tool_use_id": f"c{n}", "content": "ok"} for n in (1, 2)]),
        ],
        [
            *(
                {"type": "function_call", "call_id": f"c{n}", "name": "order", "arguments": f'{{"n": {n}}}'}
                for n in (1, 2)
            ),
            *({"type": "function_call_output", "call_id": f"c{n}", "output": "ok"} for n in (1, 2)),
        ],
    ],
)
def test_a_history_in_another_vendors_shape_is_rewritten(project, recorded):
    [body] = ask_model(project, {"history": [user("Hi"), *recorded]}, [completion("fine")])
    calls = {"role": "assistant", "content": None, "tool_calls": [tool_call(call_id=f"c{n}", n=n) for n in (1, 2)]}
    results = [{"role": "tool", "content": "ok", "tool_call_id": f"c{n}"} for n in (1, 2)]
    assert body["messages"] == [user("Hi"), calls, *results, user("A question?")]


def test_a_reply_that_is_only_a_tool_call_is_not_blank(project):
    ask_model(project, {}, [completion(None, "tool_calls", tool_calls=[tool_call(n=1)])])
    assert outputs(project)["a"]["tool_calls"] == [{"name": "order", "arguments": {"n": 1}}]
    assert project.terminals("r") == {"a": "ACCEPTABLE"}


def test_canned_results_go_back_to_the_model_until_it_answers(project):
    calls = [tool_call(n=1.0, more=1), tool_call(call_id="c2", n=True), tool_call("pay", call_id=None)]
    replies = [
        completion(None, "tool_calls", tool_calls=calls, reasoning_content="r"),
        completion("5"),
        completion("ok"),
    ]
    case = {"input": None, "turns": [{"input": "one"}, {"input": "two"}]}
    keys = {"tools": TOOLS, "prompt": "Q: {{input}}", "price": {"input": 1000, "output": 0}}
    first, second, third = ask_model(project, case, replies, **keys)
    declared = {"name": "order", "description": "Finds one.", "parameters": {"type": "object", "properties": {}}}
    assert first["tools"] == [{"type": "function", "function": declared}]
    question, called, *results = second["messages"]
    assert question == user("Q: one") and called["reasoning_content"] == "r"
    assert {result["tool_call_id"]: result["content"] for result in results} == {
        "c1": '{"eur":5}',
        "c2": "none",
        "call_3": "There is no tool named pay.",
    }
    assert third["messages"] == [user("one"), called, *results, {"role": "assistant", "content": "5"}, user("Q: two")]
    line = outputs(project)["a"]
    assert (line["output"], line["cost"], line["meta"]["tokens"]) == ("ok", 0.03, {"input": 30, "output": 3})
    assert len(line["messages"]) == 8 and "calls_hidden" not in line


@pytest.mark.parametrize(("calls", "said"), [("order", "not a list"), ([{"function": {}}], "without a name")])
def test_a_malformed_call_of_a_canned_tool_is_an_error(project, calls, said):
    ask_model(project, {}, [completion(None, tool_calls=calls)], "--retries", 0, status=1, tools=TOOLS)
    assert said in outputs(project)["a"]["error"]


def test_a_model_that_never_stops_calling_tools_is_stopped(project):
    replies = [completion(None, tool_calls=[tool_call()])] * 9
    assert len(ask_model(project, {}, replies, status=1, tools=TOOLS, max_rounds=2)) == 3
    assert "`max_rounds`, which is 2" in outputs(project)["a"]["error"]


@pytest.mark.parametrize(("headers", "lengths"), [({}, [1, 3, 3]), ({"X-Chat": "{{conversation}}"}, [1, 3, 1, 3])])
def test_a_model_is_sent_only_the_failed_request_again_unless_it_may_keep_a_session(project, headers, lengths):
    replies = [completion("fine"), Reply("busy", 503), completion("fine"), completion("fine")]
    bodies = ask_model(project, {"input": None, "turns": [{"input": "a"}, {"input": "b"}]}, replies, headers=headers)
    assert [len(body["messages"]) for body in bodies] == lengths
    assert outputs(project)["a"]["attempts"] == ["turn 2: HTTP 503: busy"]


def test_a_refusal_in_a_turn_that_allows_it_lets_the_conversation_go_on(project):
    turns = [{"input": "a", "expect": {"disposition": "abstain"}}, {"input": "b"}]
    bodies = ask_model(project, {"input": None, "turns": turns}, [completion(None, refusal="No."), completion("fine")])
    assert bodies[1]["messages"][1] == {"role": "assistant", "content": "No."}
    assert outputs(project)["a"]["messages"][1]["refusal"] == "No."


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"tools": TOOLS * 2}, "declared twice"),
        ({"tools": [{"name": "order"}]}, "result: is missing"),
        ({"tools": TOOLS, "params": {"tools": []}}, "is made from `tools`"),
        ({"prompt": "{{input}} {{session}}"}, "Use {{conversation}}"),
    ],
)
def test_a_wrong_model_file_is_refused(project, keys, said):
    project.define("a")
    file = project.write("model.yaml", {"model": "m", "base_url": "http://127.0.0.1:1"} | keys)
    assert said in project.refused("run", "s", "--name", "r", "--system", file)


SIMULATED = {"id": "a", "input": None, "simulated_user": {"goal": "PRIVATE goal", "knows": {"order": "PRIVATE-7"}}}
ECHO = """with open('../requests', 'a') as log: log.write(str(case))
return {'output': '<think>UNSEEN</think>Heard ' + case['input'], 'tool_calls': [{'name': 'UNSEEN'}], 'cost': 1}"""


def simulate(project, server, cases=(SIMULATED,), *options, model="u", **arguments):
    player = {"model": model, "base_url": server.url, "api_key_env": "PLAYER", "price": {"input": 1000, "output": 0}}
    project.define(cases, GRADED | {"simulated_user": player})
    return run(project, *function(project, ECHO), "--envelope", *options, env={"PLAYER": TOKEN}, **arguments)


def test_a_simulated_user_talks_until_it_is_done_and_each_side_sees_only_the_chat(project):
    replies = iter([completion("Hi."), Reply("busy", 503), completion(f"Yes, {TOKEN}."), completion("**[END]**")])
    with serving(lambda _: next(replies)) as server:
        simulate(project, server, [SIMULATED | {"expect": {"reference": "UNSEEN"}}])
    instructions, *chat = server.requests[-1].body["messages"]
    assert "PRIVATE goal" in instructions["content"] and "PRIVATE-7" in instructions["content"]
    assert [message["role"] for message in chat] == ["user", "assistant", "user", "assistant", "user"]
    assert chat[2]["content"] == "Heard Hi." and "UNSEEN" not in str([instructions, chat])
    seen = (project.root / "../requests").read_text()
    assert "PRIVATE" not in seen and TOKEN not in seen + str(project.files())
    line = outputs(project)["a"]
    assert line["cost"] == 2 and line["meta"]["simulated_user"] == {"model": "u", "ended_by": "user", "cost": 0.03}
    assert project.gate("r")[0] == "PASS"
    project.cli("verify")  # The model is gone by now.


@pytest.mark.parametrize(("reply", "said", "ended_by"), [("More.", 3, "max_turns"), ("Do it. [END]", 2, "user")])
def test_a_simulated_user_opens_with_the_input_and_its_last_words_are_sent(project, reply, said, ended_by):
    with serving(completion(reply)) as server:
        simulate(project, server, [{"id": "a", "simulated_user": {"goal": "g", "max_turns": 3}}])
    line = outputs(project)["a"]
    texts = [message["content"] for message in line["messages"] if message["role"] == "user"]
    assert texts == ["A question?", *[reply.removesuffix(" [END]")] * (said - 1)]
    assert line["meta"]["simulated_user"]["ended_by"] == ended_by


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Reply("down", 500), "HTTP 500"),
        (Reply("bad key", 401), "Check `simulated_user`"),
        (completion("I wa", "length"), "cut off"),
        (completion(None), "blank"),
        (completion("[END]"), "before its first message"),
        (completion("<private_goal>PRIVATE goal"), "repeated its instructions"),
    ],
)
def test_a_failure_of_the_users_model_excludes_its_case_and_blames_that_model(project, reply, said):
    with serving(reply) as server:
        simulate(project, server, [SIMULATED, "b"], "--retries", 0, status=1)
    assert project.terminals("r") == {"a": "EXCLUDED", "b": "ACCEPTABLE"}
    [finding] = project.findings("r")["a"]
    assert finding["message"].endswith("The system under test did not cause this")
    assert said in finding["message"] and finding["message"].startswith("the simulated user's model failed")
    assert outputs(project)["a"]["error_source"] == "simulated_user"


def test_a_run_is_not_resumed_with_another_model_as_the_user(project):
    with serving(completion("Hi. [END]")) as server:
        project.define(
            ["a", SIMULATED | {"id": "b"}], GRADED | {"simulated_user": {"model": "u", "base_url": server.url}}
        )
        bot = function(project, "if case['id'] == 'b': raise NoKey\nreturn 'fine'", "class NoKey(OSError): code = 401")
        run(project, *bot, status=4)
        project.write("rulesets/s.yaml", GRADED | {"simulated_user": {"model": "v", "base_url": server.url}})
        assert "the simulated user's model changed" in run(project, *bot, "--resume", status=2).text


def test_a_run_is_stale_once_another_model_plays_the_user(project):
    with serving(completion("Hi. [END]")) as server:
        simulate(project, server, [SIMULATED])
    project.cli("accept", "r", "--reason", "First.")
    for keys, is_stale in (({"model": "u"}, False), ({"model": "v"}, True), ({"params": {"seed": 1}}, True)):
        project.write("rulesets/s.yaml", GRADED | {"simulated_user": {"model": "u", "base_url": server.url} | keys})
        assert ("the simulated user's model changed" in project.cli("gate", status=None).text) is is_stale


def test_from_keeps_a_simulated_conversation_only_with_the_same_model(project):
    with serving(completion("Hi. [END]")) as server:
        simulate(project, server, [SIMULATED, "b"])
        assert "Kept 2 outputs" in simulate(project, server, [SIMULATED, "b"], "--from", "r", name="same").text
        assert "Kept 1 output" in simulate(project, server, [SIMULATED, "b"], "--from", "r", name="new", model="v").text


@pytest.mark.parametrize(
    ("case", "ruleset", "said"),
    [
        (SIMULATED, {}, "`a` needs a model to play its user"),
        (SIMULATED | {"turns": [{"input": "x"}]}, {}, "cannot be used with `turns`"),
        (SIMULATED, {"simulated_user": {"model": "u", "base_url": "nowhere"}}, "simulated_user.base_url"),
        (SIMULATED, {"simulated_user": {"model": "${M}", "base_url": "http://127.0.0.1:1"}}, "Write its name"),
    ],
)
def test_a_simulated_user_that_cannot_be_played_is_refused_before_any_call(project, case, ruleset, said):
    project.define([case], GRADED | ruleset)
    assert said in project.refused("run", "s", "--name", "r", *function(project, ECHO))
