"""`evalgate test` on a live system whose answers vary."""

import shlex
from collections import Counter

import pytest

from harness import GRADED
from noisy import BOT, CASES, RULES, calls, drop_of, first, set_bot, start_live

PLANNED = 3 * len(CASES)


def next_command(done):
    return shlex.split(done.text.split("Next: evalgate ")[1])


def test_a_broken_case_is_confirmed_and_a_wobble_is_cleared_even_after_an_interruption(project):
    start_live(project, trials={"all": 3, "follow_up": "50%"})
    set_bot(project, c00="-", c01="--++++")
    project.write("../stop-at.txt", str(PLANNED + 2))
    project.cli("test", status=4)
    view = project.json("test", "--resume")
    assert (view["verdict"], drop_of(view)["cases"]) == ("BLOCKED", ["c00"])
    assert view["drop"]["drop"] * len(CASES) == pytest.approx(1 + 2 / 3)
    assert {case for case, count in Counter(calls(project)).items() if count > 3} == {"c00", "c01"}
    assert len(calls(project)) <= 1.25 * PLANNED


def test_follow_up_can_be_turned_off(project):
    start_live(project, trials={"all": 3, "follow_up": 0})
    set_bot(project, c00="-")
    assert project.json("test")["drop"]["suspects"] == ["c00"]
    assert len(calls(project)) == PLANNED


def test_a_baseline_of_one_trial_cannot_confirm_a_case(project):
    start_live(project, trials={"all": 1}, gate={"max_drop": "20%"})
    set_bot(project, c00="-")
    drop = drop_of(project.json("test"))
    assert (drop["state"], drop["cases"], calls(project).count("c00")) == ("INCONCLUSIVE", ["c00"], 10)


def test_the_suggested_command_decides_and_repeats_no_call(project):
    start_live(project)
    project.commit()
    set_bot(project, **first(7, "+-++++++++++"))
    command = next_command(project.cli("test", "--name", "v2", status=3))
    assert command[:-1] == ["test", "s", "--from", "v2", "--trials"]
    trials = int(command[-1])
    project.commit()
    view = project.json(*command)
    assert (view["verdict"], view["drop"]["further_runs"], view["drop"]["trials"]) == ("PASS", ["v2"], trials)
    assert set(Counter(calls(project)).values()) == {trials}


def test_copies_count_once_although_one_case_was_called_anew(project):
    start_live(project)
    set_bot(project, c00="+++-++", c01="+-+")
    project.json("test", "--name", "v2")
    project.commit()
    project.define([{"id": "c00", "risk": "high"}, *CASES[1:]], RULES | {"trials": {"all": 3}})
    drop = project.json("test", "--from", "v2")["drop"]
    assert {case["case"]: len(case["after"]) for case in drop["varying"]} == {"c00": 3, "c01": 3, "c39": 3}


def test_trials_that_cannot_decide_are_suggested_only_once(project):
    start_live(project, gate={"max_drop": "3%"})
    set_bot(project, c00="+-+")
    done = project.cli("test", status=3)
    assert "unlikely to decide it, but would make it a better baseline" in done.text
    assert next_command(project.cli(*next_command(done), status=3))[0] == "noise"


def test_max_drop_is_suggested_when_a_case_both_passes_and_fails(project):
    project.define(CASES[-2:], GRADED | {"watch": ["prompt.txt"]})
    project.write("bot.py", BOT)
    project.write("system.yaml", {"python": "bot.py:answer"})
    set_bot(project)
    assert "max_drop" not in project.cli("test").text
    project.cli("accept", "--reviewer", "lead")
    advice = "both passed and failed c39. If its answers vary, set `max_drop: 3%`"
    assert advice in project.cli("test", status=1).text
    assert advice in project.cli("test", "--trials", "2", status=1).text
