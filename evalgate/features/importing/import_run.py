"""Makes a suite and a run of another tool's file. All of it is read before anything is written."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from evalgate.checks.engine import Engine
from evalgate.features.importing.batch import ORIGINAL, Batch, fingerprint, not_imported
from evalgate.features.importing.import_suite import plan_suite, refuse_bad_name
from evalgate.features.importing.inspect_log import read_inspect
from evalgate.features.importing.promptfoo.reader import read_promptfoo
from evalgate.features.importing.views import ImportView, Omission
from evalgate.features.run.captured import store_run
from evalgate.features.run.sealing import new_header
from evalgate.model import limits
from evalgate.model.errors import Fault, InputError
from evalgate.model.ruleset import CASE, OUTPUT
from evalgate.model.run import Selection
from evalgate.shared.loading import Suite
from evalgate.shared.phrases import command, some
from evalgate.shared.progress import Progress, silent
from evalgate.store import drafts
from evalgate.store.formats.entry import shown
from evalgate.store.journal import Journal, scratch_journal
from evalgate.store.runs import read_case
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file


def import_promptfoo(
    file: Path, *, suite: str, name: str | None, pair: int | None = None, progress: Progress = silent
) -> ImportView:
    place = _here()
    return _import(
        place, "promptfoo", file, lambda batch: read_promptfoo(batch, file, place.root, pair), suite, name, progress
    )


def import_inspect(file: Path, *, suite: str, name: str, progress: Progress = silent) -> ImportView:
    return _import(_here(), "inspect", file, lambda batch: read_inspect(batch, file), suite, name, progress)


def _here() -> Workspace:
    try:
        return Workspace.find(".")
    except InputError:
        return Workspace(Path().resolve())


def _import(
    place: Workspace,
    tool: str,
    file: Path,
    read: Callable[[Batch], None],
    suite: str,
    name: str | None,
    progress: Progress,
) -> ImportView:
    refuse_bad_name(suite)
    if name is not None:
        drafts.refuse_taken(place, name)
        if name in place.run_names():
            raise InputError(f"`{name}` is an unfinished run. Choose another --name.")
    with scratch_journal() as journal:
        try:
            read(batch := Batch(tool, journal.append))
        except RecursionError:
            message = f"it is nested far more than the limit of {limits.NESTING} levels. Flatten it."
            raise InputError(Fault(message, shown(file))) from None
        if journal and name is None:
            raise InputError(Fault("holds answers. Name their run with --name.", shown(file)))
        plan = plan_suite(place, suite, batch)
        notices = batch.notices + plan.notices + _unchecked(plan.suite)
        header = None
        if journal and name:
            cases = len(plan.suite.cases)
            partial = None if batch.planned is None else Selection(of=max(batch.planned, cases))
            notices += ["The run is partial, and can never release the suite."] * bool(partial)
            origin = {"kind": "captured", "adapter": tool, "command": file.name, "model": batch.model}
            header = new_header(place, plan.suite, name, batch.trials, partial, **origin)
            _exclude_disputed(batch, plan.suite, journal, header.created.date())
        for path, content in plan.files.items():
            write_file(path, [content])
        sealed = store_run(place, header, plan.suite, journal, progress) if header else None
    ask = command("run", suite, "--name", "RUN", "--command", "CMD")
    if not sealed:
        notices.append("The file holds no answers, so there is no run yet.")
    steps = [command("check", name), command("gate", name)] if sealed else [ask]
    files = sorted(map(shown, plan.files))
    return ImportView(tool, suite, len(batch.cases), files, _omissions(plan.suite), sealed, notices, steps)


def _exclude_disputed(batch: Batch, suite: Suite, journal: Journal, day: date) -> None:
    """An answer that the other tool failed must not pass through a difference between its checks and ours."""
    engine = Engine(suite.ruleset, suite.registry, day)
    for case_id, trial in sorted(batch.failed):
        case = read_case(suite.cases[case_id])
        if fingerprint(case) != case.meta[ORIGINAL]:
            continue
        [output] = (output for output in journal.outputs(case_id) if output.trial == trial)
        findings = engine.result(case, [output]).trials[trial - 1].findings
        if not any(finding.criterion in (CASE, OUTPUT) for finding in findings):
            error = f"{batch.tool} failed this answer, and the imported checks pass it. Mend the case's checks"
            journal.append(output.model_copy(update={"error": error}))


def _omissions(suite: Suite) -> list[Omission]:
    """As the suite has them, which leaves out those that people have replaced."""
    found: dict[tuple[str, str], list[str]] = {}
    for case in map(read_case, suite.cases.values()):
        for omission in dict.fromkeys(not_imported(case.checks)):
            found.setdefault(omission, []).append(case.id)
    return [Omission(assertion, reason, cases) for (assertion, reason), cases in sorted(found.items())]


def _unchecked(suite: Suite) -> list[str]:
    if suite.ruleset.criteria or not (bare := [c for c, line in suite.cases.items() if not read_case(line).checks]):
        return []
    return [f"Nothing checks {some(bare, 3)}, so the gate will block. Add checks, or a criterion to the ruleset."]
