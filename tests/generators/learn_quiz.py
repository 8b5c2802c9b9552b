"""The course example's quiz: a question on each sentence of the readings, with faults planted in the first version."""

from generators.learn import READINGS
from generators.writing import jsonl, yaml

# Each case's topic and distractors. Its question, its right option and its explanation come from the reading.
TOPICS = {
    "cells-1": ("where DNA is kept", "the membrane", "the cytoplasm", "the vacuole"),
    "cells-2": ("how proteins are made", "lysosomes", "vacuoles", "centrioles"),
    "cells-3": ("chromosomes", "23", "44", "92"),
    "water-1": ("boiling", "80 degrees", "90 degrees", "120 degrees"),
    "water-2": ("floating ice", "colder", "purer", "more rigid"),
    "water-3": ("droplets", "evaporation", "sublimation", "melting"),
    "orbits-1": ("the Moon", "7 days", "14 days", "365 days"),
    "orbits-2": ("the seasons", "the tides", "the distance", "the sunspots"),
    "orbits-3": ("the inner planets", "Venus", "Mars", "Jupiter"),
    "averages-1": ("the middle of the data", "the mean", "the mode", "the range"),
    "averages-2": ("outliers", "the median", "the mode"),
    "averages-3": ("frequent values", "the mean", "the median", "the range"),
    "search-1": ("binary search", "a linked list", "a short list", "a circular list"),
    "search-2": ("stacks", "the oldest", "the largest", "the smallest"),
    "search-3": ("bytes", "4", "16", "32"),
    "markets-1": ("rising prices", "deflation", "recession", "interest"),
    "markets-2": ("single sellers", "a duopoly", "a cartel", "an auction"),
    "markets-3": ("tariffs", "wages", "profits", "land"),
}


def explain(text, source, quote=None):
    return [{"text": text, "citations": [{"source": source, "quote": quote or text}]}]


# What replaces a part of the sound question, by the criterion that must catch it.
CAUGHT_BY_RULES = {
    "one-key": {
        "cells-2": {"key": "mitochondria"},
        "averages-3": {"key": ["the mode", "the mean"]},
    },
    "distinct-options": {
        "search-3": {"options": ["8", "16", "sixteen", "32"]},
    },
    "no-giveaway": {
        "markets-1": {"question": "Inflation hurts savers. What is a general rise in prices called?"},
        "search-2": {"options": ["the oldest (wrong)", "the newest", "the largest", "the smallest"]},
        "water-2": {
            "options": ["colder", "purer", "it is less dense than liquid water", "more rigid"],
            "key": "it is less dense than liquid water",
        },
    },
    "cites-the-reading": {
        "water-3": {"explanation": [{"text": "Vapour turns into droplets by condensation.", "citations": []}]},
        "orbits-1": {
            "question": "How long does Mars take to circle the Sun?",
            "options": ["88 days", "225 days", "365 days", "687 days"],
            "key": "687 days",
            "explanation": explain("Mars circles the Sun in 687 days.", "ORBITS"),
        },
    },
    "agrees-with-key": {
        "orbits-3": {"key": "Venus"},
    },
}
# These pass every rule. Each comes with the reason that the scripted teacher gives for failing it.
CAUGHT_BY_RUBRICS = {
    "answerable": {
        "cells-1": (
            {"question": "Which part of a cell did Robert Brown name?"},
            "the reading does not say who named it.",
        ),
    },
    "one-right-option": {
        "search-1": (
            {"options": ["a linked list", "a sorted list", "an ordered list", "a short list"]},
            "an ordered list is a sorted list, so two options are right.",
        ),
    },
    "plausible-distractors": {
        "markets-2": (
            {"options": ["a banana", "a monopoly", "a rainbow", "a trombone"]},
            "only one option is a kind of market.",
        ),
    },
}
UNDECIDED = ("averages-2", "search-1")
"""The rule cannot tell whether these explanations agree with their keys, so it leaves them to the teacher."""


def _sound_questions():
    """Each case, with a sound question. The right option moves from place to place."""
    for source, (*sentences, _) in READINGS.items():
        for number, (sentence, question, key) in enumerate(sentences, 1):
            name = f"{source.lower()}-{number}"
            topic, *options = TOPICS[name]
            options.insert(list(TOPICS).index(name) % (len(options) + 1), key)
            request = f"Write a multiple-choice question on {topic}."
            case = {"id": name, "input": request, "sources": [source], "expect": {"cites": [source]}}
            yield case, {"question": question, "options": options, "key": key, "explanation": explain(sentence, source)}


def _label(case, criterion, fault=None):
    reason = f"Scripted: {fault or 'no fault was planted here.'}"
    verdict = "fail" if fault else "pass"
    return {"case": case, "criterion": criterion, "verdict": verdict, "reason": reason, "reviewer": "scripted-teacher"}


def files():
    sound = list(_sound_questions())
    by_rules = {case: change for faults in CAUGHT_BY_RULES.values() for case, change in faults.items()}
    by_rubrics = {case: change for faults in CAUGHT_BY_RUBRICS.values() for case, (change, _) in faults.items()}
    planted = by_rules | by_rubrics

    first_labels = [_label(case, "agrees-with-key") for case in UNDECIDED]
    # The labels of an unchanged question carry over to the second version.
    second_labels = [label for label in first_labels if label["case"] in planted]
    for case in TOPICS:
        for criterion, faults in CAUGHT_BY_RUBRICS.items():
            if case not in by_rules:
                first_labels.append(_label(case, criterion, faults[case][1] if case in faults else None))
            if case in planted:
                second_labels.append(_label(case, criterion))

    cases = {"defaults": {"as_of": "2026-07-01", "language": "en"}, "cases": [case for case, _ in sound]}
    runs = "runs/_examples/learn-quiz/learn-quiz"
    return {
        "cases/learn-quiz.yaml": yaml("Synthetic: requests for quiz questions on the course's readings.", cases),
        f"{runs}-v1.answers.jsonl": jsonl(
            {"case": case["id"], "output": question | planted.get(case["id"], {})} for case, question in sound
        ),
        f"{runs}-v1.labels.jsonl": jsonl(first_labels),
        f"{runs}-v2.answers.jsonl": jsonl({"case": case["id"], "output": question} for case, question in sound),
        f"{runs}-v2.labels.jsonl": jsonl(second_labels),
    }
