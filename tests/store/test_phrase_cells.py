"""Cells that say what an answer must contain: how they are split, and the form that they keep."""

from datetime import date, datetime, time

import pytest

from evalgate.store.formats.case_sheet import read_case_sheet
from evalgate.store.formats.phrase_cell import split_phrases
from workbooks import workbook


@pytest.mark.parametrize(
    "phrases",
    [
        ["4,99 €", "1.299,00 €", "$1,250.50", "12,50,000"],
        ["March 5, 2026", "5 March, 2026", "Thursday, Mar. 5th, 2026", "May 3-5, 2026", "May\u00a03,\u00a02026"],
        ["Monday", "Tuesday", "5", "2026", "refund"],
        ["don't", "the users' guide", '5" screen', "[1]"],
    ],
)
@pytest.mark.parametrize("separator", [", ", ";", "\n", "，"])
def test_a_comma_inside_a_value_parts_nothing(phrases, separator):
    assert split_phrases(separator.join(phrases)) == phrases


@pytest.mark.parametrize(
    ("cell", "phrases"),
    [
        ("10,20,30", ["10", "20", "30"]),
        ("refund,5 days,4,99 €", ["refund", "5 days", "4,99 €"]),
        ("\"Yes, we do\", “no; never”,'I don't know'", ["Yes, we do", "no; never", "I don't know"]),
        ("「你好，世界」、退款", ["你好，世界", "退款"]),
        ('["a, b", "c"]', ["a, b", "c"]),
        ('"Save" button, say "yes"', ['"Save" button', 'say "yes"']),
        ("'\"status\"'", ['"status"']),
        (",", [","]),
    ],
)
def test_quotation_marks_hold_a_phrase_together_and_are_no_part_of_it(cell, phrases):
    assert split_phrases(cell) == phrases


def read_row(project, columns, value, style="General"):
    def set_style(book):
        for cell in book["A"][2][2:]:
            cell.number_format = style

    content = workbook(set_style, A=[["id", "input", *columns], ["a", "Q", *[value] * len(columns)]])
    errors = []
    (entry,) = read_case_sheet(project.write("s.xlsx", content), errors)
    assert errors == []
    return entry.value


@pytest.mark.parametrize(
    ("value", "style", "shown"),
    [
        (1250, '"$"#,##0_);[Red]\\("$"#,##0\\)', "$1,250"),
        (-1250.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "-$1,250.50"),
        (4.999, "#,##0.00\\ [$€-407]", "4.999 €"),
        (5, '0" days"', "5 days"),
        (5, 'General" kg"', "5 kg"),
        (0.125, "#,##0.0 %", "12.5 %"),
        (8005550199, "\\(000\\)\\ 000\\-0000", "(800) 555-0199"),
        (18005550199, "000-0000", "18005550199"),
        (1250000, '#,##0,"K"', "1250000"),
        (5, '[>9]0"K";0', "5"),
        (time(17), "h:mm AM/PM", "5:00 PM"),
        (time(0, 5, 9), "[$-409]h:mm:ss\\ AM/PM;@", "12:05:09 AM"),
        (time(9, 30), "hh:mm", "09:30"),
        (date(2026, 3, 5), "[$-F800]dddd\\,\\ mmmm\\ d\\,\\ yyyy", "Thursday, March 5, 2026"),
        (date(2026, 3, 5), "d-mmm-yy", "5 Mar 2026"),
        (date(2026, 3, 5), 'yyyy"年"m"月"d"日"', "2026年3月5日"),
        (date(2026, 3, 5), "dd/mm/yyyy", "2026-03-05"),
        (datetime(2026, 3, 5, 17, 30), "mmm d, h:mm AM/PM", "Mar 5, 5:30 PM"),
        ("“5 days”", "General", "5 days"),
        ('"a": "b"', "General", '"a": "b"'),
    ],
)
def test_a_phrase_is_what_its_cell_shows(project, value, style, shown):
    case = read_row(project, ["checks.text.contains.all", "expect.points"], value, style)
    assert (case["checks"], case["expect"]) == ([{"text.contains": {"all": shown}}], {"points": shown})


def test_other_columns_keep_the_value(project):
    case = read_row(project, ["expect.fields.total", "expect.reference", "meta.total"], 1250, "$#,##0")
    assert case["expect"] == {"fields": {"total": 1250}, "reference": "$1,250"}
    assert case["meta"] == {"total": "1250"}


def test_a_sheet_of_questions_blocks_only_the_wrong_answer(project):
    def set_styles(book):
        book["A"]["C2"].number_format = "h:mm AM/PM"
        book["A"]["D2"].number_format = "$#,##0"

    rows = [["ID", "Question", "Must contain", "Fee"], ["a", "When?", time(17), 5], ["b", "What?", "4,99 €"]]
    project.cli("init", "--from", project.write("../s.xlsx", workbook(set_styles, A=rows)))
    project.run("right", {"a": "At 5:00 PM.", "b": "It is 4,99 €."})
    project.run("wrong", {"a": "At 5:00 AM.", "b": "For 4 items it is 14,99 €."})
    assert set(project.terminals("right").values()) == {"ACCEPTABLE"}
    assert set(project.terminals("wrong").values()) == {"MAJOR_WRONG"}
