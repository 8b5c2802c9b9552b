"""`review queue` and `review summary`."""

from collections.abc import Iterator

from evalgate.console.drawing import draw
from evalgate.console.screen import Cell, Screen
from evalgate.decision.labels.agreement import Agreement
from evalgate.decision.labels.reviewer_quality import ReviewerQuality
from evalgate.decision.review.capacity import Workload
from evalgate.decision.review.sample_coverage import Sample
from evalgate.features.review.views.status import QueueView, SummaryView
from evalgate.model.ruleset import Severity
from evalgate.model.verdict import Rate, quantity
from evalgate.shared import phrases

_ROWS, _STRATA = 20, 8
_NO_STRATUM = "(no scope)"


@draw.register
def _queue(view: QueueView, screen: Screen) -> None:
    aside = f"{view.closed} closed" + f", {view.other_roles} open for other roles" * bool(view.other_roles)
    screen.heading(f"{quantity(len(view.items), 'open item')} in {quantity(view.cases, 'case')}", (aside, ""))
    screen.rows((why, f"{quantity(n.items, 'item')} in {quantity(n.cases, 'case')}") for why, n in view.reasons.items())
    screen.gap()
    worst_first = sorted(view.items, key=lambda item: -list(Severity).index(item.severity))
    screen.rows((i.case, i.criterion, i.role or "anyone", ", ".join(i.reasons)) for i in worst_first[:_ROWS])
    if len(view.items) > _ROWS:
        screen.line(f"and {len(view.items) - _ROWS} more: --json lists them all.", indent=2)
    if view.sample:
        _sample(view.sample, screen)
    if view.capacity:
        screen.heading("Capacity")
        screen.rows(
            ("" if n else load.role or "anyone", line) for load in view.capacity for n, line in enumerate(_load(load))
        )
    if view.items:
        role = ("--role", view.role) if view.role else ()
        screen.next(
            phrases.command("review", "start", view.run, "--reviewer", "ID"),
            phrases.command("review", "export", view.run, *role, "-o", "FILE"),
        )
    else:
        screen.next(phrases.command(*(("review", "queue") if view.other_roles else ("gate",)), view.run))


def _sample(sample: Sample, screen: Screen) -> None:
    screen.heading("Sample", (f"{sample.drawn} drawn, {sample.open} still open", ""))
    largest = sorted(sample.strata, key=lambda stratum: -stratum.cases)
    screen.rows(
        (s.name or _NO_STRATUM, f"{s.drawn} of {s.cases} drawn, {s.covered} ever reviewed") for s in largest[:_STRATA]
    )
    if len(largest) > _STRATA:
        screen.line(f"and {len(largest) - _STRATA} more: --json lists them all.", indent=2)
    screen.heading("Coverage", (f"{sample.covered} reviewed in the sample of some run", ""))
    lists = {
        "by run": [f"{run} ({count})" for run, count in sample.by_run.items()],
        "strata never": [f"[{s.name}]" if s.name else _NO_STRATUM for s in largest if not s.covered],
        "cases never": sample.never,
    }
    if sample.covered.n:
        screen.rows((label, phrases.some(names)) for label, names in lists.items() if names)


def _load(load: Workload) -> Iterator[Cell]:
    time = "hours unknown, as no minutes are recorded" if load.hours is None else f"about {_time(load.hours)}"
    yield f"{quantity(load.items, 'item')}, {quantity(load.labels, 'label')} to give: {time}"
    if load.hours_stated is not None:
        spent = f"{_time(load.hours_spent)} spent of {load.hours_stated:g} h" + ", which is not enough" * bool(
            load.over
        )
        due = f"; {'was ' * load.overdue}due {load.due}" * bool(load.due)
        yield spent + due, "yellow" if load.over or load.overdue else ""
    people = {
        "available": load.available,
        "away": load.away,
        "conflict of interest": [f"{name} ({quantity(n, 'item')})" for name, n in load.conflicted.items()],
    }
    yield from (f"{label}: {phrases.some(names)}" for label, names in people.items() if names)
    if load.unstaffed:
        who = "Too few are" if load.available else "Nobody is"
        yield f"{who} available to close {quantity(load.unstaffed, 'item')}, and nobody else may stand in.", "red"


def _time(hours: float) -> str:
    return f"{hours:.1f} h" if hours >= 1 else f"{hours * 60:.0f} min"


@draw.register
def _summary(view: SummaryView, screen: Screen) -> None:
    screen.heading(f"Review of {view.run}", (f"{view.closed} closed, {view.open} open", ""))
    if not view.criteria:
        screen.line("No label holds for this run yet.", indent=2)
    for name, found in view.criteria.items():
        screen.heading(name, (f"{quantity(found.items, 'item')} labelled", ""))
        screen.rows(_agreement(found))
    if view.reviewers:
        screen.heading("Reviewers", ("over all runs of the suite", ""))
        rows = [
            (name, str(r.labels), _count(r.anchors), _count(r.relabels), _minutes(r.median_minutes))
            for name, r in view.reviewers.items()
        ]
        screen.rows([[(title, "dim") for title in ("", "labels", "anchors", "relabels", "median time")], *rows])
        screen.notices(note for name, quality in view.reviewers.items() for note in _flags(name, quality))
    screen.next(phrases.command(*(("review", "queue") if view.open else ("gate",)), view.run))


def _agreement(found: Agreement) -> Iterator[tuple[str, str]]:
    if not found.agreement.of:
        yield "agreement", "not measured: no item has two reviewers"
    else:
        yield "agreement", f"{found.agreement}, kappa {_figure(found.kappa)}, alpha {_figure(found.alpha)}"
    if found.both_unknown:
        rest = found.without_both_unknown
        yield "both unknown", f"{found.both_unknown}; without them {rest.agreement}, kappa {_figure(rest.kappa)}"
    if found.rulings:
        causes = ", ".join(f"{cause} {count}" for cause, count in found.causes.items())
        yield "rulings", f"{found.rulings}; " + (f"causes: {causes}" if causes else "no cause is given")


def _flags(name: str, quality: ReviewerQuality) -> Iterator[str]:
    if "anchors" in quality.flags:
        yield f"{name} missed a fifth or more of their latest anchors."
    if {"fast", "slow"} & {*quality.flags}:
        yield f"The latest labels of {name} took {quality.recent_pace:.0%} of the usual time."


def _figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.2f}"


def _count(rate: Rate) -> str:
    return f"{rate.n} of {rate.of}" if rate.of else "none"


def _minutes(minutes: float | None) -> str:
    return "not recorded" if minutes is None else f"{minutes:.1f} min"
