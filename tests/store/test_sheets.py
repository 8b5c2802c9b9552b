"""Cases in CSV and xlsx, as people and spreadsheet programs save them."""

import csv
import io
import json
import zipfile
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalgate.shared.loading import load_suite
from evalgate.store.formats.table_file import read_tables
from evalgate.store.workspace import Workspace
from harness import GRADED
from workbooks import workbook

PLAIN = "id,input\n007,退款?\n1.10,Two\n"
CASES = [{"id": "007", "input": "退款?"}, {"id": "1.10", "input": "Two"}]
HEADER = ["id", "input"]


def put(project, name, content):
    project.write("rulesets/s.yaml", GRADED)
    project.write(f"cases/{name}", content)


def read(project, name, content):
    put(project, name, content)
    return [json.loads(line) for line in load_suite(Workspace(project.root.resolve()), "s").cases.values()]


def edited(content, old, new, part="xl/worksheets/sheet1.xml"):
    """What openpyxl will not write itself. With `new` None, the part is left out."""
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(saved := io.BytesIO(), "w") as target:
        assert old in source.read(part)
        for name in source.namelist():
            if name != part or new is not None:
                target.writestr(name, source.read(name).replace(old, new) if name == part else source.read(name))
    return saved.getvalue()


SAVED = {
    "byte order mark": "\ufeff" + PLAIN,
    "Windows line ends": PLAIN.replace("\n", "\r\n"),
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", "|"),
    "a declared separator": "sep=^\n" + PLAIN.replace(",", "^"),
    "UTF-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "capitals and spaces": ' ID , Input\n007, "退款?"\n 1.10 ,Two \n',
    "a title": "Cases; all, of them\n\nExported:,today\n" + PLAIN,
    "empty rows and columns": ",,,\n,id,,input,\n,007,,退款?,\n,,,,\n\n,1.10,,Two",
    "short rows": "id,input,tenant\n007,退款?\n1.10,Two,,,\n",
    "an index from pandas": ",id,input\n0,007,退款?\n1,1.10,Two\n",
    "two files joined": "\ufeffid,input\n007,退款?\n\ufeffid,input\n1.10,Two\n",
    "ids kept as text": 'id,input\n="007",退款?\n="1.10",Two\n',
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_csv_file_reads_alike_however_it_was_saved(project, content):
    assert read(project, "s.csv", content) == CASES


CELLS = {
    "nested keys": ("Scope.Region", "EU", {"scope": {"region": "EU"}}),
    "own capitals": ("meta.ticket.userId", "7", {"meta": {"ticket": {"userId": "7"}}}),
    "a spaced name": ("As of", "21 July 2026", {"as_of": "2026-07-21"}),
    "a list": ("expect.cites", "A, B;C\nD、E", {"expect": {"cites": list("ABCDE")}}),
    "a list in brackets": ("expect.cites", "['A', B]", {"expect": {"cites": ["A", "B"]}}),
    "a JSON list": ("expect.cites", '["A, B"]', {"expect": {"cites": ["A, B"]}}),
    "choices": ("expect.disposition", "Escalate|abstain", {"expect": {"disposition": ["escalate", "abstain"]}}),
    "passages": ("sources", '[{"id": "p", "text": "T"}]', {"sources": [{"id": "p", "text": "T"}]}),
    "a JSON object": ("slices", '{"a": "b"}', {"slices": {"a": "b"}}),
    "braces in text": ("expect.reference", '{"a": 1}', {"expect": {"reference": '{"a": 1}'}}),
    "named checks": ("checks", "output.json", {"checks": [{"output.json": {}}]}),
    "phrases": ("checks.text.contains.all", "1,000\nfee", {"checks": [{"text.contains": {"all": ["1,000", "fee"]}}]}),
    "an exponent": ("checks.text.length.max", "1.2E+03", {"checks": [{"text.length": {"max": 1200}}]}),
    "a long cell": ("expect.reference", "a\n" * 99_999 + "a", {"expect": {"reference": "a\n" * 99_999 + "a"}}),
}


@pytest.mark.parametrize(("column", "cell", "keys"), CELLS.values(), ids=CELLS)
def test_a_column_says_how_its_cells_are_read(project, column, cell, keys):
    csv.writer(text := io.StringIO()).writerows([[*HEADER, column], ["a", "Q", cell]])
    assert read(project, "s.csv", text.getvalue()) == [{"id": "a", "input": "Q"} | keys]


def test_an_input_is_json_only_where_it_parses_as_a_structure(project):
    cases = read(project, "s.tsv", 'id\tinput\na\t{"q": 1}\nb\t{name} asks\nc\t[1]\nd\t12\n')
    assert [case["input"] for case in cases] == [{"q": 1}, "{name} asks", "[1]", "12"]


ONE = workbook(A=[HEADER, ["a", "=1+1"]])
REFUSED = {
    "a misspelt column": ("id,inptu\na,Q\n", "s.csv:1: inptu: unknown column. Did you mean `input`?"),
    "a column without its parent": ("id,input,reference\n", "Did you mean `expect.reference`?"),
    "a misspelt parent": ("id,input,slice.team\n", "Did you mean `slices.team`?"),
    "a column of one's own": ("id,input,Notes\n", "name it `slices.notes` or `meta.notes`"),
    "twin columns": ("id,input,Input\na,Q,R\n", "s.csv:1: Input: names both column B and C"),
    "no ids": ("input\nQ\n", "the column `id` is missing"),
    "no header": ("a,Q\n", "evalgate init --from"),
    "an open quote": ('id,input\na,"Q\nb,R\n', "s.csv:2: a quote in this row is never closed"),
    "an open quote before another": ('id,input\na,"Q\nb,"R"\n', "s.csv:2: a quote in this row does not end"),
    "a bare comma": ('id,input\na,"Q\nR"\nb,Hi, you\n', "s.csv:4: `you` is in column C, which has no name"),
    "a sorted header": ("a,Q\nid,input\nz,R\n", "s.csv:1: this row looks like data"),
    "a bad value": ("id,input,risk\na,Q,hihg\n", "s.csv:2: risk: `hihg` is not allowed. Did you mean `high`?"),
    "broken JSON": ("id,input,meta\na,Q,{'a': 1}\n", "s.csv:2: meta: not JSON"),
    "one key from two cells": ("id,input,input.q\na,Q,R\n", "s.csv:2: input.q: another column"),
    "a date with two readings": ("id,input,as_of\na,Q,01/07/2026\n", "s.csv:2: as_of: `01/07/2026` is ambiguous"),
    "a legacy code page": (PLAIN.encode("gbk"), "s.csv:2: the file is not UTF-8 text: it may be in a legacy code page"),
    "xlsx: no result": (ONE, "s.xlsx:2: input: holds a formula that was never computed"),
    "xlsx: an error": (workbook(A=[HEADER, ["a", "#REF!"]]), "s.xlsx:2: input: holds the error #REF!"),
    "xlsx: a headless sheet": (workbook(A=[HEADER, ["a", "Q"]], B=[["b", "R"]]), "leave it out. (worksheet `B`)"),
    "xlsx: a second sheet": (workbook(A=[HEADER], B=[[], HEADER, ["b"]]), ":3: input: is missing. Add it. (worksheet"),
    "xlsx: a lost sheet": (edited(workbook(A=[HEADER], B=[HEADER, ["b", "R"]]), b"", None), "is damaged"),
    "xlsx: cut short": (ONE[:900], "is damaged"),
    "xlsx: broken XML": (edited(ONE, b"</sheetData>", b""), "is damaged"),
    "xlsx: rows out of order": (edited(ONE, b'<row r="1"', b'<row r="3"'), "is damaged"),
    "xlsx: entities": (edited(ONE, b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet'), "is damaged"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_faulty_sheet_is_refused_with_its_place_and_cause(project, name):
    content, message = REFUSED[name]
    put(project, "s.xlsx" if name.startswith("xlsx") else "s.csv", content)
    assert message in project.refused("validate")


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (7, "General", "7"),
        (7, "000", "007"),
        (1.1, "0.00", "1.10"),
        (1.125, "0.0", "1.125"),
        (0.1 + 0.2, "General", "0.3"),
        (1e15, "General", "1000000000000000"),
        (0.5, "0%", "50%"),
        (True, "General", "true"),
        (date(2026, 7, 1), "d/m/yy", "2026-07-01"),
        (datetime(2026, 7, 1, 9, 30), "d/m/yy h:mm", "2026-07-01 09:30:00"),
        ("a_x000D_\nb", "@", "a\nb"),
    ],
)
@pytest.mark.lowest
def test_a_typed_cell_becomes_the_text_that_was_meant(project, value, style, text):
    content = workbook(lambda book: setattr(book["A"]["A2"], "number_format", style), A=[HEADER, [value, "Q"]])
    assert read(project, "s.xlsx", content)[0]["id"] == text


def test_a_formula_is_read_as_its_stored_result(project):
    content = edited(ONE, b"<f>1+1</f><v />", b"<f>1+1</f><v>2</v>")
    assert read(project, "s.xlsx", content) == [{"id": "a", "input": "2"}]


def test_a_formula_whose_result_is_empty_text_is_a_blank(project):
    content = workbook(A=[[*HEADER, "tenant"], ["a", "Q", '=""']])
    assert read(project, "s.xlsx", edited(content, b'<c r="C2"', b'<c r="C2" t="str"')) == [{"id": "a", "input": "Q"}]


def test_merged_cells_belong_to_their_own_worksheet(project):
    sheets = {name: [[*HEADER, "risk"], [f"{name}1", "Q", "high"], [f"{name}2", "Q"]] for name in "ab"}
    content = workbook(lambda book: book["b"].merge_cells("C2:C3"), **sheets)
    content = edited(content, b'"/xl/worksheets/', b'"worksheets/', part="xl/_rels/workbook.xml.rels")
    assert [case.get("risk") for case in read(project, "s.xlsx", content)] == ["high", None, "high", "high"]


def test_a_merged_cell_holds_for_each_of_its_rows(project):
    def merge(book):
        book["A"].merge_cells("A1:C1")
        book["A"].merge_cells("C3:C4")

    rows = [["Title"], [*HEADER, "risk"], ["a", "Q", "high"], ["b", "Q"], ["c", "Q"]]
    assert [case.get("risk") for case in read(project, "s.xlsx", workbook(merge, A=rows))] == ["high", "high", None]


def test_every_worksheet_of_cases_is_read_even_a_hidden_one(project):
    sheets = {"Notes": [["Read me"]], "A": [HEADER, ["a", "Q"]], "B": [HEADER[::-1], ["Q", "b"]], "_lists": [[1, 2]]}
    content = workbook(lambda book: setattr(book["B"], "sheet_state", "hidden"), Empty=[], **sheets)
    assert [case["id"] for case in read(project, "s.xlsx", content)] == ["a", "b"]


@pytest.mark.parametrize("stated", [b"A1:A1", b"A1:XFD1048576"])
def test_the_dimensions_that_a_workbook_states_are_not_trusted(project, stated):
    content = edited(workbook(A=[HEADER, ["a", "Q"]]), b"A1:B2", stated)
    assert read(project, "s.xlsx", content) == [{"id": "a", "input": "Q"}]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text('ab,;|\t"\n 退', min_size=1).map("x{}x".format), min_size=1), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_wrote_is_read_back(tmp_path_factory, cells, separator):
    rows = [{"id": str(n), "input": cell} for n, cell in enumerate(cells)]
    with (path := tmp_path_factory.mktemp("sheet") / "s.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([HEADER, *(row.values() for row in rows)])
    faults = []
    assert [row.value for table in read_tables(path, HEADER, faults) for row in table.rows] == rows
    assert not faults
