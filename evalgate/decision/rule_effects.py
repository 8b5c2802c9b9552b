"""Which way a change to each key of a ruleset pulls. A key that is not listed here has an unclear effect."""

from enum import StrEnum
from typing import Any

from evalgate.model.record import KeyPath
from evalgate.model.ruleset import Severity


class Effect(StrEnum):
    """In the order in which a reviewer should read them."""

    LOOSENS = "loosens"
    UNCLEAR = "unclear"
    TIGHTENS = "tightens"
    NEUTRAL = "neutral"
    """No verdict depends on it."""


_MORE_TIGHTENS = (
    "answer/handoff_fields",
    "approvals",
    "criteria",
    "criteria/*/checks",
    "criteria/*/owner",
    "criteria/*/severity",
    "documents/facts",
    "gate/min_automation",
    "judge/min_failures",
    "judge/min_precision",
    "judge/min_recall",
    "outcomes",
    "outcomes/max_median_cycle",
    "outcomes/min_escalations_in_time",
    "outcomes/min_events",
    "review/always",
    "review/raters",
    "review/relabel",
    "review/sample",
    "reviewers/*/conflicts/*",
    "trials/all",
    "trials/high_risk",
    "watch",
    "number.stated/require",
    "output.fields/forbidden",
    "output.fields/required",
    "text.contains/all",
    "text.contains/none",
    "text.forbidden/phrases",
    "text.length/min",
    "text.regex/forbid",
    "text.regex/match",
    "text.sections/ordered",
    "text.sections/required",
)
_MORE_LOOSENS = (
    "criteria/*/confirm",
    "criteria/*/fail_open",
    "gate/max_flaky",
    "gate/max_incomplete",
    "gate/max_major_wrong",
    "gate/max_regressed",
    "judge",
    "reviewers/*/roles",
    "limit.cost/max",
    "limit.latency/max_ms",
    "number.grounded/ignore",
    "number.stated/ignore",
    "tool.allowed/tools",
)
_UNLIMITED_WHEN_EMPTY = (
    "outcomes/escalation_hours",
    "outcomes/max_expert_hours",
    "outcomes/max_major_rework",
    "reviewers",
    "reviewers/*/keys",
    "text.contains/any",
    "text.length/max",
)
"""More loosens, but nothing at all is the loosest."""
_ABSENT_IS_NOT_LEAST = ("number.stated/require",)
_NEUTRAL = ("version", "not_measured", "retrieval", "review/capacity", "*.*/examples")
_RANKS = {str(severity): rank for rank, severity in enumerate(Severity)}


def effect(path: KeyPath, old: Any, new: Any, grew: bool | None) -> Effect:
    """`old` and `new` are the whole values at the path, and `grew` says whether this change gives it more."""
    if any(_among(path[:n], _NEUTRAL) for n in range(1, len(path) + 1)):
        return Effect.NEUTRAL
    if _among(path, _UNLIMITED_WHEN_EMPTY) and (_empty(old) or _empty(new)):
        return Effect.TIGHTENS if _empty(old) else Effect.LOOSENS
    if grew is None or (_among(path, _ABSENT_IS_NOT_LEAST) and None in (old, new)):
        return Effect.UNCLEAR
    if _among(path, _MORE_TIGHTENS):
        return Effect.TIGHTENS if grew else Effect.LOOSENS
    if _among(path, _MORE_LOOSENS + _UNLIMITED_WHEN_EMPTY):
        return Effect.LOOSENS if grew else Effect.TIGHTENS
    return Effect.UNCLEAR


def grew(path: KeyPath, old: Any, new: Any) -> bool | None:
    """None for two values that have no order."""
    if _among(path, ("criteria/*/severity",)):
        return _RANKS[new] > _RANKS[old]
    if _among(path, ("gate/max_major_wrong",)) and "baseline" in (old, new):
        return new == "baseline" if 0 in (old, new) else None
    if all(isinstance(value, int | float | None) for value in (old, new)):
        return None if (old or 0) == (new or 0) else (new or 0) > (old or 0)
    return old is None if None in (old, new) else None


def _empty(value: Any) -> bool:
    return value in (None, [], {})


def _among(path: KeyPath, patterns: tuple[str, ...]) -> bool:
    """A check's options are known by the check's name, in whichever criterion it stands."""
    if len(path) > 4 and (path[0], path[2]) == ("criteria", "checks"):
        check, options = str(path[3]).partition(" ")[0], path[4:]
        return len(options) == 1 and any(f"{name}/{options[0]}" in patterns for name in (check, "*.*"))
    return any(
        len(parts) == len(path) and all(part in ("*", key) for part, key in zip(parts, path, strict=True))
        for parts in (pattern.split("/") for pattern in patterns)
    )
