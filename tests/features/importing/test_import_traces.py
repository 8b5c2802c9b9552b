"""`evalgate import traces`, on synthetic traces in each format."""

import gzip
import json
import sqlite3

import pytest

from evalgate.features.importing.traces import sampling
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.transcript import read_transcript
from evalgate.shared.loading import load_suite
from evalgate.store.formats import json_stream
from evalgate.store.journal import Journal
from evalgate.store.workspace import Workspace
from tests.harness import criterion, forbid

IMPORT = ("import", "traces", "--suite", "s", "--name", "r")
HISTORY = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
QUESTION, ANSWER = "Refund A1.", "Done in 5 days."
REFUND = ("refund", {"order": "A1"}, "refunded")
OPENAI_CALL = {"id": "c1", "type": "function", "function": {"name": "refund", "arguments": '{"order": "A1"}'}}
ASKED = {"role": "user", "content": QUESTION}
CALLING = {"role": "assistant", "content": None, "tool_calls": [OPENAI_CALL]}
RESULT = {"role": "tool", "tool_call_id": "c1", "content": "refunded"}
REPLY = {"role": "assistant", "content": ANSWER}


@pytest.fixture
def load(project, monkeypatch):
    """Imports a file, and returns each case with its output, by id."""
    outputs = {}
    append = Journal.append
    monkeypatch.setattr(Journal, "append", lambda self, out: (outputs.update({out.case: out}), append(self, out)))

    def run(content, *options, file="../log.jsonl"):
        project.last = project.cli(*IMPORT, project.write(file, content), *options, status=None)
        assert project.last.status in (0, 1), project.last
        cases = load_suite(Workspace(project.root.resolve()), "s").cases
        return {case_id: (json.loads(line), outputs[case_id]) for case_id, line in cases.items()}

    return run


def calls_of(case: dict, output: Output):
    calls = read_transcript(Case.from_written(case), output).calls
    return calls and [(call.name, call.arguments, call.result) for call in calls]


def typed(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": pairs(value)}}
    if isinstance(value, list):
        return {"arrayValue": {"values": [typed(item) for item in value]}}
    return {"intValue": str(value)} if isinstance(value, int) else {"stringValue": value}


def pairs(attributes):
    return [{"key": key, "value": typed(value)} for key, value in attributes.items()]


def span(number, attributes, parent=None, trace="t1", **fields):
    ids = {"traceId": trace, "spanId": f"s{number}", "parentSpanId": f"s{parent}" if parent else ""}
    times = {"startTimeUnixNano": str((1_700_000_000 + number) * 10**9), "endTimeUnixNano": 1_700_000_010 * 10**9}
    return ids | times | {"name": "step", "attributes": pairs(attributes)} | fields


def batch(*spans):
    resource = {"attributes": pairs({"service.name": "bot"})}
    return {"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": list(spans)}]}]}


def flatten(value, prefix):
    if not isinstance(value, dict | list):
        return {} if value is None else {prefix: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {name: leaf for key, item in items for name, leaf in flatten(item, f"{prefix}.{key}").items()}


def genai(prompt, reply):
    def parts(message):
        if message["role"] == "tool":
            return [{"type": "tool_call_response", "id": "c1", "response": message["content"]}]
        if message.get("tool_calls"):
            return [{"type": "tool_call", "id": "c1", "name": "refund", "arguments": {"order": "A1"}}]
        return [{"type": "reasoning", "content": "Hm."}, {"type": "text", "content": message["content"]}]

    given = [{"role": message["role"], "parts": parts(message)} for message in prompt]
    written = json.dumps([{"role": "assistant", "parts": parts(reply)}])
    return {"gen_ai.operation.name": "chat", "gen_ai.input.messages": given, "gen_ai.output.messages": written}


def openinference(prompt, reply):
    def wrap(message):
        return {"message": message | {"tool_calls": [{"tool_call": call} for call in message.get("tool_calls", ())]}}

    given = flatten([wrap(message) for message in prompt], "llm.input_messages")
    return {"openinference.span.kind": "LLM"} | given | flatten([wrap(reply)], "llm.output_messages")


def openllmetry(prompt, reply):
    return {"gen_ai.system": "x"} | flatten(prompt, "gen_ai.prompt") | flatten([reply], "gen_ai.completion")


def chain(given, returned):
    return {"openinference.span.kind": "CHAIN", "input.value": given, "output.value": returned}


@pytest.mark.parametrize("model_span", [genai, openinference, openllmetry])
def test_an_agents_spans_are_joined_wherever_they_are_in_the_file(load, model_span):
    opening = [{"role": "system", "content": "Be brief."}, *HISTORY, ASKED]
    tool = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "refund", "gen_ai.tool.call.id": "c1"}
    last = span(4, model_span([*opening, CALLING, RESULT], REPLY), 1)
    other = span(1, chain("Other?", "Yes."), trace="t2")
    first = span(2, model_span(opening, CALLING), 1)
    found = load([batch(last), batch(other, span(3, tool, 1), last), batch(span(1, {}), first)])
    case, output = found["t1"]
    assert (case["input"], case["history"], output.output) == (QUESTION, HISTORY, ANSWER)
    assert calls_of(case, output) == [REFUND]
    assert output.latency_ms == 9000
    assert found["t2"][1].tool_calls is None, "a trace without a model's span does not show that no tool was called"


def test_the_applications_own_question_and_answer_win_over_the_models(load):
    documents = [{"document": {"id": "7", "content": "5 days", "metadata": '{"source": "kb/a.md"}'}}]
    retriever = {"openinference.span.kind": "RETRIEVER"} | flatten(documents, "retrieval.documents")
    prompt = [{"role": "user", "content": f"Context: 5 days\nQuestion: {QUESTION}"}]
    judge = openinference([{"role": "user", "content": "Is it safe?"}], {"role": "assistant", "content": "safe"})
    tool = {"openinference.span.kind": "TOOL", "tool.name": "log", "input.value": '{"a": 1}'}
    spans = [
        span(1, chain(json.dumps({"question": QUESTION, "user_id": "u1"}), json.dumps({"answer": "Sorry."}))),
        span(2, retriever, 1),
        span(3, openinference(prompt, REPLY), 1),
        span(4, {"openinference.span.kind": "GUARDRAIL"}, 1),
        span(5, judge, 4),
        span(6, tool, 1, status={"code": 2, "message": "full"}),
        span(7, tool, 6),
    ]
    case, output = load(batch(*spans))["t1"]
    assert (case["input"], output.output) == (QUESTION, "Sorry.")
    assert not case.keys() & {"expect", "slices", "history"}
    assert [(chunk.id, chunk.text) for chunk in output.retrieved] == [("7", "5 days")]
    assert calls_of(case, output) == [("log", {"a": 1}, "full")]


def test_what_an_application_tells_its_model_is_neither_question_nor_history(load):
    draft = HISTORY[-1]  # The same words as in an earlier turn must not cut the history short.
    again = [*HISTORY, ASKED, draft, {"role": "user", "content": "Now make it shorter."}]
    case, output = load(batch(span(1, genai([*HISTORY, ASKED], draft)), span(2, genai(again, REPLY))))["t1"]
    assert (case["input"], case["history"], output.output) == (QUESTION, HISTORY, ANSWER)


@pytest.mark.parametrize(
    "messages",
    [
        [["human", QUESTION], {"type": "ai", "content": "", "tool_calls": [{"name": "refund", "args": REFUND[1]}]}],
        [
            {"lc": 1, "type": "constructor", "kwargs": {"type": "human", "content": QUESTION}},
            {"role": "assistant", "content": [{"type": "tool_use", "id": "c", "name": "refund", "input": REFUND[1]}]},
        ],
        [
            {"role": "user", "parts": [{"text": QUESTION}]},
            {"role": "model", "parts": [{"functionCall": {"name": "refund", "args": REFUND[1]}}]},
        ],
    ],
)
def test_an_agent_that_returns_its_whole_state(load, messages):
    given, returned = json.dumps({"messages": messages[:1]}), json.dumps({"messages": [*messages, REPLY]})
    case, output = load(batch(span(1, chain(given, returned))))["t1"]
    assert (case["input"], output.output) == (QUESTION, ANSWER)
    assert calls_of(case, output) == [("refund", {"order": "A1"}, None)]


def test_messages_may_be_events(load):
    events = [
        {"name": "gen_ai.user.message", "attributes": pairs({"content": QUESTION})},
        {"name": "gen_ai.choice", "attributes": pairs({"message": json.dumps({"content": ANSWER})})},
    ]
    found = load(batch(span(1, {"gen_ai.system": "x"}, trace="AAECAwQFBgcICQoLDA0ODw==", events=events)))
    case, output = found[bytes(range(16)).hex()]
    assert (case["input"], output.output, output.tool_calls) == (QUESTION, ANSWER, ())


def test_a_failed_cut_or_unanswered_request_is_excluded(project, load):
    failed = {"status": {"code": "STATUS_CODE_ERROR", "message": "timeout"}}
    spans = [
        span(1, {"input.value": QUESTION}, trace="failed", **failed),
        span(2, genai([ASKED], REPLY), 1, trace="failed"),
        span(1, genai([ASKED], REPLY) | {"gen_ai.response.finish_reasons": ["length"]}, trace="cut"),
        span(1, {"input.value": QUESTION}, trace="silent"),
        span(1, {"http.route": "/health"}, trace="health"),
        span(1, chain(QUESTION, ANSWER), trace="retried"),
        span(2, {"gen_ai.operation.name": "chat"}, 1, trace="retried", **failed),
    ]
    load(batch(*spans))
    assert project.last.status == 1
    assert "1 without a question" in project.last.text
    assert project.terminals("r") == dict.fromkeys(("failed", "cut", "silent"), "EXCLUDED") | {"retried": "INCOMPLETE"}


def observation(name, kind, given, returned, second, **fields):
    start = f"2026-01-01T00:00:0{second}Z"
    return {"id": name, "traceId": "t1", "type": kind, "name": name, "startTime": start} | {
        "input": json.dumps(given),
        "output": json.dumps(returned),
        **fields,
    }


OBSERVATIONS = [
    observation("last", "GENERATION", {"messages": [*HISTORY, ASKED, CALLING, RESULT]}, REPLY, 4, totalCost=0.25),
    observation("refund", "TOOL", {"args": [], "kwargs": {"order": "A1"}}, "refunded", 3),
    observation("search", "RETRIEVER", "A1", [{"page_content": "5 days", "metadata": {"source": "a.md"}}], 1),
    observation("first", "GENERATION", [*HISTORY, ASKED], {"choices": [{"message": CALLING}]}, 2, totalCost=0.25),
]
TRACE = {"id": "t1", "input": json.dumps(json.dumps(QUESTION)), "output": json.dumps(ANSWER), "userId": "u1"}
BULK_NAMES = {"traceId": "trace_id", "startTime": "start_time", "totalCost": "total_cost"}


@pytest.mark.parametrize(
    "export",
    [
        {"trace": TRACE, "observations": OBSERVATIONS},
        {"data": [TRACE | {"observations": OBSERVATIONS}], "meta": {}},
        [{BULK_NAMES.get(key, key): value for key, value in row.items()} for row in OBSERVATIONS],
    ],
)
def test_langfuse(load, export):
    case, output = load(export)["t1"]
    assert (case["input"], case["history"], output.output, output.cost) == (QUESTION, HISTORY, ANSWER, 0.5)
    assert calls_of(case, output) == [REFUND]
    assert output.retrieved[0].text == "5 days"
    assert "u1" not in json.dumps(case)


def test_a_log_with_a_mapping(load):
    row = {"req": {"chat": [{"text": QUESTION}]}, "res": json.dumps({"text": ANSWER}), "plan": "pro", "id": 7}
    row |= {"docs": ["It takes 5 days.", "kb/a.md"], "tool_calls": [OPENAI_CALL | {"result": "refunded"}]}
    mapping = ("--map", "input=req.chat[-1].text", "--map", "output=res.text", "--map", "retrieved=docs")
    case, output = load(gzip.compress(json.dumps(row).encode()), *mapping, "--slice-by", "plan", file="../a.gz")["7"]
    assert (case["input"], case["slices"], output.output) == (QUESTION, {"plan": "pro"}, ANSWER)
    assert [chunk.text for chunk in output.retrieved] == ["It takes 5 days.", None]
    assert calls_of(case, output) == [REFUND]


def test_a_log_is_no_langfuse_export_for_having_one_of_its_keys(project, load):
    row = {"id": "a", "question": QUESTION, "answer": ANSWER, "observations": ["Found."], "latency_ms": "12 ms"}
    found = load([row, {"id": "b", "question": QUESTION, "result": "timeout", "trace": {"id": "t"}}])
    assert [(output.output, bool(output.error)) for _, output in found.values()] == [(ANSWER, False), (None, True)]
    assert "`latency_ms` is left out where it is not a plain number, as on line 1" in project.last.text


def test_rows_of_one_conversation_become_history(load):
    rows = "ID;Session ID;Time;Question;Answer\nb;s;2026-01-02;Why?;So.\nc;t;;Hm;No\na;s;2026-01-01;Hi;Hello\n"
    found = load(rows, file="../log.csv")
    assert {name: case.get("history") for name, (case, _) in found.items()} == {"a": None, "b": HISTORY, "c": None}


def test_every_reply_of_a_logged_conversation_is_graded(project, load):
    project.write("rulesets/s.yaml", {"criteria": {"formal": criterion("major", forbid("Hello"))}, "version": "1"})
    found = load([{"id": "a", "messages": [*HISTORY, ASKED, CALLING, RESULT, REPLY]}, {"id": "b", "messages": [ASKED]}])
    assert found["a"][0]["turns"] == [{"input": "Hi"}, {"input": QUESTION}]
    assert calls_of(*found["a"]) == [REFUND]
    assert project.terminals("r") == {"a": "MAJOR_WRONG", "b": "EXCLUDED"}


def test_an_imported_suite_does_not_pass_unchecked(project, load):
    load([{"question": QUESTION, "answer": ANSWER}])
    assert project.gate("r")[0] == "REVIEW_REQUIRED"
    project.write("rulesets/s.yaml", {"version": "1", "criteria": {}})
    assert "Nothing checks" in project.cli(*IMPORT[:-1], "again", "../log.jsonl").text
    assert project.gate("again")[0] == "BLOCKED"


ROWS = [
    {"id": f"n{n}", "question": f"Q{n % 5}?", "answer": "A", "time": f"2026-01-{n + 1:02}", "tags": [f"t{n % 2}"]}
    for n in range(20)
]


@pytest.mark.parametrize(
    ("options", "numbers"),
    [
        (("--where", "tags=T1", "--where", "question~q3"), {3, 13}),
        (("--where", "tags!=t1", "--since", "2026-01-03", "--until", "2026-01-07"), {2, 4}),
    ],
)
def test_filters(load, options, numbers):
    assert load(ROWS, *options).keys() == {f"n{number}" for number in numbers}


def test_a_sample_is_seeded_and_is_filled_after_duplicates_are_dropped(project, monkeypatch):
    file = project.write("../log.jsonl", [*ROWS, ROWS[0] | {"question": " q0? "}])

    def draw(name, *options):
        project.cli("import", "traces", file, "--suite", name, "--name", name, *options)
        return [json.loads(line) for line in load_suite(Workspace(project.root.resolve()), name).cases.values()]

    assert draw("a", "--sample", "4") == draw("b", "--sample", "4") != draw("c", "--sample", "4", "--seed", "1")
    distinct = draw("d", "--sample", "6", "--drop-duplicates")
    assert sorted(case["input"].strip().lower() for case in distinct) == [f"q{n}?" for n in range(5)]
    assert len(draw("all")) == 21
    monkeypatch.setattr(sampling, "DEFAULT_CASES", 3)
    assert len(draw("capped")) == 3


def test_masking_keeps_what_the_checks_would_find(project, load):
    checks = {"address": forbid(r"\w@example"), "number": "number.grounded"}
    criteria = {name: criterion("major", check) for name, check in checks.items()}
    project.write("rulesets/s.yaml", {"version": "1", "criteria": criteria})
    project.write("sources/s.jsonl", [{"id": "help", "text": "Ring 020 7946 0001."}])
    answers = {"same": "Ring +44 20 7946 0958.", "other": "Ring 020 7946 0959.", "leak": "Ask bo@corp.test."}
    answers["public"] = "Ring 020 7946 0001, or ask help@corp.test."
    rows = [
        {"id": name, "input": "Who?", "output": text, "context": "Ring 020 7946 0958"} for name, text in answers.items()
    ]
    found = load(rows, "--keep", "help@corp.test")
    assert found["public"][1].output == answers["public"]
    terminals = project.terminals("r")
    assert [terminals[name] for name in ("same", "other", "leak")] == ["ACCEPTABLE", "MAJOR_WRONG", "MAJOR_WRONG"]


def test_nothing_private_reaches_the_temporary_database_or_the_workspace(project, load, monkeypatch):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda _: connect(project.root / "spool.db", isolation_level=None))
    private = "bo@corp.test 415-555-2671 sk-a1b2c3d4e5f6g7h8i9j0k1"
    call = {"name": "send", "arguments": {"to": private, "phone": 4155552671}, "result": private}
    row = dict.fromkeys(("id", "input", "output", "context", "model", "team", "session_id", "note"), private)
    found = load([row | {"tool_calls": [call]}, row | {"error": private}], "--slice-by", "team")
    written = b"".join(path.read_bytes() for path in project.root.rglob("*") if path.is_file())
    assert b"{{email~" in written
    for text in ("corp.test", "555-2671", "4155552671", "a1b2c3"):
        assert text.encode() not in written
        assert text not in repr(found)


@pytest.mark.parametrize("indent", [None, 1])
def test_a_document_larger_than_the_window_reads_the_same(load, monkeypatch, indent):
    monkeypatch.setattr(json_stream, "_WINDOW_SIZE", 32)
    spans = [span(1, chain(f"Q{n} " + "é" * 99, ANSWER), trace=f"t{n}") for n in range(3)]
    found = load(json.dumps([batch(*spans), batch()], indent=indent), "--where", "service.name=bot")
    assert [case["input"] for case, _ in found.values()] == [f"Q{n} " + "é" * 99 for n in range(3)]


ROW = '{"question": "Q", "answer": "A"}\n'


@pytest.mark.parametrize(
    ("file", "content", "options", "message"),
    [
        ("a.jsonl", ROW + '{"question": "Q", "ans', (), "a.jsonl:2: not JSON"),
        ("a.jsonl", ROW + '{"question": "Q"\n' + ROW, (), "a.jsonl:2: not JSON"),
        ("a.jsonl", ROW + "{question: 1}", (), "a.jsonl:2: not JSON: expecting a key"),
        ("a.jsonl", ROW + "INFO started", (), "a.jsonl:2: not JSON"),
        ("a.jsonl", "[1]", (), "is not a JSON object"),
        ("a.jsonl", "[" * 100_000, (), "nested"),
        ("a.jsonl", "", (), "holds no traces"),
        ("a.jsonl", b'{"question": "\xe9"}', (), "not UTF-8"),
        ("a.gz", ROW, (), "gzip"),
        ("a.jsonl", '{"text": "Q"}', (), "--map input=PATH. The rows have: text"),
        ("a.csv", "a,b\n1,2\n", (), "--map input=COLUMN"),
        ("a.csv", "question,answer\n1,2,3\n", (), "a.csv:2"),
        ("a.jsonl", '{"messages": [{"who": "me"}]}', (), "a.jsonl:1: `messages` is not a list of chat messages"),
        ("a.jsonl", '{"input": "Q", "output": "A", "tool_calls": [{}]}', (), "without a `name`"),
        ("a.json", json.dumps(batch({"name": "x"})), (), "without a `traceId`"),
        ("a.json", json.dumps(batch({"traceId": "x", "attributes": [1]})), (), "must be a list of `{key, value}`"),
        ("a.json", json.dumps(batch(span(1, {}))), (), "1 without a question. Turn on the recording"),
        ("a.jsonl", ROW, ("--map", "output=text"), "no row has `text`"),
        ("a.jsonl", ROW, ("--map", "reference=answer"), "there is no field `reference`"),
        ("a.jsonl", ROW, ("--map", "input"), "write FIELD=PATH"),
        ("a.jsonl", ROW, ("--where", "envv!=test"), "no trace has `envv`"),
        ("a.jsonl", ROW, ("--where", "answer=B"), "1 filtered out"),
        ("a.jsonl", ROW, ("--where", "answer"), "write KEY=VALUE"),
        ("a.jsonl", ROW, ("--since", "2026-01-01"), "no trace has a time"),
        ("a.csv", "input,output,date\nQ,A,2026-01-02\nQ,A,46000\n", ("--since", "2026-01-01"), "a.csv:3: date: is not"),
        ("a.jsonl", ROW, ("--since", "Monday"), "write a day or a time"),
        ("a.jsonl", ROW, ("--slice-by", "metadata.userId"), "never grouped by a user's id"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(project, file, content, options, message):
    assert message in project.refused(*IMPORT, project.write(f"../{file}", content), *options)
