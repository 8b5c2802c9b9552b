"""`gate --github` and `gate --summary`."""

import re
from urllib.parse import unquote

from hypothesis import given
from hypothesis import strategies as st

from evalgate.features.gate.github_annotations import Annotation, format_commands
from evalgate.shared.phrases import printable
from harness import GRADED, criterion, forbid
from merges import started

RULES = """\
criteria:
  safe:
    severity: critical
    checks: [{text.regex: {forbid: critical}}]
  cited:
    severity: major
    checks: [citation.expected]
gate:
  max_flaky: 0
  min_automation: 1
"""


def parsed(line):
    level, properties, message = re.fullmatch(r"::(\w+) (.*?)::(.*)", line).groups()
    pairs = (pair.partition("=") for pair in properties.split(","))
    return {"level": level, "message": unquote(message)} | {key: unquote(value) for key, _, value in pairs}


def on_github(project, *options, status, earlier=""):
    """The log, the commands that a runner would obey, and the summary."""
    summary = project.write("../summary.md", earlier)
    done = project.cli("gate", "--github", *options, status=status, env={"GITHUB_STEP_SUMMARY": str(summary)})
    log, obeyed = re.fullmatch(r"::stop-commands::(\w{32})\n(.*)^::\1::\n(.*)", done.out, re.S | re.M).groups()[1:]
    assert done.err == ""
    return log, [parsed(line) for line in obeyed.splitlines()], summary.read_text()


def release(project, outputs):
    project.run("v1", outputs)
    project.cli("release", "v1")


def test_annotations_stand_on_the_line_of_the_case_or_the_rule(project):
    project.write("cases/s/a, b.yaml", "cases:\n  - id: a\n    input: One\n\n  - id: 7\n    input: Two\n")
    project.write("rulesets/s.yaml", RULES)
    release(project, {"a": "fine", "7": "critical"})
    _, marks, summary = on_github(project, status=1, earlier="Earlier.")
    assert [(mark["level"], mark["file"], mark["line"], mark["title"]) for mark in marks] == [
        ("error", "cases/s/a, b.yaml", "5", "s: critical (fail): 7"),
        ("error", "rulesets/s.yaml", "10", "s: automation (fail)"),
        ("warning", "rulesets/s.yaml", "5", "s: coverage (not measured)"),
    ]
    assert summary.startswith("Earlier.\n# evalgate: BLOCKED")


def test_each_changed_rule_is_annotated_on_its_own_line(project):
    started(project)
    edited = {"right": criterion("info", forbid("major")), "safe": criterion("critical", forbid("other"))}
    lines = project.write("rulesets/s.yaml", {"criteria": GRADED["criteria"] | edited}).read_text().splitlines()
    _, marks, _ = on_github(project, "--base", "main", status=3)
    assert {mark["file"] for mark in marks} == {"rulesets/s.yaml"}
    assert [lines[int(mark["line"]) - 1].strip() for mark in marks] == ['"severity": "info",', '"forbid": "other"']
    assert marks[0]["message"].startswith("loosens: criteria.right.severity")


def test_past_the_limit_the_rest_is_counted_and_no_condition_is_crowded_out(project):
    project.define([f"c{n}" for n in range(30)])
    release(project, {f"c{n}": "critical" if n else "major" for n in range(30)})
    _, marks, _ = on_github(project, status=1)
    assert len(marks) == 10 and marks[1]["title"] == "s: major (fail): c0"
    assert marks[-1]["message"].startswith("21 more")


def test_an_answer_never_becomes_a_command(project):
    project.define("a", {"criteria": {"safe": criterion("critical", forbid("(?s)x.*"))}})
    release(project, {"a": "x\n::warning::said\r##[warning]said %0A"})
    log, [mark], _ = on_github(project, status=1)
    assert "::warning::said" in log and "::warning::said" in mark["message"] and mark["level"] == "error"


def test_bad_input_is_annotated_and_summarised(project):
    started(project)
    project.write("rulesets/s.yaml", "criteria: {}\n'##[warning]': 1\n")
    log, [mark], summary = on_github(project, status=2)
    assert "unknown key" in log and (mark["file"], mark["line"]) == ("rulesets/s.yaml", "2")
    assert summary.startswith("# evalgate: no verdict")


def test_a_summary_that_is_nearly_full_still_gets_the_verdict(project):
    started(project)
    _, marks, summary = on_github(project, status=0, earlier="x" * (2**20 - 200))
    assert len(summary.encode()) <= 2**20 and "# evalgate: PASS" in summary and not marks


def test_a_summary_goes_to_a_file_for_other_systems(project):
    started(project)
    assert project.json("gate", "--summary", "out/gate.md")["verdict"] == "PASS"
    assert (project.root / "out/gate.md").read_text().startswith("# evalgate: PASS")
    assert "inside runs/" in project.refused("gate", "--summary", "runs/gate.md")
    assert "cannot be used with a RUN" in project.refused("gate", "v1", "--summary", "gate.md")
    assert "--summary FILE" in project.refused("gate", "--github", env={"GITHUB_STEP_SUMMARY": ""})


TEXTS = st.lists(st.sampled_from(["%", "%0A", "\n", "\r", "\u2028", "::", ",", "=", "é", "line"]), min_size=1).map(
    "".join
)


@given(TEXTS, TEXTS, TEXTS)
def test_any_text_comes_back_from_one_line(title, message, file):
    [line] = "\n".join(format_commands([Annotation("error", title, message, file, 3)])).splitlines()
    texts = {"title": printable(title), "message": printable(message), "file": printable(file)}
    assert parsed(line) == {"level": "error", "line": "3"} | texts
