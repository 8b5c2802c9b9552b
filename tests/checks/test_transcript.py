"""Reading messages in each vendor's shape into one transcript."""

import pytest
from pydantic import ValidationError

from evalgate.model import limits
from evalgate.model.case import Case
from evalgate.model.messages import is_message_list
from evalgate.model.output import Output
from evalgate.model.record import list_validation_problems
from evalgate.model.transcript import read_transcript


def user(content):
    return {"role": "user", "content": content}


def bot(content, *calls):
    return {"role": "assistant", "content": content} | ({"tool_calls": list(calls)} if calls else {})


def call(name, arguments="{}", id="c1"):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


def result(content, id="c1", **more):
    return {"role": "tool", "tool_call_id": id, "content": content, **more}


def read(messages=None, case=None, **output):
    written = Output.from_written({"case": "a", "messages": messages, **output})
    return read_transcript(Case.from_written({"id": "a", **(case or {"input": "Hi"})}), written)


def replies(transcript):
    return [(reply.turn, reply.text) for reply in transcript.replies]


CHAT = [
    {"role": "system", "content": "Be kind."},
    user("Refund A1."),
    bot("Looking.", call("refund", '{"order": "A1"}')),
    result("No such order", is_error=True),
    bot("I cannot find it."),
    user("Bye."),
    bot("Goodbye."),
]
RESPONSES = [
    {"role": "Developer ", "content": "Be kind."},
    user([{"type": "input_text", "text": "Refund A1."}]),
    {"type": "reasoning", "summary": []},
    {"type": "message", **bot([{"type": "output_text", "text": "Looking."}])},
    {"type": "function_call", "id": "fc_1", "call_id": "c1", "name": "refund", "arguments": '{"order": "A1"}'},
    {"type": "function_call_output", "call_id": "c1", "output": "No such order", "status": "failed"},
    bot([{"type": "output_text", "text": "I cannot "}, {"type": "output_text", "text": "find it."}]),
    user("Bye."),
    bot("Goodbye."),
]
ANTHROPIC = [
    user("Refund A1."),
    bot(
        [
            {"type": "thinking", "thinking": "Hmm."},
            {"type": "text", "text": "Looking."},
            {"type": "tool_use", "id": "c1", "name": "refund", "input": {"order": "A1"}},
        ]
    ),
    user(
        [
            {
                "type": "tool_result",
                "tool_use_id": "c1",
                "is_error": True,
                "content": [{"type": "text", "text": "No such order"}],
            }
        ]
    ),
    bot([{"type": "text", "text": "I cannot find it", "citations": [{}]}, {"type": "text", "text": "."}]),
    user("Bye."),
    bot("Goodbye."),
]


@pytest.mark.parametrize("messages", [CHAT, RESPONSES, ANTHROPIC])
def test_every_shape_gives_the_same_transcript(messages):
    transcript = read(messages)
    assert replies(transcript) == [(1, "Looking."), (1, "I cannot find it."), (2, "Goodbye.")]
    [made] = transcript.calls
    assert (made.name, made.arguments, made.turn) == ("refund", {"order": "A1"}, 1)
    assert (made.result, made.is_error) == ("No such order", True)


def test_defaults_are_derived_and_never_stored():
    output = Output.from_written({"case": "a", "messages": CHAT, "output": None})
    assert (output.output, [made.name for made in output.tool_calls]) == ("Goodbye.", ["refund"])
    assert output.dump_written_keys() == {"case": "a", "messages": CHAT}
    assert output.with_messages(CHAT[:5]).output == "I cannot find it."
    written = {"id": "a", "turns": [{"input": "One", "checks": [{"output.json": {}}]}, {"input": "Two"}]}
    case = Case.from_written(written)
    assert (case.input, case.dump_written_keys(), case.all_checks) == ("Two", written, ({"output.json": {}},))


def test_a_result_belongs_to_the_latest_open_call_with_its_id():
    messages = [bot(None, call("a")), bot(None, call("b")), result("B"), result("A"), result("?"), bot(None, call("c"))]
    assert [(made.name, made.result) for made in read(messages).calls] == [("a", "A"), ("b", "B"), ("c", None)]
    unnamed = [bot(None, call("a", id=None), call("b", id=None)), result("A", None), result("B", None)]
    assert [made.result for made in read(unnamed).calls] == ["A", "B"]


def test_arguments_that_are_not_json_are_kept_and_marked():
    calls = read([bot(None, call("a", '{"x": '), call("b", ""), call("c", '{"x": NaN}'))]).calls
    assert [(made.arguments, made.unparseable) for made in calls] == [
        ('{"x": ', True),
        ({}, False),
        ('{"x": NaN}', True),
    ]


def test_tools_that_the_vendor_runs_are_calls_too():
    searched = [
        {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {"q": "x"}},
        {"type": "web_search_tool_result", "tool_use_id": "s", "content": [{"type": "page", "title": "X"}]},
        {"type": "text", "text": "Found."},
    ]
    items = [{"type": "web_search_call", "action": {"q": "x"}}, {"type": "mcp_call", "name": "m", "output": "ok"}]
    transcript = read([bot(searched), *items])
    assert [(made.name, made.result) for made in transcript.calls] == [
        ("web_search", '[{"title":"X","type":"page"}]'),
        ("web_search", None),
        ("m", "ok"),
    ]
    assert replies(transcript) == [(1, "Found.")]


def test_calls_are_unseen_only_where_the_output_says_so():
    assert read([bot("Hello.")]).calls == []
    assert read([bot("Hello.")], calls_hidden=True).calls is None
    assert read(output="Hello.").calls is None
    listed = [{"name": "refund", "arguments": '{"order": "A1"}'}, {"name": "mail", "result": "sent"}]
    assert [(made.name, made.turn) for made in read(CHAT, tool_calls=listed).calls] == [("refund", 1), ("mail", 2)]
    assert [made.arguments for made in read(output="Done.", tool_calls=listed).calls] == [{"order": "A1"}, None]


HISTORY = [user("Old?"), bot(None, call("old")), result("1"), bot("Old."), user("Older?"), bot("Older.")]


@pytest.mark.parametrize("case", [{"history": HISTORY, "input": "New?"}, {"input": [*HISTORY, user("New?")]}])
@pytest.mark.parametrize("start", [[], [user("New?")], [CHAT[0], *HISTORY, user("New?")], [*HISTORY[4:], user("New?")]])
def test_recorded_history_is_never_the_systems(case, start):
    transcript = read([*start, bot("Older.")], case)
    assert (replies(transcript), transcript.calls, transcript.turn_count) == ([(1, "Older.")], [], 1)
    assert [message.text for message in transcript.messages][-3:] == ["Older.", "New?", "Older."]


def test_history_that_is_logged_in_other_words_is_not_the_systems():
    case = {"history": [user("Old?"), bot(None, call("pay")), result("ok"), bot("Paid")], "input": "New?"}
    logged = [user("Old?"), bot(None, call("pay")), result('"ok"'), bot("Paid."), user("New?"), bot("Done.")]
    transcript = read(logged, case)
    assert (replies(transcript), transcript.calls) == ([(1, "Done.")], [])
    assert len(read([user("Other?"), *logged[1:]], case).calls) == 1


def test_an_error_that_only_the_list_of_calls_marks_is_kept():
    listed = [{"name": "pay", "is_error": True, "result": "Busy"}, {"name": "pay"}]
    messages = [user("Pay."), bot(None, call("pay")), bot(None, call("pay")), result("ok"), bot("Done.")]
    output = Output.from_written({"case": "a", "messages": messages, "tool_calls": listed})
    calls = read_transcript(Case.from_written({"id": "a", "input": "Pay."}), output).calls
    assert [(made.is_error, made.result) for made in calls] == [(True, "Busy"), (False, "ok")]


def test_a_greeting_comes_before_the_first_turn():
    assert replies(read([bot("Welcome."), user("Hi"), bot("Hello.")])) == [(0, "Welcome."), (1, "Hello.")]


def test_a_refusal_is_the_outputs_refusal():
    output = Output.from_written({"case": "a", "messages": [bot(None) | {"refusal": "No."}]})
    assert (output.output, output.refusal) == ("No.", "No.")


@pytest.mark.parametrize(
    ("message", "said"),
    [
        ({"role": "model", "content": "x"}, "unknown role `model`"),
        ({"role": "assistant", "parts": []}, "has no `content`"),
        ({"content": "x"}, "has no `role`"),
        (bot([{"type": "tool-call"}]), "unknown type `tool-call`"),
        (bot(None, {"id": "1"}), "without a `name`"),
        (bot(None, "refund"), "not a mapping"),
        (bot(None) | {"tool_calls": "refund"}, "not a list"),
    ],
)
def test_a_shape_that_is_not_understood_is_an_error(message, said):
    with pytest.raises(ValidationError) as raised:
        Output.from_written({"case": "a", "messages": [user("Hi"), message]})
    [(path, text)] = list_validation_problems(raised.value)
    assert path == ("messages", 1) and said in text
    assert not is_message_list([user("Hi"), message])


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({}, "is missing"),
        ({"question": "x"}, "unknown key"),
        ({"input": "x", "turns": [{"input": "y"}]}, "cannot be used with `turns`"),
        ({"turns": []}, "is empty"),
        ({"turns": [{"input": {"q": "x", "checks": ["output.json"]}}]}, "has no effect"),
    ],
)
def test_a_case_has_an_input_or_turns(keys, said):
    with pytest.raises(ValidationError) as raised:
        Case.from_written({"id": "a", **keys})
    [(_, text)] = list_validation_problems(raised.value)
    assert said in text


@pytest.mark.parametrize(("limit", "said"), [("TURNS", "2 turns"), ("MESSAGES", "8 m"), ("CONVERSATION_SIZE", "char")])
def test_each_limit_is_named(monkeypatch, limit, said):
    assert read(CHAT).find_exceeded_limit() is None
    monkeypatch.setattr(limits, limit, len(CHAT) if limit == "MESSAGES" else 1)
    assert said in read(CHAT).find_exceeded_limit()
