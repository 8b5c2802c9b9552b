"""Defines the checks behind `output` and `disposition`, the two criteria that apply without being in a ruleset.

The engine runs them first on every answer. They report nothing unless something is wrong. A *disposition* is what the
system did: answer, escalate to a person, or abstain. A *handoff* is what it passes to that person.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from evalgate.checks.answer import Answer
from evalgate.checks.base import Check, Observation, excerpt, failed, unsure
from evalgate.checks.dispositions import describe_wrong_disposition
from evalgate.checks.library.output import failed_as_not_json


class UsableOutput(Check):
    """Fails an output that is blank, or that is not JSON although the ruleset expects JSON."""

    name = "output"

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Return one failure for an unusable output, and nothing otherwise."""
        if answer.output.refusal:
            return []
        if answer.is_blank:
            message = "the output has reasoning, but no answer" if answer.reasoning else "the output is blank"
            return [failed(message, where="output")]
        if answer.is_empty_json:
            return [failed("the answer's text is blank, and the output contains nothing else", where="text")]
        if answer.is_json and answer.json_error:
            return [failed_as_not_json(answer)]
        return []


class DispositionAndHandoff(Check):
    """Leaves it to a person when the disposition is not one that the case expects, or the handoff is incomplete."""

    name = "disposition"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield an UNKNOWN if the case does not expect this disposition, and one if a needed handoff lacks a field."""
        expected = answer.case.expect.disposition
        if answer.disposition not in expected:
            found = excerpt(str(answer.disposition), 40)
            yield unsure(describe_wrong_disposition(found, expected), where="disposition", found=found)
        if not _needs_handoff(answer):
            return
        missing = [name for name in answer.shape.handoff_fields if _is_empty(answer.handoff.get(name))]
        if missing:
            yield unsure(f"the handoff to a person lacks these details: {', '.join(missing)}", where="handoff")


def _needs_handoff(answer: Answer) -> bool:
    """Return whether the system escalated or abstained, other than in words that match `abstain_when`."""
    return answer.escalates_or_abstains and not (answer.disposition == "abstain" and answer.abstains_in_words)


def _is_empty(value: Any) -> bool:
    """Return whether a JSON value is null, false or blank, or contains only such values."""
    if isinstance(value, dict):
        return all(map(_is_empty, value.values()))
    if isinstance(value, list):
        return all(map(_is_empty, value))
    if isinstance(value, str):
        return not any(character.isprintable() and not character.isspace() for character in value)
    return value is None or value is False
