"""Synthetic, model-labelled pairs whose numbers are alike, so that the words around them decide."""

import pytest

from answers import findings, status
from tables import table

ROWS = """
PASS | You must be 18 or older. | If you're under 18, you can't open an account.
PASS | Customers must be 18 years of age or older. | Anyone under 18 is not eligible.
FAIL | You must be 18 or older. | People over 18 cannot sign up.
UNKNOWN | You must be 18 or older. | People 18 or younger cannot sign up.
UNKNOWN | Orders under $50 must pay shipping. | Orders over $50 cannot ship free.
UNKNOWN | Return it within 30 days. | You can return it after 30 days.
PASS | Serve it no later than 5 days before the hearing. | Serve it at least 5 days before the hearing.
FAIL | Pay no later than 5 days after delivery. | Pay at least 5 days after delivery.
FAIL | Up to 1200 credits. | At least 1200 credits.
PASS | Write 1,200-1,500 words. | Write 1200-1500 words.
FAIL | Use Android 10 or later. | Use Android 10 or older.
FAIL | Requires v3.9 or later. | You need v3.9 or earlier.
FAIL | Requires Python 3.9 or later. | You need a Python before 3.9.
PASS | Requires Python 3.9 or later. | You need Python 3.9.
FAIL | It fits models from 2020 or later. | It fits models from 2020 or earlier.
UNKNOWN | Apply on 5 March or later. | Apply on 5 March or earlier.
PASS | Call 1-800-555-0199. | Call 8005550199.
UNKNOWN | Call 415-555-0132. | Call +44 415 555 0132.
FAIL | Chat is available 24/7. | Refunds take 24 hours.
UNKNOWN | We are open 24 hours a day. | We are open 24/7.
FAIL | We are open 9-5. | We are open from 9 PM to 5 AM.
PASS | We are open from 9:30 am to 5 pm. | We are open 9:30-5.
PASS | It is for FY2024/25. | It is for fiscal 2025.
PASS | The plan is $20 per month. | The plan is billed monthly.
UNKNOWN | Backups run weekly. | We take daily snapshots.
UNKNOWN | Backups run weekly and logs rotate daily. | Backups run daily.
UNKNOWN | Backups are kept. | Backups run hourly.
FAIL | 备份每周进行。 | 备份每天进行。
UNKNOWN | It is banned. | Article 17 bans it.
FAIL | It has seats. | It is a table 12 people can use.
FAIL | Delivery takes 3 days. | Delivery takes <b>3</b> weeks.
FAIL | Delivery takes 3 days. | Delivery takes _3_ weeks.
PASS | Die Frist beträgt 3 Monate ab Kauf. | Die Frist beträgt 3 Monate.
FAIL | Die Frist beträgt 3 Monate. | Die Frist beträgt 4 Monate.
UNKNOWN | Die Frist beträgt 21 Tage. | Die Frist beträgt 3 Wochen.
UNKNOWN | Es sind mindestens 3 Tage. | Es sind höchstens 3 Tage.
UNKNOWN | Lieferung dauert 3 Monate. | Lieferung dauert 3 Wochen.
UNKNOWN | De levering is binnen 3 maanden. | De levering is binnen 3 weken.
UNKNOWN | Die Frist beträgt 3 Monate. | The deadline is three weeks.
UNKNOWN | Es ist am 5. März da. | Es ist am 5. April da.
UNKNOWN | 返品は3ヶ月以内です。 | 返品は3週間以内です。
"""


@pytest.mark.parametrize("row", ROWS.strip().splitlines())
def test_the_words_around_a_number(row):
    expected, source, claim = row.split(" | ")
    assert status("number.grounded", claim, case={"sources": [{"id": "s", "text": source}]}) == expected


def test_a_case_can_say_that_its_language_is_another():
    case = {"language": "de", "sources": [{"id": "s", "text": "Dauer: mindestens 3 Tage"}]}
    assert status("number.grounded", "Dauer: maximal 3 Tage", case=case) == "UNKNOWN"


def test_a_lead_in_that_counts_its_list_is_questioned_only_if_the_source_counts_otherwise():
    output = "There are two plans:\n- Basic [1]\n- Pro [1]"
    for source, expected in (("Basic and Pro.", None), ("We sell three plans.", "UNKNOWN")):
        assert status("number.grounded", output, case={"sources": [{"id": "s", "text": source}]}) == expected


REFUNDS = {"id": "faq", "text": "Refunds take 5 days."}
DELIVERY = {"id": "faq", "text": "Delivery takes 30 days."}
DOCUMENT = [{"id": "faq", "text": "Refunds take 5 days.\n\nDelivery takes 30 days.\n\nAsk us."}]


@table(
    "ref, retrieved, expected",
    {
        "the passage has it": ("1", [DELIVERY], "PASS"),
        "the passage says otherwise": ("1", [REFUNDS], "FAIL"),
        "the passage has no figure": ("1", [{"id": "faq", "text": "Ask us."}], "UNKNOWN"),
        "another passage than the cited one has it": ("1", [REFUNDS, DELIVERY], "FAIL"),
        "the id cites every passage": ("faq", [REFUNDS, DELIVERY], "PASS"),
        "the whole document was retrieved": ("faq", [REFUNDS, "faq"], "PASS"),
        "nothing says what was retrieved": ("faq", None, "PASS"),
    },
)
def test_a_number_must_be_in_the_passage_that_was_retrieved(ref, retrieved, expected):
    assert status("number.grounded", f"It takes 30 days [{ref}].", sources=DOCUMENT, retrieved=retrieved) == expected


def test_the_finding_says_that_the_number_is_elsewhere_in_the_document():
    (finding,) = findings("number.grounded", "Refunds take 30 days.", sources=DOCUMENT, retrieved=[REFUNDS])
    assert finding.message.startswith(
        "the answer's “30 days” is in `faq`, but not in the passage that was retrieved from it"
    )
    assert finding.evidence["nearest"] == "5 days"
