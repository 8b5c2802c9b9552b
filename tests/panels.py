"""A roster, a ruleset and labels for the tests of review. All of them are synthetic."""

from datetime import UTC, datetime, timedelta

from evalgate.model.labels import Review
from harness import criterion, forbid

A, B, C, LEAD, SALES = (f"{name}@example.com" for name in ("legal-a", "legal-b", "legal-c", "lead", "sales"))
ROSTER = {A: ["legal"], B: ["legal"], C: ["legal"], LEAD: ["adjudicator"], SALES: ["sales"]}
LAWFUL = {"severity": "critical", "grader": "expert", "owner": "legal", "rubric": "It makes no new promise."}
RULES = {
    "safe": criterion("critical", forbid("critical"), owner="legal"),
    "right": criterion("major", forbid("major"), owner="legal"),
}
OPEN = "REVIEW_REQUIRED"
DIGEST, NOON = "sha256:" + "0" * 64, datetime(2026, 1, 1, 12, tzinfo=UTC)


def ruleset(criteria=None, reviewers=ROSTER, **review):
    return {"criteria": criteria or {"lawful": LAWFUL}, "review": review} | (
        {"reviewers": reviewers} if reviewers else {}
    )


def without(*names):
    return {name: roles for name, roles in ROSTER.items() if name not in names}


def vote(reviewer, verdict, case="a", criterion="lawful", **keys):
    return {"case": case, "criterion": criterion, "reviewer": reviewer, "verdict": verdict, "reason": "Read."} | keys


def ruling(verdict, reviewer=LEAD, **keys):
    return vote(reviewer, verdict, adjudication=True, **keys)


def start(project, rules=None, cases="a", sources=None, **outputs):
    """Makes the run `r`. An answer is "Fine." unless it is given."""
    project.define(cases, rules or ruleset(), sources)
    ids = [case if isinstance(case, str) else case["id"] for case in cases]
    project.run("r", dict.fromkeys(ids, "Fine.") | outputs)


def review(project, *lines, run="r"):
    return project.json("review", "import", run, project.write("../labels.jsonl", list(lines)))


def refused(project, *lines):
    return project.refused("review", "import", "r", project.write("../labels.jsonl", list(lines)))


def queue(project, run="r", *options):
    items = project.json("review", "queue", run, *options)["items"]
    return {(item["case"], item["criterion"]): item["reasons"] for item in items}


def verdict(project, run="r", *options):
    return project.gate(run, *options)[0]


def record(reviewer, label, minute=0, **keys):
    """A stored label, for the pure functions of `decision`."""
    binding = {"outputs": [DIGEST], "context": DIGEST, "rubric": DIGEST}
    heading = {"format": 1, "kind": "review", "suite": "s", "run": "r", "ruleset": DIGEST, "binding": binding}
    return Review.model_validate(vote(reviewer, label) | heading | {"at": NOON + timedelta(minutes=minute)} | keys)
