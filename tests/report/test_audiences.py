"""Each audience's files hold the canaries that it may see, and no other."""

import json
import re
import zipfile
from dataclasses import dataclass

import pytest

from evalgate.report.allowed import keep_allowed_fields
from evalgate.report.masks import NameMatcher
from harness import Project, criterion, forbid

FORMATS = ("html", "md", "json", "xml", "csv", "zip")
RULES = {
    "criteria": {
        "own": criterion("critical", "source.tenant", owner="security"),
        "right": criterion("major", forbid(r"wrong\w*"), owner="legal"),
        "tone": {"severity": "major", "grader": "expert", "rubric": "It is polite.", "owner": "sales"},
        "faithful": {"severity": "warning", "grader": "judge", "rubric": "It is sourced."},
    },
    "judge": {"name": "j"},
    "documents": {"facts": {"region": {"phrases": ["north", "south"]}}},
    "slices": {"required": ["tenant"]},
    "not_measured": ["Audio."],
}


def case(name, tenant, **keys):
    own = {"expect": {"reference": f"zqreference{name}"}, "meta": {"note": "zqmeta"}, "document": f"zqdoc{tenant}"}
    return {"id": f"zqid{name}", "input": f"zqinput{name}", "tenant": f"zq{tenant}"} | own | keys


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Tenant `one` has the cases a, b and leak, which cites a source of tenant `two`. That one has c and d."""
    project = Project(tmp_path_factory.mktemp("audiences") / "workspace")
    sources = [{"id": f"zqsource{t}", "text": f"It is zqtext{t}.", "tenant": f"zq{t}"} for t in ("one", "two")]
    cases = [case("a", "one"), case("b", "one"), case("leak", "one"), case("c", "two"), case("d", "two")]
    project.define([*cases, case("gone", "two")], RULES, sources)
    project.run("old", {f"zqid{name}": "zqbaseline" for name in ("a", "b", "leak", "c", "d", "gone")})
    project.define(cases, RULES, sources)
    answers = {
        "a": "zqanswera [zqsourceone].",
        "b": "zqanswerb is wrong, zqone. Ask zqmail@example.com with token=zqtoken1234.",
        "leak": "zqanswerleak is zqtexttwo [zqsourcetwo].",
        "c": "zqanswerc is wrong in the north.",
        "d": "zqanswerd is in the south.",
    }
    project.run("r", {f"zqid{name}": answer for name, answer in answers.items()})
    said = {"case": "zqida", "criterion": "tone", "reviewer": "zqreviewer", "verdict": "fail", "reason": "zqreason"}
    project.json("review", "import", "r", project.write("../said.jsonl", [said]))
    judged = {"case": "zqidb", "criterion": "faithful", "verdict": "fail", "reason": "zqjudge"}
    project.json("judge", "r", "--import", project.write("../judged.jsonl", [judged]))
    lifted = ("--reviewer", "zqowner", "--reason", "zqexcuse", "--until", "2999-01-01")
    project.cli("review", "override", "r", "zqidc", "right", *lifted)
    event = {"document": "zqdoctwo", "answer": "zqidd", "action": "critical", "at": "2020-01-01T00:00:00Z"}
    events = project.write("../events.jsonl", [event | {"reviewer": "zqauditor", "reason": "zqevent", "minutes": 1}])
    project.json("outcomes", "import", "r", events)
    return project


def written(project, suffix, *options):
    project.cli("report", "r", "--baseline", "old", "-o", f"../report.{suffix}", *options)
    path = project.root.parent / f"report.{suffix}"
    if suffix != "zip":
        return path.read_text(encoding="utf-8")
    with zipfile.ZipFile(path) as archive:
        return "\n".join(name + archive.read(name).decode() for name in archive.namelist())


def canaries(text):
    return set(re.findall(r"zq([a-z0-9]+)", text))


MAY_SEE = {
    "aggregate": "",
    "vendor": "inputb answerb",
    "tenant:zqone": "one docone ida idb idleak inputa inputb inputleak answera answerb mail token1234 "
    "sourceone textone",
    "role:legal": "one two docone doctwo idb idc inputb inputc answerb answerc referenceb referencec mail token1234 "
    "baseline owner excuse",
}


@pytest.mark.parametrize("audience", MAY_SEE)
@pytest.mark.parametrize("suffix", FORMATS)
def test_an_audience_gets_the_whole_verdict_and_nothing_that_is_not_its_own(project, audience, suffix):
    text, allowed = written(project, suffix, "--audience", audience), set(MAY_SEE[audience].split())
    assert "BLOCKED" in text
    assert canaries(text) == allowed if suffix in ("json", "zip") else canaries(text) <= allowed


def test_without_an_audience_the_canaries_are_there(project):
    hidden = "idgone sourcetwo texttwo answerleak reviewer reason judge meta auditor event baseline excuse"
    assert set(hidden.split()) <= canaries(written(project, "json"))


def test_the_counts_and_states_are_those_of_the_whole_run(project):
    whole, part = (json.loads(written(project, "json", *o)) for o in ((), ("--audience", "tenant:zqtwo")))
    assert all(part[key] == whole[key] for key in ("verdict", "terminals", "metrics"))
    assert [c["state"] for c in part["conditions"]] == [c["state"] for c in whole["conditions"]]
    assert [case["id"] for case in part["cases"]] == ["zqidc", "zqidd"]


def test_the_release_note_is_filtered_too(project):
    assert "excuse" in canaries(written(project, "md", "--note"))
    assert not canaries(written(project, "md", "--note", "--audience", "aggregate"))


@pytest.mark.parametrize(
    ("audience", "hint"),
    [
        ("", "no audience"),
        ("tenant", "no audience"),
        ("vendor:x", "no audience"),
        ("role:legl", "legal"),
        ("tenant:x", "x"),
    ],
)
def test_an_unknown_audience_is_refused(project, audience, hint):
    assert hint in project.refused("report", "r", "-o", "r.md", "--audience", audience)


def test_a_field_that_is_not_listed_is_withheld():
    @dataclass
    class Later:
        known: object
        text: str
        ids: list
        figure: int

    kept = keep_allowed_fields(Later([Later("a", "b", ["c"], 1)], "d", ["e"], 2), ({Later: "known"},), str.upper)
    assert kept == Later([Later("A", "(withheld)", [], None)], "(withheld)", [], None)


@pytest.fixture(scope="module")
def sly(tmp_path_factory):
    """What begins with `zq` is in a place that is easy to overlook, and no audience but a role may see it."""
    project = Project(tmp_path_factory.mktemp("sly") / "workspace")
    checks = forbid(r"wrong|(?<=token=)\w+"), "expect.points", "expect.owner"
    rules = {"criteria": {"right": criterion("major", *checks)}, "not_measured": ["The portal of Zqother Corp."]}
    sources = [{"id": "zqlater", "text": "Later.", "tenant": "zqother-corp", "valid_from": "2999-01-01"}]
    asked = {
        "escaped": {},
        "expects": {"expect": {"points": ["zqpoint"], "owner": "zqowner"}, "slices": {"kind": "plain"}},
        "own-check": {"checks": [{"text.contains": {"all": ["zqwanted"]}}]},
        "loose": {},
        "early": {},
        "named": {},
        "document": {},
    }
    cases = [{"id": name, "tenant": "mine"} | keys for name, keys in asked.items()]
    other = {"id": "other", "tenant": "zqother-corp", "document": "zqbid", "scope": {"customer": "ZQOTHER CORP"}}
    cases += [other, {"id": "inline", "tenant": "zqother-corp", "sources": [{"id": "p", "text": "zqinline"}]}]
    project.define(cases, rules, sources)
    outputs = [
        {"case": "escaped", "output": {"note": "wrong:\nzqother-corp"}},
        {"case": "expects", "output": "It is wrong."},
        {"case": "own-check", "output": "It is wrong."},
        {"case": "loose", "output": "wrong", "retrieved": [{"id": "chunk", "text": "zqother_corp pays zqprice."}]},
        {"case": "early", "output": "wrong zqretold", "retrieved": [{"id": "zqlater", "text": "zqretold"}]},
        {"case": "named", "output": "As zqlater says, wrong zqretold."},
        {"case": "document", "output": "See zqbid, which is wrong."},
        {"case": "other", "output": "Ask zqbob@zqother-corp.com, token=zqsecret, AKIAzq0123456789ABCDEF."},
        {"case": "inline", "output": "It is wrong: zqinline [p]."},
    ]
    project.run("old", outputs)
    project.run("r", outputs)
    project.cli("incident", "open", "zqincident", "r", "other", "--owner", "zqlead", "--reason", "zqharm")
    return project


@pytest.mark.parametrize("audience", ["aggregate", "vendor", "tenant:mine"])
def test_nothing_leaks_by_a_side_door(sly, audience):
    assert canaries(written(sly, "zip", "--audience", audience).lower()) == set()


@pytest.mark.parametrize(
    ("names", "text", "masked"),
    [
        (["acme"], "acme-eu, Acme and acmes", "acme-eu, <redacted> and acmes"),
        (["S-1", "S-10", "S-2"], "S-10 S-1 S-11 s_2", "<redacted> <redacted> S-11 <redacted>"),
        (["2", "a", "4711"], "2 of 4711 in a run", "2 of <redacted> in a run"),
        (["华为"], "为华为2026年", "为<redacted>2026年"),
    ],
)
def test_names_are_masked_as_words(names, text, masked):
    assert NameMatcher(names, own_names=["acme-eu"]).mask(text) == masked


def test_a_tenant_may_have_one_of_the_reports_own_words_as_its_name(tmp_path):
    project = Project(tmp_path / "workspace")
    project.define([{"id": word, "tenant": word} for word in ("input", "correct", "kind")])
    for run in ("old", "r"):
        project.run(run, dict.fromkeys(("input", "correct", "kind"), "major"))
    assert all("BLOCKED" in written(project, "zip", "--audience", audience) for audience in ("vendor", "aggregate"))
