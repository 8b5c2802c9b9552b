"""Reports as Markdown and JSON."""

import json

import pytest
from markdown_it import MarkdownIt

from harness import criterion, forbid


def written(project, name, *options):
    project.cli("report", "r", "-o", name, *options)
    return (project.root / name).read_text(encoding="utf-8")


def structure(markdown):
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    return [token.type for block in blocks for token in (block, *(block.children or ())) if token.type != "text"]


def test_a_report_gives_the_gates_verdict_and_exits_0(project):
    project.define("ab")
    project.run("old", {"a": "fine", "b": "fine"})
    project.run("r", {"a": "fine", "b": "A major slip."})
    gate = project.json("gate", "r", "--baseline", "old")
    report = json.loads(written(project, "r.json", "--baseline", "old"))
    assert all(report[key] == gate[key] for key in ("verdict", "conditions", "terminals", "metrics"))
    markdown = written(project, "r.md", "--baseline", "old")
    assert markdown.startswith("# BLOCKED") and "A major slip." in markdown
    assert markdown == written(project, "again.md", "--baseline", "old")


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> <!-- ",
        "![x](https://example.com/a.png) [y](https://example.com) <https://example.com>",
        "a | b | c **d** _e_ ~~f~~ `g` \\",
        "x\n```\n# PASS\n````\n~~~\n- z\n",
        "x\r```\r# PASS \x1b[2J",
    ],
)
def test_a_models_text_adds_no_markup(project, text):
    project.define("ab", {"criteria": {"c": criterion("major", forbid("(?s)bad.*"))}})
    project.run("old", {"a": "fine", "b": "fine"})
    project.run("tame", [{"case": "a", "output": "bad x"}, {"case": "b", "error": "x"}])
    project.run("r", [{"case": "a", "output": f"bad {text}"}, {"case": "b", "error": text}])
    project.cli("report", "tame", "--baseline", "old", "-o", "tame.md")
    markdown = written(project, "r.md", "--baseline", "old")
    assert structure(markdown) == structure(project.files()["tame.md"].decode())
    assert "\x1b" not in markdown


def test_a_damaged_run_gets_a_report_that_says_so(project):
    project.define("a")
    project.run("r", {"a": "fine"})
    project.write("runs/r/outputs.jsonl", "")
    markdown = written(project, "r.md")
    assert markdown.startswith("# BLOCKED") and "INVALID" in markdown


@pytest.mark.parametrize("name", ["r.docx", "runs/r/run.json", "reviews/r/r.md"])
def test_an_unknown_format_or_a_place_among_the_evidence_is_refused(project, name):
    project.define("a")
    project.run("r", {"a": "fine"})
    assert project.refused("report", "r", "-o", name)
