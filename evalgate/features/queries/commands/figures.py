"""Declares the commands `slices`, `cost`, `trend` and `noise`, which break figures down and follow them over time.

Each function's docstring is the command's help. Each imports its implementation only when it is called, so that the
program starts quickly. `exit_with_result` prints the result, as JSON if `--json` was given, and exits.
"""

from typing import Annotated

import typer

from evalgate.console.app import app
from evalgate.console.options import JsonOutputFlag, OptionalRunName, OptionalSuiteName, RunName
from evalgate.console.output import exit_with_result
from evalgate.console.progress_bar import progress_bar


@app.command()
def slices(
    run: RunName,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY", help="Group by this case key, such as topic, tenant or expect.owner. Repeatable."),
    ] = None,
    json: JsonOutputFlag = False,
) -> None:
    """Show a run's scores after review, by topic or any other group.

    The exit status is 0 whatever the scores are: `gate` enforces their limits.
    """
    from evalgate.features.queries.slices import slice_run

    exit_with_result(slice_run(run, by or (), progress=progress_bar))


@app.command()
def cost(
    run: RunName,
    hourly_rate: Annotated[
        float | None,
        typer.Option(metavar="AMOUNT", help="The cost of an expert's hour, in the same currency as the calls."),
    ] = None,
    json: JsonOutputFlag = False,
) -> None:
    """Show what a run cost in calls and in experts' time."""
    from evalgate.features.queries.cost import measure_cost

    exit_with_result(measure_cost(run, hourly_rate, progress=progress_bar))


@app.command()
def trend(suite: OptionalSuiteName = None, json: JsonOutputFlag = False) -> None:
    """Show how the share of correct cases changed from run to run.

    The trend line breaks where the cases, the ruleset or a cited source changed, since the scores are not comparable.
    A bridging run, which has the same answers as a run on the other side of the change, joins the line again.
    """
    from evalgate.features.queries.trend import compute_trend

    exit_with_result(compute_trend(suite, progress=progress_bar))


@app.command()
def noise(run: OptionalRunName = None, json: JsonOutputFlag = False) -> None:
    """Show how much answers vary, and suggest `trials` and `max_drop`.

    It reads a run with several trials of each case, by default the latest, and makes no call. It lists the cases that
    vary, pass^k and pass@k, and for each number of trials its calls and the smallest drop that the gate would detect.
    """
    from evalgate.features.queries.noise import describe_noise

    exit_with_result(describe_noise(run, progress=progress_bar))
