"""Rows of a sheet that share an id, in `cases/` and in `init --from`."""

import json
from unittest import mock

import pytest

from evalgate.features.onboarding import init_from_sheet
from evalgate.shared.loading import load_suite
from evalgate.store.workspace import Workspace
from harness import GRADED


def read_cases(project):
    found = map(json.loads, load_suite(Workspace(project.root.resolve()), "s").cases.values())
    return {case.pop("id"): case for case in found}


def inputs(project):
    return {
        case_id: "".join(turn["input"] for turn in case.get("turns", [case]))
        for case_id, case in read_cases(project).items()
    }


def keep(project, sheet):
    project.write("rulesets/s.yaml", GRADED)
    project.write("cases/s.csv", sheet)


def start(project, sheet):
    with mock.patch.object(init_from_sheet, "build_schema_files", dict):  # They are slow, and are tested elsewhere.
        return project.cli("init", "--from", project.write("../s.csv", sheet)).text


@pytest.mark.parametrize(
    "sheet",
    [
        "id,turn,input\na,1,P\na,2,Q\nb,1,R\n",
        "id,turn,input\na,2,Q\nb,,R\na,1,P\n",
        "id,turn,input\na,0,P\n,1,Q\nb,0,R\n",
        "ID,Turn,Input\na,1.0,P\n,2E+00,Q\nb,1.0,R\n",
    ],
)
@pytest.mark.parametrize("read", [keep, start])
def test_a_column_turn_orders_the_rows_of_an_id(project, read, sheet):
    assert "WARNING: rows" not in (read(project, sheet) or "")
    assert inputs(project) == {"a": "PQ", "b": "R"}


def test_each_row_keeps_its_own_expectation_and_the_rest_is_the_conversations(project):
    start(
        project,
        "Conversation ID,ID,Question,Expected answer,Must contain,Topic,Risk,Context\n"
        "a,1,P,Yes,A1,orders,low,One\nb,2,R,No,,,,\na,3,Q,Three days,,refunds,high,Two\n",
    )
    assert read_cases(project)["a"] == {
        "turns": [
            {
                "input": "P",
                "expect": {"reference": "Yes"},
                "checks": [{"text.contains": {"all": ["A1"], "ignore_case": True}}],
            },
            {"input": "Q", "expect": {"reference": "Three days"}},
        ],
        "risk": "high",
        "slices": {"topic": "orders"},
        "meta": {"id": ["1", "3"], "topic": ["orders", "refunds"]},
        "sources": [{"id": "context", "text": "One"}, {"id": "context-2", "text": "Two"}],
    }


def test_a_sheet_that_plainly_holds_conversations_needs_no_column_turn(project):
    keep(project, "id,input\nz,O\na,P\na,Q\nb,R\nb,S\n")
    assert inputs(project) == {"z": "O", "a": "PQ", "b": "RS"}


def test_an_id_is_the_same_however_its_accent_is_encoded(project):
    keep(project, "id,turn,input\n\u00e9,1,P\ne\u0301,2,Q\n")
    assert inputs(project) == {"\u00e9": "PQ"}


def test_init_says_which_rows_it_joined_by_their_id_alone(project):
    assert "WARNING: rows were joined only because they share an id: a." in start(project, "id,question\na,P\na,Q\n")
    assert inputs(project) == {"a": "PQ"}


SLIPS = {
    "a few among many": "id,input\na,P\na,Q\nb,R\nb,S\nc,1\nd,2\ne,3\nf,4\ng,5\n",
    "apart": "id,input\na,P\na,Q\nb,R\nb,S\na,T\n",
    "a copied row": "id,input\na,P\na,P\nb,R\nb,S\n",
    "two tenants": "id,input,tenant\na,P,x\na,Q,y\nb,R,x\nb,S,x\n",
}


@pytest.mark.parametrize("sheet", ["id,input\na,P\na,Q\n", *SLIPS.values()], ids=["only one", *SLIPS])
def test_an_id_that_may_be_a_slip_is_refused(project, sheet):
    keep(project, sheet)
    said = project.refused("validate")
    assert "s.csv:3: id: `a` is also the id at cases/s.csv:2" in said and "a column `turn`" in said


@pytest.mark.parametrize("sheet", SLIPS.values(), ids=SLIPS)
def test_init_keeps_such_rows_apart(project, sheet):
    assert "number them in a column `Turn`" in start(project, sheet)
    assert len(read_cases(project)) == sheet.count("\n") - 1


def test_turns_without_ids_begin_a_conversation_at_each_first_turn(project):
    start(project, "轮次,问题\n1,P\n2,Q\n1,R\n")
    assert sorted(inputs(project).values()) == ["PQ", "R"]


@pytest.mark.parametrize("sheet", ["id,turn,question\na,3,P\nb,1,Q\n", "step,question\n1,P\n2,Q\n"])
def test_a_column_that_only_describes_rows_stays_a_slice(project, sheet):
    start(project, sheet)
    assert [len(case["slices"]) for case in read_cases(project).values()] == [1, 1]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,1,P\na,1,Q", "s.csv:3: turn: 1 is also the turn at line 2"),
        ("a,1,P\na,3,Q", "s.csv:3: turn: this id has no turn 2"),
        ("a,1,P\nb,2,Q", "s.csv:3: turn: this id has no turn 1"),
        ("a,1,P\na,,Q", "s.csv:3: turn: is empty"),
        ("a,1,P\na,two,Q", "s.csv:3: turn: `two` is not a whole number"),
        ("a,1,P,x\na,2,Q,y", "s.csv:3: tenant: differs from line 2"),
        ("a,1,P\na,2,Q,,shrug", "s.csv:3: turns[1].expect.disposition"),
        ("a,1,P\na,2,Q,,,hihg", "s.csv:3: risk: `hihg` is not allowed"),
        ("a,1,P\na,2,", "s.csv:3: turns[1].input: is missing"),
    ],
)
def test_a_fault_names_its_row(project, rows, message):
    keep(project, f"id,turn,input,tenant,expect.disposition,risk\n{rows}\n")
    assert message in project.refused("validate")
