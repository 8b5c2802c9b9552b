"""Asks a judge about each answer that it has not yet judged."""

from evalgate.decision.judge.advice import judged
from evalgate.features.judge.backends import assessors
from evalgate.features.judge.client import NOT_ASKED, JudgeOptions, sitting_for
from evalgate.features.judge.judge_input import Assessment, worst
from evalgate.features.judge.judge_run import JudgeCase, JudgeRun
from evalgate.features.judge.views.judge import JudgeView
from evalgate.model.errors import EvalgateError
from evalgate.model.judging import Judgement


def judge_run(bench: JudgeRun, terms: JudgeOptions) -> JudgeView:
    """What the judge has said is never asked again. A failed call is not stored, so that it can be."""
    desk, failed, records = bench.desk, set[tuple[str, str]](), list[Judgement]()
    held = judged(desk.ruleset, desk.hearing.ledger, desk.subjects)
    done = {(said.case, said.criterion, said.prompt) for found in held.values() for said in found}
    with sitting_for(bench, terms) as sitting:
        judges = assessors(bench, sitting)

        def work(item: tuple[JudgeCase, str]) -> tuple[JudgeCase, str, Assessment]:
            docket, criterion = item
            return docket, criterion, worst([judges[criterion].assess(exhibit) for exhibit in docket.exhibits])

        due = {(c, name) for c in bench.cases for name, judge in judges.items() if (c, name, judge.prompt) not in done}
        dockets = bench.dockets({case for case, _ in due})
        items = ((docket, name) for docket in dockets for name in judges if (docket.case, name) in due)
        try:
            for docket, criterion, said in sitting.each(work, items, len(due)):
                if said.settled:
                    records.append(bench.judgement(docket, criterion, judges[criterion].prompt, said))
                elif said.reason != NOT_ASKED.fault:
                    failed.add((docket.case, criterion))
        except (KeyboardInterrupt, EvalgateError):  # A local judge has no cache, so this is what resumes it.
            bench.close(records, terms.dry_run)
            raise
    records = [] if terms.dry_run else records
    keys = bench.close(records, terms.dry_run) | sitting.report()
    return JudgeView(**keys, criteria=bench.verdicts(records, failed), excluded=bench.excluded)
