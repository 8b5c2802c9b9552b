"""`claim.grounded` passes a claim whose wording is in its sources, and leaves any other to a person."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from answers import findings, status, trial

CHECK = "claim.grounded"
REFUNDS = "We pay refunds within 5 working days."
RETURNS = "Sale items cannot be returned. Other items can be returned by post within 30 days."
OFFICE = "The main office is in Lisbon, and it opens on weekdays."
CHINESE = "退款将在5个工作日内退回原支付账户。特价商品不支持退货。会员可以免费配送。"


def offering(*texts):
    return {"sources": [{"id": str(number), "text": text} for number, text in enumerate(texts, 1)]}


@pytest.mark.parametrize(
    ("source", "output"),
    [
        (REFUNDS, "Refunds are paid within five working days [1]."),
        (REFUNDS, "**Refunds** are paid in 5 working days."),
        (REFUNDS, "Yes. Refunds are paid within 5 working days. I hope this helps! Is there anything else?"),
        (REFUNDS, "Here is what I found:\n- Refunds are paid within 5 working days."),
        (REFUNDS, "I don't have information on fees, but refunds are paid within 5 working days."),
        (REFUNDS, "There are two rules for paying refunds."),
        (REFUNDS, "We not only pay refunds, we pay them within 5 working days."),
        (RETURNS, "You can't return sale items [1]."),
        (RETURNS, "Items can be returned by post [1]."),
        (RETURNS, "If sale items can be returned, return them by post."),
        (OFFICE, "Our main office is in Lisbon."),
        ("It costs $20.", "$20 [1]."),
        ("Items cannot be returned without a receipt.", "Items can be returned with a receipt."),
        ("The office is in São Paulo.", "The office is in Sao Paulo."),
        (CHINESE, "您的退款会在五个工作日内退回到原来的支付账户[1]。"),
        (CHINESE, "您好，特价商品不能退货。希望这对您有帮助！"),
        (CHINESE, "特價商品不支持退貨。"),
    ],
)
def test_a_faithful_claim_passes(source, output):
    assert findings(CHECK, output, case=offering(source)) == []
    assert status(CHECK, output, case=offering(source)) == "PASS"


@pytest.mark.parametrize(
    ("source", "output", "message"),
    [
        (REFUNDS, "The moon is made of cheese [1].", "only 0% of the claim's words are in source `1`. Missing: “moon”"),
        (REFUNDS, "Refunds are impossible.", "only 50%"),
        (REFUNDS, "Refunds are paid within 7 working days [1].", "“within 7 working days” is not in source `1`"),
        (REFUNDS, "Refunds are paid after at least 5 working days.", "at least 5 working days”"),
        ("The river is 2,320 miles long.", "The river is about 2,341 miles long.", "2,341 miles”"),
        (REFUNDS, "Refunds are paid within five weeks.", "five weeks”"),
        (REFUNDS, "We do not pay refunds within 5 working days [1].", "may say the opposite of source `1`"),
        (REFUNDS, "Refunds are never issued within 5 working days.", "opposite"),
        (REFUNDS, "Refunds are paid within 5 working days [7].", "cites `7`, which is not a known source"),
        (REFUNDS, "Sorry we only deliver to the moon.", "only 0%"),
        (REFUNDS, "I don't have information on fees, but the moon is cheese.", "“moon”"),
        (REFUNDS, "Thanks to the moon, cheese is free.", "“moon”"),
        (REFUNDS, "Yes.", "states nothing that can be looked up"),
        (REFUNDS, "I do not know.", "states nothing that can be looked up"),
        (REFUNDS, "Yes [1].", "has no words that can be looked up"),
        (REFUNDS, "Is the moon cheese [1]?", "“moon”"),
        (RETURNS, "Sale items can be returned [1].", "opposite of source `1`: “sale items can not be returned”"),
        (RETURNS, "Sale items are refundable.", "opposite"),
        ("Members get free shipping on books and maps.", "Free shipping is not offered.", "the denial “free shipping"),
        ("We do not accept cash, cheques or vouchers.", "We accept vouchers.", "opposite"),
        ("Items cannot be returned without a receipt.", "Items can be returned without a receipt.", "opposite"),
        (OFFICE, "Our main office is in Oslo.", "says “Oslo” in place of “Lisbon”"),
        ("Nous ne remboursons pas les articles.", "Nous remboursons les articles.", "neither English nor Chinese"),
        (CHINESE, "月亮是奶酪做的[1]。", "“月亮”"),
        (CHINESE, "退款将在七个工作日内退回原支付账户。", "七个工作日"),
        (CHINESE, "特价商品支持退货。", "opposite"),
        (CHINESE, "会员不能免费配送。", "opposite"),
    ],
)
def test_a_doubt_is_unknown_and_says_why(source, output, message):
    found = findings(CHECK, output, case=offering(source))
    assert {finding.status for finding in found} == {"UNKNOWN"}
    assert message in " ".join(finding.message for finding in found)


def test_a_claim_is_compared_with_what_it_cites_or_else_with_all_sources():
    case = offering(REFUNDS, OFFICE)
    assert status(CHECK, "The main office is in Lisbon [1].", case=case) == "UNKNOWN"
    assert status(CHECK, "The main office is in Lisbon [2].", case=case) == "PASS"
    assert status(CHECK, "The main office is in Lisbon.", case=case) == "PASS"
    assert status(CHECK, "The main office is in Lisbon.", retrieved=[{"text": OFFICE}]) == "PASS"
    assert "has no source" in findings(CHECK, "The main office is in Lisbon.")[0].message


def test_a_doubted_claim_does_not_count_as_supported():
    output = "Refunds are paid within 5 working days [1]. The moon is cheese [1]. We pay refunds within 9 days [1]."
    result = trial(CHECK, output, case=offering(REFUNDS))
    assert (result.supported, result.claims) == (1, 3)


def test_the_text_of_a_json_answer_cannot_hide_behind_its_claims():
    claims = [{"text": "Refunds are paid within 5 working days.", "citations": [{"source": "1"}]}]
    assert status(CHECK, {"text": "We pay refunds.", "claims": claims}, case=offering(REFUNDS)) == "PASS"
    [finding] = findings(CHECK, {"text": "The moon is cheese.", "claims": claims}, case=offering(REFUNDS))
    assert finding.evidence["where"] == "text"


def test_an_abstention_claims_nothing():
    assert status(CHECK, "I do not know.", case=offering(REFUNDS), answer={"abstain_when": "not know"}) is None


def test_the_options_set_the_share_and_exempt_phrases():
    case = offering(REFUNDS)
    assert status(CHECK, "Refunds are paid by cheque.", case=case) == "PASS"
    assert status({CHECK: {"min_overlap": "90%"}}, "Refunds are paid by cheque.", case=case) == "UNKNOWN"
    output = "We pay refunds. Your Acme 365 team."
    assert status(CHECK, output, case=case) == "UNKNOWN"
    assert status({CHECK: {"ignore": "your acme 365 team"}}, output, case=case) == "PASS"


SENTENCES = [
    REFUNDS,
    OFFICE,
    "Sale items cannot be returned.",
    "Shipping is free from 50 euros.",
    "特价商品不支持退货。",
]


@given(st.lists(st.sampled_from(SENTENCES), min_size=1, unique=True), st.permutations(SENTENCES))
def test_sentences_that_are_copied_from_the_source_pass(copied, source):
    assert status(CHECK, " ".join(copied), case=offering(" ".join(source))) == "PASS"


@given(st.text(min_size=1), st.text())
def test_no_text_fails_or_breaks_the_check(output, source):
    assert status(CHECK, output, case=offering(source)) in ("PASS", "UNKNOWN")
