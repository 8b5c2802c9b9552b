"""How far reviewers agree. A statistic that is undefined is None, and never 0 or 1."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from evalgate.decision.labels.consensus import Panel
from evalgate.model.labels import Cause, Purpose
from evalgate.model.roster import Label
from evalgate.model.verdict import Rate

Pair = tuple[Label, Label]


@dataclass(frozen=True, slots=True)
class Paired:
    agreement: Rate
    kappa: float | None


@dataclass(frozen=True, slots=True)
class Agreement:
    """Of one criterion."""

    items: int
    """Those with a label."""
    agreement: Rate
    kappa: float | None
    """These two are of each item's first two reviewers by id, with `unknown` as a third label."""
    alpha: float | None
    """Of all reviewers."""
    both_unknown: int
    without_both_unknown: Paired
    """Two people who cannot tell agree on nothing about the answer."""
    rulings: int
    causes: dict[Cause, int]
    """Of disagreement, as far as the rulings give them."""


def by_criterion(panels: Mapping[tuple[str, str], Panel]) -> dict[str, Agreement]:
    grouped: dict[str, list[Panel]] = {}
    for (_, criterion), panel in panels.items():
        if panel.votes or panel.rulings:
            grouped.setdefault(criterion, []).append(panel)
    return {criterion: _agreement(held) for criterion, held in sorted(grouped.items())}


def kappa(pairs: Sequence[Pair]) -> float | None:
    """Cohen's. Undefined without pairs, and where all labels are the same."""
    first, second = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    count, chance = len(pairs), sum(first[label] * second[label] for label in first)
    agreed = sum(a is b for a, b in pairs)
    return (count * agreed - chance) / (count**2 - chance) if chance != count**2 else None


def alpha(items: Iterable[Sequence[Label]]) -> float | None:
    """Krippendorff's, for nominal labels. An item with one label says nothing."""
    rated = [Counter(labels) for labels in items if len(labels) > 1]
    pooled = sum(rated, Counter[Label]())
    if not (expected := _unlike_pairs(pooled)):
        return None
    observed = sum(Fraction(_unlike_pairs(item), item.total() - 1) for item in rated)
    return float(1 - observed * (pooled.total() - 1) / expected)


def _unlike_pairs(labels: Counter[Label]) -> int:
    return labels.total() ** 2 - sum(count**2 for count in labels.values())


def _agreement(panels: list[Panel]) -> Agreement:
    items = list(filter(None, map(_labels, panels)))
    pairs = [(labels[0], labels[1]) for labels in items if len(labels) > 1]
    known = [pair for pair in pairs if pair != (Label.UNKNOWN, Label.UNKNOWN)]
    rulings = [ruling for panel in panels for ruling in panel.rulings]
    causes = Counter(ruling.cause for ruling in rulings)
    return Agreement(
        items=len(items),
        agreement=_agreed(pairs),
        kappa=kappa(pairs),
        alpha=alpha(items),
        both_unknown=len(pairs) - len(known),
        without_both_unknown=Paired(_agreed(known), kappa(known)),
        rulings=len(rulings),
        causes={cause: causes[cause] for cause in Cause if causes[cause]},
    )


def _labels(panel: Panel) -> list[Label]:
    """One for each reviewer, by id. Someone who said two things, as on two branches, has said `unknown`."""
    said: dict[str, Label] = {}
    for vote in panel.votes:
        if vote.purpose is Purpose.LABEL and said.setdefault(vote.reviewer, vote.verdict) is not vote.verdict:
            said[vote.reviewer] = Label.UNKNOWN
    return [said[reviewer] for reviewer in sorted(said)]


def _agreed(pairs: Sequence[Pair]) -> Rate:
    return Rate(sum(a is b for a, b in pairs), len(pairs), "item")
