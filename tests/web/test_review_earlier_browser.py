"""A reviewer's earlier verdict and their marks, in real Chromium."""

from playwright.sync_api import expect

from browser import chromium, tab  # noqa: F401
from experts import LAWFUL, RUN, label, records, waiting
from serving import server, shared_server  # noqa: F401

# ruff: noqa: F811

SELECT = """words => {
  const node = document.querySelector(".answer p.text").firstChild;
  const start = node.data.indexOf(words);
  getSelection().setBaseAndExtent(node, start, node, start + words.length);
}"""


def test_one_key_confirms_and_selected_words_are_marked(server, tab):
    project = server.project
    waiting(project, dict.fromkeys("ab", "It takes 5 days."), criterion=LAWFUL | {"severity": "major"})
    label(project, "ab", reason="As in the terms.")
    project.run("next", dict.fromkeys("ab", "It takes 7 days, as of <b>now</b>."))
    page = tab.open(server.address)
    page.get_by_label("Reviewer").fill("lawyer-1")
    page.get_by_role("button", name="Start the review").click()
    expect(page.locator("#earlier")).to_contain_text("You said pass: As in the terms.")
    expect(page.locator("#earlier .alert")).to_have_text(["5number", "7number"])
    page.keyboard.down("a")
    page.get_by_text("Stored pass for item 1.").wait_for()
    page.keyboard.down("a")  # The key is still held.
    page.keyboard.up("a")

    for words in ("takes", "7 days"):
        page.evaluate(SELECT, words)
        page.keyboard.press("m")
    page.get_by_role("button", name="Remove the mark on takes").click()
    page.keyboard.type("fa week\n")
    page.get_by_text("Stored fail for item 2.").wait_for()
    said = {(one["verdict"], one["reason"], *one.get("marks", ())) for one in records(project) if one["run"] != RUN}
    assert said == {("pass", "As in the terms."), ("fail", "a week", "7 days")}

    page.keyboard.press("b")
    expect(page.locator("#marked")).to_contain_text("7 days")
    page.keyboard.press("p")
    expect(page.locator("#marked")).not_to_contain_text("7 days")
