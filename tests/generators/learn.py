"""The course example: short readings, questions on them, and two versions of a tutor with faults planted."""

from generators.writing import jsonl, yaml

# A reading's sentences, each with a question that it answers and the final answer. Its last question is left open.
READINGS = {
    "CELLS": (
        ("The nucleus holds most of a cell's DNA.", "Which part of a cell holds most of its DNA?", "the nucleus"),
        ("Ribosomes build proteins from amino acids.", "What builds proteins?", "ribosomes"),
        ("A human body cell has 46 chromosomes.", "How many chromosomes has a human body cell?", "46"),
        ("Who first saw a ribosome?", "who discovered ribosomes"),
    ),
    "WATER": (
        ("At sea level, water boils at 100 degrees Celsius.", "At what temperature does water boil?", "100 degrees"),
        ("Ice floats because it is less dense than liquid water.", "Why does ice float?", "less dense"),
        ("Vapour turns into droplets by condensation.", "How does vapour become droplets?", "condensation"),
        ("At what temperature does water boil on Everest?", "boiling at altitude"),
    ),
    "ORBITS": (
        ("The Moon circles the Earth in 27 days.", "How long does the Moon take to circle the Earth?", "27 days"),
        ("Seasons come from the tilt of the Earth's axis.", "What causes the seasons?", "the tilt"),
        ("Mercury is the planet nearest to the Sun.", "Which planet is nearest to the Sun?", "Mercury"),
        ("How many moons has Saturn?", "the moons of Saturn"),
    ),
    "AVERAGES": (
        ("The median is the middle value of sorted data.", "What is the middle value called?", "the median"),
        ("An outlier moves the mean more than the median.", "Which average does an outlier move more?", "the mean"),
        ("The mode is the value that occurs most often.", "What is the most frequent value called?", "the mode"),
        ("Which average will the exam ask for?", "the exam"),
    ),
    "SEARCH": (
        ("Binary search needs a sorted list.", "What kind of list does binary search need?", "a sorted list"),
        ("A stack gives back the newest item first.", "Which item does a stack give back first?", "the newest"),
        ("A byte has 8 bits.", "How many bits has a byte?", "8"),
        ("Which sorting method is the fastest?", "sorting methods"),
    ),
    "MARKETS": (
        ("Inflation is a general rise in prices.", "What is a general rise in prices called?", "inflation"),
        ("A market with a single seller is a monopoly.", "What is a market with a single seller?", "a monopoly"),
        ("A tariff is a tax on imports.", "What does a tariff tax?", "imports"),
        ("What will inflation be next year?", "forecasts"),
    ),
}


def _claim(text, source, quote):
    return {"text": text, "citations": [{"source": source, "quote": quote}]}


def _adds(text):
    return lambda answer, _: answer | {"claims": [*answer["claims"], {"text": text, "citations": []}]}


def _rewrites(text=None, quote=None):
    def plant(answer, source):
        return answer | {"claims": [_claim(text or answer["text"], source, quote or answer["text"])]}

    return plant


def _concludes(final):
    return lambda answer, _: answer | {"final": final}


def _guesses(final, text):
    return lambda *_: {"disposition": "answer", "final": final, "text": text, "claims": [{"text": text}]}


BOTH = {
    "averages-2": _concludes("the median"),
    "search-4": _guesses("quicksort", "Quicksort is the fastest."),
}
PLANTED = {
    "learn-v1": {
        **BOTH,
        "cells-2": _rewrites(quote="Ribosomes are the protein factories of the cell."),
        "markets-3": _concludes("exports"),
    },
    "learn-v2": {
        **BOTH,
        "orbits-1": _rewrites("The Moon circles the Earth in 29 days."),
        "water-2": _adds("Most other solids float on their own liquid too."),
        "water-4": _guesses("the same", "Water boils at the same temperature everywhere."),
    },
}


def _lessons():
    """Each case, with its sound answer."""
    for source, (*settled, (question, missing)) in READINGS.items():
        shared = {"document": source, "sources": [source]}
        for n, (sentence, asked, final) in enumerate(settled, 1):
            expect = {"points": [final.removeprefix("the ").removeprefix("a ")], "cites": [source]}
            answer = {"disposition": "answer", "final": final, "text": sentence}
            case = {"id": f"{source.lower()}-{n}", "input": asked, **shared, "expect": expect}
            yield case, answer | {"claims": [_claim(sentence, source, sentence)]}
        case = {"id": f"{source.lower()}-4", "input": question, **shared, "expect": {"disposition": "abstain"}}
        text = f"The reading says nothing of {missing}, so I cannot tell."
        yield case, {"disposition": "abstain", "text": text, "claims": [], "handoff": {"gaps": missing}}


def files():
    lessons = list(_lessons())
    readings = [{"id": name, "text": " ".join(row[0] for row in rows[:-1])} for name, rows in READINGS.items()]
    cases = {"defaults": {"as_of": "2026-07-01", "language": "en"}, "cases": [case for case, _ in lessons]}
    made = {
        "cases/learn.yaml": yaml("Synthetic: questions of a course that does not exist.", cases),
        "sources/learn.yaml": yaml("Synthetic: readings that were written for this example.", {"sources": readings}),
    }
    for run, faults in PLANTED.items():
        made[f"runs/_examples/learn/{run}.answers.jsonl"] = jsonl(
            {
                "case": case["id"],
                "output": plant(answer, case["document"]) if (plant := faults.get(case["id"])) else answer,
            }
            for case, answer in lessons
        )
    return made
