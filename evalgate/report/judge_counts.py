"""Gives a report one count of the judge's verdicts, for its table of checks and for its section on the judge.

A judge can only ask for a review, so the gate tallies what it fails as unknown. Beside the judge's own figures, that
reads as a contradiction. Reports for people therefore count what the judge said.
"""

from dataclasses import replace

from evalgate.decision.figures.coverage import CheckCoverage
from evalgate.features.judge.views.calibration import PassRate
from evalgate.model.result import JUDGE
from evalgate.report.views import ReportView


def count_failed_by_judge(pass_rate: PassRate) -> int:
    """Return the number of the run's cases to which the judge gave the verdict `fail`."""
    return pass_rate.raw.of - pass_rate.raw.n - pass_rate.unknown.n


def list_check_counts(view: ReportView) -> list[CheckCoverage]:
    """Return the counts of each check, with the judge's own verdicts in the rows of the judge."""
    calibrations = view.calibration.criteria if view.calibration else {}
    rows = []
    for row in view.measures.coverage if view.measures else ():
        if row.check == JUDGE and row.criterion in calibrations:
            rate = calibrations[row.criterion].pass_rate
            rows.append(replace(row, applied=rate.raw.of, failed=count_failed_by_judge(rate), unknown=rate.unknown.n))
        else:
            rows.append(row)
    return rows
