"""Prints the results of `evalgate outcomes import`, `withdraw`, `summary` and `audit` to the terminal.

The commands handle business events, which say what people did with the system's answers in real work. Each function
that is registered with `draw` prints one type of view, and is chosen by the type of its first parameter.
"""

from collections.abc import Iterable

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen, status_cell
from evalgate.decision.baselines.comparison import MatchedBaselines
from evalgate.features.outcomes import matched_phrases
from evalgate.features.outcomes.views import (
    AuditedAnswer,
    AuditView,
    EventImportView,
    Exposure,
    OutcomeSummaryView,
    Spread,
    WithdrawalView,
    WithdrawnEvent,
)
from evalgate.model.outcomes import Arm
from evalgate.model.verdict import format_count
from evalgate.shared import interval_phrases, phrases

_MAX_WITHDRAWN_LISTED = 10
_MAX_UNMATCHED_LISTED = 20
_LABEL_WIDTH = 22
_NUMBER_WIDTH = 6


@draw.register
def _draw_import(view: EventImportView, screen: Screen) -> None:
    """Print how many events were stored, and how many rows added nothing."""
    verb = "Would store" if view.dry_run else "Stored"
    screen.heading(f"{verb} {format_count(view.added, 'event')}")
    counts = {
        "critical": view.critical,
        "amended": view.amended,
        "repeats": view.known,
        "withdrawn before, and left out": view.withdrawn,
    }
    screen.rows((label, str(count)) for label, count in counts.items() if count)
    if not view.dry_run:
        screen.next_commands(phrases.format_command("outcomes", "summary", view.run))


@draw.register
def _draw_withdrawal(view: WithdrawalView, screen: Screen) -> None:
    """Print the events that were taken back."""
    verb = "Would withdraw" if view.dry_run else "Withdrew"
    screen.heading(f"{verb} {format_count(len(view.withdrawn), 'event')}")
    _draw_withdrawn_events(view.withdrawn, screen)
    if not view.dry_run:
        screen.next_commands(
            phrases.format_command("outcomes", "import", view.run, "FILE") + "   (with the rows as they should be)"
        )


@draw.register
def _draw_summary(view: OutcomeSummaryView, screen: Screen) -> None:
    """Print the state of each limit, and then the counts, shares and times behind them."""
    exposure = view.exposure
    screen.heading(status_cell(view.state), f"Outcomes of {view.run}")
    if view.withdrawn:
        screen.line(f"Withdrawn, and not counted: {format_count(len(view.withdrawn), 'event')}", indent=2)
        _draw_withdrawn_events(view.withdrawn, screen)
        screen.gap()
    if not exposure.events:
        screen.line("No outcomes are recorded yet.", indent=2)
        screen.next_commands(phrases.format_command("outcomes", "import", view.run, "FILE"))
        return
    if view.synthetic:
        screen.line(f"Synthetic: {exposure.synthetic} of {format_count(exposure.events, 'event')} made up.", indent=2)
    screen.rows((status_cell(limit.state), limit.detail) for limit in view.limits)
    _draw_exposure(exposure, screen)
    if exposure.answers:
        _draw_action_counts(view, screen)
        _draw_shares_and_effort(view, screen)
    _draw_hours(view, screen)
    if view.matched:
        _draw_matched(view.matched, screen)
    if view.critical:
        screen.heading("Critical")
        _draw_answers(view.critical, screen)
    screen.next_commands(
        phrases.format_command("outcomes", "audit", view.run), phrases.format_command("gate", view.run)
    )


@draw.register
def _draw_audit(view: AuditView, screen: Screen) -> None:
    """Print the answers that an auditor should look at, and how they were chosen."""
    screen.heading(f"{format_count(len(view.answers), 'answer')} of {view.run} to audit")
    drawn = f"{view.drawn.n} drawn from {view.drawn.of} accepted or lightly edited"
    screen.line(f"{drawn}, and all {len(view.answers) - view.drawn.n} others", indent=2)
    screen.gap()
    _draw_answers(view.answers, screen)
    notices = []
    if view.synthetic:
        notices.append("Some or all of the events are synthetic.")
    if view.answers:
        notices.append("Import each mistake that you find as a `correction`.")
    screen.notices(notices)


def _draw_exposure(exposure: Exposure, screen: Screen) -> None:
    """Print how much real work the figures rest on."""
    screen.heading("Exposure")
    extent = f"{format_count(exposure.answers, 'answer')} in {format_count(exposure.documents, 'document')}"
    period = f"from {exposure.first:%Y-%m-%d} to {exposure.last:%Y-%m-%d}"
    screen.line(f"{extent}, {format_count(exposure.reviewers, 'reviewer')}, {period}", indent=2)


def _draw_action_counts(view: OutcomeSummaryView, screen: Screen) -> None:
    screen.heading("Answers, each at its worst")
    rows = []
    for action, count in view.actions.items():
        text = str(count)
        if action in view.found_later:
            text += f", {view.found_later[action]} found after review"
        rows.append((str(action), text))
    screen.rows(rows)


def _draw_shares_and_effort(view: OutcomeSummaryView, screen: Screen) -> None:
    screen.heading("Shares and effort")
    rows = [
        (name.replace("_", " "), interval_phrases.format_estimate(estimate))
        for name, estimate in view.intervals.items()
    ]
    expert_hours = f"{view.expert_hours:.1f}"
    if view.untimed:
        expert_hours += f", and {format_count(view.untimed, 'event')} without minutes"
    rows.append(("expert hours", expert_hours))
    if view.unresolved:
        rows.append(("unresolved", format_count(view.unresolved, "escalation")))
    screen.rows(rows)
    _draw_spread_table("Minutes for one answer", view.minutes.items(), screen)


def _draw_hours(view: OutcomeSummaryView, screen: Screen) -> None:
    """Print how long escalations took, and how long documents took in each arm: with the system and without it."""
    spreads = [("escalation to resolved", view.escalation_hours)]
    notices = []
    for arm, times in view.arms.items():
        spreads.append((f"{arm} cycle", times.cycle))
        if times.paused:
            spreads.append(("  paused", times.paused))
            spreads.append(("  less pauses", times.active))
        if times.open:
            notices.append(f"Not ready, and not in these times: {format_count(times.open, f'{arm} document')}.")
    _draw_spread_table("Hours", spreads, screen)

    medians = view.median_cycle_hours
    if Arm.ASSISTED in medians and Arm.BASELINE in medians:
        difference = medians[Arm.ASSISTED] - medians[Arm.BASELINE]
        comparison = "longer" if difference > 0 else "shorter"
        notices.append(
            f"The observed median cycle is {abs(difference):.1f} hours {comparison} in the assisted arm. "
            "The arms may differ in their documents and people, so this does not say why."
        )
    if view.timing_warning:
        notices.append(view.timing_warning)
    screen.notices(notices)


def _draw_matched(matched: MatchedBaselines, screen: Screen) -> None:
    """Print the observed difference within pairs, the balance of the traits, and the documents without a match."""
    screen.heading("Matched baselines")
    for sentence in matched_phrases.describe_matching(matched):
        screen.line(sentence, indent=2)
    if matched.balance:
        screen.gap()
        screen.rows([matched_phrases.BALANCE_HEADER, *matched_phrases.list_balance_rows(matched)])
    if matched.unmatched:
        screen.heading("Found no match")
        screen.rows((one.document, str(one.arm), one.reason) for one in matched.unmatched[:_MAX_UNMATCHED_LISTED])
    if len(matched.unmatched) > _MAX_UNMATCHED_LISTED:
        screen.line(f"and {len(matched.unmatched) - _MAX_UNMATCHED_LISTED} more: --json lists them all", indent=2)
    screen.notices(matched.warnings)


def _draw_spread_table(title: str, spreads: Iterable[tuple[str, Spread | None]], screen: Screen) -> None:
    """Print a table with a row for each labelled distribution, or nothing if all of them are None."""
    rows = []
    for label, spread in spreads:
        if spread:
            figures = [f"{figure:.1f}" for figure in (spread.min, spread.median, spread.p90, spread.max)]
            rows.append(_align_row(label, str(spread.n), *figures))
    if rows:
        screen.heading(title)
        screen.rows([_align_row("", "n", "min", "median", "p90", "max"), *rows])


def _align_row(label: str, *cells: str) -> tuple[str, ...]:
    return label.ljust(_LABEL_WIDTH), *(cell.rjust(_NUMBER_WIDTH) for cell in cells)


def _draw_answers(answers: list[AuditedAnswer], screen: Screen) -> None:
    """Print each answer with the worst that happened to it, and why."""
    rows = []
    for answer in answers:
        outcome = str(answer.action)
        if answer.later:
            outcome += ", found after review"
        if answer.reason:
            outcome += f": {answer.reason}"
        rows.append((answer.document, answer.answer, outcome))
    screen.rows(rows)


def _draw_withdrawn_events(events: list[WithdrawnEvent], screen: Screen) -> None:
    """Print the first few withdrawn events and every critical one, and count the rest."""
    rows = []
    for index, event in enumerate(events):
        if event.critical or index < _MAX_WITHDRAWN_LISTED:
            description = f"{event.action}, withdrawn by {event.reviewer}: {event.reason}"
            rows.append((event.document, event.answer or "", description))
    screen.rows(rows, indent=4)
    omitted = len(events) - len(rows)
    if omitted:
        screen.line(f"and {omitted} more: --json lists them all", indent=4)
