"""A form's way to an expert and back, in real Chromium at a phone's size. Any request or console error fails a test."""

import pytest
from playwright.sync_api import expect

from browser import Tab, chromium  # noqa: F401
from experts import LAWFUL, RUN, label, records, still_open, waiting

# ruff: noqa: F811

ANSWER = "退款需要五天。</script><img src=//example.com/x onerror=alert(1)>"
REASON = 'It says "五天".\nThat is\u2028a promise.'
NO_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError'); }})"


@pytest.fixture
def phone(chromium):
    with chromium.new_context(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True) as context:
        tab = Tab(context)
        yield tab
    assert (tab.errors, tab.outside) == ([], [])


def open_form(project, tab, *options):
    project.cli("review", "export", RUN, "-o", "form.html", *options)
    return tab.open(project.root / "form.html")


def tap(page, *names):
    for name in names:
        page.get_by_role("button", name=name).first.tap()


def give_name(page, name):
    page.get_by_label("Your name").fill(name)
    tap(page, "Start")


def save(page, project):
    tap(page, "Save file")
    with page.expect_download() as download:
        tap(page, "Save the file")
    path = project.root.parent / download.value.suggested_filename
    download.value.save_as(path)
    tap(page, "Back to the review")
    return path


def test_verdicts_survive_a_reload_and_come_back_through_import(project, phone):
    waiting(project, {"007": ANSWER, "b": ANSWER}, criterion=LAWFUL | {"severity": "major"})
    page = open_form(project, phone)
    give_name(page, "Lawyer-l")
    expect(page.locator("#item")).to_contain_text(ANSWER)
    assert page.evaluate("() => document.documentElement.scrollWidth") == 360
    tap(page, "Pass", "Store")
    expect(page.locator("#keeping")).to_contain_text("Not yet in a file to send: 1 verdict")

    tap(page, "Save file", "Change the reviewer")
    page.get_by_label("I am the same person").check()
    give_name(page, "lawyer-1")
    expect(page.locator("#place")).to_have_text("Item 2 of 2 · lawyer-1")
    assert project.json("review", "import", RUN, save(page, project))["added"] == 1

    tap(page, "Fail")
    page.get_by_label("Reason").fill(REASON)
    page.reload()
    expect(page.get_by_label("Reason")).to_have_value(REASON)
    tap(page, "Store")
    expect(page.locator("#keeping")).to_contain_text("One step is left")
    imported = project.json("review", "import", RUN, save(page, project))
    assert (imported["added"], imported["known"], still_open(project)) == (1, 1, [])
    assert {(record["verdict"], record.get("reason", "")) for record in records(project)} == {
        ("pass", ""),
        ("fail", REASON),
    }
    assert project.gate(RUN)[0] == "BLOCKED"

    tap(page, "Save file", "Change the reviewer")
    give_name(page, "lawyer-2")
    expect(page.locator("#place")).to_have_text("Item 1 of 2 · lawyer-2")


def test_a_browser_that_keeps_nothing_says_so_and_goes_on_from_the_saved_file(project, phone):
    waiting(project, "ab")
    phone.page.add_init_script(NO_STORAGE)
    page = open_form(project, phone, "--reviewer", "lawyer-1")
    expect(page.locator("#keeping")).to_contain_text("will not keep your progress")
    page.keyboard.type("pFine.\n")
    expect(page.locator("#place")).to_contain_text("Item 2 of 2")
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    warning.value.dismiss()
    saved = save(page, project)

    page.reload()
    expect(page.locator("#place")).to_contain_text("Item 1 of 2")
    tap(page, "Save file")
    others = project.write("../others.jsonl", saved.read_text().replace("lawyer-1", "lawyer-2"))
    for file, message in ((project.root / "form.html", "not a file of"), (others, "of lawyer-2"), (saved, "Loaded 1")):
        page.locator("#saved-file").set_input_files(file)
        expect(page.locator("#saving-result")).to_contain_text(message)
    assert page.locator("#verdict-lines").input_value() == saved.read_text()


def test_a_second_tab_cannot_silently_replace_a_ruling(project, phone):
    waiting(project, "a", raters=2)
    label(project, "a", "pass")
    label(project, "a", "fail", reviewer="lawyer-2")
    page = open_form(project, phone, "--reviewer", "chair", "--adjudicate")
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("#item")).to_contain_text("lawyer-2: fail")
    other.keyboard.type("5pA slip.")
    page.keyboard.type("2fThe rubric forbids it.\n")
    expect(page.locator("#note")).to_contain_text("Stored fail")
    other.wait_for_function("() => listAnswered().length === 1")
    other.keyboard.press("Enter")
    expect(other.get_by_role("alert")).to_contain_text("was not stored")

    project.cli("review", "import", RUN, save(other, project))
    assert [(record["verdict"], record["cause"]) for record in records(project) if "cause" in record] == [
        ("fail", "rubric")
    ]


def test_the_form_confirms_an_earlier_verdict_and_carries_marked_words(project, phone):
    waiting(project, dict.fromkeys("ab", "It takes 5 days."))
    label(project, "ab", reason="As in the terms.")
    project.run("next", dict.fromkeys("ab", "It takes 7 days."))
    project.cli("review", "export", "next", "-o", "form.html", "--reviewer", "lawyer-1")
    page = phone.open(project.root / "form.html")
    expect(page.locator("#earlier .alert")).to_have_text(["5number", "7number"])
    tap(page, "Still pass")
    expect(page.locator("#note")).to_contain_text("Stored pass")
    page.locator(".answer p.text").select_text()
    tap(page, "Mark words", "Fail")
    page.keyboard.type("A week.\n")

    project.cli("review", "import", "next", save(page, project))
    said = {(record["reason"], *record.get("marks", ())) for record in records(project) if record["run"] == "next"}
    assert said == {("As in the terms.",), ("A week.", "It takes 7 days.")}


def test_a_long_rubric_is_shown_once_and_then_leaves_room_for_the_answer(project, phone):
    waiting(project, "ab", criterion=LAWFUL | {"severity": "major", "rubric": "correct"})
    page = open_form(project, phone, "--reviewer", "lawyer-1")
    rubric = page.get_by_text("any one will do")
    expect(rubric).to_be_visible()
    tap(page, "Pass", "Store")
    expect(rubric).to_be_hidden()
    expect(page.locator(".answer .text")).to_be_in_viewport()
    page.get_by_text("Rubric, as before").tap()
    expect(rubric).to_be_visible()
