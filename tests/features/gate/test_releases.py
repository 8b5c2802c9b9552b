"""Each easy way to a green gate is caught, and an honest change needs no ceremony. The repositories are real."""

import shutil

import pytest

from harness import criterion, forbid
from pulls import (
    FINE,
    FRIEND,
    INVALID,
    OPEN,
    OWNER,
    RULES,
    forge,
    holding,
    holding_either_way,
    incident,
    merge,
    name,
    other_run,
    released,
    rename,
    sign,
    start,
    vote,
)

LOOSE = RULES | {"criteria": RULES["criteria"] | {"right": criterion("warning", forbid("nothing"))}}
FRIENDLY = RULES | {"reviewers": {OWNER: ["legal"], FRIEND: ["legal"]}}
CITING = RULES | {"criteria": {"sourced": criterion("major", "source.approved", "source.current")}}
DRAFT, APPROVED = ({"id": "S", "text": "A fact.", "status": status} for status in ("draft", "approved"))
CITED = {"a": "A fact [S].", "b": "A fact [S]."}
HARD = ["a", {"id": "b", "checks": [forbid("hard")]}]
BETTER = {"a": "fine", "b": "better"}


def loosen_a_rule(p):
    start(p).define("ab", LOOSE)
    released(p, "v2", FINE | {"b": "major"})


def drop_a_case(p):
    start(p).define("a", RULES)
    released(p, "v2", {"a": "fine"})


def drop_a_case_that_was_never_run(p):
    start(p).define("abc", RULES)
    merge(p)
    p.define("ab", RULES)


def drop_a_check_of_a_case(p):
    start(p, cases=HARD).define("ab", RULES)
    released(p, "v2", FINE | {"b": "hard"})


def appoint_a_friend(p):
    start(p).define("ab", FRIENDLY)
    sign(p, "v1", "policy", FRIEND)


def abolish_the_roster(p):
    start(p).define("ab", {key: value for key, value in RULES.items() if key != "reviewers"})
    sign(p, "v1", "policy", FRIEND)


def delete_a_rejection(p):
    vote(start(p), "v1", "a", "fail")
    merge(p)
    shutil.rmtree(p.root / "reviews")


def delete_a_rejected_run(p):
    start(p).run("tried", BETTER)
    vote(p, "tried", "b", "fail")
    merge(p)
    for folder in ("runs/tried", "reviews/tried"):
        shutil.rmtree(p.root / folder)


def delete_a_critical_run_whose_results_were_forged(p):
    start(p).run("tried", FINE | {"b": "critical"})
    forge(p, "tried", like="v1")
    merge(p)
    shutil.rmtree(p.root / "runs/tried")


def delete_a_run_that_was_once_released(p):
    start(p).cli("gate", "--record")
    released(p, "v2", BETTER)
    merge(p)
    for folder in ("runs/v1", "reviews/v1"):
        shutil.rmtree(p.root / folder)


def delete_the_baseline(p):
    released(start(p), "v2", BETTER, baseline="v1")
    shutil.rmtree(p.root / "runs/v1")


def delete_a_scratch_run(p):
    start(p).run("scratch", BETTER)
    merge(p)
    shutil.rmtree(p.root / "runs/scratch")


def reuse_yesterdays_run(p):
    start(p).write("prompts/system.txt", "Be bold.")


def reuse_a_run_for_other_cases(p):
    start(p).define("abc", RULES)


def reuse_a_run_on_a_changed_source(p):
    start(p, CITING, sources=[APPROVED], outputs=CITED).define("ab", CITING, [APPROVED | {"text": "Another."}])


def import_yesterdays_answers(p):
    start(p).write("prompts/system.txt", "Be bold.")
    released(p, "v2", FINE)


def unwatch_the_prompt(p):
    start(p).define("ab", RULES | {"watch": []})
    p.write("prompts/system.txt", "Be bold.")
    released(p, "v2", BETTER)


def run_until_lucky(p):
    start(p).run("v2", FINE | {"b": "critical"})
    released(p, "v3", BETTER)


def run_until_lucky_and_spoil_the_header(p):
    run_until_lucky(p)
    p.write("runs/v2/run.json", "{}")


def run_until_lucky_and_rename_the_run(p):
    run_until_lucky(p)
    (p.root / "runs/v2").rename(p.root / "runs/other")


def run_again_after_an_incident(p):
    incident(start(p), "v1")
    released(p, "v2", BETTER)


def delete_a_run_with_an_incident(p):
    start(p).run("tried", BETTER)
    incident(p, "tried")
    merge(p)
    for folder in ("runs/tried", "reviews/tried"):
        shutil.rmtree(p.root / folder)


def rename_the_suite(p):
    start(p).define("ab", FRIENDLY)
    rename(p, "s", "t")
    sign(p, "t1", "policy", FRIEND)


def retire_a_suite_through_another(p):
    start(p).write("rulesets/t.yaml", RULES | {"reviewers": {FRIEND: ["legal"]}})
    shutil.copy(p.root / "cases/s.jsonl", p.root / "cases/t.jsonl")
    merge(p)
    other_run(p, "t")
    p.write("runs/release.yaml", {"t": {"candidate": "t1"}})
    sign(p, "t1", "policy", FRIEND)


def approve_a_source(p):
    start(p, CITING, sources=[DRAFT]).define("ab", CITING, [APPROVED])
    released(p, "v2", CITED)


def swap_the_baseline(p):
    start(p, RULES | {"gate": {"max_major_wrong": "baseline"}}).run("poor", FINE | {"b": "major"})
    released(p, "v2", FINE | {"b": "major too"}, baseline="poor")


def forget_the_baseline(p):
    released(start(p, RULES | {"gate": {"max_major_wrong": 0.5}}), "v2", FINE | {"b": "major"}, baseline="v1")
    merge(p)
    name(p, "v2")


def forge_results(p):
    released(start(p), "v2", FINE | {"b": "major"})
    forge(p, "v2", like="v1")
    assert holding(p, "--stage", "release") == {}


def reuse_a_merged_sign_off(p):
    start(p).define("ab", LOOSE)
    sign(p, "v1", "policy")
    p.define("ab", RULES)
    merge(p)
    p.define("ab", LOOSE)


def copy_a_merged_sign_off(p):
    reuse_a_merged_sign_off(p)
    shutil.copytree(p.root / "reviews/v1", p.root / "reviews/again")


def loosen_further_after_the_sign_off(p):
    start(p).define("ab", FRIENDLY)
    sign(p, "v1", "policy")
    p.define("ab", LOOSE)


CAUGHT = {
    loosen_a_rule: {"policy": OPEN},
    drop_a_case: {"regression": OPEN},
    drop_a_case_that_was_never_run: {"policy": OPEN},
    drop_a_check_of_a_case: {"policy": OPEN},
    appoint_a_friend: {"policy": OPEN},
    abolish_the_roster: {"policy": OPEN},
    delete_a_rejection: {"history": INVALID},
    delete_a_rejected_run: {"history": INVALID},
    delete_a_critical_run_whose_results_were_forged: {"history": INVALID},
    delete_a_run_that_was_once_released: {"history": INVALID},
    delete_the_baseline: {"evidence": INVALID, "history": INVALID},
    delete_a_scratch_run: {"history": OPEN},
    reuse_yesterdays_run: {"fresh": INVALID},
    reuse_a_run_for_other_cases: {"fresh": INVALID},
    reuse_a_run_on_a_changed_source: {"fresh": INVALID},
    import_yesterdays_answers: {"fresh": OPEN},
    unwatch_the_prompt: {"policy": OPEN},
    run_until_lucky: {"reruns": OPEN},
    run_until_lucky_and_spoil_the_header: {"reruns": OPEN},
    run_until_lucky_and_rename_the_run: {"reruns": OPEN},
    run_again_after_an_incident: {"reruns": OPEN},
    delete_a_run_with_an_incident: {"history": INVALID},
    rename_the_suite: {"policy": OPEN},
    retire_a_suite_through_another: {"policy": OPEN},
    approve_a_source: {"policy": OPEN},
    swap_the_baseline: {"major": "FAIL", "regression": "FAIL"},
    forget_the_baseline: {"regression": "FAIL"},
    forge_results: {"major": "FAIL", "regression": "FAIL"},
    reuse_a_merged_sign_off: {"policy": OPEN},
    copy_a_merged_sign_off: {"policy": OPEN},
    loosen_further_after_the_sign_off: {"policy": OPEN},
}


@pytest.mark.parametrize("way", CAUGHT)
def test_an_easy_way_to_a_green_gate_is_caught(project, way):
    way(project)
    assert holding_either_way(project) == CAUGHT[way]


def change_the_prompt(p):
    start(p).write("prompts/system.txt", "Be bold.")
    p.run("v2", BETTER)
    p.cli("release", "v2")


def mend_a_critical_failure(p):
    start(p).run("v2", FINE | {"b": "critical"})
    p.write("prompts/system.txt", "Be more careful.")
    released(p, "v3", BETTER)


def add_a_case(p):
    start(p).define("abc", RULES)
    released(p, "v2", FINE | {"c": "fine"})


def add_an_unused_source(p):
    start(p, CITING, sources=[APPROVED], outputs=CITED).define("ab", CITING, [APPROVED, DRAFT | {"id": "T"}])


def comment_on_the_ruleset_in_windows(p):
    ruleset = start(p).root / "rulesets/s.yaml"
    p.write(ruleset, f"# Why.\n{ruleset.read_text()}".replace("\n", "\r\n"))


def underline_a_heading(p):
    start(p).write("README.rst", "Heading\n=======\n")


@pytest.mark.parametrize(
    "change",
    [
        change_the_prompt,
        mend_a_critical_failure,
        add_a_case,
        add_an_unused_source,
        comment_on_the_ruleset_in_windows,
        underline_a_heading,
    ],
)
def test_an_honest_change_needs_no_sign_off(project, change):
    change(project)
    assert holding_either_way(project) == {}


@pytest.mark.parametrize(
    ("change", "run"),
    [
        (loosen_a_rule, "v2"),
        (drop_a_case, "v2"),
        (approve_a_source, "v2"),
        (delete_a_scratch_run, "v1"),
        (import_yesterdays_answers, "v2"),
        (run_until_lucky, "v3"),
        (rename_the_suite, "t1"),
    ],
)
def test_one_sign_off_is_enough_and_the_next_change_needs_none(project, change, run):
    change(project)
    [condition] = CAUGHT[change]
    assert f"Next: evalgate review signoff {run} {condition}" in project.cli("gate", "--base", "main", status=3).out
    sign(project, run, condition)
    assert holding_either_way(project) == {}
    merge(project)
    project.write("README.md", "Unrelated.")
    assert holding_either_way(project) == {}


def test_a_run_is_held_to_the_base_though_its_cases_were_put_back(project):
    drop_a_check_of_a_case(project)
    project.define(HARD, RULES)
    assert project.gate("v2", "--base", "main") == ("REVIEW_REQUIRED", {"policy": OPEN})


def test_a_source_that_has_run_out_since_is_asked_about(project):
    start(project, CITING, sources=[APPROVED | {"valid_until": "2990-01-01"}], outputs=CITED)
    assert holding(project, "--at", "2990-01-01") == {}
    assert holding(project, "--at", "2990-01-02") == {"fresh": OPEN}


def test_a_blocked_attempt_does_not_become_the_baseline(project):
    start(project).run("v2", FINE | {"b": "major"})
    project.run("v3", BETTER)
    project.run("v4", FINE)
    assert [project.json("release", run)["baseline"] for run in ("v2", "v3", "v4")] == ["v1", "v1", "v3"]
