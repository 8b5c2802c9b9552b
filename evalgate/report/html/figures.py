"""Lengths and numbers for the plots. A plot is laid out in percent, so that its text keeps its size at any width."""

from decimal import Decimal

from evalgate.decision.figures.intervals import Interval


def along(value: float, whole: float = 1) -> str:
    return f"{100 * value / whole if whole else 0:.2f}%"


def percent(share: float) -> str:
    """Rounding shows no miss as 100%, and no hit as 0%."""
    return f"{share if share in (0, 1) else min(max(share, 0.001), 0.999):.1%}".replace(".0%", "%")


def between(interval: Interval | None) -> str:
    return f"{percent(interval[0])} to {percent(interval[1])}" if interval else ""


def amount(value: float) -> str:
    """A small one keeps three digits."""
    return f"{round(value, 2):,.2f}".removesuffix(".00") if value >= 1 else f"{Decimal(f'{value:.3g}'):f}"
