"""What differs between two rulesets, in words.

Both are walked whole, with their defaults, so a key is reported whether or not anything here knows of it.
"""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from evalgate.decision.rule_effects import Effect, effect, grew
from evalgate.model import canonical
from evalgate.model.record import KeyPath
from evalgate.model.roster import person
from evalgate.model.ruleset import Ruleset

_NOUNS = {"criteria": "criterion", "checks": "check", "reviewers": "reviewer", "approvals": "approval", "facts": "fact"}
"""Mappings whose keys are names that the user chose."""
_WIDTH = 200


@dataclass(frozen=True, slots=True)
class RuleChange:
    key: str
    text: str
    effect: Effect


def rule_changes(old: Ruleset, new: Ruleset) -> list[RuleChange]:
    """Those that loosen come first. It is empty only if the two have the same digest."""
    before, after = _plain(old), _plain(new)
    for name in before["criteria"].keys() & after["criteria"].keys():
        was, now = before["criteria"][name], after["criteria"][name]
        was["checks"], now["checks"] = _named(was["checks"], now["checks"]), _named(now["checks"], was["checks"])
    found = list(_differences((), before, after))
    if not found and old.digest != new.digest:
        found = [RuleChange("ruleset", "the same rules are written in another way or order", Effect.NEUTRAL)]
    return sorted(found, key=lambda change: list(Effect).index(change.effect))


def _plain(ruleset: Ruleset) -> dict[str, Any]:
    whole = ruleset.model_dump(mode="json", by_alias=True)
    return whole | {"reviewers": {person(name): listed for name, listed in whole["reviewers"].items()}}


def _named(rules: list[dict[str, Any]], others: list[dict[str, Any]]) -> dict[str, Any]:
    """The checks that the other side lacks, by name, so that an edited one meets its earlier self."""
    spare, seen, named = Counter(map(canonical.text, others)), Counter[str](), {}
    for rule in rules:
        spare[written := canonical.text(rule)] -= 1
        if spare[written] < 0:
            [(name, options)] = rule.items()
            seen[name] += 1
            named[name if seen[name] == 1 else f"{name} ({seen[name]})"] = options
    return named


def _differences(path: KeyPath, old: Any, new: Any) -> Iterator[RuleChange]:
    def change(text: str, more: bool | None) -> RuleChange:
        return RuleChange(".".join(map(str, path)), text, effect(path, old, new, more))

    if canonical.text(old) == canonical.text(new) or (_is_number(old) and _is_number(new) and old == new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        noun = _NOUNS.get(str(path[-1])) if path else None
        for key in sorted(old.keys() | new.keys()):
            if noun and (key in old) != (key in new):
                gist = _gist(noun, new[key] if key in new else old[key])
                yield change(f"the {noun} `{key}`{gist} is {'added' if key in new else 'removed'}", key in new)
            elif old.get(key) is None and new.get(key) is None and (key in old) != (key in new):
                yield change(f"`{key}: null` is {'added' if key in new else 'removed'}", None)
            else:
                yield from _differences((*path, key), old.get(key), new.get(key))
    elif isinstance(old, list | None) and isinstance(new, list | None):
        was, now = ({canonical.text(item): item for item in side or ()} for side in (old, new))
        if gone := [item for written, item in was.items() if written not in now]:
            yield change(f"loses {_listed(gone)}", False)
        if come := [item for written, item in now.items() if written not in was]:
            yield change(f"gains {_listed(come)}", True)
        if not gone and not come:
            yield change("holds the same items, arranged differently", None)
    else:
        more = grew(path, old, new)
        yield change(_moved(old, new, more), more)


def _moved(old: Any, new: Any, more: bool | None) -> str:
    if isinstance(new, bool) and isinstance(old, bool | None):
        return f"is turned {'on' if new else 'off'}"
    if old is None or new is None:
        return f"is set to {_shown(new)}" if old is None else f"is removed, and was {_shown(old)}"
    while isinstance(old, str) and isinstance(new, str) and old[: _WIDTH // 2] == new[: _WIDTH // 2]:
        old, new = (f"…{text[_WIDTH // 4 :]}" for text in (old, new))  # Or the cut would hide what differs.
    verb = {True: "is raised", False: "is lowered", None: "changes"}[more]
    return f"{verb} from {_shown(old)} to {_shown(new)}"


def _gist(noun: str, value: Any) -> str:
    if isinstance(value, dict) and noun in ("criterion", "reviewer"):
        value = value.get("severity") or ", ".join(value.get("roles", ()))
    if isinstance(value, dict):
        value = {key: item for key, item in value.items() if item not in (None, {}) and key != "examples"}
    return f" ({_shown(value).strip('`')})" if value else ""


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _listed(items: list[Any], most: int = 20) -> str:
    return ", ".join(map(_shown, items[:most])) + f" and {len(items) - most} more" * (len(items) > most)


def _shown(value: Any) -> str:
    if _is_number(value):
        return str(value).removesuffix(".0")
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return f"`{text[:_WIDTH]}{'…' * (len(text) > _WIDTH)}`"
