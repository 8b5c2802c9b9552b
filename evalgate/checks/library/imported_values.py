"""Defines `imported.contains_json` and `imported.distance`, which stand for two of promptfoo's assertions.

Both read the whole output as it is. Each check's docstring is shown to users, and says when it fails.
`select_part` does the work of `imported.select`.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NoReturn

from pydantic import Field

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt, failed, normalize_unicode, unsure
from evalgate.checks.library import output
from evalgate.model.values import Count, Json, Text

PARSE_STEP = "JSON.parse()"
"""The step of `imported.select` that reads a text as JSON."""
TEXT_STEPS: dict[str, Callable[[str], str]] = {
    "trim()": str.strip,
    "toLowerCase()": str.lower,
    "toUpperCase()": str.upper,
}
"""The steps of `imported.select` that change a text."""

_OBJECT_START = re.compile(r'\{\s*["}]')
_MAX_BROKEN_OBJECTS = 200
"""Each attempt to parse may read the rest of the output, so only this many may come to nothing."""
_MAX_COMPARISONS = 5_000_000
"""The most pairs of characters that are compared for one edit distance."""


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


class ContainsJson(output.MatchesSchema):
    """There is no JSON object anywhere in the output, or none that fits the `schema`."""

    name = "imported.contains_json"

    definition: Json = Field(True, alias="schema")
    """The JSON Schema that one of the outermost objects must fit. Default: any object will do."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Pass at the first object that fits."""
        problem = "the output contains no JSON object"
        position = 0
        broken_count = 0
        while start := _OBJECT_START.search(answer.raw, position):
            try:
                value, position = _DECODER.raw_decode(answer.raw, start.start())
            except (ValueError, RecursionError):
                position = start.start() + 1
                broken_count += 1
                if broken_count > _MAX_BROKEN_OBJECTS:
                    yield unsure("the output has too much broken JSON to search", where="output")
                    return
                continue
            error = next(self.validator.iter_errors(value), None)
            if error is None:
                yield PASSED
                return
            problem = f"no JSON object in the output fits the schema: {excerpt(error.message, 200)}"
        yield failed(problem, where="output", found=excerpt(answer.raw))


class EditDistance(Check):
    """The output is more than `max` edits away from `value`. An edit adds, removes or replaces one character."""

    name = "imported.distance"

    value: Text
    """The text to compare with."""
    max: Count
    """The greatest Levenshtein distance that passes."""

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Compare the distance with the limit."""
        found = normalize_unicode(answer.raw)
        expected = normalize_unicode(self.value)
        if abs(len(found) - len(expected)) <= self.max:
            if len(found) * min(len(expected), 2 * self.max + 1) > _MAX_COMPARISONS:
                return [unsure("the texts are too long to compare", where="output")]
            if is_within_distance(found, expected, self.max):
                return [PASSED]
        message = f"the answer differs from “{excerpt(expected)}” by more than the allowed edit distance of {self.max}"
        return [failed(message, where="output", found=excerpt(found))]


def is_within_distance(first: str, second: str, limit: int) -> bool:
    """Return whether the Levenshtein distance is at most `limit`. Only cells that near the diagonal are computed."""
    too_far = limit + 1
    previous = {column: column for column in range(min(len(second), limit) + 1)}
    for row, character in enumerate(first, 1):
        current = {0: row}
        for column in range(max(1, row - limit), min(len(second), row + limit) + 1):
            replaced = previous.get(column - 1, too_far) + (character != second[column - 1])
            current[column] = min(replaced, previous.get(column, too_far) + 1, current.get(column - 1, too_far) + 1)
        previous = current
    return previous.get(len(second), too_far) <= limit


def select_part(answer: Answer, steps: Sequence[str | int]) -> str:
    """Return the part of an output that the steps of `imported.select` lead to, as text.

    Raises ValueError if there is no such part. An output that only calls tools is read as OpenAI writes those calls.
    """
    value: Any = answer.raw
    if not answer.output.output and answer.transcript.calls:
        value = [
            {"type": "function", "function": {"name": call.name, "arguments": _to_text(call.arguments)}}
            for call in answer.transcript.calls
        ]
    for step in steps:
        if isinstance(step, str) and step in TEXT_STEPS:
            if not isinstance(value, str):
                raise ValueError(f"`{step}` needs text")
            value = TEXT_STEPS[step](value)
            continue
        if isinstance(value, str):
            try:
                value = _DECODER.decode(value)
            except (ValueError, RecursionError):
                raise ValueError(f"“{excerpt(value, 60)}” is not JSON") from None
        if step != PARSE_STEP:
            value = _step_into(value, step)
    return _to_text(value)


def _step_into(value: Any, step: str | int) -> Any:
    is_key = isinstance(value, dict) and step in value
    is_index = isinstance(value, list) and isinstance(step, int) and 0 <= step < len(value)
    if not (is_key or is_index) or value[step] is None:
        raise ValueError(f"there is no `{step}`")
    return value[step]


def _to_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
