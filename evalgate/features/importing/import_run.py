"""Turns a promptfoo or Inspect file into a suite of cases and, if it has answers, a run, for `evalgate import`.

The whole file is read before anything is written to the workspace. Meanwhile the answers wait in a journal, which is a
temporary file. They are then graded again by evalgate's own checks, and stored as a sealed (immutable) run. A case that
was run several times has one answer for each attempt, or trial.
"""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from evalgate.checks.engine import Engine
from evalgate.features.importing.batch import FINGERPRINT_KEY, ImportBatch, fingerprint_case
from evalgate.features.importing.destination import find_or_start_workspace, require_free_run_name
from evalgate.features.importing.import_suite import has_rubric, plan_suite, require_valid_suite_name
from evalgate.features.importing.import_systems import plan_systems
from evalgate.features.importing.inspect_log import read_inspect
from evalgate.features.importing.promptfoo.reader import read_promptfoo
from evalgate.features.importing.untranslatable import find_placeholders
from evalgate.features.importing.views import ImportView, UnimportedAssertion
from evalgate.features.run.captured import store_run
from evalgate.features.run.sealing import new_header
from evalgate.model import limits
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.result import Status
from evalgate.model.rubrics import RUBRIC_CHECK
from evalgate.model.ruleset import CASE, OUTPUT
from evalgate.model.run import Selection
from evalgate.shared.loading import Suite
from evalgate.shared.phrases import format_command, list_some
from evalgate.shared.progress import Progress, no_progress
from evalgate.store.formats.entry import display_path
from evalgate.store.journal import Journal, open_temporary_journal
from evalgate.store.runs import read_case
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file

_MAX_CASES_NAMED = 3


def import_promptfoo(
    file: Path, *, suite: str, name: str | None, pair: int | None = None, progress: Progress = no_progress
) -> ImportView:
    """Import promptfoo's results, or its config, into `suite`. Any answers become the run `name`.

    `pair` is the number of the prompt and provider to take, from results that have several.
    """
    workspace = find_or_start_workspace()

    def read_file(batch: ImportBatch) -> None:
        read_promptfoo(batch, file, workspace.root, pair)

    return _import_file(workspace, "promptfoo", file, read_file, suite, name, progress)


def import_inspect(file: Path, *, suite: str, name: str, progress: Progress = no_progress) -> ImportView:
    """Import an Inspect log: its samples become the cases of `suite`, and their answers the run `name`."""
    workspace = find_or_start_workspace()
    return _import_file(workspace, "inspect", file, lambda batch: read_inspect(batch, file), suite, name, progress)


def _import_file(
    workspace: Workspace,
    tool: str,
    file: Path,
    read_file: Callable[[ImportBatch], None],
    suite_name: str,
    run_name: str | None,
    progress: Progress,
) -> ImportView:
    """Let `read_file` fill a batch, then write the suite's files and store the run."""
    require_valid_suite_name(suite_name)
    if run_name is not None:
        require_free_run_name(workspace, run_name)
    with open_temporary_journal() as journal:
        batch = ImportBatch(tool, save_output=journal.append)
        try:
            read_file(batch)
        except RecursionError:
            message = f"it is nested far more than the limit of {limits.NESTING} levels. Flatten it."
            raise InputError(InputProblem(message, display_path(file))) from None
        has_answers = bool(journal)
        if has_answers and run_name is None:
            raise InputError(InputProblem("holds answers. Name their run with --name.", display_path(file)))
        plan = plan_suite(workspace, suite_name, batch)
        systems = plan_systems(workspace, suite_name, batch.systems)
        files = plan.files | systems.files
        notices = batch.notices + plan.notices + systems.notices + _warn_about_unchecked_cases(plan.suite)

        header = None
        if has_answers and run_name:
            partial = None
            if batch.planned_cases is not None:
                partial = Selection(of=max(batch.planned_cases, len(plan.suite.cases)))
                notices.append("The run is partial, and can never release the suite.")
            origin = {"kind": "captured", "adapter": tool, "command": file.name, "model": batch.model}
            header = new_header(workspace, plan.suite, run_name, batch.trials, partial, **origin)
            _exclude_disputed_answers(batch, plan.suite, journal, header.created.date())

        for path, content in files.items():
            write_file(path, [content])
        sealed = store_run(workspace, header, plan.suite, journal, progress) if header else None

    if sealed:
        next_commands = [format_command("check", run_name), format_command("gate", run_name)]
    else:
        notices.append("The file holds no answers, so there is no run yet.")
        next_commands = [format_command("run", suite_name, "--name", "RUN", "--command", "CMD")]
        if systems.usable:
            next_commands = [format_command("test", suite_name, "--system", display_path(systems.usable[0]))]
    return ImportView(
        tool=tool,
        suite=suite_name,
        cases=len(batch.cases),
        files=sorted(map(display_path, files)),
        not_imported=_list_unimported_assertions(plan.suite),
        sealed=sealed,
        notices=notices,
        next=next_commands,
    )


def _exclude_disputed_answers(batch: ImportBatch, suite: Suite, journal: Journal, day: date) -> None:
    """Record an error for each answer that the other tool failed and that the imported checks would pass.

    Otherwise a difference between the two tools' checks could let a wrong answer through. A case that was edited since
    its import is left to its new checks.
    """
    engine = Engine(suite.ruleset, suite.registry, day)
    for case_id, trial in sorted(batch.failed_by_tool):
        case = read_case(suite.cases[case_id])
        was_edited = fingerprint_case(case) != case.meta[FINGERPRINT_KEY]
        if was_edited:
            continue
        [output] = (output for output in journal.read_outputs(case_id) if output.trial == trial)
        findings = engine.check_case(case, [output]).trials[trial - 1].findings
        # A rubric that is still open does not count: a reviewer would not know what else the other tool objected to.
        fails_rubric = any(finding.check == RUBRIC_CHECK and finding.status is Status.FAIL for finding in findings)
        if not fails_rubric and not any(finding.criterion in (CASE, OUTPUT) for finding in findings):
            error = f"{batch.tool} failed this answer, and the imported checks pass it. Correct the case's checks"
            journal.append(output.model_copy(update={"error": error}))


def _list_unimported_assertions(suite: Suite) -> list[UnimportedAssertion]:
    """Return the assertions for which the suite still has a placeholder, and so not those that people replaced."""
    case_ids: dict[tuple[str, str], list[str]] = {}
    for case in map(read_case, suite.cases.values()):
        for placeholder in set(find_placeholders(case.all_checks)):
            case_ids.setdefault(placeholder, []).append(case.id)
    return [UnimportedAssertion(assertion, reason, cases) for (assertion, reason), cases in sorted(case_ids.items())]


def _warn_about_unchecked_cases(suite: Suite) -> list[str]:
    """Return a notice if some case has no checks of its own, and the ruleset has none for all cases."""
    if any(not criterion.reads_case_rubric for criterion in suite.ruleset.criteria.values()):
        return []
    cases = map(read_case, suite.cases.values())
    unchecked = [case.id for case in cases if not case.all_checks and not has_rubric(case)]
    if not unchecked:
        return []
    names = list_some(unchecked, _MAX_CASES_NAMED)
    return [f"Nothing checks {names}, so the gate will block. Add checks, or a criterion to the ruleset."]
