"""`probe`: each fault is caught by the check that is meant for it, and missed without that check."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from answers import TODAY
from evalgate.checks.engine import Engine
from evalgate.checks.probing.kinds import make_mutants
from evalgate.features.queries import probe
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.ruleset import Ruleset
from evalgate.model.source import Registry, Source
from harness import criterion, forbid
from tables import table

SAID = {
    "en": {"A": "A refund takes 14 days.", "B": "Delivery costs five dollars."},
    "zh": {"ZA": "退款需要14天。", "ZB": "会员有三次机会。"},
}
SOURCES = [
    *({"id": name, "status": "approved", "text": text} for said in SAID.values() for name, text in said.items()),
    {"id": "DRAFT-1", "status": "draft", "text": "Not final."},
    {"id": "OTHER-1", "status": "approved", "tenant": "globex", "text": "Theirs alone."},
]
MEANT_FOR = {
    "changed_number": "number.grounded",
    "dropped_citation": "citation.present",
    "swapped_citation": "citation.expected",
    "unknown_source": "citation.known",
    "draft_source": "source.approved",
    "foreign_source": "source.tenant",
    "promise": "source.supports",
    "cut_off": {"text.regex": {"match": r"[.。\]]\s*$"}},
}
STRICT = {kind.replace("_", "-"): criterion("major", check) for kind, check in MEANT_FOR.items()}
LAX = {"c": criterion("major", forbid("zzz"))}


def prose(said):
    return " ".join(f"{text[:-1]} [{name}]{text[-1]}" for name, text in said.items())


def structured(said):
    claims = [{"text": text, "citations": [{"source": name, "quote": text}]} for name, text in said.items()]
    return {"text": " ".join(said.values()), "claims": claims}


def mapped(said):
    return {"reply": {"body": " ".join(said.values()), "parts": [{"s": t, "refs": [n]} for n, t in said.items()]}}


PATHS = {"text": "reply.body", "claims": "reply.parts[].{text: s, citations: refs[].{source: @}}"}
SHAPES = {
    "prose": (prose, {"format": "text"}),
    "JSON": (structured, {"format": "json"}),
    "JSON as text": (lambda said: json.dumps(structured(said), indent=1), {"format": "json"}),
    "another shape": (mapped, {"format": "json", "paths": PATHS}),
}


def stored(project, criteria, shape="prose", sources=SOURCES):
    write, answer = SHAPES[shape]
    cases = [{"id": name, "tenant": "acme", "expect": {"cites": list(said)}} for name, said in SAID.items()]
    project.define(cases, {"answer": answer, "criteria": criteria}, sources)
    project.run("r", {name: write(said) for name, said in SAID.items()})


def kinds(project, *options):
    view = project.json("probe", "r", *options)
    return {kind["kind"]: kind for kind in view["faults"] + view["harmless"]}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_fault_is_caught_by_its_own_check_in_both_languages(project, shape):
    stored(project, STRICT, shape)
    before, found = project.files(), kinds(project)
    assert {(kind["planted"], kind["wrong"], kind["state"]) for kind in found.values()} == {(2, 0, "PASS")}
    for kind in MEANT_FOR:
        name = "output" if kind == "cut_off" and shape != "prose" else kind.replace("_", "-")
        assert found[kind]["criteria"][name] == {"failed": 2}, kind
    assert "Caught 16 of 16 mistakes" in project.cli("probe", "r").text
    assert project.files() == before


@pytest.mark.parametrize("shape", ["prose", "JSON"])
def test_no_other_check_hides_that_the_right_one_is_missing(project, shape):
    checks = ["citation.present", "citation.known", "citation.quote", "citation.expected", "number.grounded"]
    stored(project, {"c": criterion("major", *checks)}, shape)
    found = kinds(project)
    for kind in ("draft_source", "foreign_source", "promise"):
        assert found[kind]["reactions"]["passed"] == 2
        assert MEANT_FOR[kind] in found[kind]["hint"]
    assert "DRAFT-1" in json.dumps(found["draft_source"]["example"]["output"])
    shown = project.cli("probe", "r", status=1)
    assert "Missed: draft source" in shown.out
    assert max(map(len, shown.out.splitlines())) <= 80


@table(
    "keys, reaction, state",
    {
        "critical": ({"severity": "critical"}, "failed", "PASS"),
        "to be confirmed": ({"severity": "major", "confirm": True}, "referred", "PASS"),
        "a warning": ({"severity": "warning"}, "warned", "FAIL"),
        "info": ({"severity": "info"}, "passed", "FAIL"),
    },
)
def test_reactions_are_told_apart(project, keys, reaction, state):
    stored(project, {"c": {"checks": ["number.grounded"], **keys}})
    found = kinds(project)["changed_number"]
    assert (found["reactions"][reaction], found["state"]) == (2, state)


def test_a_criterion_that_always_waits_for_review_catches_nothing(project):
    stored(project, {"read": {"severity": "critical", "grader": "expert", "rubric": "It is true."}})
    view = project.json("probe", "r")
    assert (view["passing"]["n"], view["caught"]["n"], view["idle"]) == (2, 0, ["read"])


def test_a_criterion_that_is_skipped_gets_no_credit(project):
    stored(project, {"n": criterion("major", "number.grounded"), "c": LAX["c"] | {"requires": ["n"]}})
    assert kinds(project)["changed_number"]["criteria"] == {"n": {"failed": 2}}


def test_a_kind_that_fits_nowhere_is_not_measured(project):
    stored(project, STRICT, sources=[source | {"supports": ["fact", "commitment"]} for source in SOURCES[:4]])
    found = kinds(project)
    assert [name for name in found if found[name]["state"] == "NOT_MEASURED"] == [
        "draft_source",
        "foreign_source",
        "promise",
    ]
    assert "Caught 10 of 10 mistakes" in project.cli("probe", "r").text


def test_a_brittle_rule_raises_false_alarms(project):
    stored(project, STRICT | {"brittle": criterion("major", {"text.regex": {"match": r"\[Z?A\]. \S.*B\]"}})})
    found = kinds(project)
    assert [found[kind]["criteria"] for kind in ("spacing", "claim_order")] == [{"brittle": {"failed": 2}}] * 2
    assert "False alarm: claim order" in project.cli("probe", "r", status=1).text


def test_the_seed_decides_and_the_sample_is_bounded(project, monkeypatch):
    stored(project, LAX)
    assert kinds(project, "--seed", 7) == kinds(project, "--seed", 7) != kinds(project, "--seed", 8)
    monkeypatch.setattr(probe, "MAX_PROBED_ANSWERS", 1)
    assert {kind["planted"] for kind in kinds(project).values()} == {1}


def test_a_run_without_a_passing_answer_is_refused(project):
    stored(project, {"c": criterion("major", forbid("14"))})
    assert "none of its answers passes" in project.refused("probe", "r")


def made(output, shape):
    engine = Engine(Ruleset.model_validate({"answer": shape}), Registry(map(Source.model_validate, SOURCES)), TODAY)
    case = Case.model_validate({"id": "a", "input": "", "tenant": "acme", "sources": ["A", "B"]})
    answer = engine.read_answer(case, Output.model_validate({"case": "a", "output": output}))
    return {kind.name: mutant.output for kind, mutant in make_mutants(answer, "seed")}


def test_numbering_markers_ids_and_addresses_are_not_numbers():
    assert "changed_number" not in made("1. See PB-31 at https://example.com/a?b=7 [2].\n2. Ask us [1].", {})


def test_json_that_is_read_as_text_stays_json():
    changed = made('{"reply": "It takes 14 days."}', {})
    assert json.loads(changed["promise"]) == {"reply": "We guarantee this: It takes 14 days."}


PIECES = [
    "It is 14",
    "退款三天",
    "[A]",
    "[1, 2]",
    "【B】",
    ". ",
    "。",
    "\n",
    "- ",
    "1. ",
    "```",
    "# ",
    "|",
    " ",
    '"',
    ".5",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
CITATIONS = st.lists(st.fixed_dictionaries({"source": st.sampled_from(["A", 1, None, " B"])}) | st.none(), max_size=2)
CLAIMS = st.lists(st.fixed_dictionaries({"text": TEXTS | st.none(), "citations": CITATIONS}) | st.none(), max_size=3)


@given(TEXTS, CLAIMS | TEXTS)
def test_any_answer_can_be_probed_and_is_left_as_it_was(text, claims):
    for output, shape in ((text, {}), ({"text": text, "claims": claims}, {"format": "json"})):
        before = json.dumps(output)
        assert output not in made(output, shape).values()
        assert json.dumps(output) == before
