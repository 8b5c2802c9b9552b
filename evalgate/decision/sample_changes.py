"""Finds where a change to a ruleset's `review.sample` lowers or raises the share of answers that people check.

The list is compared by its effect, and not entry by entry: adding an entry with a low rate samples less, and so does
removing one with a high rate. Every criterion is tried in every combination of the scopes that either list names.
"""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import NamedTuple

from evalgate.decision.labels.sampling import list_rates_for
from evalgate.model.ruleset import CASE, Ruleset
from evalgate.model.sample_rates import find_rate, list_rates

_MAX_COMBINATIONS = 5000
_OTHER_CRITERIA = ""


class RateChange(NamedTuple):
    """A sampling rate that differs between two rulesets."""

    criterion: str
    """Empty for the criteria that no entry names."""
    labels: tuple[str, ...]
    """The scope, as `key=value` texts. Empty for the cases that no entry's scope covers."""
    old: float
    new: float


def find_rate_changes(old: Ruleset, new: Ruleset) -> list[RateChange] | None:
    """Return each change of rate once, for the widest scope that has it. None means too many scopes to compare."""
    entries = [*list_rates(old.review.sample), *list_rates(new.review.sample)]
    labels_by_key: dict[str, set[str]] = {}
    for entry in entries:
        for label in entry.labels:
            labels_by_key.setdefault(label.partition("=")[0], {""}).add(label)
    if prod(map(len, labels_by_key.values())) > _MAX_COMBINATIONS:
        return None
    combinations = {tuple(sorted(filter(None, labels))) for labels in product(*labels_by_key.values())}
    scopes = sorted(combinations, key=lambda labels: (len(labels), labels))
    # The rates of a criterion that is added or removed come and go with it, which is reported as a change of its own.
    named = {entry.criterion for entry in entries if entry.criterion} & {*(old.criteria.keys() & new.criteria), CASE}

    changes: list[RateChange] = []
    for change in _compare(old, new, [_OTHER_CRITERIA, *sorted(named)], scopes):
        if not any(_covers(known, change) for known in changes):
            changes.append(change)
    return changes


def _compare(old: Ruleset, new: Ruleset, criteria: list[str], scopes: list[tuple[str, ...]]) -> Iterator[RateChange]:
    for criterion in criteria:
        old_entries = list_rates_for(old, criterion)
        new_entries = list_rates_for(new, criterion)
        for labels in scopes:
            old_rate = find_rate(old_entries, criterion, labels)
            new_rate = find_rate(new_entries, criterion, labels)
            if old_rate != new_rate:
                yield RateChange(criterion, labels, old_rate, new_rate)


def _covers(wide: RateChange, narrow: RateChange) -> bool:
    """Return whether one change is another in a wider scope, which then need not be listed."""
    has_same_rates = (wide.old, wide.new) == (narrow.old, narrow.new)
    return (
        has_same_rates and wide.criterion in (_OTHER_CRITERIA, narrow.criterion) and {*wide.labels} <= {*narrow.labels}
    )
