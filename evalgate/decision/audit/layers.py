"""Counts, for each layer and criterion, the misses and the false alarms that came to light in a period.

A *miss* is a pass that a later layer or an incident showed to be wrong. A *false alarm* is a failure that people passed
or overrode. Both are counted out of the verdicts that got a second look, since the others say nothing either way.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from evalgate.decision.audit.drift import Drift, measure_drift
from evalgate.decision.audit.history import Escape, History, Item, Layer
from evalgate.decision.audit.period import Period
from evalgate.model.roster import Label


@dataclass(frozen=True, slots=True)
class SecondLook:
    """A layer's verdict on one answer that was looked at again. The fields are JSON keys."""

    run: str
    case: str
    """The case's id, or the name of an answer in real work."""
    day: date
    by: str
    """`judge`, `review`, `ruling`, `override`, `outcomes` or `incident`."""


@dataclass(frozen=True, slots=True)
class LayerRecord:
    """How one layer did on one criterion in the period. The fields are JSON keys."""

    layer: Layer
    criterion: str | None
    """None stands for answers that went wrong in real work, on no known criterion."""
    graded: int
    """The distinct answers that the layer graded."""
    failed: Drift
    """The share of those that it failed, beside that of the period before."""
    passes_rechecked: int
    misses: list[SecondLook]
    failures_rechecked: int
    false_alarms: list[SecondLook]


def audit_layers(history: History, period: Period) -> list[LayerRecord]:
    """Return a record for each layer and criterion that graded anything, or was shown to be wrong, in the period."""
    escapes = [escape for escape in history.escapes if escape.day in period]
    records = []
    for layer in Layer:
        for criterion, items in (*history.items_by_criterion.items(), (None, [])):
            missed = [escape for escape in escapes if criterion in escape.missed_by.get(layer, ())]
            record = _audit_criterion(layer, criterion, items, missed, period)
            if record.graded or record.passes_rechecked or record.failures_rechecked:
                records.append(record)
    return records


def _audit_criterion(
    layer: Layer, criterion: str | None, items: Sequence[Item], missed: Sequence[Escape], period: Period
) -> LayerRecord:
    looks: dict[tuple[Label | None, Label], list[SecondLook]] = {}
    for item in items:
        later = find_second_look(item, layer)
        if later and later[1].day in period:
            verdict, look = later
            # Where reviewers disagreed, a ruling confirms one label and overturns another.
            for label in set(item.votes) if layer is Layer.REVIEW else [item.said_by(layer)]:
                looks.setdefault((label, verdict), []).append(look)
    misses = looks.get((Label.PASS, Label.FAIL), [])
    misses += _list_further_misses(missed, misses)
    false_alarms = looks.get((Label.FAIL, Label.PASS), [])
    failed = measure_drift(
        _count_failures(items, layer, period), _count_failures(items, layer, period.previous()), "answer"
    )
    # A pass that people confirmed, and that then went wrong in real work, is one second look and not two.
    missed_cases = {(escape.run, escape.case) for escape in missed}
    confirmed = [look for look in looks.get((Label.PASS, Label.PASS), []) if (look.run, look.case) not in missed_cases]
    return LayerRecord(
        layer=layer,
        criterion=criterion,
        graded=failed.now.of,
        failed=failed,
        passes_rechecked=len(misses) + len(confirmed),
        misses=misses,
        failures_rechecked=len(false_alarms) + len(looks.get((Label.FAIL, Label.FAIL), [])),
        false_alarms=false_alarms,
    )


def find_second_look(item: Item, layer: Layer) -> tuple[Label, SecondLook] | None:
    """Return the last word on an item from anyone after this layer, if there is one.

    People's verdict outranks an override, and both outrank the judge. The judge only advises, so it can find a rule's
    miss, and cannot clear a rule's failure.
    """
    case = item.answer.case
    decision = item.decision
    if layer is Layer.REVIEW:
        if decision and item.ruled:
            return decision.verdict, SecondLook(decision.run, case, decision.day, "ruling")
        return None
    if decision:
        return decision.verdict, SecondLook(decision.run, case, decision.day, "review")
    if layer is Layer.RULES and item.overridden:
        return Label.PASS, SecondLook(item.run, case, item.overridden, "override")
    if layer is Layer.RULES and item.judge in (Label.PASS, Label.FAIL) and item.said_by(layer) is Label.PASS:
        return item.judge, SecondLook(item.run, case, item.days[0], "judge")
    return None


def _list_further_misses(escapes: Sequence[Escape], known: Sequence[SecondLook]) -> list[SecondLook]:
    """Return a miss for each bad answer in real work that is not counted yet."""
    counted = {(miss.run, miss.case) for miss in known}
    misses = []
    for escape in escapes:
        case = escape.case or escape.name
        if (escape.run, case) not in counted:
            counted.add((escape.run, case))
            found_by = "incident" if escape.kind == "incident" else "outcomes"
            misses.append(SecondLook(escape.run, case, escape.day, found_by))
    return misses


def _count_failures(items: Sequence[Item], layer: Layer, period: Period) -> Iterator[tuple[str, bool]]:
    """Yield the case of each answer that the layer graded in the period, and whether it failed it."""
    for item in items:
        in_period = item.voted in period if layer is Layer.REVIEW else item.was_given_in(period)
        label = item.said_by(layer) if in_period else None
        if label:
            yield item.answer.case, label is Label.FAIL
