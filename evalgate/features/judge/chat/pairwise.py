"""Asks which of two answers is the better. The judge is told only which is first and which is second."""

from collections.abc import Iterable, Mapping

from evalgate.features.judge.chat import prompts
from evalgate.features.judge.chat.replies import Ask, Reading, read
from evalgate.features.judge.judge_input import JudgeInput
from evalgate.model.judging import Preference, Side, Winner

PROMPT = prompts.revision(prompts.PAIR)


def prefer(ask: Ask, rubric: str, answers: Mapping[Side, JudgeInput], first: Side, trials: int) -> Reading:
    """In one order. The verdict is a `Winner`."""
    second = next(side for side in Side if side is not first)
    question = prompts.about_pair(rubric, answers[first], answers[second])
    readings = [read(ask(question, trial), question.form) for trial in range(1, trials + 1)]
    if failed := next((reading for reading in readings if not reading.settled), None):
        return failed
    if len({reading.verdict for reading in readings}) > 1:
        return Reading(Winner.UNKNOWN, "its trials disagree")
    said = readings[0]
    return Reading({"first": first.value, "second": second.value}.get(said.verdict, said.verdict), said.reason)


def winner_of(preferences: Iterable[Preference]) -> Winner:
    """Unknown unless both orders were judged, and all that was said agrees."""
    said = {(preference.first, preference.winner) for preference in preferences}
    winners = {winner for _, winner in said}
    return winners.pop() if len(said) == len(Side) and len(winners) == 1 else Winner.UNKNOWN
