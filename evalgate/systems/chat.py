"""Calls a model, as the system under test, as a judge or as a simulated user.

All use `Chat.complete`, and differ only in where the request's body comes from. That body is in the form of OpenAI's
chat completions, and `apis/` translates it for the API that the server speaks. Servers differ in the parameters that
they accept, so this module adds none of its own. A judge is a model that grades the system's answers.
"""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from evalgate.model.model_settings import Api
from evalgate.model.output import FIRST_TOKEN_KEY
from evalgate.model.reasoning import split_reasoning
from evalgate.model.system import ModelFile
from evalgate.systems.apis.anthropic_messages import AnthropicMessages
from evalgate.systems.apis.base import VENDOR_CALLS_KEY, ModelApi
from evalgate.systems.apis.chat_completions import ChatCompletions
from evalgate.systems.apis.openai_responses import OpenAiResponses
from evalgate.systems.apis.streams import UNFINISHED_STREAM, has_answer_token, join_model_events
from evalgate.systems.base import CallError, Refusal, Request, SystemDescription, UnusableReply
from evalgate.systems.canned_tools import answer_calls, declare_tools
from evalgate.systems.chat_messages import build_messages, read_text
from evalgate.systems.finishing import CUT_AT_LIMIT, require_whole_reply
from evalgate.systems.http_system import HttpSystem
from evalgate.systems.json_reply import describe_reply, get_nested, normalize_tool_calls
from evalgate.systems.server_errors import RESPONSE_FORMAT, UnsupportedParameter
from evalgate.systems.stream_events import Event, require_within_limit
from evalgate.systems.template import TemplateFiller, list_used_fields

UNUSABLE_REPLY_KEY = "spoilt"
"""The key in the `meta` of a judge's output that says why its reply cannot be used. Cached replies store it."""

_APIS: dict[Api, ModelApi] = {
    Api.CHAT: ChatCompletions(),
    Api.ANTHROPIC: AnthropicMessages(),
    Api.RESPONSES: OpenAiResponses(),
}
_CODE_FENCE = re.compile(r"```(?:json)?[ \t]*\r?\n(.*)\n```", re.DOTALL | re.IGNORECASE)
"""A Markdown code block whose backticks are on lines of their own. The group is its content."""
_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{1,3}|[^\W\u3040-\u9fff\uac00-\ud7af]+")
"""A piece of text that takes at least one token: a word, or up to three Chinese, Japanese or Korean characters."""
_SHORTEST_CONTEXT = 1000
"""A prompt with no more words than this is taken to fit in any model's context."""
_MIN_TOKENS_PER_WORD = 0.9
_MAX_TOKEN_COUNT = 2**53 - 1
"""The largest whole number that every JSON reader holds exactly."""


class Chat(HttpSystem):
    """The adapter for a system file that has a `model` and a `base_url`."""

    def __init__(
        self, file: ModelFile, description: SystemDescription, timeout: float, environment: Mapping[str, str]
    ) -> None:
        self._api = _APIS[file.api]
        api_headers = self._api.build_headers("${" + file.api_key_env + "}" if file.api_key_env else None)
        overridden = {name.lower() for name in file.headers}
        headers = {name: value for name, value in api_headers.items() if name.lower() not in overridden}
        super().__init__(description, timeout, file.base_url, headers | file.headers, environment)
        self._file = file
        # A gateway that is given the conversation's id may keep a session under it.
        self.may_keep_sessions = "conversation" in list_used_fields(file.model_dump(mode="json", exclude={"tools"}))
        self.max_rounds = file.max_rounds if file.tools else 0

    def complete_url(self, url: str) -> str:
        """Add the API's route to the URL's path, unless it is there already."""
        parts = urlsplit(url)
        return parts._replace(path=self._api.complete_path(parts.path.rstrip("/"))).geturl()

    def call(self, request: Request) -> dict[str, Any]:
        """Send the conversation with the file's system message and prompt, and return the model's next reply.

        If the reply calls canned tools, its `messages` end with their results, for the caller to send back.
        """
        file = self._file
        filler = TemplateFiller(self.environment, request)
        messages = build_messages(file, filler, self._api.attachment_types)
        body = filler.fill_json(file.params) | {"model": filler.fill_text(file.model), "messages": messages}
        if file.tools:
            body["tools"] = declare_tools(file.tools)
        fields, message = self.complete(filler, body)
        vendor_calls = message.pop(VENDOR_CALLS_KEY, [])
        if body.get("tools") and not fields["tool_calls"]:
            fields["tool_calls"] = []
        if fields["tool_calls"] and not fields["output"].strip():
            fields["output"] = None  # A reply that is only a call is not blank.
        if file.tools and fields["tool_calls"]:
            fields["messages"] = answer_calls(file.tools, message | {"content": fields["output"]})
            del fields["tool_calls"]  # They are read from the messages.
        if vendor_calls:
            fields["tool_calls"] = [*vendor_calls, *(fields.get("tool_calls") or ())]
        return fields

    def complete(self, filler: TemplateFiller, body: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """Request one chat completion. Return its text, calls, cost and tokens as `Output` fields, and its message.

        Raises CallError if the reply is not a completion, and UnusableReply if it is no whole answer.
        """
        request = self._api.write_request(body)
        try:
            received = self.send("POST", filler, request)
            reply = received.data if received.events is None else _join_stream(received.events)
            message = self._read_message(reply)
        except Refusal as refusal:
            refusal.fields["tool_calls"] = [] if body.get("tools") else None
            refusal.fields["cost"] = self._find_cost(refusal.reply, self._read_token_counts(refusal.reply))
            raise
        tokens = self._read_token_counts(reply)
        _require_below_output_limit(request.get("max_output_tokens"), tokens.get("output"))
        prompt = " ".join(read_text(sent.get("content")) for sent in body["messages"])
        _require_whole_prompt_read(prompt, tokens.get("input"))

        if not isinstance(message.get("content"), str | list | None):
            raise CallError("the message's `content` is not text")
        text = _remove_reasoning(require_within_limit(read_text(message.get("content"))))
        # Some servers ignore a request for JSON. If JSON was not asked for, a code fence is part of the answer.
        if _asks_for_json(body):
            fence = _CODE_FENCE.fullmatch(text.strip())
            if fence:
                text = fence[1]
        meta = {}
        if reply.get("model"):
            meta["model"] = reply["model"]
        if tokens:
            meta["tokens"] = tokens
        first_token = next((event for event in received.events or () if has_answer_token(event.data)), None)
        if first_token:
            meta[FIRST_TOKEN_KEY] = first_token.arrived_ms
        fields = {
            "output": text,
            "tool_calls": normalize_tool_calls(message.get("tool_calls")),
            "cost": self._find_cost(reply, tokens),
            "meta": meta or None,
        }
        return fields, message

    def _read_message(self, reply: Any) -> dict[str, Any]:
        """Return the reply's message in the chat form. Raise CallError if it has none, or if that is not whole."""
        try:
            choice = self._api.read_choice(reply)
        except ValueError:
            raise CallError("the message has a tool call without a name") from None
        message = get_nested(choice, "message")
        if not isinstance(message, dict):
            remedy = "Check `base_url`, which often ends in /v1, and `api`"
            raise CallError(f"there is no {self._api.reply_name}. {remedy}. {describe_reply(reply)}")
        # A gateway may leave out the key by which `send` recognises the vendor's form.
        require_whole_reply(reply | {"choices": [choice]})
        return message

    def _read_token_counts(self, reply: Any) -> dict[str, int]:
        """Return the `input` and `output` tokens that the server counted. A missing or absurd count is left out."""
        counts = self._api.count_tokens(get_nested(reply, "usage"))
        return {side: count for side, count in counts.items() if type(count) is int and 0 <= count <= _MAX_TOKEN_COUNT}

    def _find_cost(self, reply: Any, tokens: dict[str, int]) -> float | None:
        """Return the cost at the file's price, or else the cost that the server states, or else None."""
        price = self._file.price
        if price and "input" in tokens and "output" in tokens:
            return round(price.cost_of(tokens["input"], tokens["output"]), 12)
        stated_cost = get_nested(reply, "usage", "cost")
        return stated_cost if isinstance(stated_cost, int | float) else None


class JudgeChat(Chat):
    """The adapter for a judge or a simulated user. A request is an `id`, a `body` and its `fallback_formats`."""

    _refused_formats = 0
    """How many of the formats, from the body's own on, the server has refused. They are not sent again."""

    def call(self, request: Request) -> dict[str, Any]:
        """Send the request's `body`, and return the model's reply.

        A reply that is cut off or a refusal is returned as an empty answer, with the reason in its `meta`. It is then
        cached like any other, since asking again would pick the luckier of two replies.
        """
        try:
            return self._complete_in_any_format(request["body"], request["fallback_formats"]) | {"tool_calls": None}
        except UnusableReply as error:
            return {"output": "", "meta": {UNUSABLE_REPLY_KEY: str(error)}}

    def _complete_in_any_format(self, body: dict[str, Any], fallback_formats: list[Any]) -> dict[str, Any]:
        """Request a completion, and move on to the next `response_format` whenever the server refuses one."""
        formats = [body.get(RESPONSE_FORMAT), *fallback_formats]
        while True:
            position = self._refused_formats
            attempt = body | {RESPONSE_FORMAT: formats[position]}
            if formats[position] is None:
                del attempt[RESPONSE_FORMAT]
            try:
                return self.complete(TemplateFiller(self.environment), attempt)[0]
            except UnsupportedParameter as error:
                if error.parameter != RESPONSE_FORMAT or position == len(fallback_formats):
                    raise
                self._refused_formats = max(self._refused_formats, position + 1)


def _join_stream(events: list[Event]) -> Any:
    """Return the reply that a model's stream makes up. Raise CallError if a piece of it is damaged or missing."""
    objects = []
    for event in events:
        if isinstance(event.data, dict):
            objects.append(event.data)
        elif str(event.data).lstrip().startswith("{"):
            raise CallError("the stream has an event that is not valid JSON")
    if not objects:
        raise CallError(f"{UNFINISHED_STREAM}: it has no events")
    return join_model_events(objects) or objects[-1]


def _asks_for_json(body: dict[str, Any]) -> bool:
    """Return whether a request asks for JSON, in the words of any API."""
    formats = (
        body.get(RESPONSE_FORMAT),
        get_nested(body, "text", "format"),
        get_nested(body, "output_config", "format"),
    )
    return any(str(get_nested(reply_format, "type")).startswith("json") for reply_format in formats)


def _remove_reasoning(text: str) -> str:
    """Return a reply without its blocks of reasoning. Raise UnusableReply if it was cut off inside one."""
    split = split_reasoning(text)
    if split.is_cut_off:
        raise UnusableReply("the reply was cut off in its reasoning. Raise the length limit")
    return split.answer


def _require_below_output_limit(limit: Any, tokens_written: int | None) -> None:
    """Raise UnusableReply if a reply used all of `max_output_tokens`, which llama.cpp still calls completed."""
    if tokens_written and type(limit) is int and 0 < limit <= tokens_written:
        raise UnusableReply(CUT_AT_LIMIT)


def _require_whole_prompt_read(prompt: str, tokens_read: int | None) -> None:
    """Raise CallError if the server counted too few tokens to have read the whole prompt.

    Ollama drops the start of a prompt that is longer than its context, and only its count of tokens shows that.
    """
    words = len(_WORD.findall(prompt))
    if tokens_read and words > _SHORTEST_CONTEXT and tokens_read < _MIN_TOKENS_PER_WORD * words:
        raise CallError(
            f"the server read {tokens_read} tokens of a prompt of {words} words, so it dropped a part. "
            "Raise its context length, in Ollama with OLLAMA_CONTEXT_LENGTH",
            final=True,
        )
