"""Collects the replies of one conversation, and makes one `Output` of them.

It keeps two lists of messages. The system is sent back its own messages as it reported them, so that it can pass them
on to its model. The stored transcript also has the calls and passages that the system reported beside its messages.
"""

from collections.abc import Sequence
from typing import Any

from evalgate.model import canonical, limits
from evalgate.model.messages import Call, Message, Role, read_call, read_messages, to_message_text
from evalgate.model.output import FIRST_TOKEN_KEY, Output
from evalgate.model.transcript import pair_with_listed

Messages = list[dict[str, Any]]


class ConversationLog:
    """What has been said in one attempt at a conversation."""

    def __init__(self, recorded: Sequence[dict[str, Any]]) -> None:
        """Begin after the case's recorded messages. They are sent to the system, and not stored again."""
        self.sent: Messages = list(recorded)
        """The whole conversation so far, as the system gets it."""
        self.transcript: Messages = []
        self.turn = 0
        self._replies: list[Output] = []
        self._latencies: list[float] = []
        """The milliseconds that the system took in each turn."""
        self._passages: list[list[dict[str, Any]]] = []
        self._size = 0
        self._failed_calls: set[int] = set()
        """The position, among all calls, of each that only the system's `tool_calls` mark as an error."""

    def begin_turn(self, messages: Messages) -> None:
        """Add the user's input. Of several messages, all but a last one of the user count as recorded."""
        self.turn += 1
        self._latencies.append(0)
        self.sent = [*self.sent, *messages]
        if messages and messages[-1].get("role") == "user":
            self._store(messages[-1:])

    def add_reply(self, reply: Output, keep_state: bool) -> None:
        """Add what the system answered. With `keep_state`, the state that it reported is kept beside its message."""
        if reply.messages and len(reply.messages) > limits.MESSAGES:
            self.transcript += reply.messages  # They are not read, and `find_exceeded_limit` ends the conversation.
            return
        reported = _drop_echo(reply.messages or (), self.sent)
        typed = read_messages(reported)
        texts = [message.text for message in typed if message.is_reply]
        text = to_message_text(reply.output) if "output" in reply.model_fields_set else ""
        is_new_text = bool(text.strip()) and text.strip() not in (known.strip() for known in texts[-1:])
        final: Messages = [{"role": "assistant", "content": text}] if is_new_text or not reported else []
        self.sent = [*self.sent, *reported, *final]

        # A message that the system wrote to itself in the user's role would begin another turn.
        own_prompts = {message.index for message in typed if message.role is Role.USER}
        stored = [item | {"role": "system"} if index in own_prompts else item for index, item in enumerate(reported)]
        if reply.refusal and final:
            final = [{"role": "assistant", "content": None, "refusal": text or reply.refusal}]
        unlisted_calls = _find_unlisted_calls(reply, reported)
        is_call_only = reply.output is None and bool(unlisted_calls)
        if not is_call_only:
            stored += final
        if unlisted_calls:
            position = len(stored) - 1 if stored and stored[-1].get("role") == "assistant" else len(stored)
            stored.insert(position, {"role": "assistant", "content": None, "tool_calls": unlisted_calls})
        if reply.retrieved is not None:
            passages = [passage.dump_written_keys() for passage in reply.retrieved]
            self._passages.append(passages)
            stored[-1] = stored[-1] | {"retrieved": passages}
        if keep_state and reply.state is not None:
            stored[-1] = stored[-1] | {"state": reply.state}
        if reply.rendered is not None:
            stored[-1] = stored[-1] | {"rendered": reply.rendered}
        failed = _find_marked_calls(reply, typed)
        if failed:
            earlier_count = len(_list_calls(read_messages(self.transcript)))
            self._failed_calls.update(earlier_count + position for position in failed)
        self._store(stored)
        self._replies.append(reply)
        self._latencies[-1] += reply.latency_ms or 0

    def find_exceeded_limit(self) -> str | None:
        """Return in words which limit on a conversation's size has been passed, or None."""
        if len(self.transcript) > limits.MESSAGES:
            return f"the conversation is over the limit of {limits.MESSAGES:,} messages"
        if self._size > limits.CONVERSATION_SIZE:
            return f"the conversation is over the limit of {limits.CONVERSATION_SIZE:,} characters"
        return None

    def to_fields(self) -> dict[str, Any]:
        """Return the conversation as the fields of an `Output`. There must have been a reply."""
        last = self._replies[-1]
        costs = [reply.cost for reply in self._replies if reply.cost is not None]
        fields = {
            "messages": self.transcript,
            "output": self._last_answer(),
            "rendered": last.rendered,
            "refusal": last.refusal or None,
            "state": last.state,  # An earlier turn's may be out of date.
            "retrieved": self._merge_passages(),
            "latency_ms": sum(self._latencies),
            "cost": round(sum(costs), 12) if costs else None,
            "meta": self._merge_meta(),
        }
        if any(reply.tool_calls is None for reply in self._replies):
            fields["calls_hidden"] = True
        elif self._failed_calls:
            fields["tool_calls"] = [
                {"name": call.name, "is_error": position in self._failed_calls}
                | ({"arguments": call.arguments} if isinstance(call.arguments, dict) else {})
                for position, call in enumerate(_list_calls(read_messages(self.transcript)))
            ]
        return fields

    def _store(self, messages: Messages) -> None:
        self.transcript += messages
        self._size += len(canonical.to_text(messages))

    def _last_answer(self) -> Any:
        """Return the last turn's answer. If that has no text, an earlier turn's must not stand in for it."""
        last = self._replies[-1]
        if "output" in last.model_fields_set:
            return last.output
        messages = read_messages(self.transcript)
        texts = [message.text for message in messages if message.is_reply and message.turn == messages[-1].turn]
        return texts[-1] if texts else None

    def _merge_passages(self) -> list[dict[str, Any]] | None:
        """Return the passages of the last turn that reported any, in their order, and then the other turns'."""
        if not self._passages:
            return None
        merged = list(self._passages[-1])
        seen = {canonical.to_text(passage) for passage in merged}
        for passages in reversed(self._passages[:-1]):
            unseen = {canonical.to_text(passage): passage for passage in passages}
            merged += [passage for key, passage in unseen.items() if key not in seen]
            seen.update(unseen)
        return merged

    def _merge_meta(self) -> dict[str, Any]:
        """Return the latest value of each key of the replies' `meta`, with tokens added up, and the longest wait."""
        meta: dict[str, Any] = {}
        tokens: dict[str, int] = {}
        for reply in self._replies:
            meta |= reply.meta
            counts = reply.meta.get("tokens")
            for side, count in counts.items() if isinstance(counts, dict) else ():
                if type(count) is int:
                    tokens[side] = tokens.get(side, 0) + count
        waits = [wait for wait in map(Output.find_first_token_ms, self._replies) if wait is not None]
        if waits:
            meta[FIRST_TOKEN_KEY] = max(waits)
        if tokens:
            meta["tokens"] = tokens
        if self.turn > 1:
            meta["turn_latencies_ms"] = self._latencies
        return meta


def _drop_echo(reported: Sequence[dict[str, Any]], sent: Messages) -> Messages:
    """Return the messages that are new in this turn. A system may report those alone, or the whole conversation."""
    question = _find_echoed_question(reported, sent) if reported else None
    return list(reported) if question is None else list(reported[(question.index or 0) + 1 :])


def _find_echoed_question(reported: Sequence[dict[str, Any]], sent: Messages) -> Message | None:
    """Return the reported message that repeats the user's last, as it was sent or inside a prompt of the system's."""
    own = [message for message in read_messages(reported) if message.role is not Role.SYSTEM]
    known = [message for message in read_messages(sent) if message.role is not Role.SYSTEM]
    echoed = [message for message in own if message.role is Role.USER]
    asked = [message for message in known if message.role is Role.USER]
    if not echoed or not asked:
        return None
    earlier = [(message.role, message.text) for message in known if message.turn < asked[-1].turn]
    repeats_earlier = earlier == [(message.role, message.text) for message in own[: len(earlier)]]
    if repeats_earlier and len(own) > len(earlier) and own[len(earlier)].role is Role.USER:
        return own[len(earlier)]
    repeats = [message for message in echoed if message.text.strip() == asked[-1].text.strip()]
    if repeats:
        return repeats[-1]
    return echoed[: len(asked)][-1] if own[0].role is Role.USER else None


def _list_calls(messages: list[Message]) -> list[Call]:
    return [call for message in messages for call in message.calls]


def _find_marked_calls(reply: Output, messages: list[Message]) -> list[int]:
    """Return the positions of the messages' calls that only a reply's `tool_calls` mark as errors."""
    if "tool_calls" not in reply.model_fields_set:
        return []
    pairs = pair_with_listed(_list_calls(messages), reply)
    return [position for position, (call, listed) in enumerate(pairs) if listed.is_error and not call.is_error]


def _find_unlisted_calls(reply: Output, reported: Messages) -> list[dict[str, Any]]:
    """Return the calls that a reply has under `tool_calls`, and not in its messages."""
    if "tool_calls" not in reply.model_fields_set:
        return []
    known = _list_calls(read_messages(reported))
    unlisted = []
    for tool_call in reply.tool_calls or ():
        written = tool_call.dump_written_keys()
        call = read_call(written | {"function": None, "custom": None})
        twins = [other for other in known if other.name == call.name and call.arguments in (None, other.arguments)]
        if twins:
            known.remove(twins[0])
        else:
            unlisted.append({key: value for key, value in written.items() if key not in ("function", "custom")})
    return unlisted
