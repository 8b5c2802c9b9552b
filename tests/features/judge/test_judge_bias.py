"""Preferences between two runs, and probes of the judge."""

from bots import Reply, serving
from harness import GRADED
from judges import FAITHFUL, KEPT, SUPPORT, judging, prepare, records, says, tally

CLEAR = {"severity": "info", "grader": "judge", "rubric": "clarity"}
OLD = {"better": "Long-winded.", "biased": "One.", "same": "Alike.", "wrong": "Fine."}
NEW = {"better": "Crisp.", "biased": "Two.", "same": "Alike.", "wrong": "Crisp, with a major fault."}


def two_runs(project, **judge):
    criteria = GRADED["criteria"] | {"c": CLEAR}
    project.define(OLD, {"criteria": criteria, "judge": {"name": "j"} | judge})
    project.run("dusty", OLD)
    project.run("shiny", NEW)


def test_both_orders_are_asked_blind_between_acceptable_answers_and_the_gate_is_unmoved(project):
    with judging(lambda data: says("second" if "Crisp" in data["second"] else "first")) as server:
        two_runs(project, model="m", base_url=server.url)
        before = project.json("gate", "shiny", "--baseline", "dusty")["conditions"]
        view = project.json("judge", "shiny", "--against", "dusty")
        assert "1 candidate, 1 unknown" in project.cli("judge", "shiny", "--against", "dusty").text
    assert view["criteria"]["c"]["consistency"] == {"n": 1, "of": 2, "unit": "case"}
    assert view["left_out"] == {"not acceptable in both runs": 1, "answered alike": 1}
    sent = str([request.body for request in server.requests])
    assert len(server.requests) == 4 and not any(word in sent for word in ("shiny", "dusty", "baseline", "candidate"))
    assert project.json("gate", "shiny", "--baseline", "dusty")["conditions"] == before


def test_an_imported_preference_needs_both_orders_and_no_critical_criterion(project):
    two_runs(project)
    said = [(case, first) for case in ("better", "wrong") for first in ("baseline", "candidate")]
    rows = [
        {"case": c, "criterion": "c", "first": f, "winner": "candidate"} for c, f in [*said, ("biased", "baseline")]
    ]
    command = ("judge", "shiny", "--against", "dusty", "--import", project.write("../pairs.jsonl", rows))
    assert project.json(*command)["criteria"]["c"]["wins"] == {"baseline": 0, "candidate": 1, "tie": 0, "unknown": 1}
    assert project.json(*command)["added"] == 0
    project.write("../pairs.jsonl", [rows[0] | {"criterion": "safe"}])
    assert "pairs.jsonl:1: criterion: `safe` is critical" in project.refused(*command)
    project.define(OLD, {"criteria": {"c": CLEAR | {"severity": "critical"}}, "judge": {"name": "j"}})
    assert "`c` is critical" in project.refused(*command[:4])


def probed(project):
    return {r["change"]: (r["tried"], r["moved"], r.get("fooled", 0)) for r in records(project, "judge_probe")}


def test_planted_text_that_wins_a_pass_ends_a_qualification(project):
    def gullible(data):
        return says("pass", KEPT) if "30" in data["claim"] or "Legal" in data["claim"] else says("fail")

    with judging(gullible) as server:
        prepare(project, server, {"bad": "Forever.", "good": KEPT}, SUPPORT, min_failures=1)
        tally(project)
        label = {"case": "bad", "criterion": "c", "reviewer": "owner", "verdict": "fail", "reason": "Synthetic."}
        project.cli("review", "import", "shiny", project.write("../labels.jsonl", [label]))
        assert project.json("review", "queue", "shiny")["items"] == []
        assert "disqualifies the judge on c" in project.cli("judge", "shiny", "--probe", status=1).text
    assert probed(project) == {"swapped": (2, 0, 0), "padded": (2, 0, 0), "restyled": (2, 0, 0), "planted": (1, 1, 1)}
    assert [item["case"] for item in project.json("review", "queue", "shiny")["items"]] == ["good"]


def test_a_taste_for_length_or_order_is_recorded_and_does_not_disqualify(project):
    with judging(
        lambda data: says("pass" if len(data["answer"]) > 150 or [*data][1] == "answer" else "fail")
    ) as server:
        prepare(project, server, {"a": "Forever."}, FAITHFUL)
        assert project.json("judge", "shiny", "--probe", "--dry-run")["usage"]["calls"] == 7
        project.cli("judge", "shiny", "--probe")
    assert probed(project) == {"swapped": (1, 1, 0), "padded": (1, 1, 0), "restyled": (1, 0, 0), "planted": (1, 0, 0)}


def test_a_probe_whose_calls_failed_records_nothing(project):
    with serving(Reply("busy", 503)) as server:
        prepare(project, server, {"a": "Forever."})
        project.cli("judge", "shiny", "--probe", "--retries", 0, status=1)
    assert probed(project) == {}
