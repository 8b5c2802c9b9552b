"""Defines the results of `checks` and `criteria`. The fields are the keys of the commands' JSON output.

A check is one kind of automatic test. A criterion is a named requirement in a suite's configuration file, its ruleset,
and is graded by checks, a model or a person.
"""

from dataclasses import dataclass

from evalgate.shared.criteria import CriterionView


@dataclass(frozen=True, slots=True)
class OptionView:
    """One option that a ruleset can give to a check."""

    name: str
    required: bool
    default: str | None
    """The default as JSON, if it is a string, a number or a boolean."""
    meaning: str


@dataclass(frozen=True, slots=True)
class CheckInfo:
    """The description of one kind of automatic check, such as `text.contains`."""

    name: str
    fails_when: str
    revision: str
    """The version of the check's logic. Stored results are computed again when it changes."""
    options: list[OptionView]


@dataclass(frozen=True)
class ChecksView:
    """The checks that a ruleset can use, or the one that was asked for."""

    checks: list[CheckInfo]


@dataclass(frozen=True)
class CriteriaView:
    """The criteria, or named requirements, by which a suite's answers are graded."""

    suite: str
    criteria: list[CriterionView]
    not_measured: tuple[str, ...]
    """What the ruleset declares that it does not measure."""
