"""How well retrieval found the sources that cases expect. A source is relevant or not, and counts once."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import log2
from statistics import fmean

from evalgate.decision.run_results import RunResults
from evalgate.model.result import Ranking
from evalgate.model.verdict import Rate


@dataclass(frozen=True, slots=True)
class Retrieval:
    """Means over the measured cases, of the first `k` passages. Each is None where no case was measured."""

    k: int
    measured: Rate
    recall: float | None = None
    precision: float | None = None
    mrr: float | None = None
    ndcg: float | None = None


def retrieval(standing: RunResults) -> Retrieval:
    k = standing.ruleset.retrieval.k
    scores = [_scores(case.ranking, k) for case in standing.cases.values() if case.ranking]
    means = (round(fmean(column), 6) for column in zip(*scores, strict=True))
    return Retrieval(k, Rate(len(scores), len(standing.cases), "case"), *means)


def _scores(ranking: Ranking, k: int) -> tuple[float, float, float, float]:
    hits = [rank for rank in ranking.ranks if rank <= k]
    best = _gain(range(1, min(ranking.expected, k) + 1))
    return len(hits) / ranking.expected, len(hits) / k, 1 / hits[0] if hits else 0.0, _gain(hits) / best


def _gain(ranks: Iterable[int]) -> float:
    return sum(1 / log2(rank + 1) for rank in ranks)
