"""Computes p-values: how likely a new run is to have so many wrong trials if the system has not changed.

If it has not, any of a case's trials could as well have been the baseline's as the new run's. Both tests count the
ways of dealing the trials out between the two runs, so they are exact for any number of trials, equal or not.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from math import comb, fsum
from operator import mul
from typing import NamedTuple

from evalgate.decision.noise.trials import PairedCase, group_by_document

_NEGLIGIBLE = 1e-18
"""Chances under this are cut from the ends of a distribution, which keeps it short for a large suite."""


class _Distribution(NamedTuple):
    """The chances of a whole number: that of `lowest`, then that of `lowest + 1`, and so on."""

    lowest: int
    chances: list[float]


@lru_cache(maxsize=4096)
def case_p_value(right_before: int, total_before: int, right_after: int, total_after: int) -> float:
    """Return the p-value of Fisher's one-sided exact test that one case is right less often than before.

    >>> case_p_value(3, 3, 0, 3)
    0.05
    """
    right = right_before + right_after
    ways = sum(comb(total_after, count) * comb(total_before, right - count) for count in range(right_after + 1))
    return ways / comb(total_before + total_after, right)


def suite_p_value(pairs: Iterable[PairedCase]) -> float:
    """Return the p-value of a one-sided permutation test that the cases' planned trials are wrong more often.

    What is dealt out is a *round*: one trial of each case of a document. So a document that fails as a whole counts as
    one event, and not as many. With one trial of each case and no documents, this is McNemar's exact test.
    """
    observed = 0
    clusters: Counter[tuple[tuple[int, ...], int]] = Counter()
    for cluster in group_by_document(pair for pair in pairs if pair.is_comparable):
        if not any(pair.before.wrong or pair.after.wrong for pair in cluster):
            continue
        before = _count_wrong_by_round([pair.before.planned for pair in cluster])
        after = _count_wrong_by_round([pair.after.planned for pair in cluster])
        if len(set(before + after)) > 1:  # Otherwise every way of dealing them out gives the same.
            observed += sum(after)
            clusters[tuple(sorted(before + after)), len(after)] += 1

    total = _Distribution(0, [1.0])
    for (rounds, drawn), count in sorted(clusters.items()):
        total = _add(total, _multiply(_sum_of_draws(rounds, drawn), count))
    return min(1.0, fsum(total.chances[max(observed - total.lowest, 0) :]))


def _count_wrong_by_round(cases: list[tuple[bool, ...]]) -> list[int]:
    """Return the number of wrong trials in each round in which every one of the cases has a trial."""
    return [trials.count(False) for trials in zip(*cases, strict=False)]


@lru_cache(maxsize=1024)
def _sum_of_draws(rounds: tuple[int, ...], drawn: int) -> _Distribution:
    """Return the distribution of the sum of `drawn` of the numbers, drawn without replacement."""
    ways: Counter[tuple[int, int]] = Counter({(0, 0): 1})  # By how many are drawn so far, and their sum.
    for value, copies in Counter(rounds).items():
        earlier_ways = ways
        ways = Counter()
        for (taken, total), count in earlier_ways.items():
            for more in range(min(copies, drawn - taken) + 1):
                ways[taken + more, total + more * value] += count * comb(copies, more)
    all_ways = comb(len(rounds), drawn)
    return _trim(0, [ways[drawn, total] / all_ways for total in range(sum(rounds) + 1)])


def _multiply(distribution: _Distribution, count: int) -> _Distribution:
    """Return the distribution of the sum of `count` independent numbers that each have this one."""
    if count == 1:
        return distribution
    half = _multiply(distribution, count // 2)
    doubled = _add(half, half)
    return _add(doubled, distribution) if count % 2 else doubled


def _add(first: _Distribution, second: _Distribution) -> _Distribution:
    """Return the distribution of the sum of two independent numbers. `fsum` rounds alike on every machine."""
    short, long = sorted((first.chances, second.chances), key=len)
    padding = [0.0] * (len(short) - 1)
    padded = padding + long + padding
    backwards = short[::-1]
    chances = [
        fsum(map(mul, backwards, padded[start : start + len(short)])) for start in range(len(long) + len(padding))
    ]
    return _trim(first.lowest + second.lowest, chances)


def _trim(lowest: int, chances: list[float]) -> _Distribution:
    kept = [index for index, chance in enumerate(chances) if chance > _NEGLIGIBLE]
    return _Distribution(lowest + kept[0], chances[kept[0] : kept[-1] + 1])
