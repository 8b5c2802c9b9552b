"""The checks on generated multiple-choice questions."""

import pytest

from answers import findings, status

SOUND = {
    "question": "What is the capital of France?",
    "options": ["Lyon", "Paris", "Nice"],
    "key": "Paris",
    "explanation": "The capital is Paris [1].",
}
FLAGS = {"options": "options[].text", "key": "options[?correct].text"}


def flagged(*flags):
    return [{"text": text, "correct": flag} for text, flag in zip(SOUND["options"], flags, strict=True)]


@pytest.mark.parametrize(
    ("settings", "change", "expected"),
    [
        ({}, {"key": "paris."}, "PASS"),
        ({}, {"key": "b"}, "PASS"),
        ({}, {"key": "B) Paris", "options": ["A) Lyon", "B) Paris"]}, "PASS"),
        ({}, {"key": "ii", "options": {"i": "Lyon", "ii": "Paris"}}, "PASS"),
        ({}, {"key": 8, "options": [4, 8]}, "PASS"),
        ({"first_index": 0}, {"key": 0}, "PASS"),
        (FLAGS, {"options": flagged(False, True, False)}, "PASS"),
        ({"first_index": 1}, {"key": 0}, "FAIL"),
        (FLAGS, {"options": flagged(True, True, False)}, "FAIL"),
        (FLAGS, {"options": flagged(False, False, False)}, "FAIL"),
        ({}, {"key": "A) Paris"}, "FAIL"),
        ({}, {"key": "D"}, "FAIL"),
        ({}, {"key": 1}, "FAIL"),
        ({}, {"key": None}, "FAIL"),
        ({}, {"key": ["Paris", "Rome"]}, "FAIL"),
        ({}, {"options": ["Paris"]}, "FAIL"),
        ({}, {"options": "Lyon, Paris"}, "SKIPPED"),
        ({}, {"options": flagged(False, True, False)}, "SKIPPED"),
        ({}, {"options": list(range(27))}, "SKIPPED"),
        ({"each": "questions"}, {"questions": []}, "SKIPPED"),
        ({}, {"disposition": "abstain", "options": None}, None),
    ],
)
def test_the_key_names_one_option(settings, change, expected):
    assert status({"quiz.key": settings}, SOUND | change) == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["the nucleus", "Nucleus."], "FAIL"),
        (["A. Paris", "B. Paris"], "FAIL"),
        (["1 day", "24 hours"], "FAIL"),
        (["8", "eight"], "FAIL"),
        (["三天", "3天"], "FAIL"),
        (["Paris", " "], "FAIL"),
        (["CO", "Co"], "UNKNOWN"),
        (["0.5", "2/4"], "UNKNOWN"),
        (["0.25", "25%"], "UNKNOWN"),
        (["1/2", "1/3", "1/0", "0.5%"], "PASS"),
        (["5", "-5", "15", "5 days", "over 5 days", "2*3", "23"], "PASS"),
        (["1, 2, 3", "3, 2, 1", "x + 1", "x - 1"], "PASS"),
        (["a sorted list", "an unsorted list", "A", "B"], "PASS"),
    ],
)
def test_options_are_distinct(options, expected):
    assert status("quiz.distinct", SOUND | {"options": options}) == expected


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, "PASS"),
        ({"question": "Is Paris or Lyon the capital?"}, "PASS"),
        ({"question": "Is it true that ice floats?", "options": [True, False], "key": True}, "PASS"),
        ({"question": "Which city hosts the Paris marathon?"}, "FAIL"),
        ({"options": ["Lyon", "Paris ✓"], "key": "B"}, "FAIL"),
        ({"options": ["Lyon", "Paris, where the government has its seat"], "key": "B"}, "FAIL"),
        ({"options": ["Lyon", "Paris - correct"], "key": "B"}, "FAIL"),
        ({"options": ["Lyon", "**Paris**"], "key": "B"}, "FAIL"),
        ({"options": ["**Lyon**", "**Paris**"], "key": "B"}, "PASS"),
        ({"question": "What is the capital? (Answer: B)"}, "FAIL"),
        ({"question": " "}, "FAIL"),
        ({"question": "What is 8 times 1?", "options": [8, 9], "key": 8}, "UNKNOWN"),
        ({"key": "Rome"}, "SKIPPED"),
        ({"question": None}, "SKIPPED"),
    ],
)
def test_nothing_gives_the_key_away(change, expected):
    assert status("quiz.giveaway", SOUND | change) == expected


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, "PASS"),
        ({"explanation": "The answer is B. It is Paris, not Lyon."}, "PASS"),
        ({"explanation": "The capital is Lyon."}, "FAIL"),
        ({"explanation": "The capital is not Paris."}, "FAIL"),
        ({"explanation": "The capital is Paris, so the answer is C."}, "FAIL"),
        ({"explanation": "The capital is Paris. The answer is C because it is the largest."}, "FAIL"),
        ({"explanation": "Answer: A. Paris is large."}, "FAIL"),
        ({"explanation": "Correct option: C. Paris is large."}, "FAIL"),
        ({"explanation": "Paris is incorrect."}, "FAIL"),
        ({"explanation": "Paris is large. Option B is a distractor."}, "FAIL"),
        ({"explanation": "The capital is Paris. A common wrong answer: A. Option C is wrong too."}, "PASS"),
        ({"explanation": " "}, "FAIL"),
        ({"explanation": "Lyon is the capital, and Paris is the largest city."}, "UNKNOWN"),
        ({"explanation": "It is the city on the Seine."}, "UNKNOWN"),
        ({"question": "Which city is NOT in the south?", "explanation": "Lyon and Nice are southern."}, "UNKNOWN"),
    ],
)
def test_the_explanation_agrees_with_the_key(change, expected):
    assert status("quiz.explanation", SOUND | change) == expected


def test_a_finding_says_which_of_several_questions_is_at_fault():
    (finding,) = findings({"quiz.key": {"each": "quiz"}}, {"quiz": [SOUND, SOUND | {"key": "Rome"}]})
    assert (finding.evidence["where"], finding.message) == ("quiz[1]", "the answer key “Rome” is none of the options")
