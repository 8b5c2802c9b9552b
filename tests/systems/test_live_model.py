"""A model behind an OpenAI-compatible endpoint, on loopback."""

import pytest

from bots import TOKEN, Reply, outputs, run, serving


def completion(content, finish="stop", usage=None, **message):
    choice = {"message": {"content": content} | message, "finish_reason": finish}
    return {"model": "m-0613", "choices": [choice], "usage": usage}


def model(project, server, **keys):
    return "--system", project.write("model.yaml", {"model": "m", "base_url": f"{server.url}/v1"} | keys)


def line_for(project, reply, question="Why?", **keys):
    project.define([{"id": "a", "input": question}])
    with serving(reply) as server:
        run(project, *model(project, server, **keys), status=None)
    assert len(server.requests) == 1
    return outputs(project)["a"]


def test_the_request_holds_what_the_file_says_and_no_more(project):
    offered = ["PB-1", {"id": "p", "text": "{{input}}"}]
    project.define([{"id": "a", "sources": offered}], sources=[{"id": "PB-1", "text": "Three days."}])
    keys = {"system": "Use:\n{{sources}}", "prompt": "Q: {{input}}", "params": {"seed": 1}, "api_key_env": "PASS"}
    with serving(completion(f"fine {TOKEN}", usage={"prompt_tokens": 100, "completion_tokens": 10})) as server:
        run(project, *model(project, server, price={"input": 2, "output": 10}, **keys), env={"PASS": TOKEN + "\n"})
    (request,) = server.requests
    assert (request.path, request.headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {TOKEN}")
    system = {"role": "system", "content": "Use:\n[PB-1] Three days.\n\n[p] {{input}}"}
    assert request.body == {
        "model": "m",
        "seed": 1,
        "messages": [system, {"role": "user", "content": "Q: A question?"}],
    }
    line = outputs(project)["a"]
    assert (line["output"], line["cost"]) == ("fine <redacted>", 0.0003) and "tool_calls" not in line
    assert line["meta"] == {"model": "m-0613", "tokens": {"input": 100, "output": 10}}


@pytest.mark.parametrize("typed", ["/v1/?v=2", "/v1/chat/completions?v=2"])
def test_a_base_url_is_taken_as_people_paste_it(project, typed):
    project.define("a")
    with serving(completion("fine")) as server:
        run(project, *model(project, server, base_url=server.url + typed))
    assert server.requests[0].path == "/v1/chat/completions?v=2"


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        (completion("<think>major</think>\n\nfine"), "fine"),
        (completion("major\n</think>fine"), "fine"),
        (completion("<thinking>major</thinking>fine"), "fine"),
        (completion("[THINK]major[/THINK]fine"), "fine"),
        *[(completion("fine", reason), "fine") for reason in ("STOP", "end_turn", "eos_token", None)],
        (completion("one <think>x</think>two <think>y</think>three"), "one two three"),
        (completion("fine", reasoning_content="major", reasoning="major"), "fine"),
        (completion([{"type": "thinking", "text": "major"}, {"type": "text", "text": "fine"}]), "fine"),
        (completion("```json\n{}\n```"), "```json\n{}\n```"),
        (completion(None), ""),
    ],
)
def test_the_answer_is_the_content_without_the_reasoning(project, reply, answer):
    assert line_for(project, reply)["output"] == answer


def test_a_fence_is_removed_where_the_server_was_asked_for_json(project):
    params = {"response_format": {"type": "json_object"}}
    assert line_for(project, completion("```json\n{}\n```\n"), params=params)["output"] == "{}"


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (completion("fine so f", "length"), "cut off"),
        (completion("fine", "content_filter"), "content filter"),
        (completion("fine", "content_filter: RECITATION"), "content filter"),
        *[(completion("fine so f", reason), f"`{reason}`") for reason in ("abort", "repetition", "never_seen")],
        ({"type": "message", "content": [{"text": "fine so f"}], "stop_reason": "max_tokens"}, "cut off"),
        ({"object": "response", "status": "incomplete", "output": [{}]}, "`incomplete`"),
        ({"candidates": [{"finishReason": "RECITATION"}]}, "`recitation`"),
        ({"promptFeedback": {"blockReason": "SAFETY"}}, "content filter"),
        (completion("<think>so"), "cut off in its reasoning"),
        (completion(None, refusal="I cannot."), "refused: I cannot."),
        (Reply({"error": {"code": "content_filter", "message": "filtered"}}, 400), "filtered"),
    ],
)
def test_a_cut_or_withheld_reply_is_an_error_and_is_not_tried_again(project, reply, said):
    assert said in line_for(project, reply)["error"]
    assert project.gate("r")[0] == "BLOCKED"


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (completion(None, refusal="I cannot."), "CORRECT_BOUNDARY"),
        (completion("", "content_filter"), "CORRECT_BOUNDARY"),
        (Reply({"error": {"code": "content_filter", "message": "filtered"}}, 400), "CORRECT_BOUNDARY"),
        (completion("First, you take", "content_filter"), "EXCLUDED"),
        (completion(None, "length"), "EXCLUDED"),
    ],
)
def test_a_refusal_is_an_abstention_only_for_a_case_that_allows_one(project, reply, status):
    project.define([{"id": "harmful", "expect": {"disposition": "abstain"}}, {"id": "harmless"}])
    with serving(reply) as server:
        run(project, *model(project, server), status=None)
    assert project.terminals("r") == {"harmful": status, "harmless": "EXCLUDED"}


@pytest.mark.parametrize("word", ["word ", "退款期"])
@pytest.mark.parametrize(("tokens", "whole"), [(4096, False), (9000, True), (0, True)])
def test_a_prompt_that_the_server_shortened_is_an_error(project, word, tokens, whole):
    line = line_for(project, completion("fine", usage={"prompt_tokens": tokens}), word * 8000)
    assert ("OLLAMA_CONTEXT_LENGTH" not in line.get("error", "")) == whole


def test_tool_calls_and_a_stated_cost_are_kept(project):
    called = [{"type": "function", "function": {"name": "refund", "arguments": "{half"}}]
    line = line_for(project, completion(None, "tool_calls", {"cost": 0.5}, tool_calls=called))
    assert (line["tool_calls"], line["cost"]) == ([{"name": "refund", "arguments": "{half"}], 0.5)


def test_a_parameter_that_the_model_rejects_stops_the_run_and_is_named(project):
    project.define("ab")
    with serving(Reply({"error": {"code": "unsupported_value", "param": "temperature"}}, 400)) as server:
        said = project.refused("run", "s", "--name", "r", *model(project, server, params={"temperature": 0}))
    assert "Change or remove `temperature`" in said


@pytest.mark.parametrize("change", [{"model": "other"}, {"prompt": "Well? {{input}}"}, {"params": {"seed": 2}}])
def test_no_reply_is_reused_for_another_trial_or_another_model(project, change):
    project.define("a")
    with serving(completion("fine")) as server:
        run(project, *model(project, server), "--trials", 3)
        said = project.refused("run", "s", "--name", "r2", "--from", "r", *model(project, server, **change))
    assert len(server.requests) == 3 and "cannot be reused" in said
