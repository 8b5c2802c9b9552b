"""A model behind an OpenAI-compatible endpoint. Servers differ in what they take, so no default is sent."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from evalgate.model.system import ModelFile
from evalgate.systems.base import CallError, Description, SpoiltReply
from evalgate.systems.remote import Remote, dig, outline, tool_calls
from evalgate.systems.template import Filler

_ROUTE = "/chat/completions"
_FENCED = re.compile(r"```(?:json)?[ \t]*\r?\n(.*)\n```", re.DOTALL | re.IGNORECASE)
_AT_LEAST_A_TOKEN = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{1,3}|[^\W\u3040-\u9fff\uac00-\ud7af]+")
_SHORTEST_CONTEXT = 1000


class Chat(Remote):
    def __init__(self, file: ModelFile, told: Description, timeout: float, variables: Mapping[str, str]) -> None:
        key = {"Authorization": f"Bearer ${{{file.api_key_env}}}"} if file.api_key_env else {}
        super().__init__(told, timeout, file.base_url, key | file.headers, variables)
        self._file = file

    def address(self, url: str) -> str:
        parts = urlsplit(url)
        return parts._replace(path=parts.path.rstrip("/").removesuffix(_ROUTE) + _ROUTE).geturl()

    def call(self, request: dict[str, Any]) -> dict[str, Any]:
        file, filler = self._file, Filler(self.variables, request)
        texts = {role: filler.text(text) for role, text in (("system", file.system), ("user", file.prompt)) if text}
        messages = [{"role": role, "content": text} for role, text in texts.items()]
        return self.complete(
            filler, filler.value(file.params) | {"model": filler.text(file.model), "messages": messages}
        )

    def complete(self, filler: Filler, body: dict[str, Any]) -> dict[str, Any]:
        data = self.exchange("POST", filler, body)
        if not isinstance(message := dig(data, "choices", 0, "message"), dict):
            raise CallError(f"there is no chat completion. Check `base_url`, which often ends in /v1. {outline(data)}")
        if refusal := message.get("refusal"):
            raise SpoiltReply(f"the model refused: {refusal}")
        counts = {"input": dig(data, "usage", "prompt_tokens"), "output": dig(data, "usage", "completion_tokens")}
        tokens = {side: count for side, count in counts.items() if type(count) is int and 0 <= count < 1 << 53}
        _require_whole_prompt(" ".join(sent["content"] for sent in body["messages"]), tokens.get("input"))
        text = without_reasoning(_content(message.get("content")))
        # Some servers ignore a request for JSON. Unasked, a fence is part of the answer, and stays.
        if str(dig(body, "response_format", "type")).startswith("json") and (fenced := _FENCED.fullmatch(text.strip())):
            text = fenced[1]
        meta = {key: value for key, value in (("model", data.get("model")), ("tokens", tokens)) if value}
        calls = tool_calls(message.get("tool_calls"))
        return {"output": text, "tool_calls": calls, "cost": self._cost(data, tokens), "meta": meta or None}

    def _cost(self, data: Any, tokens: dict[str, int]) -> float | None:
        if (price := self._file.price) and len(tokens) == 2:
            return round((tokens["input"] * price.input + tokens["output"] * price.output) / 1e6, 12)
        stated = dig(data, "usage", "cost")
        return stated if isinstance(stated, int | float) else None


class JudgeChat(Chat):
    """Sends a request's `body` as it is. A spoilt reply is an answer here: asking again would pick the luckier one."""

    def call(self, request: dict[str, Any]) -> dict[str, Any]:
        try:
            return self.complete(Filler(self.variables), request["body"]) | {"tool_calls": None}
        except SpoiltReply as error:
            return {"output": "", "meta": {"spoilt": str(error)}}


def without_reasoning(text: str) -> str:
    """Some chat templates put the opening tag in the prompt, so that the reply has only the closing one."""
    *thoughts, answer = text.split("</think>")
    if answer.lstrip().startswith("<think>"):
        raise SpoiltReply("the reply was cut off in its reasoning. Raise the length limit")
    said = [part.partition("<think>")[0] for n, part in enumerate(thoughts) if n or "<think>" in part]
    return "".join([*said, answer]).lstrip() if thoughts else text


def _content(content: Any) -> str:
    if isinstance(content, list):
        return "".join(str(dig(part, "text") or "") for part in content if dig(part, "type") == "text")
    if content is not None and not isinstance(content, str):
        raise CallError("the message's `content` is not text")
    return content or ""


def _require_whole_prompt(prompt: str, counted: int | None) -> None:
    """Ollama drops the start of a prompt that is over its context, and only its count of tokens shows that."""
    words = len(_AT_LEAST_A_TOKEN.findall(prompt))
    if counted and words > _SHORTEST_CONTEXT and counted < 0.9 * words:
        raise CallError(
            f"the server read {counted} tokens of a prompt of {words} words, so it dropped a part. "
            "Raise its context length, in Ollama with OLLAMA_CONTEXT_LENGTH",
            final=True,
        )
