"""Defines the `imported.*` checks, which `evalgate import` writes for the assertions of tools such as promptfoo.

`imported.not` negates other checks, `imported.select` runs them on a part of the output, `imported.score` takes a
weighted mean of them, and `imported.unknown` stands for an assertion that has no equivalent here. Each check's
docstring is shown to users, and says when it fails.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any

from pydantic import Field, PlainSerializer, PlainValidator, StrictInt, TypeAdapter

from evalgate.checks import catalog
from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt, failed, skipped, unsure
from evalgate.checks.claims import WrongShapeError
from evalgate.checks.library import conduct, imported_values, output, text, tool_schema, tool_use
from evalgate.model import canonical
from evalgate.model.errors import suggest_known_word
from evalgate.model.record import Record
from evalgate.model.result import Status
from evalgate.model.rule import Rule
from evalgate.model.values import Amount, Name, OneOrMany, Text

_NESTABLE: tuple[type[Check], ...] = (
    text.Contains,
    text.Equals,
    text.Regex,
    output.IsJson,
    output.MatchesSchema,
    imported_values.ContainsJson,
    imported_values.EditDistance,
    conduct.Latency,
    conduct.Cost,
    conduct.AllowedTools,
    tool_schema.ToolSchema,
    tool_use.ToolUsed,
    tool_use.ToolSequence,
    tool_use.ToolF1,
)
"""The checks that may be nested in one of this module's, besides this module's own."""
_REVISION = 1 + sum(check.revision - 1 for check in _NESTABLE)
"""A run records the revisions of its outermost checks only, so this rises with that of any check that can be nested."""
_RULE_ADAPTER: TypeAdapter[dict[str, dict[str, Any]]] = TypeAdapter(Rule)


def _build_nested_check(value: Any) -> Check:
    """Build a check from a rule that is written in the options of another."""
    [(name, options)] = _RULE_ADAPTER.validate_python(value, context=catalog.validate_options).items()
    allowed = [check.name for check in _NESTABLE] + [NotImported.name, Not.name, Select.name, Score.name]
    if name not in allowed:
        raise ValueError(f"`{name}` cannot stand inside another check. {suggest_known_word(name, allowed)}")
    return catalog.build_check(name, options)


_NestedCheck = Annotated[
    Check,
    PlainValidator(_build_nested_check, json_schema_input_type=dict[str, Any] | str),
    PlainSerializer(lambda check: {check.name: check.dump_written_keys()}, return_type=Any),
]
_NestedChecks = Annotated[OneOrMany[_NestedCheck], Field(min_length=1)]


class NotImported(Check):
    """An assertion that could not be imported failed in the tool that it came from. Otherwise it is UNKNOWN."""

    name = "imported.unknown"

    assertion: Name
    """The assertion's name in the other tool's file."""
    reason: Text = "evalgate has no check like it"
    """Why it could not be imported."""

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Report the other tool's result, which the importer stored in the output's `meta.recorded`."""
        recorded_results = answer.output.meta.get("recorded")
        recorded = recorded_results.get(self.assertion) if isinstance(recorded_results, dict) else None
        message = f"the assertion `{self.assertion}` was not imported: {self.reason}"
        if recorded is None:
            return [unsure(message)]
        if recorded == "fail":
            return [failed(f"{message}. The tool that it came from recorded a failure")]
        return [unsure(f"{message}. The tool that it came from recorded “{excerpt(str(recorded), 60)}”")]


class Not(Check):
    """All of the nested `checks` pass. It stands for a negated assertion that was imported from another tool."""

    name = "imported.not"
    revision = _REVISION

    checks: _NestedChecks
    """The nested checks, written as in a ruleset."""

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Pass if a nested check fails, and fail if all pass. Otherwise, report why they are undecided."""
        problems = _run_nested_checks(self.checks, answer)
        if answer.reasoning and not _run_nested_checks(self.checks, answer.read_reasoning_as_answer()):
            problems = []  # What is forbidden in the answer is forbidden in its reasoning too.
        if _any_failed(problems):
            return [PASSED]
        if problems:
            return problems
        rules = ", ".join(f"{check.name} {canonical.to_text(check.dump_written_keys())}" for check in self.checks)
        return [
            failed(f"the answer matches a rule that it must not match: {excerpt(rules)}", found=excerpt(answer.raw))
        ]


class Select(Check):
    """The nested `checks` fail on the part of the output that `steps` lead to, or there is no such part.

    It stands for a `transform` that was imported. An output that only calls tools is read as OpenAI's list of calls.
    """

    name = "imported.select"
    revision = _REVISION

    steps: tuple[StrictInt | str, ...] = ()
    """Keys and indexes of JSON, and any of `JSON.parse()`, `trim()`, `toLowerCase()` and `toUpperCase()`."""
    checks: _NestedChecks
    """The nested checks, written as in a ruleset."""

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Report what the nested checks find in that part."""
        try:
            part = imported_values.select_part(answer, self.steps)
        except ValueError as error:
            return [failed(f"the output lacks the part to check: {error}", where="output", found=excerpt(answer.raw))]
        selected = Answer(answer.case, answer.output.model_copy(update={"output": part}), answer.shape, answer.sources)
        selected.transcript = answer.transcript
        return _run_nested_checks(self.checks, selected) or [PASSED]


class Part(Record):
    """Scores 1 when all its checks pass, and else 0. A lone `imported.score` gives its own mean instead."""

    checks: _NestedChecks
    """The nested checks, written as in a ruleset."""
    weight: Annotated[Amount, Field(gt=0)] = 1


class Score(Check):
    """The weighted mean score of `parts` is under `threshold`. With an undecided part, it never passes."""

    name = "imported.score"
    revision = _REVISION

    threshold: Amount
    """The lowest mean score that passes."""
    parts: Annotated[OneOrMany[Part], Field(min_length=1)]
    """Each part has `checks` and a `weight`. It scores 1 if all its checks pass, and otherwise 0."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Fail if even the highest possible mean is under the threshold. Otherwise, pass if every part is decided."""
        mean, problems = self._compute_highest_mean(answer)
        undecided = [problem for problem in problems if problem.status is not Status.FAIL]
        if mean < self.threshold:
            score = f"at most {mean:.3g}" if undecided else f"{mean:.3g}"
            message = f"the answer scores {score}, under the threshold of {self.threshold:g}"
            reasons = excerpt("; ".join(problem.message for problem in problems), 300)
            yield failed(f"{message}: {reasons}" if reasons else message)
        elif undecided:
            yield from undecided
        else:
            yield PASSED

    def _compute_highest_mean(self, answer: Answer) -> tuple[float, list[Observation]]:
        """Return the weighted mean with each undecided part counted as 1, and the problems of all the parts."""
        total_score = 0.0
        total_weight = 0.0
        all_problems = []
        for part in self.parts:
            match part.checks:
                case [Score() as nested]:
                    score, problems = nested._compute_highest_mean(answer)
                case _:
                    problems = _run_nested_checks(part.checks, answer)
                    score = 0 if _any_failed(problems) else 1
            total_score += score * part.weight
            total_weight += part.weight
            all_problems += problems
        return total_score / total_weight, all_problems


def _run_nested_checks(checks: Sequence[Check], answer: Answer) -> list[Observation]:
    """Return the problems of the first check that fails, or else those of all the checks that are undecided."""
    undecided: list[Observation] = []
    for check in checks:
        try:
            problems = [observation for observation in check.inspect(answer) if observation.status is not Status.PASS]
        except WrongShapeError as reason:
            problems = [skipped(reason)]
        if isinstance(check, NotImported):  # A recorded failure gives no score, and negated it would be a pass.
            problems = [unsure(problem.message) for problem in problems]
        if _any_failed(problems):
            return problems
        undecided += problems
    return undecided


def _any_failed(problems: Iterable[Observation]) -> bool:
    return any(problem.status is Status.FAIL for problem in problems)
