"""What `gate` adds for a CI system: a summary, and GitHub's annotations."""

import os
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path

from evalgate.console.app import fail
from evalgate.features.gate import github_annotations
from evalgate.features.gate.pull_request import Outlets
from evalgate.features.gate.views import ReleasesView
from evalgate.model.errors import EvalgateError, InputError


@contextmanager
def reported(summary: Path | None, github: bool) -> Iterator[Callable[[ReleasesView], None]]:
    """Gives the function to call with the verdict. GitHub is told of an error too."""
    step = os.environ.get("GITHUB_STEP_SUMMARY")
    if github and not step:
        raise InputError("--github needs GITHUB_STEP_SUMMARY, which GitHub Actions sets. Elsewhere use --summary FILE.")
    outlets = Outlets(summary, Path(step) if github and step else None)
    if not github:
        yield outlets.verdict
        return
    # The runner obeys commands in either stream, and reads the two in no fixed order. So all goes to one, with
    # commands switched off until a word that no answer can know.
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    try:
        with redirect_stderr(sys.stdout):
            try:
                yield outlets.verdict
            except EvalgateError as error:
                outlets.failure(error)
                fail(error)
    finally:
        print(f"::{token}::", *github_annotations.commands(outlets.annotations), sep="\n", flush=True)
