"""The changed answers, latency and cost in `compare`, and more than two runs."""

import json
import random

import pytest

import evalgate
from evalgate.features.queries.excerpts import cut_around_difference, split_at_change
from evalgate.store.runs import StoredRun
from harness import GRADED


def store(project, name, rows, *options):
    """Stores a run from the fields of each case's output."""
    project.run(name, [{"case": case, **fields} for case, fields in rows.items()], *options)


def answers_of(view):
    return {case["case"]: [one["answer"] for one in case["runs"]] for case in view["answers"]}


@pytest.fixture
def three(project):
    project.define("abcd")
    project.run("one", {"a": "fine", "b": "major", "c": "fine", "d": "same"})
    project.run("two", {"a": "fine", "b": "mended", "c": "fine too", "d": "same"})
    project.run("three", {"a": "critical", "b": "major", "c": "fine", "d": "same"})
    return project


def test_a_changed_answer_is_shown_even_if_its_status_stays(three):
    view = three.json("compare", "one", "two")
    assert (view["fixed"], view["changed"]) == (["b"], ["b", "c"])
    assert answers_of(view) == {"b": ["major", "mended"], "c": ["fine", "fine too"]}
    assert evalgate.compare("one", "two", workspace=three.root).changed == ("b", "c")
    shown = three.cli("compare", "one", "two").text
    assert "before major after mended" in shown
    assert "changed c still Acceptable before fine after fine too" in shown
    assert "latency" not in shown and "cost" not in shown


def test_each_further_run_is_compared_with_the_first(three):
    view = three.json("compare", "one", "two", "three")
    figures = [(run["correct"]["rate"]["n"], run["critical"], run["regressed"], run["fixed"]) for run in view["runs"]]
    assert figures == [(3, [], [], []), (4, [], [], ["b"]), (2, ["a"], ["a"], [])]
    assert view["runs"][2]["difference"] == three.json("compare", "one", "three")["difference"]
    assert view["changed"] == ["a", "b", "c"]
    assert [one["same_as"] for one in view["answers"][0]["runs"]] == [None, "one", None]
    shown = three.cli("compare", "one", "two", "three", status=1).text
    assert "three 2 of 4 cases (50%) 15% to 85% 1" in shown and "two Acceptable (the same as one)" in shown
    three.cli("compare", "one", "three", "two", status=1)
    assert "same answer" in three.cli("compare", "one", "one", "one", status=0).text


def test_a_lost_output_in_any_later_run_is_no_success(three):
    store(three, "broken", {"a": {"error": "HTTP 500"}, "b": {"output": ""}})
    shown = three.cli("compare", "one", "broken", "two", status=1).text
    assert "excluded" in shown and "(no answer)" in shown and "(an empty answer)" in shown


def test_latency_and_cost_that_were_not_recorded_are_never_zero(project):
    project.define("abc")
    timed = {"output": "fine", "cost": 0.25}
    store(project, "all", {case: timed | {"latency_ms": ms} for case, ms in zip("abc", (5, 200, 3000), strict=True)})
    some = {"a": timed | {"latency_ms": 40, "attempts": ["busy"]}, "b": {"output": "fine"}}
    store(project, "some", some | {"c": {"error": "refused", "latency_ms": 1}})
    project.run("none", dict.fromkeys("abc", "fine"))
    runs = project.json("compare", "all", "some", "none")["runs"]
    assert [run["latency_ms"] for run in runs] == [
        {"median": 200, "p95": 3000, "n": 3},
        {"median": 40, "p95": 40, "n": 1},
        None,
    ]
    assert [run["cost"] and (run["cost"]["amount"], run["cost"]["unrecorded"]) for run in runs] == [
        (0.75, 0),
        (0.25, 2),
        None,
    ]
    shown = project.cli("compare", "all", "some", "none", status=1).text
    assert "all 200 ms 3.00 s 0.75 0.25 some 40 ms 40 ms at least 0.25 0.25 none not recorded" in shown
    assert all(gap in shown for gap in ("1 answer with none", "2 outputs with none", "1 failed attempt"))
    assert "cost 0.75 → not recorded" in project.cli("compare", "all", "none").text


def test_the_worst_trial_is_compared_and_the_order_of_keys_is_no_change(project):
    project.define("abc")
    project.run("old", {"a": "fine", "b": {"x": 1, "y": 2}, "c": "two words"})
    second_trials = {"a": "major", "b": {"y": 2, "x": 1}, "c": "other"}
    rows = [{"case": case, "trial": 2, "output": output} for case, output in second_trials.items()]
    first_trials = {"a": "fine", "b": {"y": 2, "x": 1}, "c": "two\n\nwords"}
    project.run(
        "new", rows + [{"case": case, "output": output} for case, output in first_trials.items()], "--trials", 2
    )
    assert answers_of(project.json("compare", "old", "new")) == {
        "a": ["fine", "major"],
        "c": ["two words", "two\n\nwords"],
    }
    shown = project.cli("compare", "old", "new", status=1).text
    assert "only the spacing differs" in shown and "old has 1, new has 2" in shown


def test_runs_of_different_cases_say_so(project):
    project.define("ab")
    project.run("one", {"a": "fine", "b": "fine"})
    project.define([{"id": "b", "input": "Edited?"}, "c"])
    project.run("two", {"b": "other", "c": "fine"})
    project.run("three", {"b": "other", "c": "else"})
    view = project.json("compare", "one", "two", "three")
    assert answers_of(view) == {"b": ["fine", "other", "other"], "c": [None, "fine", "else"]}
    assert (view["answers"][0]["question"], view["answers"][0]["edited"]) == ("Edited?", True)
    shown = project.cli("compare", "one", "two", "three").text
    assert "Not every run has a, c" in shown and "edited between the runs: b" in shown and "not in this run" in shown


def test_many_long_answers_are_capped_with_the_worst_first(project):
    ids = [f"c{n:03}" for n in range(120)]
    start = "The same long start. " * 50
    project.define(ids)
    project.run("old", dict.fromkeys(ids, start + "Before."))
    project.run("new", dict.fromkeys(ids, start + "After.") | {"c118": "major", "c119": "critical"})
    view = project.json("compare", "old", "new", "-o", "out.md")
    assert (len(view["changed"]), len(view["answers"]), view["changed"][:2]) == (120, 100, ["c119", "c118"])
    before, after = answers_of(view)["c000"]
    assert len(before) <= 300 and before.startswith("…") and before.endswith("Before.") and after.endswith("After.")
    assert "Left out: 20 more cases" in (project.root / "out.md").read_text()
    for runs in (("old", "new"), ("old", "new", "new")):
        shown = project.cli("compare", *runs, status=1).out
        assert len(shown.splitlines()) < 110 and " more" in shown


def test_the_gate_reads_no_answers_for_its_comparison(three, monkeypatch):
    monkeypatch.delattr(StoredRun, "find_outputs")
    monkeypatch.delattr(StoredRun, "output_summaries")
    assert {"answers", "runs"}.isdisjoint(three.json("gate", "two", "--baseline", "one")["comparison"])


def test_files_hold_the_comparison_and_keep_the_exit_status(three):
    three.run("markup", {"a": "<b>major</b> | [x](y)", "b": "fine", "c": "fine", "d": "same"})
    assert "Wrote out.md" in three.cli("compare", "one", "two", "markup", "-o", "out.md", status=1).text
    markdown = (three.root / "out.md").read_text()
    assert "| Case | Question | one | two | markup |" in markdown
    assert r"MAJOR_WRONG: \<b\>major\</b\> \| \[x\](y) |" in markdown
    view = three.json("compare", "one", "two", "-o", "out.json")
    assert json.loads((three.root / "out.json").read_text()) == view | {"report": None}


def test_bad_input_is_refused_before_anything_is_written(three):
    assert ".html" in three.refused("compare", "one", "two", "-o", "out.pdf")
    assert "inside runs/" in three.refused("compare", "one", "two", "-o", "runs/out.html")
    assert "no run `four`" in three.refused("compare", "one", "two", "four", "-o", "out.html")
    three.write("cases/t.jsonl", [{"id": case, "input": "Another?"} for case in "abcd"])
    three.write("rulesets/t.yaml", GRADED)
    three.cli("run", "t", "--name", "other", "--outputs", "../outputs.jsonl")
    assert "one suite" in three.refused("compare", "one", "two", "other")


def test_excerpts_of_different_texts_differ_and_a_marked_text_stays_whole():
    draw = random.Random(9)
    for _ in range(500):
        original = "".join(draw.choices("ab 退", k=draw.randrange(200)))
        place = draw.randrange(len(original) + 1)
        text = original[:place] + "X" + original[place + draw.randrange(3) :]
        first, second = cut_around_difference([original, text], 40)
        assert first != second and max(len(first), len(second)) <= 40
        start, change, end = split_at_change(text, original)
        assert start + change + end == text and (not change or "X" in change)
    assert split_at_change("It takes 15 days.", "It takes 5 days.") == ("It takes ", "15", " days.")
    assert split_at_change("退款需要五个工作日。", "退款需要三个工作日。")[1] == "五"
