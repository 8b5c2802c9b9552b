"""How `text.contains` and `expect.points` find a phrase: in whole words, and with numbers as values.

The examples are synthetic and model-labelled. A row is a phrase, and then texts that have the same result.
"""

from random import Random

import pytest

from answers import status
from tables import table

PRESENT = """
    5 days | It takes **5**\u00a0days. | A five-day wait. | Within 5 days [1].
    5 days | ５ days | 5&nbsp;days
    30-day | You have 30 days. | You have thirty (30) days.
    30 day refund | There is a 30-day refund.
    2 weeks | It takes 14 days.
    3 working days | It takes three business days.
    $10 | It is $10. | It is $10.00 a month. | It is ten dollars. | It is USD 10. | On orders over $10.
    $10 per month | It is $10/month. | It is $10 a month.
    costs $10 | It costs 10 dollars.
    1,200 | It is 1200. | It is $1,200.00. | It is 1\u202f200. | It is 1 200 €. | It is 1.2k.
    -1200 | It is −1,200.
    4,99 € | It is 4,99\u00a0€. | It is €4.99. | It is 4,99 EUR.
    1.299,00 € | It is €1,299.
    50% | It is 50 %. | It is fifty percent.
    42 | 42 | 42. | 42. That is the answer. | They are 7,42,9. | It is forty-two.
    3 | It scores 3 out of 10. | It is version 3.
    3 seats | You get three seats. | It is the 3-seat plan.
    3rd floor | It is on the third floor.
    3-5 days | It takes 3–5 days. | It takes 3 to 5 days. | It takes between 3 and 5 days. | From three to five days.
    at least 18 | You must be 18 or older.
    March 5, 2026 | It opens on 5 March 2026. | It opens on 2026-03-05. | It opens on Mar 5th, 2026.
    March 5 | It opens on March 5, 2026.
    2026 | It opens on March 5, 2026. | 于2026年开放。
    5:00 PM | We close at 5pm. | We close at 17:00. | We close at 5:00\u202fpm.
    9am-5pm | We are open 9 a.m. to 5 p.m.
    1-800-555-0199 | Call +1 (800) 555-0199. | Call 18005550199.
    800-555-0199 | Call 1-800-555-0199. | Call 800.555.0199.
    24/7 | We are open 24 hours a day, 7 days a week. | We are open 24x7.
    fiscal 2025 | It ends in FY2025.
    14 Tage | It says: 14 Tagen.
    KB-12 | See KB-12. | See KB‑12.
    256 | It uses AES-256.
    五天 | 需要五天。 | 需要 5 天。
    200元 | 共3，200元一件。
    下午3点 | 我们在15:00开始。
    I don't know | Sadly I don’t know.
    risk-free | It is risk‑free. | It is risk free. | It is riskfree. | It is *risk*-free.
    refund | It is refunded. | We pay refunds.
    A | A | The answer is A. | A is the better fit. | Option A fits. | (A) Paris | A) Paris
    I | Phase I is over.
    C | A better fit is C.
"""
ABSENT = """
    5 days | It takes 15 days. | It takes 2.5 days. | It takes twenty-five days. | It takes 5 weeks. | It has 5 seats.
    five days | It takes twenty-five days.
    30 minutes | It takes 1 hour 30 minutes.
    $10 | It is $100. | It is $10.50. | It is $10,000. | It is $10 million. | It is $10k. | It is €10. | It is -$10.
    $10 per month | It is $10 per year.
    1200 | It is -1200. | It is −1200. | It is 11200. | It is 1200.5. | It is minus 1200.
    200 | It is 1,200. | It is 1\u202f200. | It is 1 200 €.
    4,99 € | For 4 items it is 14,99 €.
    50% | It is 150%. | It is 0.50%.
    3 | It takes 5 days [3]. | It is the 13th.
    3 premium seats | You get 4 premium seats.
    3-5 days | It takes 3-15 days. | It takes 13-15 days.
    at least 18 | It is at most 18.
    March 5, 2026 | It opens on March 15, 2026. | It opens on 5 March 2025.
    5:00 PM | We close at 5:00 AM. | We close at 15:00.
    800-555-0199 | Call 800-555-0198.
    KB-12 | See KB-123.
    五天 | 需要十五天。 | 需要二十五天。 | 需要15天。
    五 | 答案是十五。
    一月 | 在十一月。
    valid | It is invalid. | It is **in**valid.
    refundable | It is non-refundable. | It is nonrefundable.
    10² | It is 102.
    yes | Close your eyes. | It was yesterday.
    no | I know nothing.
    A | A better fit is C. | It is B. A good choice. | See the Q&A. | It is N/A. | It is in the U.S.A.
    C | It is in C++. | It is 20 °C.
    I | I think it is II. | I'm sure.
"""
UNSURE = """
    5 days | It takes 3-5 days. | It takes from 5 to 7 days. | It takes 5 business days. | It is 5.
    30 days | You have one month.
    costs $10 | It costs up to $10.
    $10 per month | It is $10.
    20% | It is -20%.
    1200 | It is 1.200.
    007 | It is 7.
    Python 3.10 | Use Python 3.1.
    3.9 | Use 3.9.1.
    30 | It is at 9:30.
    3 seats | You get 3 spare seats.
    18 or older | People under 18 cannot sign up.
    March 5, 2026 | It opens on March 5. | It opens on 03/05/2026.
    5:00 PM | We close at 5:00.
    1-800-555-0199 | Call (800) 555-0199.
    9-5 | We are open 9am to 5pm.
    4 | It scores 4/5.
    1.299 € | It is 1.299,00 €.
    A | A wins.
"""


def rows(listing):
    return [(phrase, texts) for phrase, *texts in (line.strip().split(" | ") for line in listing.strip().split("\n"))]


def contains(option, phrase, text, **options):
    return status({"text.contains": {option: phrase} | options}, text)


@pytest.mark.parametrize(
    ("listing", "required", "forbidden"),
    [(PRESENT, "PASS", "FAIL"), (ABSENT, "FAIL", "PASS"), (UNSURE, "UNKNOWN", "UNKNOWN")],
    ids=["present", "absent", "unsure"],
)
def test_every_check_finds_a_phrase_alike(listing, required, forbidden):
    wrong = []
    for phrase, texts in rows(listing):
        for text in texts:
            found = (
                contains("all", phrase, text),
                contains("any", phrase, text, ignore_case=True),
                status("expect.points", text, case={"expect": {"points": [phrase]}}),
                contains("none", phrase, text),
            )
            if found != (required, required, required, forbidden):
                wrong.append((phrase, text, found))
    assert not wrong, "\n".join(map(str, wrong))


@table(
    "options, text, expected",
    {
        "a derived word": ({"all": "cancel"}, "Ask for a cancellation.", "PASS"),
        "part of a longer word": ({"all": "Java"}, "Use JavaScript.", "UNKNOWN"),
        "part of a word that is forbidden": ({"none": "cure"}, "It is secure.", "UNKNOWN"),
        "forbidden in a name": ({"none": "Acme"}, "Try AcmeCorp.", "FAIL"),
        "forbidden in a key": ({"none": "AKIA"}, "Use AKIAIOSFODNN7EXAMPLE.", "FAIL"),
        "forbidden in a card's number": ({"none": "4111"}, "It is 4111111111111111.", "FAIL"),
        "forbidden in a link": ({"none": "ACME", "ignore_case": True}, "See [it](https://myacme.com).", "FAIL"),
        "a link's target": ({"all": "example.com/v2"}, "See [it](https://example.com/v2).", "PASS"),
        "a number in a link": ({"all": "12345"}, "See https://example.com/orders/12345.", "PASS"),
        "markup": ({"none": "<b>"}, "It is <b>bold</b>.", "FAIL"),
        "absent markup": ({"all": "**Note**"}, "Note this.", "FAIL"),
        "a dash is no hyphen": ({"none": "—"}, "It is risk-free.", "PASS"),
        "a marker": ({"all": "[1]"}, "It is so [1].", "PASS"),
        "a list's number": ({"all": "1."}, "1. Call.\n2. Write.", "PASS"),
        "a flag": ({"all": "--force"}, "Use force.", "FAIL"),
        "after a JSON escape": ({"all": ["Refunds", "5 days"]}, '{"a": "Yes.\\nRefunds take\\n5 days"}', "PASS"),
        "in a JSON list": ({"all": "42"}, '{"ids": [7, 42]}', "PASS"),
        "across lines": ({"all": "full refund"}, "You get a full\nrefund.", "PASS"),
        "spaces in Chinese": ({"all": "API调用"}, "通过 API 调用。", "PASS"),
        "an ending in Korean": ({"all": ["환불", "5일"]}, "환불은 5일입니다.", "PASS"),
        "case beside a number": ({"all": "Plan 5"}, "plan 5", "FAIL"),
        "one wording is enough": ({"any": ["5 days", "a week"]}, "3-5 days, or a week.", "PASS"),
        "literal": ({"all": "5 days", "literal": True}, "It takes 15 days.", "PASS"),
        "literal typography": ({"none": "don't", "literal": True}, "I don’t.", "PASS"),
    },
)
def test_what_only_text_contains_does(options, text, expected):
    assert status({"text.contains": options}, text) == expected


@table(
    "point, text, expected",
    {
        "denied in another spelling": ("30 days", "It is not thirty days.", "FAIL"),
        "another number asserted": ("450", "It is -450, not 450.", "FAIL"),
        "denied on another line": ("30 days", "Fees: no\n30 days to return", "PASS"),
        "inflected around a value": ("pay $10", "You paid ten dollars.", "PASS"),
        "an acronym": ("5 US states", "Give 5 us states.", "FAIL"),
        "a month is no verb": ("May", "You may come in June.", "FAIL"),
    },
)
def test_what_only_points_do(point, text, expected):
    assert status("expect.points", text, case={"expect": {"points": [point]}}) == expected


@table(
    "check, options, text, expected",
    {
        "forbidden behind typography": ("regex", {"forbid": "don't know"}, "I don’t\u00a0**know**.", "FAIL"),
        "forbidden punctuation": ("regex", {"forbid": "'"}, "I don’t.", "PASS"),
        "forbidden literally": ("regex", {"forbid": "don't", "literal": True}, "I don’t.", "PASS"),
        "required behind markup": ("regex", {"match": r"\$\d+ a day"}, "It is **$3** a day.", "PASS"),
        "a format": ("regex", {"match": r"^\d+$"}, "**3**", "FAIL"),
        "equal": ("equals", {"value": "I don't"}, "I\u00a0don’t", "PASS"),
        "equal literally": ("equals", {"value": "I don't", "literal": True}, "I don’t", "FAIL"),
    },
)
def test_regexes_and_equality_read_plain_text(check, options, text, expected):
    assert status({f"text.{check}": options}, text) == expected


def test_a_contraction_is_found_in_the_middle_of_a_forbidden_phrase():
    assert status({"text.forbidden": {"phrases": "we will not fail"}}, "We won’t fail you.") == "FAIL"


def test_an_abstention_is_seen_behind_typography():
    context = {"answer": {"abstain_when": "^I don't know"}, "case": {"expect": {"disposition": "abstain"}}}
    assert status("expect.disposition", "**I don’t know.**", **context) == "PASS"


@pytest.mark.parametrize(("middle", "expected"), [("5 days", "PASS"), ("twenty-five days or 15 days", "FAIL")])
def test_a_long_answer_is_read_as_a_short_one_is(middle, expected):
    for length in range(40, 70):  # Wherever the text is cut for a first look, "five days" is no number of its own.
        text = f"{'So ' * 50}twenty five days {'x' * length} {middle} {'and so on ' * 20}"
        assert contains("all", "5 days", text) == expected


def test_an_amount_is_found_in_any_spelling_and_no_other_amount_is():
    random = Random(1)
    for _ in range(100):
        number = random.randrange(1, 10 ** random.randrange(1, 7))
        template = random.choice(["${}", "{} days", "{} seats", "{}元", "{}"])
        phrase = template.format(number)
        other = random.choice([number * 10, number + 0.5, int(f"1{number}")])
        assert contains("all", phrase, f"It is {template.format(f'**{number:,}**')}.") == "PASS"
        assert contains("all", phrase, f"It is {template.format(f'{other:,}')}.") == "FAIL"


@pytest.mark.parametrize(
    ("word", "output", "as_point", "as_phrase"),
    [
        ("No", "**No**, you cannot.", "PASS", "PASS"),
        ("No", "No you can't.", "PASS", "PASS"),
        ("no", "No problem. The answer is no.", "PASS", "PASS"),
        ("Yes", "Yes, there is no fee.", "PASS", "PASS"),
        ("No", "No problem, yes", "FAIL", "FAIL"),
        ("No", "No worries, you can.", "FAIL", "FAIL"),
        ("No", "Use form No. 5.", "FAIL", "FAIL"),
        ("Yes", "Yes-men say so.", "FAIL", "FAIL"),
        ("no", "Yes. There is no fee.", "UNKNOWN", "PASS"),
        ("Yes", "Yes and no.", "UNKNOWN", "PASS"),
    ],
)
def test_a_required_yes_or_no_is_not_met_by_a_set_phrase(word, output, as_point, as_phrase):
    assert status("expect.points", output, case={"expect": {"points": [word]}}) == as_point
    assert status({"text.contains": {"all": word}}, output) == as_phrase
    assert status({"text.contains": {"none": word}}, output) == "FAIL"
