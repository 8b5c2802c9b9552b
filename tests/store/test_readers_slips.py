"""Slips in files that people type: each is refused with its file, line, key and remedy."""

import pytest
from test_sheets import read

CASE = "cases:\n  - id: a\n    input: Q\n"
RULES = "criteria:\n  safe:\n    severity: major\n    checks:\n      - text.length: {max: 9}\n"
SOURCE = "sources:\n  - id: FEES\n    text: T\n"
LINE = '{"id": "b", "input": "Q"}\n'
C, R, S, J = "cases/s.yaml", "rulesets/s.yaml", "sources/s.yaml", "cases/s.jsonl"

SLIPS = {
    "a misspelt key": (C, CASE + "    tennant: x", "4: tennant: unknown key. Did you mean `tenant`?"),
    "another tool's word": (C, CASE.replace("input", "question"), "3: question: unknown key. Did you mean `input`?"),
    "a key too far left": (C, CASE + "    cites: [A]", "4: cites: unknown key. Write `cites` indented under `expect`"),
    "a dotted key": (C, CASE + "    expect.owner: x", "4: expect.owner: unknown key. Write `owner` indented under"),
    "checks under expect": (C, CASE + "    expect:\n      checks: [output.json]", "5: expect.checks: is indented too"),
    "checks under meta": (C, CASE + "    meta:\n      checks: [output.json]", "5: meta.checks: has no effect"),
    "checks under slices": (C, CASE + "    slices:\n      checks: output.json", "5: slices.checks: has no effect"),
    "checks in a text": (C, CASE[:-2] + "|\n      Q\n      checks:\n      - output.json", "3: `checks:` is indented"),
    "checks left empty": (C, CASE + "    checks:\n", "4: checks[0]: must be a check"),
    "expect under input": (C, CASE[:-2] + "\n      expect: {owner: x}", "4: input.expect: has no effect"),
    "a number sign": (C, CASE[:-2] + "订单 order #12?", "3: YAML reads `#12` as a comment"),
    "a colon in text": (
        C,
        CASE[:-2] + "Note: this",
        "3: not YAML: mapping values are not allowed in this context. Line",
    ),
    "a forgotten dash": (C, CASE + "    id: b", "4: the key `id` is written twice"),
    "a tab": (C, CASE + "\trisk: high", "indented with a tab"),
    "a no-break space": (C, CASE.replace("id: ", "id:\xa0"), "no-break or full-width space"),
    "a full-width colon": (C, CASE.replace("id: ", "id："), "full-width `：`"),
    "no space after a colon": (C, CASE.replace("id: ", "id:"), "Put a space after the `:`"),
    "a control character": (C, "# " + "好" * 40 + "\n\x07" + CASE, "2: not YAML: control characters"),
    "an anchor in Chinese": (C, CASE[:-2] + "&问题 Q", "Give each anchor its own name of ASCII letters"),
    "an anchor defined twice": (C, CASE[:-2] + "[&a Q, &a R]", "Give each anchor its own name"),
    "a code fence": (C, f"```yaml\n{CASE}```", "Remove the code fence"),
    "two documents": (C, f"{CASE}---\n{CASE}", "Remove the `---`"),
    "a bare list": (C, "- id: a\n  input: Q", "1: the file must have a key `cases:`"),
    "an unknown source": (C, CASE + "    sources: [FEE]", "4: sources[0]: no source has the id `FEE`"),
    "checks beside their criterion": (R, RULES.replace("    checks", "  checks"), "2: criteria.safe: has no checks"),
    "checks under the gate": (R, RULES + "gate:\n  checks: [output.json]", "7: gate.checks: unknown key"),
    "the gate in a criterion": (R, RULES + "    gate: {}", "6: criteria.safe.gate: is indented too far"),
    "a limit outside the gate": (R, RULES + "max_flaky: 0.1", "6: max_flaky: unknown key. Write `max_flaky` indented"),
    "an option beside its check": (R, RULES + "      - text.regex:\n        forbid: x", "Indent it if it is an option"),
    "a misspelt check": (R, RULES.replace("length", "lenght"), "Did you mean `text.length`?"),
    "a misspelt severity": (R, RULES.replace("major", "majr"), "3: criteria.safe.severity: `majr` is not allowed"),
    "a thousands mark": (R, RULES.replace("9", "1.000"), "`1.000` is ambiguous"),
    "a percentage": (R, RULES + "gate: {max_flaky: 5}", "write 5%"),
    "a misspelt status": (S, SOURCE + "    status: aproved", "4: status: `aproved` is not allowed. Did you mean"),
    "a day that never was": (S, SOURCE + "    valid_from: 2026-02-30", "4: valid_from: `2026-02-30` is not a date"),
    "sources in a sheet": ("sources/s.csv", "id,text", "sources cannot be read from a .csv file"),
    "a trailing comma": (J, LINE.replace("}", ",}"), "Remove the comma"),
    "Python's quotes": (J, LINE.replace('"', "'"), 'straight "double quotes"'),
    "a comment": (J, "// all\n" + LINE, "JSONL has no comments"),
    "a Windows path": (J, LINE.replace("Q", "C:\\Users"), "Write a backslash twice"),
    "a cut line": (J, LINE[:-4], "The line is cut off"),
    "indented JSON": (J, "[\n" + LINE + "]", "1: this is JSON spread over several lines"),
    "cases in JSON": ("cases/s/more.json", f"[{LINE}]", "cases cannot be read from a .json file"),
    "Notepad's suffix": ("cases/s/more.yaml.txt", CASE, "cases cannot be read from a .txt file"),
}


@pytest.fixture
def sound(project):
    for name, content in ((C, CASE), (R, RULES), (S, SOURCE)):
        project.write(name, content)
    return project


@pytest.mark.parametrize(("name", "content", "message"), SLIPS.values(), ids=SLIPS)
def test_a_slip_is_named(sound, name, content, message):
    sound.write(name, content)
    said = sound.refused("validate")
    assert f"{name}:" in said and message in said


def test_one_fault_hides_no_other(sound):
    sound.write(C, CASE + "    risk: hihg\n    sources: [FEE]\n  - id: a\n    inptu: Q\n")
    sound.write(R, RULES.replace("major", "majr"))
    places = [line.split()[1] for line in sound.cli("validate", status=2).err.splitlines()]
    assert places == [f"{C}:4:", f"{C}:5:", f"{C}:6:", f"{C}:7:", f"{R}:3:"]


@pytest.mark.parametrize(
    ("typed", "keys"),
    [
        ('"\\ud83d\\ude00 \\ud83d"', {"input": "😀 \ufffd"}),
        ("'\\ud83d\\ude00'", {"input": "\\ud83d\\ude00"}),
        ('"\\\\ud83d"', {"input": "\\ud83d"}),
        ("{q: Why?, at: http://a.b/c}", {"input": {"q": "Why?", "at": "http://a.b/c"}}),
        ("\tpasted\tcells\t", {"input": "pasted\tcells"}),
        ("[no, on, 12:30, 2026-07-01]", {"input": ["no", "on", "12:30", "2026-07-01"]}),
        ("'order #12' # 1 of 2", {"input": "order #12"}),
        ("Q\n    risk: ＨＩＧＨ", {"risk": "high"}),
        ("Q\n    meta: {checks: [spelling]}", {"meta": {"checks": ["spelling"]}}),
    ],
)
def test_what_is_no_slip_is_read(project, typed, keys):
    assert keys.items() <= read(project, "s.yaml", CASE[:-2] + typed)[0].items()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_every_reader_takes_what_windows_saves(project, encoding):
    files = {C: CASE, R: RULES, S: SOURCE, J: LINE, "o.jsonl": '{"case":"a","output":"好"}\n{"case":"b","output":""}\n'}
    for name, content in files.items():
        project.write(name, content.replace("\n", "\r\n").encode(encoding))
    project.cli("run", "s", "--name", "r", "--outputs", "o.jsonl")
    assert project.terminals("r") == {"a": "ACCEPTABLE", "b": "MAJOR_WRONG"}


def test_a_sheet_may_be_the_text_of_a_source_and_a_schema_may_lie_among_cases(sound):
    sound.write("sources/fees.csv", "plan,fee\nbasic,5\n")
    sound.write(S, SOURCE.replace("text: T", "file: fees.csv"))
    sound.write("cases/shape.json", {"type": "object"})
    assert "s (1 case); 1 source" in sound.cli("validate").text


def test_the_locale_changes_nothing(project):
    project.write("s.csv", "问题,答案\n退款多久？,三天。\n")
    project.write("o.jsonl", [{"case": "q-eacc0d8e", "output": "三天。"}])
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for command in ("init --from s.csv", "run s --name r --outputs o.jsonl"):
        process = project.spawn(*command.split(), env=ascii_only)
        assert (process.communicate()[1], process.returncode) == ("", 0)
    assert "退款多久？".encode() in project.files()["cases/s.yaml"]
    assert project.gate("r")[0] == "PASS"
