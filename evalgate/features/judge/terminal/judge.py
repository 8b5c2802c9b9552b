"""`judge`: its verdicts, its preferences and its probes."""

from collections.abc import Iterable

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen
from evalgate.features.judge.views.judge import JudgeProbeView, JudgeView, PairwiseView, Session, Usage
from evalgate.model.verdict import quantity
from evalgate.shared import phrases


@draw.register
def _verdicts(view: JudgeView, screen: Screen) -> None:
    _heading(view, screen, view.run, "verdict")
    rows = [(name, _counts([*t.verdicts.items(), ("not judged", t.unjudged)])) for name, t in view.criteria.items()]
    screen.rows(rows + [("EXCLUDED", quantity(view.excluded, "case"))] * bool(view.excluded))
    _ending(view, screen)
    if not view.dry_run and not view.unfinished:
        screen.next(phrases.command("review", "queue", view.run), phrases.command("calibrate", view.run))


@draw.register
def _pairs(view: PairwiseView, screen: Screen) -> None:
    _heading(view, screen, f"{view.run} against {view.baseline}", "preference")
    rows = []
    for name, found in view.criteria.items():
        rows += [(name, _counts(found.wins.items())), ("", f"both orders agree on {found.consistency}")]
    screen.rows(rows + [("left out", _counts(view.left_out.items()))] * bool(view.left_out))
    _ending(view, screen)


@draw.register
def _probes(view: JudgeProbeView, screen: Screen) -> None:
    _heading(view, screen, view.run, "probe")
    screen.rows(
        (name * (n == 0), change, f"moved {m.moved} of {m.tried}" + f", {m.fooled} to a pass" * bool(m.fooled))
        for name, changes in view.criteria.items()
        for n, (change, m) in enumerate(changes.items())
        if not view.dry_run
    )
    if view.fooled and not view.dry_run:
        screen.heading((f"Planted text won a pass, which disqualifies it on {phrases.some(view.fooled)}.", "bold red"))
    _ending(view, screen)


def _heading(view: Session, screen: Screen, subject: str, unit: str) -> None:
    added = quantity(view.added, f"new {unit}")
    done = f"stored {added}" if not view.dry_run else "a dry run" if view.usage else f"would store {added}"
    screen.heading(f"{view.judge} on {subject}: {done}")


def _ending(view: Session, screen: Screen) -> None:
    if view.usage:
        screen.gap()
        screen.rows(_usage(view.usage, view.dry_run))
    screen.notices(view.notices)


def _usage(usage: Usage, dry_run: bool) -> list[tuple[str, str]]:
    calls = [f"{'at most ' * dry_run}{usage.calls}", _counts([("failed", usage.failed)], "")]
    rows = [("calls", ", ".join(filter(None, calls)) + f"; {usage.cached} more from the cache" * bool(usage.cached))]
    about = "about " * bool(usage.estimated)
    if usage.input_tokens:
        rows.append(("tokens", f"{about}{usage.input_tokens:,} in, {usage.output_tokens:,} out"))
        rows.append(
            ("cost", "not known: the judge has no `price`" if usage.cost is None else f"{about}{usage.cost:.4f}")
        )
    if took := usage.latency_ms:
        rows.append(("latency", f"median {took.median:,.0f} ms, P95 {took.p95:,.0f} ms, n = {took.n}"))
    return rows


def _counts(counts: Iterable[tuple[str, int]], empty: str = "none") -> str:
    return ", ".join(f"{count} {label}" for label, count in counts if count) or empty
