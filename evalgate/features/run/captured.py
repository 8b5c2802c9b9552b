"""Makes a run from answers that already exist in a file, for `evalgate run --outputs`.

A *run* is the stored, unchangeable record of a suite's answers and of what the checks found in them. The answers are
first collected in a *journal*, a temporary file, so that they need not fit in memory. A *trial* is one attempt of the
system at a case.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from evalgate.features.run.sealing import new_header, seal_run
from evalgate.features.run.selection import select_cases
from evalgate.features.run.views import RunView
from evalgate.model.errors import InputError, InputProblem, suggest_known_word
from evalgate.model.output import Output
from evalgate.model.run import Run
from evalgate.shared.execution.choose import open_executor
from evalgate.shared.execution.executor import LOCAL_EXECUTOR, Executor, read_ahead
from evalgate.shared.loading import Suite, combine_problems, load_suite
from evalgate.shared.progress import Progress, no_progress
from evalgate.store import drafts
from evalgate.store.formats.entry import Entry, display_path
from evalgate.store.formats.jsonl_file import read_jsonl
from evalgate.store.journal import Journal, open_temporary_journal
from evalgate.store.workspace import Workspace

_MAX_SUGGESTIONS = 10
"""How many unknown case ids get a "did you mean". Each suggestion looks at every id of the suite."""


def run_captured(
    suite: str,
    *,
    name: str,
    outputs: Path | str,
    trials: int = 1,
    synthetic: bool = False,
    cases: Sequence[str] = (),
    slices: Sequence[str] = (),
    cluster: str | None = None,
    created: datetime | None = None,
    workspace: Path | str = ".",
    progress: Progress = no_progress,
) -> RunView:
    """Check the answers in the JSONL file `outputs`, and store them as the run `name`.

    `cases` and `slices` limit the run to a part of the suite. A file with one bad line is refused whole.
    `created` dates a run of a shipped example, and is ignored unless the run is synthetic.
    """
    found_workspace = Workspace.find(workspace)
    path = Path(outputs)
    drafts.require_unused_run_name(found_workspace, name)
    whole_suite = load_suite(found_workspace, suite)
    selected, partial = select_cases(whole_suite, cases, slices)
    kind = "synthetic" if synthetic else "captured"
    header = new_header(
        found_workspace, selected, name, trials, partial, kind=kind, adapter="outputs", command=path.name
    )
    if created and synthetic:
        header = header.model_copy(update={"created": created})
    problems: list[InputProblem] = []
    with open_temporary_journal() as journal:
        entries = progress(read_ahead(read_jsonl(path, problems)), "Reading", None)
        added = _add_outputs(entries, journal, whole_suite, problems)
        if not added and not problems:
            problems.append(
                InputProblem('holds no outputs. Write one {"case": …, "output": …} on each line.', display_path(path))
            )
        if problems:
            raise combine_problems(problems)
        with open_executor(cluster) as executor:
            return store_run(found_workspace, header, selected, journal, progress, executor)


def store_run(
    workspace: Workspace,
    header: Run,
    suite: Suite,
    journal: Journal,
    progress: Progress,
    executor: Executor = LOCAL_EXECUTOR,
) -> RunView:
    """Check the outputs in a journal, and store them as a new run.

    A failure leaves no unfinished run behind, since the outputs are still in the file that they came from. Raises
    InputError if an unfinished run has that name.
    """
    with drafts.lock_draft(workspace, header.name) as draft:
        if draft.has_begun:
            raise InputError(
                f"`{header.name}` is an unfinished run. Finish it with --resume, or choose another --name."
            )
        try:
            return seal_run(workspace, draft, header, suite, journal, progress, executor)
        finally:
            draft.discard()


def _add_outputs(entries: Iterable[Entry], journal: Journal, suite: Suite, problems: list[InputProblem]) -> int:
    """Add each valid output to the journal, and return how many there were. Append the others to `problems`."""
    added = 0
    for entry in entries:
        output = entry.validate_as(Output, problems)
        if not output:
            continue
        if output.case not in suite.cases:
            if len(problems) < _MAX_SUGGESTIONS:
                hint = suggest_known_word(output.case, suite.cases)
            else:
                hint = "Add the case, or remove the line."
            problems.append(entry.error_at(f"the suite has no case `{output.case}`. {hint}", "case"))
        elif journal.has_output(output.case, output.trial):
            message = f"`{output.case}` has an output for trial {output.trial} already. Give each its own `trial`."
            problems.append(entry.error_at(message, "case"))
        else:
            journal.append(output)
            added += 1
    return added
