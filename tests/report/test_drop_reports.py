"""What the reports and `show` say of a system whose answers vary, under `gate.max_drop`."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from browser import chromium, tab  # noqa: F401
from evalgate.features.gate.gate import decide_on_run, open_gate_options
from evalgate.features.gate.markdown_summary import render_summary
from evalgate.features.gate.views import ReleasesView
from evalgate.report import html, junit
from evalgate.report.build_view import build_report_view, load_report_view
from evalgate.report.html.figures import place_drop
from evalgate.report.markdown import report as markdown
from evalgate.report.shares import Audience
from evalgate.shared import json_output
from evalgate.shared.progress import no_progress
from evalgate.shared.trial_phrases import format_trial_numbers
from harness import GRADED, Project

# ruff: noqa: F811

STABLE = {f"c{n:02}": "+++" for n in range(40)}
RUNS = {
    "old": {"wobbly-a": "+++", "wobbly-b": "+-+", "broke-b": "+++"},
    "same": {"wobbly-a": "++-", "wobbly-b": "+++", "broke-b": "+++"},
    "worse": {"wobbly-a": "++-", "wobbly-b": "+++", "broke-b": "-" * 40},
}


@pytest.fixture(scope="module")
def noisy(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("drop") / "workspace")
    cases = [{"id": case, "tenant": "birch" if case.endswith("-b") else "acme"} for case in STABLE | RUNS["old"]]
    project.define(cases, GRADED | {"gate": {"max_drop": 0.1}})
    for name, results in RUNS.items():
        lines = [
            {"case": case, "trial": trial, "output": "fine" if sign == "+" else f"major {trial % 8}"}
            for case, signs in (STABLE | results).items()
            for trial, sign in enumerate(signs, 1)
        ]
        project.run(name, lines)
    return project


def view_of(project, run, audience=None):
    return load_report_view(run, baseline="old", audience=audience, workspace=project.root)


def test_no_report_calls_a_wobble_regressed_or_fixed(noisy):
    view = view_of(noisy, "same")
    assert (view.verdict, view.comparison.regressed, view.comparison.fixed) == ("PASS", ("wobbly-a",), ("wobbly-b",))
    page = html.render(view).decode()
    summary = render_summary(ReleasesView(view.verdict, {"s": view}, [])).decode()
    document = markdown.render(view).decode()
    for text in (page[page.index("<main>") : page.index("</main>")], summary, document, junit.render(view).decode()):
        assert "a drop over 10% is ruled out" in text and "; the limit is -10" in text
        assert "regressed" not in text and "fixed" not in text and "| major | 1 of" not in text
    for text in (summary, document):
        assert "| wobbly-a | varies | 3 of 3 ✓✓✓ | 2 of 3 ✓✓✗ |" in text


@pytest.mark.parametrize(("run", "failed"), [("same", []), ("worse", ["gate: drop", "broke-b"])])
def test_junit_fails_only_what_the_gate_blames(noisy, run, failed):
    root = ElementTree.fromstring(junit.render(view_of(noisy, run)))
    assert [test.get("name") for test in root.iterfind(".//testcase[failure]")] == failed
    skipped = root.find(".//testcase[@name='wobbly-a']/skipped")
    assert "right in 2 of 3 trials, and before in 3 of 3" in skipped.get("message")


@pytest.mark.parametrize(
    ("audience", "shown"),
    [("aggregate", []), ("tenant:acme", ["wobbly-a"]), ("vendor", ["case-1", "case-42"])],
)
def test_an_audience_gets_the_interval_and_only_its_own_cases(noisy, audience, shown):
    view = view_of(noisy, "worse", audience)
    assert view.drop.interval == view_of(noisy, "worse").drop.interval
    assert [case.case for case in view.drop.varying] == shown
    for render in (html.render, markdown.render, junit.render, json_output.render):
        assert b"broke-b" not in render(view) and b"wobbly-b" not in render(view)


def test_an_outsider_learns_the_name_of_no_other_run(noisy):
    with open_gate_options(noisy.root, base=None, staged=False, stage="release", at=None, progress=no_progress) as gate:
        view, result = decide_on_run(gate, "same", "old")
        drop = replace(view.drop, baseline="secret-1", further_runs=["secret-2"], more_trials="secret-3")
        filtered = build_report_view(replace(view, drop=drop), result, Audience.parse("tenant:acme"))
    assert b"secret" not in json_output.render(filtered)


@pytest.mark.parametrize(("limit", "interval"), [(0, (0, 0)), (0.03, (-1, 1)), (1, (-0.001, 0.002)), (0, (0.5, 0.9))])
def test_the_plot_has_room_for_any_interval(noisy, limit, interval):
    drop = replace(view_of(noisy, "same").drop, max_drop=limit, interval=interval, drop=sum(interval) / 2)
    *places, ticks = place_drop(drop)
    assert all(0 < float(place.removesuffix("%")) < 100 for place in places) and 2 <= len(ticks) <= 7


def test_the_page_draws_the_interval_and_the_trials_at_phone_width(noisy, tab):
    tab.page.set_viewport_size({"width": 360, "height": 800})
    page = tab.open(noisy.write("../worse.html", html.render(view_of(noisy, "worse"))))
    first = page.locator("#drop tbody tr").first
    expect(first).to_contain_text("broken")
    expect(first.locator(".after .wrong")).to_have_count(40)
    expect(page.locator("#drop svg")).to_contain_text("limit -10 points")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_forty_trials_fit_on_a_screen(noisy):
    done = noisy.cli("show", "worse", "broke-b")
    assert len(done.out.splitlines()) < 30
    assert "right in 0 of 40 trials" in done.text and "Answer in trials 1, 9, 17, 25, 33" in done.text
    assert "trials 1-40)" in done.text and "Left out: 30 more trials" in done.text


def test_trials_are_named_in_ranges():
    assert format_trial_numbers([7, 1, 2, 3]) == "trials 1-3, 7"
    assert format_trial_numbers(range(1, 40, 2)) == "trial 1 and 19 more"
