"""The first screen of the HTML and Markdown reports, and their list of changes."""

import re

from evalgate.report import html
from evalgate.report.build_view import load_report_view
from evalgate.report.markdown import report as markdown
from experts import LAWFUL, RUN, label, waiting


def first_screens(project, run, **options):
    view = load_report_view(run, workspace=project.root, **options)
    header = re.search("<header.*</header>", html.render(view).decode(), re.DOTALL)[0]
    return [re.sub("<[^>]*>", "", header), markdown.render(view).decode().partition("## Conditions")[0]]


def test_there_is_one_verdict_and_it_says_whether_to_ship(project):
    waiting(project, "a", criterion=LAWFUL | {"severity": "critical"})
    for text in first_screens(project, RUN):
        assert re.search("NEEDS REVIEW.*must wait.*What it waits for.*nobody measured.*Open item:", text, re.DOTALL)
    for text in first_screens(project, RUN, audience="aggregate"):
        assert "It is not yet settled that people have read every answer" in text
    label(project, "a", "fail")
    for text in first_screens(project, RUN):
        assert re.search("must not ship.*review is part of the reason.*Why not.*critical check failed", text, re.DOTALL)
        assert not re.search("valid|PASS|REVIEW|_WRONG", text)


def test_a_pass_for_a_merge_is_no_leave_to_ship(project):
    project.define(["a"])
    project.run("v1", {"a": "Fine."})
    for text in first_screens(project, "v1", stage="merge"):
        assert "may be merged. Whether it may ship is a separate decision." in text
        assert "as good as those of an earlier version: there is no baseline" in text
    page = html.render(load_report_view("v1", workspace=project.root)).decode()
    assert re.findall('<section id="(.*?)"', page) == ["terminals", "conditions", "rules", "note", "cases", "origin"]


def test_many_regressions_hide_no_fix_and_an_audience_gets_the_right_reason(project):
    cases = [f"c{number}" for number in range(203)]
    project.define([*cases, "repaired"])
    project.run("v1", dict.fromkeys(cases, "Fine.") | {"repaired": "major"})
    project.run("v2", dict.fromkeys(cases, "major") | {"repaired": "Fine."})
    view = load_report_view("v2", baseline="v1", workspace=project.root)
    changes = re.search('<section id="changes".*?</section>', html.render(view).decode(), re.DOTALL)[0]
    assert re.search("188 more regressed.*>3 cases</a>.*<h3>Fixed</h3>.*>repaired<", changes, re.DOTALL)
    assert "| repaired | fixed | Wrong (major) | Acceptable |" in markdown.render(view).decode()
    for text in first_screens(project, "v2", baseline="v1", audience="aggregate"):
        assert "It fails the requirement that the answers are as good as" in text


def test_a_pass_on_made_up_answers_says_so_in_its_headline_and_a_part_of_a_suite_is_named(project):
    project.define("ab")
    project.run("made-up", {"a": "Fine.", "b": "Fine."}, "--synthetic")
    for text in first_screens(project, "made-up"):
        assert "may ship as far as these answers show, but they are made up." in text
    project.run("part", {"a": "Fine."}, "--case", "a")
    for text in first_screens(project, "part"):
        assert "All 2 cases must be tested, and this run has only 1." in text
