"""Prints the result of `evalgate calibrate` in a terminal: how well a model judge agrees with experts' labels.

For each criterion it shows whether the judge is qualified, that is, accurate enough to be relied on. Then come the
confusion matrix and rates, the run's pass rate, and the cases on which the two disagree.
"""

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen
from evalgate.decision.figures.intervals import Interval, RateWithInterval
from evalgate.decision.judge.calibration_sample import MIN_RANDOM_SAMPLE
from evalgate.decision.judge.confusion import JudgeMetrics
from evalgate.decision.judge.corrected_rate import CorrectedRate
from evalgate.features.judge.terminal.provisional import draw_provisional_standing
from evalgate.features.judge.views.calibration import (
    Calibration,
    CalibrationView,
    Disagreement,
    JudgeAgreement,
    PassRate,
)
from evalgate.features.review.views.labels import FORM_SUFFIX
from evalgate.model.roster import Label
from evalgate.model.verdict import Rate, format_count
from evalgate.shared import phrases

_MAX_DISAGREEMENTS_SHOWN = 10


@draw.register
def _draw_calibration(view: CalibrationView, screen: Screen) -> None:
    """Print each criterion, and then the most useful next command. `draw` calls this for a `CalibrationView`."""
    for criterion, calibration in view.criteria.items():
        _draw_criterion(view, criterion, calibration, screen)
    if view.sample:
        screen.heading(f"Wrote {format_count(view.sample.items, 'item')} to {view.sample.file}")
        screen.line("Fill in `reviewer`, `verdict` and `reason` in each row.", indent=2)
        returned_file = "FILE" if view.sample.file.lower().endswith(FORM_SUFFIX) else view.sample.file
        screen.next_commands(phrases.format_command("review", "import", view.run, returned_file))
    elif any(calibration.pass_rate.unjudged for calibration in view.criteria.values()):
        screen.next_commands(phrases.format_command("judge", view.run))
    elif any(calibration.failures_needed for calibration in view.criteria.values()):
        screen.next_commands(phrases.format_command("calibrate", view.run, "-o", "sample.xlsx"))


def _draw_criterion(view: CalibrationView, criterion: str, calibration: Calibration, screen: Screen) -> None:
    _draw_qualification(view.judge, criterion, calibration, screen)
    if calibration.provisional:
        draw_provisional_standing(criterion, calibration.provisional, screen)
    suite = calibration.suite
    suite_title = f"All runs of the suite {view.suite}, which decide whether the judge qualifies"
    if calibration.confusion == suite.confusion and calibration.slices == suite.slices:
        _draw_agreement(f"{suite_title} (the same as run {view.run})", suite, screen)
    else:
        _draw_agreement(suite_title, suite, screen)
        _draw_agreement(f"Run {view.run} alone", calibration, screen)
    _draw_pass_rate(view.run, calibration.pass_rate, screen)
    if calibration.disagreements:
        _draw_disagreements(view.run, calibration.disagreements, screen)
    screen.notices(calibration.notices)


def _draw_qualification(judge: str, criterion: str, calibration: Calibration, screen: Screen) -> None:
    """Print whether the judge is qualified on the criterion and, if not, why and what it still needs."""
    status = (calibration.status, "bold green" if calibration.qualified else "bold yellow")
    identity = f"judge {judge}"
    if calibration.prompt:
        identity += f", prompt {calibration.prompt}"
    screen.heading(criterion, status, (identity, ""))
    for reason in calibration.reasons:
        screen.line("-", reason, indent=2)
    if calibration.failures_needed:
        needed = format_count(calibration.failures_needed, "more failure")
        if calibration.labels_needed:
            needed += f": about {format_count(calibration.labels_needed, 'more label')}"
        screen.line(f"Experts need to find {needed}.", indent=2)
    for prompt, qualified in calibration.other_prompts.items():
        screen.line(f"Under the prompt {prompt} it is {'qualified' if qualified else 'not qualified'}.", indent=2)


def _draw_agreement(title: str, agreement: JudgeAgreement, screen: Screen) -> None:
    """Print the confusion matrix, the rates, and the rates for each kind of answer."""
    screen.heading(title)
    if not _count_answers(agreement):
        screen.line("No answer has both an expert's label and the judge's verdict.", indent=2)
        return
    matrix = [("", *(f"judge {label}" for label in Label))]
    for expert_label, counts in agreement.confusion.items():
        matrix.append((f"expert {expert_label}", *map(str, counts.values())))
    screen.rows(matrix)
    screen.gap()

    rates = _rates_by_name(agreement)
    rate_rows = [(name, _format_rate(rate)) for name, rate in rates.items() if rate.of]
    if agreement.copies:
        rate_rows.append(("copies", f"{agreement.copies} left out, as each answer counts once"))
    screen.rows(rate_rows)

    slice_rows = []
    for trait, figures_by_value in agreement.slices.items():
        for value, figures in figures_by_value.items():
            if _count_answers(figures) < _count_answers(agreement):  # A slice of all the answers would add nothing.
                slice_rows.append((f"{trait} {value}", *map(_format_fraction, _rates_by_name(figures).values())))
    if slice_rows:
        screen.gap()
        screen.rows([("", *rates), *slice_rows])


def _count_answers(figures: JudgeMetrics) -> int:
    """Return how many answers the figures are about, which is the denominator of the rate of unknown verdicts."""
    return figures.unknown.of


def _rates_by_name(figures: JudgeMetrics) -> dict[str, RateWithInterval]:
    return {
        "recall": figures.recall,
        "precision": figures.precision,
        "escalations": figures.escalations,
        "unknown": figures.unknown,
    }


def _draw_pass_rate(run: str, rate: PassRate, screen: Screen) -> None:
    if not rate.raw.of:
        screen.heading(f"Run {run} has not been judged with the current rubric and judge")
        return
    screen.heading(f"Pass rate of run {run}")
    other_counts = {"unknown": rate.unknown.n, "more unjudged": rate.unjudged, "more not graded": rate.excluded}
    raw = _format_rate(rate.raw) + "".join(f"; {count} {name}" for name, count in other_counts.items() if count)
    rogan_gladen = _format_estimate(rate.rogan_gladen, "the labels do not show that the judge beats chance")
    prediction_powered = _format_estimate(
        rate.prediction_powered, f"it takes {MIN_RANDOM_SAMPLE} labels drawn at random, which `calibrate -o FILE` draws"
    )
    screen.rows([("by the judge", raw), ("Rogan-Gladen", rogan_gladen), ("prediction-powered", prediction_powered)])


def _draw_disagreements(run: str, disagreements: list[Disagreement], screen: Screen) -> None:
    screen.heading(f"{format_count(len(disagreements), 'disagreement')} in run {run}")
    listed = disagreements[:_MAX_DISAGREEMENTS_SHOWN]
    screen.rows((row.case, f"expert {row.expert}", f"judge {row.judge}", row.expert_reason) for row in listed)
    if len(disagreements) > len(listed):
        screen.line(f"and {len(disagreements) - len(listed)} more: --json lists them all.", indent=2)


def _format_estimate(corrected: CorrectedRate | None, why_missing: str) -> str:
    if not corrected:
        return f"none: {why_missing}"
    interval = _format_interval(corrected.interval)
    return f"{corrected.estimate:.1%}{interval}, from {format_count(corrected.labels, 'label')}"


def _format_rate(rate: RateWithInterval) -> str:
    return f"{rate}{_format_interval(rate.interval)}"


def _format_interval(interval: Interval | None) -> str:
    if not interval:
        return ""
    low, high = interval
    return f", 95% CI {low:.1%} to {high:.1%}"


def _format_fraction(rate: Rate) -> str:
    return f"{rate.n} of {rate.of}" if rate.of else "-"
