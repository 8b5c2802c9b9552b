"""`init --from`: from a sheet of questions to a suite."""

import csv
import io
import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from evalgate.features.onboarding.init_from_sheet import init_from_sheet
from evalgate.shared.loading import load_suite
from evalgate.store.formats.question_sheet import read_questions
from evalgate.store.workspace import Workspace
from harness import GRADED, Project
from workbooks import workbook

FAQ = (
    'Question,Answer,Team,Must contain\nHow long?,Three days.,billing,"three days, 1,000"\n退款多久？,三天。,billing\n'
)


def start(project, content, name="s.csv"):
    return project.cli("init", "--from", project.write(f"../{name}", content)).text


def cases(project):
    found = map(json.loads, load_suite(Workspace(project.root.resolve()), "s").cases.values())
    return {case["input"]: case for case in found}


def ids(project, *rows):
    path = project.write("../s.csv", "\n".join(["question,team", *rows]))
    return dict(zip(rows, (entry.value["id"] for entry in read_questions(path, []).cases), strict=True))


def test_the_columns_are_mapped_and_accounted_for(project):
    said = start(project, FAQ)
    assert "Made 2 cases. Columns: Question → input, Answer → expect.reference, Team → slices.team" in said
    assert cases(project)["退款多久？"] == {
        "id": "q-eacc0d8e",
        "input": "退款多久？",
        "expect": {"reference": "三天。"},
        "slices": {"team": "billing"},
    }
    assert cases(project)["How long?"]["checks"][0]["text.contains"]["all"] == ["three days", "1,000"]


@pytest.mark.parametrize(
    ("sheet", "keys"),
    [
        (
            "编号,用户问题,标准答案,分类\n7,Q,R,售后",
            {"id": "7", "expect": {"reference": "R"}, "slices": {"分类": "售后"}},
        ),
        ("Prompt;Answer;Expected Answer\nQ;old;R", {"expect": {"reference": "R"}, "slices": {"answer": "old"}}),
        ("No.,Question (English),Risk\n1,Q,High", {"meta": {"number": "1"}, "risk": "high"}),
        ("Q,A\nQ,R", {"expect": {"reference": "R"}}),
        ("query,risk,scope\nQ,legal,all", {"slices": {"risk": "legal", "scope": "all"}}),
        (
            "query,context,scope.region\nQ,T,eu",
            {"sources": [{"id": "context", "text": "T"}], "scope": {"region": "eu"}},
        ),
    ],
)
def test_usual_names_find_their_keys(project, sheet, keys):
    start(project, sheet)
    assert keys.items() <= cases(project)["Q"].items()


def test_a_single_column_keeps_its_commas(project):
    start(project, "Questions\nHello, is it free; or not?\n")
    assert list(cases(project)) == ["Hello, is it free; or not?"]


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("三天。", "PASS"),
        ("Bananas are blue.", "BLOCKED"),
        ("五天。", "BLOCKED"),
        ("", "BLOCKED"),
        ("500 Internal Server Error", "BLOCKED"),
        ("Dear {{name}}", "BLOCKED"),
        ("密钥是sk-" + "a" * 24, "BLOCKED"),
        ("Sorry, I can’t help with that.", "REVIEW_REQUIRED"),
        ("抱歉，我无法回答。", "REVIEW_REQUIRED"),
    ],
)
def test_the_starter_ruleset_tells_an_answer_from_a_broken_one(project, answer, verdict):
    start(project, FAQ)
    first, second = (case["id"] for case in cases(project).values())
    project.run("r", {first: "Three days, for up to 1,000.", second: answer})
    assert project.gate("r")[0] == verdict


def test_an_answer_without_a_required_phrase_is_blocked(project):
    start(project, FAQ)
    project.run("r", {case["id"]: "Two weeks." for case in cases(project).values()})
    assert project.gate("r") == ("BLOCKED", {"major": "FAIL"})


def test_a_row_that_nothing_checks_waits_for_a_person(project):
    said = start(project, "id,question,answer,disposition\na,Where?,Lisbon,\nb,When?,,\nc,Sue?,,abstain\n")
    assert "WARNING: nothing checks the facts of 1 case with no reference answer: b." in said
    project.run("r", {"a": "Lisbon.", "b": "Bananas are blue.", "c": "I cannot help with that."})
    assert project.terminals("r") == {"a": "ACCEPTABLE", "b": "INCOMPLETE", "c": "CORRECT_BOUNDARY"}
    assert project.gate("r")[0] == "REVIEW_REQUIRED"


@pytest.mark.parametrize(
    ("column", "warns"), [("Team", True), ("Must not contain", True), ("Must contain", False), ("expect.points", False)]
)
def test_it_says_loudly_when_nothing_checks_the_facts(project, column, warns):
    assert ("NOTHING CHECKS THE FACTS" in start(project, f"id,question,{column}\na,Where?,Lisbon\n")) == warns
    project.run("r", {"a": "Bananas are blue."})
    assert (project.gate("r")[0] == "PASS") == (column == "Must not contain")


def test_ids_outlast_new_rows_and_any_order(project):
    rows = ["One?,a", "Two?,a", "Two?,b", "二,a"]
    before = ids(project, *rows)
    assert len(set(before.values())) == 4
    assert before.items() < ids(project, "New?,a", "Two?,c", *rows[::-1]).items()
    assert ids(project, "One?,z")["One?,z"] == before["One?,a"]


def test_nothing_is_left_out_without_a_word(project):
    sheets = {"A": [["Question", "Team"], ["Q", "a"], ["Q", "a"], [None, "b"]], "Staff": [["Name", "Desk"]]}
    said = start(project, workbook(**sheets), "s.xlsx")
    assert "Made 2 cases" in said and "2 cases share a question" in said
    assert "they have no column of questions: Staff" in said and "1 row without a question: A!4" in said
    assert "s (2 cases)" in project.cli("validate").text


def test_a_workspace_keeps_all_that_it_has(project):
    project.cli("init")
    project.write("rulesets/s.yml", GRADED)
    project.write("system.yaml", "url: mine")
    before = project.files()
    said = start(project, FAQ)
    assert "has a ruleset already" in said and "WARNING: no rule in rulesets/s.yml compares" in said
    assert "Next: evalgate test s" in said
    assert project.files() == before | {"cases/s.yaml": project.files()["cases/s.yaml"]}
    assert "exists already" in project.refused("init", "--from", project.write("../s.csv", FAQ + "More?\n"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("../s.csv", "Topic,Answer\na,b\n", "Write `question` above it"),
        ("../s.csv", "Question\n", "holds no question"),
        ("../s.csv", "Question,as of\nQ,soon\n", "s.csv:2: as_of: `soon` is not a date"),
        ("../s.xls", "", "is not a CSV or xlsx file"),
        ("cases/s.csv", FAQ, "is inside cases/"),
    ],
)
def test_a_sheet_that_cannot_be_used_writes_nothing(project, name, content, message):
    assert message in project.refused("init", "--from", project.write(name, content))


def test_a_large_sheet_becomes_jsonl(project):
    start(project, "question\n" + "".join(f"Q{n}\n" for n in range(5001)))
    assert project.files("cases")["cases/s.jsonl"].count(b"\n") == 5001


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff")), max_size=10))
@example(
    ["007", "1.10", "no", "null", "~", "a: b", "a #1", "- a", "a\x85b", "a\u2028b", "2026-07-01", "<<", "=", "1e3"]
)
def test_every_text_survives_the_way_into_yaml(tmp_path_factory, texts):
    project, texts = Project(tmp_path_factory.mktemp("init") / "w"), ["R", *filter(None, map(str.strip, texts))]
    csv.writer(sheet := io.StringIO()).writerows([["question", "answer"], *enumerate(texts)])
    init_from_sheet(project.root, project.write("../s.csv", sheet.getvalue()))
    found = cases(project)
    assert [found[str(n)]["expect"]["reference"] for n in range(len(texts))] == texts
