"""Defines the `gate`, `release`, `verify` and `review approve` commands.

Each imports its implementation only when it runs, so that the command line starts quickly. The stage says what the
verdict is for: a merge, a shadow deployment or a release. The *baseline* is an earlier run to compare with, while the
*base* is the git branch that a change is to be merged into.
"""

from pathlib import Path
from typing import Annotated

import typer

from evalgate.console.app import app
from evalgate.console.options import (
    AsOfDateOption,
    BaselineOption,
    JsonOutputFlag,
    OptionalRunName,
    RecordResultFlag,
    RunName,
    StageOption,
)
from evalgate.console.output import exit_with_result
from evalgate.console.progress_bar import progress_bar
from evalgate.features.review.commands.decisions import EXPIRY_DATE_OPTION
from evalgate.features.review.commands.group import ReasonOption, ReviewerOption, ScopeNoteOption, review
from evalgate.model.errors import InputError
from evalgate.model.verdict import Stage, Verdict

EXIT_STATUSES = {Verdict.PASS: 0, Verdict.BLOCKED: 1, Verdict.REVIEW_REQUIRED: 3}


@app.command()
def gate(
    run: OptionalRunName = None,
    baseline: BaselineOption = None,
    base: Annotated[
        str | None, typer.Option(metavar="REF", help="Also check against the rules and evidence of this git branch.")
    ] = None,
    staged: Annotated[
        bool, typer.Option("--staged", help="Decide on the files staged in git, with HEAD as the base.")
    ] = False,
    stage: StageOption = Stage.RELEASE,
    at: AsOfDateOption = None,
    record: RecordResultFlag = False,
    summary: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a summary, as Markdown.")] = None,
    github: Annotated[
        bool, typer.Option("--github", help="In GitHub Actions: write the step summary and annotations.")
    ] = False,
    json: JsonOutputFlag = False,
) -> None:
    """Decide whether a run may be released.

    Without RUN, it decides on every release in runs/release.yaml. Exit status 0 is PASS, 1 is BLOCKED and 3 is
    REVIEW_REQUIRED.
    """
    from evalgate.features.gate.gate import gate as gate_one_run
    from evalgate.features.gate.gate import gate_releases

    if (staged and run is not None) or (baseline and run is None):
        raise InputError("--staged cannot be used with a RUN, and --baseline needs one.")
    if (summary or github) and run is not None:
        raise InputError("--summary and --github cannot be used with a RUN. For one run, use `evalgate report`.")
    if github and (json or staged):
        raise InputError("--github annotates the checkout on standard output. Leave out --json and --staged.")
    if run is None:
        from evalgate.features.gate.ci import report_to_ci

        with report_to_ci(summary, github) as report_verdict:
            releases = gate_releases(base=base, staged=staged, stage=stage, at=at, record=record, progress=progress_bar)
            report_verdict(releases)
            exit_with_result(releases, EXIT_STATUSES[releases.verdict])
    else:
        view = gate_one_run(run, baseline=baseline, base=base, stage=stage, at=at, record=record, progress=progress_bar)
        exit_with_result(view, EXIT_STATUSES[view.verdict])


@app.command()
def release(run: RunName, baseline: BaselineOption = None, json: JsonOutputFlag = False) -> None:
    """Name a run as the release candidate, in runs/release.yaml.

    The candidate that it replaces becomes the baseline, unless that one was blocked.
    """
    from evalgate.features.gate.release import name_release

    exit_with_result(name_release(run, baseline))


@app.command()
def verify(run: OptionalRunName = None, json: JsonOutputFlag = False) -> None:
    """Check that stored evidence is intact, and recompute its results.

    Without RUN it verifies everything. The exit status is 1 if anything differs.
    """
    from evalgate.features.gate.verify import verify as verify_evidence

    view = verify_evidence(run, progress=progress_bar)
    exit_with_result(view, 0 if view.ok else 1)


@review.command()
def approve(
    run: RunName,
    approval: Annotated[str, typer.Argument(metavar="APPROVAL", help="A name under the ruleset's `approvals`.")],
    reviewer: ReviewerOption,
    reason: ReasonOption,
    until: Annotated[str, EXPIRY_DATE_OPTION],
    scope: ScopeNoteOption = None,
    json: JsonOutputFlag = False,
) -> None:
    """Record an approval that the ruleset requires for a release."""
    from evalgate.features.gate.approve import approve as record_approval
    from evalgate.features.review.open_run import load_open_run

    exit_with_result(record_approval(load_open_run(run), approval, reviewer, reason, until, scope))
