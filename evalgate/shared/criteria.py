"""Describes each criterion of a ruleset: what it looks at, who grades it, and what happens when it cannot decide."""

from dataclasses import dataclass
from typing import Self

from evalgate.model.ruleset import CASE, DISPOSITION, OUTPUT, Criterion, Grader, Ruleset, Severity

_BY_CLAIM = ("citation.", "source.", "number.")


@dataclass(frozen=True, slots=True)
class CriterionView:
    name: str
    unit: str
    """What it looks at: each `claim`, or the whole `answer`."""
    grader: Grader
    severity: Severity
    owner: str | None
    requires: tuple[str, ...]
    checks: list[str]
    fallback: str
    """What happens when it cannot decide, and when it breaks."""

    @classmethod
    def of(cls, name: str, criterion: Criterion) -> Self:
        checks = [check for rule in criterion.checks for check in rule]
        units = {
            "claim" if check.startswith(_BY_CLAIM) and check != "citation.expected" else "answer" for check in checks
        }
        person = criterion.owner or "any reviewer"
        undecided = f"{person} decides" if criterion.severity.hard else "undecided is noted"
        if criterion.confirm:
            undecided = f"{person} confirms a failure" if criterion.severity is not Severity.INFO else undecided
        fallback = f"{undecided}; an error {'only warns' if criterion.fail_open else 'excludes the case'}"
        unit = " and ".join(sorted(units)) or "answer"
        return cls(
            name, unit, criterion.grader, criterion.severity, criterion.owner, criterion.requires, checks, fallback
        )


def criteria_map(ruleset: Ruleset) -> list[CriterionView]:
    built_in = Criterion.model_construct(severity=Severity.MAJOR)
    criteria = [*ruleset.in_order(), *((name, built_in) for name in (OUTPUT, DISPOSITION, CASE))]
    return [CriterionView.of(name, criterion) for name, criterion in criteria]
