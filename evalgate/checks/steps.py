"""Defines a `Step`, which is one check with the settings of its criterion, and runs it on one answer.

A *finding* is anything that a check reports other than a pass. No answer can make these functions raise: a check that
breaks gives an ERROR.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt, skipped
from evalgate.checks.claims import WrongShapeError
from evalgate.model import canonical, limits
from evalgate.model.result import TIMEOUT, TO_CONFIRM, Finding, Status
from evalgate.model.ruleset import DISPOSITION, OUTPUT, Severity

UNCOUNTED_CRITERIA = frozenset({OUTPUT, DISPOSITION})
"""The built-in criteria that report only problems, so that their passes are not counted."""


@dataclass(frozen=True, slots=True)
class Step:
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
    turn: int | None = None
    """The turn of a scripted conversation whose own check it is."""


def run_check(check: Check, answer: Answer) -> tuple[bool, list[Observation]]:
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
        message = f"a regular expression ran past its limit of {limits.REGEX_SECONDS:g} seconds. Simplify the pattern"
        return Observation(Status.ERROR, message, {TIMEOUT: True})
    return Observation(
        Status.ERROR,
        f"the check itself crashed, so the answer was not checked: {type(error).__name__}: {excerpt(str(error))}",
    )


def to_findings(step: Step, problems: list[Observation], trial: int) -> Iterator[Finding]:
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
            message = f"there are more findings like these, and only the first {limits.FINDINGS} are listed"
            evidence = {}
        yield Finding(step.check_name, step.criterion, status, step.severity, message, evidence, trial, step.nth)
