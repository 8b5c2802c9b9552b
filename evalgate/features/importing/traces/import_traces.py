"""Turns traces from production into a suite of cases and a run, for `evalgate import traces`.

The file is read once. Its spans are masked and wait in a *spool*, a temporary database. Whole traces are then drawn
from that, and nothing is written to the workspace until all of them are valid.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from evalgate.checks import catalog
from evalgate.features.importing.batch import ImportBatch
from evalgate.features.importing.destination import find_or_start_workspace, require_free_run_name
from evalgate.features.importing.import_suite import SuitePlan, plan_suite, require_valid_suite_name
from evalgate.features.importing.node import Node
from evalgate.features.importing.traces.log_rows import LogReader
from evalgate.features.importing.traces.masking import Masker
from evalgate.features.importing.traces.reading import fill_spool
from evalgate.features.importing.traces.sampling import Draw
from evalgate.features.importing.traces.selecting import TraceFilter
from evalgate.features.importing.traces.spool import open_spool
from evalgate.features.importing.views import ImportView
from evalgate.features.run.captured import store_run
from evalgate.features.run.sealing import new_header
from evalgate.model import limits
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.verdict import format_count
from evalgate.shared.loading import combine_problems
from evalgate.shared.phrases import format_command
from evalgate.shared.progress import Progress, no_progress
from evalgate.store.definitions import DefinitionReader
from evalgate.store.formats.entry import Entry, display_path
from evalgate.store.journal import open_temporary_journal
from evalgate.store.scaffold import STARTER_FOLDER
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file

_STARTER_RULESET = STARTER_FOLDER / "traces" / "ruleset.yaml"
_MAX_MODELS_NAMED = 5


@dataclass(frozen=True)
class TraceOptions:
    """How to read the file, and which of its traces to take."""

    mappings: Sequence[str]
    trace_filter: TraceFilter
    drop_duplicates: bool
    sample: int | None
    seed: int
    keep: Sequence[str]
    """Addresses and phone numbers that are public, and so are not masked."""


def import_traces(
    file: Path, *, suite: str, name: str, options: TraceOptions, progress: Progress = no_progress
) -> ImportView:
    """Make each trace of the file a case of `suite`, and store what production answered as the run `name`."""
    workspace = find_or_start_workspace()
    require_valid_suite_name(suite)
    require_free_run_name(workspace, name)
    with open_temporary_journal() as journal:
        batch = ImportBatch("traces", save_output=journal.append)
        try:
            notices = _read_traces(workspace, file, batch, options, progress)
        except RecursionError:
            message = f"it is nested far more than the limit of {limits.NESTING} levels. Flatten it."
            raise InputError(InputProblem(message, display_path(file))) from None
        plan = _with_starter_ruleset(plan_suite(workspace, suite, batch), workspace)
        origin = {"kind": "captured", "adapter": batch.tool, "command": file.name, "model": batch.model}
        header = new_header(workspace, plan.suite, name, 1, None, **origin)
        for path, content in plan.files.items():
            write_file(path, [content])
        sealed = store_run(workspace, header, plan.suite, journal, progress)
    return ImportView(
        tool=batch.tool,
        suite=suite,
        cases=len(batch.cases),
        files=sorted(map(display_path, plan.files)),
        not_imported=[],
        sealed=sealed,
        notices=notices + plan.notices,
        next=[format_command("review", name), format_command("gate", name)],
    )


def _read_traces(
    workspace: Workspace, file: Path, batch: ImportBatch, options: TraceOptions, progress: Progress
) -> list[str]:
    """Fill the batch with the chosen traces, and return the notices that say how they were read and chosen."""
    log = LogReader(options.mappings)
    reader = DefinitionReader(workspace, catalog.validate_options, [])
    sources = reader.read_sources()
    if sources is None:
        raise combine_problems(reader.errors)
    # A masked help desk's number would no longer be found in the document that it came from.
    masker = Masker([*(f"phone: {text}" for text in options.keep), *(source.text for source in sources)])
    location = Node.from_entry(Entry(None, file, 0))
    draw = Draw(batch, location, options.trace_filter, options.drop_duplicates, options.sample)
    with open_spool(masker, options.seed) as spool:
        fill_spool(spool, file, log, options.trace_filter, progress)
        total = spool.count_traces()
        draw.take_from(spool.read_traces())
    if not batch.cases:
        fix = "Loosen the filter."
        if draw.without_question:
            fix = "Turn on the recording of messages in your instrumentation, or use --map for a log."
        raise location.error(f"no trace is left to import: {_describe_left_out(draw)}. {fix}")
    batch.model = ", ".join(sorted(draw.models)[:_MAX_MODELS_NAMED]) or None
    return list(_describe_reading(log, draw, total, options.seed))


def _describe_reading(log: LogReader, draw: Draw, total: int, seed: int) -> Iterator[str]:
    if log.found:
        yield f"Fields: {', '.join(f'{path} → {field}' for field, path in log.found.items())}."
    for field, line in sorted(log.unreadable.items()):
        form = "an ISO 8601 time" if field == "time" else "a plain number"
        yield f"`{log.found[field]}` is left out where it is not {form}, as on line {line}."
    if draw.examined < total:
        yield f"This is a random sample of the file's {total:,} traces, drawn with --seed {seed}."
        if draw.sample is None:
            yield "The file is too large to import whole by default. Choose the number of cases with --sample."
    left_out = _describe_left_out(draw)
    if left_out:
        yield f"Left out, of {format_count(draw.examined, 'trace')} looked at: {left_out}."
    yield "E-mail addresses, phone numbers and keys are masked. Names are not, so read the files before you commit."


def _describe_left_out(draw: Draw) -> str:
    counts = {
        "filtered out": draw.filtered_out,
        "without a question": draw.without_question,
        "with the same question as another": draw.duplicates,
    }
    return ", ".join(f"{count:,} {reason}" for reason, count in counts.items() if count)


def _with_starter_ruleset(plan: SuitePlan, workspace: Workspace) -> SuitePlan:
    """Return the plan with rules under which each answer waits for a person, unless the suite has its own ruleset.

    A trace has no reference and no checks, so the empty ruleset of other imports would leave nothing to go by.
    """
    path = workspace.root / "rulesets" / f"{plan.suite.name}.yaml"
    if path not in plan.files:
        notice = "These cases have no reference answers, so only your ruleset's other checks judge them."
        if not plan.suite.ruleset.criteria:
            notice = "Nothing checks these cases, so the gate will block. Add a criterion to the ruleset."
        return replace(plan, notices=[*plan.notices, notice])
    reader = DefinitionReader(workspace, catalog.validate_options, [])
    ruleset = reader.read_ruleset(_STARTER_RULESET)
    if ruleset is None:
        raise combine_problems(reader.errors)
    notice = (
        "What production said may be wrong, so it is no reference. "
        "An answer waits for review until its case has `expect.reference`."
    )
    files = plan.files | {path: _STARTER_RULESET.read_bytes()}
    return SuitePlan(replace(plan.suite, ruleset=ruleset), files, [*plan.notices, notice])
