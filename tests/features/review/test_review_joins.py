"""Handing out, taking in, signing and summing up, one after another. All data is synthetic."""

import subprocess

import pytest

from evalgate.features.review.open_run import load_open_run
from evalgate.features.review.session import ReviewSession
from evalgate.model.errors import InputError
from experts import ANCHOR, LAWFUL, RUN, export, label, records, said, still_open, take, waiting
from harness import criterion, forbid


def test_anchors_and_relabels_reach_the_summary_and_not_the_agreement(project):
    waiting(project, "abcd", anchors=[ANCHOR], relabel=0.5)
    label(project, "bc")
    rows = export(project, "sheet.xlsx", "--reviewer", "lawyer-1")
    assert take(project, [row | said() for row in rows], "sheet.xlsx")["added"] == 4
    summary = project.json("review", "summary", RUN)
    found = summary["reviewers"]["lawyer-1"]
    assert [(found[key]["n"], found[key]["of"]) for key in ("anchors", "relabels")] == [(0, 1), (1, 1)]
    assert (found["labels"], summary["criteria"]["lawful"]["agreement"]["of"]) == (4, 0)
    assert not export(project, "sheet.xlsx", "--reviewer", "lawyer-1")
    assert project.gate(RUN, "--record") == ("PASS", {})
    assert project.json("verify")["records"] == 1


@pytest.mark.parametrize(("ruling", "late"), [("pass", "fail"), ("pass", "unknown"), ("fail", "pass")])
def test_the_import_says_when_a_ruling_outranks_a_label(project, ruling, late):
    waiting(project, "a")
    item = {"case": "a", "criterion": "lawful"}
    together = [item | said(late), item | said(ruling, "chair", adjudication=True)]
    assert take(project, together, "../said.jsonl")["notices"] == []
    assert label(project, "a", ruling, "lawyer-2")["notices"] == []
    file = project.write("../late.jsonl", [item | said(late, "lawyer-2")])
    assert "No effect on a/lawful: an adjudicator has ruled" in project.cli("review", "import", RUN, file).text
    assert not still_open(project)


def test_the_import_says_when_a_pass_lifts_nothing(project):
    waiting(project, {"a": "We guarantee it.", "b": "No."}, criterion=criterion("major", forbid("guarantee")))
    [notice] = label(project, "ab")["notices"]
    assert notice.startswith("A rule still fails a/lawful:")


def test_a_sitting_needs_its_key_first_and_signs_each_verdict(project, tmp_path, monkeypatch):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "key"], check=True)
    waiting(project, "a")
    roster = {"lawyer-1": {"roles": ["legal"], "keys": [(tmp_path / "key.pub").read_text().strip()]}}
    project.define("a", {"criteria": {"lawful": LAWFUL}, "reviewers": roster})
    monkeypatch.setenv("EVALGATE_SIGNING_KEY", str(tmp_path / "missing"))
    with pytest.raises(InputError, match="only signed records of lawyer-1"):
        ReviewSession(load_open_run(RUN, workspace=project.root), "Lawyer-1")
    monkeypatch.setenv("EVALGATE_SIGNING_KEY", str(tmp_path / "key"))
    sitting = ReviewSession(load_open_run(RUN, workspace=project.root), "Lawyer-1")
    for verdict in ("fail", "pass"):
        sitting.submit(0, {"verdict": verdict, "reason": "Synthetic."})
    assert sorted(record["kind"] for record in records(project)) == ["review", "review", "signature", "signature"]
    assert project.gate(RUN, "--record") == ("PASS", {})
    assert project.json("verify")["records"] == 1
