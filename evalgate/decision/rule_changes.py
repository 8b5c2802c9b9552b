"""Lists the differences between two rulesets in words, and says whether each one loosens or tightens the rules.

A ruleset is a suite's configuration: its criteria (named groups of checks), gate limits and reviewers. The gate shows
this list when a change edits the ruleset. Both rulesets are walked whole, with their defaults, so a key is reported
whether or not this module knows of it.
"""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from evalgate.decision.rule_effects import NOT_APPLIED, Effect, classify_effect, is_increase
from evalgate.decision.sample_changes import find_rate_changes
from evalgate.model import canonical
from evalgate.model.record import KeyPath
from evalgate.model.roster import normalise_reviewer_id
from evalgate.model.ruleset import Ruleset

_ENTRY_NOUNS = {
    "criteria": "criterion",
    "checks": "check",
    "reviewers": "reviewer",
    "approvals": "approval",
    "facts": "fact",
}
"""The mappings whose keys are names that the user chose, and the word for one entry of each."""
_SAMPLE_KEY = "review.sample"
_MAX_VALUE_LENGTH = 200
_MAX_LISTED_ITEMS = 20


@dataclass(frozen=True, slots=True)
class RuleChange:
    """One difference between two rulesets."""

    key: str
    """The dotted path of the setting, such as `gate.max_flaky`."""
    text: str
    """What happened to it, such as "is raised from 0 to 0.1"."""
    effect: Effect


def diff_rulesets(old: Ruleset, new: Ruleset) -> list[RuleChange]:
    """Return the differences between two rulesets, with those that loosen the rules first.

    The list is empty only if the two have the same digest.
    """
    before = _to_plain_data(old)
    after = _to_plain_data(new)
    for name in before["criteria"].keys() & after["criteria"].keys():
        old_checks = before["criteria"][name]["checks"]
        new_checks = after["criteria"][name]["checks"]
        before["criteria"][name]["checks"] = _unmatched_checks_by_name(old_checks, new_checks)
        after["criteria"][name]["checks"] = _unmatched_checks_by_name(new_checks, old_checks)

    changes = list(_diff((), before, after))
    if isinstance(old.review.sample, tuple) or isinstance(new.review.sample, tuple):
        changes = [change for change in changes if change.key != _SAMPLE_KEY] + list(_diff_sample_rates(old, new))
    if not old.retrieval.is_gated and not new.retrieval.is_gated:  # No verdict depends on `k` then.
        changes = [replace(one, effect=Effect.NEUTRAL) if one.key == "retrieval.k" else one for one in changes]
    if not old.gate.require_capacity and not new.gate.require_capacity:  # Nor on the reviewers' time then.
        changes = [
            replace(one, effect=Effect.NEUTRAL) if one.key.startswith("review.capacity.") else one for one in changes
        ]
    if not changes and old.digest != new.digest:
        return [RuleChange("ruleset", "the same rules are written in another way or order", Effect.NEUTRAL)]
    return sorted(changes, key=lambda change: list(Effect).index(change.effect))


def _diff_sample_rates(old: Ruleset, new: Ruleset) -> Iterator[RuleChange]:
    """Yield each criterion and scope of which another share is sampled. Any lower share loosens the rules."""
    rate_changes = find_rate_changes(old, new)
    if rate_changes is None and old.review.sample != new.review.sample:
        yield RuleChange(_SAMPLE_KEY, "changes, and names too many scopes to rule out a lower rate", Effect.LOOSENS)
    for change in rate_changes or ():
        increased = change.new > change.old
        text = _describe_replacement(change.old, change.new, increased)
        if change.criterion:
            text += f" for `{change.criterion}`"
        if change.labels:
            text += f" in {_format_items(list(change.labels))}"
        yield RuleChange(_SAMPLE_KEY, text, Effect.TIGHTENS if increased else Effect.LOOSENS)


def _to_plain_data(ruleset: Ruleset) -> dict[str, Any]:
    """Return the ruleset as JSON data, with its defaults filled in and its reviewers' names normalised."""
    data = ruleset.model_dump(mode="json", by_alias=True)
    data["reviewers"] = {normalise_reviewer_id(name): entry for name, entry in data["reviewers"].items()}
    for limit in ("max_major_wrong", "max_flaky", "max_regressed"):
        if not ruleset.gate.enforces(limit):
            data["gate"][limit] = NOT_APPLIED
    return data


def _unmatched_checks_by_name(checks: list[dict[str, Any]], other_checks: list[dict[str, Any]]) -> dict[str, Any]:
    """Return the options of each check that has no identical twin among the others, by the check's name.

    An edited check then has the same key on both sides. A second check of one name gets the key `name (2)`.
    """
    unused_twins = Counter(canonical.to_text(check) for check in other_checks)
    name_counts: Counter[str] = Counter()
    unmatched = {}
    for check in checks:
        text = canonical.to_text(check)
        if unused_twins[text] > 0:
            unused_twins[text] -= 1
            continue
        [(name, options)] = check.items()
        name_counts[name] += 1
        key = name if name_counts[name] == 1 else f"{name} ({name_counts[name]})"
        unmatched[key] = options
    return unmatched


def _diff(path: KeyPath, old: Any, new: Any) -> Iterator[RuleChange]:
    """Yield each difference between the two values at a path, including those nested inside them."""
    equal_numbers = _is_number(old) and _is_number(new) and old == new
    if equal_numbers or canonical.to_text(old) == canonical.to_text(new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        yield from _diff_mappings(path, old, new)
    elif isinstance(old, list | None) and isinstance(new, list | None):
        yield from _diff_lists(path, old, new)
    else:
        increased = is_increase(path, old, new)
        yield _build_change(path, old, new, _describe_replacement(old, new, increased), increased)


def _diff_mappings(path: KeyPath, old: dict[str, Any], new: dict[str, Any]) -> Iterator[RuleChange]:
    noun = _ENTRY_NOUNS.get(str(path[-1])) if path else None
    for key in sorted(old.keys() | new.keys()):
        if key in old and key in new:
            yield from _diff((*path, key), old[key], new[key])
            continue
        added = key in new
        verb = "added" if added else "removed"
        value = new[key] if added else old[key]
        if noun:
            text = f"the {noun} `{key}`{_summarize_entry(noun, value)} is {verb}"
            yield _build_change(path, old, new, text, increased=added)
        elif value is None:
            yield _build_change(path, old, new, f"`{key}: null` is {verb}", increased=None)
        else:
            yield from _diff((*path, key), old.get(key), new.get(key))


def _diff_lists(path: KeyPath, old: list[Any] | None, new: list[Any] | None) -> Iterator[RuleChange]:
    old_items = {canonical.to_text(item): item for item in old or ()}
    new_items = {canonical.to_text(item): item for item in new or ()}
    removed = [item for text, item in old_items.items() if text not in new_items]
    added = [item for text, item in new_items.items() if text not in old_items]
    if removed:
        yield _build_change(path, old, new, f"loses {_format_items(removed)}", increased=False)
    if added:
        yield _build_change(path, old, new, f"gains {_format_items(added)}", increased=True)
    if not removed and not added:
        yield _build_change(path, old, new, "holds the same items, arranged differently", increased=None)


def _build_change(path: KeyPath, old: Any, new: Any, text: str, increased: bool | None) -> RuleChange:
    return RuleChange(key=".".join(map(str, path)), text=text, effect=classify_effect(path, old, new, increased))


def _describe_replacement(old: Any, new: Any, increased: bool | None) -> str:
    """Say how one value replaced another, such as "is turned on" or "is lowered from 3 to 2"."""
    if isinstance(new, bool) and isinstance(old, bool | None):
        return "is turned on" if new else "is turned off"
    if old is None:
        return f"is set to {_format_value(new)}"
    if new is None:
        return f"is removed, and was {_format_value(old)}"
    if isinstance(old, str) and isinstance(new, str):
        old, new = _drop_common_start(old, new)
    verb = {True: "is raised", False: "is lowered", None: "changes"}[increased]
    return f"{verb} from {_format_value(old)} to {_format_value(new)}"


def _drop_common_start(old: str, new: str) -> tuple[str, str]:
    """Shorten two different texts from the front, so that cutting their ends for display cannot hide the difference."""
    visible = _MAX_VALUE_LENGTH // 2
    step = _MAX_VALUE_LENGTH // 4
    while old[:visible] == new[:visible]:
        old = "…" + old[step:]
        new = "…" + new[step:]
    return old, new


def _summarize_entry(noun: str, value: Any) -> str:
    """Return a note in parentheses on an added or removed entry: its severity, its roles or its options, if any."""
    if isinstance(value, dict) and noun in ("criterion", "reviewer"):
        value = value.get("severity") or ", ".join(value.get("roles", ()))
    if isinstance(value, dict):
        value = {key: item for key, item in value.items() if item not in (None, {}) and key != "examples"}
    return f" ({_format_value(value).strip('`')})" if value else ""


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _format_items(items: list[Any]) -> str:
    text = ", ".join(_format_value(item) for item in items[:_MAX_LISTED_ITEMS])
    if len(items) > _MAX_LISTED_ITEMS:
        text += f" and {len(items) - _MAX_LISTED_ITEMS} more"
    return text


def _format_value(value: Any) -> str:
    """Return a number as it is, and any other value in backticks, cut short if it is long."""
    if _is_number(value):
        return str(value).removesuffix(".0")
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    if len(text) > _MAX_VALUE_LENGTH:
        text = text[:_MAX_VALUE_LENGTH] + "…"
    return f"`{text}`"
