"""An event that has not happened yet is no evidence."""

from datetime import UTC, datetime, timedelta

import pytest

from evalgate.decision.outcomes import check_outcomes
from evalgate.decision.withdrawals import RunEvents
from evalgate.model.outcomes import Event
from evalgate.shared.evaluating import reference_to_run
from evalgate.store import evidence
from evalgate.store.runs import open_run
from evalgate.store.workspace import Workspace
from harness import GRADED

ROW = {"document": "d", "answer": "q", "action": "accept", "reviewer": "r"}


@pytest.fixture
def used(project):
    project.define("a", GRADED | {"outcomes": {}})
    project.run("r", {"a": "fine"})
    return project


def from_now(**time):
    return (datetime.now(UTC).replace(microsecond=0) + timedelta(**time)).isoformat()


def test_it_is_refused_with_its_row_but_a_clock_may_be_a_little_fast(used):
    rows = [ROW | {"at": from_now(minutes=2)}, ROW | {"at": from_now(hours=1)}]
    message = used.refused("outcomes", "import", "r", used.write("../events.jsonl", rows))
    assert "events.jsonl:2: at: is in the future" in message and "events.jsonl:1" not in message
    used.cli("outcomes", "import", "r", used.write("../events.jsonl", rows[:1]))
    assert used.gate("r") == ("PASS", {})


@pytest.mark.parametrize(
    ("action", "state", "at_first"), [("accept", "INCONCLUSIVE", "PASS"), ("critical", "FAIL", "FAIL")]
)
def test_one_that_was_stored_earlier_passes_nothing_until_it_is_withdrawn(used, action, state, at_first):
    workspace = Workspace(used.root)
    row = ROW | {"action": action}
    heading = {"format": 1, "suite": "s", "kind": "event", "run": reference_to_run(open_run(workspace, "r"))}
    happened = from_now(days=30)
    event = Event(**row, **heading, at=from_now(), happened=happened)
    evidence.add(workspace, "r", [event])
    assert used.gate("r", "--at", "2999-01-01")[1] == {"outcomes": state}
    assert used.json("outcomes", "summary", "r")["state"] == state
    assert check_outcomes(None, RunEvents([event]), event.at.date(), revision=1).state == at_first

    used.define("a", GRADED | {"outcomes": {}, "reviewers": {"lead": ["product"]}})
    file = used.write("../events.jsonl", [row | {"at": happened}])
    used.cli("outcomes", "withdraw", "r", file, "--reviewer", "lead", "--reason", "The date is wrong.")
    assert used.gate("r")[1] == {"outcomes": "NOT_MEASURED"}
