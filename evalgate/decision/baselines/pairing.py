"""Pairs assisted documents with comparable baseline ones, by the traits that the ruleset's `outcomes.match` declares.

No document is in two pairs, and there are as many pairs as the rules allow. The pairing never looks at how long a
document took, and does not depend on the order of the events.
"""

from collections import defaultdict, deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from evalgate.decision.work_log import DocumentCycle, WorkLog
from evalgate.model.outcomes import Arm
from evalgate.model.traits import ANY, SAME, parse_number, to_comparable_value
from evalgate.model.values import parse_day

_ROUNDING_ALLOWANCE = 1e-9
"""A gap that equals its tolerance must not exceed it through floating-point error."""


@dataclass(frozen=True, eq=False)
class Document:
    """A finished document that has every trait that it is to be matched on."""

    name: str
    assigned: datetime
    hours: float
    traits: Mapping[str, str]
    numbers: Mapping[str, float]
    """The traits that are numbers. A date counts as the days from the document's assignment until then."""


@dataclass(frozen=True)
class Unmatched:
    """A document that is in no pair."""

    document: str
    arm: Arm
    reason: str


class Pairing(NamedTuple):
    """The pairs of one run, and the documents that they were chosen from."""

    pairs: list[tuple[Document, Document]]
    """Each assisted document with its baseline, by the assisted one's name."""
    candidates: dict[Arm, list[Document]]
    unmatched: list[Unmatched]


def pair_documents(work: WorkLog, rules: Mapping[str, str]) -> Pairing:
    """Return the pairs that the rules allow, and each other document with the reason why it has no partner."""
    candidates: dict[Arm, list[Document]] = {arm: [] for arm in Arm}
    unmatched = []
    for arm in Arm:
        for cycle in work.cycles[arm]:
            document = _read_document(cycle, work.traits.get((arm, cycle.document), {}))
            obstacle = _find_obstacle(document, rules) if cycle.finished else "it is not ready yet"
            if obstacle:
                unmatched.append(Unmatched(document.name, arm, obstacle))
            else:
                candidates[arm].append(document)
    for name in work.documents - {cycle.document for cycle in work.cycles[Arm.ASSISTED]}:
        unmatched.append(Unmatched(name, Arm.ASSISTED, "it was not timed"))

    equal_traits = [trait for trait, rule in rules.items() if rule == SAME]
    tolerances = {trait: rule for trait, rule in rules.items() if rule not in (SAME, ANY)}
    groups: dict[tuple[str, ...], dict[Arm, list[Document]]] = defaultdict(lambda: {arm: [] for arm in Arm})
    for arm, documents in candidates.items():
        for document in sorted(documents, key=lambda document: (document.assigned, document.name)):
            groups[tuple(document.traits[trait] for trait in equal_traits)][arm].append(document)

    pairs = []
    for group in groups.values():
        group_pairs = _pair_group(group[Arm.ASSISTED], group[Arm.BASELINE], tolerances)
        pairs += group_pairs
        paired = {document for pair in group_pairs for document in pair}
        for arm, other_arm in zip(Arm, reversed(Arm), strict=True):
            unmatched += [
                Unmatched(document.name, arm, _explain(document, group[other_arm], other_arm, equal_traits, tolerances))
                for document in group[arm]
                if document not in paired
            ]
    pairs.sort(key=lambda pair: pair[0].name)
    return Pairing(pairs, candidates, sorted(unmatched, key=lambda one: (one.arm, one.document)))


def _read_document(cycle: DocumentCycle, written_traits: Mapping[str, str]) -> Document:
    assigned = cycle.events[0].happened
    traits = {trait: to_comparable_value(value) for trait, value in written_traits.items()}
    numbers = {}
    for trait, value in traits.items():
        number = parse_number(value)
        if number is not None:
            numbers[trait] = float(number)
        elif value[:1].isdecimal():
            with suppress(ValueError):
                numbers[trait] = (parse_day(written_traits[trait]) - assigned.date()).days
    return Document(cycle.document, assigned, cycle.hours_range[0], traits, numbers)


def _find_obstacle(document: Document, rules: Mapping[str, str]) -> str | None:
    """Return why a document cannot be matched with any other, or None if it can."""
    missing = [trait for trait, rule in rules.items() if rule != ANY and trait not in document.traits]
    if missing:
        return f"no event gives its {' or '.join(missing)}"
    for trait, rule in rules.items():
        if rule not in (SAME, ANY) and trait not in document.numbers:
            return f"its {trait} is `{document.traits[trait]}`, which is neither a plain number nor a date"
    return None


def _pair_group(
    assisted: list[Document], baseline: list[Document], tolerances: Mapping[str, str]
) -> list[tuple[Document, Document]]:
    """Pair documents whose other traits are the same: the closest first, and then as many more as moving those allows.

    Without a tolerance all are equally close, and they are paired in the order in which they were assigned.
    """
    if not tolerances:
        return list(zip(assisted, baseline, strict=False))
    edges = []
    for left, one in enumerate(assisted):
        for right, other in enumerate(baseline):
            gaps = [_measure_gap(one, other, trait, rule) for trait, rule in tolerances.items()]
            if max(gaps) <= 1 + _ROUNDING_ALLOWANCE:
                edges.append((sum(gaps), abs(one.assigned - other.assigned), left, right))
    options: dict[int, list[int]] = defaultdict(list)
    left_by_right: dict[int, int] = {}
    paired = set()
    for _, _, left, right in sorted(edges):
        options[left].append(right)
        if left not in paired and right not in left_by_right:
            left_by_right[right] = left
            paired.add(left)
    dead_ends: set[int] = set()
    for left in sorted(options.keys() - paired):
        _make_room(left, options, left_by_right, dead_ends)
    return [(assisted[left], baseline[right]) for right, left in left_by_right.items()]


def _make_room(
    start: int, options: Mapping[int, list[int]], left_by_right: dict[int, int], dead_ends: set[int]
) -> None:
    """Give an assisted document a partner, if others can move to other partners. This is an augmenting path.

    `dead_ends` are the baseline documents through which an earlier search found no room, so no later one will.
    """
    visited = set(dead_ends)
    queue: deque[tuple[int, dict[int, int]]] = deque([(start, {})])
    while queue:
        left, moves = queue.popleft()
        for right in options[left]:
            if right not in left_by_right:
                left_by_right.update(moves | {right: left})
                return
            if right not in visited:
                visited.add(right)
                queue.append((left_by_right[right], moves | {right: left}))
    dead_ends |= visited


def _measure_gap(one: Document, other: Document, trait: str, rule: str) -> float:
    """Return how far apart two documents are in a trait, as a multiple of its tolerance."""
    first, second = one.numbers[trait], other.numbers[trait]
    if first == second:
        return 0
    allowed = _parse_tolerance(rule)
    if rule.endswith("%"):
        allowed *= max(abs(first), abs(second)) / 100
    return abs(first - second) / allowed if allowed else float("inf")


@cache
def _parse_tolerance(rule: str) -> float:
    return float(Fraction(rule.removesuffix("%")))


def _explain(
    document: Document, others: list[Document], other_arm: Arm, equal_traits: list[str], tolerances: Mapping[str, str]
) -> str:
    """Return why a document has no partner among the `others`, which are those with the same `equal_traits`."""
    if not others:
        wanted = ", ".join(f"{trait} {document.traits[trait]}" for trait in equal_traits)
        return f"no finished {other_arm} document has {wanted or 'the traits'}"

    def list_too_far(other: Document) -> list[str]:
        return [
            f"{trait} ({document.numbers[trait]:g} against {other.numbers[trait]:g})"
            for trait, rule in tolerances.items()
            if _measure_gap(document, other, trait, rule) > 1 + _ROUNDING_ALLOWANCE
        ]

    def measure_distance(other: Document) -> float:
        return max((_measure_gap(document, other, trait, rule) for trait, rule in tolerances.items()), default=0)

    too_far = list_too_far(min(others, key=measure_distance) if tolerances else others[0])
    if too_far:
        return f"the nearest {other_arm} document differs too much in {' and '.join(too_far)}"
    return f"each comparable {other_arm} document is in another pair"
