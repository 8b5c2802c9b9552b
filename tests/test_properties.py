"""Invariants, tried on generated input."""

import json
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from answers import parse_prose, trial
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.store.formats.case_writing import render_cases_file
from evalgate.store.formats.yaml_file import read_yaml_records
from harness import GRADED, Project, criterion

BEST_FIRST = ["PASS", "REVIEW_REQUIRED", "BLOCKED"]
RULES = {"criteria": GRADED["criteria"] | {"known": criterion("major", "citation.known")}}
CASES = [{"id": name, "input": {"q": name, "n": 1}, "sources": ["A", "B"]} for name in ("a", "B", "10", "9", "退款")]
SOURCES = [
    {"id": "A", "text": "Old."},
    {"id": "A", "text": "New.", "valid_from": "2020-01-01"},
    {"id": "B", "text": "Other."},
]
OUTPUTS = [
    {"case": case["id"], "trial": n, "output": output}
    for case in CASES
    for n, output in enumerate(["Fine [1].", "major [B][Z]."], 1)
]


def frozen(cases, sources, outputs, criteria, cut):
    """The bytes of a run, less those that hold the time."""
    with TemporaryDirectory() as folder:
        project = Project(f"{folder}/workspace")
        for kind, rows in (("cases/s", cases), ("sources", sources)):
            project.write(f"{kind}/a.jsonl", [dict(reversed(row.items())) for row in rows[:cut]])
            project.write(f"{kind}/b.yaml", {kind.partition("/")[0]: rows[cut:]})
        project.write("rulesets/s.yaml", {"criteria": dict(criteria)})
        project.run("r", outputs)
        files = project.files("runs")
    return {name: content for name, content in files.items() if name.endswith(".jsonl")}


@settings(max_examples=12)
@given(*map(st.permutations, (CASES, SOURCES, OUTPUTS, list(RULES["criteria"].items()))), st.integers(1, 2))
def test_order_changes_no_byte(cases, sources, outputs, criteria, cut):
    expected = frozen(CASES, SOURCES, OUTPUTS, RULES["criteria"].items(), 1)
    assert len(expected) >= 5
    assert frozen(cases, sources, outputs, criteria, cut) == expected


def rank(project, *arguments):
    """A refusal is no better than BLOCKED."""
    done = project.cli("gate", *arguments, "--json", status=None)
    assert done.status in (0, 1, 2, 3), done
    return BEST_FIRST.index(json.loads(done.out).get("verdict", "BLOCKED"))


def test_damage_to_any_evidence_turns_a_pass_into_a_block(project):
    project.define("ab", GRADED, SOURCES)
    for name in ("old", "new"):
        project.run(name, {"a": "fine", "b": "fine"})
    project.cli("gate", "new", "--baseline", "old", "--record")
    evidence = project.files("runs") | project.files("reviews")

    @settings(max_examples=80)
    @given(st.sampled_from(sorted(evidence)), st.sampled_from(["file", "line", "byte", "end"]), st.data())
    def damage(name, kind, data):
        whole = evidence[name]
        at, lines = data.draw(st.integers(0, len(whole) - 1)), whole.splitlines(keepends=True)
        del lines[at % len(lines)]
        flipped = whole[:at] + bytes([whole[at] ^ 1 << data.draw(st.integers(0, 7))]) + whole[at + 1 :]
        path = project.write(name, {"line": b"".join(lines), "byte": flipped}.get(kind, whole[:at]))
        # Only git can show that a whole record is gone, and a recorded verdict decides nothing.
        if kind == "file" and name.startswith("runs/"):
            path.unlink()
        try:
            assert BEST_FIRST[rank(project, "new", "--baseline", "old")] == "BLOCKED"
            assert project.cli("verify", status=None).status in (1, 2)
        finally:
            project.write(name, whole)

    damage()


ANSWERS = st.lists(st.sampled_from(["fine", "fine", "warning", "major", "critical"]), min_size=3, max_size=3)


@settings(max_examples=20)
@given(ANSWERS, ANSWERS, st.sampled_from(["old", "new"]), st.sampled_from("abc"), st.sampled_from([1, "baseline"]))
def test_losing_an_output_never_improves_a_verdict(old, new, side, lost, limit):
    runs = {"old": dict(zip("abc", old, strict=True)), "new": dict(zip("abc", new, strict=True))}
    runs["less"] = {case: output for case, output in runs[side].items() if case != lost}
    with TemporaryDirectory() as folder:
        project = Project(f"{folder}/workspace")
        project.define("abc", GRADED | {"gate": {"max_major_wrong": limit}})
        for name, outputs in runs.items():
            project.run(name, outputs)
        candidate, baseline = ("less", "old") if side == "new" else ("new", "less")
        assert rank(project, candidate, "--baseline", baseline) >= rank(project, "new", "--baseline", "old")


PIECES = [
    *"[]()【】`\"'“”.。!?#*|-,\\ \n\r\t\x00\x85\u2028\ue000\ue001²İ退😀",
    "[1]",
    "[A]",
    "```",
    "e.g.",
    "It is",
    "5",
]
PROSE = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)
KEYS = st.sampled_from(["text", "claims", "citations", "source", "quote", "type", "disposition", "handoff", "owner"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | PROSE | st.sampled_from(["A", "escalate"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
CITING = st.builds(lambda a, b: {"claims": [{"citations": [{"source": a, "quote": b}]}]}, st.just("A") | VALUES, PROSE)
CHECKS = [
    *(f"citation.{name}" for name in ("present", "known", "quote", "expected")),
    {"output.schema": {"schema": {"type": "object", "additionalProperties": {"maxLength": 1}}}},
    {"output.fields": {"required": "claims[0].text", "forbidden": "claims[].citations[].quote"}},
    {"text.equals": {"value": {"text": 1}}},
    {"text.length": {"max": 5, "field": "claims[?text > `1`]"}},
]
SHAPES = [
    {"format": "text", "abstain_when": "5"},
    {"format": "json", "abstain_when": "5"},
    {"format": "json", "paths": {"text": "join(' ', text)", "disposition": "abs(type)", "claims": "[?text > `1`]"}},
]


@settings(max_examples=150)
@given(PROSE | VALUES | CITING | VALUES.map(json.dumps), st.sampled_from(SHAPES))
def test_no_output_breaks_a_check(output, shape):
    context = {"answer": shape, "sources": SOURCES, "case": {"sources": ["A"], "expect": {"cites": ["A"]}}}
    assert [f for check in CHECKS for f in trial(check, output, **context).findings if f.status == "ERROR"] == []


@settings(max_examples=200)
@given(PROSE.filter(lambda text: "`" not in text), PROSE.filter(lambda text: "`" not in text))
def test_no_prose_around_a_marker_loses_it(before, after):
    prose = parse_prose(f"{before} word [Z9] word {after}")
    parts = prose.claims + prose.source_entries
    assert "Z9" in [citation.ref for part in parts for citation in part.citations]


@given(st.dictionaries(st.text(), st.text() | st.integers() | st.sampled_from(["\x7f\u2028\x1f/", 2**64, True, 1e22])))
def test_the_canonical_form_is_that_of_the_standard_library(record):
    written = json.dumps(record, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    assert canonical.to_line(record) == f"{written}\n".encode()


WORDS = st.text() | st.sampled_from(["007", "1.10", "no", "null", "<<", "1e3", "0x1f", "1:30", ".inf", "a: b"])
SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | WORDS


@given(st.dictionaries(WORDS, SCALARS | st.lists(SCALARS), max_size=4))
def test_a_case_that_is_written_as_yaml_reads_back_the_same(tmp_path_factory, value):
    case, faults = {"id": "a", "input": {"<<": None, "value": value}}, []
    path = Project(tmp_path_factory.mktemp("cases")).write("s.yaml", render_cases_file([case], lambda _: "")[1])
    assert [
        Case.model_validate(entry.value).dump_written_keys() for entry in read_yaml_records(path, "cases", faults)
    ] == [case]
    assert faults == []
