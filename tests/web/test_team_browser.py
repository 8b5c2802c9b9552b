"""A team's server, and a test from the page, in real Chromium."""

from threading import Event

import pytest
from playwright.sync_api import expect

import bots
from browser import chromium, tab  # noqa: F401
from experts import records
from serving import serving
from teams import define_suite, make_run, team_server

# ruff: noqa: F811


@pytest.fixture(autouse=True)
def suite(project, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    define_suite(project)


def test_an_expert_opens_a_link_on_a_phone_reviews_and_signs_out(project, tab):
    make_run(project)
    tab.page.set_viewport_size({"width": 360, "height": 740})
    requested = []
    tab.page.on("request", lambda request: requested.append(request.url))
    with team_server(project) as team:
        (link,) = team.invite("lawyer-1")
        page = tab.open(f"{link}.")
        page.get_by_role("button", name="Show").click()
        page.locator(".verdict").get_by_text("BLOCKED").wait_for()
        assert page.url == f"{team.origin}/" and page.evaluate("() => document.body.scrollWidth") == 360
        page.get_by_role("button", name="Start the review").click()
        page.get_by_text("Item 1 of 2").wait_for()
        page.keyboard.type("fIt promises too much.\n")
        page.get_by_text("Item 2 of 2").wait_for()
        assert [record["reviewer"] for record in records(project)] == ["lawyer-1"]

        page.goto(team.origin)
        page.get_by_text("1 item to review").wait_for()
        page.get_by_role("button", name="Sign out").click()
        page.get_by_text("You are not signed in").wait_for()
        assert page.context.cookies() == [] and page.evaluate("() => localStorage.getItem('token')") is None

        project.cli("serve", "--team", "--revoke", "lawyer-1")
        page.goto(link)
        page.get_by_text("This link does not work").wait_for()
    assert "401" in tab.errors.pop()
    assert not [url for url in requested if link.partition("#")[2] in url.partition("#")[0]]


def test_a_test_is_started_cancelled_and_started_again_with_a_typed_key(project, tab):
    released = Event()

    def answer(request):
        if request.body["id"] == "zqidcedar":
            released.wait(120)
        return {"answer": "Fine."}

    with bots.serving(answer) as bot, serving(project) as server:
        bots.system(project, bot, headers={"X-Api-Key": "${BOT_KEY}"})
        page = tab.open(server.address)
        page.get_by_role("link", name="Start a test").click()
        page.get_by_label("BOT_KEY").fill("synthetic-key-1")
        page.keyboard.press("Enter")
        page.get_by_text("1 of 2").wait_for(timeout=60_000)
        expect(page.get_by_label("BOT_KEY")).to_have_value("")
        page.reload()
        page.get_by_role("button", name="Cancel").click()
        page.get_by_text("Cancelled.").wait_for()

        released.set()
        page.get_by_label("BOT_KEY").fill("synthetic-key-2")
        page.get_by_role("button", name="Start the test").click()
        page.get_by_role("link", name="Open the report").click(timeout=60_000)
        page.locator("h1").get_by_text("NEEDS REVIEW").wait_for()
        assert "synthetic-key" not in page.evaluate("() => JSON.stringify([localStorage, sessionStorage])")
    assert bot.requests[-1].headers["X-Api-Key"] == "synthetic-key-2"
