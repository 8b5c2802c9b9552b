"""Declares the gate's `retrieval` condition: the mean recall and MRR reach the minimums that the ruleset sets.

A case that expects documents or gold passages, and whose output does not say what was retrieved, scores 0 here. So a
system cannot raise its score by staying silent.
"""

from enum import auto
from statistics import fmean

from evalgate.decision.conditions.declaration import ConditionDeclaration, Measurement
from evalgate.decision.conditions.facts import GateFacts
from evalgate.decision.figures.retrieval import describe_unmatched_ids, find_unmatched_ids, score_cases
from evalgate.model.verdict import Condition, ConditionState, Reason, ReasonKind, format_count

_DECIMALS = 9
"""A mean is rounded to this, so that the error of floating point cannot fail one that equals its minimum."""


class RetrievalReason(ReasonKind):
    """Why the `retrieval` condition does not pass, if it is not simply a low score."""

    IDS_NEVER_MATCH = auto()


def _measure_retrieval(facts: GateFacts) -> Measurement | None:
    policy = facts.run.ruleset.retrieval
    if not policy.is_gated:
        return None
    scores = score_cases(facts.run)
    silent = [case.id for case in facts.run.cases.values() if case.expects_retrieval and not case.ranking]
    if not scores:
        if silent:
            detail = "no output says what it retrieved. Give each `retrieved`, with its chunks' `source` and `text`"
        else:
            detail = "no case says what should be retrieved. Give cases `expect.cites` or `expect.passages`"
        return Measurement(ConditionState.NOT_MEASURED, detail)

    recalls = {case: score.recall for case, score in scores.items()}
    reciprocal_ranks = {case: score.reciprocal_rank for case, score in scores.items()}
    unmatched_ids = find_unmatched_ids(facts.run)
    details = [describe_unmatched_ids(*unmatched_ids)] if unmatched_ids else []
    short_cases: list[str] = []
    for name, minimum, by_case in (("recall", policy.min_recall, recalls), ("MRR", policy.min_mrr, reciprocal_ranks)):
        if minimum is None:
            continue
        by_case |= dict.fromkeys(silent, 0.0)
        mean = round(fmean(by_case.values()), _DECIMALS)
        details.append(f"{name} at {policy.k} is {_format_beside(mean, minimum)}, and needs {minimum:g}")
        if mean < round(minimum, _DECIMALS):
            short_cases += sorted((case for case in by_case if by_case[case] < 1), key=by_case.__getitem__)
    if silent:
        details.append(f"{format_count(len(silent), 'case')} without a readable `retrieved` counted as missed")
    state = ConditionState.FAIL if short_cases else ConditionState.PASS
    reasons = (Reason(RetrievalReason.IDS_NEVER_MATCH),) if unmatched_ids else ()
    return Measurement(state, "; ".join(details), tuple(dict.fromkeys(short_cases)), reasons)


def _choose_headline(result: Condition) -> str:
    if result.find_reason(RetrievalReason.IDS_NEVER_MATCH):
        return "No retrieved id ever matches an expected one, so the two may name documents differently."
    if result.state is ConditionState.NOT_MEASURED:
        return "Retrieval cannot be measured, and the ruleset requires a score."
    return "Retrieval does not reach the score that the ruleset requires."


def _format_beside(mean: float, minimum: float) -> str:
    """Return a mean with two decimals, or with more if two would put it on the other side of its minimum."""
    return f"{mean:.2f}" if (round(mean, 2) < minimum) == (mean < minimum) else f"{mean:.6g}"


RETRIEVAL = ConditionDeclaration(
    id="retrieval",
    measure=_measure_retrieval,
    headline=_choose_headline,
    ruleset_key="retrieval",
)
