"""Who can close an item, and what their words add up to."""

from panels import (
    LEAD,
    OPEN,
    ROSTER,
    SALES,
    A,
    B,
    C,
    queue,
    refused,
    review,
    ruleset,
    ruling,
    start,
    verdict,
    vote,
    without,
)
from tables import table

SPLIT = [vote(A, "pass"), vote(B, "fail")]


@table(
    "raters, batches, release, reason",
    {
        "one pass": (1, [[vote(A, "pass")]], "PASS", None),
        "one fail": (1, [[vote(A, "fail")]], "BLOCKED", None),
        "one unknown": (1, [[vote(A, "unknown")]], OPEN, "objection"),
        "one pass of two": (2, [[vote(A, "pass")]], OPEN, "expert"),
        "one fail of two": (2, [[vote(A, "fail")]], OPEN, "objection"),
        "two passes": (2, [[vote(A, "pass")], [vote(B, "pass")]], "PASS", None),
        "two unknowns": (2, [[vote(A, "unknown"), vote(B, "unknown")]], OPEN, "objection"),
        "one person twice": (2, [[vote(A, "pass")], [vote(A, "pass", reason="Again.")]], OPEN, "expert"),
        "one person in capitals": (2, [[vote(A, "pass")], [vote(A.upper(), "pass", reason="Again.")]], OPEN, "expert"),
        "a majority is not enough": (2, [[*SPLIT, vote(C, "pass")]], OPEN, "disagreement"),
        "an unknown is a dissent": (1, [[vote(A, "pass"), vote(B, "unknown")]], OPEN, "disagreement"),
        "a late fail opens a closed item": (1, [[vote(A, "pass")], [vote(B, "fail")]], OPEN, "disagreement"),
        "a ruling to pass": (2, [SPLIT, [ruling("pass", cause="slip")]], "PASS", None),
        "a ruling to fail": (2, [[*SPLIT, ruling("fail")]], "BLOCKED", None),
        "a ruling alone": (2, [[ruling("pass")]], "PASS", None),
        "a ruling against both": (2, [[vote(A, "pass"), vote(B, "pass"), ruling("fail")]], "BLOCKED", None),
        "a ruling that cannot tell": (1, [[vote(A, "pass"), ruling("unknown")]], OPEN, "objection"),
        "a real conflict": (2, [SPLIT, [ruling("pass", conflict=True)]], OPEN, "conflict"),
        "a conflict settled": (2, [SPLIT, [ruling("unknown", conflict=True)], [ruling("pass")]], "PASS", None),
        "outside material": (1, [[vote(A, "pass", outside=True)]], OPEN, "outside_material"),
        "outside material and a ruling": (
            1,
            [[vote(A, "pass", outside=True), ruling("pass")]],
            OPEN,
            "outside_material",
        ),
        "outside material can fail": (1, [[vote(A, "fail", outside=True)]], "BLOCKED", None),
        "a fail corrected": (1, [[vote(A, "fail")], [vote(A, "pass")]], "PASS", None),
        "a pass corrected": (1, [[vote(A, "pass")], [vote(A, "fail")]], "BLOCKED", None),
        "a dissent withdrawn": (2, [SPLIT, [vote(B, "pass")]], "PASS", None),
        "an old file undoes no correction": (
            1,
            [[vote(A, "pass")], [vote(A, "fail")], [vote(A, "pass")]],
            "BLOCKED",
            None,
        ),
    },
)
def test_what_labels_add_up_to(project, raters, batches, release, reason):
    start(project, ruleset(raters=raters))
    for batch in batches:
        review(project, *batch)
    gate = project.json("gate", "r")
    assert (gate["verdict"], gate["automatic_verdict"]) == (release, OPEN)
    assert [reason in item["reasons"] for item in gate["queue"]] == [True] * bool(reason)


def listing(**keys):
    return ROSTER | {A: {"roles": ["legal"], **keys}}


@table(
    "roster, line, naming",
    {
        "not listed": (ROSTER, vote("other@example.com", "pass"), "not among"),
        "another role": (ROSTER, vote(SALES, "pass"), "role `legal`"),
        "an adjudicator is no owner": (ROSTER, vote(LEAD, "pass"), "role `legal`"),
        "an owner is no adjudicator": (ROSTER, ruling("pass", A), "role `adjudicator`"),
        "a stake in the tenant": (listing(conflicts={"tenant": "acme"}), vote(A, "pass"), "conflict of interest"),
        "a stake in the document": (listing(conflicts={"document": "d"}), vote(A, "pass"), "conflict of interest"),
        "a stake in the case": (listing(conflicts={"case": "a"}), vote(A, "pass"), "conflict of interest"),
        "away": (listing(away=[{"from": "2020-01-01"}]), vote(A, "pass"), "away"),
        "a conflict without a ruling": (ROSTER, vote(A, "pass", conflict=True), "is only for an adjudicator's ruling"),
        "no reason": (ROSTER, vote(A, "pass", reason=" "), "reason"),
    },
)
def test_a_label_without_authority_stores_nothing(project, roster, line, naming):
    start(project, ruleset(reviewers=roster), [{"id": "a", "tenant": "acme", "document": "d"}])
    assert naming in refused(project, vote(B, "pass"), line)


@table(
    "labels, roster, release, reason",
    {
        "their pass goes": ([vote(A, "pass")], without(A), OPEN, "expert"),
        "their fail reopens": ([vote(A, "fail")], without(A), OPEN, "reopened"),
        "their dissent stays": (SPLIT, without(B), OPEN, "reopened"),
        "their ruling to pass goes": ([*SPLIT, ruling("pass")], without(LEAD), OPEN, "disagreement"),
        "their ruling to fail reopens": ([vote(A, "pass"), ruling("fail")], without(LEAD), OPEN, "reopened"),
        "a fail that was ruled on rests": ([*SPLIT, ruling("pass")], without(B), "PASS", None),
        "another role": ([vote(A, "pass")], ROSTER | {A: ["sales"]}, OPEN, "expert"),
        "a stake declared later": ([vote(A, "pass")], listing(conflicts={"case": "a"}), OPEN, "expert"),
        "an absence takes nothing back": ([vote(A, "pass")], listing(away=[{"from": "2020-01-01"}]), "PASS", None),
    },
)
def test_when_a_reviewer_loses_their_say(project, labels, roster, release, reason):
    start(project)
    review(project, *labels)
    project.define("a", ruleset(reviewers=roster))
    gate = project.json("gate", "r")
    assert gate["verdict"] == release
    assert [reason in item["reasons"] for item in gate["queue"]] == [True] * bool(reason)


def test_a_reopened_item_closes_on_a_new_label(project):
    start(project)
    review(project, vote(A, "fail"))
    project.define("a", ruleset(reviewers=without(A)))
    review(project, vote(B, "pass"))
    assert verdict(project) == "PASS"


def test_without_a_roster_anyone_labels_and_rules(project):
    start(project, ruleset(reviewers=None))
    review(project, vote("one", "pass"), vote("two", "fail"))
    assert "disagreement" in queue(project)["a", "lawful"]
    review(project, ruling("pass", "three"))
    assert verdict(project) == "PASS"


def test_a_ruling_keeps_the_first_labels_and_a_correction_erases_nothing(project):
    start(project)
    review(project, *SPLIT)
    before = project.files()
    stored = project.root / review(project, ruling("pass", cause="rubric"))["stored"]
    assert f'"labels":{{"{A}":"pass","{B}":"fail"}}' in stored.read_text()
    assert review(project, vote(A, "fail"))["corrections"] == 1
    assert before.items() < project.files().items()


@table(
    "ours, theirs, release",
    {
        "two raters": (vote(A, "pass"), vote(B, "pass"), "PASS"),
        "two who differ": (vote(A, "pass"), vote(B, "fail"), OPEN),
        "one person on both": (vote(A, "pass"), vote(A, "pass", reason="Again."), OPEN),
        "two adjudicators' words": (ruling("pass"), ruling("fail"), OPEN),
    },
)
def test_two_branches_merge_and_their_verdicts_still_verify(project, ours, theirs, release):
    start(project, ruleset(raters=2))
    project.commit()
    for branch, line in (("ours", ours), ("theirs", theirs)):
        project.git("checkout", "--quiet", "-b", branch, "main")
        review(project, line)
        project.json("gate", "r", "--record")
        project.commit()
    project.git("merge", "--quiet", "--message=Merge", "ours")
    assert verdict(project) == release
    assert project.json("verify")["records"] == 2
