"""From `init` to a first `evalgate test`, with and without a judge."""

import pytest

from evalgate.shared.loading import load_current_ruleset
from evalgate.store.workspace import Workspace

JUDGE = ("--judge-model", "qwen3:8b #1", "--judge-url", "${JUDGE_URL}")


def test_the_starter_passes_as_it_stands_and_blocks_a_wrong_fact(project):
    assert project.json("init")["next"] == project.json("doctor")["next"] == ["evalgate test"]
    project.cli("test")
    project.cli("test", "--outputs", "answers/starter.jsonl")
    project.write("starter_bot.py", project.files()["starter_bot.py"].replace(b"17:00", b"19:00"))
    project.cli("test", status=1)


def test_a_system_that_is_described_already_gets_no_stand_in(project):
    project.write("system.yml", "command: cat")
    assert not {"system.yaml", "starter_bot.py"} & set(project.json("init")["files"])
    assert "system.yaml" not in project.json("init", "--from", project.write("s.csv", "question\nWhy?"))["files"]


@pytest.mark.parametrize(("suite", "options"), [("starter", ()), ("s", ("--from", "s.csv"))])
def test_a_judge_is_set_up_for_what_the_rules_cannot_decide(project, suite, options):
    project.write("s.csv", "question,answer\nWhere?,Lisbon\n")
    assert "set `api_key_env`" in project.cli("init", *options, *JUDGE).text
    ruleset = load_current_ruleset(Workspace(project.root.resolve()), suite)
    assert (ruleset.judge.model, ruleset.judge.base_url, ruleset.judge.provisional) == (JUDGE[1], JUDGE[3], True)
    assert ruleset.judged_criteria() == ["correct"]
    assert "To add a judge, write" in project.refused("init", *options, *JUDGE)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--judge-model", "m"], "go together"),
        (["--judge-model", "m", "--judge-url", "localhost:1"], "is not a URL"),
        (["--judge-model", "m", "--judge-url", "http://[bad"], "is not a URL"),
        (["--judge-model", "m", "--judge-url", "http://me:secret@localhost"], "--judge-url holds a login"),
        (["--judge-model", "m", "--judge-url", "http://localhost?api_key=secret"], "--judge-url holds a key"),
        (["--example", "support", *JUDGE], "comes with its own rules"),
    ],
)
def test_a_judge_that_cannot_be_set_up_writes_nothing(project, options, message):
    said = project.refused("init", *options)
    assert message in said and "secret" not in said
