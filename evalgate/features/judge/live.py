"""Implements plain `evalgate judge RUN`: asks the model judge about each answer that it has not judged yet."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from evalgate.decision.judge.routing import covers_trials
from evalgate.features.judge.backends import Assessor, build_assessors
from evalgate.features.judge.client import NOT_ASKED, JudgeClient, JudgeOptions, open_judge_client
from evalgate.features.judge.judge_input import Assessment, attribute_to_turn, pick_worst
from evalgate.features.judge.judge_run import JudgeCase, JudgeRun
from evalgate.features.judge.provisional import ProvisionalTester
from evalgate.features.judge.views.judge import JudgeView
from evalgate.model.errors import EvalgateError
from evalgate.model.judging import Judgement


class _Item(NamedTuple):
    """One case, to be judged on one criterion."""

    case: JudgeCase
    criterion: str


def judge_answers(run: JudgeRun, options: JudgeOptions, test_ahead: bool = False) -> JudgeView:
    """Get the judge's verdict on each answer that is sent to it, store the verdicts, and return their counts.

    A verdict that is stored is never asked for again. A call that fails stores nothing, so that repeating the command
    makes it again. A case with several distinct answers gets the worst of their verdicts.

    A judge that the ruleset allows to be provisional is then tested on known answers, if one of its passes waits for
    that. With `test_ahead`, it is tested even if none does.
    """
    judgements: list[Judgement] = []
    failed_items: set[tuple[str, str]] = set()
    with open_judge_client(run, options) as client:
        assessors = build_assessors(run, client)
        tester = ProvisionalTester(run, client, assessors)
        try:
            for (case, criterion), assessment in _assess_unjudged(run, client, assessors):
                if assessment.answered:
                    judgements.append(run.build_judgement(case, criterion, assessors[criterion].prompt, assessment))
                elif assessment.reason != NOT_ASKED.error:
                    failed_items.add((case.id, criterion))
            if options.dry_run:
                judgements = []
            is_unreachable = client.meter.failed and not client.meter.latencies
            if not is_unreachable:
                tester.test_where_needed(judgements, test_ahead or options.dry_run)
        except (KeyboardInterrupt, EvalgateError):
            # The local judge has no cache of replies, so only stored verdicts let the next command resume its work.
            # And a test that is broken off must not lose the answers that the judge got wrong.
            run.store_new([*judgements, *tester.records], options.dry_run)
            raise
    return JudgeView(
        **run.store_new([*judgements, *tester.records], options.dry_run),
        **client.usage_fields(),
        criteria=run.count_verdicts(judgements, failed_items),
        excluded=run.excluded_count,
        provisional=tester.derive_standings(judgements),
    )


def _assess_unjudged(
    run: JudgeRun, client: JudgeClient, assessors: dict[str, Assessor]
) -> Iterable[tuple[_Item, Assessment]]:
    """Ask the judge about each item that has no stored verdict, and yield its assessments in the run's order."""

    def assess(item: _Item) -> tuple[_Item, Assessment]:
        assessor = assessors[item.criterion]
        inputs = run.list_inputs(item.case, item.criterion)
        return item, pick_worst([attribute_to_turn(shown, assessor.assess(shown)) for shown in inputs])

    unjudged = _find_unjudged(run, assessors)
    return client.map_with_progress(assess, _load_items(run, unjudged), len(unjudged))


def _find_unjudged(run: JudgeRun, assessors: dict[str, Assessor]) -> set[tuple[str, str]]:
    """Return the pairs of case id and criterion that have no verdict under the prompt that would be used."""
    stored = run.current_judgements()
    unjudged = set()
    for criterion, assessor in assessors.items():
        prompt = assessor.prompt
        for case_id in run.case_ids_for(criterion):
            subject = run.open_run.subjects[case_id]
            trials = run.trials_for(case_id, criterion)
            under_prompt = [
                judgement for judgement in stored.get((case_id, criterion), ()) if judgement.prompt == prompt
            ]
            if not any(covers_trials(judgement, subject, trials) for judgement in under_prompt):
                unjudged.add((case_id, criterion))
    return unjudged


def _load_items(run: JudgeRun, wanted: set[tuple[str, str]]) -> Iterator[_Item]:
    """Yield an item for each wanted pair of case id and criterion, reading one case at a time."""
    for case in run.load_cases({case_id for case_id, _ in wanted}):
        for criterion in run.criteria:
            if (case.id, criterion) in wanted:
                yield _Item(case, criterion)
