"""Declares `evalgate report`, `compare` and `audit`, the commands that can write a report to a file.

A docstring is its command's help. The implementation is imported only when it runs, to keep start-up fast.
"""

from pathlib import Path
from typing import Annotated

import typer

from evalgate.console.app import app
from evalgate.console.options import (
    AsOfDateOption,
    BaselineName,
    BaselineOption,
    CandidateName,
    FurtherRuns,
    JsonOutputFlag,
    OptionalSuiteName,
    RunName,
    StageOption,
)
from evalgate.console.output import exit_with_result
from evalgate.console.progress_bar import progress_bar
from evalgate.model.verdict import Stage


@app.command()
def report(
    run: RunName,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .html, .md, .json, .xml, .csv or .zip file.")
    ],
    baseline: BaselineOption = None,
    stage: StageOption = Stage.RELEASE,
    at: AsOfDateOption = None,
    audience: Annotated[
        str | None,
        typer.Option(
            metavar="WHO", help="Include only what this audience may see: aggregate, role:NAME, tenant:NAME or vendor."
        ),
    ] = None,
    note: Annotated[bool, typer.Option("--note", help="Write only the release note, as .md or .json.")] = False,
    json: JsonOutputFlag = False,
) -> None:
    """Write the verdict and its evidence to a file.

    A .xml file is JUnit, and a .zip is a pack that verifies on its own.
    The exit status is 0 once it is written, whatever the verdict.
    """
    from evalgate.report.shares import Audience
    from evalgate.report.write import write_report
    from evalgate.shared.views import FilesView

    view = write_report(
        run, output, baseline=baseline, stage=stage, at=at, audience=audience, note=note, progress=progress_bar
    )
    notices = [f"The verdict in it is {view.verdict}."]
    if audience is not None:
        notices.append(Audience.parse(audience).describe_masking())
    exit_with_result(FilesView(".", [str(output)], notices))


@app.command()
def compare(
    baseline: BaselineName,
    candidate: CandidateName,
    further: FurtherRuns = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Also write a .html, .md or .json file.")
    ] = None,
    json: JsonOutputFlag = False,
) -> None:
    """Compare runs: what got worse or better, latency and cost.

    All are graded by the current ruleset, and each is compared with the first.
    The exit status is 1 if a case got worse or could not be graded in any later run.
    """
    from evalgate.report.comparison import compare_and_write

    view = compare_and_write([baseline, candidate, *(further or [])], output, progress_bar)
    exit_with_result(view, 1 if view.has_regression_or_exclusion() else 0)


@app.command()
def audit(
    suite: OptionalSuiteName = None,
    period: Annotated[
        str,
        typer.Option(
            metavar="WHEN", help="The period to audit, such as 2026-07 or 2026-Q3, or the word month or quarter."
        ),
    ] = "month",
    at: AsOfDateOption = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Also write a .html, .md or .json file.")
    ] = None,
    json: JsonOutputFlag = False,
) -> None:
    """Show what rules, judge and reviewers missed, and propose changes.

    It covers a month or a quarter. It gives the misses and false alarms of each grader and criterion, the age of the
    review queue, and drift in outcomes. It changes nothing. The exit status is 0 whatever it finds.
    """
    from evalgate.report.audit import audit_and_write

    exit_with_result(audit_and_write(suite, period, at, output, progress_bar))
