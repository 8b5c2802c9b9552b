"""The review screen in real Chromium: nothing that a reviewer types is lost, doubled or taken for a command."""

import pytest
from playwright.sync_api import expect

from browser import Tab, chromium, tab  # noqa: F401
from experts import LAWFUL, ROSTER, RUN, label, records, waiting
from serving import server, serving, shared_server  # noqa: F401

# ruff: noqa: F811

VERDICT_ROUTE = "**/verdict"


def start(tab, server, reviewer="lawyer-1", then="Item 1 of", adjudicate=False):
    page = tab.open(server.address)
    page.get_by_label("Reviewer").fill(reviewer)
    page.get_by_label("Adjudicate").set_checked(adjudicate)
    page.get_by_role("button", name="Start the review").click()
    page.get_by_text(then).wait_for()
    return page


def reason(page):
    return page.get_by_label("Reason", exact=True)


def said(project):
    return sorted((record["verdict"], record.get("reason", "")) for record in records(project))


def test_letters_go_to_a_begun_reason_wherever_the_focus_is(server, tab):
    waiting(server.project, "ab")
    page = start(tab, server)
    page.keyboard.type("fIt makes")
    page.locator("#item p.text").last.click()
    page.keyboard.type(" no promise")
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("at all\n")
    page.get_by_text("Stored fail for item 1.").wait_for()
    assert said(server.project) == [("fail", "It makes no promise\nat all")]
    page.keyboard.type("fHalf")
    page.keyboard.press("Escape")
    page.keyboard.type("b")
    page.get_by_text("You said fail.").wait_for()


def test_a_draft_outlasts_a_reload_and_a_restart_and_is_its_authors_alone(project, tab):
    waiting(project, "a")
    with serving(project) as first:
        page = start(tab, first)
        page.keyboard.type("fIt promises")
        page.reload()
        expect(reason(page)).to_have_value("It promises")
        page.keyboard.type(" a refund")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not stored")

    with serving(project, port=first.port) as second:
        other_tab = Tab(page.context)
        expect(other_tab.open(second.address).get_by_label("Reviewer")).to_have_value("lawyer-1")
        expect(reason(start(other_tab, second, "lawyer-2"))).to_have_value("")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("It is open again. This verdict was not stored.")
        assert not records(project)
        page.keyboard.press("Enter")
        page.get_by_text("Stored fail for item 1.").wait_for()
    assert said(project) == [("fail", "It promises a refund")]
    tab.errors.clear()


def test_an_earlier_fail_is_corrected_without_its_texts_and_a_slip_loses_nothing(server, tab):
    project = server.project
    waiting(project, "a", criterion=LAWFUL | {"severity": "major"})
    label(project, "a", "fail", evidence="Clause 4", revision="Drop it")
    page = start(tab, server, then="Nothing waits for you")
    page.get_by_role("button", name="a lawful").click()
    page.get_by_role("button", name="Pass").click()
    expect(reason(page)).to_have_value("It is a fail.")
    expect(page.get_by_label("What it should say")).to_have_value("")
    page.get_by_role("button", name="Fail").click()
    expect(page.get_by_label("What it should say")).to_have_value("Drop it")
    page.keyboard.press("Enter")
    page.get_by_text("Nothing changed").wait_for()
    assert len(records(project)) == 1

    page.keyboard.type("b")
    page.get_by_text("Earlier verdict 1 of 1").wait_for()
    page.keyboard.type("u\n")
    page.get_by_text("That was your reason for fail.").wait_for()
    page.get_by_role("button", name="Pass").click()
    page.keyboard.press("Enter")
    page.get_by_text("Stored pass for earlier verdict 1.").wait_for()
    (correction,) = [record for record in records(project) if "supersedes" in record]
    assert correction["verdict"] == "pass" and not {"reason", "evidence", "revision"} & correction.keys()


def test_a_lost_reply_doubles_nothing_and_a_stale_tab_replaces_nothing(server, tab):
    waiting(server.project, "a")
    page = start(tab, server)
    stale = Tab(page.context).open(page.url)
    stale.get_by_text("Item 1 of").wait_for()
    stale.keyboard.type("pLooks fine")

    page.route(VERDICT_ROUTE, lambda route: (route.fetch(), route.abort()), times=1)
    page.keyboard.type("fA promise\n")
    expect(page.get_by_role("alert")).to_contain_text("cannot double it")
    page.keyboard.press("Enter")
    page.get_by_text("Stored fail for item 1.").wait_for()

    stale.keyboard.press("Enter")
    expect(stale.get_by_role("alert")).to_contain_text("not stored")
    expect(stale.get_by_role("status")).to_contain_text("You said fail.")
    expect(reason(stale)).to_have_value("Looks fine")
    assert said(server.project) == [("fail", "A promise")]
    tab.errors.clear()


def test_a_changed_rubric_is_shown_before_the_reason_is_typed_with_what_lapsed(server, tab):
    project = server.project
    waiting(project, "ab")
    page = start(tab, server)
    page.keyboard.type("pFine.\n")
    page.get_by_text("Item 2 of 2").wait_for()
    project.write("rulesets/s.yaml", {"criteria": {"lawful": LAWFUL | {"rubric": "Is polite."}}, "reviewers": ROSTER})
    page.keyboard.type("fRude")
    page.get_by_text("Is polite.").wait_for()
    expect(page.locator("#item")).to_contain_text("1 verdict of yours stopped counting")
    expect(reason(page)).to_have_value("Rude")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("changed after you began")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="your pass no longer counts").click()
    expect(page.locator("#item")).to_contain_text("It was pass. Fine.")
    assert said(project) == [("fail", "Rude"), ("pass", "Fine.")]


def test_a_ruling_that_leaves_a_conflict_open_says_so(server, tab):
    project = server.project
    waiting(project, "a", raters=2)
    label(project, "a", "pass")
    label(project, "a", "fail", reviewer="lawyer-2")
    page = start(tab, server, "chair", adjudicate=True)
    page.keyboard.type("x4pSales insists.\n")
    expect(page.get_by_role("status")).to_contain_text("The conflict keeps the item open")


def test_keys_typed_during_a_save_are_kept_but_store_nothing_unseen(server, tab):
    waiting(server.project, "ab")
    page = start(tab, server)
    held = []
    page.route(VERDICT_ROUTE, lambda route: held.append(route), times=1)
    page.keyboard.type("pFirst\nfSecond\n")
    page.get_by_text("Storing…").wait_for()
    held.pop().continue_()
    expect(page.get_by_role("alert")).to_contain_text("You typed ahead")
    expect(reason(page)).to_have_value("Second")
    assert said(server.project) == [("pass", "First")]


@pytest.fixture
def phone(chromium):
    with chromium.new_context(viewport={"width": 390, "height": 780}, has_touch=True, is_mobile=True) as context:
        yield Tab(context)


def test_a_phone_shows_progress_has_large_targets_and_a_way_out(server, phone):
    waiting(server.project, "ab")
    page = phone.open(server.address)
    held = []
    page.route("**/api/sittings", lambda route: held.append(route))
    page.get_by_label("Reviewer").fill("lawyer-1")
    page.get_by_role("button", name="Start the review").tap()
    expect(page.get_by_role("progressbar")).to_be_visible()
    held.pop().continue_()

    page.get_by_role("button", name="Fail").tap()
    page.get_by_text("Evidence, revision").tap()
    one_line = reason(page).bounding_box()["height"]
    reason(page).fill("It promises a refund that no source backs. " * 3)
    assert reason(page).bounding_box()["height"] > one_line * 1.5
    boxes = [one.bounding_box() for one in page.locator("button, summary, textarea, select, .tick").all()]
    assert min(round(box["height"]) for box in boxes if box) >= 44
    assert page.evaluate("() => document.documentElement.scrollWidth") == 390
    page.get_by_role("button", name="Store").tap()
    page.get_by_text("Item 2 of 2").wait_for()
    page.get_by_role("button", name="Leave").tap()
    page.get_by_role("link", name=RUN).wait_for()
    assert (len(records(server.project)), phone.errors) == (1, [])
