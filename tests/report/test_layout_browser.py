"""Markdown and JSON answers, a phone's width and printing, in real Chromium. Any request fails a test."""

from playwright.sync_api import expect

from browser import chromium, tab  # noqa: F401
from experts import LAWFUL, RUN, waiting

# ruff: noqa: F811

MARKDOWN = """## Refunds
It takes **five** days. See [the terms](https://example.com/terms). ![a chart](https://example.com/chart.png)

| Plan | Days |
|---|--:|
| Basic | 5 |

<img src=https://example.com/x id=made><!-- never for sale items -->

```python
refund(order)
```"""
JSON = r'{"count": "5", "id": 12345678901234567890, "note": "one\nsays \"\u9000\u6b3e\"", "steps": ["**Stop**", {}]}'
LONG_ID = "refund_" * 14
HIDDEN_TEXT = """() => [...document.querySelectorAll("main :is(td, tbody th, td *, tbody th *)")]
    .filter(one => one.textContent.trim() && getComputedStyle(one).display === "none").map(one => one.textContent)"""
SELECT_PARAGRAPH = """() => {
    const [start, , end] = document.querySelector(".markdown strong").parentNode.childNodes;
    getSelection().setBaseAndExtent(start, 3, end, 5);
}"""


def expect_markdown(answer):
    expect(answer.locator("td")).to_have_text(["Basic", "5"])
    expect(answer.locator(".markdown pre")).to_have_text("refund(order)")
    shown = answer.locator(".markdown").inner_text()
    for words in (
        "the terms (https://example.com/terms)",
        "a chart (https://",
        "made><!-- never for sale items -->",
    ):
        assert words in shown
    assert answer.locator("a, img").count() == 0
    answer.get_by_text("Raw answer").click()
    assert answer.locator(".raw-answer pre").inner_text() == MARKDOWN


def test_a_report_lays_answers_out_fits_a_phone_and_names_itself_on_paper(project, tab):
    answers = {LONG_ID: MARKDOWN, "json": JSON, "long": "**Go** on.\n\n" * 400}
    cases = [{"id": case, "input": "When is it paid?"} for case in answers]
    waiting(project, answers, cases)
    project.cli("report", RUN, "-o", "report.html", status=None)
    tab.page.set_viewport_size({"width": 390, "height": 800})
    page = tab.open(project.root / "report.html", f"#case?id={LONG_ID}")
    expect_markdown(page.locator(".answer"))
    assert page.locator("#sheet").evaluate("sheet => sheet.scrollWidth") == 390

    page.evaluate("location.hash = '#case?id=json'")
    values = ['"5"', "12345678901234567890", 'one\nsays "退款"', "Stop{}"]
    expect(page.locator(".json dd")).to_have_text(values)
    page.evaluate("location.hash = '#case?id=long'")
    expect(page.locator(".answer strong")).to_have_count(400)
    expect(page.locator(".answer strong").last).to_be_hidden()

    page.evaluate("location.hash = '#cases?q=refund_'")
    line = page.locator("#list .line").first
    expect(line).to_contain_text(f"{LONG_ID} pending When is it paid?")
    assert line.evaluate("line => line.scrollWidth <= line.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.evaluate(HIDDEN_TEXT) == []
    heading = page.locator("#rules td").first.evaluate("cell => getComputedStyle(cell, '::before').content")
    assert heading == '"Check: "'

    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("#printed")).to_be_visible()
    for words in (f"NEEDS REVIEW: {RUN}", "refund_", "1 of 3 cases"):
        expect(page.locator("#printed")).to_contain_text(words)


def test_a_reviewer_sees_all_that_an_answer_says_and_can_mark_it(project, tab):
    waiting(project, {"a": MARKDOWN}, criterion=LAWFUL | {"severity": "major"})
    project.cli("review", "export", RUN, "-o", "form.html", "--reviewer", "lawyer-1")
    page = tab.open(project.root / "form.html")
    expect_markdown(page.locator(".answer"))
    page.evaluate(SELECT_PARAGRAPH)
    page.get_by_role("button", name="Mark words").click()
    expect(page.locator("#marked mark")).to_have_text("takes five days")
