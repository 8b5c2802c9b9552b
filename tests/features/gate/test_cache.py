"""The cache saves time, and changes no verdict. Every test asks the gate with it warm."""

import hashlib
import json
import shutil

import pytest

from calibrating import answered, echoed, gold, judge, label, queue, rules, truth
from evalgate.decision.judge.qualification import JudgeQualifier
from evalgate.store.evidence_file import EvidenceFile
from harness import criterion, forbid
from pulls import FINE, RULES, holding, incident, name, start, vote

PASSING = ("PASS", {})
WAITING = ("REVIEW_REQUIRED", {"incomplete": "INCONCLUSIVE", "review": "INCONCLUSIVE"})
EXPERT = {"expert": ["product"]}


def cleared(project, ruleset):
    """The run `r` passes on the word of a judge that qualified on another run."""
    gold(project, ruleset)
    answered(project, "r", ["p1", "a"], ruleset)
    judge(project, "r", {"p1": "pass", "a": "pass"})
    assert project.gate("r") == PASSING


def facts(project):
    return sorted((project.root / ".evalgate_cache/facts").iterdir())


def test_a_warm_gate_derives_no_qualification_and_makes_no_record_of_other_answers(project, monkeypatch):
    cleared(project, rules())
    made, build = set(), EvidenceFile._build
    monkeypatch.delattr(JudgeQualifier, "derive_qualification")
    monkeypatch.setattr(EvidenceFile, "_build", lambda file, line: made.add(line) or build(file, line))
    assert project.gate("r") == PASSING
    assert [json.loads(line)["run"] for line in made] == ["r", "r"]


@pytest.mark.parametrize(
    "changed",
    [
        rules(judge={"min_failures": 5}, reviewers=EXPERT),
        rules(review={"raters": 2}, reviewers=EXPERT),
        rules(reviewers={"another": ["product"]}),
        rules(criterion={"owner": "legal"}, reviewers=EXPERT | {"another": ["legal"]}),
        rules(reviewers={"expert": {"roles": ["product"], "keys": ["ssh-ed25519 AAAA"]}}),
    ],
    ids=["minimum", "raters", "author left", "owner", "keys"],
)
def test_a_qualification_lapses_with_the_rules(project, changed):
    cleared(project, rules(reviewers=EXPERT))
    project.write("rulesets/s.yaml", changed)
    assert project.gate("r") == WAITING


def test_a_qualification_lapses_with_a_conflict_of_interest(project):
    gold(project, rules(reviewers=EXPERT))
    answered(project, "r", ["f0", "a"], rules(reviewers=EXPERT))
    judge(project, "r", {"f0": "pass", "a": "pass"})
    assert set(queue(project, "r")) == {"f0"}
    project.write("rulesets/s.yaml", rules(reviewers={"expert": {"roles": ["product"], "conflicts": {"case": ["f0"]}}}))
    assert set(queue(project, "r")) == {"a", "f0"}


def test_a_qualification_lapses_with_its_labels(project):
    cleared(project, rules())
    before = set(project.root.glob("reviews/gold/*"))
    label(project, "gold", {"p0": "fail"})
    assert project.gate("r") == WAITING
    (set(project.root.glob("reviews/gold/*")) - before).pop().unlink()
    assert project.gate("r") == PASSING
    shutil.rmtree(project.root / "reviews/gold")
    assert project.gate("r") == WAITING


def test_a_qualification_on_one_model_is_none_on_another(project):
    echoed(project, "gold", truth(), rules(), "one")
    judge(project, "gold", truth())
    label(project, "gold", truth())
    for model in ("one", "two"):
        echoed(project, model, [model], rules(), model)
        judge(project, model, {model: "pass"})
    assert (project.gate("one"), project.gate("two")) == (PASSING, WAITING)


@pytest.mark.parametrize("harm", ["deleted", "scribbled on", "a file"])
def test_a_rejection_in_another_run_holds_whatever_becomes_of_the_cache(project, harm):
    start(project)
    project.run("v2", FINE)
    assert project.gate("v2") == PASSING
    vote(project, "v1", "a", "fail")
    assert project.gate("v2") == ("BLOCKED", {"major": "FAIL"})
    for path in facts(project):
        path.write_text("pass")
    if harm != "scribbled on":
        shutil.rmtree(project.root / ".evalgate_cache")
    if harm == "a file":
        project.write(".evalgate_cache", "")
    assert project.gate("v2") == ("BLOCKED", {"major": "FAIL"})


@pytest.mark.parametrize("renamed", [False, True], ids=["changed", "unreadable"])
def test_a_review_of_another_answer_is_still_checked(project, renamed):
    cleared(project, rules())
    path = min(project.root.glob("reviews/gold/*"))
    path.write_bytes(content := path.read_bytes().replace(b'"verdict":"fail"', b'"verdict":"veto"'))
    if renamed:
        path.rename(path.with_stem(hashlib.sha256(content).hexdigest()))
    for _ in range(2):
        assert project.gate("r") == ("BLOCKED", {"evidence": "INVALID"})


def test_a_false_cache_moves_nothing_that_is_held_to_a_base_or_verified(project, monkeypatch):
    answered(project, "r", "a", rules())
    judge(project, "r", {"a": "pass"})
    name(project, "r")
    project.commit()
    with monkeypatch.context() as patch:
        patch.setattr(JudgeQualifier, "is_qualified", lambda *_: True)
        project.gate("r")
    planted = facts(project)
    assert project.gate("r") == PASSING
    assert holding(project) == holding(project, "--staged") == WAITING[1]
    assert facts(project) == planted
    project.gate("r", "--record")
    assert "another result" in project.cli("verify", status=1).text


@pytest.mark.parametrize("since", ["rejection", "rule", "event", "damage"])
def test_an_earlier_run_that_was_clean_is_not_held_to_be_so_for_ever(project, since):
    start(project, outputs={"a": "risky", "b": "fine"})
    project.run("v2", FINE)
    assert project.gate("v2") == project.gate("v2") == PASSING
    if since == "rejection":
        vote(project, "v1", "a", "fail", "safe")
        vote(project, "v2", "a", "pass", "safe")
    elif since == "rule":
        project.write("rulesets/s.yaml", RULES | {"criteria": {"safe": criterion("critical", forbid("risky"))}})
    elif since == "event":
        incident(project, "v1")
    else:
        project.write("runs/v1/outputs.jsonl", "")
    assert project.gate("v2") == ("REVIEW_REQUIRED", {"reruns": "INCONCLUSIVE"})
