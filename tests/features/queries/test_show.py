"""`runs` and `show`."""

import pytest


@pytest.fixture
def two_runs(project):
    sources = [{"id": "TERMS", "text": "Refunds are free.", "status": "draft"}, {"id": "OTHER", "text": "Unused."}]
    project.define([{"id": "refund", "input": "Is it free?", "sources": ["OTHER"]}, "lost"], sources=sources)
    project.run("v1", {"refund": "It is free [TERMS]. Ask us."})
    project.run("v2", {"refund": "It is free [TERMS]. A major change."}, "--synthetic")
    return project


def test_a_case_is_shown_whole(two_runs):
    shown = two_runs.cli("show", "v2", "refund", "--baseline", "v1").text
    assert shown.startswith("Wrong (major)")
    for part in ("Is it free?", "text.regex", "Refunds are free.", "draft", "- Ask us.", "+ A major change."):
        assert part in shown
    sources = two_runs.json("show", "v2", "refund")["sources"]
    assert {source["id"]: source["cited"] for source in sources} == {"TERMS": True, "OTHER": False}


def test_a_case_without_an_output_says_so(two_runs):
    assert "there is no output" in two_runs.cli("show", "v2", "lost", "--baseline", "v1").text


@pytest.mark.parametrize(
    "command, meant", [("show v2 refnd", "refund"), ("show v22 refund", "v2"), ("runs ss", "no suite `ss`")]
)
def test_a_misspelt_name_is_refused(two_runs, command, meant):
    assert meant in two_runs.refused(*command.split())


def test_runs_are_listed_with_their_origin_even_beside_a_damaged_one(two_runs):
    listed = two_runs.json("runs", "s")["runs"]
    assert [(run["name"], run["origin"]["kind"]) for run in listed] == [("v1", "captured"), ("v2", "synthetic")]
    two_runs.write("runs/v1/run.json", "{")
    assert all(name in two_runs.cli("runs").out for name in ("v1", "v2"))
