"""An agent from `init` to a blocked refund, and what `probe`, `validate` and a sheet do for one."""

import re
import shlex

from harness import ROOT, criterion

REFUND = {"name": "refund", "arguments": {"order": "A1", "amount": 5}}
ACTION_FAULTS = ["changed_argument", "dropped_call", "repeated_call", "changed_state"]


def missed_faults(project, run):
    """For each kind of fault in calls or state, whether the rules missed any."""
    faults = project.json("probe", run)["faults"]
    return {kind["kind"]: kind["wrong"] > 0 for kind in faults if kind["kind"] in ACTION_FAULTS}


def test_the_right_words_with_the_wrong_refund_are_blocked(project):
    project.git("init", "--quiet")
    project.git("config", "user.email", "engineer@example.com")
    first, accept, second = (shlex.split(line)[1:] for line in project.json("init", "--example", "agent")["next"])
    assert project.json("validate")["warnings"] == []
    project.cli(*first, "--name", "v1")
    project.cli(*accept)
    blocked = project.cli(*second, "--name", "v2", status=1).text
    assert "called `refund` with `amount` 205, but the case expects 25" in blocked
    assert [finding["check"] for found in project.findings("v2").values() for finding in found] == [
        "expect.calls",
        "expect.state",
    ]
    assert missed_faults(project, "v1") == dict.fromkeys(ACTION_FAULTS, False)


def test_probe_shows_that_nothing_checks_an_agents_actions(project):
    project.define("a")
    project.run("agent", [{"case": "a", "output": "It is done.", "tool_calls": [REFUND], "state": {"paid": True}}])
    project.run("bot", {"a": "It is done."})
    assert missed_faults(project, "agent") == dict.fromkeys(ACTION_FAULTS, True)
    assert missed_faults(project, "bot") == {}


def test_probe_leaves_alone_what_the_case_leaves_open(project):
    expected = {"name": "refund", "arguments": {"order": "A1", "note": "x"}, "ignore": "note"}
    rules = {"c": criterion("major", {"expect.calls": {"tools": "refund", "failed_when": "^Error"}})}
    project.define([{"id": case, "expect": {"calls": [expected]}} for case in "abcdef"], {"criteria": rules})
    made = {"name": "refund", "arguments": {"order": "A1", "note": "y"}}
    calls = [{"name": "search", "arguments": {"q": "x"}}, made | {"result": "Error"}, made]
    project.run("r", [{"case": case, "output": "It is done.", "tool_calls": calls} for case in "abcdef"])
    assert missed_faults(project, "r") == dict.fromkeys(ACTION_FAULTS[:3], False)


def test_expected_calls_and_state_that_nothing_checks_do_not_pass(project):
    cases = [
        {"id": "calls", "expect": {"calls": []}},
        {"id": "state", "expect": {"state": {"a": 1}}},
        {"id": "own", "expect": {"calls": [REFUND]}, "checks": [{"expect.calls": {"tools": "mail"}}]},
        {"id": "turn", "input": None, "turns": [{"input": "Hi.", "expect": {"calls": []}}]},
    ]
    project.define(cases)
    project.run("r", [{"case": case["id"], "output": "Done.", "tool_calls": [], "state": {"a": 1}} for case in cases])
    assert project.terminals("r") == {
        "calls": "INCOMPLETE",
        "state": "INCOMPLETE",
        "turn": "INCOMPLETE",
        "own": "ACCEPTABLE",
    }
    warned = project.cli("validate").text
    assert "nothing checks `expect.calls` of the case `calls`" in warned
    assert "nothing checks `expect.state` of the case `state`" in warned
    assert "the case `own` expects a call of `refund`, which is not compared" in warned


def test_a_sheet_with_calls_and_state_gets_the_checks_for_them(project):
    rows = [
        "Question,Expected calls,expect.state.Paid",
        "Hi,[],",
        'Pay,"verify, pay",TRUE',
        'Mail,"{""name"": ""mail""}",',
    ]
    project.write("s.csv", "\n".join(rows))
    assert "WARNING" not in project.cli("init", "--from", "s.csv").text
    project.write("bot.py", "def answer(case):\n    return {'output': 'Ok.', 'tool_calls': [], 'state': {'Paid': 0}}\n")
    project.cli("run", "s", "--name", "r", "--python", "bot.py:answer", "--envelope")
    checks = sorted([finding["check"] for finding in found] for found in project.findings("r").values())
    assert checks == [[], ["expect.calls"], ["expect.calls", "expect.calls", "expect.state"]]
    project.write("t.csv", "Question,Expected calls\nHi,none\n")
    assert "`[]` for none" in project.refused("init", "--from", "t.csv")


def test_the_manuals_samples_are_valid(project):
    cases, *rulesets = re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/agents.md").read_text(encoding="utf-8"))
    project.write("cases/s.yaml", cases)
    project.write("rulesets/s.yaml", rulesets[0] + rulesets[1].removeprefix("criteria:\n"))
    assert project.json("validate")["warnings"] == []


def test_probe_changes_a_conversation_in_place(project):
    turns = [{"input": "Refund A1.", "expect": {"calls": [REFUND], "state": {"paid": 5}}}, {"input": "How much?"}]
    rules = {"says": criterion("major", "expect.points"), "does": criterion("major", "expect.calls", "expect.state")}
    project.define([], {"criteria": rules})
    project.write("cases/s.jsonl", [{"id": "a", "turns": turns, "expect": {"points": ["5 dollars"]}}])
    messages = [
        {"role": "user", "content": "Refund A1."},
        {
            "role": "assistant",
            "content": [{"type": "tool_use", "id": "1", "name": "refund", "input": REFUND["arguments"]}],
        },
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "Ok."}]},
        {"role": "assistant", "content": "Done.", "state": {"paid": 5}},
        {"role": "user", "content": "How much?"},
        {"role": "assistant", "content": "I refunded 5 dollars."},
    ]
    project.run(
        "r",
        [
            {"case": "a", "messages": messages},
            {"case": "a", "trial": 2, "messages": messages, "output": "I refunded 5 dollars."},
        ],
    )
    view = project.json("probe", "r")
    caught = {kind["kind"]: list(kind["criteria"]) for kind in view["faults"] if kind["planted"] and not kind["wrong"]}
    assert (
        caught.items() >= {"changed_number": ["says"], "changed_argument": ["does"], "dropped_call": ["does"]}.items()
    )
    assert view["false_alarms"]["n"] == 0
