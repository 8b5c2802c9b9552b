"""Holds outputs to a ruleset. The result depends on the arguments alone, and no output can make it raise."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from evalgate.checks import catalog, measures
from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt
from evalgate.checks.built_in import AsExpected, Usable
from evalgate.checks.claims import Unreadable
from evalgate.checks.lookup import Sources
from evalgate.model import canonical, limits
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.result import JUDGE, REVIEW, TIMEOUT, TO_CONFIRM, CaseResult, Finding, Status, TrialResult
from evalgate.model.ruleset import CASE, DISPOSITION, OUTPUT, Fact, Grader, Ruleset, Severity
from evalgate.model.source import Registry

_BUILT_IN = frozenset({OUTPUT, DISPOSITION})


@dataclass(frozen=True, slots=True)
class _Step:
    """One check, in its criterion."""

    criterion: str
    severity: Severity
    name: str
    check: Check
    nth: int = 1
    requires: tuple[str, ...] = ()
    confirm: bool = False


class _Awaited(Check):
    """Stands for a criterion that no rule can decide."""

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        return [Observation(Status.UNKNOWN, "awaits review")]


class Engine:
    def __init__(self, ruleset: Ruleset, registry: Registry, day: date, trials: int = 1) -> None:
        """`day` stands in for a case's `as_of`, and `trials` is the least that the run asked of each case."""
        self.ruleset, self.registry, self.day, self.trials = ruleset, registry, day, trials
        self._steps = [_Step(check.name, Severity.MAJOR, check.name, check) for check in (Usable(), AsExpected())]
        for name, criterion in ruleset.in_order():
            self._steps += self._build(
                name, criterion.severity, criterion.checks, criterion.requires, criterion.confirm
            )
            # A soft criterion that no judge has looked at holds nothing up, and has not applied either.
            if criterion.grader is Grader.EXPERT or (criterion.grader is Grader.JUDGE and criterion.severity.hard):
                check = REVIEW if criterion.grader is Grader.EXPERT else JUDGE
                self._steps.append(_Step(name, criterion.severity, check, _Awaited(), requires=criterion.requires))

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process builds its own checks."""
        return Engine, (self.ruleset, self.registry, self.day, self.trials)

    def planned(self, case: Case) -> int:
        return max(self.trials, self.ruleset.trials.planned(case))

    def read(self, case: Case, output: Output) -> Answer:
        sources = Sources(self.registry, case, output.retrieved, case.as_of or self.day)
        return Answer(case, output, self.ruleset.answer, sources)

    def result(self, case: Case, outputs: Sequence[Output]) -> CaseResult:
        steps = self._steps + self._build(CASE, Severity.MAJOR, case.checks) if case.checks else self._steps
        by_trial = {output.trial: output for output in outputs}
        count = max([self.planned(case), *by_trial])
        trials = []
        for trial in range(1, count + 1):
            if (output := by_trial.get(trial)) and not output.error:
                trials.append(_trial(self.read(case, output), steps, self.ruleset.documents.facts))
                continue
            message = "there is no output" + f" for trial {trial} of {count}" * (count > 1)
            if output:
                message = f"the system gave an error: {excerpt(output.error, 300)}"
            trials.append(TrialResult((Finding(OUTPUT, OUTPUT, Status.ERROR, Severity.MAJOR, message, trial=trial),)))
        return CaseResult(case.id, tuple(trials))

    def _build(
        self,
        criterion: str,
        severity: Severity,
        rules: Iterable[dict[str, dict[str, Any]]],
        requires: tuple[str, ...] = (),
        confirm: bool = False,
    ) -> list[_Step]:
        steps, seen = [], Counter[str]()
        for name, options in (item for rule in rules for item in rule.items()):
            seen[name] += 1
            steps.append(
                _Step(criterion, severity, name, catalog.build_pinned(name, options), seen[name], requires, confirm)
            )
        return steps


def _trial(answer: Answer, steps: list[_Step], facts: dict[str, Fact]) -> TrialResult:
    findings: list[Finding] = []
    passed: dict[str, dict[str, int]] = {}
    not_applicable: dict[str, dict[str, int]] = {}
    stopped: dict[str, str] = {}  # A criterion that failed or was skipped, and the failure behind that.
    support = measures.Support()
    for step in steps:
        name = step.name
        cause = next((stopped[other] for other in step.requires if other in stopped), None) if stopped else None
        looked, problems = (True, [_skipped(f"`{cause}` failed")]) if cause else _observe(step, answer)
        if not problems:
            if step.criterion not in _BUILT_IN:
                counts = (passed if looked else not_applicable).setdefault(step.criterion, {})
                counts[name] = counts.get(name, 0) + 1
            continue
        if cause or (not step.confirm and any(problem.status is Status.FAIL for problem in problems)):
            stopped[step.criterion] = cause or step.criterion
        support.note(name, problems)
        findings += _findings(step, problems, answer.output.trial)
    return TrialResult(
        tuple(findings),
        passed,
        not_applicable,
        ranking=measures.ranking(answer),
        facts=measures.stated_facts(answer, facts) if answer.case.document else {},
        **measures.about_claims(answer, support),
    )


def _observe(step: _Step, answer: Answer) -> tuple[bool, list[Observation]]:
    """Whether the check had anything to look at, and all but its passes. What it saw before it stopped still counts."""
    looked, problems = False, []
    try:
        for observation in step.check.inspect(answer):
            looked = True
            if observation is PASSED:
                continue
            if not isinstance(observation, Observation):
                raise TypeError(f"it gave {type(observation).__name__} in place of an observation")
            canonical.line([observation.message, observation.evidence])  # It must be fit to store.
            if observation.status is not Status.PASS:
                problems.append(observation)
    except Unreadable as reason:
        problems.append(_skipped(reason))
    except (Exception, SystemExit) as error:
        problems.append(_broken(error))
    return looked, problems


def _skipped(reason: object) -> Observation:
    return Observation(Status.SKIPPED, f"not checked, because {reason}")


def _broken(error: BaseException) -> Observation:
    if isinstance(error, TimeoutError) and "regex" in str(error):
        message = f"a regex ran past its limit of {limits.REGEX_SECONDS:g} seconds. Simplify the pattern"
        return Observation(Status.ERROR, message, {TIMEOUT: True})
    return Observation(Status.ERROR, f"the check broke: {type(error).__name__}: {excerpt(str(error))}")


def _findings(step: _Step, problems: list[Observation], trial: int) -> Iterator[Finding]:
    counts = Counter[Status]()
    for problem in problems:
        status, message, evidence = problem.status, problem.message, problem.evidence
        if step.confirm and status is Status.FAIL:
            status, message = Status.UNKNOWN, f"{message} (to be confirmed by a person)"
            evidence = evidence | {TO_CONFIRM: True}
        counts[status] += 1
        if counts[status] == limits.FINDINGS + 1:
            message, evidence = f"there are more findings like these, past the first {limits.FINDINGS}", {}
        if counts[status] <= limits.FINDINGS + 1:
            yield Finding(step.name, step.criterion, status, step.severity, message, evidence, trial, step.nth)
