"""Views of the rules themselves: the checks on offer, and a suite's map of criteria."""

from dataclasses import dataclass

from evalgate.shared.criteria import CriterionView


@dataclass(frozen=True, slots=True)
class OptionView:
    name: str
    required: bool
    default: str | None
    meaning: str


@dataclass(frozen=True, slots=True)
class CheckInfo:
    name: str
    fails_when: str
    revision: str
    options: list[OptionView]


@dataclass(frozen=True)
class ChecksView:
    checks: list[CheckInfo]


@dataclass(frozen=True)
class CriteriaView:
    suite: str
    criteria: list[CriterionView]
    not_measured: tuple[str, ...]
