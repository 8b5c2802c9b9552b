"""Splits a conversation into the `Answer` objects that checks, judges and reviewers read, one for each reply.

A *turn* is one message of the user and all that the system does before the next. Its last reply *closes* it. Any reply
before that, such as "Let me look that up", is an *interim* reply. Each answer has its own copy of the case, with what
is expected of that reply, so a check need not know that it reads a part of a conversation.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import groupby
from typing import Any

from evalgate.checks.answer import Answer
from evalgate.checks.conversation.small_talk import excuse_small_talk
from evalgate.checks.conversation.turn_facts import TurnFacts, list_tool_calls, with_values
from evalgate.checks.lookup import SourceLookup
from evalgate.checks.tool_results import to_tool_source
from evalgate.model.case import Case, Disposition, Expectation, Turn
from evalgate.model.messages import Message, Role
from evalgate.model.output import Output
from evalgate.model.ruleset import AnswerFormat, AnswerShape
from evalgate.model.source import Registry
from evalgate.model.transcript import Transcript, read_transcript

_NO_EXPECTATION = Expectation.model_construct(disposition=tuple(Disposition))
_ACTION_KEYS = frozenset({"calls", "state"})
"""The keys of `expect` that are about a whole turn or conversation, and not about one reply."""


@dataclass(slots=True, eq=False)
class Reply:
    """One reply of the system, or the blank that stands in for it in a turn that has no text."""

    answer: Answer
    turn: int
    position: int
    """How many of the transcript's messages come before it."""
    is_interim: bool = False
    is_call_only: bool = False
    """Whether it stands in for a turn in which the system called tools and said nothing."""


@dataclass(slots=True)
class TurnReplies:
    """What the system said in one turn."""

    number: int
    messages: list[Message]
    script: Turn | None
    """The case's turn, if the conversation is scripted."""
    replies: list[Reply] = field(default_factory=list)
    """In order. There are none if the system did nothing at all."""

    @property
    def is_tested(self) -> bool:
        """Return whether the case gives this turn an `expect` or checks of its own."""
        return self.script is not None and bool(self.script.model_fields_set & {"expect", "checks"})

    @property
    def question(self) -> Any:
        """Return what the user said."""
        if self.script:
            return self.script.input
        return next((message.text for message in self.messages if message.role is Role.USER), "")


class Conversation:
    """One trial of a case, as turns and replies."""

    def __init__(self, case: Case, output: Output, shape: AnswerShape, registry: Registry, day: date) -> None:
        self.case = case
        self.output = output
        self.transcript = read_transcript(case, output)
        self._shape = shape
        self._registry = registry
        self._day = case.as_of or day
        messages = self.transcript.messages
        self._result_positions = self._list_positions(Role.TOOL)
        self._tool_sources = [
            to_tool_source(messages[position], number) for number, position in enumerate(self._result_positions, 1)
        ]
        self._prompt_positions = self._list_positions(Role.USER, Role.SYSTEM)
        self._prompts = [messages[position].text for position in self._prompt_positions]

    @property
    def has_several_turns(self) -> bool:
        """Return whether a finding needs to say which turn it is about."""
        return self.transcript.turn_count > 1 or len(self.case.turns) > 1

    @property
    def renderings(self) -> dict[int, str]:
        """Return what the interface showed, by the number of each turn whose message reports it."""
        return self._facts.renderings

    @cached_property
    def whole(self) -> Answer:
        """Return the answer that checks on calls, state and cost read: the output as it came, without old calls."""
        output = self.output
        if self.transcript.messages and self.transcript.messages[0].recorded:
            output = with_values(output, tool_calls=list_tool_calls(self.transcript))
            if "output" not in output.model_fields_set and not self.transcript.replies:
                output = with_values(output, output=None)
        return self._build_answer(self.case, output, self._shape, self.transcript, len(self.transcript.messages))

    @cached_property
    def turns(self) -> list[TurnReplies]:
        """Return each turn that took place. A greeting before the user's first message is in a turn numbered 0."""
        own = [message for message in self.transcript.messages if not message.recorded]
        turns = []
        for number, messages in groupby(own, key=lambda message: message.turn):
            script = self.case.turns[number - 1] if 0 < number <= len(self.case.turns) else None
            turns.append(TurnReplies(number, list(messages), script))
        if not turns or turns[-1].number == 0:
            turns.append(TurnReplies(1, [], None))
        last = self._find_last_answered(turns)
        position = len(self.transcript.messages) - len(own)
        for turn in turns:
            turn.replies = list(self._read_replies(turn, position, is_last=turn is last))
            position += len(turn.messages)
        excuse_small_talk([reply.answer for turn in turns for reply in turn.replies])
        return turns

    @cached_property
    def replies(self) -> list[Reply]:
        """Return every reply, in order."""
        return [reply for turn in self.turns for reply in turn.replies]

    @cached_property
    def last(self) -> Reply:
        """Return the reply that the case's own checks and its `expect` are about."""
        return self._find_last_answered(self.turns).replies[-1]

    def read_turn_actions(self, turn: TurnReplies) -> Answer:
        """Return the answer that checks on calls, state and latency read for one turn alone."""
        calls = [call for message in turn.messages for call in message.calls]
        end = sum(message.turn <= turn.number for message in self.transcript.messages)
        transcript = Transcript(self.transcript.messages[:end], None if self.transcript.calls is None else calls)
        values: dict[str, Any] = {"tool_calls": list_tool_calls(transcript)}
        if self.has_several_turns:
            is_last = turn.number == self.transcript.turn_count
            values["state"] = self.output.state if is_last else self._facts.find_state(turn.number)
            values["latency_ms"] = self._facts.find_latency(turn.number)
            values["cost"] = None
        expect = turn.script.expect if turn.script else _NO_EXPECTATION
        case = with_values(self.case, input=turn.question, expect=expect)
        return self._build_answer(case, with_values(self.whole.output, **values), self._shape, transcript, end)

    def list_timed_turns(self) -> list[TurnReplies]:
        """Return the turns, if the output says how long each of them took."""
        turns = [turn for turn in self.turns if turn.number]
        return turns if all(self._facts.find_latency(turn.number) is not None for turn in turns) else []

    def join_replies(self, turn: TurnReplies) -> Answer:
        """Return all that the system said in a turn as one answer.

        That is the last reply alone if it is JSON, or if it is an `output` that takes the place of the messages' text.
        """
        closing = turn.replies[-1].answer
        if len(turn.replies) == 1 or closing.is_json:
            return closing
        if self.transcript.messages[turn.replies[-1].position].index is None:
            return closing
        return self.vary(closing, text="\n\n".join(reply.answer.raw for reply in turn.replies))

    def vary(self, answer: Answer, *, text: str | None = None, expect: Expectation | None = None) -> Answer:
        """Return an answer with another text, or with another expectation."""
        case = with_values(answer.case, expect=expect) if expect else answer.case
        output = answer.output if text is None else with_values(answer.output, output=text)
        varied = Answer(case, output, answer.shape, answer.sources)
        varied.transcript = answer.transcript
        varied.may_state_nothing = answer.may_state_nothing
        return varied

    def _find_last_answered(self, turns: list[TurnReplies]) -> TurnReplies:
        """Return the last turn that has text. If the output has its own `output`, it is the last with any response."""
        turns = [turn for turn in turns if turn.number]
        responded = [turn for turn in turns if any(message.role is Role.ASSISTANT for message in turn.messages)]
        spoken = [turn for turn in responded if any(message.is_reply for message in turn.messages)]
        if "output" in self.output.model_fields_set:
            return (responded or turns)[-1]
        return (spoken or responded or turns)[-1]

    def _read_replies(self, turn: TurnReplies, start: int, is_last: bool) -> Iterator[Reply]:
        """Yield a turn's replies. `start` is the position of its first message in the transcript."""
        own = [pair for pair in enumerate(turn.messages, start) if pair[1].role is Role.ASSISTANT]
        spoken = [(position, message) for position, message in own if message.is_reply]
        is_call_only = bool(own) and not spoken and bool(own[-1][1].calls)
        if self.output.messages is None and self.output.output is not None and not self.case.expect.calls:
            is_call_only = False  # An empty text may be an answer that went missing.
        if not spoken and turn.number and (own or is_last):
            spoken = [(start + len(turn.messages), Message(Role.ASSISTANT, is_refusal=bool(self.output.refusal)))]
        for position, message in spoken:
            is_interim = message is not spoken[-1][1] or not turn.number
            is_final = is_last and not is_interim
            output = self.whole.output
            if not (is_final and "output" in output.model_fields_set):
                output = with_values(output, output=message.text or None)
            if not (is_final and "refusal" in output.model_fields_set):
                output = with_values(output, refusal=message.text if message.is_refusal else "")
            if not is_final or output.retrieved is None:
                output = with_values(output, retrieved=self._facts.find_retrieved(turn.number))
            if (not is_final or output.rendered is None) and (output.rendered is not None or self.renderings):
                output = with_values(output, rendered=None if is_interim else self.renderings.get(turn.number))
            case = self._build_case(turn, is_interim, is_final)
            shape = self._shape
            if (is_interim or is_call_only) and not message.text.lstrip().startswith("{"):
                shape = self._text_shape
            answer = self._build_answer(case, output, shape, self.transcript, position)
            yield Reply(answer, turn.number, position, is_interim, is_call_only)

    def _build_case(self, turn: TurnReplies, is_interim: bool, is_final: bool) -> Case:
        """Return the case as it applies to one reply. Where the case and its turn set one key, the case's counts."""
        script = None if is_interim else turn.script
        if not is_final:
            expect = script.expect if script and turn.is_tested else _NO_EXPECTATION
            return with_values(self.case, input=turn.question, expect=expect)
        if not script:
            return self.case
        keys = script.expect.model_fields_set - self.case.expect.model_fields_set - _ACTION_KEYS
        expect = with_values(self.case.expect, **{key: getattr(script.expect, key) for key in keys})
        return with_values(self.case, input=script.input, expect=expect)

    def _build_answer(self, case: Case, output: Output, shape: AnswerShape, transcript: Transcript, end: int) -> Answer:
        """Return an answer that can rest on the results of tools in the first `end` messages."""
        results = self._tool_sources[: bisect_left(self._result_positions, end)]
        prompts = self._prompts[: bisect_left(self._prompt_positions, end)]
        sources = SourceLookup(self._registry, case, output.retrieved, self._day, results, prompts)
        answer = Answer(case, output, shape, sources)
        answer.transcript = transcript
        return answer

    def _list_positions(self, *roles: Role) -> list[int]:
        return [position for position, message in enumerate(self.transcript.messages) if message.role in roles]

    @cached_property
    def _facts(self) -> TurnFacts:
        return TurnFacts(self.output, self.transcript)

    @cached_property
    def _text_shape(self) -> AnswerShape:
        return with_values(self._shape, format=AnswerFormat.TEXT)
