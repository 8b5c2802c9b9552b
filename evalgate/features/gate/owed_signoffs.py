"""Tells whether a release still owes a sign-off for how its candidate differs from its baseline.

Two conditions ask for one by comparing the two runs: `regression` for a removed case, and `fresh` for outputs that look
copied. If such a candidate became the next baseline, the difference would be gone, and the question with it.
"""

from evalgate.decision.conditions.observed import FRESH
from evalgate.decision.conditions.regression import REGRESSION
from evalgate.decision.signoffs import SignoffProblem, check_signoffs
from evalgate.features.gate.conditions.copied_outputs import looks_copied
from evalgate.features.review.context import build_review_context, decision_date
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.shared.loading import load_current_ruleset
from evalgate.store.runs import StoredRun


def owes_signoff(candidate: StoredRun, baseline: StoredRun) -> bool:
    """Return whether the candidate differs from the baseline in a way that no reviewer has ever signed off.

    A sign-off counts here although the suite has been edited since, as it will have been for the next release.
    """
    asked = set()
    if _lacks_cases(candidate, baseline):
        asked.add(REGRESSION.id)
    if looks_copied(candidate, baseline):
        asked.add(FRESH.id)
    if not asked:
        return False

    workspace = candidate.workspace
    suite = candidate.header.suite
    log = load_suite_evidence(workspace, suite).log
    context = build_review_context(candidate, load_current_ruleset(workspace, suite), log, decision_date(), cases=())
    checked = check_signoffs(context, definitions=None)
    signed = {signoff.condition for signoff, problem in checked if problem is not SignoffProblem.NOT_AUTHORIZED}
    return not asked <= signed


def _lacks_cases(candidate: StoredRun, baseline: StoredRun) -> bool:
    if candidate.header.inputs.cases == baseline.header.inputs.cases:
        return False
    case_ids = {case.id for case, _ in candidate.cases()}
    return any(case.id not in case_ids for case, _ in baseline.cases())
