"""Implements plain `evalgate judge RUN`: asks the model judge about each answer that it has not judged yet."""

from collections.abc import Iterator
from typing import NamedTuple

from evalgate.features.judge.backends import Assessor, build_assessors
from evalgate.features.judge.client import NOT_ASKED, JudgeOptions, open_judge_client
from evalgate.features.judge.judge_input import Assessment, pick_worst
from evalgate.features.judge.judge_run import JudgeCase, JudgeRun
from evalgate.features.judge.views.judge import JudgeView
from evalgate.model.errors import EvalgateError
from evalgate.model.judging import Judgement


class _Item(NamedTuple):
    """One case, to be judged on one criterion."""

    case: JudgeCase
    criterion: str


def judge_answers(run: JudgeRun, options: JudgeOptions) -> JudgeView:
    """Get the judge's verdict on each chosen case and criterion, store the verdicts, and return their counts.

    A verdict that is stored is never asked for again. A call that fails stores nothing, so that repeating the command
    makes it again. A case with several distinct answers gets the worst of their verdicts.
    """
    records: list[Judgement] = []
    failed_items: set[tuple[str, str]] = set()
    with open_judge_client(run, options) as client:
        assessors = build_assessors(run, client)
        unjudged = _find_unjudged(run, assessors)

        def assess(item: _Item) -> tuple[_Item, Assessment]:
            assessor = assessors[item.criterion]
            return item, pick_worst([assessor.assess(judge_input) for judge_input in item.case.inputs])

        results = client.map_with_progress(assess, _load_items(run, unjudged), len(unjudged))
        try:
            for (case, criterion), assessment in results:
                if assessment.answered:
                    records.append(run.build_judgement(case, criterion, assessors[criterion].prompt, assessment))
                elif assessment.reason != NOT_ASKED.error:
                    failed_items.add((case.id, criterion))
        except (KeyboardInterrupt, EvalgateError):
            # The local judge has no cache of replies, so only stored verdicts let the next command resume its work.
            run.store_new(records, options.dry_run)
            raise
    if options.dry_run:
        records = []
    return JudgeView(
        **run.store_new(records, options.dry_run),
        **client.usage_fields(),
        criteria=run.count_verdicts(records, failed_items),
        excluded=run.excluded_count,
    )


def _find_unjudged(run: JudgeRun, assessors: dict[str, Assessor]) -> set[tuple[str, str]]:
    """Return the pairs of case id and criterion that have no verdict under the prompt that would be used."""
    stored = run.current_judgements()
    unjudged = set()
    for criterion, assessor in assessors.items():
        prompt = assessor.prompt
        for case_id in run.case_ids:
            if not any(judgement.prompt == prompt for judgement in stored.get((case_id, criterion), ())):
                unjudged.add((case_id, criterion))
    return unjudged


def _load_items(run: JudgeRun, wanted: set[tuple[str, str]]) -> Iterator[_Item]:
    """Yield an item for each wanted pair of case id and criterion, reading one case at a time."""
    for case in run.load_cases({case_id for case_id, _ in wanted}):
        for criterion in run.criteria:
            if (case.id, criterion) in wanted:
                yield _Item(case, criterion)
