"""Creates a suite of cases from a CSV or xlsx file of questions, for `evalgate init --from`.

Beside the cases it writes a starter ruleset (the checks for every answer), a `system.yaml` in which to describe the
bot, and the editor's schemas. It tells the user what became of each column and row.
"""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from evalgate.checks import catalog
from evalgate.features.onboarding.prediction_criterion import add_prediction_criterion
from evalgate.features.onboarding.schemas import build_schema_files
from evalgate.model.case import Case
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.verdict import format_count
from evalgate.shared.loading import combine_problems
from evalgate.shared.phrases import format_command, list_some
from evalgate.shared.views import FilesView
from evalgate.store.formats.case_writing import render_cases_file
from evalgate.store.formats.entry import display_path
from evalgate.store.formats.question_sheet import QuestionSheet, read_questions
from evalgate.store.scaffold import STARTER_FOLDER, add_files, read_files, select_missing_files
from evalgate.store.workspace import Workspace

_SYSTEM_FILE = "system.yaml"
_CASES_FILE_HEADER = """\
# yaml-language-server: $schema=../.schemas/cases.json
# Made from a sheet by `evalgate init --from`. From now on, edit the cases here.
# Keep each id, even when its question changes: runs are compared by id.
# To hold one answer to a fact, give its case a check:
#   checks:
#     - text.contains: {all: [3 working days]}

"""


def init_from_sheet(folder: Path, sheet: Path) -> FilesView:
    """Write the sheet's questions into `folder` as a suite that is named after the sheet.

    No file is ever replaced. A ruleset or a system file that is there already is kept. Raises InputError if the sheet
    is inside `cases/`, or the suite exists already.
    """
    workspace = Workspace(folder.resolve())
    suite = re.sub(r"[\W_]+", "-", sheet.stem.lower()).strip("-") or "sheet"
    if sheet.resolve().is_relative_to(workspace.root / "cases"):
        raise InputError(
            InputProblem("is inside cases/, where it is read as a suite itself. Move it out.", display_path(sheet))
        )
    questions = _read_valid_questions(sheet)
    suffix, content = render_cases_file([entry.value for entry in questions.cases], lambda _: _CASES_FILE_HEADER)
    cases_path = f"cases/{suite}{suffix}"
    for path in workspace.suites().get(suite, ()):
        if path != workspace.root / cases_path:
            raise InputError(InputProblem(f"holds the suite `{suite}` already. Rename the sheet.", display_path(path)))

    templates = read_files(STARTER_FOLDER / "sheet", "*.yaml")
    has_ruleset = any(path.stem == suite for path in workspace.ruleset_files())
    files = {cases_path: content}
    if not has_ruleset:
        files[f"rulesets/{suite}.yaml"] = add_prediction_criterion(
            templates["ruleset.yaml"], (entry.value for entry in questions.cases)
        )
    files |= select_missing_files(folder, {_SYSTEM_FILE: templates[_SYSTEM_FILE]} | build_schema_files())
    written = add_files(folder, files)

    notices = list(_describe_conversion(questions))
    if has_ruleset:
        notices.append(
            f"The suite has a ruleset already, which is kept: {display_path(workspace.ruleset_file(suite))}."
        )
    else:
        notices.append(
            "The ruleset catches blank answers, error text, refusals and leaked keys. It does not compare an answer "
            "with its reference: give a case `checks` for the facts that it must state."
        )
    notices.append(f"Describe your bot in {_SYSTEM_FILE}, or run with --python, --command or --outputs instead.")
    run = _choose_free_run_name(workspace)
    next_commands = [format_command("run", suite, "--name", run, "--system", _SYSTEM_FILE), format_command("gate", run)]
    return FilesView(str(folder), written, notices, next_commands)


def _read_valid_questions(sheet: Path) -> QuestionSheet:
    """Read the sheet, and raise with every error unless each question makes a valid case."""
    errors: list[InputProblem] = []
    questions = read_questions(sheet, errors)
    for entry in questions.cases:
        entry.validate_as(Case, errors, catalog.validate_options)
    if errors:
        raise combine_problems(errors)
    return questions


def _choose_free_run_name(workspace: Workspace) -> str:
    existing_runs = workspace.run_names()
    if "first" not in existing_runs:
        return "first"
    return next(f"run-{number}" for number in count(2) if f"run-{number}" not in existing_runs)


def _describe_conversion(questions: QuestionSheet) -> Iterator[str]:
    """Yield sentences that say which key of a case each column became, and what was left out or added."""
    mappings = []
    for column, key in questions.columns.items():
        case_key = "sources" if key == ("context",) else ".".join(key)
        mappings.append(f"{column} → {case_key}")
    yield f"Made {format_count(len(questions.cases), 'case')}. Columns: {', '.join(mappings)}."
    if questions.read_sheets:
        yield f"Worksheets read: {', '.join(questions.read_sheets)}."
    if questions.skipped_sheets:
        yield f"Worksheets left out, having no column of questions: {', '.join(questions.skipped_sheets)}."
    if questions.rows_without_question:
        rows = [f"{row.sheet}!{row.line}" if row.sheet else str(row.line) for row in questions.rows_without_question]
        yield f"Left out {format_count(len(rows), 'row')} without a question: {list_some(rows)}."
    if questions.generated_id_count:
        made_ids = format_count(questions.generated_id_count, "id")
        yield f"Made {made_ids} from the questions. Adding or moving rows does not change them."
    if questions.duplicate_count:
        count = questions.duplicate_count
        yield f"{count} cases share a question or an id with another. All are kept, told apart by a suffix."
