"""The HTML report's links, addresses and search, in real Chromium."""

import json
import re
import shlex
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from browser import chromium, tab  # noqa: F401
from evalgate.features.gate.gate import decide_on_run, open_gate_options
from evalgate.report import html
from evalgate.report.build_view import build_report_view, load_report_view
from evalgate.report.markdown import report as markdown
from evalgate.shared.progress import no_progress
from harness import Project

# ruff: noqa: F811

FOLLOW_EVERY_LINK = """async () => {
    const byId = id => document.getElementById(id);
    const changed = () => new Promise(done => addEventListener("hashchange", done, {once: true}));
    // Nothing has to be laid out for this, which saves most of the time.
    document.body.style.display = "none";
    const followed = [];
    const links = [...document.querySelectorAll("a[href^='#']:not(#cases a)")];
    const distinct = new Map(links.map(one => [one.closest("main > [id]")?.id + one.hash + one.textContent, one]));
    for (const link of distinct.values()) {
        const isCase = link.hash.startsWith("#case?");
        const arrival = isCase || link.hash === location.hash || changed();
        link.click();
        await arrival;
        followed.push({
            address: link.hash,
            text: link.textContent.trim(),
            section: link.closest("main > [id]")?.id,
            exists: Boolean(byId(link.hash.slice(1))),
            opened: byId("sheet").open ? byId("sheet-title").textContent : null,
            status: byId("matches")?.textContent,
            drawn: document.querySelectorAll("#list a").length,
        });
    }
    return followed;
}"""


def load_without_trend(project, run, baseline=None):
    """The trend has no links, and would grade the suite's other runs as well."""
    options = open_gate_options(project.root, base=None, staged=False, stage="release", at=None, progress=no_progress)
    with options as setting:
        return build_report_view(*decide_on_run(setting, run, baseline), with_trend=False)


def write_page(folder, view):
    path = folder / f"{view.run.name}.html"
    path.write_bytes(html.render(view))
    return path


def follow_every_link(tab, path):
    """Check that each link of a report opens what it says, and return the lists' sizes by section and link text."""
    sizes = {}
    for link in tab.open(path).evaluate(FOLLOW_EVERY_LINK):
        if link["address"].startswith("#case?"):
            assert link["opened"], link
            assert link["opened"] in link["text"], link
        elif link["address"].startswith("#cases?"):
            stated = int(re.search(r"\d+", link["text"])[0])
            listed = int(re.search(r"(\d+)(?: of \d+ cases?| cases?, the worst first)$", link["status"])[1])
            assert (listed, link["drawn"]) == (stated, min(stated, 50)), link
            sizes[link["section"], link["text"]] = listed
        else:
            assert link["exists"], link
    return sizes


@pytest.fixture(scope="module")
def rfp_v1(rfp_original):
    return load_without_trend(rfp_original, "rfp-v1")


@pytest.fixture(scope="module")
def support(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("links") / "workspace")
    project.cli("init", "--example", "support")
    return project


@pytest.fixture(scope="module")
def support_view(support):
    return load_report_view("support-v2", baseline="support-v1", workspace=support.root)


def test_every_link_of_the_examples_opens_what_it_counts(tab, tmp_path, rfp_original, rfp_v1, support, support_view):
    learn, agent = Project(tmp_path / "learn"), Project(tmp_path / "agent")
    learn.cli("init", "--example", "learn")
    first, _, second = (shlex.split(line)[1:] for line in agent.json("init", "--example", "agent")["next"])
    agent.cli(*first, "--name", "agent-v1")
    agent.cli(*second, "--name", "agent-v2", status=1)
    views = [
        rfp_v1,
        load_without_trend(rfp_original, "rfp-v2", "rfp-v1"),
        support_view,
        load_report_view("learn-v2", baseline="learn-v1", workspace=learn.root),
        load_report_view("learn-quiz-v2", baseline="learn-quiz-v1", workspace=learn.root),
        load_report_view("agent-v2", baseline="agent-v1", workspace=agent.root),
        # A vendor's report counts the whole run, and lists only some of its cases.
        load_report_view("support-v1", audience="vendor", workspace=support.root),
    ]
    sizes = {view.run.name: follow_every_link(tab, write_page(tmp_path, view)) for view in views}
    assert all(sizes.values())
    # Links were not simply taken away.
    assert {("claims", "11 more"), ("slices", "36"), ("slices", "40"), ("rules", "18")} <= sizes["rfp-v1"].keys()


def test_a_count_of_answers_links_to_its_cases_and_each_rate_to_its_own(tab, project, tmp_path):
    project.define("abc")
    answers = {"a": ["major", "major"], "b": ["Fine.", "major"], "c": ["Fine.", "Fine."]}
    rows = [{"case": case, "trial": n, "output": text} for case in answers for n, text in enumerate(answers[case], 1)]
    project.run("v1", rows, "--trials", "2")
    sizes = follow_every_link(tab, write_page(tmp_path, load_report_view("v1", workspace=project.root)))
    assert {("rules", "2 cases"), ("terminals", "1 of 3 cases"), ("terminals", "2 of 3 cases")} <= sizes.keys()


def test_the_judge_has_one_count(tab, tmp_path, rfp_v1):
    # Only the cases that the judge did not pass need to be whole.
    details = [one for one in rfp_v1.details if any(judgement.verdict != "pass" for judgement in one.judgements)]
    page = tab.open(write_page(tmp_path, replace(rfp_v1, details=details)), "#cases?criterion=faithful")
    expect(page.locator("#matches")).to_contain_text("18 of 480 cases, all failed by the judge")
    filtered = page.locator("#list a").all_text_contents()
    assert page.locator("#list li", has_text="Settled: faithful: the judge says fail").count() == 3
    expect(page.locator("#judge")).to_contain_text("462 passed, 18 failed, 0 unknown.")
    row = page.locator("#rules tr", has_text="faithful").first
    expect(row.locator("[data-unit=unknown]")).to_have_text("0")
    row.locator("[data-unit=failed] a").click()
    expect(page.locator("#matches")).to_contain_text("faithful/judge failed")
    expect(page.locator("#list a")).to_have_text(filtered)
    page.get_by_role("link", name="Show all", exact=True).click()
    page.locator("[name=criterion]").select_option("overall")
    expect(page.locator("#matches")).to_contain_text("The judge failed 30, and the other 8")
    assert "| faithful | judge | 480 | 0 | 0 | 18 |" in markdown.render(rfp_v1).decode()


def test_a_filter_chosen_right_after_a_link_builds_on_that_link(tab, tmp_path, rfp_v1):
    page = tab.open(write_page(tmp_path, replace(rfp_v1, details=[])), "#cases?q=backup")
    # Both steps happen in one script, so the browser has not yet told the page of the link's address.
    page.get_by_role("link", name="Show all", exact=True).evaluate(
        """link => {
            link.click();
            const criterion = document.querySelector("[name=criterion]");
            criterion.value = "overall";
            criterion.dispatchEvent(new Event("input", { bubbles: true }));
        }"""
    )
    assert page.evaluate("location.hash") == "#cases?criterion=overall"


def test_back_undoes_each_step_and_next_stays_in_its_list(tab, tmp_path, support_view):
    page = tab.open(write_page(tmp_path, support_view), "#rules")
    sheet, title, matches = page.locator("#sheet"), page.locator("#sheet-title"), page.locator("#matches")
    page.locator("[name=terminal]").select_option("MAJOR_WRONG")
    page.locator("[name=q]").press_sequentially("-field")
    for position in (0, 1):
        page.locator("#list a").nth(position).click()
        page.locator("#close").click()
        expect(sheet).to_be_hidden()
    page.locator("#list a").first.click()
    page.reload()
    page.set_viewport_size({"width": 390, "height": 300})
    assert sheet.evaluate("sheet => (sheet.scrollBy(0, 100), sheet.scrollTop)") > 0
    page.locator("#next").click()
    expect(title).to_have_text("missing-field")
    assert sheet.evaluate("sheet => sheet.scrollTop") == 0
    expect(page.locator("#place")).to_contain_text("2 of 3")
    page.keyboard.press("Escape")
    expect(sheet).to_be_hidden()
    page.go_back()
    expect(matches).to_have_text("Wrong (major): 10 of 20 cases")
    page.go_back()
    expect(matches).to_have_text("20 cases, the worst first")
    expect(page.locator("[name=terminal]")).to_have_value("")

    changed = list(dict.fromkeys(page.locator("#changes a[href^='#case?']").all_text_contents()))
    page.locator("#changes a[href^='#case?']").first.click()
    page.reload()
    for case in changed[1:]:
        page.locator("#next").click()
        expect(title).to_have_text(case)
    expect(page.locator("#next")).to_be_disabled()
    page.locator("#close").click()
    expect(page).to_have_url(re.compile("#rules$"))

    page.evaluate("location.hash = '#cases?terminal=ACCEPTABLE&q=banned-wording'")
    page.get_by_role("link", name="Show 1 case without them").click()
    expect(page.locator("#list a")).to_have_text(["banned-wording"])
    page.evaluate("location.hash = '#cases?set=Gone'")
    expect(page.locator("#list")).to_contain_text("This report has no such list.")


def test_search_reads_what_was_written_and_says_what_it_could_not(tab, project, tmp_path):
    project.define([{"id": f"c{n}", "input": {"topic": "tents"}, "slices": {"region": f"r{n}"}} for n in range(4)])
    answers = {
        "c0": json.dumps({"disposition": "answer", "text": 'Press "Save"\nin Zürich.', "draft": None}),
        "c1": 'The "text": field is prose here.',
        "c2": json.dumps({"text": "o" * 20_000 + "needle"}),
        "c3": "A needle.",
    }
    project.run("v1", answers)
    view = load_report_view("v1", workspace=project.root)
    page = tab.open(write_page(tmp_path, replace(view, details=[one for one in view.details if one.id != "c3"])))
    expected = {"text": ["c1"], '"save" ZÜRICH': ["c0"], "tents r2": ["c2"], "region=r1": ["c1"]}
    for query, cases in (expected | {word: [] for word in ("topic", "region", "null", "answer", "needle")}).items():
        page.locator("[name=q]").fill(query)
        assert page.locator("#list a").all_text_contents() == cases, query
    expect(page.locator("#unsearched")).to_contain_text("The answers of 1 case were not searched")
    expect(page.locator("#unsearched")).to_contain_text("Long texts are cut short in 1 case")
    page.locator("[name=q]").fill("")
    expect(page.locator("#unsearched")).to_be_hidden()
