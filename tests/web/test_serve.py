"""The workbench's server: who may ask, what it answers, and how it starts and ends."""

import json
import signal

import pytest

from serving import server, serving, shared_server  # noqa: F401

# ruff: noqa: F811

HOSTILE = "<img src=x onerror=alert(1)>"


def two_runs(project):
    project.define(["a", HOSTILE])
    project.run("old", {"a": "major", HOSTILE: "Fine."})
    project.run("new", {"a": "Fine.", HOSTILE: "critical"})


def test_the_api_answers_as_the_command_line_does(server):
    project, get = server.project, lambda path: server.api.get(path).json()
    two_runs(project)
    assert get("/api/runs") == project.json("runs")
    assert get("/api/compare?baseline=old&candidate=new") == project.json("compare", "old", "new")
    gate = project.json("gate", "new", "--baseline", "old", "--at", "2030-01-01")
    assert get("/api/runs/new/gate?baseline=old&at=2030-01-01") == gate
    project.cli("report", "new", "--baseline", "old", "--at", "2030-01-01", "-o", "../report.json")
    report = server.api.get("/api/runs/new/report?baseline=old&at=2030-01-01").json()
    assert report == json.loads((project.root / "../report.json").read_bytes())


def test_a_report_uses_the_releases_baseline_or_says_that_there_is_none(server):
    two_runs(server.project)
    assert "Regressions were not checked" in server.api.get("/runs/new").text
    server.project.cli("release", "new", "--baseline", "old")
    page = server.api.get("/runs/new").text
    assert "Regressions were not checked" not in page and page == server.api.get("/runs/new?baseline=old").text


def test_the_compare_page_has_the_difference_and_further_runs(server):
    two_runs(server.project)
    address = "/compare?baseline=old&candidate=new"
    page = server.api.get(address).text
    assert "on 2 shared cases; 95% interval" in page and "captured outputs" in page
    server.project.run("third", {"a": "Other words.", HOSTILE: "Fine."})
    three = server.api.get(f"{address}&further=third")
    assert "Other words." in three.text and "<img" not in three.text
    assert "default-src 'none'" in three.headers["content-security-policy"]
    assert "Different results" in server.api.get(f"{address}&columns=true").text
    assert server.api.get(f"{address}&further=missing").status_code == 400


@pytest.mark.lowest
def test_pages_keep_text_as_text_under_a_strict_policy(server):
    two_runs(server.project)
    for path in ("/", "/runs/new", "/compare?baseline=old&candidate=new", f"/runs/{HOSTILE}", "/review/x", "/nowhere"):
        reply = server.api.get(path)
        policy = reply.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        assert (reply.headers["referrer-policy"], reply.headers["cache-control"]) == ("no-referrer", "no-store")
        assert "<img" not in reply.text and server.token not in reply.text
    compared = server.api.get("/compare?baseline=old&candidate=new").text
    assert "&lt;img src=x" in compared and "Changed answers" in compared


@pytest.mark.parametrize("path", ["/", "/?token=wrong", "/?token=%E4%B8%AD", "/runs/new", "/api/runs", "/nowhere"])
def test_nothing_is_shown_without_the_token(server, path):
    for client in (server.client(), server.client(Authorization=f"Bearer {server.token[:-1]}")):
        reply = client.get(path)
        assert (reply.status_code, "set-cookie" in reply.headers) == (401, False)


def test_the_cookie_opens_pages_and_not_the_api(server):
    browser = server.client()
    cookie = browser.get(server.address).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie and server.token not in cookie
    assert browser.get("/").status_code == 200
    assert browser.post("/api/sittings", json={}).status_code == 401
    assert browser.get(f"/api/runs?token={server.token}").status_code == 401


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Host", "localhost:{port}", 200),
        ("Host", "example.com:{port}", 403),
        ("Host", "127.0.0.1.example.com:{port}", 403),
        ("Origin", "http://127.0.0.1:{port}", 200),
        ("Origin", "http://127.0.0.1:{port}0", 403),
        ("Origin", "https://example.com", 403),
        ("Origin", "null", 403),
    ],
)
def test_host_and_origin_must_be_its_own(server, header, value, status):
    assert server.api.get("/api/runs", headers={header: value.format(port=server.port)}).status_code == status


def test_bad_requests_get_their_cause(server):
    two_runs(server.project)
    for path, status, cause in [
        ("/api/runs/nwe/gate", 400, "Did you mean `new`?"),
        ("/api/runs/new/gate?basline=old", 400, "Did you mean `baseline`?"),
        ("/api/runs/new/gate?stage=soon", 400, "stage"),
        ("/api/runs/new/gate?at=soon", 400, "soon"),
        ("/api/compare?baseline=old", 400, "candidate: is missing"),
        ("/api/compare?baseline=../cases&candidate=new", 400, "is not a valid name for a run"),
        ("/api/sittings/gone", 404, "has ended"),
        ("/api/sittings", 405, "Method"),
    ]:
        reply = server.api.get(path)
        assert (reply.status_code, cause in reply.json()["error"]) == (status, True), reply.text
    for content in (b"", b"[]", b"\xff", b"[" * 100_000, b'{"run": "\\ud800"}', b'{"run": 1}'):
        assert server.api.post("/api/sittings", content=content).status_code == 400
    assert server.api.post("/api/sittings", content=iter([b" " * 2**20, b"{}"])).status_code == 413


def test_a_body_past_the_limit_on_nesting_is_refused(server):
    # Around 1,000 levels, the parser accepts what Python's recursion limit then stops.
    for depth in (101, 500, 950, 990, 1010, 1023, 1024):
        body = '{"run": "new", "reviewer": ' + "[" * depth + "]" * depth + "}"
        reply = server.api.post("/api/sittings", content=body)
        assert (reply.status_code, "at most 100 levels" in reply.json()["error"]) == (400, True), (depth, reply.text)


def test_an_error_echoes_no_secret(server):
    for secret in (server.token, "a-synthetic-secret"):
        for path in (f"/api/runs/{secret}/gate", f"/runs/{secret}", f"/api/compare?{secret}=1"):
            reply = server.api.get(path)
            assert "redacted" in reply.text and secret not in reply.text


def test_a_damaged_run_shows_invalid(server):
    two_runs(server.project)
    server.project.write("runs/new/outputs.jsonl", "changed")
    server.project.write("runs/old/run.json", "changed")
    assert server.api.get("/").status_code == 200
    for path, status in (("/runs/new", 200), ("/runs/old", 200), ("/compare?baseline=old&candidate=new", 422)):
        reply = server.api.get(path)
        assert (reply.status_code, '<span class="state INVALID">' in reply.text) == (status, True)


def test_a_busy_port_and_a_missing_workspace_are_named(server, project):
    assert f"port {server.port} is in use" in server.project.refused("serve", "--port", server.port)
    assert "not in a workspace" in project.refused("serve", "--port", 0)


def test_ctrl_c_ends_it_with_nothing_logged(project):
    project.define(["a"])
    with serving(project) as own:
        assert own.api.get(own.address).status_code == 200
        own.process.send_signal(signal.SIGINT)
        assert own.process.wait(60) == 130
        assert own.token not in own.process.stdout.read()
        assert not own.process.stderr.read().strip()
