"""Takes in the verdicts of a judge that ran elsewhere. A file with one faulty line stores nothing."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from evalgate.features.judge.judge_input import Assessment, grounded
from evalgate.features.judge.judge_run import IMPORT, JudgeCase, JudgeRun
from evalgate.features.judge.views.judge import JudgeView
from evalgate.model.errors import Fault
from evalgate.model.judging import ImportedPreference, ImportedVerdict
from evalgate.shared.loading import refused
from evalgate.store.formats.entry import shown
from evalgate.store.formats.jsonl_file import read_jsonl

Line = TypeVar("Line", ImportedVerdict, ImportedPreference)


def import_verdicts(bench: JudgeRun, file: Path, dry_run: bool = False) -> JudgeView:
    lines = read_lines(file, ImportedVerdict, bench.no_such_item)
    records = [
        bench.judgement(docket, line.criterion, IMPORT, _assessment(line, docket))
        for docket in bench.dockets(lines)
        for line in lines[docket.case]
    ]
    return JudgeView(**bench.close(records, dry_run), criteria=bench.verdicts(records), excluded=bench.excluded)


def read_lines(
    file: Path, kind: type[Line], problem_with: Callable[[str, str], tuple[str, str] | None]
) -> dict[str, list[Line]]:
    """By case."""
    faults: list[Fault] = []
    lines: dict[str, list[Line]] = {}
    for entry in read_jsonl(file, faults):
        if not (line := entry.to(kind, faults)):
            continue
        if problem := problem_with(line.case, line.criterion):
            faults.append(entry.fault(problem[1], problem[0]))
        lines.setdefault(line.case, []).append(line)
    if faults or not lines:
        raise refused(faults or [Fault("holds no verdicts. Write one on each line.", shown(file))])
    return lines


def _assessment(line: ImportedVerdict, docket: JudgeCase) -> Assessment:
    said = Assessment(line.verdict, line.reason, line.passage, line.confidence)
    sources = (source for exhibit in docket.exhibits for source in exhibit.sources)
    return grounded(said, sources, (exhibit.answer for exhibit in docket.exhibits))
