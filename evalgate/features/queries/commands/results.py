"""Declares the commands `check`, `runs` and `show`, which report the results of runs.

Each function's docstring is the command's help. Each imports its implementation only when it is called, so that the
program starts quickly. `exit_with_result` prints the result, as JSON if `--json` was given, and exits.
"""

from evalgate.console.app import app
from evalgate.console.options import (
    BaselineOption,
    CaseId,
    JsonOutputFlag,
    OptionalSuiteName,
    RecordResultFlag,
    RunName,
)
from evalgate.console.output import exit_with_result
from evalgate.console.progress_bar import progress_bar


@app.command()
def check(run: RunName, record: RecordResultFlag = False, json: JsonOutputFlag = False) -> None:
    """Show which of a run's answers fail the current ruleset.

    The exit status is 1 if any case is not correct.
    """
    from evalgate.features.queries.check import check

    view = check(run, record=record, progress=progress_bar)
    all_correct = all(case.terminal.correct for case in view.cases)
    exit_with_result(view, 0 if all_correct else 1)


@app.command()
def runs(suite: OptionalSuiteName = None, json: JsonOutputFlag = False) -> None:
    """List the runs, oldest first."""
    from evalgate.features.queries.list_runs import list_runs

    exit_with_result(list_runs(suite))


@app.command()
def show(run: RunName, case: CaseId, baseline: BaselineOption = None, json: JsonOutputFlag = False) -> None:
    """Show one case in full: findings, input, answer and sources.

    With --baseline, it also shows how the answer changed.
    """
    from evalgate.features.queries.show import show_case

    exit_with_result(show_case(run, case, baseline=baseline))
