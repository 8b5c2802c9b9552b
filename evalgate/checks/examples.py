"""Runs a check on the examples that it was given."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from evalgate.checks import catalog
from evalgate.checks.base import Example, excerpt
from evalgate.checks.engine import Engine
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.record import Problem
from evalgate.model.result import Status
from evalgate.model.ruleset import AnswerFormat, AnswerShape, Criterion, Ruleset, Severity
from evalgate.model.source import Registry

_CRITERION = "example"
_WORST_FIRST = (Status.ERROR, Status.FAIL, Status.UNKNOWN, Status.SKIPPED)


def try_examples(
    name: str, options: dict[str, Any], shape: AnswerShape, registry: Registry, day: date, case: Case | None = None
) -> Iterator[Problem | None]:
    """For each example None, or else its place in the options and what the check made of it."""
    examples = catalog.build(name, options).examples
    criterion = Criterion.model_construct(severity=Severity.MAJOR, checks=({name: options},))
    base = {"id": _CRITERION, "input": ""} | (case.written() if case else {})
    base.pop("checks", None)
    for expected, listed in examples.by_status().items():
        for n, example in enumerate(listed):
            ruleset = Ruleset.model_construct(
                answer=_shape(shape, name, options, example), criteria={_CRITERION: criterion}
            )
            line = {key: value for key, value in example.written().items() if key != "case"}
            output = Output.model_validate(line | {"case": _CRITERION})
            keys = {key: value for key, value in example.case.items() if (key, value) != ("input", "")}
            (trial,) = Engine(ruleset, registry, day).result(Case.model_validate(base | keys), [output]).trials
            findings = [finding for finding in trial.findings if finding.criterion == _CRITERION]
            findings.sort(key=lambda finding: _WORST_FIRST.index(finding.status))
            if (findings[0].status if findings else Status.PASS) is expected:
                yield None
                continue
            got = "passes" if trial.passed else "gives the check nothing to look at"
            if findings:
                got = f"is {findings[0].status}: {findings[0].message}"
            shown = example.output if isinstance(example.output, str) else canonical.text(example.output)
            message = f"“{excerpt(shown, 200)}” should be {expected}, and {got}. Mend the check or the example."
            yield ("examples", expected.lower(), n), message


def _shape(shape: AnswerShape, name: str, options: dict[str, Any], example: Example) -> AnswerShape:
    """A bare sentence is a fair example for a check on words, even where real answers are JSON."""
    reads_json = name.startswith("output.") or options.get("field")
    if reads_json or not isinstance(example.output, str) or example.output.lstrip().startswith("{"):
        return shape
    return shape.model_copy(update={"format": AnswerFormat.TEXT})
