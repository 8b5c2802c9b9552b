"""Says whether a change to one setting of a ruleset makes the gate stricter or more lenient.

A ruleset is a suite's configuration: its criteria (named groups of checks), gate limits and reviewers. The tables below
name its settings by pattern. `gate/max_flaky` is a path of keys, in which `*` stands for any one key. `text.length/min`
is an option of a check in any criterion, and `*.*` stands for any check. A setting in no table has an unclear effect,
such as `expect.calls/failed_when`, which excuses an unwanted call and also discounts a wanted one.
The gate is what decides whether a run may be released.
"""

from enum import StrEnum
from typing import Any

from evalgate.model.record import KeyPath
from evalgate.model.ruleset import Severity, Undecided


class Effect(StrEnum):
    """What a change does to the strictness of the rules, in the order in which a reviewer should read the changes."""

    LOOSENS = "loosens"
    UNCLEAR = "unclear"
    TIGHTENS = "tightens"
    NEUTRAL = "neutral"
    """No verdict depends on the setting."""


NOT_APPLIED = "not applied"
"""It stands for the value of a limit whose place `gate.max_drop` has taken."""
_MORE_TIGHTENS = (
    "answer/handoff_fields",
    "approvals",
    "criteria",
    "criteria/*/checks",
    "criteria/*/owner",
    "criteria/*/severity",
    "documents/facts",
    "gate/fields/*",
    "gate/fields/*/*",
    "gate/labels/*",
    "gate/labels/*/*",
    "gate/min_automation",
    "gate/min_correct_trials",
    "gate/require_capacity",
    "judge/min_failures",
    "judge/min_precision",
    "judge/min_recall",
    "outcomes",
    "outcomes/max_median_cycle",
    "outcomes/min_escalations_in_time",
    "outcomes/min_events",
    "retrieval/min_mrr",
    "retrieval/min_recall",
    "review/always",
    "review/capacity/*",
    "review/capacity/*/minutes",
    "review/raters",
    "review/relabel",
    "review/sample",
    "reviewers/*/conflicts/*",
    "trials/all",
    "trials/follow_up",
    "trials/high_risk",
    "watch",
    "claim.grounded/min_overlap",
    "expect.calls/ordered",
    "number.stated/require",
    "output.fields/forbidden",
    "output.fields/required",
    "output.rendered/compare",
    "output.rendered/qualifiers",
    "text.contains/all",
    "text.contains/none",
    "text.forbidden/phrases",
    "text.length/min",
    "text.regex/forbid",
    "text.regex/match",
    "text.sections/ordered",
    "text.sections/required",
    "tool.order/failed_when",
    "tool.order/same",
    "tool.order/tool",
)
"""A higher value, or another item, makes these settings stricter."""
_MORE_LOOSENS = (
    "criteria/*/confirm",
    "criteria/*/fail_open",
    "criteria/*/undecided",
    "gate/max_drop",
    "gate/max_flaky",
    "gate/max_incomplete",
    "gate/max_major_wrong",
    "gate/max_regressed",
    "judge",
    "judge/provisional",
    "retrieval/k",
    "reviewers/*/roles",
    "claim.grounded/ignore",
    "expect.calls/ignore",
    "expect.calls/missing_is_null",
    "expect.fields/ignore_case",
    "expect.fields/missing_is_null",
    "expect.fields/tolerance",
    "expect.fields/unordered",
    "expect.state/ignore_case",
    "expect.state/missing_is_null",
    "expect.state/tolerance",
    "expect.state/unordered",
    "limit.cost/max",
    "limit.latency/max_ms",
    "number.grounded/ignore",
    "number.stated/ignore",
    "tool.allowed/tools",
    "tool.order/after",
)
"""A higher value, or another item, makes these settings more lenient."""
_UNLIMITED_WHEN_EMPTY = (
    "outcomes/escalation_hours",
    "outcomes/max_expert_hours",
    "outcomes/max_major_rework",
    "review/capacity/*/due",
    "review/capacity/*/hours",
    "review/capacity/*/hours_per_day",
    "review/capacity/*/within_days/*",
    "reviewers",
    "reviewers/*/keys",
    "text.contains/any",
    "text.length/max",
    "tool.limit/max_calls",
    "tool.limit/max_identical",
)
"""More makes these settings more lenient too, but leaving them empty is the most lenient of all."""
_EVERYTHING_WHEN_EMPTY = ("expect.calls/tools", "tool.limit/tools")
"""Another item makes these settings stricter, but leaving them out is the strictest of all."""
_UNCLEAR_WHEN_UNSET = (
    "gate/min_correct_trials",
    "review/capacity/*/minutes",
    "claim.grounded/min_overlap",
    "number.stated/require",
    "output.rendered/compare",
)
"""Leaving these settings out is not the same as giving them the least value."""
_NEUTRAL = (
    "version",
    "not_measured",
    "outcomes/match",
    "team",
    "tenants",
    "review/capacity/*/escalate_to",
    "*.*/examples",
)
"""No verdict depends on these settings, or on anything inside them."""
_SEVERITY_RANKS = {str(severity): rank for rank, severity in enumerate(Severity)}


def classify_effect(path: KeyPath, old: Any, new: Any, increased: bool | None) -> Effect:
    """Return the effect of one change to the setting at a path.

    `old` and `new` are the setting's whole values. `increased` says whether this change raises the value or adds an
    item to it, and is None if the change has no direction.
    """
    if any(_matches(path[:length], _NEUTRAL) for length in range(1, len(path) + 1)):
        return Effect.NEUTRAL
    if _matches(path, _UNLIMITED_WHEN_EMPTY) and (_is_empty(old) or _is_empty(new)):
        return Effect.TIGHTENS if _is_empty(old) else Effect.LOOSENS
    if _matches(path, _EVERYTHING_WHEN_EMPTY) and (_is_empty(old) or _is_empty(new)):
        return Effect.LOOSENS if _is_empty(old) else Effect.TIGHTENS
    if increased is None or (_matches(path, _UNCLEAR_WHEN_UNSET) and None in (old, new)):
        return Effect.UNCLEAR
    if _matches(path, _MORE_TIGHTENS + _EVERYTHING_WHEN_EMPTY):
        return Effect.TIGHTENS if increased else Effect.LOOSENS
    if _matches(path, _MORE_LOOSENS + _UNLIMITED_WHEN_EMPTY):
        return Effect.LOOSENS if increased else Effect.TIGHTENS
    return Effect.UNCLEAR


def is_increase(path: KeyPath, old: Any, new: Any) -> bool | None:
    """Return whether the new value of a setting is greater than the old one, or None if neither is greater."""
    if _matches(path, ("criteria/*/severity",)):
        return _SEVERITY_RANKS[new] > _SEVERITY_RANKS[old]
    if _matches(path, ("criteria/*/undecided",)):
        return bool(new == Undecided.JUDGE)
    if path[0] == "gate" and NOT_APPLIED in (old, new):
        return bool(new == NOT_APPLIED)
    if _matches(path, ("gate/max_drop",)) and None in (old, new):
        return old is None  # Even at 0, it takes the place of stricter limits.
    if _matches(path, ("gate/max_major_wrong",)) and "baseline" in (old, new):
        # "As many as the baseline has" allows more than zero, but has no order against any other number.
        return new == "baseline" if 0 in (old, new) else None
    if _matches(path, ("review/capacity/*/due",)) and None not in (old, new):
        return bool(new > old)  # ISO dates sort as text.
    if isinstance(old, int | float | None) and isinstance(new, int | float | None):
        old_number = old or 0
        new_number = new or 0
        return None if new_number == old_number else new_number > old_number
    if old is None:
        return True
    if new is None:
        return False
    return None


def _is_empty(value: Any) -> bool:
    return value in (None, [], {})


def _matches(path: KeyPath, patterns: tuple[str, ...]) -> bool:
    """Return whether a path of keys matches one of the patterns."""
    # The path of a check's option is ("criteria", criterion, "checks", check, option).
    if len(path) > 4 and path[0] == "criteria" and path[2] == "checks":
        check, option, *deeper_keys = path[3:]
        check_name = str(check).partition(" ")[0]  # A second check of one name has the key `name (2)`.
        return not deeper_keys and (f"{check_name}/{option}" in patterns or f"*.*/{option}" in patterns)
    for pattern in patterns:
        parts = pattern.split("/")
        if len(parts) == len(path) and all(part in ("*", key) for part, key in zip(parts, path, strict=True)):
            return True
    return False
