"""What `evalgate import traces` masks, and what it leaves. All the details are synthetic."""

import pytest

from evalgate.features.importing.traces.masking import Masker, replace_tokens
from evalgate.model.personal_keys import identifies_a_person

PHONE, ADDRESS = "202-555-0101", "masked1@example.com"


def mask(text):
    return replace_tokens(Masker().mask(text))


@pytest.mark.parametrize(
    "phone",
    [
        *("+44 (0)20 7946 0958", "+14155552671", "(415) 555-2671", "415.555.2671", "1-415-555-2671", "020 7946 0958"),
        *("07700900123", "01 23 45 67 89", "13800138000", "+86 138 0013 8000", "415\u2011555\u20112671", "030/1234567"),
    ],
)
@pytest.mark.parametrize("sentence", ["It is {}.", "请打{}找我", "A\\n{}, 5 days", "({} or 12)"])
def test_phone_numbers(phone, sentence):
    assert mask(sentence.format(phone)) == sentence.format(PHONE)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Call me at 4155552671.", f"Call me at {PHONE}."),
        ("My phone number is 555 2671", f"My phone number is {PHONE}"),
        ("<Bo.O'Neil+x@mail.corp.test>, bo.o'neil+x@mail.corp.test.", f"<{ADDRESS}>, {ADDRESS}."),
        ("a@corp.test,é@corp.test", f"{ADDRESS},masked2@example.com"),
        ("邮箱是13800138000@corp.test。", f"邮箱是{ADDRESS}。"),
        ("?to=bo%40corp.test&x=1", f"?to={ADDRESS}&x=1"),
        ("A\\nbo@corp.test", f"A\\n{ADDRESS}"),
        ("Use sk-proj-a1b2c3d4e5f6g7h8i9.", "Use sk-proj-XXXXXXXXXXXXXXXXXX<redacted>."),
        ("Use sk_live_a1b2c3d4e5f6g7h8i9", "Use <redacted>"),
        ("Bearer eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl", "Bearer <redacted>"),
        ("My password is hunter22.", "My password is <redacted>."),
        ('{"api_key": "0a1b2c3d4e5f"}', '{"api_key": "<redacted>"}'),
        ("postgres://app:secret@db/x", "postgres://app:<redacted>@db/x"),
        ("-----BEGIN PRIVATE KEY-----\n" + "Ab1+" * 20 + "\n-----END", "-----BEGIN PRIVATE KEY-----<redacted>-----END"),
    ],
)
def test_addresses_and_keys(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "Order 4155552671 of 2026-03-01 09:30 cost $1,234,567.89, or 1 234 567 890.",
        "Call on 01.03.2026 about ORD-415-555-2671, version 10.2.3 at 192.168.100.1000.",
        "550e8400-e29b-41d4-a716-013800138000, 0.0123456789 and 1700000000000",
        "The key: patience. Basic information on the task-force-for-better-answers. The token is expired. 5@3.50",
    ],
)
def test_other_text_stays(text):
    assert mask(text) == text


def test_values_are_masked_by_their_keys():
    value = {"password": "plain", "access_token": "abcdefghijklmn", "sort_key": "price", "token_count": 5, "ok": True}
    assert Masker().mask(value) == value | {"password": "<redacted>", "access_token": "<redacted>"}


def test_keys_that_identify_a_person():
    personal = ["user.id", "userId", "enduser.id", "metadata.user", "Customer ID", "e-mail", "userID", "session_id"]
    assert [key for key in [*personal, "user.plan", "user_type", "id", "zip"] if identifies_a_person(key)] == personal
