"""Builds what a model judge is shown of a conversation, and chooses the turns that it is asked about.

A *turn* is one message of the user and all that the system does before the next. The judge reads one turn at a time,
with the conversation up to that turn's last reply and nothing after it.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from evalgate.checks.conversation.replies import Conversation
from evalgate.decision.judge.provisional import Yardstick, find_yardstick
from evalgate.features.judge.build_input import build_judge_input
from evalgate.features.judge.judge_input import JudgeInput
from evalgate.model.messages import Role, to_message_text
from evalgate.model.ruleset import Criterion
from evalgate.shared.dialogue import list_utterances


def build_turn_inputs(conversation: Conversation) -> tuple[JudgeInput, ...]:
    """Return an input for each turn in which the system did anything. The one with the last reply comes last."""
    messages = conversation.transcript.messages
    utterances = [list(list_utterances(message)) for message in messages]
    inputs = []
    for turn in sorted(conversation.turns, key=lambda turn: conversation.last in turn.replies):
        if not turn.replies:
            continue
        closing = turn.replies[-1]
        parts = [build_judge_input(reply.answer) for reply in turn.replies]
        said = [part.answer for part in parts]
        if closing.is_call_only:
            own = [message for message in turn.messages if message.role is Role.ASSISTANT]
            said = [f"Tool call: {utterance.text}" for message in own for utterance in list_utterances(message)]
        is_only_question = not conversation.has_several_turns and isinstance(conversation.case.input, str)
        turn_requirements = turn.script.expect.rubric if turn.script else ()
        judge_input = replace(
            parts[-1],
            question=conversation.case.input if is_only_question else to_message_text(turn.question),
            answer="\n\n".join(said),
            claims=tuple(dict.fromkeys(claim for part in parts for claim in part.claims)),
            conversation=tuple(utterance for earlier in utterances[: closing.position] for utterance in earlier),
            turn=turn.number if conversation.has_several_turns else None,
            requirements=tuple(dict.fromkeys((*parts[-1].requirements, *turn_requirements))),
        )
        inputs.append(judge_input)
    return tuple(inputs)


def select_turns(
    inputs: Sequence[JudgeInput], criterion: Criterion, undecided_turns: Collection[int | None]
) -> Sequence[JudgeInput]:
    """Return those turns of one trial that the judge reads on a criterion. There is always at least one.

    `undecided_turns` are the turns in which the criterion's checks said UNKNOWN. None among them stands for all.
    """
    if None not in undecided_turns:
        inputs = [shown for shown in inputs if shown.turn in undecided_turns] or inputs
    if criterion.reads_case_rubric:
        return inputs
    if find_yardstick(criterion) is Yardstick.REFERENCE:
        return [shown for shown in inputs if shown.reference] or inputs[-1:]
    if criterion.per_claim and None in undecided_turns:
        return [shown for shown in inputs if shown.claims or shown.escalates_or_abstains] or inputs[-1:]
    return inputs
