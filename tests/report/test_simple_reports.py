"""What the reports of a simple workspace leave out."""

import json
import re

from harness import GRADED

UNUSED_WORDS = re.compile(r"stage|outcome|in real work|escalat|automation", re.IGNORECASE)


def write_reports(project, *arguments):
    """Returns the text of the HTML report, the Markdown report and the release note."""
    texts = []
    for options in (["-o", "report.html"], ["-o", "report.md"], ["--note", "-o", "note.md"]):
        project.cli("report", *arguments, *options)
        texts.append((project.root / options[-1]).read_text())
    return texts


def test_a_simple_workspace_sees_none_of_it_and_json_keeps_all(project):
    ruleset = GRADED | {"answer": {"abstain_when": "no idea"}}
    project.define(["a", {"id": "b", "expect": {"disposition": "abstain"}}], ruleset)
    project.run("good", {"a": "fine", "b": "no idea"})
    project.run("bad", {"a": "major", "b": "fine"})
    project.run("lost", [{"case": case, "error": "HTTP 500"} for case in "ab"])
    for arguments in (["good"], ["bad", "--baseline", "good"], ["lost"], ["good", "--audience", "aggregate"]):
        assert [UNUSED_WORDS.findall(text) for text in write_reports(project, *arguments)] == [[], [], []], arguments
    assert "| Rightly declined | 1 | 0 |" in write_reports(project, "bad", "--baseline", "good")[1]
    assert "Rightly declined" not in write_reports(project, "bad")[1]

    project.cli("report", "good", "-o", "report.json")
    view = json.loads((project.root / "report.json").read_text())
    assert view["stage"] == "release" and "automation" in view["metrics"]
    assert {"automation", "outcomes"} <= {condition["id"] for condition in view["conditions"]}


def test_what_was_configured_asked_for_or_recorded_is_shown(project):
    project.define("a", GRADED | {"gate": {"min_automation": "50%"}})
    project.run("r", {"a": "fine"})
    for text in write_reports(project, "r"):
        assert {"stage", "in real work", "automation"} <= {word.lower() for word in UNUSED_WORDS.findall(text)}

    project.define("a")
    html, markdown, _ = write_reports(project, "r", "--stage", "merge")
    assert "--stage merge" in html and "--stage merge" in markdown

    event = {"document": "d", "answer": "a", "action": "critical", "at": "2026-07-01T09:00Z", "reviewer": "editor"}
    project.json("outcomes", "import", "r", project.write("../events.jsonl", [event | {"reason": "Synthetic"}]))
    for text in write_reports(project, "r"):
        assert "BLOCKED" in text and "outcomes" in text
