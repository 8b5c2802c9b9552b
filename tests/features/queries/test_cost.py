"""What a run cost, and what was not recorded."""

import pytest

from harness import GRADED, criterion

JUDGED = {
    "judge": {"name": "j"},
    "criteria": GRADED["criteria"] | {"apt": criterion("warning", grader="judge", rubric="It is apt.")},
}


def prepare(project, costs, name="r", **more):
    project.define("abcd", JUDGED)
    answers = zip("abcd", ("fine", "fine", "major", "critical"), costs, strict=True)
    project.run(name, [{"case": case, "output": output, "cost": cost, **more} for case, output, cost in answers])


def review(project, **minutes):
    said = {"criterion": "right", "reviewer": "x@example.com", "verdict": "pass", "reason": "It is right."}
    lines = [said | {"case": case, "minutes": spent} for case, spent in minutes.items()]
    project.cli("review", "import", "r", project.write("../reviews.jsonl", lines))


def test_cost_for_each_correct_case_and_each_critical_caught(project):
    prepare(project, (0.5, 0.25, 0.25, 1))
    review(project, a=10, b=20)
    view = project.json("cost", "r", "--hourly-rate", 120)
    assert view["complete"]
    assert view["cost"] == view["per_critical"] == {"machine": 2, "expert_minutes": 30, "expert": 60, "total": 62}
    assert view["per_correct"] == {"machine": 1, "expert_minutes": 15, "expert": 30, "total": 31}
    assert project.json("cost", "r")["cost"] == {"machine": 2, "expert_minutes": 30, "expert": None, "total": None}


def test_what_was_not_recorded_is_not_zero(project):
    prepare(project, [None] * 4)
    review(project, a=None)
    view = project.json("cost", "r", "--hourly-rate", 120)
    assert (view["complete"], set(view["cost"].values())) == (False, {None})
    assert "machine not recorded; experts not recorded" in project.cli("cost", "r").text


def test_a_partial_record_is_a_lower_bound(project):
    prepare(project, (0.00002, None, 0, None))
    verdicts = project.write("../verdicts.jsonl", [{"case": "a", "criterion": "apt", "verdict": "pass"}])
    project.cli("judge", "r", "--import", verdicts)
    said = project.cli("cost", "r").text
    assert "outputs 0.00002 for 2 outputs; not recorded for 2 outputs judge not recorded for 1 judgement" in said
    assert "per correct case (2) machine at least 0.00001;" in said


def test_retries_leave_the_cost_incomplete(project):
    prepare(project, [1] * 4, attempts=["timed out"])
    assert [project.json("cost", "r")[key] for key in ("retried", "complete")] == [4, False]


def test_a_review_that_carries_over_is_paid_for_once(project):
    prepare(project, [1] * 4)
    review(project, a=10)
    prepare(project, [1] * 4, "next")
    assert [project.json("cost", run)["cost"]["expert_minutes"] for run in ("r", "next")] == [10, 0]


def test_there_is_no_cost_for_each_of_nothing(project):
    project.define("a")
    project.run("r", [{"case": "a", "output": "major", "cost": 1}])
    assert [project.json("cost", "r")[key] for key in ("per_correct", "per_critical")] == [None, None]


@pytest.mark.parametrize("rate", ["-1", "nan", "inf"])
def test_an_impossible_hourly_rate_is_refused(project, rate):
    prepare(project, [1] * 4)
    assert "--hourly-rate" in project.refused("cost", "r", f"--hourly-rate={rate}")
