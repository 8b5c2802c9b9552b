"""Runs a ruleset's checks on a system's outputs, and returns the findings for each case.

A ruleset groups checks into *criteria*, each with a severity. A *trial* is one call of the system for a case, and a
*finding* is anything that a check reports other than a pass. The result depends on the arguments alone. No output can
make the engine raise: a check that breaks gives an ERROR finding. The registry is the workspace's list of source
documents.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from evalgate.checks import catalog, measures
from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt, skipped
from evalgate.checks.built_in import DispositionAndHandoff, UsableOutput
from evalgate.checks.claims import WrongShapeError
from evalgate.checks.lookup import SourceLookup
from evalgate.checks.predictions import PREDICTION_CHECKS, measure_predictions
from evalgate.model import canonical, limits
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.result import JUDGE, REVIEW, TIMEOUT, TO_CONFIRM, CaseResult, Finding, Status, TrialResult
from evalgate.model.ruleset import CASE, DISPOSITION, OUTPUT, Criterion, Fact, Grader, Ruleset, Severity
from evalgate.model.source import Registry

_UNCOUNTED_CRITERIA = frozenset({OUTPUT, DISPOSITION})
"""The built-in criteria that report only problems, so that their passes are not counted."""


@dataclass(frozen=True, slots=True)
class _Step:
    """One check to run, with the settings of the criterion that it belongs to."""

    criterion: str
    severity: Severity
    check_name: str
    check: Check
    nth: int = 1
    """Which use of this check in its criterion it is, counted from 1."""
    requires: tuple[str, ...] = ()
    """The criteria that must not have failed, or else the check is SKIPPED."""
    confirm: bool = False
    """Whether a FAIL becomes UNKNOWN, for a person to confirm."""


class _AwaitsReview(Check):
    """Gives UNKNOWN for a criterion that a model judge or a person must decide."""

    def inspect(self, answer: Answer) -> Iterable[Observation]:
        """Return the UNKNOWN, whatever the answer is."""
        return [Observation(Status.UNKNOWN, "awaits review")]


class Engine:
    """Checks outputs against one ruleset and one registry of sources."""

    def __init__(self, ruleset: Ruleset, registry: Registry, day: date, trials: int = 1) -> None:
        """Build the ruleset's checks.

        `day` is the day on which sources must be in force, for a case without `as_of`. `trials` is the least number of
        trials that the run asked of each case.
        """
        self.ruleset = ruleset
        self.registry = registry
        self.day = day
        self.trials = trials
        built_in = (UsableOutput(), DispositionAndHandoff())
        self._steps = [_Step(check.name, Severity.MAJOR, check.name, check) for check in built_in]
        for name, criterion in ruleset.criteria_in_order():
            self._steps += _build_criterion_steps(name, criterion)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the arguments, so that another process builds its own checks."""
        return Engine, (self.ruleset, self.registry, self.day, self.trials)

    def count_planned_trials(self, case: Case) -> int:
        """Return the number of trials that a case must have."""
        return max(self.trials, self.ruleset.trials.count_for_case(case))

    def read_answer(self, case: Case, output: Output) -> Answer:
        """Return an output as the `Answer` that checks look at."""
        sources = SourceLookup(self.registry, case, output.retrieved, case.as_of or self.day)
        return Answer(case, output, self.ruleset.answer, sources)

    def check_case(self, case: Case, outputs: Sequence[Output]) -> CaseResult:
        """Run the ruleset's checks and the case's own on each trial's output. A trial without one gets an ERROR."""
        steps = self._steps
        if case.checks:
            steps = steps + _build_steps(CASE, Severity.MAJOR, case.checks)
        output_by_trial = {output.trial: output for output in outputs}
        trial_count = max([self.count_planned_trials(case), *output_by_trial])
        results = []
        for trial in range(1, trial_count + 1):
            output = output_by_trial.get(trial)
            if output and not output.error:
                results.append(_check_answer(self.read_answer(case, output), steps, self.ruleset.documents.facts))
            else:
                results.append(_report_missing_answer(output, trial, trial_count))
        return CaseResult(case.id, tuple(results))


def _build_criterion_steps(name: str, criterion: Criterion) -> list[_Step]:
    """Return a step for each of a criterion's checks, and a last one if it waits for a person or a judge."""
    steps = _build_steps(name, criterion.severity, criterion.checks, criterion.requires, criterion.confirm)
    # An info or warning criterion does not wait for a judge. Until one has looked, it counts as not applied.
    if criterion.grader is Grader.EXPERT or (criterion.grader is Grader.JUDGE and criterion.severity.affects_status):
        check_name = REVIEW if criterion.grader is Grader.EXPERT else JUDGE
        steps.append(_Step(name, criterion.severity, check_name, _AwaitsReview(), requires=criterion.requires))
    return steps


def _build_steps(
    criterion: str,
    severity: Severity,
    rules: Iterable[dict[str, dict[str, Any]]],
    requires: tuple[str, ...] = (),
    confirm: bool = False,
) -> list[_Step]:
    """Return a step for each rule, which is a mapping of a check's name to its options."""
    steps = []
    uses = Counter[str]()
    for rule in rules:
        for check_name, options in rule.items():
            uses[check_name] += 1
            check = catalog.build_or_stand_in(check_name, options)
            steps.append(_Step(criterion, severity, check_name, check, uses[check_name], requires, confirm))
    return steps


def _report_missing_answer(output: Output | None, trial: int, trial_count: int) -> TrialResult:
    """Return the result of a trial that has no output, or in which the system gave an error."""
    if output:
        message = f"the system gave an error: {excerpt(output.error, 300)}"
    elif trial_count > 1:
        message = f"there is no output for trial {trial} of {trial_count}"
    else:
        message = "there is no output"
    return TrialResult((Finding(OUTPUT, OUTPUT, Status.ERROR, Severity.MAJOR, message, trial=trial),))


def _check_answer(answer: Answer, steps: list[_Step], facts: dict[str, Fact]) -> TrialResult:
    """Run the steps in order on one answer, and take the measurements that are stored beside the findings."""
    findings: list[Finding] = []
    passed: dict[str, dict[str, int]] = {}
    not_applicable: dict[str, dict[str, int]] = {}
    # For each criterion that failed or was skipped, the criterion whose failure is the cause.
    root_failures: dict[str, str] = {}
    support = measures.ClaimSupport()
    prediction_problems: dict[str, list[Observation]] = {}
    for step in steps:
        root_failure = _find_root_failure(step, root_failures)
        if root_failure:
            problems = [skipped(f"`{root_failure}` failed")]
            root_failures[step.criterion] = root_failure
        else:
            applied, problems = _run_check(step.check, answer)
            if applied and step.check_name in PREDICTION_CHECKS:
                prediction_problems.setdefault(step.check_name, []).extend(problems)
            if not problems:
                if step.criterion not in _UNCOUNTED_CRITERIA:
                    counts = (passed if applied else not_applicable).setdefault(step.criterion, {})
                    counts[step.check_name] = counts.get(step.check_name, 0) + 1
                continue
            if not step.confirm and any(problem.status is Status.FAIL for problem in problems):
                root_failures[step.criterion] = step.criterion
        support.add_problems(step.check_name, problems)
        findings += _to_findings(step, problems, answer.output.trial)
    return TrialResult(
        tuple(findings),
        passed,
        not_applicable,
        ranking=measures.rank_expected_sources(answer),
        facts=measures.find_stated_facts(answer, facts) if answer.case.document else {},
        **measures.measure_claims(answer, support),
        **measure_predictions(answer.case, prediction_problems),
    )


def _find_root_failure(step: _Step, root_failures: dict[str, str]) -> str | None:
    """Return the failed criterion that keeps a step from running, if there is one."""
    for required in step.requires:
        if required in root_failures:
            return root_failures[required]
    return None


def _run_check(check: Check, answer: Answer) -> tuple[bool, list[Observation]]:
    """Return whether a check applied to the answer, and all its observations other than passes.

    If the check raises, what it observed until then still counts.
    """
    applied = False
    problems = []
    try:
        for observation in check.inspect(answer):
            applied = True
            if observation is PASSED:
                continue
            if not isinstance(observation, Observation):
                raise TypeError(f"it gave {type(observation).__name__} in place of an observation")
            canonical.to_line(
                [observation.message, observation.evidence]
            )  # This raises if it cannot be stored as JSON.
            if observation.status is not Status.PASS:
                problems.append(observation)
    except WrongShapeError as reason:
        if answer.output.refusal and not problems:  # A refusal has no JSON to check.
            return False, []
        problems.append(skipped(reason))
    except (Exception, SystemExit) as error:
        problems.append(_report_exception(error))
    return applied, problems


def _report_exception(error: BaseException) -> Observation:
    """Return the ERROR for an exception that a check raised."""
    if isinstance(error, TimeoutError) and "regex" in str(error):
        message = f"a regex ran past its limit of {limits.REGEX_SECONDS:g} seconds. Simplify the pattern"
        return Observation(Status.ERROR, message, {TIMEOUT: True})
    return Observation(Status.ERROR, f"the check broke: {type(error).__name__}: {excerpt(str(error))}")


def _to_findings(step: _Step, problems: list[Observation], trial: int) -> Iterator[Finding]:
    """Yield a finding for each problem, up to the limit for each status, and then one that says there are more."""
    counts = Counter[Status]()
    for problem in problems:
        status = problem.status
        message = problem.message
        evidence = problem.evidence
        if step.confirm and status is Status.FAIL:
            status = Status.UNKNOWN
            message = f"{message} (to be confirmed by a person)"
            evidence = evidence | {TO_CONFIRM: True}
        counts[status] += 1
        if counts[status] > limits.FINDINGS + 1:
            continue
        if counts[status] > limits.FINDINGS:
            message = f"there are more findings like these, past the first {limits.FINDINGS}"
            evidence = {}
        yield Finding(step.check_name, step.criterion, status, step.severity, message, evidence, trial, step.nth)
