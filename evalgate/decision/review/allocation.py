"""Finds how much review work cannot be done in time, however well it is shared out.

Dividing all the work by all the hours would be wrong: an item needs its labels from different people, a conflict of
interest bars some of them, and an hour after a due date is of no use to it. So this is solved as a maximum flow, from
the work, through each person's time before each due date. Work may be split across days. Time is in whole seconds.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Mapping
from datetime import date
from itertools import pairwise
from typing import NamedTuple

_SOURCE = "work"
_SINK = "time"
_Network = defaultdict[Hashable, Counter[Hashable]]
"""The unused capacity of each edge, by the nodes at its two ends."""


class Demand(NamedTuple):
    """What some items have in common."""

    due: date
    labels: int
    """How many more labels each needs."""
    people: tuple[str, ...]
    """Who may give them."""
    labels_per_person: int = 1


def find_shortfall(work: Mapping[Demand, int], seconds_until: Callable[[str, date], int]) -> int:
    """Return the seconds of work that nobody can do by their due dates.

    `work` has the seconds that it takes to label each of a demand's items once. `seconds_until` returns all the time
    that a person has up to the end of a day.
    """
    network: _Network = defaultdict(Counter)
    for demand, seconds in work.items():
        network[_SOURCE][demand] = seconds * demand.labels
        for person in demand.people:
            network[demand][person, demand.due] = seconds * demand.labels_per_person

    # A person's work that is due by one day also uses up the time that they have until the next.
    due_dates = sorted({demand.due for demand in work})
    for person in sorted({person for demand in work for person in demand.people}):
        nodes: list[Hashable] = [(person, day) for day in due_dates]
        for day, (node, next_node) in zip(due_dates, pairwise([*nodes, _SINK]), strict=True):
            network[node][next_node] = seconds_until(person, day)

    while path := _find_open_path(network):
        amount = min(network[start][end] for start, end in path)
        for start, end in path:
            network[start][end] -= amount
            network[end][start] += amount
    return network[_SOURCE].total()


def _find_open_path(network: _Network) -> list[tuple[Hashable, Hashable]]:
    """Return the edges of a shortest path from the work to the time that has room left, or none."""
    came_from: dict[Hashable, Hashable] = {_SOURCE: _SOURCE}
    waiting: deque[Hashable] = deque([_SOURCE])
    while waiting and _SINK not in came_from:
        node = waiting.popleft()
        for neighbour, room in network[node].items():
            if room and neighbour not in came_from:
                came_from[neighbour] = node
                waiting.append(neighbour)
    path: list[tuple[Hashable, Hashable]] = []
    node = _SINK
    while node in came_from and node != _SOURCE:
        path.append((came_from[node], node))
        node = came_from[node]
    return path
