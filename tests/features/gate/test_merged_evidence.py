"""The gate does less work on evidence that the base already holds, and decides as if it had done all of it."""

import json
import os
import shutil
from datetime import UTC, datetime
from random import Random

import pytest

from calibrating import gold, rules
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.judge.qualification import JudgeQualifier
from evalgate.features.review.open_run import load_open_run
from evalgate.features.review.suite_evidence import SuiteEvidence
from evalgate.model import canonical
from evalgate.model.judging import Judgement
from evalgate.model.labels import Review
from evalgate.model.roster import Label
from evalgate.shared import evaluating
from evalgate.store.evidence_file import EvidenceFile
from evalgate.store.git import Repository
from harness import criterion, forbid
from pulls import FINE, INVALID, OPEN, RULES, forge, holding, holding_either_way, incident, merge, released, start, vote

CRITICAL = FINE | {"b": "critical"}


def with_criteria(**criteria):
    return RULES | {"criteria": RULES["criteria"] | criteria}


def as_it_is(project):
    project.run("merged", FINE | {"a": "better"})


def made_with_other_major_rules(project):
    project.write("rulesets/s.yaml", with_criteria(right=criterion("major", forbid("other"))) | {"version": "0"})
    as_it_is(project)
    project.write("rulesets/s.yaml", RULES)


def beside_a_critical_rejection_of_another_answer(project):
    as_it_is(project)
    project.write("prompts/system.txt", "Be reckless.")
    project.run("reckless", FINE | {"a": "worse"})
    project.write("prompts/system.txt", "Be careful.")
    vote(project, "reckless", "a", "fail", "safe")
    vote(project, "v1", "a", "pass", "safe")


@pytest.mark.parametrize(
    "add_rerun", [as_it_is, made_with_other_major_rules, beside_a_critical_rejection_of_another_answer]
)
def test_a_merged_rerun_is_not_checked_again(project, monkeypatch, add_rerun):
    add_rerun(start(project))
    merge(project)
    project.run("new", FINE | {"b": "better"})
    checked = []
    recompute = evaluating.recompute_results

    def note_and_recompute(run, ruleset):
        checked.append(run.header.name)
        return recompute(run, ruleset)

    monkeypatch.setattr(evaluating, "recompute_results", note_and_recompute)
    assert holding_either_way(project) == {}
    assert set(checked) == {"v1", "new"}


def with_a_critical_failure(project):
    project.run("other", CRITICAL)


def with_a_critical_rejection(project):
    project.run("other", FINE | {"b": "better"})
    vote(project, "other", "a", "fail", "safe")
    vote(project, "v1", "a", "pass", "safe")
    vote(project, "other", "b", "fail", "safe")
    vote(project, "v1", "b", "pass", "safe")


def with_a_critical_event(project):
    project.run("other", FINE)
    incident(project, "other")


def with_damaged_results(project):
    project.run("other", CRITICAL)
    project.write("runs/other/results.jsonl", (project.root / "runs/v1/results.jsonl").read_bytes())


def made_under(project, rules, outputs=CRITICAL):
    project.write("rulesets/s.yaml", rules)
    project.run("other", outputs)
    project.write("rulesets/s.yaml", RULES)


def made_under_a_lower_severity(project):
    made_under(project, with_criteria(safe=RULES["criteria"]["safe"] | {"severity": "warning"}))


def made_under_another_check(project):
    made_under(project, with_criteria(safe=criterion("critical", forbid("other"))))


def made_while_a_required_criterion_skipped_the_check(project):
    rules = with_criteria(safe=RULES["criteria"]["safe"] | {"requires": "tidy"})
    made_under(project, rules | {"criteria": rules["criteria"] | {"tidy": criterion("warning", forbid("critical"))}})
    project.write("rulesets/s.yaml", rules)
    released(project, "v2", FINE, "v1")


def made_by_an_earlier_revision_of_the_check(project):
    """The edited header no longer matches its hash, which only a full examination notices."""
    project.run("other", FINE)
    (check,) = RULES["criteria"]["safe"]["checks"][0]
    header = json.loads((project.root / "runs/other/run.json").read_text())
    project.write("runs/other/run.json", json.dumps(header | {"revisions": header["revisions"] | {check: "0"}}))


@pytest.mark.parametrize(
    "add_rerun",
    [
        with_a_critical_failure,
        with_a_critical_rejection,
        with_a_critical_event,
        with_damaged_results,
        made_under_a_lower_severity,
        made_under_another_check,
        made_while_a_required_criterion_skipped_the_check,
        made_by_an_earlier_revision_of_the_check,
    ],
)
def test_a_merged_rerun_still_casts_its_doubt(project, add_rerun):
    add_rerun(start(project))
    merge(project)
    assert holding_either_way(project) == {"reruns": OPEN}


def test_the_results_of_a_rerun_that_the_change_adds_are_not_trusted(project):
    start(project).run("other", CRITICAL)
    forge(project, "other", like="v1")
    assert holding(project) == {"reruns": OPEN}


def test_a_deleted_run_gains_no_trust_from_the_name_of_a_merged_one(project):
    start(project).run("other", FINE)
    merge(project)
    shutil.rmtree(project.root / "runs/other")
    # With other sources, only a critical failure of this run can count.
    sources = project.write("sources/s.jsonl", [{"id": "S", "text": "A fact."}])
    project.run("other", CRITICAL)
    sources.unlink()
    forge(project, "other", like="v1")
    project.commit()
    project.git("checkout", "main", "--", "runs/other")
    project.commit()
    assert holding(project) == {"reruns": OPEN}


@pytest.mark.parametrize("flag", ["--no-assume-unchanged", "--assume-unchanged", "--skip-worktree"])
def test_an_edit_of_merged_evidence_is_seen_though_it_keeps_the_size_and_the_date(project, flag):
    start(project).run("other", FINE)
    merge(project)
    path = project.root / "runs/other/outputs.jsonl"
    project.git("update-index", flag, path)
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"fine", b"fake"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert holding(project)["history"] == INVALID


@pytest.mark.parametrize("link", ["runs/latest", "runs/.notes", "reviews/elsewhere"])
def test_a_change_may_remove_a_link_that_leads_out_of_the_base(project, link):
    path = start(project).root / link
    path.parent.mkdir(exist_ok=True)
    path.symlink_to(project.root.parent)
    merge(project)
    path.unlink()
    assert holding_either_way(project) == {}


def test_a_truncated_git_object_is_an_error_and_hides_no_run(project):
    start(project, {key: value for key, value in RULES.items() if key != "watch"}).run("newer", CRITICAL)
    project.git("add", "--all")
    blob = Repository.containing(project.root).read_index()["runs/newer/run.json"].id
    path = project.root / ".git/objects" / blob[:2] / blob[2:]
    path.chmod(0o644)
    path.write_bytes(path.read_bytes()[:-30])
    assert "git fsck" in project.cli("gate", "--staged", status=4).text


def test_a_truncated_git_object_of_a_review_stops_the_hook_though_the_work_tree_is_intact(project):
    start(project).run("newer", FINE)
    vote(project, "newer", "a", "pass", "safe")
    project.git("add", "--all")
    project.cli("gate", "--staged")
    index = Repository.containing(project.root).read_index()
    (blob,) = [blob.id for name, blob in index.items() if name.startswith("reviews/newer/")]
    path = project.root / ".git/objects" / blob[:2] / blob[2:]
    path.chmod(0o644)
    path.write_bytes(path.read_bytes()[:-30])
    assert "git fsck" in project.cli("gate", "--staged", status=4).text


@pytest.mark.parametrize("edit", [lambda old: b"", bytes.swapcase, lambda old: old + b"\n"])
def test_the_hook_reads_what_is_staged_whatever_the_work_tree_holds(project, edit):
    start(project).run("newer", FINE)
    vote(project, "newer", "a", "fail", "safe")
    project.git("add", "--all")
    expected = holding(project, "--staged")
    for path in [*project.root.glob("reviews/*/*.jsonl"), *project.root.glob("runs/*/run.json")]:
        path.write_bytes(edit(path.read_bytes()))
    assert holding(project, "--staged") == expected != {}


def test_a_judge_qualifies_on_the_doubted_answers_exactly_when_it_does_on_all(project):
    gold(project, rules())
    (run,) = [path.name for path in (project.root / "reviews").iterdir() if path.is_dir()]
    opened = load_open_run(run, workspace=project.root)
    review, judgement = opened.context.log.all(Review)[0], opened.context.log.all(Judgement)[0]
    policy = opened.ruleset.judge.model_copy(update={"min_failures": 2, "min_recall": 0.6, "min_precision": 0.6})
    digests = [canonical.digest(bytes([n])) for n in range(30)]
    outcomes = []
    for seed in range(150):
        random = Random(seed)
        records = []
        for _ in range(14):
            outputs = tuple(sorted(random.sample(digests, random.choice([1, 1, 2, 3]))))
            verdict = random.choice([Label.PASS, Label.PASS, Label.FAIL])
            for template in (review, judgement):
                said = verdict if random.random() < 0.85 else random.choice(list(Label))
                keys = {"case": review.case, "verdict": said, "at": datetime.fromtimestamp(len(records), UTC)}
                keys["binding"] = template.binding.model_dump() | {"outputs": outputs, "context": digests[0]}
                records.append(type(template).model_validate(template.dump_written_keys() | keys))
        path = project.root / "labels.jsonl"
        file = EvidenceFile(path, b"".join(canonical.to_line(record.dump_written_keys()) for record in records))
        lazy = SuiteEvidence({path: file}).log
        whole = EvidenceLog(file.build_all())
        on_part, on_all = (
            JudgeQualifier(policy, opened.results, log, opened.context.authority, ()).is_qualified(
                judgement.criterion, judgement.prompt
            )
            for log in (lazy, whole)
        )
        assert on_part == on_all, seed
        outcomes.append(on_all)
    assert 20 < sum(outcomes) < 130
