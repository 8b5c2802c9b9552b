"""Anthropic's Messages and OpenAI's Responses API, beside chat completions, for the system, the judge and the user."""

import json

import pytest

import judges
import vendors
from bots import TOKEN, Reply, function, outputs, run, serving
from harness import GRADED
from vendors import reply

APIS = ["chat", "anthropic", "responses"]
TOOLS = [
    {"name": "order", "description": "Finds.", "result": "none", "results": [{"when": {"n": 1}, "result": "sent"}]}
]
PNG = "data:image/png;base64,AAAA"


def ask(project, api, replies, case=None, path="/v1", **keys):
    """The stored output, and the requests. The model gives the replies in order."""
    project.define([{"id": "a"} | (case or {})])
    remaining = iter(replies)
    with serving(lambda _: next(remaining)) as server:
        file = project.write("model.yaml", {"api": api, "model": "m", "base_url": server.url + path} | keys)
        run(project, "--system", file, "--retries", 0, status=None, env={"PASS": TOKEN})
    return outputs(project)["a"], server.requests


@pytest.mark.parametrize(
    ("api", "path", "route", "header", "body"),
    [
        ("anthropic", "", "/v1/messages", "x-api-key", {"system": "S", "max_tokens": 4096}),
        ("anthropic", "/v1/", "/v1/messages", "x-api-key", {"messages": [{"role": "user", "content": "A question?"}]}),
        ("anthropic", "/gateway/messages", "/gateway/messages", "x-api-key", {}),
        ("responses", "/v1", "/v1/responses", "Authorization", {"instructions": "S"}),
    ],
)
def test_each_api_has_its_route_its_key_and_its_usage(project, api, path, route, header, body):
    keys = {"system": "S", "api_key_env": "PASS", "price": {"input": 2, "output": 10}}
    line, [request] = ask(project, api, [reply(api, f"fine {TOKEN}", reasoning=True)], path=path, **keys)
    assert request.path == route and request.headers[header].endswith(TOKEN) and body.items() <= request.body.items()
    assert ("anthropic-version" in request.headers) == (api == "anthropic")
    assert (line["output"], line["cost"]) == ("fine <redacted>", 0.0003) and "tool_calls" not in line
    assert line["meta"] == {"model": "m-1", "tokens": {"input": 100, "output": 10}}


def test_requests_and_test_replies_fit_the_vendors_own_types(project):
    """It is one test, so that only one worker pays for importing the SDKs."""
    history = [
        {"role": "user", "content": [{"type": "image_url", "image_url": {"url": PNG}}]},
        {"role": "user", "content": [{"type": "file", "file": {"file_data": "data:application/pdf;base64,AAAA"}}]},
        {"role": "user", "content": [{"type": "image_url", "image_url": {"url": "https://example.com/a.png"}}]},
        {"role": "assistant", "content": [{"type": "tool_use", "id": "h", "name": "order", "input": {}}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "h", "content": "none"}]},
        {"role": "assistant", "content": "Hello."},
    ]
    schema = {"type": "json_schema", "json_schema": {"name": "n", "schema": {"type": "object"}, "strict": True}}
    project.define([{"id": "a", "history": history, "input": None, "turns": [{"input": "One?"}, {"input": "Two?"}]}])
    for api in APIS:
        replies = [reply(api, "Wait.", [{"n": 1}, {"n": 2}], reasoning=api != "chat"), reply(api, "a"), reply(api, "b")]
        for body in [*replies, reply(api, ending="cut"), reply(api, ending="refusal")]:
            vendors.check_reply(api, body)
        with serving(lambda _, api=api, replies=replies: vendors.sse(*vendors.stream(api, replies.pop(0)))) as server:
            keys = {"system": "S", "tools": TOOLS, "params": {"response_format": schema, "stream": True}}
            file = project.write("model.yaml", {"api": api, "model": "m", "base_url": server.url} | keys)
            run(project, "--system", file, name=api)
        assert len(server.requests) == 3
        for request in server.requests:
            vendors.check_request(api, request.body)


@pytest.mark.parametrize("api", APIS)
def test_canned_results_go_back_with_the_reasoning(project, api):
    replies = [reply(api, calls=[{"n": 1}, {"n": 2}], reasoning=True), reply(api, "fine")]
    line, [_, request] = ask(project, api, replies, tools=TOOLS)
    assert line["output"] == "fine" and line["meta"]["tokens"] == {"input": 200, "output": 20}
    assert [message["content"] for message in line["messages"] if message["role"] == "tool"] == ["sent", "none"]
    if api == "anthropic":
        _, called, results = request.body["messages"]
        assert called["content"] == replies[0]["content"]
        assert [(block["tool_use_id"], block["content"]) for block in results["content"]] == [
            ("c1", "sent"),
            ("c2", "none"),
        ]
    elif api == "responses":
        assert request.body["input"][1:4] == replies[0]["output"]
        assert request.body["input"][4] == {"type": "function_call_output", "call_id": "c1", "output": "sent"}
    else:
        assert request.body["messages"][1]["tool_calls"] == replies[0]["choices"][0]["message"]["tool_calls"]
        assert request.body["messages"][1]["reasoning_content"] == "UNSEEN"
    assert "UNSEEN" not in str(project.json("show", "r", "a"))


@pytest.mark.parametrize(("limit", "is_cut"), [(10, True), (11, False)])
def test_a_response_that_used_its_whole_limit_is_cut_whatever_its_status(project, limit, is_cut):
    line, _ = ask(project, "responses", [reply("responses", "It ta")], params={"max_output_tokens": limit})
    assert ("cut off" in line.get("error", "")) == is_cut


def test_an_earlier_reply_goes_back_as_a_typed_item(project):
    history = [{"role": "user", "content": "Hi."}, {"role": "assistant", "content": "Hello."}]
    _, [request] = ask(project, "responses", [reply("responses", "fine")], {"history": history})
    assert request.body["input"][1] == {"type": "message", "role": "assistant", "content": "Hello."}


def test_reasoning_that_the_server_did_not_store_is_not_sent_back(project):
    replies = [reply("responses", calls=[{}], reasoning=True), reply("responses", "fine")]
    _, requests = ask(project, "responses", replies, tools=TOOLS, params={"store": False})
    assert [item.get("type") for item in requests[1].body["input"]] == [None, "function_call", "function_call_output"]


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize(
    ("text", "ending", "key", "said"),
    [("It ta", "cut", "error", "cut off"), ("", "refusal", "refusal", "the "), ("It ta", "refusal", "error", "the ")],
)
def test_a_cut_reply_is_an_error_and_a_refusal_an_abstention(project, api, text, ending, key, said):
    case = {"expect": {"disposition": ["answer", "abstain"]}}
    line, _ = ask(project, api, [reply(api, text, ending=ending, reasoning=True)], case)
    assert said in line[key] and line.keys() & {"error", "refusal"} == {key}


@pytest.mark.parametrize(
    ("api", "body", "said"),
    [
        ("anthropic", reply("chat", "fine"), "no message of Anthropic's API"),
        ("responses", reply("anthropic", "fine"), "no response of the Responses API"),
        ("anthropic", {"content": [{"type": "text", "text": "It ta"}], "stop_reason": "pause_turn"}, "`pause_turn`"),
        ("anthropic", {"content": [{"type": "server_tool_use", "name": ""}]}, "without a name"),
        ("responses", {"output": [], "status": "queued"}, "`queued`"),
        ("responses", {"output": [], "status": "failed", "error": {"message": "It broke."}}, "It broke."),
    ],
)
def test_another_shape_is_no_answer(project, api, body, said):
    assert said in ask(project, api, [body])[0]["error"]


@pytest.mark.parametrize(
    ("api", "key", "call"),
    [
        ("anthropic", "content", {"type": "server_tool_use", "name": "web_search", "input": {"query": "q"}}),
        ("responses", "output", {"type": "web_search_call", "action": {"query": "q"}}),
    ],
)
def test_a_tool_that_the_vendor_ran_is_a_call(project, api, key, call):
    body = reply(api, "fine")
    body[key].insert(0, call)
    line, [request] = ask(project, api, [body], params={"tools": [{"type": "web_search"}]})
    assert request.body["tools"] == [{"type": "web_search"}]
    assert (line["output"], line["tool_calls"]) == ("fine", [{"name": "web_search", "arguments": {"query": "q"}}])


@pytest.mark.parametrize(
    ("api", "key", "text_type", "image"),
    [
        ("anthropic", "messages", "text", {"type": "image", "source": {"type": "url", "url": "https://example.com"}}),
        ("responses", "input", "input_text", {"type": "input_image", "image_url": PNG}),
    ],
)
def test_an_image_in_the_apis_own_form_is_kept(project, api, key, text_type, image):
    question = [{"role": "user", "content": [{"type": text_type, "text": "Who?"}, image]}]
    _, [request] = ask(project, api, [reply(api, "fine")], {"input": question})
    assert request.body[key] == question


@pytest.mark.parametrize("api", APIS)
def test_the_judge_and_the_simulated_user_take_the_api_and_headers(project, api):
    verdict = json.dumps({"passage": judges.KEPT, "reason": "Because.", "verdict": "pass"})
    keys = {"api": api, "headers": {"X-Token": "${PASS}"}}
    with serving(reply(api, f"```json\n{verdict}\n```")) as judge:
        judges.prepare(project, judge, {"a": judges.KEPT}, **keys)
        project.cli("judge", "shiny", env={"PASS": TOKEN})
    assert [record["verdict"] for record in judges.records(project)] == ["pass"]
    with serving(reply(api, f"Hi, {TOKEN}. [END]")) as user:
        player = {"model": "u", "base_url": user.url} | keys
        project.define(
            [{"id": "a", "input": None, "simulated_user": {"goal": "g"}}], GRADED | {"simulated_user": player}
        )
        run(project, *function(project, "return case['input']"), env={"PASS": TOKEN})
    assert outputs(project)["a"]["output"] == "Hi, <redacted>."
    assert [request.headers["X-Token"] for request in judge.requests + user.requests] == [TOKEN, TOKEN]
    assert TOKEN not in str(project.files())


def test_a_judge_goes_on_without_a_format_that_the_api_refuses(project):
    def answer(request):
        if "text" in request.body:
            return Reply({"error": {"message": "Not supported.", "param": "text.format"}}, 400)
        return reply("responses", json.dumps({"passage": "", "reason": "Because.", "verdict": "fail"}))

    with serving(answer) as server:
        judges.prepare(project, server, {"a": "No."}, api="responses")
        assert judges.tally(project) == {"fail": 1}
    assert "JSON" in server.requests[0].body["input"][0]["content"]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"headers": {"X-Api-Key": TOKEN}}, "holds a secret"),
        ({"headers": {"X-Gateway": f"Bearer {TOKEN}"}}, "holds a secret"),
        ({"headers": {"X-Case": "{{id}}"}}, "field of the case"),
        ({"api": "responses", "params": {"input": "x"}}, "set by evalgate"),
        ({"api": "gemini"}, "anthropic"),
    ],
)
def test_wrong_settings_of_a_judge_are_refused(project, keys, said):
    judges.define(project, None, ["a"], **keys)
    message = project.refused("validate")
    assert said in message and TOKEN not in message
