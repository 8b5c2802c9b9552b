"""Runs of one suite that are in memory together share what is equal, and nothing else."""

from weakref import WeakValueDictionary

from evalgate.shared import evaluating
from evalgate.shared.evaluating import load_run_results
from evalgate.shared.progress import no_progress
from evalgate.store.runs import open_run
from evalgate.store.workspace import Workspace


def test_a_second_run_shares_equal_cases_and_keeps_its_own_results(project, monkeypatch):
    monkeypatch.setattr(evaluating, "_results_in_use", WeakValueDictionary())  # Without the runs of earlier tests.

    def load(name):
        run = open_run(Workspace(project.root), name)
        return load_run_results(run, run.ruleset, no_progress)

    project.define(["same", "broken", "edited"])
    project.run("old", {"same": "fine", "broken": "fine", "edited": "fine"})
    project.define(["same", "broken", {"id": "edited", "input": "Another question?"}, "added"])
    project.run("new", {"same": "fine", "broken": "major", "edited": "fine", "added": "fine"})
    alone = dict(load("new").cases)

    old = load("old")
    new = load("new")
    assert new.cases == alone
    assert new.cases["same"] is old.cases["same"]
    assert new.cases["broken"].fingerprint is old.cases["broken"].fingerprint
    assert new.cases["edited"].fingerprint != old.cases["edited"].fingerprint
