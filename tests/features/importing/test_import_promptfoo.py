"""promptfoo's results and configs, through the command line."""

import copy
import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalgate.model import canonical
from evalgate.store import imported_cases
from evalgate.store.formats.yaml_file import read_yaml
from harness import ROOT

PEER = ROOT / "tests" / "peers" / "promptfoo"
RESULTS = json.loads((PEER / "results.json").read_text(encoding="utf-8"))
OK, WRONG, OPEN, EXCLUDED = "ACCEPTABLE", "MAJOR_WRONG", "INCOMPLETE", "EXCLUDED"
KEY = "made-up-0123456789"


def command(file, name="r", *options):
    return "import", "promptfoo", file, "--suite", "s", "--name", name, *options


def row(number, output, *asserts, pair=0, case=None, **keys):
    test = {"vars": {"q": "Why?"}, "assert": list(asserts), "metadata": {"id": case or f"t{number}"}}
    provider = {"id": f"model-{pair}"}
    known = {"testIdx": number, "promptIdx": pair, "provider": provider, "testCase": test, "success": True}
    return known | {"response": {"output": output}} | keys


def has(text, **keys):
    return {"type": "contains", "value": text, **keys}


@pytest.mark.parametrize("file", ["results.json", "results.jsonl"])
def test_each_case_ends_as_promptfoo_ended_it_or_stays_open(project, file):
    view = json.loads(project.cli(*command(PEER / file), "--json", status=1).out)
    terminals = {case.rsplit("-", 1)[0]: terminal for case, terminal in project.terminals("r").items()}
    assert terminals == dict.fromkeys(["c1", "which-region", "backups", "first", "second", "retention"], OK) | {
        "was-anything-captured": OK,
        "what-is-your-uptime": WRONG,
        "typo": WRONG,
        "sso": OK,
        "broken-transform": EXCLUDED,
    }
    assert not view["not_imported"]
    project.cli("verify")
    project.cli("validate")


def test_a_config_and_its_results_have_the_same_cases(project):
    project.cli(*command(PEER / "results.json", "one"), status=1)
    project.cli(*command(PEER / "promptfooconfig.yaml", "two"), status=1)
    one, two = project.terminals("one"), project.terminals("two")
    assert one.keys() == two.keys()
    assert {case.split("-")[0]: two[case] for case in one if one[case] != two[case]} == dict.fromkeys(
        ["first", "second", "was"], EXCLUDED
    )


def test_a_second_import_in_another_order_compares_with_the_first(project):
    project.cli(*command(PEER / "results.json", "one"), status=1)
    before, later = project.files("cases"), copy.deepcopy(RESULTS)
    later["results"]["results"][8]["response"]["output"] = "Forever"
    later["results"]["results"].reverse()
    shutil.copy(PEER / "schema.json", project.root)
    project.cli(*command(project.write("later.json", later), "two"), status=1)
    view = project.json("compare", "one", "two")
    assert ([case.split("-")[0] for case in view["regressed"]], view["added"]) == (["retention"], [])
    assert project.files("cases") == before


def test_edits_are_kept_and_never_hide_a_new_assertion(project):
    first = project.write("first.jsonl", [row(0, "yes", has("yes"))])
    stricter = project.write("stricter.jsonl", [row(0, "yes", has("yes"), has("please"))])
    project.cli(*command(first, "a"))
    project.cli(*command(stricter, "b"))
    assert project.terminals("b") == {"t0": WRONG}

    cases = project.root / "cases" / "s.yaml"
    cases.write_text(cases.read_text().replace("please", "ye"))
    project.write("rulesets/s.yaml", "criteria: {short: {severity: info, checks: [text.length: {max: 9}]}}")
    edited = project.files("cases") | project.files("rulesets")
    project.cli(*command(stricter, "c"))
    assert project.terminals("c") == {"t0": OK}
    assert "cases/s.yaml" in project.refused(*command(first, "d"))
    assert project.files("cases") | project.files("rulesets") == edited


def test_a_case_that_a_later_file_lacks_is_excluded(project):
    rows = [row(0, "yes", has("yes")), row(1, "yes", has("yes"))]
    project.cli(*command(project.write("all.jsonl", rows), "a"))
    project.cli(*command(project.write("some.jsonl", rows[:1]), "b"), status=1)
    assert project.terminals("b") == {"t0": OK, "t1": EXCLUDED}


def test_results_with_a_gap_cannot_pass(project):
    project.cli(*command(project.write("r.jsonl", [row(0, "yes", has("yes")), row(2, "yes", has("yes"))])), status=1)
    assert project.gate("r") == ("REVIEW_REQUIRED", {"coverage": "NOT_MEASURED"})


def test_two_systems_are_never_blended(project):
    rows = [row(0, "yes", has("yes")), row(0, "no", has("yes"), pair=1), row(1, "yes", has("yes"))]
    file = project.write("r.jsonl", rows)
    assert "--pair 1 is model-1" in project.refused(*command(file))
    project.cli(*command(file, "a", "--pair", "0"))
    project.cli(*command(file, "b", "--pair", "1"), status=1)
    assert project.gate("a") == ("PASS", {})
    assert project.terminals("b") == {"t0": WRONG, "t1": EXCLUDED}


def test_repeats_are_trials_and_the_worst_decides(project):
    rows = [row(n, output, has("yes"), case="a", repeatGroupId="g") for n, output in enumerate(["yes", "no", "yes"])]
    project.cli(*command(project.write("r.jsonl", rows)))
    assert project.terminals("r") == {"a": WRONG}
    assert [finding["trial"] for finding in project.findings("r")["a"]] == [2]


def test_a_recorded_outcome_can_fail_a_case_and_never_passes_one(project):
    rubric = {"type": "llm-rubric", "value": "Is polite"}
    rows = [
        row(n, "yes", rubric, success=ok, gradingResult={"componentResults": [{"pass": ok, "assertion": rubric}]})
        for n, ok in enumerate([True, False])
    ]
    disputed = row(2, "STRASSE", {"type": "icontains", "value": "straße"}, success=False, failureReason=1)
    project.cli(*command(project.write("r.jsonl", [*rows, disputed])), status=1)
    assert project.terminals("r") == {"t0": OPEN, "t1": WRONG, "t2": EXCLUDED}


def one(kind, value=None, **keys):
    return {"assert": [{"type": kind, "value": value, **keys}]}


def nested(*asserts, **keys):
    return {"type": "assert-set", "assert": list(asserts), **keys}


CODE = {"type": "javascript", "value": "true"}
MEANINGS = [
    (one("equals", "a"), {"a": OK, "a\n": WRONG, "A": WRONG}),
    (one("not-equals", "a"), {"a": WRONG, "a ": OK}),
    (one("equals", {"b": 1, "a": 2}), {'{"a": 2, "b": 1.0}': OK, "b": WRONG}),
    (one("not-equals", {"a": 2}), {'{"a": 2}': WRONG, "a": OK}),
    (one("equals", 4.0), {"4": OK, "4.0": WRONG}),
    (one("contains", "a,b"), {"a,b": OK, "A,B": WRONG, "a b": WRONG}),
    (one("not-icontains", "ab"), {"AB": WRONG, "a": OK}),
    (one("contains-all", 'a, "b,c"'), {"b,c a": OK, "a b c": WRONG}),
    (one("not-contains-all", ["a", "b"]), {"a": OK, "ab": WRONG}),
    (one("not-icontains-any", ["a", "b"]), {"B": WRONG, "c": OK}),
    (one("starts-with", "a. b"), {"a. b!": OK, " a. b": WRONG, "ax b": WRONG, "x\na. b": WRONG}),
    (one("not-starts-with", "a"), {"ab": WRONG, "ba": OK}),
    (one("regex", r"^\d+$"), {"12": OK, "12\n": WRONG, "١٢": WRONG}),
    (one("not-regex", r"\bok\b"), {"好ok好": WRONG, "joke": OK}),
    (one("regex", r"a\sb.c"), {"a\xa0b-c": OK, "a b\rc": WRONG}),
    (one("regex", "^a{,2}[^][[:x]$"), {"a{,2}\n[": OK, "aa:": WRONG}),
    *((one("regex", pattern), {"a": OPEN}) for pattern in ["(?i)a", r"\p{L}", r"a\Z", "a++", r"(b)?\1a", "(", "[😀a]"]),
    (one("not-regex", r"[\s"), {"a": OPEN}),
    (one("is-json", {"required": ["a"]}), {'{"a": 1}': OK, "{}": WRONG, "a": WRONG}),
    (one("is-json", {"format": "email"}), {'"a@example.com"': OK, '"a"': WRONG}),
    (one("not-is-json", {"required": ["a"]}), {'{"a": 1}': WRONG, "{}": OK, "a": OK}),
    (one("contains", "{{ n }} {{o.k}}") | {"vars": {"n": 5, "o": {"k": "<b>"}}}, {"5 <b>": OK, "5": WRONG}),
    *((one("not-contains", text), {"a": OPEN}) for text in ["{{x}}", "{{1+1}}", "file://x.js", "file://x.txt", ""]),
    (one("contains", "a", transform="output + 1"), {"a": OPEN}),
    (one("contains", "a") | {"options": {"transform": "output.split()"}}, {"a": OPEN}),
    *((one("contains", "a", transform=code), {"a": OPEN}) for code in ["output.length", "output)", "file://t.js"]),
    (one("equals", "a", transform="output.trim().toLowerCase()"), {" A ": OK, "b": WRONG}),
    (one("equals", "a", transform="output.k.trim()"), {'{"k": "a "}': OK, '{"k": 1}': WRONG}),
    (one("not-equals", "a", transform="JSON.parse(output).k[1]"), {'{"k": ["a", "b"]}': OK, '{"k": []}': WRONG}),
    (
        one("contains", '{"b":1}', transform="output['a']") | {"options": {"transform": "JSON.parse(output).k"}},
        {'{"k": {"a": {"b": 1}}}': OK, '{"k": {"c": {"b":1}}}': WRONG, '{"b":1} too': WRONG},
    ),
    (one("contains", "a") | {"assertScoringFunction": "file://s.js"}, {"a": OPEN}),
    (one("contains", "a") | {"vars": {"x": "file://.env"}}, {"a": OPEN}),
    (one("contians", "a"), {"a": OPEN}),
    ({"assert": [has("a"), has("b", weight=0)]}, {"a": OK, "b": WRONG}),
    ({"assert": [has("a", weight=3), has("b")], "threshold": 0.75}, {"a": OK, "b": WRONG}),
    ({"assert": [has("a", weight=3), CODE], "threshold": 0.5}, {"a": OPEN, "b": WRONG}),
    ({"assert": [nested(has("a"), has("b"))]}, {"ab": OK, "a": WRONG}),
    ({"assert": [nested(has("a"), has("b"), threshold=0.5), has("c")]}, {"ac": OK, "ab": WRONG}),
    ({"assert": [nested(has("a"), has("b"), threshold=0.5), has("c")], "threshold": 0.8}, {"abc": OK, "ac": WRONG}),
]


def test_each_assertion_keeps_its_meaning_or_cannot_pass(project):
    project.write(".env", "a")
    flat = [(test, output, terminal) for test, ends in MEANINGS for output, terminal in ends.items()]
    tests = [test | {"providerOutput": output, "metadata": {"id": n}} for n, (test, output, _) in enumerate(flat)]
    project.cli(*command(project.write("c.yaml", {"tests": tests})))
    terminals = project.terminals("r")
    assert [(test, output, terminals[str(n)]) for n, (test, output, _) in enumerate(flat)] == flat
    project.cli("validate")
    project.cli("verify")


def test_an_object_is_checked_with_its_keys_in_order(project):
    project.cli(*command(project.write("r.jsonl", [row(0, {"b": 1, "a": 2}, has('{"b":1,'))])))
    assert project.terminals("r") == {"t0": OK}


def test_defaults_and_files_of_tests(project):
    project.write("t/a.jsonl", [{"metadata": {"id": "a"}, "providerOutput": "default"}])
    project.write("t/b.yaml", "- {metadata: {id: b}, providerOutput: default, vars: {word: file://w.txt}}")
    project.write("w.txt", "other\n")
    project.write("c.csv", "\ufeff__metadata:id;__providerOutput;__expected\r\nc;default;not-equals:default\r\n")
    alone = {"metadata": {"id": "d"}, "providerOutput": "x", "options": {"disableDefaultAsserts": True}}
    config = {
        "shared": {"word": has("{{word}}")},
        "defaultTest": {"vars": {"word": "default"}, "assert": [{"$ref": "#/shared/word"}]},
        "tests": ["file://t/*", "file://c.csv", alone | one("equals", "x")],
    }
    project.cli(*command(project.write("c.yaml", config)))
    assert project.terminals("r") == {"a": OK, "b": WRONG, "c": WRONG, "d": OK}


def test_a_config_without_answers_gives_a_suite_and_no_run(project):
    config = project.write("c.yaml", {"tests": [{"vars": {"a": ["x", "y"], "b": ["1", "2"]}} | one("equals", "x")]})
    assert "Next: evalgate run s" in project.cli("import", "promptfoo", config, "--suite", "s").text
    assert project.json("validate")["suites"] == {"s": 4}
    assert not project.files("runs")


def test_no_secret_is_written_or_shown(project):
    provider = {"id": "http", "config": {"headers": {"Authorization": f"Bearer {KEY}"}}}
    rubric = {"type": "llm-rubric", "value": "Kind", "provider": {"config": {"accessToken": KEY + "b"}}}
    test = {"vars": {"q": "a", "api_key": KEY + "c"}, "assert": [rubric], "providerOutput": f"{KEY} {KEY}b"}
    rows = [row(0, None, has("a"), error=f"401 for {KEY}", failureReason=2)]
    results = {"config": {"providers": [provider]}, "results": {"results": rows}}
    config = {"providers": [provider], "tests": [test]}
    said = project.cli(*command(project.write("../c.yaml", config), "a")).text
    said += project.cli(*command(project.write("../r.json", results), "b"), status=1).text
    assert "401 for <redacted>" in said
    assert KEY not in said + b"".join(project.files().values()).decode()


BAD = [
    ("r.json", '{"results":\n[', "r.json:2: not JSON"),
    ("r.json", "[]", "neither `results` nor `tests`"),
    ("r.json", '{"results": {"results": []}}', "holds no results"),
    ("r.json", '{"results": {"results": [3]}}', "results.results[0]: must be a mapping"),
    ("r.json", "[" * 100_000, "nested"),
    ("r.jsonl", [row(0, "a"), row(0, "b")], "r.jsonl:2: test 0 has a result already"),
    ("r.jsonl", json.dumps(row(0, "a")) + '\n{"test', "r.jsonl:2: not JSON"),
    ("r.html", "", "Name promptfoo's results"),
    ("c.yaml", "tests:\n- vars: {a: b}\n  asserts: []", "c.yaml:3: tests[0].asserts: unknown key. Did you mean"),
    ("c.yaml", "tests:\n- vars:\n    assert: [{type: is-json}]", "c.yaml:3: tests[0].vars.assert: is indented"),
    ("c.yaml", "tests: file://make.py", "no code is run"),
    ("c.yaml", "tests: file://gone.csv", "c.yaml:1: tests: there is no file `gone.csv`"),
    ("c.yaml", "tests:\n- {threshold: high, assert: [{type: is-json}]}", "c.yaml:2: tests[0].threshold: must be"),
    ("c.yaml", {"tests": [{"vars": {key: list("0123456789") for key in "abcde"}}]}, "expands past the limit"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD, ids=[message for _, _, message in BAD])
def test_a_bad_file_is_refused_whole(project, name, content, message):
    assert message in project.refused(*command(project.write(name, content)))


def test_bad_names_are_refused(project):
    file = PEER / "results.json"
    assert ("is not a valid name for a suite") in project.refused(
        "import", "promptfoo", file, "--suite", "../s", "--name", "r"
    )
    assert "is not a valid name for a run" in project.refused(*command(file, "../r"))
    assert "--name" in project.refused("import", "promptfoo", file, "--suite", "s")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text() | st.text("ab :#-?'\"\\\n\t\x85\u2028.0") | st.sampled_from(["007", "null", "True", "no", "1e3"]))
def test_any_text_is_read_back_as_it_was_written(tmp_path_factory, text):
    case = {"id": "a", "input": {f"k{text}": text}}
    path = tmp_path_factory.getbasetemp() / "written.yaml"
    path.write_bytes(imported_cases.render_imported_cases({"a": canonical.to_line(case)})[1])
    assert canonical.to_line(read_yaml(path, []).value) == canonical.to_line({"cases": [case]})
    assert imported_cases.is_unedited_import(path)


def test_a_null_assertion_keeps_its_case_open(project):
    grades = {"gradingResult": {"componentResults": [None, {"pass": True, "assertion": None}]}}
    rows = [
        row(0, "yes", has("yes"), None, **grades),
        row(1, "yes", {"type": "assert-set", "assert": [None]}),
        row(2, "yes", has("yes"), **grades),
    ]
    assert "the assertion is empty" in project.cli(*command(project.write("../r.jsonl", rows)), status=None).text
    assert project.terminals("r") == {"t0": OPEN, "t1": OPEN, "t2": OK}
