"""The normaliser through which all checks read text."""

import pytest

from answers import status
from evalgate.model.plain_text import to_plain_text

SPELLINGS = [
    "It’s a 3\u202fday risk‑free trial",
    "It's\u00a0a ３ day ri\u00adsk-fr\u200bee trial",
    "It&#39;s a&nbsp;**3** day <b>risk</b>\\-free _trial_",
    "It's a `3` day [risk–free](terms.html) 𝐭𝐫𝐢𝐚𝐥\ufe0f",
]
PLAIN = "It's a 3 day risk-free trial"


@pytest.mark.parametrize("text", SPELLINGS)
def test_typography_and_markup_make_no_difference(text):
    assert to_plain_text(text) == PLAIN
    claim = {"text": "Try it.", "citations": [{"source": "A", "quote": PLAIN}]}
    assert status("citation.quote", {"claims": [claim]}, sources=[{"id": "A", "text": text}]) == "PASS"


@pytest.mark.parametrize("text", ["10² or 1½", "2*3", "snake_case", "café", "AT&T", "a < b", "退款。"])
def test_what_has_a_meaning_stays(text):
    assert to_plain_text(text) == text


@pytest.mark.parametrize("text", SPELLINGS[:2])
def test_labels_fields_and_sections_are_read_through_it(text):
    assert status("expect.label", text, case={"expect": {"label": PLAIN}}) == "PASS"
    assert status("expect.fields", {"plan": text}, case={"expect": {"fields": {"plan": PLAIN}}}) == "PASS"
    assert status({"text.sections": {"required": PLAIN}}, f"## {text}\nTry it.") == "PASS"
