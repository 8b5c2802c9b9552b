"""Two answers have one wording only if they differ in white space, emphasis and list markers."""

import doctest

from hypothesis import given
from hypothesis import strategies as st

from evalgate.decision.labels import formatting
from evalgate.decision.labels.carry_over import is_about_formatting
from evalgate.decision.labels.formatting import to_wording
from evalgate.features.review import word_diff
from evalgate.features.review.views.earlier import Change, EarlierVerdict
from evalgate.features.review.word_diff import diff_words
from evalgate.model.rubrics import RUBRICS
from tables import table

SAME = {
    "spaces and line ends": ("It takes 5 days. It is free.", "  It  takes\t5\u00a0days.\r\n\r\nIt is\nfree.\n"),
    "an indented sentence": ("It is free. Call us.", "It is free.\n    Call us."),
    "bold and italics": ("It takes 5 days, at most.", "It takes **5 days**, _at most_."),
    "nested emphasis": ("It is free of charge.", "***It*** is **free _of_ charge**."),
    "HTML emphasis": ("It is free.", "It is <strong>free</strong>."),
    "a bold label": ("Fee: none [1].", "**Fee:** none [1]."),
    "emphasis around code": ("Run `make all`.", "Run **`make all`**."),
    "other bullets": ("Bring:\n- a card\n- 2 photos", "Bring:\n\n  * a card\n  * 2 photos"),
    "sentences as a list": ("It takes 5 days. It is free.", "- It takes 5 days.\n- It is free."),
    "numbers that only count": ("1. Log in.\n2. Wait 2 days.", "• Log in.\n• Wait 2 days."),
    "the number's punctuation": ("1. Log in.\n2. Repeat step 1.", "1) Log in.\n2) Repeat step 1."),
    "a wrapped item": ("- Log in with\n  your card", "- Log in with your card"),
    "the width of nesting": ("- A\n  - B\n- C", "* A\n    * B\n* C"),
    "prose around code": ("Run:\n```\nx  = 1\n```\nDone.", "**Run:**\n\n```\nx  = 1\n```\n\nDone."),
    "Chinese": ("退款需要5天。免费。", "退款需要 **5 天**。\n\n免费。"),
}
DIFFERENT = {
    "the choice among options on one line": ("A) **Paris** B) Lyon", "A) Paris B) **Lyon**"),
    "strike-through": ("It is free.", "It is ~~free~~."),
    "HTML strike-through": ("It is free.", "It is <s>free</s>."),
    "letter case": ("It is 5 MB.", "It is 5 Mb."),
    "punctuation": ("No, refunds apply.", "No refunds apply."),
    "joined words": ("It is now here.", "It is nowhere."),
    "a sign": ("It is 5 degrees.", "It is -5 degrees."),
    "a sign that looks like a bullet": ("Balance:\n5 EUR", "Balance:\n- 5 EUR"),
    "a sign before money": ("- $5\n- $7", "+ $5\n+ $7"),
    "a sign before bold": ("- **5** points", "**5** points"),
    "pros and cons": ("+ fast\n- loud", "- fast\n+ loud"),
    "a product": ("It is 2*3*4.", "It is 234."),
    "a spaced product": ("It is 2 * 3 * 4.", "It is 2 3 4."),
    "footnotes": ("It is free* and fast*.", "It is free and fast."),
    "a phone code": ("Dial *100*#.", "Dial 100#."),
    "a glob": ("Delete *.txt and logs/* now.", "Delete .txt and logs/ now."),
    "a Python name": ("Define __init__ first.", "Define init first."),
    "a snake_case name": ("Set max_row_count.", "Set maxrowcount."),
    "a number as the answer": ("12. That is all.", "13. That is all."),
    "a lone number": ("1. Januar", "Januar"),
    "numbers out of sequence": ("1. Red\n3. Blue", "1. Red\n2. Blue"),
    "numbers that are referred to": ("1. Sales\n2. Help\nPress 2.", "- Sales\n- Help\nPress 2."),
    "a menu": ("1. Sales\n2. Help\nReply with the number.", "- Sales\n- Help\nReply with the number."),
    "numbered sources": ("It is free [2].\n1. Terms\n2. Prices", "It is free [2].\n- Terms\n- Prices"),
    "nesting": ("- Free\n  - Returns\n- Gifts", "- Free\n  - Returns\n  - Gifts"),
    "the choice in bold": ("A) **Paris**\nB) Rome", "A) Paris\nB) **Rome**"),
    "emphasis that is referred to": (
        "Fields in bold are needed: **age**, job.",
        "Fields in bold are needed: age, **job**.",
    ),
    "a tick box": ("- [x] Paid", "- [ ] Paid"),
    "indented code": ("```\nif a:\n    b\n    c\n```", "```\nif a:\n    b\nc\n```"),
    "code without a fence": ("if a:\n    b\n    c", "if a:\n    b\nc"),
    "YAML": ("- name: a\n  age: 3", "- name: a\nage: 3"),
    "stars in code": ("```\n*a* b\n```", "```\na b\n```"),
    "inline code": ("Type `a  b`.", "Type `a b`."),
    "HTML code": ("<pre>a\n b</pre>", "<pre>a\nb</pre>"),
    "two commands": ("rm -r old\nnew", "rm -r old new"),
    "rows of a table": ("| A | B |\n| 1 | 2 |", "| A | B | | 1 | 2 |"),
    "columns": ("Plan   Fee   Tax\nA      5", "Plan   Fee   Tax\nA            5"),
    "two numbers": ("10\n200", "10 200"),
    "the end of a quotation": ("> It is free.\nIt is not.", "> It is free. It is not."),
}


@table("first, second", SAME)
def test_formatting_is_no_part_of_the_wording(first, second):
    assert to_wording(first) == to_wording(second)


@table("first, second", DIFFERENT)
def test_what_could_be_content_is(first, second):
    assert to_wording(first) != to_wording(second)


TEXTS = st.lists(st.sampled_from([*"*_-+~ \n`", "**", "1. ", "5", "no", "It", "天", "[1]"]), max_size=12).map("".join)


@given(TEXTS)
def test_the_wording_keeps_every_letter_and_strike_through(text):
    def kept(value):
        return sorted(character for character in value if character.isalpha() or character == "~")

    parts = [part for block in to_wording(text) for part in (block[1:] if isinstance(block, list) else [block])]
    assert kept("".join(parts)) == kept(text)


@given(TEXTS, TEXTS)
def test_a_difference_holds_both_texts(old, new):
    spans = diff_words(old, new)

    def visible(text):
        return [character for character in text if not character.isspace() and character not in "·↵"]

    assert visible("".join(span.text for span in spans if span.change is not Change.ADDED)) == visible(old)
    assert visible("".join(span.text for span in spans if span.change is not Change.REMOVED)) == visible(new)
    assert (old.strip() == new.strip()) == all(span.change is Change.SAME for span in spans)


@table(
    "old, new, shown",
    {
        "a number": ("It takes 5 days.", "It takes 7 days.", "It takes «5 → 7 (NUMBER)» days."),
        "a sign": ("It is 5.", "It is -5.", "It is «5 → -5 (NUMBER)»."),
        "a unit": ("In five days.", "In five weeks.", "In five «days → weeks (NUMBER)»."),
        "a denial": ("It is free.", "It is not free.", "It is «added: not (DENIAL)» free."),
        "a contraction": ("You can't.", "You can.", "You «can't → can (DENIAL)»."),
        "a prefix": ("It is safe.", "It is unsafe.", "It is «safe → unsafe (DENIAL)»."),
        "a citation": ("It is free [a].", "It is free [doc-2].", "It is free «[a] → [doc-2] (CITATION)»."),
        "Chinese": ("可以退款。", "不可以退款。", "«added: 不 (DENIAL)»可以退款。"),
        "indentation": ("if a:\n  b", "if a:\nb", "if a:\n«removed: ··»b"),
        "a long answer": (
            "Hi. " + "word " * 20 + "end",
            "Hello. " + "word " * 20 + "end",
            "«Hi → Hello». word word word …",
        ),
    },
)
def test_the_changes_that_matter_are_marked(old, new, shown):
    assert EarlierVerdict("pass", "", [], [diff_words(old, new)], {}).to_text() == f"You said pass.\n{shown}"


def test_a_rubric_about_formatting_is_told_from_one_that_sets_it_aside():
    assert is_about_formatting("It is right. The steps are in a numbered list.")
    assert not any(map(is_about_formatting, [*RUBRICS.values(), "It is right. Ignore the formatting."]))


def test_the_examples_in_the_docstrings():
    assert [doctest.testmod(module).failed for module in (formatting, word_diff)] == [0, 0]
