"""The HTML report in real Chromium. Each test also fails on a console error or an outside request."""

import json
import re

import pytest
from playwright.sync_api import expect

from browser import chromium, tab  # noqa: F401
from evalgate.report import html
from evalgate.report.build_view import load_report_view
from experts import LAWFUL, RUN, label, waiting
from harness import Project

# ruff: noqa: F811


SHOWN = """address => new Promise(done => {
    addEventListener("hashchange", () => done(document.getElementById("matches").textContent), {once: true});
    location.hash = address;
})"""
GREEN = """() => {
    const green = color => { const [r, g, b] = color.match(/[\\d.]+/g).map(Number); return g > r + 40 && g > b + 20; };
    const states = [...document.querySelectorAll(".state")];
    return states.filter(one => green(getComputedStyle(one).color)).map(one => one.className);
}"""


def written(project, run, baseline=None, audience=None):
    view = load_report_view(run, baseline=baseline, audience=audience, workspace=project.root)
    return project.write(f"../{run}-{audience}.html", html.render(view))


@pytest.fixture(scope="module")
def support(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("html") / "workspace")
    project.cli("init", "--example", "support")
    return project


@pytest.fixture(scope="module")
def example(support):
    return written(support, "support-v2", "support-v1")


def test_a_blocked_verdict_leads_to_the_source_of_a_case(tab, example):
    page = tab.open(example)
    expect(page.locator("h1")).to_contain_text("BLOCKED")
    page.locator("#verdict").locator("li", has_text="had a critical failure").get_by_role("link").click()
    expect(page.locator("#list a")).to_have_text(["banned-wording"])
    page.locator("#list a").click()
    sheet = page.get_by_role("dialog")
    expect(sheet.locator(".layers dt")).to_have_text(["Rules", "Judge", "Experts"])  # The example is simple.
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
    page.keyboard.type("-FIELD")
    page.get_by_label("Status", exact=True).select_option("MAJOR_WRONG")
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


@pytest.mark.parametrize("audience", [None, "aggregate", "vendor"])
def test_every_case_opens_for_an_audience_and_only_a_pass_is_green(tab, support, audience):
    tab.page.emulate_media(color_scheme="dark" if audience else "light")
    page = tab.open(written(support, "support-v2", "support-v1", audience))
    assert set(page.evaluate(GREEN)) == {"state PASS"}
    addresses = page.locator("#list a").evaluate_all("links => links.map(one => one.hash)")
    assert bool(addresses) == (audience != "aggregate")
    for address in addresses:
        page.evaluate(SHOWN, address)
        assert page.locator(".layers dt").count() == 3


def test_a_pass_says_what_it_tolerates_and_a_settled_review_waits_no_more(tab, project):
    waiting(project, "ab", criterion=LAWFUL | {"severity": "major"})
    ruleset = json.loads((project.root / "rulesets/s.yaml").read_bytes())
    project.write("rulesets/s.yaml", ruleset | {"gate": {"max_major_wrong": 0.5}})
    page = tab.open(written(project, RUN), "#case?id=a")
    expect(page.locator(".layers dd").nth(2)).to_contain_text("Not decided yet")
    label(project, "a", "pass")
    label(project, "b", "fail")
    written(project, RUN)
    page.reload()
    expect(page.locator(".layers .state").filter(has_text=re.compile("."))).to_have_text(["Pass"])
    expect(page.locator(".lead.PASS")).to_contain_text("1 case answered wrongly, which the team's rules allow")


def test_invalid_evidence_greys_out_the_rest_and_a_huge_answer_is_cut(tab, project):
    project.define(["huge", "lost"])
    project.write("../outputs.jsonl", [{"case": "huge", "output": "It is so. " * 3000}])
    project.cli("run", "s", "--name", "v1", "--outputs", "../outputs.jsonl", status=1)
    page = tab.open(written(project, "v1"), "#case?id=huge")
    expect(page.locator(".answer")).to_contain_text("(cut: 10000 more characters)")
    expect(page.locator("#sheet .notice")).to_have_text("Cut: 2800 more claims are not shown.")
    expect(page.locator("#conditions")).to_have_css("filter", "grayscale(1)")
    project.write("runs/v1/outputs.jsonl", "changed")
    written(project, "v1")
    page.reload()
    expect(page.locator(".lead.INVALID")).to_contain_text("outputs.jsonl")
    assert not page.evaluate(GREEN)


def test_print_unfolds_the_slices(tab, project):
    project.define([{"id": f"c{n}", "slices": {"topic": f"t{n}"}} for n in range(6)])
    project.run("v1", {f"c{n}": "major" if n == 5 else "Fine." for n in range(6)})
    page = tab.open(written(project, "v1"))
    shown = page.locator("#slices tbody th:visible")
    expect(shown).to_have_text(["topic t5", "topic t0", "topic t1", "topic t2"])
    page.emulate_media(media="print")
    expect(shown).to_have_count(6)
    expect(page.locator("nav")).to_be_hidden()
