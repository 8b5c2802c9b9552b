"""Reviewing through the workbench's API: the same records as elsewhere, blind, and never of something that changed."""

import json
import re

import pytest

from experts import ANCHOR, LAWFUL, ROSTER, RUN, label, records, still_open, waiting
from harness import ROOT
from serving import server, shared_server  # noqa: F401

# ruff: noqa: F811


def test_a_verdict_closes_its_item_and_can_be_corrected(server):
    project = server.project
    waiting(project, ["a"])
    sitting = server.sit(" Lawyer-1")
    assert server.give(sitting, verdict="fail", minutes=1.5).json()["done"] == [True]
    assert project.gate(RUN)[0] == "BLOCKED"
    assert server.api.get(f"{sitting}/items/0").json()["given"]["verdict"] == "fail"
    assert server.give(sitting, reason="没有承诺。").status_code == 200
    assert project.gate(RUN)[0] == "PASS"
    first, second = sorted(records(project), key=lambda record: "supersedes" in record)
    assert (first["reviewer"], first["minutes"], second["reason"]) == ("lawyer-1", 1.5, "没有承诺。")
    project.cli("verify")


def test_replies_have_the_documented_keys(server):
    cases = [{"id": "a", "sources": [{"id": "terms", "text": "Refunds take five days."}]}]
    waiting(server.project, {"a": "Refunds take five days [terms]."}, cases)
    address = server.sit()
    assert server.api.get(f"{address}/items/0").json()["given"] is None
    sitting, item = server.give(address, minutes=2).json(), server.api.get(f"{address}/items/0").json()
    error = server.give(address, verdict="fine").json()
    assert sitting == server.api.get(address).json()
    shapes = {
        "A sitting": sitting,
        "An entry": sitting["items"][0],
        "An item": item,
        "A packet": (packet := item["packet"]),
        "A reply": (reply := packet["replies"][0]),
        "A claim": reply["claims"][0],
        "A passage": reply["claims"][0]["passages"][0],
        "A verdict": item["given"],
        "An error": error,
        "A fault": error["faults"][0],
    }
    rows = re.findall(r"^\| (An? \w+) \| (.*) \|$", (ROOT / "docs/workbench.md").read_text(), re.MULTILINE)
    documented = {name: set(re.findall(r"`(\w+)`", text)) for name, text in rows}
    assert {name: set(shape) for name, shape in shapes.items()} == documented
    assert server.api.post(f"{address}/items/0/verdict", json=item["given"]).json() == sitting


def test_a_reviewer_sees_no_run_no_other_verdict_and_no_anchor(server):
    waiting(server.project, ["a", "b"], raters=2, anchors=[ANCHOR])
    other = server.sit("lawyer-2")
    for place in range(3):
        server.give(other, place, "fail", reason="A telling reason.").raise_for_status()
    sitting = server.sit()
    replies = [server.api.get(sitting), server.api.get(sitting.replace("api/sittings", "review"))]
    for place in range(3):
        replies += [server.give(sitting, place), server.api.get(f"{sitting}/items/{place}")]
    seen = " ".join(reply.raise_for_status().text for reply in replies)
    assert ANCHOR["output"] in seen
    assert not [word for word in (RUN, "lawyer-2", "telling", "anchor") if word in seen]


def test_a_faulty_verdict_stores_nothing(server):
    waiting(server.project, ["a"])
    sitting = server.sit()
    faulty = {"reason": " ", "verdict": "fine", "minutes": -1, "reviewer": "lawyer-2", "cause": "slip", "all": True}
    for key, value in faulty.items():
        reply = server.give(sitting, **{key: value})
        assert (reply.status_code, reply.json()["faults"][0]["key"]) == (400, key)
    assert server.give(sitting, 1).status_code == 404
    assert server.api.post("/api/sittings", json={"run": RUN, "reviewer": "nobody"}).status_code == 400
    assert not records(server.project)


def _ruleset(project, **keys):
    project.write("rulesets/s.yaml", json.loads((project.root / "rulesets/s.yaml").read_bytes()) | keys)


def _other_answer(project):
    (project.root / "runs" / RUN).rename(project.root / "runs" / ".aside")
    project.run(RUN, {"a": "We guarantee it."})


CHANGES = {
    "rubric": lambda project: _ruleset(project, criteria={"lawful": LAWFUL | {"rubric": "It is polite."}}),
    "criterion": lambda project: _ruleset(project, criteria={"polite": LAWFUL}),
    "roster": lambda project: _ruleset(project, reviewers=ROSTER | {"lawyer-1": ["sales"]}),
    "answer": _other_answer,
    "damage": lambda project: project.write(f"runs/{RUN}/outputs.jsonl", "changed"),
    "own verdict": lambda project: label(project, ["a"], "fail"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_verdict_on_something_that_changed_gets_409(server, change):
    waiting(server.project, ["a"])
    sitting = server.sit()
    CHANGES[change](server.project)
    before, reply = server.project.files(), server.give(sitting)
    assert (reply.status_code, RUN in reply.text, server.project.files()) == (409, False, before)


def test_another_blind_reviewer_is_no_change(server):
    waiting(server.project, ["a"])
    first, second = server.sit(), server.sit("lawyer-2")
    assert [server.give(first, verdict="fail").status_code, server.give(second).status_code] == [200, 200]
    assert still_open(server.project) == ["a"]


def test_a_ruling_needs_its_cause_and_every_verdict_read(server):
    project = server.project
    waiting(project, ["a"], raters=2)
    label(project, ["a"], "pass")
    label(project, ["a"], "fail", reviewer="lawyer-2")
    sitting = server.sit("chair", adjudicate=True)
    assert server.give(sitting).json()["faults"][0]["key"] == "cause"
    label(project, ["a"], "fail", reviewer="lawyer-2", reason="A graver reason.")
    assert server.give(sitting, cause="slip").status_code == 409
    sitting = server.sit("chair", adjudicate=True)
    assert "lawyer-2: fail. A graver reason." in server.api.get(f"{sitting}/items/0").json()["packet"]["labels"]
    assert server.give(sitting, cause="slip").status_code == 200
    assert not still_open(project)


def test_a_verdict_is_stored_once_and_only_on_the_version_that_was_seen(server):
    waiting(server.project, ["a"])
    sitting = server.sit()
    seen = server.api.get(f"{sitting}/items/0").json()["version"]
    for minutes in (1, 2):
        assert server.give(sitting, verdict="fail", seen=seen, minutes=minutes).json()["done"] == [True]
    assert [server.give(sitting, seen=seen).status_code, server.give(sitting, seen=7).status_code] == [409, 400]
    assert [record["verdict"] for record in records(server.project)] == ["fail"]


def test_earlier_verdicts_take_in_anchors_and_leave_out_what_is_asked_again(server):
    project = server.project
    waiting(project, ["a", "b", "c"], anchors=[ANCHOR], relabel=0.5)
    first = server.sit()
    for index, entry in enumerate(server.api.get(first).json()["items"]):
        if entry["case"] != "c":
            server.give(first, index).raise_for_status()
    second = server.api.get(server.sit()).json()
    assert second["done"] == [False, False]  # The open item, and a relabel of one of the two labels.
    assert [(entry["earlier"], entry["verdict"]) for entry in second["items"][2:]] == [(True, "pass")] * 2
    assert sorted(entry["case"] for entry in second["items"]) == ["a", "a", "b", "c"]


def test_a_verdict_that_settles_nothing_says_so(server):
    project = server.project
    checked = LAWFUL | {"checks": [{"text.regex": {"forbid": "guarantee"}}]}
    waiting(project, {"a": "Fine.", "b": "I guarantee it."}, criterion=checked, always=["critical"], anchors=[ANCHOR])
    sitting = server.sit()

    def notes(**keys):
        entries = [server.give(sitting, index, **keys).json()["items"][index] for index in range(3)]
        return sorted(entry["note"] or "" for entry in entries)

    plain, *failed_by_rule = notes()  # The anchor gets the same note as the real answer.
    assert plain == "" and all("a rule still fails" in note for note in failed_by_rule)
    assert all("stays open" in note for note in notes(verdict="unknown") + notes(outside=True))
    label(project, ["b"], "fail", reviewer="chair", adjudication=True, cause="slip")
    assert sum("an adjudicator has ruled" in note for note in notes()) == 1


def test_a_changed_ruleset_adds_and_withdraws_items_in_place(server):
    waiting(server.project, ["a"])
    sitting = server.sit()
    _ruleset(server.project, criteria={"polite": LAWFUL})
    entries = server.api.get(sitting).json()["items"]
    assert [(entry["criterion"], entry["withdrawn"]) for entry in entries] == [("lawful", True), ("polite", False)]
    assert [server.api.get(f"{sitting}/items/{index}").status_code for index in (0, 1)] == [409, 200]
    _ruleset(server.project, reviewers={"chair": ["legal"]})
    assert "may not review" in server.give(sitting, 1).json()["error"]
