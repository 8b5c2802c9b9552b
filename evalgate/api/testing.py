"""Defines `evalgate.test`, which does what the command `evalgate test` does, for a callable or answers in memory."""

import inspect
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from evalgate.api.answers import Outputs, open_as_file
from evalgate.features.gate.views import GateView
from evalgate.features.run.make_run import RunOptions
from evalgate.features.testing.defaults import choose_suite
from evalgate.features.testing.run_and_gate import run_and_gate
from evalgate.model.errors import InputError
from evalgate.shared.loading import load_current_ruleset
from evalgate.shared.progress import Progress, no_progress
from evalgate.store.watched import hash_watched_files
from evalgate.store.workspace import Workspace

_tested_modules: dict[str, tuple[object, str]] = {}
"""For each watched module that a test found imported: its spec, which a reload replaces, and its file's digest."""


def test(
    suite: str | None = None,
    *,
    system: Callable[[dict[str, Any]], Any] | Path | str | None = None,
    outputs: Outputs | None = None,
    name: str | None = None,
    baseline: str | None = None,
    envelope: bool = False,
    trials: int = 1,
    cases: Sequence[str] = (),
    slices: Sequence[str] = (),
    jobs: int | None = None,
    rate_limit: float | None = None,
    timeout: float = 120,
    retries: int = 2,
    workspace: Path | str = ".",
    progress: Progress = no_progress,
) -> GateView:
    """Get the system's answers to a suite, check them, and return the gate's verdict against the accepted baseline.

    `system` is any callable that takes a case, sync or async, or the path of a system file. `outputs` gives answers
    that already exist in its place. With neither, the system in `system.yaml` is called. A run without a `name` is
    deleted by a later test, unless something needs it.
    """
    if system is not None and outputs is not None:
        raise InputError("evalgate.test takes `system` or `outputs`, and not both. Leave one out.")
    if envelope and not callable(system):
        raise InputError("evalgate.test: `envelope` is for a `system` that is a function. Leave it out.")
    found_workspace = Workspace.find(workspace)
    suite = suite or choose_suite(found_workspace, baseline)
    if callable(system):
        found_workspace.case_files(suite)  # An unknown suite is reported as that, and not as a missing ruleset.
        _refuse_stale_modules(found_workspace, suite)
    with nullcontext() if outputs is None else open_as_file(outputs) as outputs_file:
        options = RunOptions(
            outputs=outputs_file,
            command=None,
            python=None,
            system=None if system is None or callable(system) else str(system),
            function=system if callable(system) else None,
            envelope=envelope,
            trials=trials,
            cases=cases,
            slices=slices,
            jobs=jobs,
            rate_limit=rate_limit,
            timeout=timeout,
            retries=retries,
            cluster=None,
            resume=False,
            keep_from=None,
            synthetic=False,
            parallel_if_safe=True,
            workspace=found_workspace.root,
        )
        return run_and_gate(suite, options, name=name, baseline=baseline, progress=progress)


test.__test__ = False  # type: ignore[attr-defined]  # Or pytest would run it in any test module that imports it.


def _refuse_stale_modules(workspace: Workspace, suite: str) -> None:
    """Raise InputError if a watched module was edited since an earlier test in this process, and not reloaded.

    The run would record the new file, and hold the answers of the old code.
    """
    digests = hash_watched_files(workspace, load_current_ruleset(workspace, suite).watch)
    watched = {(workspace.root / name).resolve(): digest for name, digest in digests.items() if name.endswith(".py")}
    file_names = {path.name for path in watched}
    for module_name, module in sys.modules.copy().items() if watched else ():
        # Any ordinary access to an attribute would make a lazily imported module load.
        spec = inspect.getattr_static(module, "__spec__", None)
        path = Path(getattr(spec, "origin", None) or "")
        digest = watched.get(path.resolve()) if path.name in file_names else None
        if not digest:
            continue
        tested_spec, tested_digest = _tested_modules.get(module_name, (None, digest))
        if tested_spec is spec and tested_digest != digest:
            raise InputError(
                f"the watched file {path.name} changed after Python imported it, so the old code would be tested. "
                f"Call `importlib.reload({module_name})`, or restart Python."
            )
        _tested_modules[module_name] = (spec, digest)
