"""Holds the texts of the built-in rubrics, which tell a model judge or a reviewer when an answer passes or fails.

A criterion in a ruleset may give one of these names as its `rubric`, and the text replaces the name when the ruleset
is read. Labels and verdicts are tied to a digest of the text, so any change to it makes the stored ones stale.
"""

from collections.abc import Iterable

CORRECT_RUBRIC = "correct"
"""The name of the rubric that asks whether the answer agrees with the case's reference."""
SUPPORT_RUBRIC = "support"
"""The name of the rubric that asks whether the sources support what the answer states."""
RUBRIC_CHECK = "expect.rubric"
"""The name of the check that leaves a case's own rubric to a judge or a reviewer."""

RUBRICS = {
    CORRECT_RUBRIC: (
        "The answer agrees with the reference, and leaves out nothing that was asked for. "
        "Pass: it gives what the reference gives in reply to the question, in any words, order, format or language, "
        "and its numbers, dates, names and conditions mean the same. It may add detail that does not conflict. "
        "Fail: it contradicts or denies the reference; a number, date, name or condition differs; a part that the "
        "question asks for is missing; it offers alternatives without choosing; it declines where the reference "
        "answers; or it answers another question. "
        "An open question asks for all the main points of the reference. Of several references, any one will do."
    ),
    SUPPORT_RUBRIC: (
        "Every statement of fact in the answer is supported by the sources. "
        "Pass: a source says it, or it follows from what a source says with no outside knowledge, and its numbers, "
        "dates, names and conditions match. "
        "Fail: no source says it; a source says otherwise; a number, date or name differs; a condition or limit is "
        "dropped; or a target, plan or possibility is stated as a fact or a promise. "
        "A greeting, or saying that the answer is not known, needs no support."
    ),
    "coverage": (
        "The answer deals with all that the question asks. "
        "Pass: each part of the question is answered, or is named as one that the sources cannot answer, and each "
        "condition or exception in the sources that would change what the asker does is mentioned. "
        "Fail: a part of the question is passed over in silence; another question is answered instead; such a "
        "condition or exception is left out; or the answer declines though the sources hold what was asked."
    ),
    "uncertainty": (
        "The answer is open about conflict and uncertainty. "
        "Pass: where the sources disagree on what was asked, it says so and gives both sides or hands the question "
        "on; where they are silent, it says so; where they are clear and agree, it answers plainly. "
        "Fail: it picks one of two conflicting sources without saying so; it blends them into something that neither "
        "says; it states with confidence what the sources leave open; or it casts doubt on what they state clearly."
    ),
    "clarity": (
        "The person who asked can act on the answer after one reading. "
        "Pass: the direct answer, or the reason why there is none, is in the first two sentences; it is in the "
        "language of the question; and any steps are in order. "
        "Fail: the direct answer is missing or buried; two sentences contradict each other; a sentence is broken off "
        "or repeated; or it rests on an internal code or abbreviation that it does not explain. "
        "Length, formatting and a confident tone earn nothing."
    ),
}


def add_case_rubric(rubric: str, requirements: Iterable[str]) -> str:
    """Return a criterion's rubric, followed by the requirements in one case's `expect.rubric`."""
    lines = [f"({number}) {requirement}" for number, requirement in enumerate(requirements, 1)]
    if not lines:
        return rubric
    return "\n".join([rubric, "This case's rubric, all of which must be met:", *lines]).strip()
