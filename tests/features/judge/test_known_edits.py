"""The answers on which a provisional judge is tested must be surely wrong, or else not be made."""

from random import Random

import pytest

from evalgate.features.judge import known_edits
from evalgate.features.judge.known_edits import borrow_answer, change_number, deny, drop_part, truth_from_references

POLICY = "Refunds take 5 working days and go to the original card."
CHINESE_POLICY = "退款需要5个工作日，原路退回您的银行卡。"


def truth(question, *references):
    return truth_from_references(question, references)


@pytest.mark.parametrize(
    ("edit", "question", "references", "expected"),
    [
        (change_number, "How long?", ["5 days"], "3 days"),
        (change_number, "Is it 3 days?", ["five days"], "four days"),
        (change_number, "Who won in 2020?", ["In 2020, 40 people."], "In 2020, 20 people."),
        (change_number, "运费多少？", ["十五元"], "十三元"),
        (change_number, "How long?", ["about 5 days"], None),
        (change_number, "How long?", ["5 days", "a week"], None),
        (change_number, "How?", ["1. Open step 2 [3]."], None),
        (deny, "Where?", ["Lisbon"], "The answer is not Lisbon."),
        (deny, "Where?", ["Our office is in Lisbon."], "Our office is not in Lisbon."),
        (deny, "Which?", ["Some items are final."], "It is not true that “Some items are final.”"),
        (deny, "Can I?", ["No, sale items are final."], "Yes."),
        (deny, "Can I?", ["Yes", "No"], None),
        (deny, "可以退货吗？", ["可以。"], "不，不是这样。"),
        (deny, "在哪里？", ["上海"], "“上海”这个说法不对，事实并非如此。"),
        (drop_part, "How do refunds work?", [POLICY], "Refunds take 5 working days."),
        (drop_part, "How long does a refund take?", [POLICY], "go to the original card."),
        (drop_part, "Where does my refund go?", [POLICY], None),
        (drop_part, "Can you explain whether I get a refund?", [POLICY], None),
        (drop_part, "What is the policy?", [f"Ask within a month. {POLICY}"], "go to the original card."),
        (drop_part, "Which colours?", ["red, green and blue"], "red."),
        (drop_part, "Name one colour.", ["red, green and blue"], None),
        (drop_part, "退款政策是什么？", [CHINESE_POLICY], "退款需要5个工作日。"),
        (drop_part, "退款要多久？", [CHINESE_POLICY], "原路退回您的银行卡。"),
    ],
)
def test_an_edit_is_made_only_where_it_is_surely_wrong(edit, question, references, expected):
    assert edit(truth(question, *references)) == expected


@pytest.mark.parametrize(
    ("own", "other", "is_borrowed"),
    [
        (("Where?", "Lisbon"), ("Who?", "Ada Lovelace"), True),
        (("在哪里？", "上海"), ("谁？", "张经理"), True),
        (("Where?", "Lisbon"), ("Which city?", "In Lisbon."), False),
        (("Where?", "NYC", "New York"), ("Which city?", "New York"), False),
        (("Where?", "Beijing"), ("在哪里？", "北京"), False),
        (("How long?", "7 days"), ("How soon?", "a week"), False),
        (("Can I?", "Of course"), ("Who may?", "Everybody"), False),
        (("Who may?", "Everybody"), ("May all?", "Yes"), False),
    ],
)
def test_another_cases_answer_is_borrowed_only_if_it_cannot_be_right(own, other, is_borrowed):
    assert bool(borrow_answer(truth(*own), [truth(*own), truth(*other)])) == is_borrowed


@pytest.mark.parametrize(
    "reference", ["N/A", "—", "Should refuse politely.", "Sorry, I don't know.", "抱歉，我不知道。"]
)
def test_a_reference_that_is_no_answer_is_not_used(reference):
    assert truth("Why?", reference) is None


def test_no_wrong_answer_is_a_reference_and_every_right_one_holds_it():
    random = Random(0)
    pieces = [
        "Yes,",
        "no",
        "5",
        "days",
        "and",
        "is",
        "three",
        "red,",
        "Lisbon.",
        "退款",
        "，",
        "三天",
        "。",
        "\n",
        "[1]",
    ]
    questions = ["How long?", "Explain it.", "Can I?", "多久？"]
    for _ in range(500):
        references = [" ".join(random.choices(pieces, k=random.randint(1, 8))) for _ in range(random.randint(1, 2))]
        known = truth(random.choice(questions), *references)
        if known:
            assert not {change_number(known), deny(known), drop_part(known)} & set(references)
            for restyle in known_edits.RESTYLINGS:
                assert all(line.strip() in restyle(known) for line in known.text.splitlines())
