"""Applies reviews to a run, taking the judge's qualifications from the workspace's cache where it can.

A model judge may pass a major criterion on its own only once it has qualified: its verdicts have agreed well enough
with experts' labels. Deriving that reads every label of the suite, which is slow after a year of runs. Commands
therefore apply reviews through this module, which wraps the pure function in `decision/` with a cache. A criterion is
one thing that an answer must get right.

Each cached answer is keyed by everything that it depends on. `verify` and `gate --base` load their evidence with a
cache that lives only in memory, so they derive every qualification again.
"""

from itertools import chain

from evalgate.decision.judge.advice import find_current_judgements
from evalgate.decision.judge.qualification import JudgeQualifier, combine_verdicts, find_system_models
from evalgate.decision.review import applying as pure
from evalgate.decision.review.applying import ReviewedRun
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.run_results import RunResults
from evalgate.features.review.lazy_log import LazyEvidenceLog
from evalgate.model.roster import Label
from evalgate.model.ruleset import Severity


def apply_reviews_with_cache(automatic: RunResults, context: ReviewContext) -> ReviewedRun:
    """Apply reviews, judgements and overrides to a run's automatic results. This may write to the cache."""
    return pure.apply_reviews(automatic, context, _look_up_qualifications(automatic, context))


def is_qualified(qualifier: JudgeQualifier, criterion: str, prompt: str) -> bool:
    """Return whether the judge has qualified on a criterion under a prompt, deriving it only if it is not cached."""
    log = qualifier.evidence
    if not isinstance(log, LazyEvidenceLog):  # It was not loaded from files, so nothing identifies its records.
        return qualifier.is_qualified(criterion, prompt)
    key = [log.fingerprint, qualifier.qualification_inputs(criterion, prompt)]
    for cached_answer in (False, True):
        if [*key, cached_answer] in log.facts:
            return cached_answer
    answer = qualifier.is_qualified(criterion, prompt)
    log.facts.add([*key, answer])
    return answer


def _look_up_qualifications(results: RunResults, context: ReviewContext) -> dict[tuple[str, str], bool]:
    """Return whether the judge has qualified, for each criterion and prompt with which it could pass a case."""
    ruleset = results.ruleset
    if not ruleset.judge:
        return {}
    judgements_by_item = find_current_judgements(ruleset, context.log, context.subjects)
    needed: set[tuple[str, str]] = set()
    for (_, criterion), judgements in judgements_by_item.items():
        if ruleset.severity(criterion) is Severity.MAJOR and combine_verdicts(judgements) is Label.PASS:
            needed.update((criterion, judgement.prompt) for judgement in judgements)
    systems = find_system_models(context.model, chain.from_iterable(judgements_by_item.values()))
    qualifier = JudgeQualifier(ruleset.judge, results, context.log, context.authority, systems)
    return {(criterion, prompt): is_qualified(qualifier, criterion, prompt) for criterion, prompt in needed}
