"""Intervals and corrected rates. Run this file with `python` to print the coverage that the docs give."""

import random

import pytest
from statsmodels.stats.proportion import proportion_confint

from evalgate.decision.figures.intervals import rate_with_interval, wilson_interval
from evalgate.decision.judge.corrected_rate import prediction_powered, rogan_gladen
from evalgate.model.verdict import Rate

SETTINGS = [
    (0.5, 0.9, 0.7, 400, 100),
    (0.8, 0.95, 0.9, 400, 60),
    (0.9, 0.93, 0.53, 400, 200),
    (0.95, 0.98, 0.9, 400, 100),
    (0.2, 0.9, 0.9, 100, 30),
]
"""The true pass rate, sensitivity, specificity, judged answers and labels."""


def rate(n, of):
    return Rate(n, of, "answer")


@pytest.mark.parametrize(("n", "of"), [(0, 1), (1, 1), (0, 20), (18, 34), (31, 31), (31, 35), (1, 5000)])
def test_wilson_matches_statsmodels(n, of):
    assert wilson_interval(n, of) == pytest.approx(proportion_confint(n, of, method="wilson"), abs=1e-12)


def test_a_rate_of_nothing_has_no_interval():
    assert rate_with_interval(0, 0, "answer").interval is None


def test_rogan_gladen_by_hand():
    found = rogan_gladen(rate(40, 100), rate(90, 100), rate(70, 100))
    assert found.estimate == pytest.approx(0.1667, abs=1e-4)
    assert found.interval[0] < found.estimate < found.interval[1]


@pytest.mark.parametrize(("passed", "estimate"), [(0, 0), (100, 1)])
def test_rogan_gladen_stays_a_share(passed, estimate):
    low, high = (found := rogan_gladen(rate(passed, 100), rate(90, 100), rate(70, 100))).interval
    assert (found.estimate, 0 <= low < high <= 1) == (estimate, True)


@pytest.mark.parametrize(
    ("kept", "caught"), [((50, 100), (50, 100)), ((1, 9), (1, 9)), ((2, 2), (1, 1)), ((9, 9), (0, 0))]
)
def test_no_correction_unless_the_judge_beats_chance(kept, caught):
    assert rogan_gladen(rate(40, 100), rate(*kept), rate(*caught)) is None


def test_prediction_powered_by_hand():
    sample = [(True, True)] * 30 + [(False, True)] * 8 + [(True, False)] * 3 + [(False, False)] * 9
    assert prediction_powered(rate(800, 1000), sample).estimate == pytest.approx(0.8 - 5 / 50)


def test_a_sample_without_a_disagreement_claims_no_certainty():
    low, high = prediction_powered(rate(1000, 1000), [(True, True)] * 30).interval
    assert (low < 0.93, high) == (True, 1)


def simulate(setting, rounds):
    """For each method, whether each interval that it gave holds the true rate. Labels are of the judged answers."""
    true, sensitivity, specificity, answers, labels = setting
    rng, held = random.Random(0), {"raw": [], "rogan_gladen": [], "prediction_powered": []}
    cells = [(True, True), (True, False), (False, False), (False, True)]
    weights = [true * sensitivity, true * (1 - sensitivity), (1 - true) * specificity, (1 - true) * (1 - specificity)]
    for _ in range(rounds):
        run = rng.choices(cells, weights, k=answers)
        raw, sample = rate_with_interval(sum(judge for _, judge in run), answers, "case"), run[:labels]
        kept, lost, caught, missed = map(sample.count, cells)
        corrected = rogan_gladen(raw, rate(kept, kept + lost), rate(caught, caught + missed))
        for method, found in zip(held, (raw, corrected, prediction_powered(raw, sample)), strict=True):
            if found:
                held[method].append(found.interval[0] <= true <= found.interval[1])
    return held


@pytest.mark.parametrize("setting", SETTINGS)
def test_the_corrected_intervals_cover(setting):
    held = simulate(setting, 1000)
    for method in ("rogan_gladen", "prediction_powered"):
        assert len(held[method]) > 700
        assert 0.935 <= sum(held[method]) / len(held[method]) < 1


def test_the_raw_interval_does_not():
    assert sum(simulate(SETTINGS[0], 200)["raw"]) < 20


if __name__ == "__main__":
    for setting in SETTINGS:
        print(setting, *(f"{name} {sum(h) / len(h):.1%} of {len(h)}" for name, h in simulate(setting, 10_000).items()))
