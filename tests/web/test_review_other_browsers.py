"""The core of a review, in the form and in the workbench, in Firefox and WebKit. `make test-browsers` runs it."""

import os

import pytest

from experts import LAWFUL, RUN, label, records, still_open, waiting
from other_browsers import window  # noqa: F401
from serving import server, shared_server  # noqa: F401

# ruff: noqa: F811

pytestmark = pytest.mark.skipif(not os.environ.get("EVALGATE_TEST_BROWSERS"), reason="run `make test-browsers`")

ANSWER = "Refunds take five days. </script><img src=x onerror=alert(1)>"
VERDICTS = {("fail", "no promise"), ("pass", ""), ("fail", "second thoughts")}


def prepare(project):
    source = {"id": "terms", "text": "Refunds take five days. They are free."}
    cases = [{"id": case, "sources": [source]} for case in "abc"]
    waiting(project, dict.fromkeys("abc", ANSWER), cases, criterion=LAWFUL | {"severity": "major"})


def review_three_items(window):
    """Gives `VERDICTS` by keys and clicks, with a stray click, a reload and a correction on the way."""
    window.wait_for_text("#place", "Item 1 of 3")
    assert ANSWER in window.find("#item").text
    window.type("fno")
    window.click(".claim blockquote")
    window.type(" promise")
    window.driver.refresh()
    window.wait_for_text("#note", "This is your draft")
    window.type("\n")
    window.wait_for_text("#note", "Stored fail for item 1")

    window.click("[data-verdict=pass]")
    window.click("#store")
    window.wait_for_text("#note", "Stored pass for item 2")
    window.type("p\n")
    window.wait_for_text("#item", "Nothing waits for you")

    window.click(".entries li:last-child button")
    window.wait_for_text("#note", "You said pass")
    window.type("f\n")
    window.wait_for_text("#fault", "needs a reason")
    window.type("second thoughts\n")
    window.wait_for_text("#note", "Stored fail for item 3")
    assert window.driver.execute_script("return document.documentElement.scrollWidth <= innerWidth")


def list_verdicts(project):
    return {(record["verdict"], record.get("reason", "")) for record in records(project)}


@pytest.mark.parametrize("width", [1200, 450])
def test_the_form(project, window, width):
    prepare(project)
    project.cli("review", "export", RUN, "-o", "form.html")
    window.driver.set_window_size(width, 800)
    window.driver.get((project.root / "form.html").as_uri())
    window.driver.execute_script("localStorage.clear()")
    window.driver.refresh()
    window.wait_for_text("#naming", "Who is reviewing?")
    window.type("lawyer-1\n")
    window.wait_for_text("#keeping", "keeps your progress")
    review_three_items(window)

    window.click("#leave")
    saved = window.download("#download")
    assert project.json("review", "import", RUN, saved)["added"] == 3
    assert (list_verdicts(project), still_open(project)) == (VERDICTS, [])


@pytest.mark.parametrize("width", [1200, 450])
def test_the_workbench(server, window, width):
    prepare(server.project)
    window.driver.set_window_size(width, 800)
    window.driver.get(server.address)
    window.wait_for_text(".runs tbody .verdict", "Needs review")
    window.find("[name=reviewer]").clear()
    window.click("[name=reviewer]")
    window.type("lawyer-1\n")
    review_three_items(window)

    window.click("#leave")
    window.wait_for_text(".runs tbody .verdict", "Blocked")
    assert (list_verdicts(server.project), still_open(server.project)) == (VERDICTS, [])


def test_an_earlier_verdict_and_marked_words(project, window):
    waiting(project, dict.fromkeys("ab", "It takes 5 days."))
    label(project, "ab", reason="As in the terms.")
    project.run("next", dict.fromkeys("ab", "Unconditionally"))
    project.cli("review", "export", "next", "-o", "form.html", "--reviewer", "lawyer-1")
    window.driver.get((project.root / "form.html").as_uri())
    window.wait_for_text("#earlier", "As in the terms.")
    window.type("a")
    window.wait_for_text("#note", "Stored pass for item 1")
    window.driver.execute_script("getSelection().selectAllChildren(document.querySelector('.answer p.text'))")
    window.click("#marking > button")
    window.wait_for_text("#marked", "Unconditionally")
    window.type("fa promise\n")
    window.wait_for_text("#note", "Stored fail for item 2")

    window.click("#leave")
    project.cli("review", "import", "next", window.download("#download"))
    said = {(record["verdict"], *record.get("marks", ())) for record in records(project) if record["run"] == "next"}
    assert said == {("pass",), ("fail", "Unconditionally")}
