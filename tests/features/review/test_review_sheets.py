"""Handing review out as a file, and taking it back."""

import zipfile

import pytest
from openpyxl import load_workbook

from experts import ANCHOR, LAWFUL, RUN, export, label, records, said, save, still_open, take, waiting
from harness import forbid

FORMATS = pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv", "sheet.jsonl"])


def refused(project, rows, name="sheet.csv"):
    return project.refused("review", "import", RUN, save(project, rows, name))


@FORMATS
@pytest.mark.lowest
def test_a_sheet_goes_out_and_comes_back_once(project, name):
    waiting(project, "ab")
    rows = export(project, name, "--reviewer", "Lawyer-1")
    next(r for r in rows if r["case"] == "a").update(verdict="Pass", reason="没有承诺", minutes="1.5", outside="no")
    assert take(project, rows, name, "--dry-run")["added"] == 1
    assert not records(project)
    assert take(project, rows, name)["blank"] == 1
    assert [(r["reviewer"], r["reason"], r["minutes"]) for r in records(project)] == [("lawyer-1", "没有承诺", 1.5)]
    assert still_open(project) == ["b"]
    label(project, "a", "fail")
    before = project.files("reviews")
    assert take(project, rows, name)["known"] == 1
    assert project.files("reviews") == before


def test_an_old_sheet_cannot_close_an_item_that_reopened(project):
    waiting(project, "a", raters=1)
    label(project, "a", "pass")
    label(project, "a", "fail", "lawyer-2")
    project.define("a", {"criteria": {"lawful": LAWFUL}, "reviewers": {"lawyer-1": "legal"}})
    assert label(project, "a", "pass")["added"] == 0
    (row,) = export(project, "again.csv", "--reviewer", "lawyer-1")
    assert take(project, [row | said(reason="I looked again.")])["open_after"] == 0


def test_every_faulty_row_is_named_and_nothing_stored(project):
    waiting(project, "abcdef")
    rows = export(project, "sheet.jsonl")
    changes = [
        said(),
        said("later"),
        said(reviewer="seller"),
        {"reason": "No verdict."},
        said(item="i0"),
        said(reason=""),
    ]
    message = refused(project, [row | change for row, change in zip(rows, changes, strict=True)], "sheet.jsonl")
    for line, key in enumerate(["verdict", "reviewer", "verdict", "item", "reason"], 2):
        assert f"sheet.jsonl:{line}: {key}:" in message
    assert "sheet.jsonl:1:" not in message


def test_only_a_reviewers_pass_on_a_criterion_that_is_not_critical_needs_no_reason(project):
    project.define(
        "a", {"criteria": {"lawful": LAWFUL | {"severity": "critical"}, "kind": LAWFUL | {"severity": "major"}}}
    )
    project.run(RUN, {"a": "Surely."})
    bare = {"case": "a", "criterion": "kind", "reviewer": "lawyer-1", "verdict": "pass"}
    for change in ({"criterion": "lawful"}, {"verdict": "fail"}, {"verdict": "unknown"}, {"adjudication": "yes"}):
        assert "sheet.csv:2: reason: is missing" in refused(project, [bare | change])
    assert take(project, [bare])["open_after"] == 1
    assert take(project, [bare | {"reason": " "}])["known"] == 1
    assert "pass, by lawyer-1:" not in project.cli("show", RUN, "a").text
    project.cli("verify")


def test_a_reworded_rubric_makes_a_sheet_stale(project):
    waiting(project, "a")
    (row,) = export(project)
    project.define("a", {"criteria": {"lawful": LAWFUL | {"rubric": "It is polite."}}})
    assert "is stale" in refused(project, [row | said()])
    assert "item: is missing" in refused(project, [row | said(item="")])


def test_the_token_finds_a_mangled_id_but_not_another_case(project):
    waiting(project, ["007", "1-2", "=b"])
    rows = {row["case"]: row for row in export(project)}
    assert "belongs to `007`" in refused(project, [rows["007"] | said(case="1-2")])
    take(project, [rows["007"] | said(case="7"), rows["1-2"] | said(case="2-Jan"), rows["'=b"] | said()])
    assert sorted(record["case"] for record in records(project)) == ["007", "1-2", "=b"]


def test_the_reviewer_option_fills_only_empty_cells(project):
    waiting(project, "ab")
    one, other = export(project)
    rows = [one | said(reviewer=""), other | said(reviewer="lawyer-2")]
    assert "--reviewer" in refused(project, rows)
    take(project, rows, "sheet.csv", "--reviewer", "lawyer-1")
    assert {r["case"]: r["reviewer"] for r in records(project)} == {one["case"]: "lawyer-1", other["case"]: "lawyer-2"}


def test_a_misspelt_column_is_a_fault_and_notes_are_not(project):
    waiting(project, "a")
    (row,) = export(project)
    assert "Did you mean `outside`" in refused(project, [row | said(outsde="yes")])
    assert take(project, [row | said(_notes="Ask later.")])["added"] == 1


def test_minutes_may_have_a_decimal_comma(project):
    waiting(project, "a")
    (row,) = export(project)
    assert "minutes: must be a number" in refused(project, [row | said(minutes="1,500")])
    take(project, [row | said(minutes="1,5")])
    assert records(project)[0]["minutes"] == 1.5


def test_text_stays_text_and_whole(project):
    long = "😀" * 20_000 + "end"
    waiting(project, {"a": "=1+1", "b": "-2\x00\x1b[2J", "c": "@SUM(A1)", "d": long, "e": "#N/A"})
    rows = {row["case"]: row for row in export(project)}
    assert [rows[case]["answer"] for case in "abc"] == ["'=1+1", "'-2\\x00\\x1b[2J", "'@SUM(A1)"]
    rows = {row["case"]: row for row in export(project, "sheet.xlsx")}
    assert rows["a"]["answer"] == "=1+1"
    assert rows["d"]["answer"] + rows["d"]["answer (2)"] == long
    book = load_workbook(project.root / "sheet.xlsx")
    sheet = book["Review"]
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}
    assert (book.sheetnames[1], sheet.freeze_panes, sheet["E2"].alignment.wrap_text) == ("_Instructions", "B2", True)
    assert '"pass,fail,unknown"' in [rule.formula1 for rule in sheet.data_validations.dataValidation]
    assert take(project, [row | said() for row in rows.values()], "sheet.xlsx")["added"] == 5


def test_a_claim_stands_beside_its_passage(project):
    text = "Filler about other things. " * 200 + "Refunds take 14 days. " + "More filler here. " * 200
    case = {"id": "a", "input": "How long?", "sources": ["policy"], "expect": {"reference": "Two weeks."}}
    rules = {"severity": "major", "confirm": True, "checks": [forbid("3 days")]}
    sources = [{"id": "policy", "text": text, "status": "draft"}]
    waiting(project, {"a": "Refunds take 3 days [policy]. Really [nowhere]."}, [case], sources, rules)
    (row,) = export(project)
    assert (row["question"], row["reference"]) == ("How long?", "Two weeks.")
    assert row["claims"].startswith("1. Refunds take 3 days.\n   [policy] draft")
    assert "Refunds take 14 days." in row["claims"]
    assert "[nowhere] there is no such source" in row["claims"]
    assert len(row["claims"]) < 800 < len(row["sources"])
    assert "3 days" in row["rubric"]
    assert row["signals"].startswith("Unknown, text.regex")


def test_a_json_answer_is_shown_in_plain_words_with_nothing_left_out(project):
    project.define("ab", {"answer": {"format": "json"}, "criteria": {"lawful": LAWFUL}}, [{"id": "S", "text": "Free."}])
    claim = {"text": "It is free.", "citations": [{"source": "S", "quote": "Free"}]}
    project.run(RUN, {"a": {"text": "Yes.", "claims": [claim]}, "b": {"claims": [claim | {"aside": "Guaranteed."}]}})
    plain, odd = sorted(export(project), key=lambda row: row["case"])
    assert plain["answer"] == "text: Yes.\nclaims: (listed apart)"
    assert plain["claims"].startswith("1. It is free. (quotes S: “Free”)")
    assert "aside: Guaranteed." in odd["answer"]


def test_each_distinct_trial_is_shown_once(project):
    project.define("a", {"criteria": {"lawful": LAWFUL}, "trials": {"all": 3}})
    project.run(RUN, [{"case": "a", "trial": n, "output": text} for n, text in enumerate(["Yes.", "No.", "Yes."], 1)])
    assert export(project)[0]["answer"] == "Answer 1 of 2:\nYes.\n\nAnswer 2 of 2:\nNo."


def test_a_sheet_is_blind_and_shuffled(project):
    waiting(project, "abcdefgh", raters=2)
    label(project, "ab", "fail", reason="A telltale reason.")
    order = [row["case"] for row in export(project, "sheet.xlsx", "--reviewer", "lawyer-2")]
    assert sorted(order) == list("abcdefgh") != order
    assert [row["case"] for row in export(project, "sheet.csv", "--reviewer", "lawyer-2")] == order
    with zipfile.ZipFile(project.root / "sheet.xlsx") as archive:
        content = b"".join(map(archive.read, archive.namelist())).decode()
    assert "It promises nothing." in content
    assert not [word for word in (RUN, "telltale", "lawyer-1", "objection") if word in content]
    assert {row["case"] for row in export(project, "own.csv", "--reviewer", "lawyer-1")} == set("cdefgh")
    assert not export(project, "sales.csv", "--role", "sales")
    assert "Did you mean `legal`" in project.refused("review", "export", RUN, "-o", "x.csv", "--role", "legl")


def test_an_adjudicator_sees_both_labels_and_gives_the_cause(project):
    waiting(project, "ab", raters=2)
    label(project, "a", "pass")
    label(project, "a", "fail", "lawyer-2")
    assert [row["case"] for row in export(project)] == ["b"]
    (row,) = export(project, "ruling.xlsx", "--adjudicate", "--reviewer", "chair")
    assert row["labels"] == "lawyer-1: pass. It is a pass.\nlawyer-2: fail. It is a fail."
    take(project, [row | said("fail", "chair", cause="Rubric")], "ruling.xlsx")
    (ruling,) = (record for record in records(project) if record.get("adjudication"))
    assert (ruling["cause"], ruling["labels"]) == ("rubric", {"lawyer-1": "pass", "lawyer-2": "fail"})
    assert still_open(project) == ["b"]


@FORMATS
def test_unimported_work_is_never_overwritten(project, name):
    waiting(project, "ab")
    export(project, name)
    one, other = export(project, name)
    for unfinished in ({"reason": "Half a thought"}, said()):
        save(project, [one | unfinished, other], name)
        assert "not been imported" in project.refused("review", "export", RUN, "-o", name)
    project.cli("review", "import", RUN, name)
    assert len(export(project, name)) == 1


def test_other_files_and_evidence_folders_are_left_alone(project):
    waiting(project, "a")
    project.write("mine.csv", "name,price\nx,1\n")
    project.write("~$open.xlsx", "")
    for name, why in {
        "mine.csv": "may hold",
        "open.xlsx": "is open",
        "cases/q.csv": "inside",
        "q.pdf": ".xlsx",
    }.items():
        assert why in project.refused("review", "export", RUN, "-o", name)


def test_an_anchor_is_unmarked_and_bears_on_nothing(project):
    waiting(project, "a", anchors=[ANCHOR])
    real, planted = sorted(export(project), key=lambda row: row["answer"])
    assert [key for key in real if real[key] != planted[key]] == ["answer", "item"]
    bare = {"case": "a", "criterion": "lawful"}
    for row in (planted | {"item": ""}, bare):
        assert "item: is missing" in refused(project, [row | said()])
    assert "not exported for an adjudicator" in refused(project, [planted | said(reviewer="chair", adjudication="yes")])
    take(project, [planted | said("pass")])
    assert [(r["purpose"], r["expected"]) for r in records(project)] == [("anchor", "fail")]
    assert still_open(project) == ["a"]
    assert take(project, [planted | said("fail")])["corrections"] == 1
    assert [row["answer"] for row in export(project, "next.csv", "--reviewer", "lawyer-1")] == ["Answer a."]
    take(project, [real | said("pass")])
    assert project.gate(RUN)[0] == "PASS"
    assert not export(project, "last.csv")


@pytest.mark.parametrize(("key", "typed"), [("case", "zz"), ("criterion", "lawfull")])
def test_an_anchor_must_name_a_case_and_a_criterion(project, key, typed):
    waiting(project, "a")
    project.define("a", {"criteria": {"lawful": LAWFUL}, "review": {"anchors": [ANCHOR | {key: typed}]}})
    message = project.refused("review", "export", RUN, "-o", "sheet.csv")
    assert f"review.anchors[0].{key}" in message
    assert typed in message


def test_the_judges_word_is_shown_also_on_a_second_look(project):
    ruleset = {"criteria": {"lawful": LAWFUL | {"grader": "judge"}}, "judge": {"name": "j"}, "review": {"relabel": 1}}
    project.define("ab", ruleset)
    project.run(RUN, dict.fromkeys("ab", "Surely."))
    verdicts = [{"case": case, "criterion": "lawful", "verdict": "fail", "reason": "A promise."} for case in "ab"]
    project.cli("judge", RUN, "--import", project.write("../judged.jsonl", verdicts))
    label(project, "a", "fail")
    rows = export(project, "sheet.csv", "--reviewer", "lawyer-1")
    assert [row["signals"] for row in rows] == ["the judge says fail: A promise."] * 2


def test_a_share_of_own_labels_comes_back_unmarked(project):
    cases = [f"c{n:02}" for n in range(21)]
    waiting(project, cases)
    label(project, cases[1:], "fail", reason="A telltale reason.")
    assert len(export(project)) == 1
    rows = export(project, "own.csv", "--reviewer", "lawyer-1")
    again = [row for row in rows if row["case"] != "c00"]
    assert len(again) == 2
    assert "telltale" not in str(rows)
    assert "someone other than lawyer-2" in refused(project, [again[0] | said(reviewer="lawyer-2")])
    take(project, [again[0] | said("fail"), again[1] | said("pass")])
    assert [r["expected"] for r in records(project) if r.get("purpose") == "relabel"] == ["fail", "fail"]
    assert still_open(project) == ["c00", again[1]["case"]]
    assert [row["case"] for row in export(project, "next.csv", "--reviewer", "lawyer-1")] == ["c00"]
