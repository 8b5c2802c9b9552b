"""The local judge. Set EVALGATE_TEST_LOCAL_JUDGE=1 to try the real model too, which is downloaded once."""

import json
import os
import shutil
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalgate.checks.best_passage import MAX_WINDOW_LENGTH
from evalgate.features.judge.entailment.model import DEFAULT_MODEL, EntailmentModel
from evalgate.features.judge.entailment.text import MAX_PREMISE_LENGTH, evidence, in_english, windows
from evalgate.features.judge.entailment.verdict import ScoredClaim, UnscoredClaim, decide_support
from evalgate.model.errors import InputError
from evalgate.model.labels import Confidence
from evalgate.model.roster import Label

POLICY = "Refunds are paid within 30 days of the purchase. The shop is closed on Sundays."
FILLER = "".join(f"Shelf {n} of the warehouse holds boxes that nobody has counted yet. " for n in range(300))
texts = st.lists(st.sampled_from(["refund", "30", " ", ". ", "\r\n", "é", "退款", "x" * 170, "a b " * 40])).map("".join)


@settings(derandomize=True, deadline=None)
@given(texts)
def test_windows_are_verbatim_and_lose_nothing(source):
    found = [window.text for window in windows(source)]
    assert all(text in source and 0 < len(text) <= MAX_WINDOW_LENGTH for text in found)
    assert "".join("".join(found).split()) == "".join(source.split())


@settings(derandomize=True, deadline=None)
@given(texts, texts.filter(str.strip))
def test_evidence_is_bounded_and_quotes_the_source(claim, source):
    found = evidence(claim, windows(source))
    assert found.passage and found.passage in source
    assert len(found.premise.replace(" ", "")) <= MAX_PREMISE_LENGTH
    assert 0 <= found.overlap <= 1


def test_a_claim_is_read_beside_windows_far_apart():
    source = f"{FILLER}Refunds are paid within 30 days. {FILLER}Exchanges need a receipt."
    found = evidence("A refund is paid within 30 days, and an exchange needs a receipt.", windows(source))
    assert "Refunds are paid within 30 days." in found.premise
    assert found.premise.endswith("Exchanges need a receipt.")
    assert found.overlap == 1


@pytest.mark.parametrize(
    ("number", "new"), [("1200", False), ("1,200", False), ("200", True), ("2.5", False), ("5", True)]
)
def test_a_number_is_matched_whole(number, new):
    assert evidence(f"It is {number}.", windows("The fee is $1,200, or 2.5%.")).new_number is new


def test_the_next_sentence_is_read_too():
    source = f"{FILLER}Every customer of the shop can ask for a refund at any time. That rule ended in May. {FILLER}"
    assert "That rule ended in May." in evidence("Customers can ask for a refund.", windows(source)).premise


@pytest.mark.parametrize(
    ("claim", "premise", "english"),
    [
        ("You get a refund within 30 days.", POLICY, True),
        ("Refunds: 30 days", POLICY, True),
        ("The refund window is 30 days.", "Refund window: 30 days", True),
        ("Data is stored in Tokyo.", "Data is stored in Tokyo.", True),
        ("No.", POLICY, True),
        ("Data is stored in São Paulo, La Paz, Rio de Janeiro.", "Regions: EU, DE, example.de/en", True),
        ("The café is open.", POLICY, True),
        ("Dane są w Tokio.", POLICY, False),
        ("Data tidak disimpan di Tokyo.", POLICY, False),
        ("Los datos quedan en Tokio.", POLICY, False),
        ("Tiedot säilytetään Tokiossa.", POLICY, False),
        (
            "Podaci korisnika ostaju trajno pohranjeni unutar Tokija osim kada kupac pisano odabere drugo.",
            POLICY,
            False,
        ),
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
        EntailmentModel(DEFAULT_MODEL)


ENTAILED = ScoredClaim("entailed", "p1", entailment=0.9, contradiction=0, overlap=0.3)
SIMILAR = ScoredClaim("similar", "p2", entailment=0.1, contradiction=0.1, overlap=0.9)
INVENTED = ScoredClaim("invented", "p3", entailment=0.1, contradiction=0, overlap=0.2)
DENIED = ScoredClaim("denied", "p4", entailment=0, contradiction=0.99, overlap=1)
RENUMBERED = ScoredClaim("renumbered", "p5", entailment=0.9, contradiction=0, overlap=0.9, new_number=True)
UNREAD = UnscoredClaim("unread", "Too long")


@pytest.mark.parametrize(
    ("claims", "verdict", "passage", "confidence", "reason"),
    [
        ([ENTAILED], Label.PASS, "p1", Confidence.MEDIUM, "every claim"),
        ([ENTAILED, SIMILAR], Label.PASS, "p2", Confidence.LOW, '"similar"'),
        ([ENTAILED, INVENTED], Label.FAIL, "p3", Confidence.LOW, '1 of 2 claims. The weakest: "invented"'),
        ([UNREAD, INVENTED, INVENTED], Label.FAIL, "p3", Confidence.MEDIUM, "2 of 3"),
        ([ENTAILED, DENIED], Label.UNKNOWN, "p4", None, '"denied"'),
        ([ENTAILED, UNREAD], Label.UNKNOWN, "", None, 'Too long: "unread"'),
        ([ENTAILED, RENUMBERED], Label.UNKNOWN, "p5", None, "a number"),
        ([], Label.UNKNOWN, "", None, "no claim"),
    ],
)
def test_the_worst_claim_decides(claims, verdict, passage, confidence, reason):
    support = decide_support(claims)
    assert (support.verdict, support.passage, support.confidence) == (verdict, passage, confidence)
    assert reason in support.reason


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([ENTAILED, SIMILAR])),
    st.sampled_from([INVENTED, DENIED, RENUMBERED, UNREAD]),
    st.integers(0, 9),
)
def test_good_claims_never_hide_a_bad_one(good, bad, at):
    assert decide_support([*good[:at], bad, *good[at:]]).verdict is decide_support([bad]).verdict is not Label.PASS


@pytest.fixture(scope="module")
def model():
    if not os.environ.get("EVALGATE_TEST_LOCAL_JUDGE"):
        pytest.skip("set EVALGATE_TEST_LOCAL_JUDGE=1 to run the real model")
    return EntailmentModel(DEFAULT_MODEL)


@pytest.mark.parametrize(
    ("claim", "sources", "verdict", "reason"),
    [
        ("You get your refund within 30 days.", [POLICY], Label.PASS, ""),
        ("You get your refund within 30 days.", [FILLER, FILLER + POLICY], Label.PASS, ""),
        ("Delivery to the moon is free.", [POLICY], Label.FAIL, "moon"),
        ("The shop is open on Sundays.", [POLICY], Label.UNKNOWN, "contradict"),
        ("Refunds are paid within 90 days.", [POLICY], Label.UNKNOWN, "contradict"),
        ("The shop is closed on Sundays.", [" \n"], Label.UNKNOWN, "no source"),
        ("The shop is closed on Sundays, and " * 80, [POLICY], Label.UNKNOWN, "too long"),
        ("商店周日休息。", ["商店周日休息。"], Label.UNKNOWN, "English only"),
    ],
    ids=["paraphrase", "long source", "invented", "opposite", "number", "no source", "long claim", "Chinese"],
)
def test_the_real_model(model, claim, sources, verdict, reason):
    support = model.judge([("Refunds are paid within 30 days.", [POLICY]), (claim, sources)])
    assert support.verdict is verdict
    assert reason in support.reason
    assert any(support.passage in source for source in [POLICY, *sources])


@pytest.fixture
def folder(model, tmp_path):
    """A tiny model with random weights and the real one's tokenizer."""
    import transformers

    sizes = {"hidden_size": 6, "intermediate_size": 6, "num_hidden_layers": 1, "pooler_hidden_size": 6}
    config = transformers.AutoConfig.from_pretrained(DEFAULT_MODEL, **sizes)
    transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(DEFAULT_MODEL).save_pretrained(tmp_path)
    return tmp_path


def configure(folder, **changes):
    file = folder / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def test_a_folder_is_a_model(folder):
    [reading] = EntailmentModel(str(folder)).score_claims([("The shop is closed on Sundays.", [POLICY])])
    assert reading.entailment == pytest.approx(1 / 3, abs=0.05)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: configure(folder, id2label={0: "good", 1: "bad", 2: "so-so"}), "not an entailment model"),
        (lambda folder: configure(folder, num_hidden_layers=2), "weights are missing"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut short"), "could not be loaded"),
        (lambda folder: [file.unlink() for file in folder.glob("tokenizer*")], "could not be loaded"),
        (shutil.rmtree, "no such folder"),
    ],
)
def test_an_unusable_model_is_refused(folder, damage, message):
    damage(folder)
    with pytest.raises(InputError, match=message):
        EntailmentModel(str(folder))
