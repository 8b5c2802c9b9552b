"""Lets a run reuse answers that were already paid for: `--resume` after an interruption, and `--from` another run.

Both are refused if the system has changed since, because one run must hold the answers of one version of the system. An
unfinished run is a *draft*, and its answers so far are in its *journal*. The *watched* files are those that the ruleset
names as making up the system, such as its prompts. A trial is one attempt of the system at a case.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from evalgate.decision.same_system import find_borrowed_system
from evalgate.features.run.request import request_for
from evalgate.model.case import Case
from evalgate.model.errors import EvalgateError, InputError
from evalgate.model.run import Run
from evalgate.model.source import Registry
from evalgate.model.verdict import format_count
from evalgate.shared.loading import Suite
from evalgate.store.drafts import RunDraft
from evalgate.store.journal import Journal
from evalgate.store.runs import StoredRun, read_case, read_unverified_header
from evalgate.store.workspace import Workspace

_MAX_CHANGES_SHOWN = 10


def begin_or_resume(workspace: Workspace, draft: RunDraft, header: Run, resume: bool) -> Run:
    """Start the draft, or check that it can be resumed. Return the header that the finished run will have.

    A resumed run keeps the time at which it began, and is checked against the current ruleset. Raises InputError if an
    unfinished run is in the way, or is damaged.
    """
    if not draft.has_begun:
        draft.discard()
        draft.begin(header)
        return header
    if not resume:
        raise InputError(f"`{header.name}` is an unfinished run. Add --resume to finish it, or choose another --name.")
    old_header = read_unverified_header(workspace, header.name)
    if not old_header:
        raise InputError(f"the unfinished run `{header.name}` is damaged. Start again, with another --name.")
    changes = _describe_setup_changes(old_header, header) + _describe_system_changes(old_header, header)
    _refuse_if_changed(f"`{header.name}` cannot be resumed", changes)
    return header.model_copy(update={"created": old_header.created})


@contextmanager
def suggest_resume_on_os_error(draft: RunDraft) -> Iterator[None]:
    """Turn an error such as a full disk into a message which says that the answers so far are kept."""
    try:
        yield
    except OSError as error:
        if draft.target.exists():  # The run was finished, so there is nothing to resume.
            raise
        place = f"{error.filename}: " if error.filename else ""
        cause = f"{place}{error.strerror or error}"
        raise EvalgateError(
            f"{cause}. The answers so far are kept. Fix that, and repeat the command with --resume."
        ) from None


def require_same_system(earlier: StoredRun, header: Run, earlier_name: str) -> None:
    """Raise InputError if the system has changed since the earlier run, whose outputs the new run wants to keep."""
    changes = _describe_system_changes(earlier.header, header)
    _refuse_if_changed(f"the outputs of `{earlier_name}` cannot be reused", changes)


def note_borrowed_system(earlier: StoredRun, header: Run) -> Run:
    """Return the header with a note of the other system, if any, whose answers the run keeps."""
    borrowed = find_borrowed_system(earlier.header.origin, header.origin)
    origin = header.origin.model_copy(update={"kept_system": borrowed})
    return header.model_copy(update={"origin": origin})


def count_first_trials(run: StoredRun) -> int:
    """Return the trials of each case that a live run planned, or if it kept another run's outputs, that one."""
    return run.header.origin.first_trials or max(run.header.trials, run.ruleset.trials.all)


def copy_earlier_outputs(earlier: StoredRun, header: Run, suite: Suite, journal: Journal) -> str:
    """Copy an earlier run's outputs into the journal, and return a notice that says how many were kept.

    A case's outputs are copied only if the case is unchanged, and would be given the same sources.
    """
    kept = 0
    for old_case, _, outputs in earlier.cases_with_outputs():
        line = suite.cases.get(old_case.id)
        if not line:
            continue
        asked_before = what_is_asked(old_case, earlier.registry, earlier.header)
        if asked_before != what_is_asked(read_case(line), suite.registry, header):
            continue
        kept += sum(1 for output in outputs if not output.error)
        for output in outputs:
            if not journal.has_output(output.case, output.trial):
                journal.append(output)
    journal.sync()
    notice = f"Kept {format_count(kept, 'output')} of {earlier.header.name}"
    if earlier.header.origin.command != header.origin.command:
        notice += f", which came from `{earlier.header.origin.command}`"
    return notice + "."


def find_changed_files(old: dict[str, str], new: dict[str, str]) -> list[str]:
    """Return the files that were added, removed or changed, given two mappings of file names to hashes."""
    return sorted(name for name in old.keys() | new.keys() if old.get(name) != new.get(name))


def what_is_asked(case: Case, registry: Registry, run: Run) -> object:
    """Return a value that is equal for two runs if they have the same case and send the same requests for it.

    The case holds any history and turns. What a simulated user says also depends on the model that plays it.
    """
    content = case.model_dump(mode="json", exclude={"meta", "slices"})
    user_model = run.origin.simulated_user if case.simulated_user else None
    return content, request_for(case, registry, run.created.date()), user_model


def _describe_setup_changes(old: Run, new: Run) -> list[str]:
    """List how the cases, sources and options differ from those with which an unfinished run began."""
    changes = []
    if old.inputs.cases != new.inputs.cases:
        changes.append("the cases changed")
    if old.inputs.sources != new.inputs.sources:
        changes.append("the sources changed")
    if old.origin.command != new.origin.command:
        changes.append(f"it began with `{old.origin.command}`")
    if old.trials != new.trials:
        changes.append(f"it began with --trials {old.trials}")
    if old.inputs.cases == new.inputs.cases and old.origin.simulated_user != new.origin.simulated_user:
        changes.append("the simulated user's model changed")
    if old.origin.kept_from != new.origin.kept_from:
        changes.append("it began with another --from")
    if old.origin.kind == "synthetic" and new.origin.kind != "synthetic":
        changes.append("it began with --synthetic")
    return changes


def _describe_system_changes(old: Run, new: Run) -> list[str]:
    """List how the system under test, or the suite's name, differs between two runs."""
    changed_files = find_changed_files(old.watched_with(new.watched), new.watched_with(old.watched))
    changes = [f"the watched file {name} changed" for name in changed_files]
    if old.suite != new.suite:
        changes.append(f"it is a run of the suite `{old.suite}`")
    if old.origin.definition and new.origin.definition and old.origin.definition != new.origin.definition:
        changes.append("the system's file, a variable in it or --envelope changed")
    return changes


def _refuse_if_changed(refusal: str, changes: list[str]) -> None:
    if changes:
        listed = "; ".join(changes[:_MAX_CHANGES_SHOWN])
        raise InputError(f"{refusal}: {listed}. Undo that, or start a new run that calls the system for every case.")
