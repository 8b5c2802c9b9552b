"""Implements `judge --import FILE`: stores the verdicts of a judge that ran outside evalgate.

The file is JSON Lines, with one verdict on each line. If any line is invalid, nothing is stored.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from evalgate.checks.eligible_sources import SourceText
from evalgate.decision.judge.provisional import Yardstick, find_yardstick
from evalgate.features.judge.judge_input import Assessment, verify_passage
from evalgate.features.judge.judge_run import IMPORTED_PROMPT, JudgeCase, JudgeRun
from evalgate.features.judge.views.judge import JudgeView
from evalgate.model.errors import InputProblem
from evalgate.model.judging import ImportedPreference, ImportedVerdict
from evalgate.model.ruleset import Criterion
from evalgate.model.verdict import format_count
from evalgate.shared.loading import combine_problems
from evalgate.store.formats.entry import display_path
from evalgate.store.formats.jsonl_file import read_jsonl

Line = TypeVar("Line", ImportedVerdict, ImportedPreference)


def import_verdicts(run: JudgeRun, file: Path, dry_run: bool = False) -> JudgeView:
    """Store the file's verdicts on the run's answers, and return the counts of all verdicts on the run."""
    lines_by_case = read_lines_by_case(file, ImportedVerdict, run.find_item_error)
    records = []
    decided_count = 0
    for case in run.load_cases(lines_by_case):
        for line in lines_by_case[case.id]:
            if run.trials_for(case.id, line.criterion):
                assessment = _to_assessment(line, case, run.open_run.ruleset.criteria[line.criterion])
                records.append(run.build_judgement(case, line.criterion, IMPORTED_PROMPT, assessment))
            else:
                decided_count += 1
    notices = []
    if decided_count:
        notices.append(f"Left out: {format_count(decided_count, 'verdict')} on answers that the checks had decided.")
    return JudgeView(
        **run.store_new(records, dry_run),
        criteria=run.count_verdicts(records),
        excluded=run.excluded_count,
        notices=notices,
    )


def read_lines_by_case(
    file: Path, line_type: type[Line], find_item_error: Callable[[str, str], tuple[str, str] | None]
) -> dict[str, list[Line]]:
    """Read a file of verdicts or preferences, and group its lines by case id. Raise if it is empty or has errors.

    `find_item_error` is given each line's case id and criterion, and returns the wrong key and a message, or None.
    """
    errors: list[InputProblem] = []
    lines_by_case: dict[str, list[Line]] = {}
    for entry in read_jsonl(file, errors):
        line = entry.validate_as(line_type, errors)
        if not line:
            continue
        item_error = find_item_error(line.case, line.criterion)
        if item_error:
            key, message = item_error
            errors.append(entry.error_at(message, key))
        lines_by_case.setdefault(line.case, []).append(line)
    if errors:
        raise combine_problems(errors)
    if not lines_by_case:
        raise combine_problems([InputProblem("holds no verdicts. Write one on each line.", display_path(file))])
    return lines_by_case


def _to_assessment(line: ImportedVerdict, case: JudgeCase, criterion: Criterion) -> Assessment:
    """Return the line's verdict. As with a live judge, it becomes unknown if the passage that it quotes is made up."""
    assessment = Assessment(line.verdict, line.reason, line.passage, line.confidence)
    inputs = [*case.inputs, *(turn for turns in case.turns_by_trial.values() for turn in turns)]
    sources = [source for judge_input in inputs for source in judge_input.sources]
    answers = [judge_input.answer for judge_input in inputs]
    if find_yardstick(criterion) is Yardstick.REFERENCE:
        references = [judge_input.reference or "" for judge_input in inputs]
        sources += [SourceText("compared", text) for text in (*answers, *references)]
    return verify_passage(assessment, sources, answers)
