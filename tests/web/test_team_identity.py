"""How a team's server knows who asks: personal links, a proxy's header, and the options that set them up."""

import json
import re
import signal
from datetime import timedelta

import httpx
import pytest

from evalgate.decision.rule_changes import diff_rulesets
from evalgate.model.ruleset import Ruleset
from evalgate.store.personal_links import LinkStore
from evalgate.store.workspace import Workspace
from evalgate.web.team.links import describe_server
from evalgate.web.team.settings import TeamSettings
from teams import RULES, define_suite, team_server


@pytest.fixture(autouse=True)
def suite(project, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    define_suite(project)


def test_a_link_opens_pages_until_it_is_replaced_revoked_or_expired(project):
    with team_server(project) as team:
        (api,) = team.sign_in("Lawyer-1")
        cookie = api.post("/api/sign-in").headers["set-cookie"]
        name_and_value = cookie.partition(";")[0]
        browser = team.client(Cookie=name_and_value)
        assert "HttpOnly" in cookie and "lawyer-1" in browser.get("/").text
        assert browser.get("/api/runs").status_code == 401
        assert team.client(Authorization=f"Bearer {name_and_value.partition('=')[2]}").get("/").status_code == 401

        (renewed,) = team.sign_in("lawyer-1")
        assert [client.get("/").status_code for client in (api, browser, renewed)] == [401, 401, 200]
        project.cli("serve", "--team", "--revoke", "LAWYER-1")
        assert renewed.get("/").status_code == 401

        secret, _ = LinkStore(project.root).issue("seller", timedelta(seconds=-1))
        assert team.client(Authorization=f"Bearer {secret}").get("/").status_code == 401
        assert "seller (sales in s): link expired on" in project.cli("serve", "--team", "--links").out


def test_the_real_command_stores_and_prints_no_secret(project, tmp_path):
    before = project.files()
    with project.spawn("serve", "--team", "--port", 0) as process:
        try:
            origin = process.stdout.readline().split()[-1]
            invitation = project.cli("serve", "--team", "--invite", "director", "--days", 2).out
            secret = re.search(rf"{origin}/join#(\S+)", invitation)[1]
            reply = httpx.post(f"{origin}/api/sign-in", headers={"Authorization": f"Bearer {secret}"}, trust_env=False)
        finally:
            process.send_signal(signal.SIGINT)
        printed = process.stdout.read() + process.stderr.read()
    assert origin.startswith("http://127.0.0.1:") and "director (management in s): no link" in printed
    assert 1.9 < int(re.search(r"Max-Age=(\d+)", reply.headers["set-cookie"])[1]) / 86_400 <= 2
    (cookie,) = reply.cookies.values()
    stored = "".join(f"{path}{path.read_bytes()}" for path in tmp_path.rglob("*") if path.is_file())
    assert secret not in stored + printed and cookie not in stored + printed
    assert project.files() == before


def test_a_damaged_link_file_lets_nobody_in(project, tmp_path):
    with team_server(project) as team:
        (client,) = team.sign_in("director")
        (file,) = (tmp_path / "state").rglob("*.json")
        file.write_text(json.dumps({"person": "director"}))
        assert client.get("/api/runs").status_code == 401


def test_behind_tls_it_answers_only_for_its_public_address(project):
    with team_server(project, url="HTTPS://Review.example.com:443/") as team:
        (client,) = team.sign_in("director")
        for headers, status in [
            ({"Host": "review.example.com", "Origin": "https://review.example.com"}, 200),
            ({"Origin": "https://review.example.com"}, 200),
            ({"Host": "review.example.com", "Origin": "http://review.example.com"}, 403),
            ({"Host": "other.example.com"}, 403),
            ({"Origin": "null"}, 403),
        ]:
            assert client.get("/api/runs", headers=headers).status_code == status, headers
        assert "Secure" in client.post("/api/sign-in").headers["set-cookie"]


def test_a_proxys_header_counts_only_where_it_is_trusted(project):
    header = {"X-User": "Lawyer-2"}
    with team_server(project) as team:
        assert team.client(**header).get("/").status_code == 401
    with team_server(project, proxy_header="X-User", proxies=["127.0.0.2"]) as team:
        assert team.client(**header).get("/", headers={"X-Forwarded-For": "127.0.0.2"}).status_code == 401
    define_suite(project, reviewers=RULES["reviewers"] | {"律师": "legal"})
    with team_server(project, proxy_header="X-User") as team:
        client = team.client()
        assert "lawyer-2" in client.get("/", headers=header).text
        assert client.get("/", headers={"X-User": "律师".encode()}).status_code == 200
        assert client.get("/", headers={"X-User": "stranger"}).status_code == 403
        assert client.get("/", headers=[("X-User", "developer"), ("X-User", "director")]).status_code == 401
        assert team.sign_in("developer")[0].get("/").status_code == 401
        assert client.post("/api/sittings", headers=header | {"Origin": "https://example.com"}).status_code == 403


def test_it_warns_of_a_network_without_tls(project):
    workspace = Workspace(project.root)
    settings = TeamSettings.parse(None, None, "X-User", [])
    warnings = {"http://review.example": True, "https://review.example": False, "http://[::1]": False}
    for origin, should_warn in warnings.items():
        assert ("unencrypted" in " ".join(describe_server(workspace, settings, origin))) == should_warn


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--host 127.0.0.2", "Add --team"),
        ("--invite seller", "Add --team"),
        ("--team --days 3", "with --invite"),
        ("--team --invite seller", "give --url"),
        ("--team --invite seller --invite selller --url http://localhost", "Did you mean `seller`?"),
        ("--team --invite seller --links", "just one"),
        ("--team --invite seller --proxy-header X-User", "start no server"),
        ("--team --revoke seller", "has no link"),
        ("--team --url https://example.com/review", "no path"),
        ("--team --url example.com", "no path"),
        ("--team --url https://example.com:port", "no path"),
        ("--team --proxy 127.0.0.2", "--proxy-header"),
        ("--team --proxy-header X-User:me", "just the name"),
        ("--team --proxy-header X-User --proxy gateway", "IP address"),
        ("--team --proxy-header X-User --proxy ::/0", "anyone"),
    ],
)
def test_bad_options_are_refused_and_issue_no_link(project, tmp_path, options, cause):
    assert cause in project.refused("serve", *options.split())
    assert not (tmp_path / "state").exists()


def test_an_open_address_needs_a_url_and_a_named_proxy():
    with pytest.raises(Exception, match="--url"):
        TeamSettings.parse("0.0.0.0", None, None, [])
    with pytest.raises(Exception, match="--proxy"):
        TeamSettings.parse("review.example", None, "X-User", [])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"team": {"members": {"Seller": "engineer"}}}, "also under `reviewers`"),
        ({"team": {"members": {"a": "engineer", "A": "management"}}}, "listed twice"),
        ({"team": {"members": {"a": "tenant:"}}}, "is not a member's role"),
        ({"team": {"start_tests": "management"}}, "neither `engineer` nor"),
    ],
)
def test_a_faulty_team_is_named_with_its_line(project, changes, cause):
    define_suite(project, **changes)
    message = project.refused("serve", "--team", "--links")
    assert cause in message and re.search(r"rulesets/s.yaml:\d+", message)


def test_a_workspace_that_lists_nobody_has_no_team(project):
    project.define(["a"])
    assert "no ruleset lists anyone" in project.refused("serve", "--team", "--port", 0)


def test_no_verdict_depends_on_the_team():
    changes = diff_rulesets(Ruleset.from_written(RULES | {"team": {}}), Ruleset.from_written(RULES))
    assert {change.effect for change in changes} == {"neutral"}
