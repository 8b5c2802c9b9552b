"""What a new team is shown on its way from `init --from` through `test`, `review` and `accept`."""

import re

import pytest

SHEET = "id,question,answer\nrefund,How long is a refund?,5 working days\noffice,Where are you?,Lisbon\n"
ADVANCED_WORDS = re.compile(r"stage|outcome|escalat|handoff|automation", re.IGNORECASE)
BOT = """
import json, pathlib
def answer(case):
    return json.loads(pathlib.Path("facts.json").read_text())[case["id"]]
"""


@pytest.fixture
def team(project):
    project.write("faq.csv", SHEET)
    assert not ADVANCED_WORDS.search(project.cli("init", "--from", "faq.csv").text)
    project.write("bot.py", BOT)
    project.write("system.yaml", "python: bot.py:answer")
    return project


def test_a_system_that_answers_nothing_is_told_only_that(team):
    said = team.cli("test", "--retries", "0", status=1).text
    assert "Invalid evidence" in said and "Not measured" not in said and "critical check failed" not in said
    assert not ADVANCED_WORDS.search(said)


def test_a_simple_workspace_sees_nothing_that_it_does_not_use(team):
    team.write("facts.json", {"refund": "I cannot help with that.", "office": "We are in Oslo."})
    said = [team.cli("test", "--name", "r", status=1).text, team.cli("review").text]
    team.cli("review", "export", "r", "-o", "sheet.csv")
    said += [
        team.files()["sheet.csv"].decode(),
        team.cli("show", "r", "refund").text,
        team.refused("accept", "--reviewer", "lead"),
        team.cli("accept", "--reviewer", "lead", "--reason", "We moved.", status=3).text,
        team.cli("gate", status=3).text,
    ]
    assert [text for text in said if ADVANCED_WORDS.search(text)] == []


def test_an_accepted_run_with_an_undecided_case_leads_to_review(team):
    team.write("facts.json", {"refund": "I cannot help with that.", "office": "Lisbon."})
    team.cli("test", "--name", "r", status=3)
    assert "Next: evalgate review git add" in team.cli("accept", "--reviewer", "lead", status=3).text
    team.commit()
    assert "`evalgate review start r --reviewer NAME`" in team.cli("gate", "--base", "main", status=3).text


@pytest.mark.parametrize(
    ("header", "mapping"),
    [
        ("Text,Label,Team", "Text → input, Label → expect.label"),
        ("Text,Expected label,Category", "Text → input, Expected label → expect.label, Category → slices.category"),
        ("Text,Answer,Label", "Label → slices.label"),
        ("Question,Text,Category", "Question → input, Text → slices.text, Category → slices.category"),
    ],
)
def test_a_classifiers_sheet_is_recognised(project, header, mapping):
    project.write("tickets.csv", f"{header}\nI was charged twice.,billing,web\n")
    assert mapping in project.cli("init", "--from", "tickets.csv").text


@pytest.mark.parametrize("command", [("test",), ("run", "faq", "--name", "r", "--system", "system.yaml")])
def test_one_reason_for_every_failed_call_is_given_once(team, command):
    said = team.cli(*command, "--retries", "0", status=None).text
    assert said.count("FileNotFoundError") == 1 and "the same for refund" in said


@pytest.mark.parametrize("checks_citations", [False, True])
def test_reports_give_claim_support_only_where_sources_play_a_part(project, checks_citations):
    check = "citation.present" if checks_citations else {"text.length": {"max": 99}}
    project.define("a", {"criteria": {"c": {"severity": "major", "checks": [check]}}})
    project.run("r", {"a": "We are in Lisbon."})
    for name in ("r.md", "r.html"):
        project.cli("report", "r", "-o", name)
        assert (b"0 of 1 claim" in project.files()[name]) is checks_citations


@pytest.mark.parametrize(
    ("options", "line"),
    [((), 'watch: ["bot.py", "system.yaml"]'), (("--python", "app/other.py:answer"), 'watch: ["app/other.py"]')],
)
def test_accept_gives_the_watch_line_for_the_system_that_was_called(team, options, line):
    team.write("facts.json", {"refund": "5 working days", "office": "Lisbon"})
    team.write("app/other.py", BOT)
    team.cli("test", *options)
    assert f"in rulesets/faq.yaml, as in `{line}`" in team.cli("accept", "--reviewer", "lead").text
    team.write("rulesets/faq.yaml", team.files()["rulesets/faq.yaml"].decode() + line)
    team.cli("test", *options)
    assert "No file is watched" not in team.cli("accept", "--reviewer", "lead").text
