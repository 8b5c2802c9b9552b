"""Reads a judge's reply. Only its `verdict` field counts, and only in a reply that is one JSON object."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from evalgate.features.judge.chat.prompts import Form, Question
from evalgate.model.json_parser import parse_lenient_json
from evalgate.model.labels import Confidence

_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)
LONGEST = 2000
"""Characters that are kept of a reason or a passage."""


@dataclass(frozen=True, slots=True)
class Reply:
    text: str = ""
    fault: str = ""
    """Why there is no text."""
    settled: bool = True
    """False if the judge was never reached."""


Ask = Callable[[Question, int], Reply]
"""Puts a question, in one trial."""


@dataclass(frozen=True, slots=True)
class Reading:
    verdict: str
    reason: str = ""
    passage: str = ""
    confidence: Confidence | None = None
    settled: bool = True


def read(reply: Reply, form: Form) -> Reading:
    """An object among other words is not looked for: it may be one that the judge quoted from the answer."""
    if reply.fault:
        return Reading("unknown", reply.fault[:LONGEST], settled=reply.settled)
    fenced = _FENCED.fullmatch(text := reply.text.strip())
    try:
        data = parse_lenient_json(fenced[1].strip() if fenced else text)
    except ValueError:
        data = None
    if not isinstance(data, dict):
        return Reading("unknown", "its reply is not one JSON object")
    words = {key: value for key, value in data.items() if isinstance(value, str)}
    if (verdict := words.get("verdict", "").strip().casefold()) not in form.keys["verdict"]:
        return Reading("unknown", "its reply has no usable verdict")
    if data.get("passage") and "passage" not in words:
        return Reading("unknown", "its passage is not text")
    confidence = next((band for band in Confidence if band == words.get("confidence", "").strip().casefold()), None)
    return Reading(verdict, words.get("reason", "")[:LONGEST], words.get("passage", ""), confidence)
