"""The command that asks a model judge."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from evalgate.console.app import Cluster, Jobs, Json, RateLimit, Retries, RunName, Timeout, app, finish
from evalgate.console.progress_bar import progress_bar
from evalgate.model.errors import InputError


@app.command()
def judge(
    run: RunName,
    file: Annotated[
        Path | None, Option("--import", metavar="FILE", help="Take the verdicts from a JSONL file.")
    ] = None,
    against: Annotated[str | None, Option(metavar="RUN", help="Ask which run has the better answers.")] = None,
    probe: Annotated[bool, Option("--probe", help="Try to move the judge by order, style and planted text.")] = False,
    criterion: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this criterion. Repeat it for more.")
    ] = None,
    case: Annotated[list[str] | None, Option(metavar="ID", help="Only this case. Repeat it for more.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Count calls and tokens. Send and store nothing.")] = False,
    max_calls: Annotated[int | None, Option(metavar="N", min=0, help="Stop after N calls.")] = None,
    max_cost: Annotated[float | None, Option(metavar="X", min=0, help="Stop before the cost passes X.")] = None,
    jobs: Jobs = None,
    rate_limit: RateLimit = None,
    timeout: Timeout = 120,
    retries: Retries = 2,
    cluster: Cluster = None,
    json: Json = False,
) -> None:
    """Ask the ruleset's model judge about a run. It advises, and never blocks.

    Repeat the command to resume: no reply is paid for twice. Exit status 1 means that a call failed, that the budget
    ran out, or that a probe fooled the judge.
    """
    from evalgate.features.judge import importing as judge_import
    from evalgate.features.judge import judge_run as judge_bench
    from evalgate.features.judge import live as judge_live
    from evalgate.features.judge import pairs as judge_pairs
    from evalgate.features.judge import probe as judge_probe
    from evalgate.features.judge.client import JudgeOptions
    from evalgate.features.review.open_run import load_open_run

    if probe and (file or against):
        raise InputError("--probe calls the judge about one run. Leave out --import and --against.")
    if file and (criterion or case or cluster):
        raise InputError(
            "--import takes the whole file, and calls nothing. Leave out --criterion, --case and --cluster."
        )
    if max_cost is not None and not max_cost >= 0:
        raise InputError("--max-cost must be a number.")
    tell = partial(typer.echo, err=True)
    terms = JudgeOptions(
        jobs, retries, timeout, rate_limit, max_calls, max_cost, dry_run, cluster, progress_bar, _ask_key, tell
    )
    desk = load_open_run(run, progress=progress_bar)
    try:
        if against:
            match = judge_pairs.open_match(
                load_open_run(against, progress=progress_bar), desk, criterion or (), case or ()
            )
            wins = (
                judge_pairs.import_preferences(match, file, dry_run) if file else judge_pairs.judge_pairs(match, terms)
            )
            finish(wins, int(wins.unfinished))
        bench = judge_bench.open_bench(desk, criterion or (), case or ())
        if probe:
            moves = judge_probe.probe_judge(bench, terms)
            finish(moves, int(moves.unfinished or bool(moves.fooled and not dry_run)))
        view = judge_import.import_verdicts(bench, file, dry_run) if file else judge_live.judge_run(bench, terms)
    except KeyboardInterrupt:
        tell("Interrupted. The replies so far are kept: repeat the command to go on.")
        raise
    finish(view, int(view.unfinished))


def _ask_key(variable: str) -> str:
    from getpass import getpass

    try:
        return getpass(f"{variable} is not set. The judge's key, which is not stored: ") if sys.stdin.isatty() else ""
    except EOFError:
        return ""


@app.command()
def calibrate(
    run: RunName,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write a sample to label: .xlsx, .csv or .jsonl."),
    ] = None,
    sample: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Its items for each criterion. Default: 60.")
    ] = None,
    json: Json = False,
) -> None:
    """Hold the judge to experts, and say whether it is qualified.

    Exit status 0 either way.
    """
    from evalgate.features.judge.calibrate import calibrate
    from evalgate.features.review.open_run import load_open_run

    finish(calibrate(load_open_run(run, progress=progress_bar), output, sample))
