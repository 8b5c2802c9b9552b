"""`outcomes import`, `summary` and `audit`."""

from collections.abc import Iterable

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen, state
from evalgate.features.outcomes.views import (
    Audited,
    AuditView,
    EventIntakeView,
    OutcomeSummaryView,
    Spread,
    WithdrawalView,
    Withdrawn,
)
from evalgate.model.outcomes import Arm
from evalgate.model.verdict import quantity
from evalgate.shared import interval_phrases, phrases

_WITHDRAWN = 10


@draw.register
def _intake(view: EventIntakeView, screen: Screen) -> None:
    screen.heading(f"{'Would store' if view.dry_run else 'Stored'} {quantity(view.added, 'event')}")
    counts = {"critical": view.critical, "amended": view.amended, "repeats": view.known}
    counts["withdrawn before, and left out"] = view.withdrawn
    screen.rows((label, str(count)) for label, count in counts.items() if count)
    if not view.dry_run:
        screen.next(phrases.command("outcomes", "summary", view.run))


@draw.register
def _withdrawal(view: WithdrawalView, screen: Screen) -> None:
    screen.heading(f"{'Would withdraw' if view.dry_run else 'Withdrew'} {quantity(len(view.withdrawn), 'event')}")
    _withdrawn(view.withdrawn, screen)
    if not view.dry_run:
        screen.next(phrases.command("outcomes", "import", view.run, "FILE") + "   (with the rows as they should be)")


@draw.register
def _summary(view: OutcomeSummaryView, screen: Screen) -> None:
    seen = view.exposure
    screen.heading(state(view.state), f"Outcomes of {view.run}")
    if view.withdrawn:
        screen.line(f"Withdrawn, and in no figure: {quantity(len(view.withdrawn), 'event')}", indent=2)
        _withdrawn(view.withdrawn, screen)
        screen.gap()
    if not seen.events:
        screen.line("There are no events.", indent=2)
        screen.next(phrases.command("outcomes", "import", view.run, "FILE"))
        return
    if view.synthetic:
        screen.line(f"Synthetic: {seen.synthetic} of {quantity(seen.events, 'event')} made up.", indent=2)
    screen.rows((state(limit.state), limit.detail) for limit in view.limits)
    screen.heading("Exposure")
    extent = f"{quantity(seen.answers, 'answer')} in {quantity(seen.documents, 'document')}"
    period = f"from {seen.first:%Y-%m-%d} to {seen.last:%Y-%m-%d}"
    screen.line(f"{extent}, {quantity(seen.reviewers, 'reviewer')}, {period}", indent=2)
    if seen.answers:
        _answers(view, screen)
    _times(view, screen)
    if view.critical:
        screen.heading("Critical")
        _listed(view.critical, screen)
    screen.next(phrases.command("outcomes", "audit", view.run), phrases.command("gate", view.run))


@draw.register
def _audit(view: AuditView, screen: Screen) -> None:
    screen.heading(f"{quantity(len(view.answers), 'answer')} of {view.run} to audit")
    drawn = f"{view.drawn.n} drawn from {view.drawn.of} accepted or lightly edited"
    screen.line(f"{drawn}, and all {len(view.answers) - view.drawn.n} others", indent=2)
    screen.gap()
    _listed(view.answers, screen)
    notices = ["Some or all of the events are synthetic."] * view.synthetic
    screen.notices(notices + ["Import each fault that you find as a `correction`."] * bool(view.answers))


def _answers(view: OutcomeSummaryView, screen: Screen) -> None:
    screen.heading("Answers, each at its worst")
    later = {action: f", {count} found after review" for action, count in view.found_later.items()}
    rows = [(str(action), f"{count}{later.get(action, '')}") for action, count in view.actions.items()]
    screen.rows(rows)
    screen.heading("Shares and effort")
    rows = [(name.replace("_", " "), interval_phrases.stated(found)) for name, found in view.intervals.items()]
    untimed = f", and {quantity(view.untimed, 'event')} without minutes" * bool(view.untimed)
    rows.append(("expert hours", f"{view.expert_hours:.1f}{untimed}"))
    if view.unresolved:
        rows.append(("unresolved", quantity(view.unresolved, "escalation")))
    screen.rows(rows)
    _spreads("Minutes for one answer", view.minutes.items(), screen)


def _times(view: OutcomeSummaryView, screen: Screen) -> None:
    rows = [("escalation to resolved", view.escalation_hours)]
    for arm, took in view.arms.items():
        rows.append((f"{arm} cycle", took.cycle))
        rows += [("  paused", took.paused), ("  less pauses", took.active)] * bool(took.paused)
    _spreads("Hours", rows, screen)
    notices = [
        f"Not ready, and not in these times: {quantity(took.open, f'{arm} document')}."
        for arm, took in view.arms.items()
        if took.open
    ]
    if len(medians := view.median_cycle_hours) == len(Arm):
        gap = medians[Arm.ASSISTED] - medians[Arm.BASELINE]
        notices.append(
            f"The observed median cycle is {abs(gap):.1f} hours {'longer' if gap > 0 else 'shorter'} in the assisted "
            "arm. The arms may differ in their documents and people, so this does not say why."
        )
    screen.notices(notices)


def _spreads(title: str, spreads: Iterable[tuple[str, Spread | None]], screen: Screen) -> None:
    rows = [
        (label, str(s.n), *(f"{mark:.1f}" for mark in (s.min, s.median, s.p90, s.max))) for label, s in spreads if s
    ]
    if rows:
        screen.heading(title)
        table = [("", "n", "min", "median", "p90", "max"), *rows]
        screen.rows((label.ljust(22), *(cell.rjust(6) for cell in cells)) for label, *cells in table)


def _listed(answers: list[Audited], screen: Screen) -> None:
    screen.rows(
        (one.document, one.answer, f"{one.action}{', found after review' * one.later}" + _because(one))
        for one in answers
    )


def _withdrawn(events: list[Withdrawn], screen: Screen) -> None:
    """Every critical one is named."""
    shown = [one for n, one in enumerate(events) if one.critical or n < _WITHDRAWN]
    rows = [(w.document, w.answer or "", f"{w.action}, withdrawn by {w.reviewer}: {w.reason}") for w in shown]
    screen.rows(rows, indent=4)
    if rest := len(events) - len(shown):
        screen.line(f"and {rest} more: --json lists them all", indent=4)


def _because(one: Audited) -> str:
    return f": {one.reason}" if one.reason else ""
