"""Describes each criterion of a ruleset: what it looks at, who grades it, and what happens when it cannot decide.

A criterion is a named group of checks with a severity. `evalgate criteria` and the reports show these descriptions.
"""

from dataclasses import dataclass
from typing import Self

from evalgate.model.ruleset import CASE, DISPOSITION, OUTPUT, Criterion, Grader, Ruleset, Severity, Undecided

_PREFIXES_OF_CLAIM_CHECKS = ("citation.", "source.", "number.", "claim.grounded")


@dataclass(frozen=True, slots=True)
class CriterionView:
    """The description of one criterion."""

    name: str
    unit: str
    """What it looks at: each `claim`, or the whole `answer`."""
    grader: Grader
    severity: Severity
    owner: str | None
    """The role whose members review it."""
    requires: tuple[str, ...]
    """The criteria that must pass before it is checked."""
    checks: list[str]
    fallback: str
    """What happens when it cannot decide, and when one of its checks breaks."""

    @classmethod
    def of(cls, name: str, criterion: Criterion) -> Self:
        """Describe a criterion."""
        checks = [check for rule in criterion.checks for check in rule]
        units = sorted({_unit_of_check(check) for check in checks})
        return cls(
            name=name,
            unit=" and ".join(units) or "answer",
            grader=criterion.grader,
            severity=criterion.severity,
            owner=criterion.owner,
            requires=criterion.requires,
            checks=checks,
            fallback=_describe_fallback(criterion),
        )


def describe_criteria(ruleset: Ruleset) -> list[CriterionView]:
    """Describe the ruleset's criteria in the order in which they are checked, then the three built-in ones."""
    built_in = Criterion.model_construct(severity=Severity.MAJOR)
    criteria = [*ruleset.criteria_in_order(), (OUTPUT, built_in), (DISPOSITION, built_in), (CASE, built_in)]
    return [CriterionView.of(name, criterion) for name, criterion in criteria]


def _unit_of_check(check: str) -> str:
    """Return whether a check looks at each "claim" or at the whole "answer"."""
    if check.startswith(_PREFIXES_OF_CLAIM_CHECKS) and check != "citation.expected":
        return "claim"
    return "answer"


def _describe_fallback(criterion: Criterion) -> str:
    """Say what happens when the criterion cannot decide, and when one of its checks breaks."""
    person = criterion.owner or "any reviewer"
    if criterion.confirm and criterion.severity is not Severity.INFO:
        when_undecided = f"{person} confirms a failure"
    elif criterion.severity.affects_status:
        when_undecided = f"{person} decides"
    else:
        when_undecided = "an undecided result is only noted"
    if criterion.undecided is Undecided.JUDGE:
        role = "clears what it can" if criterion.severity is Severity.MAJOR else "advises"
        when_undecided = f"the judge {role}, then {when_undecided}"
    when_broken = "only warns" if criterion.fail_open else "excludes the case"
    return f"{when_undecided}; an error {when_broken}"
