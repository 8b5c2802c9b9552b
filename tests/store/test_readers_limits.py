"""Input past a limit is refused by a process that has too little memory to hold it."""

import io
import zipfile
from itertools import repeat

import pytest
from test_sheets import HEADER

from evalgate.model import limits
from evalgate.model.limits import MIB
from harness import GRADED, ROOT
from workbooks import workbook

resource = pytest.importorskip("resource")
MEMORY = 400 * MIB


def grown(chunks, before=b"</sheetData>", part="xl/worksheets/sheet1.xml"):
    """A workbook of one case, with more XML put into one of its parts."""
    source, saved = zipfile.ZipFile(io.BytesIO(workbook(A=[HEADER, ["a", "Q"]]))), io.BytesIO()
    with source, zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
        for name in source.namelist():
            head, mark, tail = source.read(name).partition(before)
            with target.open(name, "w") as file:
                for piece in (head, *(chunks if name == part else ()), mark, tail):
                    file.write(piece)
    return saved.getvalue()


def one_text_in_many_rows():
    first = b'<row><c><v>1</v></c><c t="inlineStr"><is><t>' + b"x" * 4 * MIB + b"</t></is></c></row>"
    rows = (b"<row><c><v>%d</v></c></row>" % n for n in range(2, 999))
    return grown([first, *rows, b'</sheetData><mergeCells><mergeCell ref="B3:B999"/></mergeCells><sheetData>'])


def aliases():
    return "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))


PAST = {
    "nested JSON": ("s.jsonl", lambda: '{"id": "a", "input": ' + "[" * MIB, "limit of 100 levels"),
    "nested YAML": ("s.yaml", lambda: "cases: " + "[" * MIB, "limit of 100 levels"),
    "nested in a cell": ("s.csv", lambda: "id,input\na," + "[" * MIB, "limit of 100 levels"),
    "aliases": ("s.yaml", aliases, "aliases expand past the limit"),
    "a large file": ("s.yaml", lambda: ("#" * MIB + "\n") * 33, "file is over the limit of 32 MiB"),
    "many values": ("s.yaml", lambda: "cases:\n" + "- a\n" * 4_000_000, "1,000,000 keys and values"),
    "a quote left open": ("s.csv", lambda: 'id,input\na,"' + ("x" * MIB + "\n") * 9, "limit of 8 MiB"),
    "many columns": ("s.csv", lambda: "id,input\n" + "a," * MIB, "16,384 columns"),
    "a large workbook": ("s.xlsx", lambda: grown(repeat(b" " * MIB, 129)), "unpacks to more than the limit"),
    "a wide row": ("s.xlsx", lambda: grown([b"<row>", b"<c/>" * 4 * MIB, b"</row>"]), "200,000 XML elements"),
    "many styles": ("s.xlsx", lambda: grown([b"<xf/>" * MIB], b"</cellXfs>", "xl/styles.xml"), "200,000 XML elements"),
    "many rows": ("s.xlsx", lambda: grown(repeat(b"<row/>" * MIB, 8)), "2,000,000 rows"),
    "wide gaps": ("s.xlsx", lambda: grown([b'<row><c r="XFD1"/></row>' * 9000]), "unpacks to more than the limit"),
    "one text in many rows": ("s.xlsx", one_text_in_many_rows, "unpacks to more than the limit"),
}


def validate(project):
    project.write("rulesets/s.yaml", GRADED)
    process = project.spawn("validate", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY)))
    said = "".join(process.communicate())
    return process.returncode, said


@pytest.mark.parametrize(("name", "make", "message"), PAST.values(), ids=PAST)
def test_input_past_a_limit_is_refused(project, name, make, message):
    project.write(f"cases/{name}", make())
    status, said = validate(project)
    assert status == 2 and message in said, said[-500:]


def test_a_line_larger_than_memory_is_refused(project):
    with project.write("cases/s.jsonl", '{"id": "').open("ab") as file:
        file.truncate(2 * MEMORY)
    status, said = validate(project)
    assert status == 2 and "s.jsonl:1: the line is over the limit of 32 MiB" in said


def test_a_cell_in_the_far_corner_costs_no_more_than_any_other(project):
    project.write("cases/s.xlsx", grown([b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>']))
    status, said = validate(project)
    assert status == 2 and "s.xlsx:1048576: `1` is in column XFD" in said


def test_the_manual_states_every_limit():
    rows = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8").splitlines()
    for name, value in vars(limits).items():
        if name.isupper() and name != "MIB":
            stated = f"{value // MIB} MiB" if value % MIB == 0 else f"{value:,.0f}"
            assert any(f"`{name}`" in row and f"| {stated}" in row for row in rows), name
