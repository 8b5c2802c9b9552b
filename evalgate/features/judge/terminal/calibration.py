"""`calibrate`."""

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen
from evalgate.decision.figures.intervals import Bounded, Interval
from evalgate.decision.judge.calibration_sample import LEAST_RANDOM
from evalgate.decision.judge.corrected import Corrected
from evalgate.features.judge.views.calibration import Calibration, CalibrationView, PassRate, Scope
from evalgate.model.roster import Label
from evalgate.model.verdict import Rate, quantity
from evalgate.shared import phrases

_ROWS = 10


@draw.register
def _calibration(view: CalibrationView, screen: Screen) -> None:
    for name, found in view.criteria.items():
        _criterion(view, name, found, screen)
    if view.sample:
        screen.heading(f"Wrote {quantity(view.sample.items, 'item')} to {view.sample.file}")
        screen.line("Fill in `reviewer`, `verdict` and `reason` in each row.", indent=2)
        screen.next(phrases.command("review", "import", view.run, view.sample.file))
    elif any(found.pass_rate.unjudged for found in view.criteria.values()):
        screen.next(phrases.command("judge", view.run))
    elif any(found.failures_needed for found in view.criteria.values()):
        screen.next(phrases.command("calibrate", view.run, "-o", "sample.xlsx"))


def _criterion(view: CalibrationView, name: str, found: Calibration, screen: Screen) -> None:
    verdict = ("qualified", "bold green") if found.qualified else ("not qualified", "bold yellow")
    screen.heading(name, verdict, (f"judge {view.judge}" + f", prompt {found.prompt}" * bool(found.prompt), ""))
    for reason in found.reasons:
        screen.line("-", reason, indent=2)
    if found.failures_needed:
        labels = f": about {quantity(found.labels_needed, 'more label')}" if found.labels_needed else ""
        screen.line(f"Experts need to find {quantity(found.failures_needed, 'more failure')}{labels}.", indent=2)
    for prompt, qualified in found.other_prompts.items():
        screen.line(f"Under the prompt {prompt} it is {'qualified' if qualified else 'not qualified'}.", indent=2)
    alone = (found.confusion, found.slices) == (found.suite.confusion, found.suite.slices)
    _scope(f"Suite {view.suite}, which decides" + f" (the same as run {view.run})" * alone, found.suite, screen)
    if not alone:
        _scope(f"Run {view.run} alone", found, screen)
    _pass_rate(view.run, found.pass_rate, screen)
    if found.disagreements:
        screen.heading(f"{quantity(len(found.disagreements), 'disagreement')} in run {view.run}")
        screen.rows(
            (row.case, f"expert {row.expert}", f"judge {row.judge}", row.expert_reason)
            for row in found.disagreements[:_ROWS]
        )
        if len(found.disagreements) > _ROWS:
            screen.line(f"and {len(found.disagreements) - _ROWS} more: --json lists them all.", indent=2)
    screen.notices(found.notices)


def _scope(title: str, scope: Scope, screen: Screen) -> None:
    screen.heading(title)
    if not scope.unknown.of:
        screen.line("No answer has both an expert's label and the judge's verdict.", indent=2)
        return
    table = [(f"expert {expert}", *map(str, row.values())) for expert, row in scope.confusion.items()]
    screen.rows([("", *(f"judge {label}" for label in Label)), *table])
    screen.gap()
    rates = {
        "recall": scope.recall,
        "precision": scope.precision,
        "escalations": scope.escalations,
        "unknown": scope.unknown,
    }
    copies = [("copies", f"{scope.copies} left out, as each answer counts once")] if scope.copies else []
    screen.rows([*((name, _rate(rate)) for name, rate in rates.items() if rate.of), *copies])
    rows = [
        (f"{trait} {value}", *(_counts(getattr(found, name)) for name in rates))
        for trait, values in scope.slices.items()
        for value, found in values.items()
        if found.unknown.of < scope.unknown.of
    ]
    if rows:
        screen.gap()
        screen.rows([("", *rates), *rows])


def _pass_rate(run: str, rate: PassRate, screen: Screen) -> None:
    if not rate.raw.of:
        screen.heading(f"Run {run} has not been judged under today's rubric and judge")
        return
    screen.heading(f"Pass rate of run {run}")
    apart = {"unknown": rate.unknown.n, "more unjudged": rate.unjudged, "more excluded": rate.excluded}
    beside = "".join(f"; {count} {what}" for what, count in apart.items() if count)
    screen.rows(
        [
            ("by the judge", _rate(rate.raw) + beside),
            ("Rogan-Gladen", _corrected(rate.rogan_gladen, "the labels do not show that the judge beats chance")),
            (
                "prediction-powered",
                _corrected(rate.prediction_powered, f"it takes {LEAST_RANDOM} labels drawn at random, as by -o"),
            ),
        ]
    )


def _corrected(found: Corrected | None, why_not: str) -> str:
    if not found:
        return f"none: {why_not}"
    return f"{found.estimate:.1%}{_between(found.interval)}, from {quantity(found.labels, 'label')}"


def _rate(rate: Bounded) -> str:
    return f"{rate}{_between(rate.interval)}"


def _between(interval: Interval | None) -> str:
    return f", 95% CI {interval[0]:.1%} to {interval[1]:.1%}" if interval else ""


def _counts(rate: Rate) -> str:
    return f"{rate.n} of {rate.of}" if rate.of else "-"
