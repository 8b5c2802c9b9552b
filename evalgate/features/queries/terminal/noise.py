"""Draws the result of `noise` in a terminal: the cases that vary, the reliability, and the settings to choose."""

from evalgate.console.drawing import draw
from evalgate.console.screen import Cell, Screen
from evalgate.decision.noise.advice import TrialPlan
from evalgate.features.queries.views.noise import NoiseView
from evalgate.model.verdict import format_count, format_percent
from evalgate.shared import phrases, trial_phrases

_MAX_CASES = 10
_USUAL_KS = (1, 2, 3, 4, 5, 10, 20)


@draw.register
def _draw_noise(view: NoiseView, screen: Screen) -> None:
    screen.line(("Noise", "bold"), f"{view.run.name} ({phrases.format_origin(view.run)})")
    screen.line(_summarise(view))
    _draw_varying_cases(view, screen)
    _draw_reliability(view, screen)
    if view.varying and view.plans:
        _draw_plans(view, screen)
    if view.advice:
        _draw_advice(view.advice, screen)
    screen.notices(view.notices)
    if view.more_trials:
        screen.next_commands(view.more_trials)


def _summarise(view: NoiseView) -> str:
    if view.trials == 1:
        return "One trial of each case cannot measure noise. It takes at least two, and three are better."
    if not view.plans:
        return "Too few answers are decided to measure noise."
    if not view.varying:
        return f"No case of {view.cases:,} varies in {view.trials} trials, so the gate needs no allowance for noise."
    verb = "varies" if len(view.varying) == 1 else "vary"
    varying = f"{len(view.varying):,} of {format_count(view.cases, 'case')} {verb} in {view.trials} trials."
    if view.smallest_drop is None:
        return f"{varying} With that many, the suite is too small to detect a drop reliably."
    return f"{varying} With that many, the smallest drop that the gate detects is {format_percent(view.smallest_drop)}."


def _draw_varying_cases(view: NoiseView, screen: Screen) -> None:
    rows = []
    for case in view.varying[:_MAX_CASES]:
        marks = trial_phrases.format_marks(case.trials)
        if case.extra:
            marks += f", then {trial_phrases.format_marks(case.extra)}"
        rows.append((case.case, f"{trial_phrases.format_right_count(case.trials + case.extra)} right", marks))
    screen.gap()
    screen.rows(rows)
    if len(view.varying) > _MAX_CASES:
        screen.line((f"and {len(view.varying) - _MAX_CASES:,} more, which --json lists", "dim"), indent=2)


def _draw_reliability(view: NoiseView, screen: Screen) -> None:
    ks = [k for k in range(1, view.trials + 1) if k in _USUAL_KS or k == view.trials]
    header: list[Cell] = [(text, "dim") for text in ("k", "pass^k (all right)", "pass@k (any right)")]
    screen.gap()
    screen.rows([header, *((str(k), f"{view.pass_all[k - 1]:.3f}", f"{view.pass_any[k - 1]:.3f}") for k in ks)])


def _draw_plans(view: NoiseView, screen: Screen) -> None:
    header: list[Cell] = [(text, "dim") for text in ("trials", "calls a run", "lowest max_drop", "smallest drop", "")]
    rows = [header]
    for plan in view.plans:
        remark = "← advised" if view.advice and plan.trials == view.advice.trials else ""
        limits = [format_percent(share) if share else "too few trials" for share in (plan.max_drop, plan.smallest_drop)]
        rows.append([str(plan.trials), f"{plan.calls:,}", *limits, remark])
    screen.gap()
    screen.rows(rows)
    screen.gap()
    screen.line(
        "At that max_drop the unchanged system passes at least 9 times in 10. "
        "The smallest drop is blocked at least 8 times in 10."
    )
    if not view.advice:
        screen.line("No number of trials gives both. The suite needs more cases that the system gets right.")


def _draw_advice(advice: TrialPlan, screen: Screen) -> None:
    assert advice.max_drop is not None
    screen.heading("Put this in the ruleset, and accept a baseline with as many trials:")
    screen.gap()
    for line in ("trials:", f"  all: {advice.trials}", "gate:", f"  max_drop: {100 * advice.max_drop:g}%"):
        screen.line(line, wrap=False)
