"""Creates a suite of cases from a CSV or xlsx file of questions, for `evalgate init --from`.

Beside the cases it writes a starter ruleset (the checks for every answer), a `system.yaml` in which to describe the
bot, and the editor's schemas. It tells the user what became of each column and row.
"""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from evalgate.checks import catalog
from evalgate.features.onboarding.schemas import build_schema_files
from evalgate.model.case import Case
from evalgate.model.errors import Fault, InputError
from evalgate.model.verdict import quantity
from evalgate.shared.loading import refused
from evalgate.shared.phrases import command, some
from evalgate.shared.views import FilesView
from evalgate.store.formats.case_writing import cases_file
from evalgate.store.formats.entry import shown
from evalgate.store.formats.question_sheet import Questions, read_questions
from evalgate.store.scaffold import STARTER, absent, add_files, read_files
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

    No file is ever replaced. A ruleset or a system file that is there already is kept.
    """
    workspace = Workspace(folder.resolve())
    suite = re.sub(r"[\W_]+", "-", sheet.stem.lower()).strip("-") or "sheet"
    if sheet.resolve().is_relative_to(workspace.root / "cases"):
        raise InputError(Fault("is inside cases/, where it is read as a suite itself. Move it out.", shown(sheet)))
    questions = _read_valid_questions(sheet)
    suffix, content = cases_file([entry.value for entry in questions.cases], lambda _: _CASES_FILE_HEADER)
    cases_path = f"cases/{suite}{suffix}"
    for path in workspace.suites().get(suite, ()):
        if path != workspace.root / cases_path:
            raise InputError(Fault(f"holds the suite `{suite}` already. Rename the sheet.", shown(path)))

    templates = read_files(STARTER / "sheet", "*.yaml")
    has_ruleset = any(path.stem == suite for path in workspace.ruleset_files())
    files = {cases_path: content}
    if not has_ruleset:
        files[f"rulesets/{suite}.yaml"] = templates["ruleset.yaml"]
    files |= absent(folder, {_SYSTEM_FILE: templates[_SYSTEM_FILE]} | build_schema_files())
    written = add_files(folder, files)

    notices = list(_describe_conversion(questions))
    if has_ruleset:
        notices.append(f"The suite has a ruleset already, which is kept: {shown(workspace.ruleset_file(suite))}.")
    else:
        notices.append(
            "The ruleset catches blank answers, error text, refusals and leaked keys. It does not compare an answer "
            "with its reference: give a case `checks` for the facts that it must state."
        )
    notices.append(f"Describe your bot in {_SYSTEM_FILE}, or run with --python, --command or --outputs instead.")
    run = _choose_free_run_name(workspace)
    next_commands = [command("run", suite, "--name", run, "--system", _SYSTEM_FILE), command("gate", run)]
    return FilesView(str(folder), written, notices, next_commands)


def _read_valid_questions(sheet: Path) -> Questions:
    """Read the sheet, and raise with every error unless each question makes a valid case."""
    errors: list[Fault] = []
    questions = read_questions(sheet, errors)
    for entry in questions.cases:
        entry.to(Case, errors, catalog.vet)
    if errors:
        raise refused(errors)
    return questions


def _choose_free_run_name(workspace: Workspace) -> str:
    existing_runs = workspace.run_names()
    if "first" not in existing_runs:
        return "first"
    return next(f"run-{number}" for number in count(2) if f"run-{number}" not in existing_runs)


def _describe_conversion(questions: Questions) -> Iterator[str]:
    """Yield sentences that say which key of a case each column became, and what was left out or added."""
    mappings = []
    for column, key in questions.columns.items():
        case_key = "sources" if key == ("context",) else ".".join(key)
        mappings.append(f"{column} → {case_key}")
    yield f"Made {quantity(len(questions.cases), 'case')}. Columns: {', '.join(mappings)}."
    if questions.read:
        yield f"Worksheets read: {', '.join(questions.read)}."
    if questions.skipped:
        yield f"Worksheets left out, having no column of questions: {', '.join(questions.skipped)}."
    if questions.unasked:
        rows = [f"{row.sheet}!{row.line}" if row.sheet else str(row.line) for row in questions.unasked]
        yield f"Left out {quantity(len(rows), 'row')} without a question: {some(rows)}."
    if questions.made_ids:
        made_ids = quantity(questions.made_ids, "id")
        yield f"Made {made_ids} from the questions. Adding or moving rows does not change them."
    if questions.twins:
        yield f"{questions.twins} cases share a question or an id with another. All are kept, told apart by a suffix."
