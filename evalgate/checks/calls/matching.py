"""Pairs the calls that an agent made with those that its case expects, and returns what is left over.

Calls are counted, so each call answers for one expected call at most. A pairing of all calls is found whenever there
is one. A call that was reported by its name alone may be any call of that tool, and is left to a person.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from evalgate.checks.calls.arguments import ArgumentComparison, Difference
from evalgate.checks.field_comparison import MISSING
from evalgate.checks.pairing import Matches, find_unpaired
from evalgate.model.messages import Call


class WantedCall(NamedTuple):
    """An expected call, with the settings for comparing its arguments."""

    name: str
    arguments: dict[str, Any] | None
    comparison: ArgumentComparison

    def find_differences(self, call: Call) -> Iterator[Difference]:
        """Yield each argument in which a call of this tool differs. An empty path means the arguments as a whole."""
        arguments = {} if call.arguments is None else call.arguments
        if isinstance(arguments, dict):
            yield from self.comparison.find_differences(self.arguments, arguments)
        elif call.unparseable or self.arguments is not None or self.comparison.patterns:
            yield Difference((), MISSING if self.arguments is None else self.arguments, arguments)


@dataclass
class CallMismatches:
    """How the calls that were made differ from the expected ones. If all of it is empty, they are as expected."""

    wrong: list[tuple[Call, list[Difference]]] = field(default_factory=list)
    """Calls of an expected tool that have other arguments."""
    missing: list[WantedCall] = field(default_factory=list)
    extra: list[Call] = field(default_factory=list)
    out_of_order: tuple[Call, WantedCall] | None = None
    """The first call that is not in its place, and the one that is expected there."""
    unseen: list[Call] = field(default_factory=list)
    """Calls that are right only if their arguments, which were not reported, are."""


def match_calls(wanted: Sequence[WantedCall], made: Sequence[Call], *, ordered: bool = False) -> CallMismatches:
    """Return how the calls that were made differ from the wanted ones. Order is looked at only if all else is right."""

    @cache
    def has_same_arguments(wanted_index: int, made_index: int) -> bool:
        return not any(wanted[wanted_index].find_differences(made[made_index]))

    def matches(wanted_index: int, made_index: int) -> bool:
        return wanted[wanted_index].name == made[made_index].name and has_same_arguments(wanted_index, made_index)

    def may_match(wanted_index: int, made_index: int) -> bool:
        call = made[made_index]
        is_unseen = call.arguments is None and call.name == wanted[wanted_index].name
        return is_unseen or matches(wanted_index, made_index)

    missing, extra = find_unpaired(len(wanted), len(made), may_match)
    if missing or extra:
        return _pair_near_misses([wanted[index] for index in missing], [made[index] for index in extra])
    if ordered:
        return _compare_in_order(wanted, made, matches, may_match)
    _, unproven = find_unpaired(len(wanted), len(made), matches)
    if not unproven:
        return CallMismatches()
    names = {made[index].name for index in unproven}
    return CallMismatches(unseen=[call for call in made if call.arguments is None and call.name in names])


def _compare_in_order(
    wanted: Sequence[WantedCall], made: Sequence[Call], matches: Matches, may_match: Matches
) -> CallMismatches:
    """Compare two lists of calls of one length, place by place."""
    for index, call in enumerate(made):
        if not may_match(index, index):
            return CallMismatches(out_of_order=(call, wanted[index]))
    return CallMismatches(unseen=[call for index, call in enumerate(made) if not matches(index, index)])


def _pair_near_misses(missing: list[WantedCall], extra: list[Call]) -> CallMismatches:
    """Take each extra call for a missing one of its tool with wrong arguments, beginning with the most alike.

    This decides only how a failure is worded.
    """
    candidates = []
    for wanted_index, wanted in enumerate(missing):
        for made_index, call in enumerate(extra):
            if call.name == wanted.name:
                candidates.append((sum(1 for _ in wanted.find_differences(call)), wanted_index, made_index))
    wanted_by_call: dict[int, WantedCall] = {}
    unpaired = dict(enumerate(missing))
    for _, wanted_index, made_index in sorted(candidates):
        if wanted_index in unpaired and made_index not in wanted_by_call:
            wanted_by_call[made_index] = unpaired.pop(wanted_index)

    mismatches = CallMismatches(missing=list(unpaired.values()))
    for made_index, call in enumerate(extra):
        if made_index in wanted_by_call:
            mismatches.wrong.append((call, list(wanted_by_call[made_index].find_differences(call))))
        else:
            mismatches.extra.append(call)
    return mismatches
