"""Commands that come to a result, and whose exit status tells it."""

from evalgate.cli.app import (
    BaselineName,
    CandidateName,
    Json,
    OptionalRun,
    Record,
    RunName,
    app,
    finish,
)
from evalgate.cli.progress import progress_bar


@app.command()
def check(run: RunName, record: Record = False, json: Json = False) -> None:
    """Show what today's rules find in a run.

    Exit status 1 if a case is not correct.
    """
    from evalgate.workflows.looking.check import check

    view = check(run, record=record, progress=progress_bar)
    finish(view, 0 if all(case.terminal.correct for case in view.cases) else 1)


@app.command()
def compare(baseline: BaselineName, candidate: CandidateName, json: Json = False) -> None:
    """Show which cases regressed or were fixed between two runs.

    Both are held to today's ruleset. Exit status 1 if a case regressed or is excluded.
    """
    from evalgate.workflows.looking.compare import compare

    view = compare(baseline, candidate, progress=progress_bar)
    finish(view, 1 if view.regressed or view.excluded else 0)


@app.command()
def verify(run: OptionalRun = None, json: Json = False) -> None:
    """Check the hashes of evidence, and compute its results again.

    Without RUN it verifies everything. Exit status 1 if anything differs.
    """
    from evalgate.workflows.gating.verify import verify

    view = verify(run, progress=progress_bar)
    finish(view, 0 if view.ok else 1)
