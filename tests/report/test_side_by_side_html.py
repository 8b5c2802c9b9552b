"""The page that `compare -o FILE.html` writes."""

from playwright.sync_api import expect

from browser import chromium, tab  # noqa: F401
from evalgate.report.html import side_by_side

# ruff: noqa: F811

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script></p></article> critical " + "w" * 300


def test_answers_stand_in_columns_as_text_and_fit_a_phone(tab, project):
    project.define([{"id": "<i>a</i>", "input": "<h1>Why?</h1>"}, "b", "c"])
    project.run("one", {"<i>a</i>": "fine", "b": "It takes 5 days.", "c": "same"})
    project.run("two", {"<i>a</i>": MARKUP, "b": "It takes 15 days.", "c": "same"})
    project.run("three", [{"case": "b", "output": "It takes 5 days.", "latency_ms": 20, "cost": 0}])
    project.cli("compare", "one", "two", "three", "-o", "runs.html", status=1)
    page = tab.open(project.root / "runs.html")
    expect(page.locator("#runs h2")).to_have_text(["one baseline", "two", "three"])
    expect(page.locator("#runs > div").first).to_contain_text("not recorded")
    first = page.locator("article").first
    expect(first.locator(".answer")).to_have_text(["fine", MARKUP])
    expect(page.locator("script, img, i, article h1")).to_have_count(0)
    expect(page.locator("mark")).to_have_text("15")
    assert len({column.bounding_box()["y"] for column in first.locator(".sides > div").all()}) == 1
    page.set_viewport_size({"width": 360, "height": 700})
    assert len({column.bounding_box()["x"] for column in first.locator(".sides > div").all()}) == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_large_comparison_keeps_the_worst_cases_and_counts_the_rest(project, monkeypatch):
    monkeypatch.setattr(side_by_side, "_MAX_CASES_BYTES", 50_000)
    ids = [f"c{n:02}" for n in range(30)]
    project.define([*ids, "same"])
    project.run("old", dict.fromkeys(ids, "<" * 5000) | {"same": "fine"})
    project.run("new", dict.fromkeys(ids, ">" * 5000) | {"same": "fine", "c29": "critical"})
    project.cli("compare", "old", "new", "-o", "runs.html", status=1)
    page = (project.root / "runs.html").read_text()
    shown = page.count("<article")
    assert len(page) < 65_000 and "<h3>c29</h3>" in page
    assert f"leaves out {31 - shown} cases. The runs differ in {30 - shown} of those." in page


def test_cases_without_a_difference_are_folded_away_unless_there_are_no_others(project):
    project.define("ab")
    project.run("old", {"a": "fine", "b": "fine"})
    project.run("new", {"a": "fine", "b": "other"})
    for candidate, folded in (("new", 1), ("old", 0)):
        project.cli("compare", "old", candidate, "-o", "runs.html")
        page = (project.root / "runs.html").read_text()
        assert "No difference" in page and page.count('<details class="cases">') == folded
