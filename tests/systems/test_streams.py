"""Streamed replies, from a model or from an application's own endpoint, and web pages in place of a reply."""

import json
from contextlib import closing

import httpx
import pytest

import judges
from bots import TOKEN, Reply, outputs, run, serving, system
from evalgate.model import limits
from evalgate.systems.base import CallError
from evalgate.systems.endpoint_stream import EndpointStream
from evalgate.systems.http_client import Arrival, HttpReply
from evalgate.systems.stream_events import read_events
from evalgate.systems.system_file import load_system
from vendors import reply, sse, stream

APIS = ["chat", "anthropic", "responses"]
SSE = "text/event-stream"
NDJSON = "application/x-ndjson"
REQUEST = {"id": "a", "input": "Why?", "messages": [{"role": "user", "content": "Why?"}]}


def ask(tmp_path, replies, **keys):
    """What the adapter makes of each reply: its fields, or its error. A file without `api` is an endpoint's."""
    remaining = list(replies)
    results = []
    with serving(lambda _: remaining.pop(0)) as server:
        address = {"model": "m", "base_url": server.url} if "api" in keys else {"url": server.url}
        (tmp_path / "system.yaml").write_text(json.dumps(address | keys))
        with closing(load_system(tmp_path / "system.yaml", 60, tmp_path)) as adapter:
            adapter.open()
            for _ in replies:
                try:
                    results.append(adapter.ask_once(REQUEST))
                except CallError as error:
                    results.append(f"{type(error).__name__}: {error}")
    return results


def raw(text, content_type=SSE):
    return Reply(text if isinstance(text, bytes) else text.encode(), headers={"Content-Type": content_type})


def chunk(finish=None, **delta):
    return {"choices": [{"delta": delta, "finish_reason": finish}]}


@pytest.mark.parametrize("api", APIS)
def test_a_streamed_reply_is_read_like_the_same_reply_in_one_piece(tmp_path, api):
    bodies = [
        reply(api, "It takes 5 days, 五天 😀.\n\nBye.", reasoning=True),
        reply(api, "Wait.", [{"n": 1}, {}, {"n": "二"}], reasoning=True),
        reply(api, calls=[{"n": 1}]),
        reply(api, "It ta", ending="cut"),
        reply(api, ending="refusal"),
        reply(api, "It ta", ending="refusal"),
    ]
    keys = {"api": api, "tools": [{"name": "order", "result": "sent"}], "price": {"input": 1, "output": 1}}
    results = ask(tmp_path, [*bodies, *(sse(*stream(api, body)) for body in bodies)], **keys)
    whole, streamed = results[:6], results[6:]
    assert all(result["meta"].pop("first_token_ms") >= 0 for result in streamed[:3])
    assert streamed == whole and whole[0]["output"] == "It takes 5 days, 五天 😀.\n\nBye."
    assert [error.partition(":")[0] for error in whole[3:]] == ["UnusableReply", "Refusal", "UnusableReply"]


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("is_passed_on", [False, True])
def test_no_beginning_of_a_models_stream_is_an_answer(tmp_path, api, is_passed_on):
    events = stream(api, reply(api, "5 days"))[: -1 if api == "chat" else None]  # Usage comes after the ending.
    beginnings = [sse(*events[:count]) for count in range(len(events))]
    beginnings += [raw(sse(*events).body[:-cut]) for cut in (3, 10)]
    path = {"chat": "choices[0].delta.content", "anthropic": "delta.text", "responses": "delta"}[api]
    *errors, whole = ask(tmp_path, [*beginnings, sse(*events)], **{"output": path} if is_passed_on else {"api": api})
    assert whole["output"] == "5 days" and all(error.startswith("CallError") for error in errors)


RESPONSE = stream("responses", reply("responses", "fine"))
BARE_ENDING = {"type": "response.completed", "response": {}}


@pytest.mark.parametrize(
    ("api", "events", "said"),
    [
        ("chat", [chunk(content="fine"), "[DONE]"], "no `finish_reason`"),
        ("chat", [chunk(content="fine"), chunk("abort"), chunk("stop"), "[DONE]"], "`abort`"),
        ("chat", [chunk(content="fine"), '{"choices": [', chunk("stop")], "not valid JSON"),
        ("chat", [chunk("stop", content="fine"), {"error": {"message": "Busy.", "code": 429}}], "RateLimited"),
        ("chat", [chunk(content=[{"type": "text", "text": "fine"}]), "ping", chunk("stop")], "'output': 'fine'"),
        ("chat", [{"token": "fine"}], "no chat completion"),
        ("anthropic", [{"type": "error", "error": {"type": "overloaded_error", "message": "Busy."}}], "Busy."),
        ("responses", [{"type": "error", "message": "Busy."}], "Busy."),
        ("responses", [{"type": "response.failed", "response": {"error": {"message": "Busy."}}}], "Busy."),
        ("responses", [*RESPONSE[:-1], BARE_ENDING], "'output': 'fine'"),
        ("responses", [*RESPONSE[:-2], BARE_ENDING], "'output': 'fine'"),
    ],
)
def test_the_odd_streams_of_servers(tmp_path, api, events, said):
    assert said in str(ask(tmp_path, [sse(*events)], api=api))


def test_calls_without_an_index_of_their_own_stay_apart(tmp_path):
    calls = [
        {"id": "a", "index": 0, "function": {"name": "f", "arguments": '{"n"'}},
        {"id": "a", "index": 0, "function": {"name": "f", "arguments": ": 1}"}},
        {"id": "b", "index": 0, "function": {"name": "f", "arguments": {"n": 2}}},
        {"function": {"name": "f", "arguments": '{"n": 3}'}},
        {"function": {"name": "f", "arguments": '{"n": 4}'}},
    ]
    [fields] = ask(tmp_path, [sse(*(chunk(tool_calls=[call]) for call in calls), chunk("stop"))], api="chat")
    assert fields["tool_calls"] == [{"name": "f", "arguments": {"n": number}} for number in (1, 2, 3, 4)]


TOKENS = '{"t": "It takes"}\n{"t": " 5 days."}\n'


@pytest.mark.parametrize(
    ("path", "replies"),
    [
        (
            "t",
            [
                raw(': hi\r\n\r\nid: 1\r\ndata:{"t":\r\ndata: "It takes"}\r\n\r\ndata: {"t": " 5 days."}'),
                raw('\ufeffdata: {"t": "It takes"}\ndata: {"t": " 5 days."}\ndata: [DONE]\n', "text/plain"),
                raw('data: {"t": "It takes 5 days."}\r\r', "application/json"),
                raw(TOKENS + "\n[DONE]", NDJSON),
                raw(TOKENS, "application/json"),
                raw('{"t": "It takes 5 days."}'),
                sse({"t": "It takes"}, {"t": " 5 days."}, {"t": "It takes 5 days.", "error": None}),
                sse({"t": "It"}, {"t": "It takes", "done": False}, {"t": "It takes 5 days.", "done": True}),
            ],
        ),
        (
            None,
            [
                raw("data: It takes \n\ndata: 5\n\nevent: ping\n\ndata:  days.\n\nevent: end\ndata: bye\n\n"),
                sse('"It takes"', '" 5 days."', "[DONE]"),
                raw('"It takes"\n" 5 days."', NDJSON),
                raw("It takes 5 days."),
                raw("It takes 5 days.", "text/html"),
            ],
        ),
        ("event == 'token' && data", [raw("event: log\ndata: Hm\n\nevent: token\ndata: It takes 5 days.\n\n")]),
        ("choices[0].delta.content", [sse(chunk(content="It takes 5 days."), "[DONE]")]),
    ],
)
def test_an_endpoints_stream_is_joined(tmp_path, path, replies):
    answers = [
        result if isinstance(result, str) else result["output"] for result in ask(tmp_path, replies, output=path)
    ]
    assert answers == ["It takes 5 days."] * len(replies)


def test_what_only_resembles_a_stream_a_repeat_or_a_page_is_kept(tmp_path):
    texts = ["data: 5 rows", ":) Hello", "<p>5 days</p>", "Write <html> first.", "<html><p>Your page</p></html>"]
    replies = [*(raw(text, "text/plain") for text in texts), sse("1", "2", "12"), sse(*["Again and again."] * 3)]
    assert [fields["output"] for fields in ask(tmp_path, replies)] == [*texts, "1212", "Again and again." * 3]
    [fields] = ask(tmp_path, [sse({"t": {"a": 1}}, {"t": {"a": 1, "b": 2}})], output="t")
    assert fields["output"] == {"a": 1, "b": 2}


def test_an_endpoints_stream_that_is_not_whole_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "REPLY_SIZE", 200)
    monkeypatch.setattr(limits, "STREAM_SIZE", 2000)
    lost = (
        b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n9\r\ndata: a\n\n\r\n"
    )
    start = {"t": "It"}
    replies_by_words = {
        "connection broke off": Reply(lambda file: file.write(lost)),
        "middle of an event": raw('data: {"t": "It"}\n\ndata: {"t": " ta'),
        "event that is not valid JSON": sse(start, '{"t": " ta', start),
        "line that is not valid JSON": raw(TOKENS + "Internal Server Error", NDJSON),
        "not utf-8": raw(b"data: \xe4\xba\n\n"),
        "error: It broke.": raw('data: {"t": "It"}\n\nevent: error\ndata: It broke.\n\n'),
        "error: Upstream": sse(start, {"error": "Upstream"}),
        "`done` is false": sse(start | {"done": False}),
        "length limit": sse(start, {"done": True, "done_reason": "length"}),
        "no `finishReason`": sse(start | {"candidates": [{"content": {"parts": [{"text": "It"}]}}]}),
        "UnusableReply: the reply was withheld": sse(start, {"candidates": [{"finishReason": "SAFETY"}]}),
        "finds nothing. Its events hold: status, token": sse({"status": "Hm"}, {"token": "It"}),
        "has no events": raw(": keep-alive\n\n"),
        "cannot be joined": sse(start, {"t": 5}),
        "the stream is over": sse(*[start] * 200),
        "reply is over the limit": sse({"t": "a" * 201}),
        "reply is over": raw("a" * 201),
    }
    errors = ask(tmp_path, list(replies_by_words.values()), output="t")
    assert [(words, error) for words, error in zip(replies_by_words, errors, strict=True) if words not in error] == []


def data_stream(*lines):
    return raw("".join(f"{code}:{json.dumps(value)}\n" for code, value in lines), "text/plain")


def test_the_lines_of_a_data_stream_are_joined_without_its_reasoning(tmp_path):
    step, end = ("f", {"messageId": "m"}), ("d", {"finishReason": "stop"})
    source = ("h", {"id": "terms", "text": "Five days."})
    replies = [
        data_stream(step, ("g", "Hm."), source, ("0", "We guar"), ("0", "antee it.\n"), end),
        data_stream(source, ("0", '{"days"'), ("0", ": 5}"), ("d", {"finishReason": "unknown"})),
        data_stream(("0", "Yes.")),
        raw('0:"zero" is the first entry.', "text/plain"),
    ]
    results = ask(tmp_path, replies[:2], retrieved="source") + ask(tmp_path, replies[2:])
    answers = ["We guarantee it.\n", '{"days": 5}', "Yes.", '0:"zero" is the first entry.']
    assert [result["output"] for result in results] == answers
    assert results[0]["retrieved"] == [source[1]]


def test_a_data_stream_that_is_not_whole_is_an_error(tmp_path):
    text = ("0", "It ta")
    replies_by_words = {
        "ended before": data_stream(("f", {"messageId": "m"}), text),
        "It broke.": data_stream(text, ("3", "It broke.")),
        "length limit": data_stream(text, ("d", {"finishReason": "length"})),
        "content filter": data_stream(text, ("d", {"finishReason": "content-filter"})),
        "not valid JSON": raw('0:"It"\n0:" ta', "text/plain"),
    }
    errors = ask(tmp_path, list(replies_by_words.values()))
    assert [(words, error) for words, error in zip(replies_by_words, errors, strict=True) if words not in error] == []


def test_without_a_path_neither_frames_nor_a_login_page_are_an_answer(tmp_path):
    streams = [sse({"t": "It"}), raw(TOKENS, "text/plain"), raw("event: log\ndata: Hm\n\ndata: It\n\n")]
    assert all("Set `output`" in error for error in ask(tmp_path, streams))
    pages = [
        raw("<!DOCTYPE html><title>\nSign in</title>", "text/html"),
        raw("<!-- proxy -->\n<HTML lang=en>", SSE),
        raw('<form><input name=p type="password"></form>', "text/plain"),
        raw("<script>window.location = '/login'</script>", "text/html"),
    ]
    for keys in ({}, {"api": "anthropic"}):
        errors = ask(tmp_path, pages, **keys)
        assert all("is a web page" in error for error in errors) and '"Sign in"' in errors[0]


def test_the_first_token_is_timed_by_the_chunk_that_completes_it():
    chunks = [b': hi\n\ndata: {"t": ""}\n\n', b'data: {"t"', b': "It"}\n', b'\ndata: {"t": " takes"}\n\n']
    arrivals = [Arrival(len(b"".join(chunks[:count])), count * 100) for count in range(1, 5)]
    events = EndpointStream(read_events(HttpReply(200, httpx.Headers(), b"".join(chunks), "utf-8", arrivals)))
    assert (events.read_answer("t"), events.first_token_ms) == ("It takes", 300)


def test_a_streamed_conversation_keeps_its_session_passages_and_calls(project):
    call = {"index": 0, "function": {"name": "search", "arguments": '{"q"'}}
    events = sse(
        {"sid": "s-1", "docs": ["p1"], "calls": [call]},
        {"docs": ["p1", "p2"], "calls": [{"index": 0, "function": {"arguments": ": 1}"}}], "cost": 1},
        {"answer": f"fine {TOKEN[:9]}", "docs": "p3"},
        {"answer": TOKEN[9:], "cost": 2},
    )
    project.define([{"id": "a", "input": None, "turns": [{"input": "One?"}, {"input": "Two?"}]}])
    keys = {"session": "sid", "retrieved": "docs", "tool_calls": "calls", "cost": "cost"}
    with serving(events) as server:
        options = system(project, server, headers={"X-Token": "${PASS}"}, **keys)
        run(project, *options, env={"PASS": TOKEN})
        assert "first token after" in project.cli("doctor", status=None, env={"PASS": TOKEN}).text
    line = outputs(project)["a"]
    assert (line["output"], line["cost"], server.requests[1].body["session"]) == ("fine <redacted>", 4, "s-1")
    assert [passage["id"] for passage in line["retrieved"]] == ["p1", "p2", "p3"]
    assert line["messages"][1]["tool_calls"] == [{"name": "search", "arguments": {"q": 1}}]
    assert line["meta"]["first_token_ms"] <= line["latency_ms"] and "first token" in project.cli("show", "r", "a").text


@pytest.mark.parametrize(("params", "sent"), [({}, {"include_usage": True}), ({"stream_options": {}}, None)])
def test_a_judge_may_stream(project, params, sent):
    verdict = json.dumps({"passage": "", "reason": "Because.", "verdict": "fail"})
    with serving(sse(*stream("chat", reply("chat", verdict)), "[DONE]")) as server:
        judges.prepare(project, server, {"a": "No."}, params={"stream": True} | params)
        assert judges.tally(project) == {"fail": 1}
    assert server.requests[0].body.get("stream_options") == sent
