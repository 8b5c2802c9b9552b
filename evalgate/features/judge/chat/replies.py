"""Parses a chat judge's reply into a verdict, a reason, a quoted passage and a confidence.

A chat judge is a chat model that is asked to grade an answer. Only the `verdict` field counts, and only in a reply that
is exactly one JSON object. An object among other words is not looked for, since it may be one that the judge quoted
from the answer that it is judging.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from evalgate.features.judge.chat.prompts import PromptTemplate, Question
from evalgate.model.json_parser import parse_lenient_json
from evalgate.model.labels import Confidence

MAX_STORED_LENGTH = 2000
"""How many characters of a reason or a passage are kept."""

_CODE_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Reply:
    """The raw text that the judge sent back for one question, or the reason why there is none."""

    text: str = ""
    error: str = ""
    answered: bool = True
    """False if the call failed or was not made, so that the question can be asked again."""


AskJudge = Callable[[Question, int], Reply]
"""Sends a question to the judge. The number is the trial: which repetition of the question this is, from 1."""


@dataclass(frozen=True, slots=True)
class ParsedReply:
    """The fields of a judge's reply."""

    verdict: str
    """One of the verdicts that the prompt offered. Every prompt offers `unknown`."""
    reason: str = ""
    passage: str = ""
    """The words that the judge quoted as its evidence. They have not been checked against the sources yet."""
    confidence: Confidence | None = None
    answered: bool = True
    """False if the call failed or was not made."""


def ask_in_trials(ask: AskJudge, question: Question, trials: int) -> list[ParsedReply]:
    """Ask the same question `trials` times, and return the parsed replies."""
    return [parse_reply(ask(question, trial), question.template) for trial in range(1, trials + 1)]


def parse_reply(reply: Reply, template: PromptTemplate) -> ParsedReply:
    """Return the fields of a reply. One that is missing or malformed has the verdict `unknown`, and says why."""
    if reply.error:
        return ParsedReply("unknown", reply.error[:MAX_STORED_LENGTH], answered=reply.answered)
    fields = _parse_json_object(reply.text)
    if fields is None:
        return ParsedReply("unknown", "its reply is not one JSON object")
    text_fields = {key: value for key, value in fields.items() if isinstance(value, str)}
    verdict = text_fields.get("verdict", "").strip().casefold()
    if verdict not in template.reply_fields["verdict"]:
        return ParsedReply("unknown", "its reply has no usable verdict")
    if fields.get("passage") and "passage" not in text_fields:
        return ParsedReply("unknown", "its passage is not text")
    stated_confidence = text_fields.get("confidence", "").strip().casefold()
    return ParsedReply(
        verdict,
        reason=text_fields.get("reason", "")[:MAX_STORED_LENGTH],
        passage=text_fields.get("passage", ""),
        confidence=next((level for level in Confidence if level == stated_confidence), None),
    )


def _parse_json_object(text: str) -> dict[str, Any] | None:
    """Return the JSON object that makes up the whole text, in a Markdown code block or not. Return None otherwise."""
    text = text.strip()
    fence = _CODE_FENCE.fullmatch(text)
    if fence:
        text = fence[1].strip()
    try:
        value = parse_lenient_json(text)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None
