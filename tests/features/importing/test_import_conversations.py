"""The conversations and tool calls in promptfoo's and Inspect's files."""

import json

import pytest

from evalgate.shared.loading import load_suite
from evalgate.store.workspace import Workspace

OK, WRONG, EXCLUDED = "ACCEPTABLE", "MAJOR_WRONG", "EXCLUDED"
HISTORY = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
REFUND = {"name": "refund", "arguments": {"order": "A1"}}
OPENAI_REFUND = {"id": "1", "type": "function", "function": {"name": "refund", "arguments": '{"order": "A1"}'}}


def load(project, tool, content, name="r"):
    file = project.write("in.json", content)
    return project.cli("import", tool, file, "--suite", "s", "--name", name, status=None)


def read_cases(project):
    found = map(json.loads, load_suite(Workspace(project.root.resolve()), "s").cases.values())
    return {case["id"]: case for case in found}


def chat(project, case):
    lines = project.json("show", "r", case)["trials"][0]["chat"]
    return [(line["kind"], line["tool"] or line["text"], line["result"]) for line in lines]


def row(number, variables, output, must_contain=None, response=None, **metadata):
    asserts = [{"type": "contains", "value": must_contain}] if must_contain else []
    test = {"vars": variables, "assert": asserts, "metadata": metadata}
    answer = {"output": output} | (response or {})
    return {"testIdx": number, "provider": {"id": "m"}, "testCase": test, "latencyMs": 5, "response": answer}


def test_an_inspect_agent_keeps_its_calls_and_their_results(project):
    question = {"role": "user", "content": "Refund A1.", "source": "input"}
    call = {"id": "c", "function": "refund", "arguments": {"order": "attachment://k"}, "type": "function"}
    search = {"type": "tool_use", "id": "w", "name": "search", "arguments": "{}", "result": "Found"}
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "assistant", "content": "An example that the task put here."},
        question,
        {"role": "assistant", "content": [{"type": "reasoning", "reasoning": "Hm."}], "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": "", "error": {"type": "timeout", "message": "Too slow"}},
        {"role": "user", "content": [{"type": "text", "text": "Go on."}, {"type": "image", "image": "data:"}]},
        {"role": "assistant", "content": [search, {"type": "text", "text": "Sorry."}]},
    ]
    sample = {"id": "a", "input": "Refund A1.", "target": "Sorry", "messages": messages, "attachments": {"k": "A1"}}
    samples = [sample | {"output": {"completion": "Sorry."}}, sample | {"id": "b", "limit": {"type": "message"}}]
    load(project, "inspect", {"status": "success", "eval": {"scorers": [{"name": "includes"}]}, "samples": samples})
    assert project.terminals("r") == {"a": OK, "b": EXCLUDED}
    assert chat(project, "a")[:3] == [
        ("user", "Refund A1.", None),
        ("call", "refund", "Too slow"),
        ("user", "Go on.\n[image]", None),
    ]
    assert chat(project, "a") == chat(project, "b")
    trial = project.json("show", "r", "a")["trials"][0]
    assert trial["chat"][1]["is_error"] and trial["tool_calls"] == [REFUND, {"name": "search", "arguments": {}}]


def test_calls_in_an_inspect_input_are_history(project):
    given = [
        {"role": "assistant", "content": "", "tool_calls": [{"id": "c", "function": "refund", "arguments": {}}]},
        {"role": "tool", "tool_call_id": "c", "content": "Done"},
        {"role": "user", "content": "And?"},
    ]
    messages = [*(message | {"source": "input"} for message in given), {"role": "assistant", "content": "Paid."}]
    sample = {"id": "a", "input": given, "target": "Paid", "messages": messages, "output": {"completion": "Paid."}}
    load(project, "inspect", {"status": "success", "eval": {"model": "m"}, "samples": [sample]})
    assert chat(project, "a") == [("call", "refund", "Done"), ("user", "And?", None), ("bot", "Paid.", None)]
    assert project.json("show", "r", "a")["trials"][0]["tool_calls"] == []


@pytest.mark.parametrize(
    ("variables", "keys"),
    [
        ({"messages": HISTORY[:1]}, {"input": HISTORY[:1]}),
        ({"messages": json.dumps(HISTORY), "q": "Why?"}, {"history": HISTORY, "input": "Why?"}),
        ({"messages": [{"user": "Hi"}, {"assistant": "Hello"}], "q": "Why?"}, {"history": HISTORY, "input": "Why?"}),
        ({"messages": HISTORY[:1], "tone": "dry"}, {"input": {"messages": HISTORY[:1], "tone": "dry"}}),
        ({"q": "[not JSON"}, {"input": "[not JSON"}),
    ],
)
def test_messages_in_a_promptfoo_variable(project, variables, keys):
    load(project, "promptfoo", {"results": [row(0, variables, "Yes", id="a")]})
    assert {key: value for key, value in read_cases(project)["a"].items() if key in ("input", "history")} == keys


@pytest.mark.parametrize(
    ("output", "response"),
    [
        ([OPENAI_REFUND], None),
        ({"content": "One moment.", "tool_calls": [OPENAI_REFUND]}, None),
        ('One moment.\n\n{"type":"tool_use","id":"1","name":"refund","input":{"order":"A1"}}', None),
        ([{"functionCall": {"name": "refund", "args": {"order": "A1"}}}], None),
        ("Done.", {"metadata": {"toolCalls": [{"name": "refund", "input": {"order": "A1"}}]}}),
    ],
)
def test_promptfoo_calls_are_found_in_each_providers_form(project, output, response):
    rows = [row(0, {"q": "A?"}, output, response=response, id="a"), row(1, {"q": "B?"}, {"name": "Ada"}, id="b")]
    load(project, "promptfoo", {"results": rows})
    calls = [project.json("show", "r", case)["trials"][0]["tool_calls"] for case in "ab"]
    assert calls == [[REFUND], None]


def test_a_simulated_user_leaves_its_conversation_and_no_claim_about_calls(project):
    response = {"metadata": {"messages": HISTORY}}
    whole = "User: Hi\n---\nAssistant: Hello"
    rows = [row(n, {"goal": "Greet."}, whole, text, response, id="ab"[n]) for n, text in enumerate([None, "User: Hi"])]
    load(project, "promptfoo", {"results": rows})
    assert project.terminals("r")["b"] == OK
    assert chat(project, "a") == [("user", "Hi", None), ("bot", "Hello", None)]
    assert project.json("show", "r", "a")["trials"][0]["tool_calls"] is None


def test_tests_of_one_conversation_become_its_turns(project):
    rows = [
        row(0, {"q": "P"}, "One", "One", conversationId="right"),
        row(1, {"q": "P"}, "Oops", "One", conversationId="wrong") | {"success": False},
        row(2, {"q": "P"}, None, conversationId="broken"),
        *(row(3 + n, {"q": "Q"}, "Two", "Two", conversationId=c) for n, c in enumerate(["right", "wrong", "broken"])),
    ]
    rows[-1]["testCase"]["assert"].append({"type": "llm-rubric", "value": "Is polite"})
    said = load(project, "promptfoo", {"results": rows[::-1]}).text
    assert "Made 3 conversations" in said and "`expect.rubric` of 1 case" in said and "Nothing checks" not in said
    assert [text for _, text, _ in chat(project, "right")] == ["P", "One", "Q", "Two"]
    assert project.json("show", "r", "right")["trials"][0]["latency_ms"] == 10
    assert project.terminals("r") == {"right": OK, "wrong": WRONG, "broken": EXCLUDED}


def test_a_prompt_that_reads_the_conversation_joins_its_tests(project):
    project.write("prompt.txt", "{% for turn in _conversation %}{{ turn.output }}{% endfor %}{{ q }}")
    tests = [{"vars": {"q": "P"}, "providerOutput": "One", "metadata": {"id": "a"}}, {"vars": {"q": "Q"}}]
    tests.append({"vars": {"q": "R"}, "metadata": {"id": "b"}, "options": {"disableConversationVar": True}})
    load(project, "promptfoo", {"prompts": ["file://missing.txt", {"id": "file://prompt.txt"}], "tests": tests})
    assert read_cases(project)["a"]["turns"] == [{"input": "P"}, {"input": "Q"}]
    assert "only some turns" in project.json("show", "r", "a")["trials"][0]["error"]

    rows = [row(n, test["vars"], "Yes", **test.get("metadata", {})) for n, test in enumerate(tests[:2])]
    before = project.files("cases")
    load(project, "promptfoo", {"results": [one | {"vars": {"_conversation": []}} for one in rows]}, "later")
    assert project.files("cases") == before
