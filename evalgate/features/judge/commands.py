"""Defines the `judge` and `calibrate` commands: their options, and which function does the work.

`judge` asks a model to grade a run's answers, and `calibrate` compares its verdicts with experts' labels. The commands'
docstrings are their `--help` text. Each imports its implementation only when it runs, so that evalgate starts fast.
"""

import math
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from evalgate.console.app import app
from evalgate.console.options import (
    ClusterOption,
    JobsOption,
    JsonOutputFlag,
    RateLimitOption,
    RetriesOption,
    RunName,
    TimeoutOption,
)
from evalgate.console.output import exit_with_result
from evalgate.console.progress_bar import progress_bar
from evalgate.model.errors import InputError


@app.command()
def judge(
    run: RunName,
    file: Annotated[
        Path | None, Option("--import", metavar="FILE", help="Take the verdicts from a JSONL file.")
    ] = None,
    against: Annotated[
        str | None, Option(metavar="RUN", help="Ask the judge whether this run or RUN has the better answers.")
    ] = None,
    probe: Annotated[
        bool, Option("--probe", help="Test whether order, style or prompt injection sways the judge.")
    ] = False,
    criterion: Annotated[
        list[str] | None, Option(metavar="NAME", help="Judge only this criterion. Repeat the option for more.")
    ] = None,
    case: Annotated[
        list[str] | None, Option(metavar="ID", help="Use only this case. Repeat the option for more.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Count calls and tokens. Send and store nothing.")] = False,
    max_calls: Annotated[int | None, Option(metavar="N", min=0, help="Stop after N calls.")] = None,
    max_cost: Annotated[float | None, Option(metavar="X", min=0, help="Stop before the cost goes over X.")] = None,
    jobs: JobsOption = None,
    rate_limit: RateLimitOption = None,
    timeout: TimeoutOption = 120,
    retries: RetriesOption = 2,
    cluster: ClusterOption = None,
    json: JsonOutputFlag = False,
) -> None:
    """Have the ruleset's model judge grade a run. It advises, and never blocks.

    With `judge.provisional`, this also tests the judge on answers whose verdict is known.

    Repeat the command to resume: no reply is paid for twice. Exit status 1 means that a call failed, that the budget
    ran out, or that text planted by --probe fooled the judge.
    """
    from evalgate.features.judge.client import JudgeOptions
    from evalgate.features.judge.importing import import_verdicts
    from evalgate.features.judge.judge_run import prepare_judge_run
    from evalgate.features.judge.live import judge_answers
    from evalgate.features.judge.pairs import import_preferences, judge_pairs, pair_runs
    from evalgate.features.judge.probe import probe_judge
    from evalgate.features.judge.views.judge import JudgeCommandView
    from evalgate.features.review.open_run import load_open_run

    _require_compatible_options(
        probe=probe, importing=bool(file), comparing=bool(against), has_live_options=bool(criterion or case or cluster)
    )
    if max_cost is not None and math.isnan(max_cost):
        raise InputError("--max-cost must be a number.")
    options = JudgeOptions(
        jobs=jobs,
        retries=retries,
        timeout=timeout,
        calls_per_minute=rate_limit,
        max_calls=max_calls,
        max_cost=max_cost,
        dry_run=dry_run,
        cluster=cluster,
        progress=progress_bar,
        ask_for_key=_prompt_for_key,
        notify=partial(typer.echo, err=True),
    )
    criteria = criterion or ()
    case_ids = case or ()
    open_run = load_open_run(run, progress=progress_bar)
    view: JudgeCommandView
    fooled = False
    try:
        if against:
            pair = pair_runs(load_open_run(against, progress=progress_bar), open_run, criteria, case_ids)
            view = import_preferences(pair, file, dry_run) if file else judge_pairs(pair, options)
        elif probe:
            view = probe_judge(prepare_judge_run(open_run, criteria, case_ids), options)
            fooled = bool(view.fooled_criteria) and not dry_run
        elif file:
            view = import_verdicts(prepare_judge_run(open_run), file, dry_run)
        else:
            view = judge_answers(prepare_judge_run(open_run, criteria, case_ids), options, test_ahead=not case_ids)
    except KeyboardInterrupt:
        options.notify("Interrupted. The replies so far are kept: repeat the command to go on.")
        raise
    exit_with_result(view, 1 if view.unfinished or fooled else 0)


def _require_compatible_options(*, probe: bool, importing: bool, comparing: bool, has_live_options: bool) -> None:
    """Raise InputError if `judge` was given options that cannot be used together."""
    if probe and (importing or comparing):
        raise InputError("--probe calls the judge about one run. Leave out --import and --against.")
    if importing and has_live_options:
        raise InputError(
            "--import takes the whole file, and calls nothing. Leave out --criterion, --case and --cluster."
        )


def _prompt_for_key(variable: str) -> str:
    """Ask the user to type the judge's API key, whose variable is not set. Return "" if there is nobody to ask."""
    from getpass import getpass

    if not sys.stdin.isatty():
        return ""
    try:
        return getpass(f"{variable} is not set. The judge's key, which is not stored: ")
    except EOFError:
        return ""


@app.command()
def calibrate(
    run: RunName,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write a sample to label: .html, .xlsx, .csv or .jsonl."),
    ] = None,
    sample: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="The sample's size for each criterion. Default: 60.")
    ] = None,
    json: JsonOutputFlag = False,
) -> None:
    """Compare the judge's verdicts with experts' labels.

    It says whether the judge is qualified, which means that it may pass answers without a person. The exit status is 0
    either way.
    """
    from evalgate.features.judge.calibrate import calibrate
    from evalgate.features.review.open_run import load_open_run

    exit_with_result(calibrate(load_open_run(run, progress=progress_bar), output, sample))
