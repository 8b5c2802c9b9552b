"""A test that is started from the workbench: its progress, its cancelling, and the keys that are typed for it."""

import os
import time
from threading import Event
from unittest import mock

import pytest

import bots
from evalgate.web.testing.worker import run_order
from teams import RULES, define_suite, team_server

KEY = "/synthetic-0123456789"
"""It begins like a path, and its variable below is not named like a secret, so nothing would hide it by default."""


@pytest.fixture
def team(project, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    define_suite(project)
    with team_server(project) as server:
        yield server


def wait_for(client, job, is_reached):
    for _ in range(2400):
        view = client.get(f"/api/tests/{job['id']}").json()
        if is_reached(view):
            return view
        time.sleep(0.05)
    pytest.fail(f"the test stays at {view}")


def has_ended(view):
    return view["state"] not in ("running", "cancelling")


def all_files(folder):
    return "".join(str(path.read_bytes()) for path in folder.rglob("*") if path.is_file())


def test_a_typed_key_reaches_the_system_and_nothing_else(team, tmp_path):
    developer, seller = team.sign_in("developer", "seller")
    with bots.serving(lambda request: {"answer": f"I got {request.headers['Authorization']}"}) as bot:
        bots.system(team.project, bot, headers={"Authorization": "Bearer ${BOT}"})
        (choice,) = developer.get("/api/tests").json()["choices"]
        assert choice["keys"] == [{"name": "BOT", "is_set": False}] and "Start a test" in developer.get("/").text
        job = developer.post("/api/tests", json={"keys": {"BOT": f" {KEY}\n"}}).json()
        view = wait_for(developer, job, has_ended)

    assert {request.headers["Authorization"] for request in bot.requests} == {f"Bearer {KEY}"}
    assert (view["state"], view["verdict"]) == ("finished", team.project.gate(view["run"])[0])
    assert "secret was replaced" in view["messages"][0]
    assert seller.get("/api/tests").json()["latest"] == view | {"messages": []}
    shown = str(view) + developer.get(f"/runs/{view['run']}").text
    assert KEY[1:] not in shown + all_files(tmp_path) + str(dict(os.environ))

    failed = wait_for(developer, developer.post("/api/tests", json={}).json(), has_ended)
    assert failed["state"] == "failed" and "BOT is not set" in failed["messages"][0]


def test_a_test_shows_progress_and_can_be_cancelled_and_resumed(team):
    (developer,) = team.sign_in("developer")
    released = Event()

    def answer(request):
        if request.body["id"] == "zqidcedar":
            released.wait(120)
        return {"answer": "Fine."}

    with bots.serving(answer) as bot:
        bots.system(team.project, bot)
        job = developer.post("/api/tests", json={"suite": "s", "system": "systems/bot.yaml"}).json()
        try:
            assert wait_for(developer, job, lambda view: view["done"] == 1)["total"] == 2
            assert developer.post("/api/tests", json={}).status_code == 409
            developer.post(f"/api/tests/{job['id']}/cancel").raise_for_status()
            assert wait_for(developer, job, has_ended)["state"] == "cancelled"
        finally:
            released.set()
        team.project.json("test", "--resume")
    assert [request.body["id"] for request in bot.requests].count("zqidbirch") == 1


def test_the_page_can_supply_no_command_and_no_address(team):
    project = team.project
    judge = {"name": "j", "model": "m", "base_url": "${JUDGE_TOKEN}/v1", "api_key_env": "JUDGE_KEY"}
    define_suite(project, judge=judge)
    project.write("system.yaml", {"command": "true"})
    project.write("systems/web.yaml", {"url": "${HOST_KEY}/${PART}?key=${WEB_KEY}", "headers": {"Host": "${NAME}"}})
    project.write("systems/broken.yaml", "url: [")
    (project.root / "systems/link.yaml").symlink_to(project.write("../outside.yaml", {"command": "true"}))
    project.write("cases/other.jsonl", [{"id": "a", "input": "A question?"}])
    project.write("rulesets/other.yaml", RULES | {"team": {"members": {"developer": "engineer"}}})
    (developer,) = team.sign_in("developer")

    choices = developer.get("/api/tests").json()["choices"]
    assert {choice["system"]: [key["name"] for key in choice["keys"]] for choice in choices} == {
        "system.yaml": ["JUDGE_KEY"],
        "systems/broken.yaml": ["JUDGE_KEY"],
        "systems/web.yaml": ["JUDGE_KEY", "WEB_KEY"],
    }
    bodies = [{name: KEY} for name in ("command", "python", "url", "suite", "system", "keys", KEY)]
    bodies += [{"system": name} for name in ("../outside.yaml", "systems/link.yaml", "rulesets/s.yaml", None, [])]
    bodies += [{"suite": "other"}, {"keys": {"BOT_API_KEY": "short"}}, {"keys": {"BOT_API_KEY": [KEY]}}]
    bodies += [{"keys": {name: KEY}} for name in ("PATH", "HTTPS_PROXY", "EVALGATE_SIGNING_KEY", "JUDGE_TOKEN", KEY)]
    bodies += [{"system": "systems/web.yaml", "keys": {name: KEY}} for name in ("HOST_KEY", "NAME", "BOT_API_KEY")]
    for body in bodies:
        reply = developer.post("/api/tests", json={"system": "system.yaml"} | body)
        assert (reply.status_code, KEY in reply.text) == (400, False), body
    assert developer.get("/api/tests").json()["latest"] is None


def test_a_key_that_a_program_prints_is_stored_nowhere(project, tmp_path, monkeypatch):
    define_suite(project)
    project.write("bot.sh", 'echo "$BOT_API_KEY"; echo "failed with $BOT_API_KEY" >&2; grep -q birch\n')
    project.write("system.yaml", {"command": "sh bot.sh"})
    monkeypatch.chdir(project.root)
    events = []
    with mock.patch.dict(os.environ), mock.patch("tenacity.nap.time.sleep"):
        run_order({"suite": "s", "system": "system.yaml", "keys": {"BOT_API_KEY": KEY}}, events.append)
        run_order({"suite": "gone", "system": "system.yaml", "keys": {}}, events.append)
    assert [event["state"] for event in events if "state" in event] == ["finished", "failed"]
    assert any(event.get("errors") == 1 for event in events)
    assert "failed with /<redacted>" in all_files(tmp_path) and KEY[1:] not in all_files(tmp_path) + str(events)
