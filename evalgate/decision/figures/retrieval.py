"""Measures how well the system retrieved the sources that the cases expect: recall, precision, MRR and nDCG at k.

A document or a gold passage is either relevant or not, and counts once. A case is measured if it expects some and its
output lists the passages that were retrieved.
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


@dataclass(frozen=True, slots=True)
class UnmatchedRetrievalScores(RetrievalScores):
    """The scores of a run in which no retrieved id is ever an expected one, which suggests two ways of naming."""

    unmatched: tuple[str, ...] = ()
    """An expected id, and then a retrieved one."""


class _CaseScores(NamedTuple):
    recall: float
    precision: float
    reciprocal_rank: float
    ndcg: float


def score_retrieval(results: RunResults) -> RetrievalScores:
    """Return a run's mean retrieval scores, at the `k` that its ruleset sets."""
    k = results.ruleset.retrieval.k
    scores = score_cases(results).values()
    measured = Rate(len(scores), len(results.cases), "case")
    if not scores:
        return RetrievalScores(k, measured)
    unmatched_ids = find_unmatched_ids(results)
    if unmatched_ids:
        return UnmatchedRetrievalScores(k, measured, 0.0, 0.0, 0.0, 0.0, unmatched_ids)
    return RetrievalScores(
        k,
        measured,
        recall=_rounded_mean(score.recall for score in scores),
        precision=_rounded_mean(score.precision for score in scores),
        mrr=_rounded_mean(score.reciprocal_rank for score in scores),
        ndcg=_rounded_mean(score.ndcg for score in scores),
    )


def score_cases(results: RunResults) -> dict[str, _CaseScores]:
    """Return the scores of each measured case, by its id."""
    k = results.ruleset.retrieval.k
    return {case.id: _score_ranking(case.ranking, k) for case in results.cases.values() if case.ranking}


def find_unmatched_ids(results: RunResults) -> tuple[str, str] | None:
    """Return an expected id and a retrieved one, if nothing that any case expects was retrieved at any rank."""
    rankings = [case.ranking for case in results.cases.values() if case.ranking]
    if any(ranking.ranks for ranking in rankings):
        return None
    return next((ranking.unmatched for ranking in rankings if ranking.unmatched), None)


def describe_unmatched_ids(*example: str) -> str:
    """Say that the ids never match, with the example of an expected and a retrieved id if there is one."""
    phrase = "no retrieved id ever matches an expected one"
    if example:
        phrase += f" (a case expects `{example[0]}`, and got `{example[1]}`)"
    return f"{phrase}, so check that the chunks' `source` and `expect.cites` name documents alike"


def _score_ranking(ranking: Ranking, k: int) -> _CaseScores:
    """Score the first `k` passages that were retrieved for one case."""
    hit_ranks = [rank for rank in ranking.ranks if rank <= k]
    ideal_ranks = range(1, min(ranking.expected, k) + 1)
    return _CaseScores(
        recall=len(hit_ranks) / ranking.expected,
        precision=len(set(hit_ranks)) / k,
        reciprocal_rank=1 / hit_ranks[0] if hit_ranks else 0.0,
        # One chunk can hold several gold passages, which is better than the ideal of one at each rank.
        ndcg=min(_discounted_gain(hit_ranks) / _discounted_gain(ideal_ranks), 1.0),
    )


def _discounted_gain(ranks: Iterable[int]) -> float:
    return sum(1 / log2(rank + 1) for rank in ranks)


def _rounded_mean(values: Iterable[float]) -> float:
    return round(fmean(values), _DECIMALS)
