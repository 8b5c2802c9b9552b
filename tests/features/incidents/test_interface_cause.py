"""What the user saw: from files and live systems to `show`, the reports, reviews and the root cause."""

import json

import pytest

import bots
from harness import criterion, forbid

RULES = {"criteria": {"right": criterion("major", forbid("wrong"), "output.rendered")}}
ANSWER = "Offline mode is planned."
SPOILT = "Offline mode is zqshown."


def line(case, output=ANSWER, rendered=SPOILT):
    return {"case": case, "output": output, "rendered": rendered}


def add(run, case, primary):
    options = "--primary", primary, "--owner", "web", "--due", "2999-01-01", "--reason", "It cuts words."
    return "cause", "add", run, case, *options


def test_a_failure_of_the_interface_alone_is_not_blamed_on_generation(project):
    project.define("abc", RULES)
    project.run("old", [line(case, "It is wrong.", "It is wrong.") for case in "abc"])
    project.cli(*add("old", "a", "generation"))
    project.run("r", [line("a"), line("b", f"{ANSWER} It is wrong."), line("c", rendered=ANSWER)])
    view = project.json("cause", "list", "r")
    assert [(c["primary"], c["cases"], c["due"], c["growth"]) for c in view["causes"]] == [
        ("interface", ["a"], None, 1)
    ]
    assert [failure["case"] for failure in view["unexplained"]] == ["b"]
    assert "nobody yet" in project.cli("cause", "list", "r").text
    assert "--primary interface" in project.refused(*add("r", "a", "generation"))
    project.cli(*add("r", "a", "interface"))
    assert [cause["owner"] for cause in project.json("cause", "list", "r")["causes"]] == ["web"]

    assert f"What the user saw {SPOILT}" in project.cli("show", "r", "a").text
    project.cli("incident", "open", "cut", "r", "a", "--owner", "web", "--reason", "A customer read it.")
    assert "dropped the qualifier" in project.cli("incident", "show", "cut").text
    assert project.json("verify")["ok"]


def test_a_review_does_not_carry_over_to_another_rendering(project):
    project.define("a", RULES)
    project.run("r", [line("a", rendered=None)])
    passed = {"case": "a", "criterion": "right", "reviewer": "r", "verdict": "pass", "reason": "I saw the page."}
    project.cli("review", "import", "r", project.write("../said.jsonl", [passed]))
    project.run("later", [line("a")])
    assert [project.json("show", run, "a")["terminal"] for run in ("r", "later")] == ["ACCEPTABLE", "MAJOR_WRONG"]
    assert not [review for review in project.json("show", "later", "a")["reviews"] if review["standing"] == "label"]


def test_a_rendering_is_reported_only_to_those_who_may_read_it(project):
    project.define([{"id": case, "input": "?", "tenant": f"zq{case[0]}{case[0]}"} for case in ("a", "a2", "b")], RULES)
    project.run("r", [line("a"), line("a2", rendered="Offline mode zqsecret of zqbb."), line("b", rendered="zqother")])

    def report(suffix, *options):
        project.cli("report", "r", "-o", f"../report.{suffix}", *options)
        text = (project.root.parent / f"report.{suffix}").read_text(encoding="utf-8")
        return [word for word in ("zqshown", "zqsecret", "zqother") if word in text]

    assert report("md") == report("html") == ["zqshown", "zqsecret", "zqother"]
    assert report("json", "--audience", "tenant:zqaa") == ["zqshown"]
    assert report("json", "--audience", "aggregate") == []


def events(*documents):
    body = "".join(f"data: {json.dumps(document)}\n\n" for document in documents)
    return bots.Reply(body.encode(), headers={"content-type": "text/event-stream"})


@pytest.mark.parametrize(
    "reply",
    [
        {"answer": ANSWER, "html": SPOILT},
        events({"answer": ANSWER, "html": SPOILT[:8]}, {"html": SPOILT[8:]}),
    ],
    ids=["whole", "streamed"],
)
def test_an_endpoint_reports_it_for_each_turn(project, reply):
    project.define(
        [{"id": "a", "input": "?"}, {"id": "b", "input": None, "turns": [{"input": "?"}, {"input": "Sure?"}]}], RULES
    )
    with bots.serving(reply) as server:
        bots.run(project, *bots.system(project, server, rendered="html"))
    assert {line["rendered"] for line in bots.outputs(project).values()} == {SPOILT}
    assert [finding["evidence"].get("turn") for finding in project.findings("r")["b"]] == [1, 2]
    assert project.json("show", "r", "b")["trials"][0]["rendered"] == f"{SPOILT}\n\n{SPOILT}"


def test_probe_gives_the_check_no_credit_for_faults_of_the_answer(project):
    project.define("a", {"criteria": {"shown": criterion("major", "output.rendered")}})
    answer = "Refunds take 30 days. They go to your card."
    project.run("r", [line("a", answer, f"<p>{answer}</p>")])
    view = project.json("probe", "r")
    assert not [fault["kind"] for fault in view["faults"] if "shown" in fault["criteria"]]
    assert view["idle"] == []


@pytest.mark.parametrize(("seen", "pasted"), [(SPOILT, True), (f"10:42 {ANSWER}", False)])
def test_no_layer_saw_an_incident_that_only_the_live_interface_spoilt(project, seen, pasted):
    project.define("a", RULES)
    project.run("r", [line("a", rendered=ANSWER)])
    file = project.write("../seen.yaml", {"rendered": seen})
    project.cli("incident", "open", "cut", "r", "a", "--file", file, "--owner", "web", "--reason", "It was read.")
    said = project.cli("incident", "show", "cut").text
    assert ("its case got another answer" in said, "dropped the qualifier" in said) == (pasted, pasted)


def test_a_fix_of_the_interface_is_not_taken_for_a_change_of_measurement(project):
    project.define("a", RULES)
    project.run("spoilt", [line("a")])
    project.define("ab", RULES)
    project.run("fixed", [line(case, rendered=ANSWER) for case in "ab"])
    assert project.json("trend")["suites"]["s"][1]["bridge"] is None
