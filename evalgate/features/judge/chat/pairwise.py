"""Asks a chat judge which of two answers to one question is better, for `judge --against`.

The answers come from a baseline run and a candidate run. The judge is told only which is first and which is second. The
judge may be asked the same question several times, and each time is a trial.
"""

from collections.abc import Iterable, Mapping

from evalgate.features.judge.chat import prompts
from evalgate.features.judge.chat.replies import AskJudge, ParsedReply, ask_in_trials
from evalgate.features.judge.judge_input import JudgeInput
from evalgate.model.judging import Preference, Side, Winner

PROMPT = prompts.name_prompt(prompts.PAIR)
"""The name of the prompt, which is stored with each preference."""


def ask_preference(
    ask: AskJudge, rubric: str, answers: Mapping[Side, JudgeInput], first: Side, trials: int
) -> ParsedReply:
    """Show the judge both answers in one order, `trials` times, and return its choice. The verdict is a `Winner`.

    The winner is unknown if the trials disagree. If a call fails, its reply is returned.
    """
    second = Side.CANDIDATE if first is Side.BASELINE else Side.BASELINE
    question = prompts.question_about_pair(rubric, answers[first], answers[second])
    replies = ask_in_trials(ask, question, trials)
    for reply in replies:
        if not reply.answered:
            return reply
    if len({reply.verdict for reply in replies}) > 1:
        return ParsedReply(Winner.UNKNOWN, "its trials disagree")
    reply = replies[0]
    sides_by_position = {"first": first.value, "second": second.value}
    return ParsedReply(sides_by_position.get(reply.verdict, reply.verdict), reply.reason)


def decide_winner(preferences: Iterable[Preference]) -> Winner:
    """Return the winner of one case. It is unknown unless both orders were judged, and all the preferences agree."""
    orders = set()
    winners = set()
    for preference in preferences:
        orders.add(preference.first)
        winners.add(preference.winner)
    if orders == set(Side) and len(winners) == 1:
        return winners.pop()
    return Winner.UNKNOWN
