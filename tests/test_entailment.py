"""The local judge."""

import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalgate.judge.entailment import DEFAULT_MODEL, Entailment
from evalgate.judge.entailment_text import PREMISE, WINDOW, evidence, in_english, windows
from evalgate.model.errors import InputError

POLICY = "Refunds are paid within 30 days of the purchase. The shop is closed on Sundays."
FILLER = "".join(f"Shelf {n} of the warehouse holds boxes that nobody has counted yet. " for n in range(300))
texts = st.lists(st.sampled_from(["refund", "30", " ", ". ", "\r\n", "é", "退款", "x" * 170, "a b " * 40])).map("".join)


@settings(derandomize=True, deadline=None)
@given(texts)
def test_windows_are_verbatim_and_lose_nothing(source):
    found = [window.text for window in windows(source)]
    assert all(text in source and 0 < len(text) <= WINDOW for text in found)
    assert "".join("".join(found).split()) == "".join(source.split())


@settings(derandomize=True, deadline=None)
@given(texts, texts.filter(str.strip))
def test_evidence_is_bounded_and_quotes_the_source(claim, source):
    found = evidence(claim, windows(source))
    assert found.passage and found.passage in source
    assert len(found.premise.replace(" ", "")) <= PREMISE
    assert 0 <= found.overlap <= 1


def test_a_claim_is_read_beside_windows_far_apart():
    source = f"{FILLER}Refunds are paid within 30 days. {FILLER}Exchanges need a receipt."
    found = evidence("A refund is paid within 30 days, and an exchange needs a receipt.", windows(source))
    assert "Refunds are paid within 30 days." in found.premise
    assert found.premise.endswith("Exchanges need a receipt.")
    assert found.overlap == 1


def test_the_next_sentence_is_read_too():
    source = f"{FILLER}Every customer of the shop can ask for a refund at any time. That rule ended in May. {FILLER}"
    assert "That rule ended in May." in evidence("Customers can ask for a refund.", windows(source)).premise


@pytest.mark.parametrize(
    ("claim", "premise", "english"),
    [
        ("You get a refund within 30 days.", POLICY, True),
        ("Refunds: 30 days", POLICY, True),
        ("The refund window is 30 days.", "Refund window: 30 days", True),
        ("退款在30天内支付。", POLICY, False),
        ("The refund 不会在30天内支付。", POLICY, False),
        ("Возврат за 30 дней.", POLICY, False),
        ("Wir erstatten in 30 Tagen.", POLICY, False),
        ("De prijs is 30 euro.", "De prijs is 30 euro.", False),
        ("Le remboursement prend 30 jours.", "Le remboursement prend 30 jours.", False),
        ("The refund takes 30 days.", "El reembolso no se paga en 30 días.", False),
    ],
)
def test_only_english_is_read(claim, premise, english):
    assert in_english(claim, premise) is english


def test_a_missing_extra_names_the_remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"pip install '\.\[local-judge\]'"):
        Entailment(DEFAULT_MODEL)
