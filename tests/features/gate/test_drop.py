"""The gate under `gate.max_drop`, on imported answers and real git."""

import re
import shutil

import pytest

import pulls
from harness import GRADED, Project, forbid
from merges import tried
from noisy import CASES, RULES, accept, answers, drop_of, first, start

UNWATCHED = RULES | {"watch": []}
PASSED = ("PASS", {})
BLOCKED = ("BLOCKED", {"drop": "FAIL"})
OPEN = ("REVIEW_REQUIRED", {"drop": "INCONCLUSIVE"})


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("noise") / "workspace")
    start(project)
    return project


@pytest.fixture
def repo(project, original):
    """A branch that changes the system, whose run `v1` main has accepted."""
    shutil.copytree(original.root, project.root, dirs_exist_ok=True)
    return project


def test_noise_passes_in_words_and_needs_no_reason(repo):
    repo.run("v2", answers(c00="-++", c01="--+", c39="+++"))
    said = repo.cli("gate", "v2").text
    assert "0.7 cases fewer are correct, which noise explains; a drop over 10% is ruled out" in said
    assert "suspect c01 (3 of 3 → 1 of 3)" in said
    assert "known failure" not in accept(repo, "v2").text


def test_a_real_drop_blocks_until_it_is_accepted_with_a_reason(repo):
    repo.run("v2", answers(**first(5, "---"), c20="+-+"))
    drop = drop_of(repo.json("gate", "v2"))
    assert (drop["state"], drop["cases"]) == ("FAIL", CASES[:5])
    assert "Later runs are then compared with this one" in repo.refused("accept", "v2", "--reviewer", "lead")
    accept(repo, "v2", "Worth it.")
    assert repo.gate("v2") == PASSED


def test_too_little_evidence_says_what_would_decide(repo):
    repo.run("v2", answers(**first(7, "+-+")))
    assert repo.gate("v2") == OPEN
    said = repo.cli("gate", "v2", status=3).text
    assert re.search(r"about \d+ more trials? of each case, or a suite of \d+ cases, would decide it", said)
    assert said.endswith("Next: evalgate noise v2")


def test_one_critical_trial_blocks(repo):
    repo.run("v2", answers(c00="++!"))
    assert repo.gate("v2") == ("BLOCKED", {"critical": "FAIL"})


def test_a_system_without_noise_gets_no_allowance(project):
    project.define(CASES, UNWATCHED)
    project.run("v1", answers(c39="---"))
    project.run("v2", answers(c00="---", c39="+++"))
    drop = drop_of(project.json("gate", "v2", "--baseline", "v1"))
    assert (drop["state"], drop["cases"]) == ("FAIL", ["c00"])


def test_a_limit_that_is_set_still_applies(repo):
    repo.run("v2", answers(c00="-++"))
    repo.define(CASES, RULES | {"gate": {"max_drop": "10%", "max_regressed": 0}})
    assert repo.gate("v2") == ("BLOCKED", {"regression": "FAIL"})
    assert "also sets gate.max_regressed" in repo.cli("gate", "v2", status=1).text


def test_a_new_wrong_case_and_a_removed_one_need_a_reason(repo):
    cases = ["new", *CASES[1:]]
    repo.define(cases, RULES)
    repo.run("v2", answers(cases=cases, new="++-"))
    assert repo.gate("v2") == ("REVIEW_REQUIRED", {"drop": "INCONCLUSIVE", "regression": "INCONCLUSIVE"})
    accept(repo, "v2", "A harder case takes the place of c00.")


def test_undecided_answers_are_neither_right_nor_noise(repo):
    repo.define(CASES, RULES | {"gate": {"max_drop": "10%", "max_incomplete": "100%"}})
    repo.run("some", answers(**first(8, "???")))
    view = repo.json("gate", "some")
    drop = drop_of(view)
    assert (drop["state"], drop["cases"], view["drop"]["needed"]) == ("INCONCLUSIVE", CASES[:8], None)
    assert drop["detail"].startswith("8 cases fewer are correct if the undecided answers are wrong")
    repo.run("all", answers(**first(40, "???")))
    assert "could hide among the undecided answers of 40 cases" in repo.cli("gate", "all", status=3).text


def test_a_wrong_trial_does_not_hide_an_undecided_one(repo):
    repo.run("v2", answers(c00="+-?"))
    assert repo.gate("v2")[1]["incomplete"] == "INCONCLUSIVE"


def test_a_rejection_counts_for_every_trial(repo):
    repo.run("v2", answers())
    pulls.vote(repo, "v2", "c00", "fail")
    assert repo.json("gate", "v2")["drop"]["varying"][0] == {"case": "c00", "before": [True] * 3, "after": [False] * 3}


def test_a_required_slice_cannot_hide_behind_gains_elsewhere(project):
    cases = [{"id": case, "language": "zh" if case < "c10" else "en"} for case in CASES]
    project.define(cases, UNWATCHED)
    project.run("v1", answers(**dict.fromkeys(CASES[10:], "+--")))
    project.run("v2", answers(**first(10, "+--")))
    assert project.gate("v2", "--baseline", "v1") == PASSED
    project.define(cases, UNWATCHED | {"slices": {"required": ["language=zh"]}})
    drop = drop_of(project.json("gate", "v2", "--baseline", "v1"))
    assert (drop["state"], drop["cases"]) == ("FAIL", CASES[:10])


def test_a_document_that_fails_in_one_trial_is_one_event(repo):
    repo.run("apart", answers(**first(12, "+-+")))
    repo.define([{"id": case, "document": "d" if case < "c12" else case} for case in CASES], RULES)
    repo.run("together", answers(**first(12, "+-+")))
    assert (repo.gate("apart"), repo.gate("together")) == (BLOCKED, OPEN)


def test_extra_trials_of_the_only_risky_case_stay_out_of_the_rate(repo):
    repo.define([{"id": "c00", "risk": "high"}, *CASES[1:]], RULES)
    repo.run("v2", answers(c00="+--+++++++++"))
    assert repo.json("gate", "v2")["drop"]["drop"] == pytest.approx(2 / 3 / 40)


def test_each_case_can_be_asked_for_a_share_of_its_trials(project):
    project.define(["a", "b"], GRADED | {"gate": {"min_correct_trials": "80%"}})
    project.run("often", answers(10, ["a", "b"], b="++++++++--"))
    project.run("seldom", answers(10, ["a", "b"], b="+++++++---"))
    assert project.gate("often") == PASSED
    assert project.gate("seldom")[1]["trials"] == "FAIL"


def test_small_drops_cannot_add_up_and_a_clone_verifies_that(repo):
    repo.run("v2", answers(**first(4, "+-+")))
    accept(repo, "v2")
    repo.write("prompt.txt", "The third prompt.")
    repo.run("v3", answers(**first(7, "+-+")))
    view = repo.json("gate", "v3", "--record")
    assert (view["verdict"], view["baseline"]["name"], view["drop"]["baseline"]) == ("REVIEW_REQUIRED", "v2", "v1")
    repo.commit()
    pulls.clone(repo, "clone").cli("verify")

    shutil.rmtree(repo.root / "runs/v1")
    assert "the accepted run `v1` is gone" in repo.cli("gate", "v3", status=1).text
    repo.git("restore", "runs")
    accept(repo, "v3", "Worth it.")
    repo.run("v4", answers(**first(8, "+-+")))
    assert repo.gate("v4") == PASSED


@pytest.mark.parametrize("order", [("bad", "lucky"), ("lucky", "bad")])
def test_a_committed_run_counts_as_further_trials(repo, order):
    for name in order:
        repo.run(name, answers(**first(12, "--+")) if name == "bad" else answers())
    assert repo.gate("lucky") == PASSED
    pulls.name(repo, "lucky", "v1")
    repo.commit()
    assert pulls.holding(repo) == {"drop": "FAIL"}
    said = repo.cli("gate", "lucky", status=1).text
    assert "Committed runs of the same system count too: bad." in said
    assert said.endswith("Next: evalgate compare v1 bad lucky")

    repo.git("rm", "-rq", "runs/bad")
    repo.commit()
    assert pulls.holding(repo) == {"reruns": "INCONCLUSIVE"}


def test_a_reason_does_not_cover_a_worse_run_that_came_later(repo):
    repo.run("lucky", answers())
    accept(repo, "lucky", "A new prompt.")
    repo.run("bad", answers(**first(20, "---")))
    repo.commit()
    assert pulls.holding(repo) == {"drop": "FAIL"}
    accept(repo, "lucky", "Worth it.")
    repo.run("nightly", answers(**first(19, "---")))
    repo.commit()
    assert pulls.holding(repo) == {}
    pulls.clone(repo, "clone").cli("verify")


def test_a_lucky_first_run_is_no_pass(project):
    project.define(CASES, RULES)
    project.write("prompt.txt", "The first prompt.")
    project.run("bad", answers(c00="---"))
    project.run("lucky", answers(c39="+++"))
    assert (project.gate("bad"), project.gate("lucky")) == (OPEN, PASSED)
    project.commit()
    assert project.gate("lucky") == OPEN
    accept(project, "lucky", "The first baseline.")


def test_good_runs_do_not_drown_a_bad_candidate(repo):
    repo.run("good", answers(30))
    repo.commit()
    repo.run("bad", answers(**first(12, "+-+")))
    view = repo.json("gate", "bad")
    assert (view["verdict"], view["drop"]["trials"], view["drop"]["further_runs"]) == ("BLOCKED", 3, [])


def test_answers_to_a_case_that_was_edited_since_do_not_count(repo):
    repo.define([{"id": case, "checks": [forbid("fine")]} for case in CASES[:9]] + CASES[9:], RULES)
    repo.run("mistaken", answers(c39="-++"))
    repo.commit()
    assert repo.gate("mistaken") == BLOCKED
    repo.define(CASES, RULES)
    repo.run("v2", answers())
    assert repo.gate("v2") == PASSED


def test_a_run_of_some_cases_stays_out_of_the_rate(repo):
    repo.run("part", answers(cases=["c00"], c00="---"), "--case", "c00")
    repo.run("v2", answers())
    repo.commit()
    drop = repo.json("gate", "v2")["drop"]
    assert (drop["drop"], drop["trials"], len(drop["varying"][0]["after"])) == (0, 3, 6)


def test_only_the_bases_reviewers_can_accept_a_drop(project):
    start(project, RULES | {"reviewers": {pulls.OWNER: ["legal"]}})
    project.run("v2", answers(**first(12, "---")))
    assert "Name a person" in project.refused("accept", "v2", "--reviewer", pulls.FRIEND, "--reason", "Mine.")
    project.define(CASES, RULES | {"reviewers": {pulls.OWNER: ["legal"], pulls.FRIEND: ["legal"]}})
    accept(project, "v2", "Mine.", pulls.FRIEND)
    project.commit()
    assert pulls.holding(project) == {"drop": "FAIL", "policy": "INCONCLUSIVE"}
    accept(project, "v2", "Worth it.", pulls.OWNER)
    project.commit()
    assert pulls.holding(project) == {"policy": "INCONCLUSIVE"}


def test_the_hook_counts_the_runs_that_a_merge_brings(repo):
    repo.run("bad", answers(**first(12, "--+")))
    repo.run("lucky", answers())
    accept(repo, "lucky")
    repo.commit()
    repo.git("checkout", "-q", "main")
    repo.cli("hook", "install")
    moved, said = tried(repo, "merge", "change")
    assert not moved and "more than noise explains" in said
