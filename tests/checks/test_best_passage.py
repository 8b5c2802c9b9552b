"""The finder of a claim's best passage, and the places that show what it finds."""

import csv
import json
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalgate.checks.best_passage import find_best_window, find_excerpt, split_windows
from evalgate.features.judge.entailment.text import evidence, windows

REQUEST = "A refund request is accepted within 30 days of the purchase."
PAYMENT = "The money is back on the customer's card within 5 days."
CLAIM = "A refund is paid within 5 days of the request."
FILLER = "Boxes that nobody has counted yet stand in the warehouse. " * 20
POLICY = f"{FILLER}{REQUEST} {FILLER}{PAYMENT} {FILLER}"
RULES = {"criteria": {"support": {"severity": "major", "grader": "expert", "rubric": "It is supported."}}}


@pytest.fixture
def answered(project):
    """A project whose run `r` makes CLAIM, cites POLICY for it, and awaits an expert."""
    project.define("a", RULES, [{"id": "S", "text": POLICY}])
    project.run("r", {"a": f"{CLAIM[:-1]} [S]."})
    return project


def exported_row(project):
    project.cli("review", "export", "r", "-o", "sheet.csv")
    with (project.root / "sheet.csv").open(encoding="utf-8-sig", newline="") as sheet:
        (row,) = csv.DictReader(sheet)
    return row


def highlight(case):
    return case["trials"][0]["claims"][0]["passages"][0]["marked"]


def test_the_report_shows_the_5_days_sentence_beside_a_5_days_claim(answered):
    answered.cli("report", "r", "-o", "report.json")
    report = json.loads((answered.root / "report.json").read_text(encoding="utf-8"))
    assert highlight(report["details"][0]) == PAYMENT


def test_show_the_review_sheet_and_the_local_judge_agree(answered):
    row = exported_row(answered)
    assert highlight(answered.json("show", "r", "a")) == PAYMENT
    assert PAYMENT in row["claims"] and REQUEST not in row["claims"]
    assert evidence(CLAIM, windows(POLICY)).passage == PAYMENT


def test_a_claim_that_cites_nothing_gets_the_best_passage_of_all_its_sources(project):
    sources = [{"id": "ASKING", "text": REQUEST}, {"id": "PAYING", "text": PAYMENT}]
    project.define([{"id": "a", "sources": sources}], RULES)
    project.run("r", {"a": CLAIM})
    claims = exported_row(project)["claims"]
    assert "[PAYING] nearest in wording" in claims and REQUEST not in claims


@pytest.mark.parametrize(
    ("claim", "other", "best"),
    [
        (CLAIM, REQUEST, PAYMENT),
        ("It takes 5 days.", "It takes 2.5 days.", "It takes 5 days."),
        ("The fee is 1200 euros.", "The fee is 900 euros.", "The fee is 1,200 euros."),
        ("Backups are kept for 60 days.", "A seat costs 60 dollars.", "Backups are kept for 30 days."),
        ("The policy covers refunding.", "The cover is blue.", "Our policies mention refunds."),
        ("It is in the vault that they have.", "It is in the list that they have.", "Vault: yes."),
        ("Customer data is encrypted.", "Customer data moves. " * 9, "Disks use encryption."),
        ("退款在5天内到账。", "退款申请须在30天内提出。", "款项5天内退回。"),
        ("退款需要七天。", "我们提供支持。", "退款需要五天。"),
        ("データは東京に保存されます。", "サポートは毎日です。", "データは東京にあります。"),
    ],
)
def test_numbers_and_rare_words_outweigh_common_ones(claim, other, best):
    for source in (f"{other} {best}", f"{best} {other}"):
        assert find_best_window(claim, split_windows(source)).text == best


@pytest.mark.parametrize("source", ["", " \n", "It is what it is.", "Bananas grow quickly."])
def test_a_source_that_shares_no_term_has_no_best_window(source):
    assert find_best_window("It is a refund.", split_windows(source)) is None


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.text("ab 退款。.\n", max_size=1500))
def test_windows_know_their_place_and_lose_nothing(source):
    found = split_windows(source)
    assert all(source[window.start : window.end] == window.text for window in found)
    assert "".join("".join(window.text for window in found).split()) == "".join(source.split())


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.text("ab 退款。.\n", max_size=1500), st.text("ab 退款", max_size=10))
def test_an_excerpt_is_a_verbatim_part_of_its_source(source, claim):
    found = find_excerpt(claim, source, 400).strip("… ")
    assert found in source
    assert len(found) <= 400


def test_an_excerpt_marks_what_it_leaves_out():
    assert find_excerpt(CLAIM, f"{PAYMENT} {FILLER}", 100) == f"{PAYMENT} …"
    assert find_excerpt(CLAIM, f"{FILLER}{PAYMENT}\n", 100) == f"… {PAYMENT}"
    assert find_excerpt(CLAIM, " " * 200, 100) == ""


@pytest.mark.parametrize("padding", [FILLER, "x", " ", "1,", "退款"])
def test_a_long_source_is_searched_quickly(padding):
    source = f"{padding * (300_000 // len(padding))}\n{PAYMENT}"
    started = time.process_time()
    assert all(find_excerpt(CLAIM, source, 600).endswith(PAYMENT) for _ in range(20))
    assert time.process_time() - started < 5
