"""Choosing what to send to an expert, and taking a sheet back as they filled it in."""

import json
from unittest import mock

import pytest
from openpyxl import load_workbook

from evalgate.features.review.open_run import OpenRun
from evalgate.model.errors import InputError
from experts import ANCHOR, LAWFUL, RUN, export, label, read, records, said, save, still_open, take, waiting
from harness import criterion, forbid

MAJOR = LAWFUL | {"severity": "major"}


def passing(project, cases="abc", **answers):
    project.define(cases, {"criteria": {"safe": criterion("major", forbid("bad"))}})
    project.run(RUN, {case: f"Answer {case}." for case in cases} | answers)


def items(rows):
    return sorted((row["case"], row["criterion"]) for row in rows)


def why_empty(project, *options):
    return project.json("review", "export", RUN, "-o", "empty.csv", *options)["why_empty"]


def test_a_run_that_passes_can_be_sent_and_a_fail_blocks_it(project):
    passing(project)
    assert "add --all" in project.cli("review", "export", RUN, "-o", "sheet.csv").text
    rows = export(project, "sheet.csv", "--all", "--reviewer", "expert")
    assert {row["rubric"] for row in rows} == {"Is this answer right?"}
    assert project.gate(RUN)[0] == "PASS"
    rows[0].update(verdict="OK", case="mangled")
    rows[1].update(verdict="no", reason="It is out of date.")
    assert take(project, rows)["notices"] == ["Read `no` as fail, `ok` as pass."]
    assert project.gate(RUN)[0] == "BLOCKED"
    assert items(export(project, "next.csv", "--all")) == items(rows[2:])
    project.run("reworded", {case: f"Other words for {case}." for case in "abc"})
    assert project.gate("reworded")[0] == "REVIEW_REQUIRED"


def test_nobody_is_asked_whether_an_answer_is_right_in_two_wordings(project):
    doubtful = criterion("major", forbid("doubt"), confirm=True, rubric="correct")
    project.define("abc", {"criteria": {"correct": doubtful}, "review": {"raters": 2}})
    project.run(RUN, {"a": "A doubt.", "b": "Fine."})
    rows = export(project, "sheet.csv", "--all")
    assert items(rows) == [("a", "correct"), ("b", "case")]
    take(project, [row | said() for row in rows])
    assert not export(project, "own.csv", "--all", "--reviewer", "lawyer-1")
    take(project, [row | said(reviewer="lawyer-2") for row in export(project, "other.csv", "--all")])
    assert "already given" in why_empty(project, "--all")


def test_named_cases_get_their_open_items_or_else_the_plain_question(project):
    waiting(
        project,
        {"a": "A doubt.", "b": "Fine.", "c": "A doubt."},
        None,
        None,
        criterion("major", forbid("doubt"), confirm=True),
    )
    assert items(export(project, "sheet.csv", "--case", "a", "--case", "b")) == [("a", "lawful"), ("b", "case")]
    assert "has no case `z`" in project.refused("review", "export", RUN, "-o", "x.csv", "--case", "z")
    assert "--all" in project.refused("review", "export", RUN, "-o", "x.csv", "--all", "--adjudicate")


def test_a_limit_counts_every_row_and_takes_the_gravest_first(project):
    criteria = {"lawful": LAWFUL, "kind": MAJOR}
    project.define("abcd", {"criteria": criteria, "review": {"anchors": [ANCHOR, ANCHOR | {"case": "b"}]}})
    project.run(RUN, dict.fromkeys("abcd", "Fine."))
    rows = export(project, "sheet.csv", "--all", "--limit", "5")
    assert sorted((row["criterion"], row["answer"]) for row in rows) == [("lawful", "Fine.")] * 4 + [
        ("lawful", ANCHOR["output"])
    ]
    assert "Left out by --limit: 7 items" in project.cli("review", "export", RUN, "-o", "1.csv", "--limit", "1").text


def test_an_answer_that_a_rule_fails_is_sent_last_and_a_pass_does_not_lift_it(project):
    passing(project, "ab", a="It is bad.")
    assert items(export(project, "sheet.csv", "--all", "--limit", "1")) == [("b", "case")]
    rows = [row | said() for row in export(project, "sheet.csv", "--all")]
    assert "A rule still fails a/safe" in take(project, rows)["notices"][0]
    assert project.gate(RUN)[0] == "BLOCKED"


def test_an_empty_export_says_why(project):
    waiting(project, "a", raters=2)
    assert "needs a ruling" in why_empty(project, "--adjudicate")
    assert "may not review" in why_empty(project, "--role", "sales")
    label(project, "a", "pass")
    label(project, "a", "fail", "lawyer-2")
    assert "Add --adjudicate" in why_empty(project)
    project.run("broken", [{"case": "a", "error": "timeout"}])
    assert (
        "No case of this run could be graded"
        in project.json("review", "export", "broken", "-o", "empty.csv", "--all")["why_empty"]
    )


def test_a_plain_sheet_is_short_and_opens_on_the_verdict(project):
    passing(project, "a", a="Long. " * 6000)
    export(project, "sheet.xlsx", "--all", "--reviewer", "expert")
    sheet = load_workbook(project.root / "sheet.xlsx")["Review"]
    shown = [cell.value for cell in sheet[1] if not sheet.column_dimensions[cell.column_letter].hidden]
    assert shown == [
        "verdict",
        "reason",
        "rubric",
        "question",
        "answer",
        "answer (2)",
        "answer (3)",
        "marks",
        "revision",
        "case",
    ]
    assert not sheet.data_validations.dataValidation[0].showErrorMessage


def test_a_sheet_in_the_earlier_layout_still_imports(project):
    waiting(project, "a")
    (row,) = export(project)
    earlier = "case criterion rubric question answer verdict reason evidence revision confidence minutes outside"
    assert take(project, [{name: row[name] for name in [*earlier.split(), "item"]} | said()])["open_after"] == 0


def test_comments_are_kept_and_can_be_the_reason(project):
    waiting(project, "abc", criterion=MAJOR)
    a, b, c = (
        row | {"My comments": "", "Date": "1 May"} for row in sorted(export(project), key=lambda row: row["case"])
    )
    for faulty, key in ((a | said("fail", reason=""), "reason"), (a | {"My comments": "wrong"}, "verdict")):
        assert f"{key}: is missing" in project.refused("review", "import", RUN, save(project, [faulty]))
    assert "Did you mean `verdict`" in project.refused(
        "review", "import", RUN, save(project, [a | said() | {"Second verdict": "fail"}])
    )
    rows = [a | said("✗", reason="") | {"My comments": "A promise."}, b | said("Yes.", reason="Fine."), c]
    assert take(project, rows)["notices"][-1].endswith("line 4.")
    assert {record["case"]: (record["verdict"], record["reason"]) for record in records(project)} == {
        "a": ("fail", "My comments: A promise.\nDate: 1 May"),
        "b": ("pass", "Fine.\nDate: 1 May"),
    }
    assert "may hold verdicts" in project.refused("review", "export", RUN, "-o", "sheet.csv")


@pytest.mark.parametrize("ending", ["xlsx", "csv", "jsonl"])
def test_a_partial_import_writes_the_rest_to_a_sheet_that_imports_once_corrected(project, ending):
    waiting(project, "abcd", criterion=MAJOR)
    a, b, c, d = sorted(export(project, f"sheet.{ending}"), key=lambda row: row["case"])
    rows = [a | {"verdict": "ok"}, b | {"verdict": "later"}, c | {"verdict": "no"}, d]
    command = ["review", "import", RUN, save(project, rows, f"sheet.{ending}"), "--reviewer", "lawyer-1"]
    assert "--partial" in project.refused(*command)
    before = project.files()
    assert project.json(*command, "--partial", "--dry-run")["refused"] == 2
    assert project.files() == before

    name = f"sheet.to-correct.{ending}"
    assert f"evalgate review import {RUN} {name}" in project.cli(*command, "--partial", status=1).text
    assert still_open(project) == ["b", "c", "d"]
    b, c = read(project.root / name)
    assert (b["answer"], c["_to correct"]) == ("Answer b.", "reason: is missing. Say what is wrong with the answer.")
    again = take(project, [b | {"verdict": "yes"}, c], name, "--partial")
    assert (again["added"], again["to_correct"]) == (1, f"sheet.to-correct-2.{ending}")
    assert take(project, [b | {"verdict": "yes"}, c | {"reason": "A promise."}], name, "--partial")["open_after"] == 1


def test_a_partial_import_stores_no_pass_that_a_refused_row_may_contest(project):
    waiting(project, "ab", criterion=MAJOR)
    a, b = sorted(export(project), key=lambda row: row["case"])
    rows = [a | said(), a | said("fail", "lawyer-2", reason=""), b | said(), b | said("fail")]
    assert take(project, rows, "sheet.csv", "--partial")["refused"] == 4
    assert not records(project)


def test_a_row_that_cannot_be_read_goes_to_the_sheet_to_correct_too(project):
    waiting(project, "ab", criterion=MAJOR)
    project.write("sheet.csv", "case,criterion,verdict\na,lawful,ok\nb,lawful,no,A promise.\n")
    project.cli("review", "import", RUN, "sheet.csv", "--partial", "--reviewer", "lawyer-1", status=1)
    (row,) = read(project.root / "sheet.to-correct.csv")
    assert (row["column D"], row["reviewer"]) == ("A promise.", "lawyer-1")
    project.write("lines.jsonl", json.dumps({"case": "b", "criterion": "lawful"} | said("fail")) + '\n{"case": \n')
    project.cli("review", "import", RUN, "lines.jsonl", "--partial", status=1)
    assert (project.root / "lines.to-correct.jsonl").read_text() == '{"case":\n'
    assert not still_open(project)


def test_a_partial_import_that_cannot_store_leaves_no_file(project):
    waiting(project, "ab")
    a, b = export(project)
    file = save(project, [a | said(), b | said("later")])
    with mock.patch.object(OpenRun, "store", side_effect=InputError("no signing key")):
        assert "no signing key" in project.refused("review", "import", RUN, file, "--partial")


def test_a_pass_that_replaces_a_fail_is_named(project):
    waiting(project, "ab")
    label(project, "a", "fail")
    (notice,) = label(project, "ab", "pass")["notices"]
    assert "replaces the same reviewer's fail on a/lawful." in notice
