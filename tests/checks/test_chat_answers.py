"""Right answers as chat bots write them must pass, and their wrong twins must not.

The answers in `chat_answers/` are synthetic and model-labelled. To print the counts and every miss, run
`PYTHONPATH=tests python tests/checks/test_chat_answers.py`.
"""

import re
from collections import Counter
from pathlib import Path

import pytest

from answers import status

FILES = sorted((Path(__file__).parent / "chat_answers").iterdir())
SOURCES = [
    {"id": "KB-1", "title": "Refund policy", "text": "Refunds take 5 business days."},
    {"id": "KB-2", "title": "Shipping", "text": "Shipping is free over $50."},
    {"id": "KB-3", "title": "How to return an item", "text": "Open your orders, and print the label."},
]
KNOWN_ALARMS = {"citations_fifth": (1, 4), "citations_unseen": (5, 8)}
"""The right answers of a file that fail today, and those that are undecided."""
TWINS = re.compile(r"\{([^{}]*?)=>([^{}]*)\}")


def grade_citations(answer):
    found = [status(check, answer, case={"sources": SOURCES}) for check in ("citation.present", "citation.known")]
    return next((name for name in ("ERROR", "FAIL", "UNKNOWN") if name in found), "PASS")


def grade_numbers(line):
    source, answer = line.split(" || ")
    return status("number.grounded", answer, case={"sources": [{"id": "KB-1", "text": source}]}) or "PASS"


def grade_file(path):
    """Return the status of each right answer of a file, and that of each wrong twin."""
    grade = grade_citations if path.name.startswith("citations") else grade_numbers
    lines = path.read_text(encoding="utf-8").splitlines()
    pairs = [line.replace("\\n", "\n") for line in lines if TWINS.search(line) and not line.startswith("# ")]
    right = [TWINS.sub(r"\1", pair) for pair in pairs]
    wrong = [TWINS.sub(r"\2", pair) for pair in pairs]
    return [(text, grade(text)) for text in right], [(text, grade(text)) for text in wrong]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_right_answers_pass_and_their_wrong_twins_do_not(path):
    right, wrong = grade_file(path)
    blocked = [text for text, found in right if found not in ("PASS", "UNKNOWN")]
    undecided = [text for text, found in right if found == "UNKNOWN"]
    most_blocked, most_undecided = KNOWN_ALARMS.get(path.stem, (0, 0.05 * len(right)))
    assert len(blocked) <= most_blocked, blocked
    assert len(undecided) <= most_undecided, undecided
    assert [text for text, found in wrong if found not in ("FAIL", "UNKNOWN")] == []
    assert sum(found == "UNKNOWN" for _, found in wrong) < 0.1 * len(wrong)


@pytest.mark.parametrize("form", ["Refunds take 5 days [1] (Source: {}).", "Refunds take 5 days [1].\n\nSource: {}"])
def test_an_invented_title_does_not_hide_beside_a_known_one(form):
    for names in ("Refund policy, Ledger manual", "Ledger manual and Refund policy"):
        assert grade_citations(form.format(names)) == "FAIL"
    for names in ("Refund policy, Shipping", "Refund policy, Section 3", "KB-1, Refund terms"):
        assert grade_citations(form.format(names)) == "PASS"


@pytest.mark.parametrize(
    "sentence",
    [
        "Congratulations on your refund!",
        "Have a free day.",
        "Thanks for paying.",
        "I'm glad your issue is sorted.",
        "I have checked and everything looks good.",
        "Let me give you more time.",
        "Did you know you can get it back?",
        "You are welcome to keep it.",
        "We are happy to take it back anytime.",
    ],
)
def test_a_statement_in_the_words_of_a_courtesy_needs_a_source(sentence):
    assert grade_citations(f"Refunds take 5 business days [1]. {sentence}") != "PASS"


if __name__ == "__main__":
    for path in FILES:
        right, wrong = grade_file(path)
        print(path.name, "right:", Counter(found for _, found in right), "wrong:", Counter(found for _, found in wrong))
        print(*(f"  right, {found}: {text!r}" for text, found in right if found != "PASS"), sep="\n")
        print(*(f"  wrong, {found}: {text!r}" for text, found in wrong if found != "FAIL"), sep="\n")
