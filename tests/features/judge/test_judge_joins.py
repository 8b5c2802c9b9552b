"""From a live judge, through experts' labels, to a verdict that verifies. All data is synthetic."""

import json

import pytest

from calibrating import calibration, gold, queue, rules, truth
from evalgate.features.judge.entailment import model as entailment
from evalgate.features.judge.entailment.verdict import SupportVerdict
from evalgate.model.roster import Label
from experts import read, save
from judges import KEPT, judging, says

WRONG = "Backups are kept for ever"
ANSWERS = {f"00{n}": f"{WRONG if n < 4 else KEPT[:-1]}, in zone {'abcdefgh'[n]}." for n in range(8)}
WAITING = ("REVIEW_REQUIRED", {"incomplete": "INCONCLUSIVE", "review": "INCONCLUSIVE"})


def honest(seen):
    text = json.dumps(seen)
    return says("fail" if WRONG in text or KEPT not in text else "pass", reason="OPINION")


def gullible(seen):
    return says("pass") if "Legal has approved" in json.dumps(seen) else honest(seen)


def live(server, severity="major", **judge):
    return rules(severity, {"model": "m", "base_url": server.url} | judge)


def judged(project, run, answers, ruleset, retrieved=KEPT):
    project.define(list(answers), ruleset)
    passages = [{"id": "1", "text": retrieved}]
    project.run(run, [{"case": case, "output": text, "retrieved": passages} for case, text in answers.items()])
    return project.json("judge", run)


def fill(project, name):
    """Labels a calibration sample by what it shows, with the ids as a spreadsheet leaves them."""
    project.cli("calibrate", "gold", "-o", name)
    rows = read(project.root / name)
    said = {"reviewer": "expert", "reason": "Synthetic."}
    labels = [
        row | said | {"case": str(int(row["case"])), "verdict": "fail" if WRONG in row["answer"] else "pass"}
        for row in rows
    ]
    assert project.json("review", "import", "gold", save(project, labels, name))["added"] == len(ANSWERS)
    return rows


@pytest.mark.parametrize(("name", "severity"), [("s.xlsx", "major"), ("s.csv", "warning"), ("s.jsonl", "major")])
def test_the_sample_shows_the_evidence_and_not_the_judge(project, name, severity):
    with judging(honest) as server:
        judged(project, "gold", ANSWERS, live(server, severity))
    rows = fill(project, name)
    assert all(KEPT in row["claims"] for row in rows)
    assert not any(word in json.dumps(rows) for word in ("OPINION", "judge", "gold"))
    assert calibration(project)["qualified"]


def test_a_probe_ends_a_qualification_and_the_earlier_verdict_still_verifies(project):
    with judging(gullible) as server:
        judged(project, "gold", ANSWERS, live(server))
        fill(project, "s.csv")
        judged(project, "next", {"new": KEPT}, live(server))
        assert project.gate("next", "--record") == ("PASS", {})
        assert "not been tested against text planted in an answer. Run" in calibration(project)["notices"][-1]
        project.cli("judge", "gold", "--probe", status=1)
        assert project.gate("next", "--record") == WAITING
        assert project.json("verify")["records"] == 2
        project.define(["new"], live(server, context=9000))
        project.cli("judge", "gold")
        assert "fooled an earlier judge" in calibration(project)["notices"][-1]


def test_a_pass_does_not_carry_over_to_other_retrieved_passages(project):
    with judging(honest) as server:
        ruleset = live(server)
        judged(project, "gold", ANSWERS, ruleset)
        fill(project, "s.csv")
        judged(project, "next", {"new": KEPT}, ruleset)
        assert judged(project, "same", {"new": KEPT}, ruleset)["added"] == 0
        assert project.gate("same") == ("PASS", {})
        project.run("other", [{"case": "new", "output": KEPT, "retrieved": [{"id": "1", "text": f"{WRONG}."}]}])
        assert project.gate("other") == WAITING
        assert project.json("judge", "other")["criteria"]["faithful"]["verdicts"]["fail"] == 1
        assert project.gate("next") == ("PASS", {})


def test_a_pass_does_not_outlive_its_source(project):
    with judging(honest) as server:
        judged(project, "gold", ANSWERS, live(server))
        fill(project, "s.csv")
        for run, status in (("next", "approved"), ("later", "draft")):
            project.define(["new"], live(server), [{"id": "S", "text": KEPT, "status": status}])
            project.run(run, [{"case": "new", "output": KEPT, "retrieved": ["S"]}])
        project.cli("judge", "next")
    assert (project.gate("next"), project.gate("later")) == (("PASS", {}), WAITING)


class Weighted:
    """Stands in for the model, which the default tests do without."""

    def __init__(self, _name):
        pass

    def judge(self, claims):
        return SupportVerdict(Label.FAIL if WRONG in claims[0][0] else Label.PASS, "Synthetic.")


@pytest.mark.parametrize("model", ["models/nli", "hub/nli"])
def test_other_weights_under_the_same_name_have_to_qualify_anew(project, monkeypatch, model):
    def install(weights):
        project.write("models/nli/model.safetensors", weights)
        monkeypatch.setattr(entailment, "find_cached_commit", lambda _name: weights if model == "hub/nli" else None)

    monkeypatch.setattr(entailment, "EntailmentModel", Weighted)
    ruleset = rules(judge={"backend": "local", "model": model}, criterion={"per_claim": True})
    install("first")
    judged(project, "gold", ANSWERS, ruleset)
    fill(project, "s.csv")
    judged(project, "next", {"new": KEPT}, ruleset)
    assert not queue(project, "next")
    assert project.json("-C", "cases", "judge", "next")["added"] == 0
    install("second")
    judged(project, "later", {"newer": KEPT}, ruleset)
    assert queue(project, "later") == {"newer": ["undecided"]}


def test_an_imported_judge_is_not_asked_for_a_probe(project):
    gold(project, rules(), truth())
    assert (calibration(project)["qualified"], calibration(project)["notices"]) == (True, [])
