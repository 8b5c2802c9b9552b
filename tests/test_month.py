"""A synthetic team's month, on a real repository with a clone for each person."""

from harness import criterion, forbid
from pulls import clone

A, B, LEAD = (f"{role}@example.com" for role in ("legal-a", "legal-b", "lead"))
BASE = ("--base", "origin/main")


def rules(rubric="It promises nothing.", reviewers=(A, B)):
    lawful = {"severity": "critical", "grader": "expert", "owner": "legal", "rubric": rubric}
    return {
        "criteria": {"lawful": lawful, "right": criterion("major", forbid("wrong"))},
        "reviewers": {reviewer: ["legal"] for reviewer in reviewers} | {LEAD: ["adjudicator"]},
        "watch": ["prompt.txt"],
    }


def review(person, run, reviewer, verdict="pass"):
    """Labels all that waits, and returns those cases."""
    cases = [item["case"] for item in person.json("review", "queue", run)["items"]]
    said = {"criterion": "lawful", "reviewer": reviewer, "verdict": verdict, "reason": "Synthetic."}
    person.cli("review", "import", run, person.write("../labels.jsonl", [said | {"case": case} for case in cases]))
    return "".join(cases)


def branch(person, name):
    person.git("fetch", "--quiet")
    person.git("checkout", "-qb", name, "origin/main")


def sign(person, run):
    person.cli("review", "signoff", run, "policy", "--reviewer", LEAD, "--reason", "Agreed.")


def test_evidence_never_conflicts_and_every_verdict_verifies_in_a_fresh_clone(project):
    """`git` raises on any conflict."""
    recorded = set()

    def decide(person, *options):
        view = person.json("gate", *options, "--record")
        release = view["releases"]["s"] if "releases" in view else view
        recorded.add(release["recorded"])
        person.commit()
        return release

    def land(person, *how):
        name = person.git("branch", "--show-current").strip()
        project.git("fetch", "--quiet", person.root, name)
        project.git("merge", *how, "FETCH_HEAD")
        if "--squash" in how:
            assert project.json("gate", "--staged", "--stage", "merge")["verdict"] == "PASS"
            project.commit()

    # The first release.
    answers = {case: f"Answer {case}." for case in "abc"}
    project.define("abc", rules())
    project.write("prompt.txt", "One.")
    project.run("v1", answers)
    project.cli("release", "v1")
    assert review(project, "v1", A) == "abc"
    assert decide(project)["verdict"] == "PASS"
    developer, researcher = clone(project, "developer"), clone(project, "researcher")

    # Two branches at once, each with a run, reviews and a verdict. One is squashed.
    branch(developer, "prompt")
    developer.write("prompt.txt", "Two.")
    developer.run("v2", answers | {"b": "A better b."})
    developer.cli("release", "v2")
    assert decide(developer, *BASE)["verdict"] == "REVIEW_REQUIRED"
    assert review(developer, "v2", B) == "b"
    assert decide(developer, *BASE)["verdict"] == "PASS"
    branch(researcher, "trial")
    researcher.run("trial", answers | {"c": "We promise c."})
    assert review(researcher, "trial", A, "fail") == "c"
    assert decide(researcher, "trial", *BASE)["verdict"] == "BLOCKED"
    land(developer, "--squash")

    # The other is now behind, and is rebased.
    researcher.git("fetch", "--quiet")
    assert "git merge origin/main" in researcher.refused("gate", *BASE)
    researcher.git("rebase", "origin/main")
    assert decide(researcher, *BASE)["verdict"] == "PASS"
    land(researcher, "--ff-only")

    # The rubric changes, while another branch adds a run and a verdict under the old one.
    branch(developer, "rubric")
    branch(researcher, "again")
    developer.define("abc", stricter := rules("It promises and implies nothing."))
    assert len(decide(developer, *BASE)["ruleset_change"]["lapsed_reviews"]) == 3
    assert review(developer, "v2", B) == "abc"
    sign(developer, "v2")
    assert decide(developer, *BASE)["verdict"] == "PASS"
    researcher.run("again", answers)
    assert decide(researcher, "again", *BASE)["verdict"] == "PASS"
    land(developer, "--no-ff", "--no-edit")
    land(researcher, "--no-ff", "--no-edit")

    # The reviewer of those labels leaves. The change says what will lapse, and a colleague takes over.
    branch(developer, "leaving")
    developer.define("abc", rules(stricter["criteria"]["lawful"]["rubric"], [A]))
    sign(developer, "v2")
    leaving = decide(developer, *BASE)
    assert leaving["verdict"] == "PASS"
    assert [(r["case"], r["reviewer"]) for r in leaving["ruleset_change"]["lapsed_reviews"]] == [(c, B) for c in "abc"]
    land(developer, "--squash")
    assert decide(project)["verdict"] == "REVIEW_REQUIRED"
    assert review(project, "v2", A) == "abc"
    assert decide(project)["verdict"] == "PASS"

    fresh = clone(project, "fresh", "--depth=1", "--config=core.autocrlf=true")
    verified = fresh.json("verify")
    assert (verified["faults"], verified["notices"], verified["records"]) == ([], [], len(recorded))
    assert len(recorded) == 11
    assert fresh.json("gate")["verdict"] == "PASS"
