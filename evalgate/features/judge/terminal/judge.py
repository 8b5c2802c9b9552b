"""Prints the result of `evalgate judge` in a terminal: its verdicts, pairwise preferences or probes, and their cost.

Each function that is registered with `draw` is chosen by the type of its view, which is the command's result.
"""

from collections.abc import Iterable

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen
from evalgate.features.judge.terminal.provisional import draw_provisional_standing
from evalgate.features.judge.views.judge import JudgeCommandView, JudgeProbeView, JudgeView, PairwiseView, Usage
from evalgate.model.verdict import format_count
from evalgate.shared import phrases


@draw.register
def _draw_verdicts(view: JudgeView, screen: Screen) -> None:
    """Print how many cases have each verdict, for each criterion."""
    _draw_heading(view, screen, subject=view.run, record_noun="verdict")
    rows = []
    for criterion, counts in view.criteria.items():
        rows.append((criterion, _format_counts([*counts.verdicts.items(), ("not judged", counts.unjudged)])))
    if view.excluded:
        rows.append((phrases.format_status("EXCLUDED"), format_count(view.excluded, "case")))
    screen.rows(rows)
    for criterion, standing in view.provisional.items():
        draw_provisional_standing(criterion, standing, screen)
    _draw_usage_and_notices(view, screen)
    if not view.dry_run and not view.unfinished:
        screen.next_commands(
            phrases.format_command("review", "queue", view.run), phrases.format_command("calibrate", view.run)
        )


@draw.register
def _draw_preferences(view: PairwiseView, screen: Screen) -> None:
    """Print how often each of two runs won, for each criterion."""
    _draw_heading(view, screen, subject=f"{view.run} against {view.baseline}", record_noun="preference")
    rows = []
    for criterion, counts in view.criteria.items():
        rows.append((criterion, _format_counts(counts.wins.items())))
        rows.append(("", f"both orders agree on {counts.consistency}"))
    if view.left_out:
        rows.append(("left out", _format_counts(view.left_out.items())))
    screen.rows(rows)
    _draw_usage_and_notices(view, screen)


@draw.register
def _draw_probes(view: JudgeProbeView, screen: Screen) -> None:
    """Print how often each kind of change to an answer moved the judge's verdict."""
    _draw_heading(view, screen, subject=view.run, record_noun="probe")
    screen.rows([] if view.dry_run else _probe_rows(view))
    if view.fooled_criteria and not view.dry_run:
        criteria = phrases.list_some(view.fooled_criteria)
        screen.heading(
            (
                f"Text planted in an answer made the judge pass it, which disqualifies the judge on {criteria}.",
                "bold red",
            )
        )
    _draw_usage_and_notices(view, screen)


def _probe_rows(view: JudgeProbeView) -> list[tuple[str, str, str]]:
    """Return a row for each criterion and change. A criterion is named only in its first row."""
    rows = []
    for criterion, counts_by_change in view.criteria.items():
        for position, (change, counts) in enumerate(counts_by_change.items()):
            result = f"moved {counts.moved} of {counts.tried}"
            if counts.fooled:
                result += f", {counts.fooled} to a pass"
            rows.append((criterion if position == 0 else "", change, result))
    return rows


def _draw_heading(view: JudgeCommandView, screen: Screen, subject: str, record_noun: str) -> None:
    added = format_count(view.added, f"new {record_noun}")
    if not view.dry_run:
        outcome = f"stored {added}"
    elif view.usage:
        outcome = "a dry run"
    else:  # The dry run of an import knows what it would store.
        outcome = f"would store {added}"
    screen.heading(f"{view.judge} on {subject}: {outcome}")


def _draw_usage_and_notices(view: JudgeCommandView, screen: Screen) -> None:
    if view.usage:
        screen.gap()
        screen.rows(_usage_rows(view.usage, view.dry_run))
    screen.notices(view.notices)


def _usage_rows(usage: Usage, dry_run: bool) -> list[tuple[str, str]]:
    calls = f"at most {usage.calls}" if dry_run else str(usage.calls)
    if usage.failed:
        calls += f", {usage.failed} failed"
    if usage.cached:
        calls += f"; {usage.cached} more from the cache"
    rows = [("calls", calls)]
    if usage.input_tokens:
        about = "about " if usage.estimated else ""
        cost = "not known: the judge has no `price`" if usage.cost is None else f"{about}{usage.cost:.4f}"
        rows.append(("tokens", f"{about}{usage.input_tokens:,} in, {usage.output_tokens:,} out"))
        rows.append(("cost", cost))
    latency = usage.latency_ms
    if latency:
        rows.append(("latency", f"median {latency.median:,.0f} ms, P95 {latency.p95:,.0f} ms, n = {latency.n}"))
    return rows


def _format_counts(counts: Iterable[tuple[str, int]]) -> str:
    """Return a text such as "3 pass, 1 fail", without the counts that are zero."""
    return ", ".join(f"{count} {label}" for label, count in counts if count) or "none"
