"""Pairs the items of two lists, so that as many as possible have a partner that they match.

Taking the first match for each item is not enough, since an item can match several: a number within a tolerance, or an
expected call that leaves its arguments open. So this is a maximum bipartite matching, by augmenting paths.
"""

from collections import deque
from collections.abc import Callable

Matches = Callable[[int, int], bool]
"""Says whether an item of the left list may be paired with one of the right list, given their indexes."""


def find_unpaired(left_count: int, right_count: int, matches: Matches) -> tuple[list[int], list[int]]:
    """Pair as many items as possible, and return the indexes that are left over in the left list and in the right."""
    left_by_right: dict[int, int] = {}
    unpaired_left = [left for left in range(left_count) if not _augment(left, right_count, matches, left_by_right)]
    unpaired_right = [right for right in range(right_count) if right not in left_by_right]
    return unpaired_left, unpaired_right


def _augment(start: int, right_count: int, matches: Matches, left_by_right: dict[int, int]) -> bool:
    """Pair the left item `start`, moving earlier pairs if need be, and return whether that was possible."""
    visited: set[int] = set()
    # Each entry is a left item that needs a partner, and the new pairs that have displaced it from its own.
    queue: deque[tuple[int, dict[int, int]]] = deque([(start, {})])
    while queue:
        left, new_pairs = queue.popleft()
        for right in range(right_count):
            if right not in left_by_right and matches(left, right):
                left_by_right.update(new_pairs | {right: left})
                return True
        for right, partner in left_by_right.items():
            if right not in visited and matches(left, right):
                visited.add(right)
                queue.append((partner, new_pairs | {right: left}))
    return False
