"""Other tenants' names are hidden in every form, and no audience loses a caveat."""

import json

import pytest

from evalgate.report.masks import NameMatcher
from harness import Project, criterion, forbid

INITECH = "Initech Holdings International"


@pytest.mark.parametrize(
    ("tenant", "texts"),
    [
        (INITECH, ["Initech pays", "initech.com", "INITECH's", "InitechHoldings", "ask IHI", "Ini\u0301tech"]),
        ("globex", ["GlobexCorp", "globexcorp", "myglobexportal", "GLOBEX2", "\uff27lobex"]),
        ("hooli", ["HooliCorp", "hoolicorp", "HOOLIINC", "myhooli", "getHooli", "hooli24", "a\\nhooli"]),
        ("GlobexCorp", ["globex pays", "Globex Corp."]),
        ("customer-wayne-inc", ["wayne", "WayneTech"]),
        ("Blue Sky Logistics", ["bluesky", "Blue-Sky", "blue **sky**"]),
        ("The Walt Disney Company", ["Disney"]),
        ("Müller & Söhne GmbH", ["Mueller", "MULLER", "Müller"]),
        ("nestle", ["Nestlé"]),
        ("BP plc", ["BP pays"]),
        ("C++", ["c++"]),
        ("华为有限公司", ["为华为付款"]),
    ],
)
def test_short_and_joined_forms_are_found(tenant, texts):
    matcher = NameMatcher([], ["acme"], tenants=[tenant])
    assert [text for text in texts if not matcher.is_in(text) or matcher.is_in(matcher.mask(text))] == []


@pytest.mark.parametrize(
    ("own", "tenant", "text"),
    [
        ("acme", INITECH, "International holdings are initially high."),
        ("acme", "Blue Sky Logistics", "Logistics: the sky is blue."),
        ("acme", "Bank of America", "The bank of the river."),
        ("acme", "art", "Start the article."),
        ("acme", "tenant-1", "Each tenant, and tenant-12."),
        ("acme-eu", "acme-us", "Acme, AcmeCorp and acme-eu."),
        ("acme-eu", "acme", "acme-eu and AcmeEU"),
        ("Northwind Traders", "north", "Northwind"),
    ],
)
def test_everyday_words_and_the_readers_own_name_are_kept(own, tenant, text):
    assert NameMatcher([], [own], tenants=[tenant]).mask(text) == text


def test_a_name_that_begins_with_the_readers_own_is_masked():
    assert NameMatcher([], ["acme"], tenants=["acme-corp"]).mask("Acme, not AcmeCorp") == "Acme, not <redacted>"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("tenants") / "workspace")
    answers = {
        "short": "Initech pays 6666 euros, and GlobexCorp pays less",
        "alias": "Swingline pays 7777 euros.",
        "own-alias": "Roadrunner pays 10 euros.",
        "cut": "Fine.",
    }
    cases = [{"id": name, "input": "What does it cost?", "tenant": "acme"} for name in answers]
    cases[-1]["input"] = "x " * 47 + "Initech?"
    cases += [{"id": "g", "tenant": "globex"}, {"id": "i", "tenant": INITECH}]
    rules = {
        "criteria": {"right": criterion("major", forbid("pays"))},
        "tenants": {INITECH: {"aliases": ["Swingline"]}, "acme": {"aliases": "Roadrunner"}},
        "approvals": {"legal": "legal"},
        "reviewers": {"counsel": ["legal"]},
    }
    project.define(cases, rules)
    project.run("r", answers | {"g": "Fine.", "i": "Fine."})
    event = {"document": "d", "answer": "g", "action": "accept", "at": "2020-01-01T00:00:00Z", "synthetic": True}
    project.json("outcomes", "import", "r", project.write("../events.jsonl", [event | {"reviewer": "counsel"}]))
    project.json("accept", "r", "--reviewer", "counsel", "--reason", "Known.")
    return project


def write(project, audience, name="report.json", *options):
    done = project.cli("report", "r", "--audience", audience, "-o", f"../{name}", *options)
    assert "Masking goes by patterns" in done.text
    return (project.root.parent / name).read_text(encoding="utf-8")


def test_a_tenant_gets_its_own_rate_and_alias_and_no_other_name(project):
    text = write(project, "tenant:acme")
    assert [word for word in ("Initec", "Globex", "Swingline", "6666", "7777") if word in text] == []
    assert "Roadrunner pays 10 euros." in text and "The answer is withheld in 2 cases" in text
    assert json.loads(text)["tenant_correct"]["rate"] == {"n": 1, "of": 4, "unit": "case"}
    assert "Correct among the cases of acme alone: 1 of 4 cases (25%)" in text


def test_a_vendors_rows_have_the_question_and_what_the_check_tests(project):
    text = write(project, "vendor")
    assert [word for word in ("Initech", "Globex", "Swingline", "Roadrunner") if word in text] == []
    row = json.loads(text)["cases"][0]
    assert row["question"] == "What does it cost?" and "`forbid` pattern is found" in row["findings"][0]["message"]


@pytest.mark.parametrize(
    ("audience", "suffix"), [("tenant:acme", "html"), ("tenant:acme", "csv"), ("vendor", "md"), ("aggregate", "xml")]
)
def test_no_caveat_is_withheld(project, audience, suffix):
    text = write(project, audience, f"report.{suffix}")
    assert "rest on synthetic data: 1 of 1 event" in text and "does not count 3 known failures" in text
    assert "An approval that the ruleset requires is missing." in text


def test_the_release_note_alone_says_that_outcomes_are_synthetic(project):
    assert "rest on synthetic data" in write(project, "tenant:acme", "note.md", "--note")
