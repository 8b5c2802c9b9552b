"""What the reports of a huge run leave out, and what they keep. The limits are lowered to make a small run huge."""

import csv
import json
import zipfile
from xml.etree import ElementTree

import pytest

from evalgate.report import case_rows, junit
from harness import Project

PLAIN = [f"a{number}" for number in range(10)]
NOTABLE = {"z-critical": "critical", "z-fixed": "fine", "z-major": "major <b>\n", "z-warned": "warning"}
NOTICE = "8 cases that passed with no finding have a row only in the CSV and JUnit reports"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("huge") / "workspace")
    tenants = dict.fromkeys(PLAIN[5:], "acme")
    project.define([{"id": case, "tenant": tenants.get(case, "birch")} for case in (*PLAIN, *NOTABLE, "z-lost")])
    answers = dict.fromkeys(PLAIN, "fine") | NOTABLE
    project.run("old", answers | {"z-fixed": "major", "z-major": "fine", "z-lost": "fine"})
    outputs = project.write("../new.jsonl", [{"case": case, "output": answer} for case, answer in answers.items()])
    project.cli("run", "s", "--name", "new", "--outputs", outputs, status=1)
    return project


@pytest.fixture
def report(project, monkeypatch):
    def write(ending, *options, limit=14):
        monkeypatch.setattr(case_rows, "MAX_CASES_ALL_LISTED", limit)
        monkeypatch.setattr(case_rows, "PLAIN_PASSES_LISTED", 2)
        project.cli("report", "new", "--baseline", "old", "-o", f"../report.{ending}", *options)
        return project.root.parent / f"report.{ending}"

    return write


def test_only_plain_passes_lose_their_rows_and_no_count_changes(report):
    whole = json.loads(report("json", limit=15).read_text())
    huge = json.loads(report("json").read_text())
    assert (len(whole["cases"]), whole["unlisted_cases"], huge["unlisted_cases"]) == (15, 0, 8)
    assert huge["cases"] == [row for row in whole["cases"] if row["id"] not in PLAIN[2:]]
    assert huge["details"] == [detail for detail in whole["details"] if detail["id"] not in PLAIN[2:]]
    assert {key for key in whole if whole[key] != huge[key]} == {"cases", "details", "notices", "unlisted_cases"}
    assert NOTICE in huge["notices"][-1]


@pytest.mark.parametrize("ending", ["html", "md"])
def test_a_page_says_what_it_leaves_out(report, ending):
    page = report(ending).read_text()
    assert NOTICE in page
    assert all(case in page for case in (*NOTABLE, "z-lost"))


def test_csv_and_junit_keep_every_case_and_so_does_a_pack(report, monkeypatch):
    whole_rows = list(csv.reader(report("csv", limit=15).read_text().splitlines()))
    whole_xml = report("xml", limit=15).read_text().splitlines()
    monkeypatch.setattr(junit, "_TESTS_PER_CHUNK", 4)
    with zipfile.ZipFile(report("zip")) as pack:
        rows = list(csv.reader(pack.read("report.csv").decode().splitlines()))
        xml = pack.read("report.xml").decode()
    assert rows[2:] == whole_rows[2:] and NOTICE in rows[1][6]
    assert [line for line in xml.splitlines() if NOTICE not in line] == whole_xml
    cases = ElementTree.fromstring(xml)[1]
    assert (len(cases), cases.get("tests"), cases.get("failures"), cases.get("errors")) == (15, "15", "2", "1")


def test_an_audience_is_told_only_of_its_own_cases(report):
    own = json.loads(report("json", "--audience", "tenant:acme").read_text())
    assert ([row["id"] for row in own["cases"]], own["unlisted_cases"]) == (["a5", "a6"], 3)
    table = report("csv", "--audience", "tenant:acme").read_text()
    assert "3 cases that passed with no finding have no row here" in table
    assert '"a0"' not in table and "z-major" not in table
