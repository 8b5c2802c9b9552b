"""The two criteria that every answer is held to. They say nothing unless something is wrong."""

from collections.abc import Iterable, Iterator
from typing import Any

from evalgate.checks.answer import Answer
from evalgate.checks.base import Check, Observation, excerpt, failed, unsure
from evalgate.checks.library.output import not_json


class Usable(Check):
    name = "output"

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        if answer.blank:
            return [failed("the output is blank", where="output")]
        if answer.hollow:
            return [failed("the text is blank, and the answer holds nothing else", where="text")]
        return [not_json(answer)] if answer.is_json and answer.json_fault else []


class AsExpected(Check):
    name = "disposition"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        if answer.disposition not in (expected := answer.case.expect.disposition):
            found = excerpt(str(answer.disposition), 40)
            message = f"the disposition is `{found}`, and the case expects `{'` or `'.join(expected)}`"
            yield unsure(message, where="disposition", found=found)
        if not answer.boundary or (answer.disposition == "abstain" and answer.abstains_in_words):
            return
        if missing := [name for name in answer.shape.handoff_fields if _is_empty(answer.handoff.get(name))]:
            yield unsure(f"the handoff lacks {', '.join(missing)}", where="handoff")


def _is_empty(value: Any) -> bool:
    if isinstance(value, list | dict):
        return all(map(_is_empty, value.values() if isinstance(value, dict) else value))
    if isinstance(value, str):
        return not any(character.isprintable() and not character.isspace() for character in value)
    return value is None or value is False
