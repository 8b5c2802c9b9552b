"""`imported.*`: what another tool's assertions need beyond the other checks, and those that could not be imported."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any

from pydantic import Field, PlainSerializer, PlainValidator, TypeAdapter

from evalgate.checks import catalog
from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt, failed, unsure
from evalgate.checks.claims import Unreadable
from evalgate.checks.library import output, text
from evalgate.model import canonical
from evalgate.model.errors import suggest
from evalgate.model.record import Record
from evalgate.model.result import Status
from evalgate.model.rule import Rule
from evalgate.model.values import Amount, Name, Several, Text

_PLAIN: tuple[type[Check], ...] = (text.Contains, text.Equals, text.Regex, output.IsJson, output.MatchesSchema)
_REVISION = 1 + sum(check.revision - 1 for check in _PLAIN)
"""A run records the revisions of its outermost checks only, so these move with each check that they can hold."""
_RULE: TypeAdapter[dict[str, dict[str, Any]]] = TypeAdapter(Rule)


def _inner(value: Any) -> Check:
    [(name, options)] = _RULE.validate_python(value, context=catalog.vet).items()
    allowed = [*(check.name for check in _PLAIN), NotImported.name, Not.name, Score.name]
    if name not in allowed:
        raise ValueError(f"`{name}` cannot stand inside another check. {suggest(name, allowed)}")
    return catalog.build(name, options)


Inner = Annotated[
    Check,
    PlainValidator(_inner, json_schema_input_type=dict[str, Any] | str),
    PlainSerializer(lambda check: {check.name: check.written()}, return_type=Any),
]
Inners = Annotated[Several[Inner], Field(min_length=1)]


class NotImported(Check):
    """The other tool recorded that this assertion failed. Otherwise it is UNKNOWN: it never passes."""

    name = "imported.unknown"

    assertion: Name
    """As the other tool's file has it."""
    reason: Text = "evalgate has no check like it"

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        outcomes = answer.output.meta.get("recorded")
        recorded = outcomes.get(self.assertion) if isinstance(outcomes, dict) else None
        message = f"`{self.assertion}` was not imported: {self.reason}"
        if recorded == "fail":
            return [failed(f"{message}. The other tool recorded a failure")]
        return [unsure(message + f". The other tool recorded “{excerpt(str(recorded), 60)}”" * (recorded is not None))]


class Not(Check):
    """All of `checks` pass."""

    name = "imported.not"
    revision = _REVISION

    checks: Inners

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        problems = _problems(self.checks, answer)
        if _any_failed(problems):
            return [PASSED]
        rules = ", ".join(f"{check.name} {canonical.text(check.written())}" for check in self.checks)
        return problems or [failed(f"passes what it must not: {excerpt(rules)}", found=excerpt(answer.raw))]


class Part(Record):
    """Scores 1 when all its checks pass, and else 0. A lone `imported.score` gives its own mean instead."""

    checks: Inners
    weight: Annotated[Amount, Field(gt=0)] = 1


class Score(Check):
    """The weighted mean of `parts` is under `threshold`. With an undecided part, it never passes."""

    name = "imported.score"
    revision = _REVISION

    threshold: Amount
    parts: Annotated[Several[Part], Field(min_length=1)]

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        mean, problems = self.best_mean(answer)
        undecided = [problem for problem in problems if problem.status is not Status.FAIL]
        if mean < self.threshold:
            reasons = excerpt("; ".join(problem.message for problem in problems), 300)
            score = f"{'at most ' * bool(undecided)}{mean:.3g}"
            yield failed(f"scores {score}, under the threshold of {self.threshold:g}" + f": {reasons}" * bool(reasons))
        else:
            yield from undecided or [PASSED]

    def best_mean(self, answer: Answer) -> tuple[float, list[Observation]]:
        """An undecided part counts as 1."""
        total, weights, seen = 0.0, 0.0, []
        for part in self.parts:
            match part.checks:
                case [Score() as inner]:
                    score, problems = inner.best_mean(answer)
                case _:
                    problems = _problems(part.checks, answer)
                    score = 0 if _any_failed(problems) else 1
            total, weights = total + score * part.weight, weights + part.weight
            seen += problems
        return total / weights, seen


def _problems(checks: Sequence[Check], answer: Answer) -> list[Observation]:
    """Of the first check that fails, or else of those that are undecided."""
    undecided: list[Observation] = []
    for check in checks:
        try:
            problems = [seen for seen in check.inspect(answer) if seen.status is not Status.PASS]
        except Unreadable as reason:
            problems = [Observation(Status.SKIPPED, f"not checked, because {reason}")]
        if isinstance(check, NotImported):  # A recorded failure gives no score, and negated it would be a pass.
            problems = [unsure(problem.message) for problem in problems]
        if _any_failed(problems):
            return problems
        undecided += problems
    return undecided


def _any_failed(problems: Iterable[Observation]) -> bool:
    return any(problem.status is Status.FAIL for problem in problems)
