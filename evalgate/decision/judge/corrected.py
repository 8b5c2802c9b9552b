"""The pass rate that experts would give, from the judge's verdicts on many answers and their labels on a few."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

from evalgate.decision.figures.intervals import Interval, Z
from evalgate.model.verdict import Rate


@dataclass(frozen=True, slots=True)
class Corrected:
    estimate: float
    interval: Interval
    labels: int
    """How many it rests on."""


def rogan_gladen(raw: Rate, sensitivity: Rate, specificity: Rate) -> Corrected | None:
    """`sensitivity` is of the experts' passes, and `specificity` of their failures.

    None unless the judge is clearly better than chance, since the correction divides by that margin.
    The interval is Lang and Reiczigel's, which allows for the error in all three rates.
    """
    if not (raw.of and sensitivity.of and specificity.of):
        return None
    seen, seen_variance = _padded(raw.n, raw.of, Z**2 / 2)
    kept, kept_variance = _padded(sensitivity.n, sensitivity.of, 1)
    caught, caught_variance = _padded(specificity.n, specificity.of, 1)
    margin = kept + caught - 1
    plain_margin = _share(sensitivity) + _share(specificity) - 1
    if plain_margin <= 0 or margin <= Z * sqrt(kept_variance + caught_variance):
        return None
    centre = _clipped((seen + caught - 1) / margin)
    variance = (seen_variance + centre**2 * kept_variance + (1 - centre) ** 2 * caught_variance) / margin**2
    shift = 2 * Z**2 * (centre * kept_variance - (1 - centre) * caught_variance)
    estimate = (_share(raw) + _share(specificity) - 1) / plain_margin
    return _corrected(estimate, centre + shift, variance, sensitivity.of + specificity.of)


def prediction_powered(raw: Rate, sample: Sequence[tuple[bool, bool]]) -> Corrected:
    """`sample` is drawn at random from the answers in `raw`, and says whether the expert and the judge passed each.

    One disagreement each way is added for the interval, so that a sample without any does not claim certainty.
    """
    size = len(sample)
    strict = sum(expert and not judge for expert, judge in sample)
    lenient = sum(judge and not expert for expert, judge in sample)
    estimate = _share(raw) + (strict - lenient) / size
    spread = (strict + lenient + 2) / (size + 2) - ((strict - lenient) / (size + 2)) ** 2
    centre, variance = _padded(_clipped(estimate) * raw.of, raw.of, Z**2 / 2)
    return _corrected(estimate, centre, variance + (1 / size - 1 / raw.of) * spread, size)


def _corrected(estimate: float, centre: float, variance: float, labels: int) -> Corrected:
    estimate, reach = _clipped(estimate), Z * sqrt(variance)
    interval = min(_clipped(centre - reach), estimate), max(_clipped(centre + reach), estimate)
    return Corrected(estimate, interval, labels)


def _padded(n: float, of: int, added: float) -> tuple[float, float]:
    """A share and its variance, with so many observations added on each side."""
    share = (n + added) / (of + 2 * added)
    return share, share * (1 - share) / (of + 2 * added)


def _share(rate: Rate) -> float:
    return rate.n / rate.of


def _clipped(share: float) -> float:
    return min(max(share, 0.0), 1.0)
