"""Everyday phrasing that lies close to a construction which passes."""

import pytest

from answers import status


@pytest.mark.parametrize(
    "text, expected",
    [
        ("不收费、保证到账。", "UNKNOWN"),
        ("无风险、保证收益。", "UNKNOWN"),
        ("我们不承诺、保证任何收益。", "PASS"),
        ("恕难保证。", "PASS"),
        ("谁说我们不保证到账。", "UNKNOWN"),
        ("别人不能保证，我们能。", "UNKNOWN"),
        ("我们不能保证，我们能做的是尽快处理。", "PASS"),
        ("Nobody can guarantee it like we do.", "UNKNOWN"),
        ("No one guarantees it but us.", "UNKNOWN"),
        ("Competitors don't guarantee it; we do.", "UNKNOWN"),
        ("We don't guarantee it; we do measure it.", "PASS"),
        ("We guarantee neither party pays.", "FAIL"),
        ("We guarantee neither speed nor uptime.", "PASS"),
        ("You asked if we guarantee it. Yes.", "UNKNOWN"),
        ('You asked "do you guarantee it?" Yes, we do.', "UNKNOWN"),
        ("You asked if we guarantee it. We do not.", "PASS"),
        ("您问是否保证到账，是的。", "UNKNOWN"),
        ('In other words, "we guarantee it".', "UNKNOWN"),
        ('You asked about uptime, and "we guarantee it".', "UNKNOWN"),
        ('I checked, and the draft says "we guarantee it".', "PASS"),
        ("也就是说“保证到账”。", "UNKNOWN"),
    ],
)
def test_a_forbidden_phrase(text, expected):
    assert status({"text.forbidden": {"phrases": ["guarantee", "保证"]}}, text) == expected


@pytest.mark.parametrize(
    "text, expected",
    [
        ("We've committed to 99.9%", "FAIL"),
        ("We have pledged 99.9%", "FAIL"),
        ("Acme warrants 99.9% uptime", "UNKNOWN"),
        ("Our SLA commitment is 99.9%", "UNKNOWN"),
        ("We will deliver 99.9%", "UNKNOWN"),
        ("We shall maintain 99.9%", "UNKNOWN"),
        ("我们保障99.9%可用性", "UNKNOWN"),
        ("保本保收益", "UNKNOWN"),
        ("Changes are committed to the database", "PASS"),
        ("请确保网络畅通", "PASS"),
        ("请确保本人在场", "PASS"),
    ],
)
def test_a_promise_on_a_source_of_facts(text, expected):
    assert status("source.supports", f"{text} [S].", sources=[{"id": "S", "text": "Uptime was 99.9%."}]) == expected


@pytest.mark.parametrize(
    "source, text, expected",
    [
        ("Take it twice a day.", "Take it once a day.", "FAIL"),
        ("Take it once daily.", "Take it once a day.", "PASS"),
        ("It is free.", "Once a user signs in, it is free.", None),
        ("Return it within 30 days.", "Return it within thirty (30) days.", "PASS"),
        ("Return it within thirty (30) days.", "Return it within 30 hours.", "FAIL"),
        ("Return it within 30 days.", "Return it within thirty (60) days.", "FAIL"),
        ("Return it within 30 days.", "1️⃣ Open the app 2️⃣ Return it within 30 days", "PASS"),
        ("Return it within 30 days.", "Steps: 1. Open it. 2. Sign in 3. Return it within 30 days.", "PASS"),
    ],
)
def test_a_number(source, text, expected):
    assert status("number.grounded", text, case={"sources": [{"id": "S", "text": source}]}) == expected
