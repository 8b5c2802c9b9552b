"""Declares `evalgate import traces`. Its docstring is its help, and it imports its implementation only when it runs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evalgate.console.options import JsonOutputFlag
from evalgate.console.output import exit_with_result
from evalgate.console.progress_bar import progress_bar
from evalgate.features.importing.commands import SuiteOption, import_app


@import_app.command()
def traces(
    file: Annotated[Path, Argument(metavar="FILE", help="OTLP JSON, a Langfuse export, or a JSONL or CSV log.")],
    suite: SuiteOption,
    name: Annotated[str, Option(metavar="RUN", help="A name for the new run. A run is never overwritten.")],
    mappings: Annotated[
        list[str] | None,
        Option("--map", metavar="FIELD=PATH", help="Where a log has a field, such as input=request.text. Repeatable."),
    ] = None,
    where: Annotated[
        list[str] | None,
        Option(
            metavar="KEY=VALUE",
            help="Take only matching traces. Write != to exclude a value, and ~ to match a part. Repeatable.",
        ),
    ] = None,
    since: Annotated[str | None, Option(metavar="TIME", help="Take traces from this day or time on.")] = None,
    until: Annotated[str | None, Option(metavar="TIME", help="Take traces before this day or time.")] = None,
    drop_duplicates: Annotated[
        bool, Option("--drop-duplicates", help="Keep one of the traces that have the same question and history.")
    ] = False,
    sample: Annotated[
        int | None, Option(metavar="N", min=1, help="Take N traces at random. Default: all, up to 10,000.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The random seed. The same seed draws the same sample.")] = 0,
    slices: Annotated[
        list[str] | None, Option("--slice-by", metavar="KEY", help="Group the cases by this field. Repeatable.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        Option(metavar="TEXT", help="A public e-mail address or phone number not to mask. Repeatable."),
    ] = None,
    json: JsonOutputFlag = False,
) -> None:
    """Import traces or a log from production.

    Each trace becomes a case, and what production answered becomes the run, never the reference. E-mail addresses,
    phone numbers and keys are masked. Exit status 1 means only that answers are missing: `gate` gives the verdict.
    """
    from evalgate.features.importing.traces.import_traces import TraceOptions, import_traces
    from evalgate.features.importing.traces.selecting import TraceFilter

    trace_filter = TraceFilter(where or (), since, until, slices or ())
    options = TraceOptions(mappings or (), trace_filter, drop_duplicates, sample, seed, keep or ())
    view = import_traces(file, suite=suite, name=name, options=options, progress=progress_bar)
    exit_with_result(view, 1 if view.sealed and view.sealed.unanswered else 0)
