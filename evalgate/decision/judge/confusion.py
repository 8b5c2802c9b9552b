"""Compares a model judge's verdicts with human experts' labels: the confusion matrix, recall and precision.

A failure is the positive class, since the judge's job is to catch bad answers. Duplicates of an answer are counted
once, so that they add nothing in the judge's favour. An escalation is an answer that hands the question to a person.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from evalgate.decision.figures.intervals import RateWithInterval, rate_with_interval
from evalgate.model.judging import Judgement
from evalgate.model.roster import Label

# Each tuple below is the experts' label, and then the judge's verdict.
_JUDGE_ERRORS = (
    (Label.FAIL, Label.PASS),
    (Label.FAIL, Label.UNKNOWN),
    (Label.PASS, Label.FAIL),
    (Label.PASS, Label.UNKNOWN),
)
_WORST_FIRST = (
    *_JUDGE_ERRORS,
    (Label.PASS, Label.PASS),
    (Label.FAIL, Label.FAIL),  # A caught failure is the best, since only those help a judge to qualify.
    # An answer that experts have not decided is kept only if it has no duplicate that they have.
    (Label.UNKNOWN, Label.PASS),
    (Label.UNKNOWN, Label.UNKNOWN),
    (Label.UNKNOWN, Label.FAIL),
)


@dataclass(frozen=True, slots=True)
class ExpertJudgePair:
    """The experts' label and the judge's verdict for one answer."""

    expert: Label
    """The experts' label. It is unknown while a reviewer could not tell, objects or disagrees."""
    judge: Label
    judgement: Judgement
    """A stored judgement that gave the judge's verdict, or any one of them if they conflict."""
    traits: frozenset[tuple[str, str]]
    """The names and values that the figures are broken down by, such as `("language", "en")`."""

    @property
    def is_judge_error(self) -> bool:
        """Return whether the experts passed or failed the answer, and the judge did not say the same."""
        return (self.expert, self.judge) in _JUDGE_ERRORS


@dataclass(frozen=True)
class JudgeMetrics:
    """How well the judge agrees with the experts on some answers. Each rate has its confidence interval."""

    confusion: dict[Label, dict[Label, int]]
    """The number of answers by the experts' label, and then by the judge's verdict."""
    recall: RateWithInterval
    """Of the answers that experts failed, those that the judge failed. Its `unknown` is a miss."""
    precision: RateWithInterval
    """Of the answers that the judge failed and experts decided, those that they failed too."""
    escalations: RateWithInterval
    """Of the escalations and abstentions that experts passed, those that the judge passed."""
    unknown: RateWithInterval
    """Of all the answers, those on which the judge could not tell."""


MetricsBySlice = dict[str, dict[str, JudgeMetrics]]
"""The figures by a trait of the answers, such as `language`, and then by its value."""


def deduplicate_pairs(pairs: Iterable[ExpertJudgePair]) -> list[ExpertJudgePair]:
    """Return one pair for each distinct answer: of its duplicates, the one that is worst for the judge.

    An answer is the set of outputs of a case's trials. One that shares only some outputs with those already kept is
    dropped, unless the judge was wrong on it: every error counts.
    """
    kept: dict[tuple[str, ...], ExpertJudgePair] = {}
    seen_outputs: set[str] = set()
    for pair in sorted(pairs, key=lambda pair: (_WORST_FIRST.index((pair.expert, pair.judge)), pair.judgement.case)):
        outputs = pair.judgement.binding.outputs
        if outputs in kept:
            kept[outputs] = replace(kept[outputs], traits=kept[outputs].traits | pair.traits)
        elif seen_outputs.isdisjoint(outputs) or (pair.is_judge_error and not seen_outputs.issuperset(outputs)):
            kept[outputs] = pair
            seen_outputs.update(outputs)
    return list(kept.values())


def compute_metrics(pairs: Sequence[ExpertJudgePair]) -> JudgeMetrics:
    """Return the confusion matrix and the rates for some pairs."""
    counts = Counter((pair.expert, pair.judge) for pair in pairs)
    matrix = {expert: {judge: counts[expert, judge] for judge in Label} for expert in Label}
    caught = counts[Label.FAIL, Label.FAIL]
    false_alarms = counts[Label.PASS, Label.FAIL]
    escalation_verdicts = [pair.judge for pair in pairs if pair.judgement.boundary and pair.expert is Label.PASS]
    return JudgeMetrics(
        matrix,
        recall=rate_with_interval(caught, sum(matrix[Label.FAIL].values()), "answer"),
        precision=rate_with_interval(caught, caught + false_alarms, "answer"),
        escalations=rate_with_interval(escalation_verdicts.count(Label.PASS), len(escalation_verdicts), "answer"),
        unknown=rate_with_interval(sum(pair.judge is Label.UNKNOWN for pair in pairs), len(pairs), "answer"),
    )


def compute_slice_metrics(pairs: Iterable[ExpertJudgePair]) -> MetricsBySlice:
    """Return the figures for each value of each trait, such as for the answers in English."""
    pairs_by_trait: dict[tuple[str, str], list[ExpertJudgePair]] = {}
    for pair in pairs:
        for trait in pair.traits:
            pairs_by_trait.setdefault(trait, []).append(pair)
    by_trait: MetricsBySlice = {}
    for name, value in sorted(pairs_by_trait):
        by_trait.setdefault(name, {})[value] = compute_metrics(pairs_by_trait[name, value])
    return by_trait
