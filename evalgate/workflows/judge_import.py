"""Takes in the verdicts of a judge that ran elsewhere. A file with one faulty line stores nothing."""

from pathlib import Path

from evalgate.judge.material import Assessment, is_quoted
from evalgate.model.errors import Fault
from evalgate.model.judging import ImportedVerdict
from evalgate.model.roster import Label
from evalgate.report.judge_views import JudgeView
from evalgate.store.entry import shown
from evalgate.store.jsonl_file import read_jsonl
from evalgate.workflows.judge_bench import IMPORT, Bench, Docket
from evalgate.workflows.loading import refused


def import_verdicts(bench: Bench, file: Path, dry_run: bool = False) -> JudgeView:
    faults: list[Fault] = []
    lines: dict[str, list[ImportedVerdict]] = {}
    for entry in read_jsonl(file, faults):
        if not (line := entry.to(ImportedVerdict, faults)):
            continue
        if problem := bench.no_such_item(line.case, line.criterion):
            faults.append(entry.fault(problem[1], problem[0]))
        lines.setdefault(line.case, []).append(line)
    if faults or not lines:
        raise refused(faults or [Fault("holds no verdicts. Write one on each line.", shown(file))])
    records = [
        bench.judgement(docket, line.criterion, IMPORT, _assessment(line, docket))
        for docket in bench.dockets(lines)
        for line in lines[docket.case]
    ]
    added, stored = (0, None) if dry_run else bench.store(records)
    return JudgeView(bench.run, bench.policy.name, bench.verdicts(records), bench.excluded, added, stored, dry_run)


def _assessment(line: ImportedVerdict, docket: Docket) -> Assessment:
    texts = (text for exhibit in docket.exhibits for text in exhibit.texts())
    if line.passage.strip() and not is_quoted(line.passage, texts):
        return Assessment(Label.UNKNOWN, f"it said {line.verdict} on a passage that is in no source")
    return Assessment(line.verdict, line.reason, line.passage, line.confidence)
