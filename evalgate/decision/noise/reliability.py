"""Estimates how reliably a system answers: pass^k and pass@k, from the trials of one run.

pass^k is the chance that all of k trials of a case are right, and pass@k the chance that at least one is. Both are
averaged over the cases. A trial that is undecided, or has no answer, is no pass.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from math import comb, fsum

from evalgate.decision.noise.trials import CaseTrials, find_usual_count
from evalgate.decision.run_results import RunResults


@dataclass(frozen=True)
class Reliability:
    """pass^k and pass@k for each k from 1 to the number of planned trials that most cases have."""

    pass_all: list[float]
    pass_any: list[float]
    short_cases: int
    """The number of cases with fewer trials. Each counts only for the k that it has trials for."""


def estimate_reliability(run: RunResults, trials: Mapping[str, CaseTrials]) -> Reliability:
    """Return the unbiased estimates: of all ways to pick k of a case's trials, the share in which all or any are right.

    Only planned trials count. Extra ones were made because a case had failed, and would bias both figures.
    """
    usual = max(find_usual_count(case for case in trials.values() if case.planned or case.undecided), 1)
    results: Counter[tuple[int, int]] = Counter()
    for case_id, case in trials.items():
        answered = len(case.planned) + case.undecided
        attempted = min(len(run.cases[case_id].trial_statuses), usual)
        results[sum(case.planned), max(answered, attempted)] += 1

    pass_all = []
    pass_any = []
    for k in range(1, usual + 1):
        counted = [(right, total, cases) for (right, total), cases in results.items() if total >= k]
        size = sum(cases for _, _, cases in counted) or 1
        pass_all.append(fsum(cases * comb(right, k) / comb(total, k) for right, total, cases in counted) / size)
        pass_any.append(
            fsum(cases * (1 - comb(total - right, k) / comb(total, k)) for right, total, cases in counted) / size
        )
    return Reliability(pass_all, pass_any, sum(cases for (_, total), cases in results.items() if total < usual))
