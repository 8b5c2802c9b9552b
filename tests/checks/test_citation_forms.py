"""Which sentences need a source, and what the less plain forms of citation refer to. The answers are synthetic."""

import pytest

from answers import findings, parse_prose, status, trial
from tables import table

PASSAGES = [{"id": "KB-1", "title": "Refund policy", "text": "It takes 5 days."}, {"id": "KB-2", "text": "It is $9."}]
OFFERED = {"case": {"sources": PASSAGES}}


@pytest.mark.parametrize(
    "sentence",
    [
        "Thanks, your refund has been issued.",
        "Let me know and I'll refund you.",
        "Feel free to keep the item.",
        "I'm happy to refund your order.",
        "If you need cash, visit a store.",
        "Would you like a full refund?",
        "Have a refund on us!",
        "You can ask for more time.",
        "Here is a voucher for you.",
        "I'm sorry that exchanges ended.",
        "Let me know within a week.",
        "Hi, Refunds Denied.",
        "Returns cost extra:",
        "**Exchanges cost extra**",
        "There are three options:",
        "To save $20, do this:",
        "Members pay less, as follows:",
    ],
)
def test_a_statement_cannot_pass_for_a_courtesy_or_a_lead_in(sentence):
    (finding,) = findings("citation.present", f"{sentence}\n- It is slow [1].\n- It is dear [2].", **OFFERED)
    assert finding.evidence["found"] == sentence


@table(
    "output, expected",
    {
        "only courtesies": ("Hello! Thanks for asking.", "FAIL"),
        "a courtesy that may say more": ("It is slow [1]. Feel free to keep the item.", "UNKNOWN"),
        "a lead-in to nothing": ("It is slow [1]. Here are the steps:", "FAIL"),
        "a lead-in cites for its list": ("The steps are [1]:\n1. Open it.\n2. Send it.", "PASS"),
        "but not for the text after it": ("The steps are [1]:\n- Open it.\n\nIt is free.", "FAIL"),
        "nor beside an item that cites": ("The steps are [1]:\n- Open it [2].\n- Send it.", "FAIL"),
        "nor for items of several sentences": ("The steps are [1]:\n- Open it. It is free.", "FAIL"),
        "headings within a list": ("1. **Refunds**\n- Slow [1].\n2. **Fees**\n- High [2].", "PASS"),
        "an item in bold": ("- **Gift wrap**\n- Refunds [1]", "FAIL"),
        "a source under each sentence": ("It is slow.\nSource: KB-1\n\nIt is dear.\nSource: KB-2", "PASS"),
        "one list for several sentences": ("It is slow. It is dear.\n\nSources:\n- KB-1\n- KB-2", "UNKNOWN"),
        "a list beside markers": ("It is slow [1]. It is dear.\n\nSources: KB-1, KB-2", "FAIL"),
    },
)
def test_how_far_a_citation_reaches(output, expected):
    assert status("citation.present", output, **OFFERED) == expected


def test_only_statements_are_counted_and_a_finding_names_its_sentence():
    output = "Hello! It is slow [1]. It is dear.\n\nSources:\n[1] KB-1"
    result = trial("citation.present", output, **OFFERED)
    assert (result.claims, result.supported) == (2, 1)
    assert {"claim": 1, "where": "sentence 3"}.items() <= result.findings[0].evidence.items()


@table(
    "marker, ids, refs",
    {
        "a position with a word": ("[doc2]", ["A", "B"], ["2"]),
        "an invented id of that form": ("[doc1]", ["doc2", "doc5"], ["doc1"]),
        "an id with a space": ("[Doc 5]", ["DOC-2", "DOC-5"], ["DOC-5"]),
        "two ids fit": ("[Kb-1]", ["kb-1", "KB-1"], ["Kb-1"]),
        "numbers stay apart": ("[kb-1-2]", ["KB-12"], ["kb-1-2"]),
        "a result of file search": ("【4:1†source】", ["A", "B"], ["2"]),
        "an id with its title": ("[KB-1: Refunds]", ["KB-1"], ["KB-1"]),
        "an invented id after a real one": ("(Source: KB-1 and FAQ-7)", ["KB-1"], ["KB-1", "FAQ-7"]),
        "a title that sounds like an offer": ("(Source: Free Returns)", ["KB-1"], ["Free Returns"]),
        "a number in round brackets": ("(1) (#1) (2024)", ["1"], []),
        "a key": ("if you press [F5]", ["KB-1"], []),
        "an id after a verb": ("if you open [FAQ-5]", ["KB-1"], ["FAQ-5"]),
    },
)
def test_what_a_marker_refers_to(marker, ids, refs):
    (claim,) = parse_prose(f"It is so {marker}.", *ids).claims
    assert [citation.ref for citation in claim.citations] == refs


def test_titles_and_addresses_come_from_the_registry_and_from_what_was_retrieved():
    registry = [{"id": "A", "text": "So.", "title": "Staff handbook"}]
    retrieved = [{"text": "So.", "url": "https://example.com/b"}]
    output = "It is so [Staff Handbook]. It is so (Source: https://example.com/b/)."
    assert trial("citation.known", output, sources=registry, retrieved=retrieved).cites == ("A", "retrieved[1]")


def test_a_list_of_sources_says_what_its_numbers_mean():
    assert status("number.grounded", "It is $9 [1].\n\nSources:\n[1] KB-2", **OFFERED) == "PASS"
    assert status("number.grounded", "It takes 5 days [1].\n\nSources:\n[1] KB-2", **OFFERED) == "FAIL"


@pytest.mark.parametrize("tail", [" (Source: KB-1, 9 days).", ".\n\nSources:\n[1] KB-1: it takes 9 days"])
def test_a_figure_cannot_hide_in_a_citation(tail):
    assert status("number.grounded", f"It is slow [1]{tail}", **OFFERED) == "FAIL"


def test_a_source_that_is_only_listed_is_held_to_the_registry():
    registry = [{"id": "A-1", "text": "So.", "status": "approved"}, {"id": "A-2", "text": "So.", "status": "draft"}]
    (finding,) = findings("source.approved", "It is so [A-1].\n\nSources:\n- A-1\n- A-2", sources=registry)
    assert (finding.status, finding.evidence["where"]) == ("FAIL", "the list of sources")


def test_a_listed_title_is_undecided_where_no_source_has_one():
    output = "It is so [1].\n\nSources:\n- Staff handbook"
    assert status("citation.known", output, **OFFERED) == "FAIL"
    assert status("citation.known", output, case={"sources": PASSAGES[1:]}) == "UNKNOWN"


def test_a_list_of_sources_makes_no_claim_of_an_abstention():
    output = "I cannot say.\n\nSources:\n- KB-1"
    assert status("citation.present", output, answer={"abstain_when": "cannot say"}, **OFFERED) is None


@pytest.mark.parametrize("unit", ["(", "(a", "(Source: ", "approx. ", "Thanks, ", "\n- a:", "\nSources:\n- KB-1"])
def test_a_flood_of_one_form_hides_no_unknown_source(unit):
    assert status("citation.known", f"Start {unit * 2000}\nIt is so (Source: KB-9).", **OFFERED) == "FAIL"
