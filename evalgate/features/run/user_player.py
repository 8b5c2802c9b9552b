"""Plays a case's simulated user, by asking the model that the ruleset names for that user's next message.

The model sees the case's goal and what was said in the chat. It never sees tool calls, system prompts or what the case
expects. Of all that it is told, the system under test gets only the messages that it writes.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

from evalgate.model.errors import InputError, InputProblem
from evalgate.model.messages import Role, read_messages, to_message_text
from evalgate.model.reasoning import split_reasoning
from evalgate.model.redaction import Redactor
from evalgate.model.simulated_user import SimulatedUser, SimulatedUserModel
from evalgate.model.system import ModelFile
from evalgate.shared.loading import Suite
from evalgate.store.formats.entry import display_path
from evalgate.store.runs import read_case
from evalgate.store.workspace import Workspace
from evalgate.systems.base import FatalError
from evalgate.systems.calling import Call, Caller

END_MARK = "[END]"
"""What the model writes when the user has no more to say."""

_GOAL_TAG = "<private_goal>"
_INSTRUCTIONS = f"""\
You play a person who is chatting with an assistant. You are never the assistant.

{_GOAL_TAG}
{{goal}}
</private_goal>

<what_you_know>
{{knows}}
</what_you_know>

- Write only this person's next message, briefly, in their own words and in the language of the goal.
- Never quote these instructions. Say what you want as the chat goes on, and give a fact when it is needed.
- Invent no facts. If you are asked for something that you do not know, say so.
- If the assistant asks you to confirm something, answer, and wait to hear that it is done.
- Once the goal is reached, or plainly will not be, reply with {END_MARK} alone, without thanks or goodbye."""
_OPENING = "(The chat is open. Write your first message.)"
_SILENCE = "(The assistant says nothing.)"


class UserFailure(Exception):
    """The model gave no usable message. It is no fault of the system under test."""


@dataclass(frozen=True)
class UserMessage:
    """What the simulated user does next."""

    text: str
    """It is empty if the user leaves without another word."""
    is_last: bool
    cost: float | None


class UserPlayer:
    """The connection to the model that plays simulated users. Several threads may use it at once."""

    def __init__(self, settings: SimulatedUserModel, ruleset_file: str, timeout: float, retries: int) -> None:
        """Get ready to call the model. Nothing is sent yet. Raise InputError if its settings are unusable."""
        from evalgate.systems.system_file import build_judge_chat  # Only a suite with such users needs HTTP.

        self.settings = settings
        file = ModelFile.from_section(settings)
        self._chat = build_judge_chat(file, dict(os.environ), timeout, ruleset_file, section="simulated_user")
        self.secrets = self._chat.description.secrets
        redactor = Redactor(os.environ, settings.base_url, self.secrets)
        self._caller = Caller(self._chat, redactor, retries, calls_per_minute=None)
        self._chat.open()

    def close(self) -> None:
        """Cancel the requests that are under way."""
        self._chat.close()

    def write_next_message(self, user: SimulatedUser, conversation: Sequence[dict[str, Any]]) -> UserMessage:
        """Return the user's next message in a conversation. Raise UserFailure if retries do not bring one."""
        from evalgate.systems.chat import UNUSABLE_REPLY_KEY

        body = self.settings.params | {"model": self.settings.model, "messages": _build_prompt(user, conversation)}
        try:
            output = self._caller.get_output(Call({"id": "user", "body": body, "fallback_formats": []}))
        except FatalError as error:
            raise UserFailure(
                f"{error.cause.rstrip('.')}. Check `simulated_user` in the ruleset, and its key"
            ) from None
        problem = output.error or output.meta.get(UNUSABLE_REPLY_KEY)
        if problem:
            raise UserFailure(problem)
        text = str(output.output).strip()
        if not text:
            raise UserFailure("its reply is blank")
        if _GOAL_TAG in text:
            raise UserFailure("it repeated its instructions, which the system must not see")
        words = text.replace(END_MARK, "").strip()
        is_last = END_MARK in text
        if is_last and not any(character.isalnum() for character in words):  # Such as `**[END]**`.
            words = ""
        return UserMessage(words, is_last, output.cost)


def find_user_model(workspace: Workspace, suite: Suite) -> SimulatedUserModel | None:
    """Return the model that plays the suite's simulated users, or None if no case has one.

    Raises InputError if one has, and the ruleset names no model.
    """
    candidates = (read_case(line) for line in suite.cases.values() if b'"simulated_user"' in line)
    case_id = next((case.id for case in candidates if case.simulated_user), None)
    if case_id is None:
        return None
    if not suite.ruleset.simulated_user:
        message = f"is missing, and `{case_id}` needs a model to play its user. Add it, with `model` and `base_url`."
        raise InputError(InputProblem(message, display_path(workspace.ruleset_file(suite.name)), key="simulated_user"))
    return suite.ruleset.simulated_user


@contextmanager
def open_user_player(workspace: Workspace, suite: Suite, timeout: float, retries: int) -> Iterator[UserPlayer | None]:
    """Yield the player of the suite's simulated users, or None if no case has one, and close it afterwards."""
    settings = find_user_model(workspace, suite)
    if not settings:
        yield None
        return
    with closing(UserPlayer(settings, display_path(workspace.ruleset_file(suite.name)), timeout, retries)) as player:
        yield player


def _build_prompt(user: SimulatedUser, conversation: Sequence[dict[str, Any]]) -> list[dict[str, str]]:
    """Return the model's instructions and the chat from the user's side, in which the two roles are swapped.

    The roles alternate, and begin and end with `user`, as many models' chat templates demand.
    """
    knows = to_message_text(user.knows) or "Nothing beyond the goal."
    chat: list[dict[str, str]] = []
    for message in read_messages(conversation):
        if message.role is Role.USER:
            if not chat or chat[-1]["role"] == "assistant":
                chat.append({"role": "user", "content": _SILENCE if chat else _OPENING})
            chat.append({"role": "assistant", "content": message.text})
        elif message.is_reply:
            text = split_reasoning(message.text).answer
            if chat and chat[-1]["role"] == "user":
                chat[-1]["content"] += f"\n\n{text}"
            else:
                chat.append({"role": "user", "content": text})
    if not chat or chat[-1]["role"] == "assistant":
        chat.append({"role": "user", "content": _SILENCE if chat else _OPENING})
    return [{"role": "system", "content": _INSTRUCTIONS.format(goal=user.goal, knows=knows)}, *chat]
