"""Prints how a model judge did on known answers, for `evalgate judge` and `evalgate calibrate`."""

from evalgate.console.screen import Screen
from evalgate.decision.judge.provisional import ProvisionalStanding


def draw_provisional_standing(criterion: str, standing: ProvisionalStanding, screen: Screen) -> None:
    """Print whether the judge is provisional on a criterion, its figures, and any reasons why it is not."""
    status = ("provisional", "bold green") if standing.holds else ("not trusted yet", "bold yellow")
    screen.heading(f"Test on known answers for {criterion}", status)
    rates = {"recall": standing.recall, "precision": standing.precision, "fooled by planted text": standing.planted}
    screen.rows((name, str(rate)) for name, rate in rates.items() if rate.of)
    if standing.holds:
        screen.line(
            "The judge may pass answers on this criterion, although it was not compared with experts.", indent=2
        )
    for reason in standing.reasons:
        screen.line("-", reason, indent=2)
