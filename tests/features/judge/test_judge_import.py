"""Verdicts from a judge that ran elsewhere."""

import pytest

from harness import GRADED
from judges import FAITHFUL, KEPT, define, prepare, records, tally


def lines(project, *rows):
    return "--import", project.write("../verdicts.jsonl", [{"case": "a", "criterion": "c"} | row for row in rows])


def test_importing_twice_changes_nothing_and_a_conflict_is_unknown(project):
    prepare(project, None, {"a": KEPT})
    assert tally(project, *lines(project, {"verdict": "Fail"})) == {"fail": 1}
    before = project.files()
    assert project.json("judge", "shiny", *lines(project, {"verdict": "fail"}))["added"] == 0
    assert tally(project, *lines(project, {"verdict": "pass"}), "--dry-run") == {"unknown": 1}
    assert project.files() == before
    assert tally(project, *lines(project, {"verdict": "pass"})) == {"unknown": 1}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"verdict": "good"}, "verdict"),
        ({"verdict": None}, "verdict: is missing"),
        ({"verdict": "pass", "case": "z"}, "case: the run has no case"),
        ({"verdict": "pass", "criterion": "output"}, "criterion: `output` is not for a judge"),
    ],
)
def test_one_faulty_line_refuses_the_file(project, row, message):
    prepare(project, None, {"a": KEPT})
    assert f"verdicts.jsonl:2: {message}" in project.refused(
        "judge", "shiny", *lines(project, {"verdict": "pass"}, row)
    )


def test_an_imported_verdict_has_its_traits_and_its_passage_is_checked(project):
    cases = [{"id": "a", "language": "en", "sources": ["PB"], "expect": {"disposition": "abstain"}}, {"id": "b"}]
    ruleset = {"answer": {"abstain_when": "not know"}, "criteria": {"c": FAITHFUL}, "judge": {"name": "j"}}
    project.define(cases, ruleset, [{"id": "PB", "text": KEPT}])
    project.run("shiny", {"a": "I do not know.", "b": "Words. " * 200})
    tally(project, *lines(project, *({"case": case, "verdict": "pass", "passage": KEPT} for case in "ab")))
    assert [(r["verdict"], r.get("boundary"), r["traits"]) for r in records(project)] == [
        ("pass", True, {"language": "en", "length": "short", "source_type": "registry"}),
        ("unknown", None, {"length": "long", "source_type": "none"}),
    ]


def test_what_is_missing_from_the_ruleset_is_named(project):
    prepare(project, None, {"a": KEPT})
    assert "needs `model` and `base_url`" in project.refused("judge", "shiny")
    define(project, None, "a", backend="local")
    assert "only checks that sources support" in project.refused("judge", "shiny")
    project.define("a", {"criteria": {"c": FAITHFUL}})
    assert "names no judge" in project.refused("judge", "shiny")
    project.define("a", GRADED)
    assert "is for a judge" in project.refused("judge", "shiny")
