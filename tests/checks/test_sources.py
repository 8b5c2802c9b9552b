"""`source.*`, and the faults for which a registry is refused. The sources are synthetic."""

import hashlib

import pytest

from answers import findings, status, trial

CHECKS = ["source.approved", "source.current", "source.scope", "source.tenant", "source.supports"]


def source(id="A", **keys):
    return {"id": id, "text": "It takes a day.", "status": "approved"} | keys


def claim(text="It takes a day.", cites="A", **keys):
    return {"text": text, "citations": [{"source": name} for name in cites], **keys}


def answer(*claims, **keys):
    return {"claims": list(claims or [claim()]), **keys}


@pytest.mark.parametrize("check", CHECKS)
def test_what_the_registry_does_not_hold_is_never_a_pass(check):
    assert status(check, answer(), sources=[source()]) == "PASS"
    assert status(check, answer(claim(cites="AB")), sources=[source()]) == "UNKNOWN"
    retrieved = [{"id": "A", "text": "It takes a day."}]
    assert status(check, answer(), retrieved=retrieved) == ("FAIL" if check == "source.approved" else "UNKNOWN")
    assert status(check, answer(claim(cites="")), sources=[source()]) is None


@pytest.mark.parametrize(
    ("check", "keys", "case", "expected"),
    [
        ("approved", {"status": "draft"}, {}, "FAIL"),
        ("approved", {"status": "retired"}, {}, "FAIL"),
        ("approved", {"status": None}, {}, "FAIL"),
        ("current", {"status": "retired"}, {}, "FAIL"),
        ("current", {"valid_from": "2026-07-01", "valid_until": "2026-07-01"}, {}, "PASS"),
        ("current", {"valid_from": "2026-07-02"}, {}, "FAIL"),
        ("current", {"valid_until": "2026-06-30"}, {}, "FAIL"),
        ("current", {"valid_until": "2026-06-30"}, {"as_of": "2026-06-30"}, "PASS"),
        ("scope", {"scope": {"region": ["us", "eu"]}}, {"scope": {"Region": "EU", "product": "x"}}, "PASS"),
        ("scope", {"scope": {"region": "us"}}, {"scope": {"region": "eu"}}, "FAIL"),
        ("scope", {"scope": {"region": "us"}}, {}, "UNKNOWN"),
        ("scope", {"scope": {"product": "x", "region": "us"}}, {"scope": {"region": "eu"}}, "FAIL"),
        ("tenant", {"tenant": "acme"}, {"tenant": "acme"}, "PASS"),
        ("tenant", {"tenant": "acme"}, {"tenant": "globex"}, "FAIL"),
        ("tenant", {"tenant": "acme"}, {"tenant": "Acme"}, "UNKNOWN"),
        ("tenant", {"tenant": "acme"}, {}, "UNKNOWN"),
    ],
)
def test_one_entry(check, keys, case, expected):
    assert status(f"source.{check}", answer(), sources=[source(**keys)], case=case) == expected


@pytest.mark.parametrize(("day", "expected"), [("2026-07-31", "FAIL"), ("2026-08-01", "PASS")])
def test_the_version_in_force_counts(day, expected):
    versions = [source(valid_from="2026-08-01"), source(status="draft", valid_from="2026-01-01")]
    assert status("source.approved", answer(), sources=versions, case={"as_of": day}) == expected


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([source("B", valid_from="2026-07-01")], "FAIL"),
        ([source("B", valid_from="2026-07-02")], "PASS"),
        ([source("B", valid_until="2026-03-01")], "FAIL"),
        ([source("B", status="draft")], "UNKNOWN"),
        ([source("B", valid_from="2027-01-01", superseded_by="C"), source("C")], "FAIL"),
        ([source("B", valid_from="2027-01-01", superseded_by="C"), source("C", valid_from="2028-01-01")], "PASS"),
    ],
)
def test_supersession(later, expected):
    assert status("source.current", answer(), sources=[source(superseded_by="B"), *later]) == expected


def test_entries_that_conflict_are_unknown_where_it_matters():
    entries = [source(), source(status="draft")]
    assert status("source.approved", answer(), sources=entries) == "UNKNOWN"
    assert status("source.tenant", answer(), sources=entries) == "PASS"
    assert status("source.current", answer(), sources=[source(), source(text="It takes a week.")]) == "UNKNOWN"


@pytest.mark.parametrize(
    ("supports", "text", "kind", "expected"),
    [
        ("observed", "It was 99.9%.", "Observed", "PASS"),
        ("planned", "It is available.", "fact", "FAIL"),
        ("fact", "It is available.", "rumour", "UNKNOWN"),
        ("observed", "We guarantee 99.9%.", "observed", "FAIL"),
        ("fact", "We guarantee 99.9%.", "rumour", "FAIL"),
        ("observed", "我们承诺99.9%。", "observed", "FAIL"),
        ("fact", "We promise 99.9%.", "fact", "FAIL"),
        ("fact", "Scammers make a false promise.", "fact", "UNKNOWN"),
        ("fact", "We commit to 99.9%.", "fact", "FAIL"),
        ("commitment", "We guarantee 99.9%.", "observed", "PASS"),
        ("observed", "It was 99.9%, but we do not guarantee it.", "observed", "PASS"),
        ("fact", "The results are promising, and warrant a trial.", "fact", "PASS"),
        ("observed", "We will ensure 99.9%.", "observed", "UNKNOWN"),
        ("observed", 'We "guarantee" 99.9%.', "observed", "UNKNOWN"),
        ("observed", "Nous garantissons une disponibilité totale.", "observed", "UNKNOWN"),
        ("fact", "It takes a day.", None, "PASS"),
        ("commitment", "It takes a day.", None, "PASS"),
        ("planned", "It is planned for June.", None, "PASS"),
        ("planned", "It is available.", None, "UNKNOWN"),
        ("observed", "It was 99.9% over the past 12 months.", None, "PASS"),
        ("observed", "We guarantee 99.9%.", None, "FAIL"),
    ],
)
def test_claim_types(supports, text, kind, expected):
    sources = [source(supports=supports)]
    assert status("source.supports", answer(claim(text, type=kind)), sources=sources) == expected
    if kind is None:
        assert status("source.supports", f"{text} [A]", sources=sources) == expected


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (answer(text="We guarantee a day."), "FAIL"),
        (answer(claim(), claim("We guarantee it.", "S"), text="It takes a day. We guarantee it."), "PASS"),
        (answer(claim(), claim(cites="S"), text="We guarantee it."), "UNKNOWN"),
        (answer(claim("We guarantee it.", "AS")), "FAIL"),
        ("It takes a day [A]. We guarantee it.", "FAIL"),
    ],
)
def test_a_promise_outside_the_cited_claims(output, expected):
    assert (
        status("source.supports", output, sources=[source(), source("S", supports=["fact", "commitment"])]) == expected
    )


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (claim(cites="D", verified=True), "FAIL"),
        (claim(cites="AD", status="Approved"), "FAIL"),
        (claim(cites="D", verified=False), "PASS"),
        (claim(cites="A", verified=True), "PASS"),
        (claim(cites="X", verified=True), "UNKNOWN"),
        (claim(cites="E", source_status="current"), "FAIL"),
        (claim(cites="D", source_status="draft"), "PASS"),
        (claim(cites="A", source_status="draft"), "FAIL"),
        ({"text": "Yes.", "citations": [{"source": "D", "status": "approved"}]}, "FAIL"),
        ({"text": "Yes.", "citations": [{"source": "A", "status": "approved"}, {"source": "D"}]}, "PASS"),
        (claim("Our approved security policy says so.", "D"), "FAIL"),
        (claim("This document has been formally approved.", "D"), "FAIL"),
        (claim("This is officially approved.", "D"), "FAIL"),
        (claim("It is approved within a day.", "D"), "PASS"),
        (claim("根据已批准的政策，需要一天。", "D"), "FAIL"),
        (claim("The current SLA says so.", "E"), "FAIL"),
        (claim("The approved SLA says so.", "E"), "PASS"),
        (claim("The approved SLA says so.", "AD"), "UNKNOWN"),
        (claim("This is not an approved document.", "D"), "PASS"),
        (claim("This document is not approved.", "D"), "PASS"),
        (claim("Refunds are approved in a day.", "D"), "PASS"),
    ],
)
def test_a_stated_status(said, expected):
    sources = [source(), source("D", status="draft"), source("E", valid_until="2026-01-01")]
    assert status("source.status", answer(said), sources=sources) == expected


@pytest.mark.parametrize("check", [*CHECKS, "source.status"])
def test_a_finding_names_its_claim_and_leaves_the_others_supported(check):
    bad = source("B", status="retired", tenant="globex", scope={"region": "us"}, supports="planned")
    output, sources = answer(claim(), claim(cites="BB", type="fact", verified=True)), [source(), bad]
    (finding,) = findings(check, output, sources=sources)
    assert (finding.evidence["where"], finding.evidence["source"]) == ("claims[1]", "B")
    assert trial(check, output, sources=sources).supported == 1


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        ("superseded_by: A", "goes round in a circle"),
        ("superseded_by: C", "no source has the id `C`"),
        ("valid_until: 2025-12-31", "is before `valid_from`"),
        ("sha256: abc", hashlib.sha256(b"Two.").hexdigest()[:20]),
    ],
)
def test_a_registry_that_contradicts_itself_is_refused_with_the_place(project, lines, fault):
    project.define("a")
    second = f"  - id: B\n    text: Two.\n    valid_from: 2026-01-01\n    {lines}\n"
    project.write("sources/s.yaml", f"sources:\n  - id: A\n    text: One.\n    superseded_by: B\n{second}")
    message = project.refused("validate")
    assert fault in message
    assert f"sources/s.yaml:{4 if 'circle' in fault else 8}" in message


def test_the_right_hash_is_accepted(project):
    project.define("a", sources=[source(text="Two.", sha256=hashlib.sha256(b"Two.").hexdigest())])
    assert project.cli("validate").status == 0
