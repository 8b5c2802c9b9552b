"""Prints the results of `review queue` and `review summary` in a terminal.

`draw` picks the function by the type of the view. An item is one criterion of one case that needs a person's verdict.
"""

from collections.abc import Iterator

from evalgate.console.drawing import draw
from evalgate.console.screen import Cell, Screen
from evalgate.decision.labels.agreement import Agreement
from evalgate.decision.labels.reviewer_quality import ReviewerQuality
from evalgate.decision.review.capacity import Workload
from evalgate.decision.review.queue import PROVISIONAL, QueueItem
from evalgate.decision.review.sample_coverage import SampleSummary
from evalgate.decision.review.schedule import DayLoad
from evalgate.features.review import capacity_phrases
from evalgate.features.review.views.status import QueueView, SummaryView
from evalgate.model.capacity import ANYONE
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import Rate, format_count
from evalgate.shared import phrases

_MAX_ITEMS_SHOWN = 20
_MAX_STRATA_SHOWN = 8
_UNNAMED_STRATUM = "(no scope)"


@draw.register
def _draw_queue(view: QueueView, screen: Screen) -> None:
    """Print the open items, the spot-check sample, each role's workload, and the command to run next."""
    subtitle = f"{view.closed} closed"
    if view.other_roles:
        subtitle += f", {view.other_roles} open for other roles"
    screen.heading(
        f"{format_count(len(view.items), 'open item')} in {format_count(view.cases, 'case')}", (subtitle, "")
    )
    screen.rows(
        (reason, f"{format_count(count.items, 'item')} in {format_count(count.cases, 'case')}")
        for reason, count in view.reasons.items()
    )
    screen.gap()
    _draw_items(view.items, screen)
    if PROVISIONAL in view.reasons:
        screen.notices(
            [
                f"The items marked `{PROVISIONAL}` are answers that the judge passed, "
                "for you to spot-check. No release waits for them."
            ]
        )
    if view.sample:
        _draw_sample(view.sample, screen)
    if view.capacity:
        _draw_capacity(view.capacity, screen)
    if view.items:
        role_option = ("--role", view.role) if view.role else ()
        screen.next_commands(
            phrases.format_command("review", "start", view.run, "--reviewer", "ID"),
            phrases.format_command("review", "export", view.run, *role_option, "-o", "FILE"),
        )
    else:
        screen.next_commands(_queue_or_gate_command(view.run, open_items=view.other_roles))


def _draw_items(items: list[QueueItem], screen: Screen) -> None:
    """Print the first items, the most severe at the top."""
    worst_first = sorted(items, key=lambda item: list(Severity).index(item.severity), reverse=True)
    screen.rows(
        (item.case, item.criterion, item.role or "anyone", ", ".join(item.reasons))
        for item in worst_first[:_MAX_ITEMS_SHOWN]
    )
    _draw_overflow(len(items) - _MAX_ITEMS_SHOWN, screen)


def _draw_overflow(hidden_count: int, screen: Screen) -> None:
    if hidden_count > 0:
        screen.line(f"and {hidden_count} more: --json lists them all.", indent=2)


def _draw_sample(sample: SampleSummary, screen: Screen) -> None:
    """Print this run's draw for the largest strata, and what the samples of all runs have covered."""
    screen.heading("Sample", (f"{sample.drawn} drawn, {sample.open} still open", ""))
    largest_first = sorted(sample.strata, key=lambda stratum: stratum.cases, reverse=True)
    screen.rows(
        (stratum.name or _UNNAMED_STRATUM, f"{stratum.drawn} of {stratum.cases} drawn, {stratum.covered} ever reviewed")
        for stratum in largest_first[:_MAX_STRATA_SHOWN]
    )
    _draw_overflow(len(largest_first) - _MAX_STRATA_SHOWN, screen)
    screen.heading("Coverage", (f"{sample.covered} reviewed in the sample of some run", ""))
    if not sample.covered.n:
        return
    uncovered_strata = [stratum.name for stratum in largest_first if not stratum.covered]
    names_by_label = {
        "by run": [f"{run} ({count})" for run, count in sample.by_run.items()],
        "groups never reviewed": [f"[{name}]" if name else _UNNAMED_STRATUM for name in uncovered_strata],
        "cases never reviewed": sample.never,
    }
    screen.rows((label, phrases.list_some(names)) for label, names in names_by_label.items() if names)


def _draw_capacity(workloads: list[Workload], screen: Screen) -> None:
    screen.heading("Capacity")
    rows = []
    for workload in workloads:
        first_line, *other_lines = _workload_lines(workload)
        rows.append((workload.role or ANYONE, first_line))
        rows += [("", line) for line in other_lines]
    screen.rows(rows)
    for workload in workloads:
        if workload.schedule and workload.schedule.days:
            screen.heading(f"Days of {workload.role or ANYONE}")
            _draw_days(workload.schedule.days, screen)


def _draw_days(days: list[DayLoad], screen: Screen) -> None:
    """Print each day's hours, what is due on it, and who is on duty."""
    rows: list[list[Cell]] = [[(title.lower(), "dim") for title in capacity_phrases.DAY_COLUMNS]]
    for load in days:
        style = "yellow" if load.met is False else ""
        rows.append([(cell, style) for cell in capacity_phrases.format_day_row(load)])
    screen.rows(rows)


def _workload_lines(workload: Workload) -> Iterator[Cell]:
    """Yield the lines about one role: its open work, its time, its people, and any shortage of them."""
    for statement in capacity_phrases.describe_workload(workload):
        yield statement.text, "yellow" if statement.is_warning else ""
    people = {
        "available": workload.available,
        "away": workload.away,
        "conflict of interest": [
            f"{name} ({format_count(count, 'item')})" for name, count in workload.conflicted.items()
        ],
    }
    for label, names in people.items():
        if names:
            yield f"{label}: {phrases.list_some(names)}"
    if workload.unstaffed:
        who = "Too few are" if workload.available else "Nobody is"
        yield (
            f"{who} available to close {format_count(workload.unstaffed, 'item')}, and nobody else may stand in.",
            "red",
        )


@draw.register
def _draw_summary(view: SummaryView, screen: Screen) -> None:
    """Print the agreement on each criterion, and a table of the reviewers."""
    screen.heading(f"Review of {view.run}", (f"{view.closed} closed, {view.open} open", ""))
    if not view.criteria:
        screen.line("No reviewer's verdict applies to this run yet.", indent=2)
    for criterion, agreement in view.criteria.items():
        screen.heading(criterion, (f"{format_count(agreement.items, 'item')} labelled", ""))
        screen.rows(_agreement_rows(agreement))
    if view.reviewers:
        _draw_reviewers(view.reviewers, screen)
    screen.next_commands(_queue_or_gate_command(view.run, open_items=view.open))


def _agreement_rows(figures: Agreement) -> Iterator[tuple[str, str]]:
    if figures.agreement.of:
        statistics = f"kappa {_format_statistic(figures.kappa)}, alpha {_format_statistic(figures.alpha)}"
        yield "agreement", f"{figures.agreement}, {statistics}"
    else:
        yield "agreement", "not measured: no item has two reviewers"
    if figures.both_unknown:
        rest = figures.without_both_unknown
        without_them = f"{rest.agreement}, kappa {_format_statistic(rest.kappa)}"
        yield "both unknown", f"{figures.both_unknown}; without them {without_them}"
    if figures.rulings:
        causes = ", ".join(f"{cause} {count}" for cause, count in figures.causes.items())
        explanation = f"causes: {causes}" if causes else "no cause is given"
        yield "rulings", f"{figures.rulings}; {explanation}"


def _draw_reviewers(reviewers: dict[str, ReviewerQuality], screen: Screen) -> None:
    """Print each reviewer's label count, scores on planted answers (anchors) and repeats (relabels), and pace."""
    screen.heading("Reviewers", ("over all runs of the suite", ""))
    header = [(title, "dim") for title in ("", "labels", "anchors", "relabels", "median time")]
    rows = []
    warnings: list[str] = []
    for name, quality in reviewers.items():
        anchors = _format_score(quality.anchors)
        relabels = _format_score(quality.relabels)
        rows.append((name, str(quality.labels), anchors, relabels, _format_minutes(quality.median_minutes)))
        warnings += _describe_flags(name, quality)
    screen.rows([header, *rows])
    screen.notices(warnings)


def _describe_flags(name: str, quality: ReviewerQuality) -> Iterator[str]:
    if "anchors" in quality.flags:
        yield f"{name} missed a fifth or more of their latest anchors, the items whose right verdict is known."
    if "fast" in quality.flags or "slow" in quality.flags:
        yield f"The latest labels of {name} took {quality.recent_pace:.0%} of the usual time."


def _queue_or_gate_command(run: str, open_items: int) -> str:
    """Return the command to run next: `review queue` while items are open, and then `gate`."""
    return phrases.format_command("review", "queue", run) if open_items else phrases.format_command("gate", run)


def _format_statistic(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.2f}"


def _format_score(rate: Rate) -> str:
    return f"{rate.n} of {rate.of}" if rate.of else "none"


def _format_minutes(minutes: float | None) -> str:
    return "not recorded" if minutes is None else f"{minutes:.1f} min"
