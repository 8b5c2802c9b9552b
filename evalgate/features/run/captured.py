"""Makes a run of outputs that exist already."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from evalgate.features.run.sealing import new_header, seal, select
from evalgate.features.run.views import RunView
from evalgate.model.errors import Fault, InputError, suggest
from evalgate.model.output import Output
from evalgate.model.run import Run
from evalgate.shared.execution.choose import executor_at
from evalgate.shared.execution.executor import HERE, Executor, read_ahead
from evalgate.shared.loading import Suite, load_suite, refused
from evalgate.shared.progress import Progress, silent
from evalgate.store import drafts
from evalgate.store.formats.entry import Entry, shown
from evalgate.store.formats.jsonl_file import read_jsonl
from evalgate.store.journal import Journal, scratch_journal
from evalgate.store.workspace import Workspace

_SUGGESTIONS = 10
"""Each one looks at every id of the suite."""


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
    workspace: Path | str = ".",
    progress: Progress = silent,
) -> RunView:
    """Stores a JSONL file of outputs as the run `name`. A file with one bad line is refused whole."""
    place, path = Workspace.find(workspace), Path(outputs)
    drafts.refuse_taken(place, name)
    whole = load_suite(place, suite)
    part, partial = select(whole, cases, slices)
    kind = "synthetic" if synthetic else "captured"
    header = new_header(place, part, name, trials, partial, kind=kind, adapter="outputs", command=path.name)
    faults: list[Fault] = []
    with scratch_journal() as journal:
        entries = progress(read_ahead(read_jsonl(path, faults)), "Reading", None)
        if not _take(entries, journal, whole.cases, faults) and not faults:
            faults.append(Fault('holds no outputs. Write one {"case": …, "output": …} on each line.', shown(path)))
        if faults:
            raise refused(faults)
        with executor_at(cluster) as executor:
            return store_run(place, header, part, journal, progress, executor)


def store_run(
    workspace: Workspace, header: Run, suite: Suite, journal: Journal, progress: Progress, executor: Executor = HERE
) -> RunView:
    """A failure leaves nothing behind, since the outputs are still where they came from."""
    with drafts.claim(workspace, header.name) as draft:
        if draft.begun:
            raise InputError(
                f"`{header.name}` is an unfinished run. Finish it with --resume, or choose another --name."
            )
        try:
            return seal(workspace, draft, header, suite, journal, progress, executor)
        finally:
            draft.discard()


def _take(entries: Iterable[Entry], journal: Journal, known: dict[str, bytes], faults: list[Fault]) -> int:
    taken = 0
    for entry in entries:
        if not (output := entry.to(Output, faults)):
            continue
        if output.case not in known:
            hint = suggest(output.case, known) if len(faults) < _SUGGESTIONS else "Add the case, or remove the line."
            faults.append(entry.fault(f"the suite has no case `{output.case}`. {hint}", "case"))
        elif journal.has(output.case, output.trial):
            message = f"`{output.case}` has an output for trial {output.trial} already. Give each its own `trial`."
            faults.append(entry.fault(message, "case"))
        else:
            journal.append(output)
            taken += 1
    return taken
