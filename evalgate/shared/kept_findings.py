"""Keeps the findings behind a recorded verdict or check, so that it can be decided again after a check has changed.

A run stores the findings that it had under its own ruleset. A record that was made with other rules, or with other
revisions of the checks, pins its findings beside the run's inputs, in a file that is named by its hash.
"""

from collections.abc import Sequence

from evalgate.model.recorded import RecordedResult
from evalgate.model.ruleset import Ruleset
from evalgate.shared.evaluating import has_current_revisions, recompute_results
from evalgate.store import integrity
from evalgate.store.result_lines import serialise_result
from evalgate.store.runs import RESULTS_FILE, StoredRun

_FIRST_REVISION_THAT_PINS = 2


def pin_findings(runs: Sequence[StoredRun], ruleset: Ruleset) -> dict[str, str]:
    """Pin each run's findings under the ruleset, unless the run stores the same. Return their digests by run digest.

    They go into the first run's workspace, since a baseline may come from a temporary copy of another branch.
    """
    digests = {}
    for run in runs:
        if has_current_revisions(run.header) and _checks_alike(ruleset, run):
            continue
        lines = [serialise_result(result) for _, _, result in recompute_results(run, ruleset)]
        if integrity.digest_lines(lines) != f"sha256:{integrity.file_sha256(run.folder / RESULTS_FILE)}":
            digests[run.digest] = integrity.pin_input(runs[0].workspace, lines)
    return digests


def are_findings_kept(record: RecordedResult, run: StoredRun, ruleset: Ruleset) -> bool:
    """Return whether the findings that a record was made from are still there, pinned or in the run itself.

    Revision 1 of the gate pinned none. All its built-in checks had one revision, so the run's own findings are the
    right ones unless the rules or a plugin had changed. A plugin's revision is its name and version.
    """
    if int(record.revisions["gate"]) >= _FIRST_REVISION_THAT_PINS:
        return True
    plugins = {name: revision for name, revision in run.header.revisions.items() if not revision.isdecimal()}
    return _checks_alike(ruleset, run) and plugins.items() <= record.revisions.items()


def _checks_alike(ruleset: Ruleset, run: StoredRun) -> bool:
    """Return whether a ruleset has the run's own settings for all that can change a finding."""
    if ruleset.digest == run.header.inputs.ruleset:
        return True
    written = ruleset.dump_written_keys()
    own = run.ruleset.dump_written_keys()
    return all(written.get(key) == own.get(key) for key in ("answer", "criteria", "trials", "documents"))
