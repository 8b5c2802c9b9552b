"""`evalgate init --from` a JSON Lines file."""

import json

import pytest

from evalgate.shared.loading import load_suite
from evalgate.store.workspace import Workspace


def init(project, rows):
    done = project.cli("init", "--from", project.write("s.jsonl", rows))
    return [json.loads(line) for line in load_suite(Workspace(project.root.resolve()), "s").cases.values()], done.text


def test_keys_are_read_like_columns(project):
    check = {"text.length": {"max": 9}}
    row = {"id": 7, "inputs": {"question": "How long?"}, "ground_truth": ["5 days", 5], "contexts": ["One.", "Two."]}
    row |= {"metadata": {"topic": "refunds", "email": "a@corp.test"}, "tags": ["a"], "note": None, "checks": [check]}
    [case], printed = init(project, [row | {"must_contain": ["5", "days"]}])
    assert case == {
        "id": "7",
        "input": "How long?",
        "expect": {"reference": '["5 days", "5"]'},
        "sources": [{"id": "context", "text": "One.\n\nTwo."}],
        "slices": {"topic": "refunds"},
        "meta": {"tags": ["a"]},
        "checks": [{"text.contains": {"all": ["5", "days"], "ignore_case": True}}, check],
    }
    assert "not grouped by a user's id: email" in printed


def test_a_logs_answers_are_no_references(project):
    [case], printed = init(project, [{"question": "How long?", "response": "9 days", "user_id": "u1", "timestamp": 5}])
    assert not case.keys() & {"expect", "slices"}
    assert "evalgate import traces" in printed
    assert "NOTHING CHECKS THE FACTS" in printed


def test_cases_stay_as_they_are(project):
    rows = [{"id": "a", "turns": [{"input": "Hi", "expect": {"reference": "Hello"}}]}]
    assert init(project, rows)[0] == rows


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "holds no question"), ('{"what": 1}', "import traces"), ('{"question": "Q"}\n{"q', "s.jsonl:2: not JSON")],
)
def test_refusals(project, content, message):
    assert message in project.refused("init", "--from", project.write("s.jsonl", content))


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_a_users_id_is_a_slice_only_if_its_name_asks_for_that(project, suffix):
    row = {"question": "How long?", "User ID": "u1", "session_id": "s1", "user_plan": "pro", "slices.client": "web"}
    content = [row] if suffix == "jsonl" else f"{','.join(row)}\n{','.join(row.values())}\n"
    text = project.cli("init", "--from", project.write(f"s.{suffix}", content)).text
    [line] = load_suite(Workspace(project.root.resolve()), "s").cases.values()
    assert json.loads(line)["slices"] == {"user_plan": "pro", "client": "web"}
    assert "not grouped by a user's id: User ID, session_id." in text
