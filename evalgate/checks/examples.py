"""Runs a check on the examples in its options, for `evalgate validate`.

Under `examples`, a user can give any check outputs that must pass, fail or be unknown. They test the rule itself.
"""

from collections.abc import Iterator
from datetime import date
from typing import Any

from evalgate.checks import catalog
from evalgate.checks.base import Example, as_text, excerpt
from evalgate.checks.engine import Engine
from evalgate.model.case import Case
from evalgate.model.output import RENDERED_CHECK, Output
from evalgate.model.record import ValidationProblem
from evalgate.model.result import Status, TrialResult
from evalgate.model.ruleset import AnswerFormat, AnswerShape, Criterion, Ruleset, Severity
from evalgate.model.source import Registry

_EXAMPLE = "example"
"""The name of the criterion, and the id of the case, that are made up to run an example."""
_WORST_FIRST = (Status.ERROR, Status.FAIL, Status.UNKNOWN, Status.SKIPPED)


def run_examples(
    name: str, options: dict[str, Any], shape: AnswerShape, registry: Registry, day: date, case: Case | None = None
) -> Iterator[ValidationProblem | None]:
    """Run the named check on each of its examples, and yield one item for each.

    The item is None if the example got the status that it should, and otherwise its place in the options and a
    message. `case` is the case that the check belongs to, if it is not a ruleset's.
    """
    criterion = Criterion.model_construct(severity=Severity.MAJOR, checks=({name: options},))
    reads_json = (name.startswith("output.") and name != RENDERED_CHECK) or bool(options.get("field"))
    for expected, examples in catalog.build_check(name, options).examples.by_status().items():
        for index, example in enumerate(examples):
            example_shape = shape if reads_json else _adapt_shape(shape, example)
            ruleset = Ruleset.model_construct(answer=example_shape, criteria={_EXAMPLE: criterion})
            output = Output.model_validate(example.dump_written_keys() | {"case": _EXAMPLE})
            (trial,) = Engine(ruleset, registry, day).check_case(_build_case(example, case), [output]).trials
            status, outcome = _describe_outcome(trial)
            if status is expected:
                yield None
            else:
                shown = excerpt(as_text(example.output), 200)
                message = f"the example “{shown}” should be {expected}, but it {outcome}. Fix the check or the example."
                yield ("examples", expected.lower(), index), message


def _adapt_shape(shape: AnswerShape, example: Example) -> AnswerShape:
    """Return a shape that reads a bare sentence as plain text, even where real answers are JSON.

    Such a sentence is a fair example for a check on words.
    """
    if isinstance(example.output, str) and not example.output.lstrip().startswith("{"):
        return shape.model_copy(update={"format": AnswerFormat.TEXT})
    return shape


def _build_case(example: Example, case: Case | None) -> Case:
    """Return the case for an example: its own keys over those of the check's case, less that case's checks."""
    keys = {"id": _EXAMPLE, "input": ""} | (case.dump_written_keys() if case else {})
    keys.pop("checks", None)
    # An empty input is only the placeholder that validation gave the example.
    example_keys = {key: value for key, value in example.case.items() if (key, value) != ("input", "")}
    return Case.model_validate(keys | example_keys)


def _describe_outcome(trial: TrialResult) -> tuple[Status, str]:
    """Return the worst status that the check gave an example, and a phrase that says what happened."""
    findings = [finding for finding in trial.findings if finding.criterion == _EXAMPLE]
    if not findings:
        return Status.PASS, "passes" if trial.passed else "gives the check nothing to look at"
    worst = min(findings, key=lambda finding: _WORST_FIRST.index(finding.status))
    return worst.status, f"is {worst.status}: {worst.message}"
