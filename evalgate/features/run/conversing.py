"""Gets the output of one trial of a case: by asking one question, or by holding a conversation turn by turn.

A *turn* is one message of the user and all that the system does before the next. A turn is never sent twice into one
session, since the system may have acted on it the first time. So after an error, the whole conversation starts again
under a new id. Only a model, which remembers nothing, is simply sent the failed request again.
"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from pydantic import ValidationError

from evalgate.features.run.conversation_log import ConversationLog
from evalgate.features.run.request import request_for, to_messages
from evalgate.features.run.user_player import UserFailure, UserPlayer
from evalgate.model import limits
from evalgate.model.bundled_answer import find_bundled_key
from evalgate.model.case import Case, Disposition
from evalgate.model.output import ErrorSource, Output
from evalgate.model.record import format_key_path, list_validation_problems
from evalgate.model.simulated_user import SimulatedUser
from evalgate.model.source import Registry
from evalgate.store.runs import read_case
from evalgate.systems.base import CallError, Request, Session
from evalgate.systems.calling import Call, Caller


class Trial(NamedTuple):
    """One attempt of the system at a case that is still to be made."""

    case_line: bytes
    """The case as a line of JSON, which takes a tenth of the memory while the trial waits."""
    number: int = 1
    earlier_errors: tuple[str, ...] = ()
    """The errors of the attempts that were made before the run was resumed."""


@dataclass(frozen=True)
class TrialCaller:
    """Makes trials, from any number of threads."""

    caller: Caller
    registry: Registry
    day: date
    player: UserPlayer | None = None
    """It is needed if a case has a simulated user."""
    refuses_whole_replies: bool = False
    """Whether a single reply with its passages or tool calls in it is an error. In a conversation it always is."""

    def get_output(self, trial: Trial) -> Output:
        """Make the trial, and return its output, which has an `error` if every attempt failed.

        Raises FatalError if no call of the system can succeed.
        """
        case = read_case(trial.case_line)
        request = request_for(case, self.registry, self.day)
        if case.turns or case.simulated_user or self.caller.system.max_rounds:
            return _Conversation(case, request, trial, self.caller, self.player).hold()
        may_abstain = Disposition.ABSTAIN in case.expect.disposition
        output = self.caller.get_output(Call(request, trial.number, trial.earlier_errors, may_abstain))
        problem = _describe_bundled_answer(output) if self.refuses_whole_replies else None
        if problem:
            return Output.model_validate({"case": case.id, "trial": trial.number, "error": problem})
        return output


def _describe_bundled_answer(reply: Output) -> str | None:
    """Return an error if the system's whole reply was taken for its answer.

    A system that reports `retrieved` or `tool_calls` beside such an answer means it to be the answer.
    """
    if reply.retrieved is not None or reply.tool_calls is not None:
        return None
    key = find_bundled_key(reply.output)
    if key is None:
        return None
    return (
        f"the reply has `{key}` beside its answer, and all of it would be graded as the answer. "
        'Return {"output": ANSWER, "retrieved": CHUNKS} and set `envelope: true` or --envelope. '
        "For a URL, set the paths `output` and `retrieved`"
    )


class _UserTurn(NamedTuple):
    input: Any
    may_abstain: bool
    expects_state: bool = False


class _Conversation:
    """One trial of a case that takes several requests."""

    def __init__(self, case: Case, request: Request, trial: Trial, caller: Caller, player: UserPlayer | None) -> None:
        self._case = case
        self._request = request
        self._trial = trial.number
        self._caller = caller
        self._player = player
        self._errors = list(trial.earlier_errors)
        self._error_source = ErrorSource.SYSTEM
        self._log = ConversationLog(case.history)
        self._user_meta: dict[str, Any] = {}

    def hold(self) -> Output:
        """Hold the conversation, again if need be, and return its output."""
        try:
            if self._caller.system.may_keep_sessions:
                fields = self._caller.with_retries(self._attempt_in_new_session)
            else:
                fields = self._attempt(session=None)
        except CallError:
            fields = self._describe_failure(self._errors.pop())
        try:
            return self._build_output(fields)
        except ValidationError as error:  # Replies that are valid alone can be too deep or too large together.
            path, problem = list_validation_problems(error)[0]
            message = f"the conversation cannot be stored: {format_key_path(path)} {problem}"
            return self._build_output({"error": message})

    def _build_output(self, fields: dict[str, Any]) -> Output:
        own_fields = {"case": self._case.id, "trial": self._trial, "attempts": self._errors or None}
        return Output.model_validate(self._caller.redactor.redact_value(fields) | own_fields)

    def _attempt_in_new_session(self) -> dict[str, Any]:
        with closing(self._caller.system.start_session()) as session:
            fields = self._attempt(session)
        fields["meta"].setdefault("conversation", session.id)
        return fields

    def _attempt(self, session: Session | None) -> dict[str, Any]:
        """Go through every turn, and return the fields of the output. On an error, note it, and raise CallError."""
        self._log = ConversationLog(self._case.history)
        user = self._case.simulated_user
        for turn in self._play_user(user) if user else self._follow_script():
            self._log.begin_turn(to_messages(turn.input))
            self._get_reply(turn, session)
        fields = self._log.to_fields()
        if user:
            fields["meta"]["simulated_user"] = self._user_meta
        return fields

    def _follow_script(self) -> Iterator[_UserTurn]:
        case = self._case
        if len(case.turns) > limits.TURNS:
            message = f"the case has {len(case.turns):,} turns, and the limit is {limits.TURNS:,}"
            raise self._give_up(message, ErrorSource.CASE)
        case_may_abstain = Disposition.ABSTAIN in case.expect.disposition
        if not case.turns:
            yield _UserTurn(case.input, case_may_abstain)
        for turn in case.turns:
            may_abstain = case_may_abstain or Disposition.ABSTAIN in turn.expect.disposition
            yield _UserTurn(turn.input, may_abstain, expects_state=turn.expect.state is not None)

    def _play_user(self, user: SimulatedUser) -> Iterator[_UserTurn]:
        """Yield the case's own first message, if it has one, and then each that the model writes for the user."""
        assert self._player
        self._user_meta = {"model": self._player.settings.model, "ended_by": "max_turns"}
        may_abstain = Disposition.ABSTAIN in self._case.expect.disposition
        if self._case.input is not None:
            yield _UserTurn(self._case.input, may_abstain)
        while self._log.turn < user.max_turns:
            try:
                message = self._player.write_next_message(user, self._log.sent)
                if not message.text and not self._log.turn:
                    raise UserFailure("it ended the conversation before its first message")
            except UserFailure as failure:
                cause = f"the simulated user's model failed in turn {self._log.turn + 1}: {failure}"
                raise self._give_up(cause, ErrorSource.SIMULATED_USER) from None
            if message.cost is not None:
                self._user_meta["cost"] = round(self._user_meta.get("cost", 0) + message.cost, 12)
            if message.text:
                yield _UserTurn(message.text, may_abstain)
            if message.is_last:
                self._user_meta["ended_by"] = "user"
                return

    def _get_reply(self, turn: _UserTurn, session: Session | None) -> None:
        """Send a turn and log the reply. A model with canned tools is sent their results until it has answered."""
        max_rounds = self._caller.system.max_rounds
        place = f"turn {self._log.turn}: " if self._case.turns or self._case.simulated_user else ""
        for _ in range(max_rounds + 1):
            request = self._request | {"input": turn.input, "messages": self._log.sent}
            call = Call(request, self._trial, may_abstain=turn.may_abstain, error_prefix=place)
            if session:
                reply = self._caller.attempt(call, self._errors, session)
            else:
                reply = self._caller.with_retries(self._caller.attempt, call, self._errors)
            problem = _describe_bundled_answer(reply)
            if problem:
                raise self._give_up(place + problem)
            self._log.add_reply(reply, keep_state=turn.expects_state)
            exceeded_limit = self._log.find_exceeded_limit()
            if exceeded_limit:
                self._log = ConversationLog(())  # It is too large to keep.
                raise self._give_up(place + exceeded_limit)
            if not max_rounds or not reply.tool_calls:
                return
        raise self._give_up(f"{place}the model still called tools after `max_rounds`, which is {max_rounds}")

    def _give_up(self, message: str, source: ErrorSource = ErrorSource.SYSTEM) -> CallError:
        """Note an error that another attempt would not mend, and return it for raising."""
        self._errors.append(self._caller.redactor.redact_and_shorten(message))
        self._error_source = source
        return CallError(message, final=True)

    def _describe_failure(self, error: str) -> dict[str, Any]:
        """Return the fields of a failed trial. The messages so far are kept for whoever looks into it."""
        fields: dict[str, Any] = {"error": error}
        if self._log.transcript:
            fields |= {"output": None, "messages": self._log.transcript, "calls_hidden": True}
        if self._error_source is not ErrorSource.SYSTEM:
            fields["error_source"] = self._error_source
        return fields
