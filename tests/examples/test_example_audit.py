"""The audit finds the behaviours that the generator planted in the proposal example's half year of renewals."""

from auditing import errors, proposed, withheld
from generators.rfp_renewals import SUITE, WRONG_NUMBER, files
from harness import ROOT, Project


def audit(project):
    return project.json("audit", SUITE, "--at", "2026-07-31")["suites"][SUITE]


def test_the_inputs_are_what_the_generator_writes():
    committed = Project(ROOT).files(f"runs/_examples/{SUITE}")
    committed[f"cases/{SUITE}.yaml"] = (ROOT / f"cases/{SUITE}.yaml").read_bytes()
    assert {name: content.replace(b"\r\n", b"\n") for name, content in committed.items()} == files()


def test_july_has_a_miss_false_alarms_a_backlog_drift_and_each_kind_of_proposal(rfp):
    july = audit(rfp)
    assert errors(july, "misses") == {("rules", "numbers"): [(WRONG_NUMBER, "review")]}
    assert {key: len(found) for key, found in errors(july, "false_alarms").items()} == {("rules", "no-guarantees"): 2}
    assert {age["criterion"]: age["oldest_age"] for age in july["queue"] if age["open"]} == {"numbers": 25, "tone": 25}
    assert [grade for grade, drift in july["outcomes"].items() if drift["drifted"]] == ["accept", "major_rework"]

    figures = {
        (one["kind"], one["criterion"]): [(rate["n"], rate["of"]) for rate in one["figures"].values()]
        for one in july["proposals"]
    }
    assert figures == {
        ("clarify_rubric", "tone"): [(12, 48), (12, 48)],
        ("always_overridden", "no-guarantees"): [(8, 8)],
        ("move_to_rules", "commitment"): [(24, 24), (0, 168)],
        ("lower_sample", "own-tenant"): [(0, 92), (92, 92)],
        ("never_fires", "own-tenant"): [(0, 192)],
        ("never_fires", "numbers"): [(0, 120)],
    }
    assert "People failed 1 answer that" in proposed(july, "never_fires")[1]["evidence"]
    assert withheld(july, "lower_sample") == {"numbers": "it failed in 1 case"}


def test_a_new_region_raises_the_rate_and_ends_the_case_for_a_lower_one(rfp):
    rfp.write(f"cases/{SUITE}/apac.jsonl", [{"id": "apac-1", "input": "Where?", "scope": {"region": "apac"}}])
    july = audit(rfp)
    assert [one["sample"] for one in proposed(july, "raise_sample")] == [[{"scope": {"region": "apac"}, "rate": 0.2}]]
    assert withheld(july, "lower_sample")["own-tenant"] == "the scope `region=apac` is new"
