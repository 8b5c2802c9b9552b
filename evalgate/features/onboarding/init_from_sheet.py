"""Creates a suite of cases from a CSV, xlsx or JSONL file of questions, for `evalgate init --from`.

Beside the cases it writes a starter ruleset (the checks for every answer), a `system.yaml` in which to describe the
bot, and the editor's schemas. It tells the user what became of each column and row.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from evalgate.checks import catalog
from evalgate.checks.library.expect_present import ExpectedKey, is_filled_in
from evalgate.features.onboarding import starter_rules
from evalgate.features.onboarding.schemas import build_schema_files
from evalgate.features.testing.defaults import suggest_test_command
from evalgate.model.case import Case, Disposition
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.judge_policy import JudgePolicy
from evalgate.model.verdict import format_count
from evalgate.shared.loading import combine_problems
from evalgate.shared.phrases import list_some
from evalgate.shared.views import FilesView
from evalgate.store.definitions import DefinitionReader
from evalgate.store.formats.case_writing import render_cases_file
from evalgate.store.formats.entry import display_path
from evalgate.store.formats.question_sheet import QuestionSheet, read_questions
from evalgate.store.scaffold import STARTER_FOLDER, add_files, read_files, select_missing_files
from evalgate.store.system_files import list_system_files
from evalgate.store.workspace import Workspace

_SYSTEM_FILE = "system.yaml"
_FORBIDDING_OPTIONS = {"none", "forbid", "ignore_case"}
"""The options of `text.contains` and `text.regex` that ask for nothing to be in an answer."""
_CASES_FILE_HEADER = """\
# yaml-language-server: $schema=../.schemas/cases.json
# Made from a sheet by `evalgate init --from`. From now on, edit the cases here.
# Keep each id, even when its question changes: runs are compared by id.
# An answer must agree with its case's `expect.reference`. To ask for exact words as well:
#   checks:
#     - text.contains: {all: [3 working days]}

"""


def init_from_sheet(folder: Path, sheet: Path, judge: JudgePolicy | None = None) -> FilesView:
    """Write the sheet's questions into `folder` as a suite that is named after the sheet.

    No file is ever replaced. A ruleset or a system file that is there already is kept. Raises InputError if the sheet
    is inside `cases/`, or the suite exists already.
    """
    workspace = Workspace(folder.resolve())
    suite = re.sub(r"[\W_]+", "-", sheet.stem.lower()).strip("-") or "sheet"
    if sheet.resolve().is_relative_to(workspace.root / "cases"):
        raise InputError(
            InputProblem(
                "is inside cases/, where it would be read as a suite itself. Move it out of that folder.",
                display_path(sheet),
            )
        )
    questions, cases = _read_valid_questions(sheet)
    suffix, content = render_cases_file([entry.value for entry in questions.cases], lambda _: _CASES_FILE_HEADER)
    cases_path = f"cases/{suite}{suffix}"
    for path in workspace.suites().get(suite, ()):
        if path != workspace.root / cases_path:
            raise InputError(InputProblem(f"holds the suite `{suite}` already. Rename the sheet.", display_path(path)))

    templates = read_files(STARTER_FOLDER / "sheet", "*.yaml")
    files = {cases_path: content}
    notices = list(_describe_conversion(questions))
    if any(path.stem == suite for path in workspace.ruleset_files()):
        ruleset_file = display_path(workspace.ruleset_file(suite))
        if judge:
            raise starter_rules.existing_ruleset_error(ruleset_file)
        notices.append(f"The suite has a ruleset already, which is kept: {ruleset_file}.")
        warnings = _warn_of_unread_references(workspace, suite, cases)
    else:
        ruleset_file = f"rulesets/{suite}.yaml"
        expected_keys = {key for case in cases for key in _list_expected_keys(case)}
        ruleset = starter_rules.fill_ruleset(templates["ruleset.yaml"], expected_keys, judge)
        files[ruleset_file], watch_notice = starter_rules.add_watch(ruleset, ruleset_file, workspace)
        notices.append(watch_notice)
        if judge:
            notices.append(starter_rules.describe_judge(judge, ruleset_file))
        warnings = _warn_of_unchecked_cases(cases, cases_path)
    files |= select_missing_files(folder, build_schema_files())
    if not any(path.parent == workspace.root for path in list_system_files(workspace)):
        files[_SYSTEM_FILE] = templates[_SYSTEM_FILE]
    written = add_files(folder, files)

    notices.append(f"Edit {_SYSTEM_FILE} to say how to call your bot: a URL, a Python function, a command or a model.")
    return FilesView(str(folder), written, [*notices, *warnings], [suggest_test_command(workspace, suite)])


def _read_valid_questions(sheet: Path) -> tuple[QuestionSheet, list[Case]]:
    """Return the sheet and its cases. Raise with every error unless each question makes a valid case."""
    errors: list[InputProblem] = []
    questions = read_questions(sheet, errors)
    cases = [entry.validate_as(Case, errors, catalog.validate_options) for entry in questions.cases]
    if errors:
        raise combine_problems(errors)
    return questions, [case for case in cases if case]


def _list_expected_keys(case: Case) -> list[str]:
    """Return the keys of the case's `expect`, or of a turn's, that say what the right answer is."""
    expectations = [case.expect, *(turn.expect for turn in case.turns)]
    return [key for key in ExpectedKey if any(is_filled_in(expect, key) for expect in expectations)]


def _warn_of_unchecked_cases(cases: list[Case], cases_file: str) -> list[str]:
    """Return a warning if the new ruleset could not tell a wrong answer to some of the cases from a right one."""
    answerable = [case for case in cases if Disposition.ANSWER in case.expect.disposition]
    unchecked = [case.id for case in answerable if not _list_expected_keys(case) and not _requires_content(case)]
    if not unchecked:
        return []
    consequence = "Where a case has no checks at all, each new answer waits for you in `evalgate review`."
    if len(unchecked) == len(answerable):
        return [
            "WARNING: NOTHING CHECKS THE FACTS. The sheet has no reference answers, so no rule can tell a wrong answer "
            f"from a right one. {consequence} Add a column `Expected answer`, delete {cases_file}, and run this again."
        ]
    return [
        f"WARNING: nothing checks the facts of {format_count(len(unchecked), 'case')} with no reference answer: "
        f"{list_some(unchecked)}. {consequence} Give them an `expect.reference` in {cases_file}."
    ]


def _requires_content(case: Case) -> bool:
    """Return whether one of the case's own checks does more than forbid some words."""
    all_options = (options for rule in case.all_checks for options in rule.values())
    return any(not options or options.keys() - _FORBIDDING_OPTIONS for options in all_options)


def _warn_of_unread_references(workspace: Workspace, suite: str, cases: list[Case]) -> list[str]:
    """Return a warning if the cases have references, and the suite's own ruleset does not check them."""
    ruleset_file = workspace.ruleset_file(suite)
    ruleset = DefinitionReader(workspace, catalog.validate_options, []).read_ruleset(ruleset_file)
    has_references = any(ExpectedKey.REFERENCE in _list_expected_keys(case) for case in cases)
    if not ruleset or "expect.reference" in ruleset.check_names() or not has_references:
        return []
    return [
        f"WARNING: no rule in {display_path(ruleset_file)} compares an answer with its reference. "
        "Add a criterion such as `correct: {severity: major, checks: [expect.reference]}`."
    ]


def _describe_conversion(questions: QuestionSheet) -> Iterator[str]:
    """Yield sentences that say which key of a case each column became, and what was left out or added."""
    mappings = []
    for column, key in questions.columns.items():
        case_key = "sources" if key == ("context",) else ".".join(key)
        mappings.append(f"{column} → {case_key}")
    yield f"Made {format_count(len(questions.cases), 'case')}. Columns: {', '.join(mappings)}."
    yield from _describe_conversations(questions)
    if questions.personal_keys:
        yield (
            "These columns were left out, so that results are not grouped by a user's id: "
            f"{', '.join(questions.personal_keys)}. "
            "To keep one, name it `slices.NAME`."
        )
    if questions.logged_answer_keys:
        yield (
            "These keys were left out, since the file looks like a log: "
            f"{', '.join(questions.logged_answer_keys)}. What a bot said may be wrong, so it is no reference. "
            "If these are the right answers, name the key `expected`. "
            "To grade them, use `evalgate import traces`, which also masks personal details."
        )
    if questions.read_sheets:
        yield f"Worksheets read: {', '.join(questions.read_sheets)}."
    if questions.skipped_sheets:
        yield (
            "These worksheets were left out, because they have no column of questions: "
            f"{', '.join(questions.skipped_sheets)}."
        )
    if questions.rows_without_question:
        rows = [f"{row.sheet}!{row.line}" if row.sheet else str(row.line) for row in questions.rows_without_question]
        yield f"Left out {format_count(len(rows), 'row')} without a question: {list_some(rows)}."
    if questions.generated_id_count:
        made_ids = format_count(questions.generated_id_count, "id")
        yield f"Made {made_ids} from the questions. Adding or moving rows does not change them."
    if questions.duplicate_count:
        count = questions.duplicate_count
        yield f"{count} cases share a question or an id with another. All are kept, told apart by a suffix."
        if not questions.generated_id_count:
            yield "If rows that share an id are one conversation, number them in a column `Turn`, and run this again."


def _describe_conversations(questions: QuestionSheet) -> Iterator[str]:
    """Yield a sentence on the rows that became conversations, and a warning if no column said that they are."""
    turn_counts = [len(entry.value["turns"]) for entry in questions.cases if "turns" in entry.value]
    if turn_counts:
        conversations = format_count(len(turn_counts), "conversation")
        yield f"Joined {sum(turn_counts)} rows into {conversations}. Each row is a turn, and is checked on its own."
    if questions.inferred_conversations:
        yield (
            f"WARNING: rows were joined only because they share an id: {list_some(questions.inferred_conversations)}. "
            "If an id is repeated by mistake, change it, delete the file of cases, and run this again."
        )
