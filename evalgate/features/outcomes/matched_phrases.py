"""Words the comparison with matched baselines, for the terminal and for the reports.

Each wording calls the difference observed, because matching evens out only the traits that were declared.
"""

from evalgate.decision.baselines.comparison import ArmMeans, MatchedBaselines, TraitBalance
from evalgate.model.outcomes import Arm
from evalgate.model.traits import ANY, SAME
from evalgate.model.verdict import format_count

BALANCE_HEADER = ("Assisted / baseline", "All", "Paired", "Standardised gap")


def describe_matching(matched: MatchedBaselines) -> list[str]:
    """Return the sentences that say what was paired, and what difference was observed."""
    assisted, baseline = (matched.matched[arm] for arm in Arm)
    rules = [
        trait if rule == SAME else f"{trait} within {rule}" for trait, rule in matched.rules.items() if rule != ANY
    ]
    extent = (
        f"{format_count(assisted.n, 'pair')} from {assisted.of} assisted and {baseline.of} baseline documents, "
        f"matched on {', '.join(rules) or 'no trait'}."
    )
    difference = matched.observed_difference
    if not difference:
        return [extent, "With no pair, there is no observed difference."]
    interval = "one pair gives no interval" if assisted.n == 1 else "no interval, as it is the same in every pair"
    if difference.interval:
        low, high = difference.interval
        interval = f"95% interval {low:+.1f} to {high:+.1f} h"
        if low <= 0 <= high:
            interval += ", which includes no difference"
    return [
        extent,
        f"Observed difference in cycle, assisted minus baseline: mean {difference.mean:+.1f} h ({interval}), "
        f"median {difference.median:+.1f} h.",
        "The pairs may differ in their people and in other traits, so this does not say why.",
    ]


def list_balance_rows(matched: MatchedBaselines) -> list[tuple[str, str, str, str]]:
    """Return the rows of the table of the traits' balance, under `BALANCE_HEADER`."""
    return [
        (
            row.trait if row.value is None else f"{row.trait} {row.value}",
            _format_means(row, row.before),
            _format_means(row, row.after),
            f"{_format_difference(row.before)} → {_format_difference(row.after)}",
        )
        for row in matched.balance
    ]


def _format_means(row: TraitBalance, means: ArmMeans | None) -> str:
    if not means:
        return "none"
    if row.value is None:
        return f"{means.assisted:,.1f} / {means.baseline:,.1f}"
    return f"{means.assisted:.0%} / {means.baseline:.0%}"


def _format_difference(means: ArmMeans | None) -> str:
    if not means:
        return "none"
    return "apart" if means.standardised_difference is None else f"{means.standardised_difference:+.2f}"
