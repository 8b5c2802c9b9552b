"""The HTML report in real Chromium. Each test also fails on a console error or an outside request."""

import pytest
from playwright.sync_api import expect

from browser import chromium, tab  # noqa: F401
from evalgate.report import html
from evalgate.workflows.reports.gathering import report_view
from harness import Project

# ruff: noqa: F811


def written(project, run, baseline=None):
    return project.write("../report.html", html.render(report_view(run, baseline=baseline, workspace=project.root)))


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("html") / "workspace")
    project.cli("init", "--example", "support")
    return written(project, "support-v2", "support-v1")


def test_a_blocked_verdict_leads_to_the_source_of_a_case(tab, example):
    page = tab.open(example)
    expect(page.locator("h1")).to_contain_text("BLOCKED")
    page.locator("#verdict").get_by_role("link", name="with a critical failure").click()
    expect(page.locator("#list a")).to_have_text(["banned-wording"])
    page.locator("#list a").click()
    sheet = page.get_by_role("dialog")
    expect(sheet.locator(".layers dt")).to_have_text(["Rules", "Judge", "Experts", "Outcomes"])
    expect(sheet.locator(".claim mark")).to_have_text("holds 0.6 litres")
    sheet.get_by_role("button", name="KETTLE").click()
    expect(sheet.locator(".source blockquote")).to_be_in_viewport()
    expect(sheet.locator(".source blockquote")).to_contain_text("folds to a height of 6 cm")
    page.go_back()
    expect(sheet).to_be_hidden()
    expect(page.locator("#list a")).to_have_text(["banned-wording"])


def test_the_keyboard_searches_and_walks_through_cases(tab, example):
    page = tab.open(example, "#case?id=refund-time")
    expect(page.locator(".diff del").last).to_contain_text("probably")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.keyboard.press("/")
    page.keyboard.type("FIELD")
    page.get_by_label("Terminal", exact=True).select_option("MAJOR_WRONG")
    page.reload()
    expect(page.locator("#list a")).to_have_text(["forbidden-field", "missing-field", "mistyped-field"])
    for key in ("j", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#sheet-title")).to_have_text("forbidden-field")
    for key in "jjjk":
        page.keyboard.press(key)
    expect(page.locator("#sheet-title")).to_have_text("missing-field")
    page.keyboard.press("Escape")
    expect(page.locator("#list a").first).to_be_focused()


def test_foreign_text_stays_text_and_fits_a_phone(tab, project):
    markup = "</script><!--<script>document.title='ran'</script><b id=made>退款</b>"
    case = "退款.1"
    ruleset = {"criteria": {"safe": {"severity": "critical", "checks": [{"text.regex": {"forbid": "<b.*"}}]}}}
    project.define([{"id": case, "input": markup, "slices": {"kind": markup}}], ruleset | {"not_measured": [markup]})
    project.run("v1", {case: f"{markup}\u202e{'x' * 300}"})
    tab.page.set_viewport_size({"width": 360, "height": 700})
    tab.page.emulate_media(color_scheme="dark")
    page = tab.open(written(project, "v1"))
    expect(page.locator("#verdict")).to_contain_text(markup)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_label("Search").fill("退款")
    page.locator("#list a").click()
    expect(page.locator(".answer")).to_contain_text(f"{markup}\\u202e")
    assert page.locator("#sheet").evaluate("sheet => sheet.scrollWidth") == 360
    assert (page.locator("#made").count(), page.title()) == (0, "BLOCKED: v1")
