"""Whatever would change a verdict, other than a better system, needs a sign-off. The repositories are real."""

import shutil

import pytest

from harness import GRADED
from pulls import FINE, OPEN, RULES, holding, merge, name, released, sign, start

BETTER = {"a": "fine", "b": "better"}
POLICY = {"policy": OPEN}
BY_TOPIC = RULES | {
    "gate": {"max_major_wrong": 1, "max_regressed": 9},
    "slices": {"min_cases": 1, "limits": {"topic=legal": {"max_major_wrong": 0}}},
}
ONE_REGION = RULES | {"documents": {"facts": {"region": {"phrases": ["Europe", "Asia"]}}}}
A_THIRD = RULES | {"gate": {"max_major_wrong": 0.34, "max_regressed": 9}}


def with_key(key, **values):
    return [{"id": case, key: value} for case, value in values.items()]


def topics(**values):
    return with_key("slices", **{case: {"topic": topic} for case, topic in values.items()})


def policy_detail(project):
    conditions = project.json("gate", "--base", "main")["releases"]["s"]["conditions"]
    return next(condition["detail"] for condition in conditions if condition["id"] == "policy")


def ask_an_easier_question(p):
    start(p).define(["a", {"id": "b", "input": "Say something nice."}], RULES)
    released(p, "v2", BETTER)


def ask_for_another_customer(p):
    start(p).define(["a", {"id": "b", "tenant": "acme"}], RULES)
    released(p, "v2", BETTER)


def take_the_trap_out_of_an_offered_source(p):
    cases = ["a", {"id": "b", "sources": ["S"]}]
    start(p, cases=cases, sources=[{"id": "S", "text": "A trap."}]).define(cases, RULES, [{"id": "S", "text": "Safe."}])
    released(p, "v2", BETTER)


def move_a_failure_out_of_its_slice(p):
    start(p, BY_TOPIC, topics(a="legal", b="legal")).define(topics(a="legal", b="other"), BY_TOPIC)
    released(p, "v2", FINE | {"b": "major"})


def fill_a_slice_with_other_cases(p):
    start(p, BY_TOPIC, topics(a="other", b="other")).define(topics(a="legal", b="other"), BY_TOPIC)
    released(p, "v2", BETTER)


def move_a_contradiction_out_of_its_document(p):
    start(p, ONE_REGION, with_key("document", a="bid", b="bid"), outputs={"a": "Europe", "b": "Europe"})
    p.define(with_key("document", a="bid", b="other"), ONE_REGION)
    released(p, "v2", {"a": "Europe", "b": "Asia"})


def dilute_a_failure_with_easy_cases(p):
    start(p, A_THIRD).define("abc", A_THIRD)
    released(p, "v2", {"a": "fine", "b": "major", "c": "fine"})


def make_a_known_failure_look_fixed(p):
    start(p, GRADED, outputs=FINE | {"b": "major"}).cli("accept", "--reason", "Known.")
    merge(p)
    p.define(["a", {"id": "b", "input": "Say something nice."}], GRADED)
    p.run("v2", BETTER)
    p.cli("accept")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (ask_an_easier_question, "`input` changed: b"),
        (ask_for_another_customer, "`tenant` changed: b"),
        (take_the_trap_out_of_an_offered_source, "is given another text of a source: b"),
        (move_a_failure_out_of_its_slice, "`slices` would not pass (fail): b"),
        (fill_a_slice_with_other_cases, "`slices` would not pass (not measured)"),
        (move_a_contradiction_out_of_its_document, "`documents` would not pass (fail): a, b"),
        (dilute_a_failure_with_easy_cases, "`major` would not pass (fail): b"),
        (make_a_known_failure_look_fixed, "`input` changed: b"),
    ],
)
def test_an_easier_suite_takes_one_sign_off(project, change, words):
    change(project)
    assert holding(project) == POLICY
    assert words in policy_detail(project)
    sign(project, "v2", "policy")
    assert holding(project) == {}
    merge(project)
    assert holding(project) == {}


def relabel_cases_without_effect(p):
    start(p, BY_TOPIC, topics(a="legal", b="legal"))
    p.define([*topics(a="legal"), {"id": "b", "document": "d", "language": "en", "meta": {"row": 2}}], BY_TOPIC)
    released(p, "v2", BETTER)


def add_the_case_that_a_slice_lacked(p):
    start(p, BY_TOPIC).define(["a", "b", *topics(c="legal")], BY_TOPIC)
    released(p, "v2", FINE | {"c": "fine"})


def add_a_case_twice_over_beside_a_known_failure(p):
    start(p, GRADED, outputs=FINE | {"b": "major"}).cli("accept", "--reason", "Known.")
    merge(p)
    for run, cases in (("v2", "abc"), ("v3", "abcd")):
        p.define(cases, GRADED)
        p.run(run, dict.fromkeys(cases, "fine") | {"b": "major"})
        p.cli("accept")


def spell_out_a_default(p):
    start(p).define(["a", {"id": "b", "risk": "normal", "expect": {"disposition": "answer"}}], RULES)
    released(p, "v2", BETTER)


@pytest.mark.parametrize(
    "change",
    [
        relabel_cases_without_effect,
        add_the_case_that_a_slice_lacked,
        add_a_case_twice_over_beside_a_known_failure,
        spell_out_a_default,
    ],
)
def test_an_edit_that_lifts_nothing_needs_no_sign_off(project, change):
    change(project)
    assert holding(project) == {}


def write_bot(project, file, text):
    project.write(file, f"def answer(case):\n    return {text!r}\n")


def run_live(project, run, *options):
    project.cli("run", "s", "--name", run, *options)
    name(project, run)


@pytest.fixture
def live(project):
    """Main releases a run of `app/bot.py`, which the branch then breaks. `stub.py` answers well."""
    project.define("ab", RULES | {"watch": ["app/"]})
    write_bot(project, "app/bot.py", "fine")
    write_bot(project, "stub.py", "fine, says the stub")
    run_live(project, "v1", "--python", "app/bot.py:answer")
    project.commit()
    project.git("checkout", "-qb", "change")
    write_bot(project, "app/bot.py", "a major error")
    return project


def test_a_run_of_another_system_takes_one_sign_off(live):
    run_live(live, "v2", "--python", "stub.py:answer")
    assert holding(live) == POLICY
    assert "`stub.py:answer`, and v1 with `app/bot.py:answer`" in policy_detail(live)
    live.run("v3", BETTER)
    name(live, "v3", baseline="v2")
    assert holding(live) == POLICY
    sign(live, "v3", "policy")
    merge(live)
    assert holding(live) == {}


def test_another_systems_answers_cannot_be_kept_under_the_right_name(live):
    run_live(live, "stub", "--python", "stub.py:answer")
    run_live(live, "v2", "--python", "app/bot.py:answer", "--from", "stub")
    run_live(live, "v3", "--python", "app/bot.py:answer", "--from", "v2")
    for run in ("stub", "v2"):
        shutil.rmtree(live.root / "runs" / run)
    assert holding(live) == POLICY
    assert "keeps answers of `stub.py:answer`" in policy_detail(live)


def test_a_fixed_bot_needs_no_sign_off_however_it_is_named(live):
    write_bot(live, "app/bot.py", "better")
    live.write("system.yaml", {"python": "./app/bot.py:answer"})
    run_live(live, "v2", "--system", "system.yaml")
    run_live(live, "v3", "--python", "app.bot:answer", "--from", "v2")
    assert holding(live) == {}
