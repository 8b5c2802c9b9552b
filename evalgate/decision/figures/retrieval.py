"""Measures how well the system retrieved the sources that the cases expect: recall, precision, MRR and nDCG at k.

A source is either relevant or not, and counts once. A case is measured if it expects sources and its output lists the
passages that were retrieved.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import log2
from statistics import fmean
from typing import NamedTuple

from evalgate.decision.run_results import RunResults
from evalgate.model.result import Ranking
from evalgate.model.verdict import Rate

_DECIMALS = 6


@dataclass(frozen=True, slots=True)
class RetrievalScores:
    """The mean scores of the first `k` retrieved passages, over the measured cases. Each is None if there are none."""

    k: int
    measured: Rate
    """The share of the run's cases that were measured."""
    recall: float | None = None
    precision: float | None = None
    mrr: float | None = None
    """The mean reciprocal rank of the first relevant passage."""
    ndcg: float | None = None
    """The normalised discounted cumulative gain."""


class _CaseScores(NamedTuple):
    recall: float
    precision: float
    reciprocal_rank: float
    ndcg: float


def score_retrieval(results: RunResults) -> RetrievalScores:
    """Return a run's mean retrieval scores, at the `k` that its ruleset sets."""
    k = results.ruleset.retrieval.k
    scores = [_score_ranking(case.ranking, k) for case in results.cases.values() if case.ranking]
    measured = Rate(len(scores), len(results.cases), "case")
    if not scores:
        return RetrievalScores(k, measured)
    return RetrievalScores(
        k,
        measured,
        recall=_rounded_mean(score.recall for score in scores),
        precision=_rounded_mean(score.precision for score in scores),
        mrr=_rounded_mean(score.reciprocal_rank for score in scores),
        ndcg=_rounded_mean(score.ndcg for score in scores),
    )


def _score_ranking(ranking: Ranking, k: int) -> _CaseScores:
    """Score the first `k` passages that were retrieved for one case."""
    hit_ranks = [rank for rank in ranking.ranks if rank <= k]
    ideal_ranks = range(1, min(ranking.expected, k) + 1)
    return _CaseScores(
        recall=len(hit_ranks) / ranking.expected,
        precision=len(hit_ranks) / k,
        reciprocal_rank=1 / hit_ranks[0] if hit_ranks else 0.0,
        ndcg=_discounted_gain(hit_ranks) / _discounted_gain(ideal_ranks),
    )


def _discounted_gain(ranks: Iterable[int]) -> float:
    return sum(1 / log2(rank + 1) for rank in ranks)


def _rounded_mean(values: Iterable[float]) -> float:
    return round(fmean(values), _DECIMALS)
