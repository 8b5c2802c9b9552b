"""A series of runs, with the system's change kept apart from the measurement's."""

from hypothesis import given, settings
from hypothesis import strategies as st

from evalgate.decision.case_status import CaseState
from evalgate.decision.failures.ablation import attribute_changes
from evalgate.decision.run_results import RunResults
from evalgate.model.verdict import CaseStatus
from harness import GRADED, criterion, forbid


def moves(project, *runs):
    steps = project.json("ablation", *runs)["steps"][1:]
    return [
        {
            f"{part} {way}": "".join(cases)
            for part, shift in step["moved"].items()
            for way, cases in shift.items()
            if cases
        }
        for step in steps
    ]


def test_each_move_is_put_down_to_what_made_it(project):
    strict = {"id": "c", "checks": [forbid("late")]}
    project.define(["s", "r", strict, "q", "x", "b"])
    project.run("one", {"s": "critical", "r": "major", "c": "late", "q": "critical", "x": "fine", "b": "fine"})
    lenient = {"criteria": {"safe": criterion("critical", forbid("critical"))}}
    project.define(["s", "r", "c", {"id": "q", "input": "An easier one?"}, "n", "b"], lenient)
    answers = {"s": "fine", "r": "major", "c": "late", "q": "fine", "n": "fine", "b": "critical"}
    project.run("two", answers)
    project.run("three", answers | {"b": "fine"})
    project.define("z", GRADED)
    assert moves(project, "one", "two", "three") == [
        {
            "system gained": "s",
            "system lost": "b",
            "ruleset gained": "r",
            "cases gained": "cq",
            "suite gained": "n",
            "suite lost": "x",
        },
        {"system gained": "b"},
    ]
    shown = project.cli("ablation", "one", "two", "three").text
    assert "+1 by the system, +3 by measurement" in shown
    assert "two 5 of 6 1 0 +3 cases, ruleset" in shown


def test_an_edited_source_is_measurement(project):
    for name, days in (("one", 14), ("two", 30)):
        ruleset = {"criteria": {"numbers": criterion("major", "number.grounded")}}
        project.define([{"id": "a", "sources": ["T"]}], ruleset, [{"id": "T", "text": f"Return it in {days} days."}])
        project.run(name, {"a": "Return it in 30 days [T]."})
    assert moves(project, "one", "two") == [{"cases gained": "a"}]


def test_an_override_is_no_fix(project):
    project.define("a")
    project.run("one", {"a": "major"})
    project.run("two", {"a": "major"})
    project.cli("review", "override", "two", "a", "right", "--reviewer", "o", "--reason", "r", "--until", "2999-01-01")
    assert moves(project, "one", "two") == [{}]


def test_an_answer_that_nobody_reviewed_gives_the_system_no_credit(project):
    project.define("a", {"criteria": {"x": {"severity": "major", "grader": "expert", "rubric": "Good."}}})
    project.run("one", {"a": "Old."})
    project.run("two", {"a": "New."})
    label = {"case": "a", "criterion": "x", "reviewer": "r", "verdict": "pass", "reason": "Good."}
    project.cli("review", "import", "two", project.write("../labels.jsonl", [label]))
    assert moves(project, "one", "two") == [{"undecided gained": "a"}]


def test_one_run_or_two_suites_are_refused(project):
    project.define("a")
    project.run("one", {"a": "fine"})
    project.write("cases/t.jsonl", [{"id": "a", "input": "Another?"}])
    project.write("rulesets/t.yaml", GRADED)
    project.cli("run", "t", "--name", "two", "--outputs", "../outputs.jsonl")
    assert "two runs or more" in project.refused("ablation", "one")
    assert "one suite" in project.refused("ablation", "one", "two")


BLANK = CaseState(*[None] * len(CaseState._fields))
STATES = st.builds(
    lambda end, waits: BLANK._replace(status=end, pending=waits and end is CaseStatus.INCOMPLETE),
    st.sampled_from(CaseStatus),
    st.booleans(),
)
IDS = st.sampled_from("abcd")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.dictionaries(IDS, st.tuples(STATES, STATES, STATES)), st.dictionaries(IDS, STATES), st.sets(IDS))
def test_the_parts_add_up_to_the_whole_difference(old, new, reasked):
    sides = [{case: states[n] for case, states in old.items()} for n in range(3)] + [new]
    found = attribute_changes(*(RunResults(None, side, None) for side in sides), reasked)
    before, after = (sum(state.status.correct for state in side.values()) for side in (sides[0], new))
    assert found.system.net + found.measurement + found.undecided.net == after - before
