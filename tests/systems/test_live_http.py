"""Any JSON endpoint, on loopback."""

import gzip
import time
from base64 import b64encode
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots import TOKEN, Reply, outputs, run, serving, system
from evalgate.model import limits
from evalgate.systems.server_errors import read_wait
from evalgate.systems.template import TemplateFiller, escape_for_header, escape_for_url
from harness import criterion

FINE = {"answer": "fine"}
AWKWARD = 'Say "hi"\r\nX-Evil: 1 & ${BOT_TOKEN} {{input}} ../退款?#%41'
ENV = {"BOT_TOKEN": TOKEN}


def odd_one(reply):
    return lambda request: reply if request.body["id"] == "a" else FINE


def test_passages_tool_calls_latency_and_cost_are_kept(project):
    project.define([{"id": "a", "expect": {"reference": "hidden"}}])
    docs, used = [{"name": "d1", "body": "Three days."}], [{"function": {"name": "find", "arguments": '{"q": 1}'}}, "x"]
    with serving({"answer": "Three days [1].", "docs": docs, "used": used, "usd": 0.02}) as server:
        paths = {"retrieved": "docs[].{id: name, text: body}", "tool_calls": "used", "cost": "usd"}
        run(project, *system(project, server, **paths))
    line = outputs(project)["a"]
    assert line["retrieved"] == [{"id": "d1", "text": "Three days."}]
    assert line["tool_calls"] == [{"name": "find", "arguments": {"q": 1}}, {"name": "x"}]
    assert line["cost"] == 0.02 and "latency_ms" in line
    body = server.requests[0].body
    assert body.pop("conversation") and body.pop("messages") == [{"role": "user", "content": "A question?"}]
    assert body == {"id": "a", "input": "A question?", "tenant": None, "scope": {}, "sources": []}


def test_missing_passages_are_none_retrieved_and_missing_tool_calls_are_unknown(project):
    cited = {"criteria": {"cited": criterion("major", "citation.known")}}
    project.define([{"id": "a", "sources": [{"id": "p", "text": "Three days."}]}], cited)
    with serving({"answer": "Three days [1]."}) as server:
        run(project, *system(project, server, retrieved="docs", tool_calls="used"))
    assert project.terminals("r") == {"a": "MAJOR_WRONG"}
    assert "tool_calls" not in outputs(project)["a"]


def test_an_input_is_data_in_the_url_the_headers_and_the_body(project):
    project.define([{"id": "a", "input": AWKWARD}])
    with serving(FINE) as server:
        keys = {"url": server.url + "/{{input}}?q={{ input }}", "headers": {"X-Q": "{{input}}"}}
        run(project, *system(project, server, body={"q": ["Q: {{input}}", r"\{{input}}"]}, **keys), env=ENV)
    (request,) = server.requests
    url = urlsplit(request.path)
    assert url.path.count("/") == 1 and unquote(url.path) == f"/{AWKWARD}"
    assert parse_qs(url.query) == {"q": [AWKWARD]}
    assert unquote(request.headers["X-Q"]) == AWKWARD and "X-Evil" not in request.headers
    assert request.body == {"q": [f"Q: {AWKWARD}", "{{input}}"]}


@given(st.text(), st.text())
def test_nothing_that_is_filled_in_is_expanded_again(question, value):
    question, value = question + "${V}{{id}}", "{{input}}${V}" + value.strip()
    assert TemplateFiller({"V": value}, {"input": question}).fill_text("${V}|{{input}}") == f"{value}|{question}"
    assert unquote(escape_for_url(question)) == unquote(escape_for_header(question)) == question
    assert escape_for_header(question).isascii() and escape_for_header(question).isprintable()


def test_a_json_input_keeps_its_type_and_a_case_without_a_field_costs_itself(project):
    project.define([{"id": "a", "input": {"n": 7}}, "b"])
    with serving(FINE) as server:
        run(project, *system(project, server, body='{"all": "{{input}}", "n": "{{input.n}}"}'), status=1)
    assert [request.body for request in server.requests] == [{"all": {"n": 7}, "n": 7}]
    assert "no `input.n`" in outputs(project)["b"]["error"]


def test_a_case_in_the_url_alone_is_a_get_and_no_cookie_joins_two_cases(project):
    project.define([{"id": "a", "input": ".."}, "b"])
    with serving(Reply(b"plain words", headers={"Content-Type": "text/plain", "Set-Cookie": "chat=1"})) as server:
        run(project, *system(project, server, url=server.url + "/ask/{{input}}", output=None))
    seen = [(request.method, request.path, request.headers["Cookie"]) for request in server.requests]
    assert seen == [("GET", "/ask/%2E%2E", None), ("GET", "/ask/A%20question%3F", None)]
    assert outputs(project)["a"]["output"] == "plain words"


def test_a_redirect_is_not_followed(project):
    project.define("a")
    with serving(FINE) as elsewhere, serving(Reply("", 307, {"Location": elsewhere.url})) as server:
        run(project, *system(project, server, headers={"X-Api-Key": "${BOT_TOKEN}"}), status=1, env=ENV)
    assert not elsewhere.requests
    assert f"set the URL to {elsewhere.url}" in outputs(project)["a"]["error"]


def drip(file):
    file.write(b"HTTP/1.0 200 OK\r\nX-Slow: ")
    while True:
        file.write(b".")
        time.sleep(0.05)


def flood(file):
    file.write(b"HTTP/1.0 200 OK\r\n\r\n")
    while True:
        file.write(b"x" * 65536)


def failure(message):
    return {"error": {"message": message}}


STRANGE = {
    "a case about keys": (Reply(failure("Cannot answer: API key not valid"), 400), "Cannot answer", 1),
    "an echoed request": (Reply({"detail": [{"loc": ["q"], "input": {"response_format": 1}}]}, 422), "HTTP 422", 1),
    "403": (Reply({"detail": "not this tenant"}, 403), "not this tenant", 1),
    "400": (Reply({"error": {"code": "too_long", "message": "shorten it"}}, 400), "HTTP 400: shorten it", 1),
    "500": (Reply(b"<h1>Oops \xff</h1>", 500), "HTTP 500: <h1>Oops", 2),
    "an error in a 200": (FINE | {"error": {"message": "upstream"}}, "upstream", 2),
    "other keys": ({"data": {"text": "x"}}, "The reply holds: data.text", 2),
    "half of the JSON": (b'{"answer": "fi', "not the JSON", 2),
    "not UTF-8": (b'{"answer": "\xff"}', "not utf-8", 2),
    "deep": (b"[" * 100_000, "nested", 2),
    "less deep": (b'{"answer": ' + b"[" * 600 + b"]" * 600 + b"}", "nested", 1),
    "no reply": (Reply(lambda file: None), "broke off", 2),
    "short": (Reply(lambda file: file.write(b"HTTP/1.0 200 OK\r\nContent-Length: 99\r\n\r\n{}")), "broke off", 2),
    "endless": (Reply(flood), "over the limit", 2),
    "packed": (Reply(gzip.compress(b" " * 2 * limits.REPLY_SIZE), headers={"Content-Encoding": "gzip"}), "limit", 2),
}


@pytest.mark.parametrize(("reply", "said", "attempts"), STRANGE.values(), ids=STRANGE)
def test_a_strange_reply_costs_one_case(project, monkeypatch, reply, said, attempts):
    monkeypatch.setattr("evalgate.systems.calling._FIRST_BACKOFF_SECONDS", 0)
    project.define("ab")
    with serving(odd_one(reply)) as server:
        run(project, *system(project, server), "--retries", 1, status=1)
    lines = outputs(project)
    assert said in lines["a"]["error"] and lines["b"]["output"] == "fine"
    assert len(server.requests) - 1 == attempts == len(lines["a"].get("attempts", ())) + 1


def test_the_timeout_holds_for_a_reply_that_never_stops_coming(project):
    project.define("a")
    with serving(Reply(drip)) as server:
        run(project, *system(project, server), "--timeout", 0.3, "--retries", 0, status=1)
    assert outputs(project)["a"]["error"] == "no answer within 0.3 seconds"


HOPELESS = {
    "key": (Reply({"error": "who?"}, 401), "Check the key"),
    "credit": (Reply(b"", 402), "Add credit"),
    "quota by code": (Reply({"error": {"code": "insufficient_quota"}}, 429), "Add credit"),
    "quota by type": (Reply({"error": {"type": "insufficient_quota"}}, 429), "Add credit"),
    "in a 200": ({"error": {"code": 402, "message": "empty"}}, "Add credit"),
    "tomorrow": (Reply("", 429, {"Retry-After": "86400"}), "pause of 86400 seconds"),
    "tomorrow in ms": (Reply("", 429, {"Retry-After-Ms": "86400000"}), "pause of 86400 seconds"),
    "Gemini's tomorrow": (Reply([{"error": {"details": [{"retryDelay": "86400s"}]}}], 429), "pause of 86400 seconds"),
    "Gemini's key": (Reply([{"error": {"details": [{"reason": "API_KEY_INVALID"}]}}], 400), "Check the key"),
    "Gemini's key in words": (Reply([failure("Please pass a valid API key")], 400), "key. Check the key"),
    "Anthropic's credit": (Reply(failure("Your credit balance is too low to go on."), 400), "Add credit"),
    "Azure's deployment": (Reply({"error": {"code": "DeploymentNotFound"}}, 404), "deployment's name"),
    "Anthropic's model": (Reply(failure("model: m-1"), 404), "model's name"),
    "Gemini's model": (Reply([failure("models/m-1 is not found for API version v1")], 404), "model's name"),
    "Ollama's model": (Reply(failure('model "m:1" not found, try pulling it first'), 404), "model's name"),
    "vLLM's model": (Reply({"message": "The model `m-1` does not exist."}, 404), "model's name"),
    "temperature": (Reply(failure("`temperature` is deprecated for this model."), 400), "remove `temperature`"),
    "format": (Reply({"detail": [{"loc": ["body", "response_format"]}]}, 422), "remove `response_format`"),
}


@pytest.mark.parametrize(("reply", "said"), HOPELESS.values(), ids=HOPELESS)
def test_what_no_call_can_get_past_stops_the_run_at_once(project, reply, said):
    project.define("abc")
    with serving(reply) as server:
        assert said in project.refused("run", "s", "--name", "r", *system(project, server))
    assert len(server.requests) == 1


@pytest.mark.lowest
def test_a_run_that_a_key_stopped_resumes_with_another_key(project):
    def answer(request):
        return FINE if request.body["id"] == "a" or request.headers["X-Pass"].endswith("2") else Reply("", 401)

    project.define("abc")
    with serving(answer) as server:
        options = system(project, server, headers={"X-Pass": "${PASS}"})
        assert "--resume" in run(project, *options, status=4, env={"PASS": TOKEN + "1"}).text
        run(project, *options, "--resume", env={"PASS": TOKEN + "2"})
    assert [request.body["id"] for request in server.requests] == list("abbc")


def test_nothing_but_403_points_to_the_key_and_resume_goes_on_regardless(project):
    project.define([f"c{n}" for n in range(25)])
    with serving(Reply("", 403)) as server:
        assert "check the key" in run(project, *system(project, server), status=4).text
        assert len(server.requests) == 20
        run(project, *system(project, server), "--resume", status=1)


def test_retry_after_holds_back_the_next_call(project):
    project.define("a")
    replies = iter([Reply("slow down", 429, {"Retry-After": "0.4"}), FINE])
    with serving(lambda _: next(replies)) as server:
        run(project, *system(project, server))
    assert server.requests[1].at - server.requests[0].at >= 0.4
    assert outputs(project)["a"]["attempts"] == ["HTTP 429: slow down"]


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("7", 7),
        ("1.5", 1.5),
        ("Wed, 21 Oct 2015 07:28:30 GMT", 30),
        ("Wed Oct 21 07:28:30 2015", 30),
        ("Wed, 21 Oct 2015 07:00:00 GMT", 0),
        *((junk, None) for junk in ("", "soon", "-1", "nan")),
    ],
)
def test_retry_after_is_seconds_or_a_date_on_the_servers_clock(value, seconds):
    assert read_wait({"Retry-After": value, "Date": "Wed, 21 Oct 2015 07:28:00 GMT"}, None) == seconds


@pytest.mark.parametrize(
    ("headers", "details", "seconds"),
    [
        ({"retry-after-ms": "1500", "Retry-After": "2"}, None, 1.5),
        ({"retry-after-ms": "soon", "Retry-After": "2"}, [{"retryDelay": "9s"}], 2),
        ({}, [None, {"links": []}, {"retryDelay": "34.5s"}], 34.5),
        ({}, [{"retryDelay": "-3s"}], None),
        ({}, "none", None),
    ],
)
def test_the_most_precise_form_of_the_wait_counts(headers, details, seconds):
    assert read_wait(headers, {"details": details}) == seconds


@pytest.mark.parametrize("limit", [Reply("slow down", 429), {"error": {"code": 429, "message": "slow down"}}])
def test_a_rate_limit_that_names_no_wait_pauses_and_then_stops_the_run(project, monkeypatch, limit):
    monkeypatch.setattr("evalgate.systems.calling._RATE_LIMIT_PAUSES", (0.01,) * 4)
    project.define("abcdef")
    with serving(lambda request: FINE if request.body["id"] == "a" else limit) as server:
        said = run(project, *system(project, server), status=4).text
        assert "--rate-limit" in said and "--resume" in said and len(server.requests) == 1 + 5
        run(project, *system(project, server), "--resume", status=1)


SECRET_PLACES = {
    "variable": lambda url: {"headers": {"Authorization": "Bearer ${BOT_TOKEN}"}},
    "plain names": lambda url: {"headers": {"X-Bot": "${BOT}"}},
    "typed": lambda url: {"headers": {"X-Api-Key": TOKEN}},
    "query": lambda url: {"url": url + "?k=${BOT}"},
    "typed query": lambda url: {"url": f"{url}?api_key={TOKEN}"},
    "body": lambda url: {"body": {"id": "{{id}}", "password": "${BOT}"}},
    "user": lambda url: {"url": url.replace("//", f"//me:{TOKEN.replace('/', '%2F')}@")},
}


@pytest.mark.parametrize("place", SECRET_PLACES.values(), ids=SECRET_PLACES)
def test_a_token_that_is_echoed_reaches_no_file_and_no_message(project, place):
    def echo(request):
        heard = f"{request.path} {request.body} {request.headers.values()}"
        replies = {"a": {"answer": heard}, "b": Reply(heard, 400), "c": FINE | {"usd": "x" * 45 + TOKEN}}
        return replies.get(request.body["id"], Reply(heard, 401))

    project.define("abcd")
    with serving(echo) as server:
        options = system(project, server, cost="usd", **place(server.url))
        env = {"BOT_TOKEN" if "BOT_TOKEN" in options[1].read_text() else "BOT": TOKEN}
        said = run(project, *options, "--retries", 0, status=4, env=env).text + project.cli("doctor", env=env).text
    written = "".join(content.decode() for content in project.files("runs").values())
    assert "<redacted>" in written
    for part in (TOKEN[:13], b64encode(f"me:{TOKEN}".encode()).decode()):
        assert part not in said + written


def test_a_variable_that_is_no_secret_stays_in_answers_and_defines_the_system(project):
    project.define("a")
    with serving({"answer": "acme-corporation"}) as server:
        options = system(project, server, headers={"X-Tenant": "${TENANT}"})
        run(project, *options, env={"TENANT": "acme-corporation"})
        said = project.refused("run", "s", "--name", "r2", "--from", "r", *options, env={"TENANT": "other"})
    assert outputs(project)["a"]["output"] == "acme-corporation"
    assert "a variable in it" in said


URL = "url: http://127.0.0.1:9\n"
MODEL = "model: m\nbase_url: http://127.0.0.1:9\n"
BAD_FILES = {
    "": "needs `url`",
    "pyton: bot:ask": "bot.yaml:1: pyton: unknown key. Did you mean `python`?",
    URL + "ouput: a": "bot.yaml:2: ouput: unknown key. Did you mean `output`?",
    URL + "output: a..b": "not a JMESPath",
    URL + "body: {q: hello}": "has no {{input}}",
    URL + "body:\n  q: {{input}}": "in quotes",
    URL + "body: {q: '{{expect.reference}}'}": "`{{expect}}` is not something that a system is given",
    URL + "headers: {A: '${NOT_SET_HERE}'}": "bot.yaml:2: headers.A: the environment variable NOT_SET_HERE is not set",
    URL + "headers: {A: é}": "cannot be sent",
    URL + f"headers: 'X-Bot: {TOKEN}'": "must be a mapping",
    "url: localhost:9/ask": "is not a URL",
    "url: http://127.0.0.1:port": "is not a URL",
    "url: 'http://{{input}}.invalid/'": "lets a case choose the host",
    "model: m": "base_url: is missing",
    MODEL + f"api_key_env: {TOKEN}": "the name of a variable",
    MODEL + "api_key_env: NOT_SET_HERE": "NOT_SET_HERE is not set",
    MODEL + "params: {n: 2}": "one whole reply",
}


@pytest.mark.parametrize(("text", "said"), BAD_FILES.items())
def test_a_bad_system_file_is_refused_with_its_remedy(project, text, said):
    project.define("a")
    message = project.refused("run", "s", "--name", "r", "--system", project.write("bot.yaml", text))
    assert said in message and TOKEN not in message
