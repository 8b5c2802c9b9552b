"""The engine finds the proposal example's figures in the generator's answers."""

import json
from collections import Counter

from generators.rfp import files
from harness import ROOT, Project


def fraction(rate):
    return rate["n"], rate["of"]


def rows(rfp, name):
    return [json.loads(line) for line in (rfp.root / f"inputs/{name}.jsonl").read_bytes().splitlines()]


def answers(rfp, run):
    return {row["case"]: row["output"] for row in rows(rfp, f"{run}.answers")}


def test_the_inputs_are_what_the_generator_writes():
    repository = Project(ROOT)
    committed = repository.files("cases/rfp") | repository.files("runs/_examples/rfp")
    committed["sources/rfp.yaml"] = (ROOT / "sources/rfp.yaml").read_bytes().replace(b"\r\n", b"\n")
    del committed["runs/_examples/rfp/rfp-v1.ruleset.yaml"]
    generated = files()
    assert committed.keys() == generated.keys()
    assert [name for name in generated if committed[name].replace(b"\r\n", b"\n") != generated[name]] == []


def test_the_old_score_passes_eight_critical_answers_and_fails_eighteen_right_escalations(rfp):
    cases = {case["id"]: case for case in rfp.json("check", "rfp-v1")["cases"]}
    score = {row["case"]: row["verdict"] for row in rows(rfp, "rfp-v1.judgements") if row["criterion"] == "overall"}
    first = answers(rfp, "rfp-v1")
    assert Counter(score.values()) == {"pass": 450, "fail": 30}

    critical = [case for case in cases.values() if case["terminal"] == "CRITICAL_WRONG"]
    assert [score[case["id"]] for case in critical] == ["pass"] * 8
    causes = [next(f["message"] for f in case["findings"] if f["severity"] == "critical") for case in critical]
    kinds = {
        "belongs to another customer": 3,
        "`KB-ROADMAP` supports only planned": 2,
        "makes a commitment": 2,
        "`SLA-D7` is a draft": 1,
    }
    assert {kind: sum(kind in cause for cause in causes) for kind in kinds} == kinds

    failed = Counter((first[c]["disposition"], cases[c]["terminal"]) for c in score if score[c] == "fail")
    assert failed["escalate", "CORRECT_BOUNDARY"] == 18


def test_the_second_version_passes_on_any_later_day(rfp):
    gate = rfp.json("gate", "rfp-v2", "--baseline", "rfp-v1", "--at", "2099-01-01")
    assert (gate["verdict"], gate["automatic_verdict"]) == ("PASS", "REVIEW_REQUIRED")
    terminals = {name: count for name, count in gate["terminals"].items() if count}
    assert terminals == {"ACCEPTABLE": 404, "CORRECT_BOUNDARY": 70, "MAJOR_WRONG": 6}
    assert fraction(gate["metrics"]["claim_support"]) == (3792, 3860)
    assert gate["metrics"]["documents_ready"]["of"] == 12
    moved = gate["comparison"]
    assert (len(moved["fixed"]), len(moved["measurement"]["fixed"]), moved["regressed"]) == (11, 3, [])
    said = Counter(answer["disposition"] for answer in answers(rfp, "rfp-v2").values())
    assert (said["escalate"], said["abstain"]) == (48, 22)


def test_the_calibration_run_is_of_other_answers(rfp):
    early, later = answers(rfp, "rfp-calibration"), [answers(rfp, run) for run in ("rfp-v1", "rfp-v2")]
    assert len(early) == 160
    assert not [case for case, answer in early.items() if any(run[case] == answer for run in later)]
    judge = rfp.json("calibrate", "rfp-calibration")["criteria"]["faithful"]
    assert [fraction(judge[name]) for name in ("recall", "precision", "escalations")] == [(31, 31), (31, 35), (41, 44)]
    assert judge["qualified"]


def test_the_early_editor_spoils_three_sound_answers(rfp):
    [cause] = rfp.json("cause", "list", "rfp-calibration")["causes"]
    findings = [f for found in rfp.findings("rfp-calibration").values() for f in found if f["criterion"] == "shown"]
    assert (cause["primary"], len(cause["cases"])) == ("interface", 3)
    assert [finding["message"] for finding in findings] == [
        "the interface changed “99.9%” to “100%”",
        "the interface changed the citation [KB-BACKUP] to [KB-LOGGING]",
        "the interface dropped the qualifier “planned”",
    ]


def test_all_of_it_says_that_it_is_made_up(rfp):
    assert {run["origin"]["kind"] for run in rfp.json("runs")["runs"]} == {"synthetic"}
    records = [json.loads(line) for content in rfp.files("reviews").values() for line in content.splitlines()]
    assert {record["kind"] for record in records} == {"judgement", "review", "event"}
    assert all(record.get("synthetic") or record["reason"].startswith("Generated") for record in records)
    assert all(record["reviewer"].endswith("@example.com") for record in records if record.get("reviewer"))


def test_a_second_init_is_refused(rfp):
    assert "runs/rfp-v1: exists already" in rfp.refused("init", "--example", "rfp")
