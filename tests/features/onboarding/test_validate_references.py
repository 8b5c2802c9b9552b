"""`validate` follows the names that one file gives to things in another."""

import pytest

from evalgate.features.onboarding.validate import validate_workspace
from evalgate.model.errors import InputError
from harness import criterion
from tables import table


def define(project, owner="legal", **keys):
    project.define(["refund"], {"criteria": {"clear": criterion("major", "output.json", owner=owner)}} | keys)


def warnings(project):
    return [(fault.key, fault.message) for fault in validate_workspace(workspace=project.root).warnings]


def anchored(case, name):
    return {"anchors": [{"case": case, "criterion": name, "output": "Yes.", "verdict": "pass"}]}


def test_an_anchor_names_a_case_and_a_criterion(project):
    define(project, review=anchored("refund", "clear"))
    assert warnings(project) == []
    define(project, review=anchored("refnud", "claer"))
    with pytest.raises(InputError) as refusal:
        validate_workspace(workspace=project.root)
    assert {fault.key for fault in refusal.value.faults} == {"review.anchors[0].case", "review.anchors[0].criterion"}
    assert "Did you mean `refund`?" in str(refusal.value)


@table(
    "keys, place",
    {
        "an owner": ({"owner": "legl"}, "criteria.clear.owner"),
        "capacity": ({"review": {"capacity": {"legl": {"hours": 2}}}}, "review.capacity.legl"),
        "an approval": ({"approvals": {"terms": "legl"}}, "approvals.terms"),
    },
)
def test_a_role_that_nobody_holds(project, keys, place):
    define(project, **keys)
    assert warnings(project) == []
    define(project, reviewers={"counsel@example.com": ["legal"]}, **keys)
    assert warnings(project) == [(place, "nobody under `reviewers` holds the role `legl`. Did you mean `legal`?")]


@table(
    "text, said",
    {
        "a suite": ("other: {candidate: first}", "there is no suite `other`"),
        "a candidate": ("s: {candidate: frist}", "Did you mean `first`?"),
        "a baseline": ("s: {candidate: first, baseline: old}", "there is no run `old`"),
    },
)
def test_a_release_of_what_is_not_there(project, text, said):
    define(project)
    project.run("first", {"refund": "{}"})
    project.write("runs/release.yaml", "s: {candidate: first}")
    assert warnings(project) == []
    project.write("runs/release.yaml", text)
    ((_, message),) = warnings(project)
    assert said in message


def test_a_misspelt_key_of_a_release_is_refused(project):
    define(project)
    project.write("runs/release.yaml", "s: {candidate: a, basline: b}")
    with pytest.raises(InputError, match="Did you mean `baseline`"):
        validate_workspace(workspace=project.root)
