"""The workbench in real Chromium. The fixture `tab` fails a test on a console error or an outside request."""

from playwright.sync_api import expect

from browser import chromium, tab  # noqa: F401
from experts import LAWFUL, ROSTER, RUN, label, records, still_open, waiting, waiting_conversation
from serving import server, shared_server  # noqa: F401

# ruff: noqa: F811

ANSWER = "退款需要五天。<img src=//example.com/x onerror=alert(1)>"


def start(page, reviewer):
    page.get_by_label("Reviewer").fill(reviewer)
    page.keyboard.press("Enter")
    page.get_by_text("Item 1 of").wait_for()


def test_a_review_by_keys_changes_the_gate(server, tab):
    source = {"id": "terms", "text": "退款需要五天。不另收费。"}
    waiting(server.project, {"a": ANSWER, "b": ANSWER}, [{"id": case, "sources": [source]} for case in "ab"])
    page = tab.open(server.address)
    page.locator(".verdict").get_by_text("Needs review").wait_for()
    assert page.url == f"{server.origin}/"
    page.clock.install()
    start(page, "lawyer-1")
    assert RUN not in page.content() + page.url
    assert ANSWER in page.inner_text("#item") and "不另收费" in page.locator(".claim blockquote").first.inner_text()

    page.keyboard.type("p\n")
    page.get_by_text("This verdict needs a reason.").wait_for()
    page.clock.fast_forward("01:00:00")
    page.keyboard.type("promises nothing\n")
    page.get_by_text("Stored pass for item 1.").wait_for()
    (first,) = records(server.project)
    assert first["reason"] == "promises nothing" and 10 <= first["minutes"] < 15

    page.reload()
    page.get_by_text("Item 2 of 2").wait_for()
    page.keyboard.type("cpfine\n")
    page.get_by_text("Leave the review").click()
    page.locator(".verdict").get_by_text("PASS").wait_for()
    assert server.project.gate(RUN)[0] == "PASS"
    assert {record.get("confidence") for record in records(server.project)} == {None, "low"}
    page.get_by_role("link", name=RUN).click()
    page.locator("h1").get_by_text("PASS").wait_for()
    page.get_by_role("link", name="All runs").click()
    page.locator(".verdict").get_by_text("PASS").wait_for()


def test_a_comparison_leads_to_the_case_that_regressed(server, tab):
    case = "退款 a+b&c#d"
    server.project.define([case, "other"])
    server.project.run("v1", {case: "Fine.", "other": "Fine."})
    server.project.run("v2", {case: "critical", "other": "Fine."})
    page = tab.open(server.address)
    expect(page.get_by_text("Regressions were not checked: this run has no baseline.")).to_have_count(2)
    page.get_by_role("button", name="Compare").click()
    page.get_by_role("link", name=case).click()
    expect(page.locator("#sheet-title")).to_have_text(case)
    expect(page.locator(".diff b")).to_have_text(["Fine.", "critical"])


def test_a_ruling_on_a_phone_and_a_verdict_that_came_too_late(server, tab):
    project = server.project
    waiting(project, ["a", "b"], raters=2)
    label(project, ["a", "b"], "pass")
    label(project, ["a", "b"], "fail", reviewer="lawyer-2")
    tab.page.set_viewport_size({"width": 360, "height": 740})
    page = tab.open(server.address)
    page.get_by_label("Adjudicate").check()
    start(page, "chair")
    assert "lawyer-2: fail" in page.inner_text("#item")
    assert page.locator("html").bounding_box()["width"] == page.evaluate("() => document.body.scrollWidth") == 360
    page.keyboard.type("2fThe rubric forbids it.\n")
    page.get_by_text("Stored fail for item 1.").wait_for()
    assert [record["cause"] for record in records(project) if "cause" in record] == ["rubric"]
    assert len(still_open(project)) == 1

    project.write("rulesets/s.yaml", {"criteria": {"lawful": LAWFUL | {"rubric": "Other."}}, "reviewers": ROSTER})
    page.keyboard.type("5pA slip.\n")
    page.get_by_role("alert").get_by_text("the reviewers are asked again first").wait_for()
    assert len(records(project)) == 5
    assert "409" in tab.errors.pop()
    tab.errors.clear()


def test_a_conversation_is_reviewed_as_a_chat(server, tab):
    waiting_conversation(server.project)
    page = tab.open(server.address)
    start(page, "lawyer-1")
    assert "We guarantee it." in page.inner_text(".turn.noted") and "text.regex" in page.inner_text(".notes")
    assert "LASTWORD" not in page.inner_text("#item")
    page.keyboard.press("t")
    assert "<b>paid</b> LASTWORD" in page.inner_text("#item") and "VERSION" not in page.content()
