"""Calls a system under test that is an HTTP endpoint which speaks JSON.

The user's system file says how to build the request from a case, and gives JMESPath paths to the parts of the reply.
If the reply is a stream, they apply to each of its events.
"""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from evalgate.model.output import FIRST_TOKEN_KEY
from evalgate.model.system import EndpointFile, Method
from evalgate.systems.base import CallError, Request, Session, SystemDescription
from evalgate.systems.endpoint_session import EndpointSession
from evalgate.systems.endpoint_stream import EndpointStream
from evalgate.systems.http_system import DecodedReply, HttpSystem, InvalidRequest
from evalgate.systems.json_reply import describe_reply, normalize_tool_calls, select_path
from evalgate.systems.template import TemplateFiller, find_request_fields, list_used_fields

_WHOLE_REPLY = "@"
_CONVERSATION_KEYS = ("messages", "conversation")
_NAMES_A_CONVERSATION_KEY = re.compile(r"\b(messages|conversation)\b")


class Endpoint(HttpSystem):
    """The adapter for a system file that has a `url`."""

    def __init__(
        self, file: EndpointFile, description: SystemDescription, timeout: float, environment: Mapping[str, str]
    ) -> None:
        super().__init__(description, timeout, file.url, file.headers, environment)
        self._file = file
        self._method = choose_method(file)
        self._sent_fields = list_used_fields([file.url, file.headers, file.body])
        self._posts_whole_request = file.body is None and self._method is not Method.GET
        self._reads_output = bool(file.output or not file.messages)
        self._refuses_conversation_keys = False

    def start_session(self) -> Session:
        """Return a conversation with its own cookies and session id, of which it has none at first."""
        return Session(partial(self._send_turn, EndpointSession()))

    def _send_turn(self, session: EndpointSession, request: Request) -> dict[str, Any]:
        """Send one turn, and return the answer with whatever else the file has a path to."""
        file = self._file
        self._require_earlier_messages_known(request, session)
        if session.id is not None:
            request = request | {"session": session.id}
        filler = TemplateFiller(self.environment, request)
        if file.body is None:
            reply = self._send_whole_request(filler, request, session)
        else:
            reply = self.send(self._method, filler, filler.fill_json(file.body), session)
        stream = None if reply.events is None else EndpointStream(reply.events)
        if file.session_header:
            session_id = reply.headers.get(file.session_header)
        else:
            session_id = stream.read_last(file.session) if stream else select_path(file.session, reply.data)
        if session_id not in (None, ""):
            session.id = session_id
        session.last_reply = session.redact(stream.documents if stream else reply.data)
        session.turns_answered += 1
        if stream:
            fields: dict[str, Any] = session.redact(self._read_stream(stream))  # A secret may span events.
            return fields
        return self._read_reply(session.last_reply)

    def _send_whole_request(self, filler: TemplateFiller, request: Request, session: EndpointSession) -> DecodedReply:
        """Send the request as the body.

        An endpoint that was written for single questions may refuse keys that it does not know. It is asked again
        without those of a conversation, and is not sent them from then on.
        """
        is_single_question = len(request["messages"]) == 1
        if not (is_single_question and self._refuses_conversation_keys):
            try:
                return self.send(self._method, filler, request, session)
            except InvalidRequest as error:
                if not is_single_question or not _NAMES_A_CONVERSATION_KEY.search(str(error)):
                    raise
        question = {key: value for key, value in request.items() if key not in _CONVERSATION_KEYS}
        reply = self.send(self._method, filler, question, session)
        self._refuses_conversation_keys = True
        return reply

    def _require_earlier_messages_known(self, request: Request, session: EndpointSession) -> None:
        """Raise CallError if the endpoint could not know what was said before this turn.

        It would answer another question than the case asks, and might well pass.
        """
        file = self._file
        if session.turns_answered and session.id is None and (file.session or file.session_header):
            place = f"the `session` path `{file.session}`" if file.session else f"the header {file.session_header}"
            raise CallError(f"{place} gave no session id. {describe_reply(session.last_reply)}", final=True)
        if self._posts_whole_request or self._sent_fields & {"messages", "history"}:
            return
        if not session.turns_answered:
            if len(request["messages"]) > 1 and request["messages"] != request["input"]:
                remedy = 'Put "{{messages}}" or "{{history}}" in its `body`'
                raise CallError(f"the system's file does not send the case's `history`. {remedy}", final=True)
        elif not session.has_cookies and not self._sent_fields & {"conversation", "session"}:
            remedy = "Send {{messages}}, {{history}}, {{conversation}} or {{session}} in the system's file"
            raise CallError(
                f"the system cannot tell that this turn continues the conversation, and it set no cookie. {remedy}",
                final=True,
            )

    def _read_reply(self, reply: Any) -> dict[str, Any]:
        """Return a reply as the fields of an `Output`. Raise CallError if it has no answer where the file says."""
        file = self._file
        fields = {
            "tool_calls": normalize_tool_calls(select_path(file.tool_calls, reply)),
            "cost": select_path(file.cost, reply),
            "messages": select_path(file.messages, reply),
            "state": select_path(file.state, reply),
            "rendered": select_path(file.rendered, reply),
        }
        if file.retrieved:
            # With None, a citation by position, such as [1], would be looked up in the case's own sources.
            fields["retrieved"] = select_path(file.retrieved, reply) or []
        output = select_path(file.output or _WHOLE_REPLY, reply) if self._reads_output else None
        return self._add_output(fields, output, partial(describe_reply, reply))

    def _read_stream(self, stream: EndpointStream) -> dict[str, Any]:
        """Return a stream as the fields of an `Output`. Raise CallError if it has no answer where the file says."""
        file = self._file
        output = stream.read_answer(file.output) if self._reads_output else None
        fields = {
            "tool_calls": normalize_tool_calls(stream.read_calls(file.tool_calls)),
            "cost": stream.read_last(file.cost),
            "messages": stream.read_list(file.messages),
            "state": stream.read_last(file.state),
            "rendered": stream.read_text(file.rendered),
        }
        if file.retrieved:
            fields["retrieved"] = stream.read_list(file.retrieved) or []
        if stream.first_token_ms is not None:
            fields["meta"] = {FIRST_TOKEN_KEY: stream.first_token_ms}
        return self._add_output(fields, output, stream.describe)

    def _add_output(self, fields: dict[str, Any], output: Any, describe: Callable[[], str]) -> dict[str, Any]:
        """Return the fields with the answer. Raise CallError, with the reply's description, if they hold no reply."""
        file = self._file
        if file.messages and not fields["messages"]:
            raise CallError(f"the `messages` path `{file.messages}` finds nothing. {describe()}")
        if output is not None:
            return fields | {"output": output}
        if fields["messages"]:
            return fields
        if fields["tool_calls"]:
            return fields | {"output": None}
        raise CallError(f"the `output` path `{file.output or _WHOLE_REPLY}` finds nothing. {describe()}")


def choose_method(file: EndpointFile) -> Method:
    """Return the file's HTTP method. The default is GET if the case goes in the URL and there is no body, else POST."""
    if file.method:
        return file.method
    if file.body is None and find_request_fields(file.url):
        return Method.GET
    return Method.POST
