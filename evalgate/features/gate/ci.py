"""Wraps `gate` for a CI system, so that its verdict also becomes a Markdown summary and GitHub's annotations."""

import os
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path

from evalgate.console.output import exit_with_error
from evalgate.features.gate.github_annotations import format_commands
from evalgate.features.gate.pull_request import PullRequestReporter
from evalgate.features.gate.views import ReleasesView
from evalgate.model.errors import EvalgateError, InputError


@contextmanager
def report_to_ci(summary_file: Path | None, github: bool) -> Iterator[Callable[[ReleasesView], None]]:
    """Yield the function to call with the verdict. Run the gate inside the `with` block.

    With `github`, an error in the block is reported to GitHub too, and the annotations are printed at its end.
    """
    if not github:
        yield PullRequestReporter(summary_file, step_summary=None).report_verdict
        return

    step_summary = os.environ.get("GITHUB_STEP_SUMMARY")
    if not step_summary:
        raise InputError("--github needs GITHUB_STEP_SUMMARY, which GitHub Actions sets. Elsewhere use --summary FILE.")
    reporter = PullRequestReporter(summary_file, Path(step_summary))
    # The output quotes answers, which could contain workflow commands. GitHub's runner obeys those in either stream,
    # and reads the two in no fixed order. So all goes to one, with commands switched off until a secret token.
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    try:
        with redirect_stderr(sys.stdout):
            try:
                yield reporter.report_verdict
            except EvalgateError as error:
                reporter.report_error(error)
                exit_with_error(error)
    finally:
        print(f"::{token}::", *format_commands(reporter.annotations), sep="\n", flush=True)
