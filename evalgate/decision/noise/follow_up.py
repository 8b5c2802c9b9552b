"""Chooses the suspect cases to call again, so that each is cleared or confirmed as broken with few calls.

A suspect was always right in the baseline, and now is right in under half of its trials. Calling it again clears it
as soon as it reaches half, or is right too often ever to be confirmed.
"""

from collections.abc import Sequence
from functools import lru_cache

from evalgate.decision.noise.comparing import WRONG_TRIALS_TO_ASK, DropTest
from evalgate.decision.noise.exact_tests import case_p_value
from evalgate.decision.noise.trials import CaseTrials
from evalgate.model.verdict import ConditionState

MAX_TRIALS_OF_A_SUSPECT = 100


def plan_follow_up(tests: Sequence[DropTest], budget: int) -> dict[str, int]:
    """Return how many more calls to make next of each case, at most `budget` in all. Ask again once they are made.

    A case's trials at most double in one round, so that few calls are spent on one that turns out to be noise. The
    cases that are nearest to being confirmed come first. Once a real drop is found, nothing more is spent.
    """
    if any(test.state is ConditionState.FAIL for test in tests):
        return {}
    needs = [
        (_count_calls_needed(pair.before, pair.after, test.case_alpha, budget), pair)
        for test in tests
        for pair in test.suspects
    ]
    needs.sort(key=lambda need: (need[1].after.right, need[0], need[1].id))
    calls: dict[str, int] = {}
    for needed, pair in needs:
        if 0 < needed <= budget and pair.id not in calls:
            calls[pair.id] = min(needed, pair.after.total)
            budget -= needed  # The rest stays reserved, so that many suspects cannot each get too few to decide.
    return calls


@lru_cache(maxsize=256)  # Many suspects have the same trials.
def _count_calls_needed(before: CaseTrials, after: CaseTrials, alpha: float, budget: int) -> int:
    """Return how many more wrong trials would confirm a suspect, or failing that, would take it to a person."""
    for total in range(after.total + 1, min(after.total + budget, MAX_TRIALS_OF_A_SUSPECT) + 1):
        if case_p_value(before.right, before.total, after.right, total) <= alpha:
            return total - after.total
    return 0 if after.right else max(WRONG_TRIALS_TO_ASK - after.total, 0)
