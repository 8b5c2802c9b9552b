"""Computes inter-rater agreement for each criterion: raw agreement, Cohen's kappa and Krippendorff's alpha.

`review summary` shows these. An item is one criterion of one case. A statistic that is undefined is None, never 0 or 1.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from evalgate.decision.labels.consensus import ItemReviews
from evalgate.model.labels import DisagreementCause, Purpose
from evalgate.model.roster import Label
from evalgate.model.verdict import Rate

LabelPair = tuple[Label, Label]
"""Two reviewers' labels on the same item."""


@dataclass(frozen=True, slots=True)
class PairAgreement:
    """The share of label pairs that are equal, and Cohen's kappa of the same pairs."""

    agreement: Rate
    kappa: float | None


@dataclass(frozen=True, slots=True)
class Agreement:
    """How far reviewers agree on one criterion. The fields are JSON keys."""

    items: int
    """How many items have at least one label."""
    agreement: Rate
    """The share of items on which the first two reviewers, by id, gave the same label. `unknown` is a third label."""
    kappa: float | None
    """Cohen's kappa of the same two reviewers."""
    alpha: float | None
    """Krippendorff's alpha of all reviewers."""
    both_unknown: int
    """How many items both reviewers labelled `unknown`."""
    without_both_unknown: PairAgreement
    """The figures without those items, since two people who cannot tell agree on nothing about the answer."""
    rulings: int
    """How many rulings adjudicators have given."""
    causes: dict[DisagreementCause, int]
    """Why the reviewers disagreed, as far as the rulings say."""


def agreement_by_criterion(panels: Mapping[tuple[str, str], ItemReviews]) -> dict[str, Agreement]:
    """Return the agreement on each criterion that has a label. `panels` holds the reviews by case and criterion."""
    panels_by_criterion: dict[str, list[ItemReviews]] = {}
    for (_, criterion), panel in panels.items():
        if panel.votes or panel.rulings:
            panels_by_criterion.setdefault(criterion, []).append(panel)
    return {criterion: _measure_agreement(group) for criterion, group in sorted(panels_by_criterion.items())}


def kappa(pairs: Sequence[LabelPair]) -> float | None:
    """Return Cohen's kappa, or None if there are no pairs or all the labels are the same."""
    first_counts = Counter(first for first, _ in pairs)
    second_counts = Counter(second for _, second in pairs)
    total = len(pairs)
    # Both probabilities are scaled by total squared, which keeps them whole numbers.
    observed = total * _count_equal(pairs)
    by_chance = sum(first_counts[label] * second_counts[label] for label in first_counts)
    if by_chance == total**2:
        return None
    return (observed - by_chance) / (total**2 - by_chance)


def alpha(items: Iterable[Sequence[Label]]) -> float | None:
    """Return Krippendorff's alpha for nominal labels, given each item's labels. Items with one label are ignored."""
    counts_by_item = [Counter(labels) for labels in items if len(labels) > 1]
    pooled = sum(counts_by_item, Counter[Label]())
    expected = _count_unequal_pairs(pooled)
    if not expected:
        return None
    observed = sum(Fraction(_count_unequal_pairs(counts), counts.total() - 1) for counts in counts_by_item)
    return float(1 - observed * (pooled.total() - 1) / expected)


def _count_unequal_pairs(label_counts: Counter[Label]) -> int:
    """Return how many ordered pairs of these labels differ."""
    return label_counts.total() ** 2 - sum(count**2 for count in label_counts.values())


def _measure_agreement(panels: list[ItemReviews]) -> Agreement:
    items = [labels for labels in map(one_label_per_reviewer, panels) if labels]
    pairs = [(labels[0], labels[1]) for labels in items if len(labels) > 1]
    informative_pairs = [pair for pair in pairs if pair != (Label.UNKNOWN, Label.UNKNOWN)]
    rulings = [ruling for panel in panels for ruling in panel.rulings]
    causes = Counter(ruling.cause for ruling in rulings)
    return Agreement(
        items=len(items),
        agreement=_agreement_rate(pairs),
        kappa=kappa(pairs),
        alpha=alpha(items),
        both_unknown=len(pairs) - len(informative_pairs),
        without_both_unknown=PairAgreement(_agreement_rate(informative_pairs), kappa(informative_pairs)),
        rulings=len(rulings),
        causes={cause: causes[cause] for cause in DisagreementCause if causes[cause]},
    )


def one_label_per_reviewer(panel: ItemReviews) -> list[Label]:
    """Return the labels in order of reviewer id. Someone who gave two, as on two branches, counts as `unknown`."""
    labels: dict[str, Label] = {}
    for vote in panel.votes:
        if vote.purpose is not Purpose.LABEL:
            continue
        earlier = labels.get(vote.reviewer, vote.verdict)
        labels[vote.reviewer] = vote.verdict if earlier is vote.verdict else Label.UNKNOWN
    return [labels[reviewer] for reviewer in sorted(labels)]


def _count_equal(pairs: Sequence[LabelPair]) -> int:
    return sum(first is second for first, second in pairs)


def _agreement_rate(pairs: Sequence[LabelPair]) -> Rate:
    return Rate(_count_equal(pairs), len(pairs), "item")
