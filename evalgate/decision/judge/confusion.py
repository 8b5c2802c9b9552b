"""The judge's verdicts beside the experts', counted so that copies of an answer add nothing in its favour."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from evalgate.decision.figures.intervals import Bounded, bounded
from evalgate.model.judging import Judgement
from evalgate.model.roster import Label

PASS, FAIL, UNKNOWN = Label.PASS, Label.FAIL, Label.UNKNOWN
_ERRORS = ((FAIL, PASS), (FAIL, UNKNOWN), (PASS, FAIL), (PASS, UNKNOWN))
_WORST_FIRST = (*_ERRORS, (PASS, PASS), (FAIL, FAIL), (UNKNOWN, PASS), (UNKNOWN, UNKNOWN), (UNKNOWN, FAIL))
"""The expert's label and the judge's. A failure caught is last of the closed, since only it earns a qualification."""


@dataclass(frozen=True, slots=True)
class Pair:
    """One answer that experts reviewed and the judge judged."""

    expert: Label
    """Unknown while the item is open because a reviewer could not tell, objects or disagrees."""
    judge: Label
    judgement: Judgement
    """One that gave this verdict, unless they conflict."""
    traits: frozenset[tuple[str, str]]

    @property
    def wrong(self) -> bool:
        return (self.expert, self.judge) in _ERRORS


@dataclass(frozen=True)
class Figures:
    confusion: dict[Label, dict[Label, int]]
    """By the expert's label, then the judge's."""
    recall: Bounded
    """Of the experts' failures, those that the judge failed. Its `unknown` is a miss."""
    precision: Bounded
    """Of the judge's failures that experts closed, those that they confirmed."""
    escalations: Bounded
    """Of the escalations and abstentions that experts passed, those that the judge passed."""
    unknown: Bounded
    """Of the whole table, the answers on which the judge could not tell."""


Slices = dict[str, dict[str, Figures]]
"""By trait, then by its value."""


def once(pairs: Iterable[Pair]) -> list[Pair]:
    """Each output once, as its worst copy. Of items that share only some trials, every error still counts."""
    kept: dict[tuple[str, ...], Pair] = {}
    seen = set[str]()
    for pair in sorted(pairs, key=lambda pair: (_WORST_FIRST.index((pair.expert, pair.judge)), pair.judgement.case)):
        outputs = pair.judgement.binding.outputs
        if first := kept.get(outputs):
            kept[outputs] = replace(first, traits=first.traits | pair.traits)
        elif seen.isdisjoint(outputs) or (pair.wrong and not seen.issuperset(outputs)):
            kept[outputs] = pair
            seen.update(outputs)
    return list(kept.values())


def figures(pairs: Sequence[Pair]) -> Figures:
    counts = Counter((pair.expert, pair.judge) for pair in pairs)
    table = {expert: {judge: counts[expert, judge] for judge in Label} for expert in Label}
    caught = counts[FAIL, FAIL]
    escalations = [pair.judge for pair in pairs if pair.judgement.boundary and pair.expert is PASS]
    return Figures(
        table,
        recall=bounded(caught, sum(table[FAIL].values()), "answer"),
        precision=bounded(caught, caught + counts[PASS, FAIL], "answer"),
        escalations=bounded(escalations.count(PASS), len(escalations), "answer"),
        unknown=bounded(sum(pair.judge is UNKNOWN for pair in pairs), len(pairs), "answer"),
    )


def slices(pairs: Iterable[Pair]) -> Slices:
    groups: dict[tuple[str, str], list[Pair]] = {}
    for pair in pairs:
        for trait in pair.traits:
            groups.setdefault(trait, []).append(pair)
    found: Slices = {}
    for name, value in sorted(groups):
        found.setdefault(name, {})[value] = figures(groups[name, value])
    return found
