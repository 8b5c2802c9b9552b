"""Estimates the pass rate that experts would give, from a model judge's verdicts on many answers and labels on a few.

The judge's raw pass rate is biased by its errors. `evalgate calibrate` shows two standard corrections beside it:
the Rogan-Gladen estimator, and prediction-powered inference. A `Rate` is a count `n` out of a total `of`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

from evalgate.decision.figures.intervals import Interval, Z
from evalgate.model.verdict import Rate

_AGRESTI_COULL_PADDING = Z**2 / 2
"""The passes, and the failures, that the Agresti-Coull interval adds to a sample."""


@dataclass(frozen=True, slots=True)
class CorrectedRate:
    """A pass rate that is corrected for the judge's errors, with its 95% confidence interval."""

    estimate: float
    interval: Interval
    labels: int
    """The number of experts' labels that the correction rests on."""


def rogan_gladen(raw: Rate, sensitivity: Rate, specificity: Rate) -> CorrectedRate | None:
    """Return the judge's `raw` pass rate, corrected by the rates at which it agrees with experts.

    `sensitivity` is its agreement on the answers that experts passed, and `specificity` on those that they failed.
    Returns None unless the judge is clearly better than chance, since the correction divides by that margin. The
    interval is Lang and Reiczigel's, which allows for the sampling error in all three rates.
    """
    if not (raw.of and sensitivity.of and specificity.of):
        return None
    padded_raw, raw_variance = _pad_share(raw.n, raw.of, _AGRESTI_COULL_PADDING)
    padded_sensitivity, sensitivity_variance = _pad_share(sensitivity.n, sensitivity.of, padding=1)
    padded_specificity, specificity_variance = _pad_share(specificity.n, specificity.of, padding=1)
    # The margin over chance is Youden's index.
    margin = _share(sensitivity) + _share(specificity) - 1
    padded_margin = padded_sensitivity + padded_specificity - 1
    if margin <= 0 or padded_margin <= Z * sqrt(sensitivity_variance + specificity_variance):
        return None
    estimate = (_share(raw) + _share(specificity) - 1) / margin
    centre = _clip((padded_raw + padded_specificity - 1) / padded_margin)
    summed_variance = raw_variance + centre**2 * sensitivity_variance + (1 - centre) ** 2 * specificity_variance
    shift = 2 * Z**2 * (centre * sensitivity_variance - (1 - centre) * specificity_variance)
    return _with_interval(estimate, centre + shift, summed_variance / padded_margin**2, sensitivity.of + specificity.of)


def prediction_powered(raw: Rate, sample: Sequence[tuple[bool, bool]]) -> CorrectedRate:
    """Return the judge's `raw` pass rate, corrected by its mean error on a labelled sample.

    `sample` is drawn at random from the answers in `raw`, and says whether the expert and the judge passed each. One
    disagreement each way is added for the interval, so that a sample without any does not claim certainty.
    """
    size = len(sample)
    too_strict = sum(expert_passed and not judge_passed for expert_passed, judge_passed in sample)
    too_lenient = sum(judge_passed and not expert_passed for expert_passed, judge_passed in sample)
    estimate = _share(raw) + (too_strict - too_lenient) / size
    padded_size = size + 2
    mean_squared_error = (too_strict + too_lenient + 2) / padded_size
    mean_error = (too_strict - too_lenient) / padded_size
    error_variance = mean_squared_error - mean_error**2
    centre, rate_variance = _pad_share(_clip(estimate) * raw.of, raw.of, _AGRESTI_COULL_PADDING)
    # The second term falls to zero as the sample grows to hold every answer.
    variance = rate_variance + (1 / size - 1 / raw.of) * error_variance
    return _with_interval(estimate, centre, variance, size)


def _with_interval(estimate: float, centre: float, variance: float, labels: int) -> CorrectedRate:
    """Return an estimate with a normal interval around `centre`, kept within 0 and 1 and widened to contain it."""
    estimate = _clip(estimate)
    half_width = Z * sqrt(variance)
    lower = min(_clip(centre - half_width), estimate)
    upper = max(_clip(centre + half_width), estimate)
    return CorrectedRate(estimate, (lower, upper), labels)


def _pad_share(count: float, total: int, padding: float) -> tuple[float, float]:
    """Return a share and its variance, after adding `padding` observations of each outcome."""
    padded_total = total + 2 * padding
    share = (count + padding) / padded_total
    return share, share * (1 - share) / padded_total


def _share(rate: Rate) -> float:
    return rate.n / rate.of


def _clip(share: float) -> float:
    return min(max(share, 0.0), 1.0)
