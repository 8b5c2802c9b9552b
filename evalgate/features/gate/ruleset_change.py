"""What a change to the ruleset does: the candidate's stored answers under the base's rules, and under today's."""

from evalgate.decision.judge.advice import judged
from evalgate.decision.judge.qualification import Trust, systems_of
from evalgate.decision.review.reviewed import ReviewContext, Reviewed
from evalgate.decision.rule_changes import rule_changes
from evalgate.decision.run_results import RunResults
from evalgate.features.gate.evaluation import GateResult
from evalgate.features.gate.gather import Setting
from evalgate.features.gate.views import LapsedReview, RulesetChange
from evalgate.features.queries.views.compare import Change
from evalgate.features.review.context import build_review_context
from evalgate.features.review.qualification_cache import is_qualified, reviewed
from evalgate.model.judging import Judgement
from evalgate.model.labels import Review
from evalgate.model.ruleset import Grader


def ruleset_change(setting: Setting, weighed: GateResult) -> RulesetChange | None:
    """Each side is heard with its own reviewers, since that is how things will stand once the change is merged."""
    grounds = weighed.grounds
    run, theirs = grounds.run, setting.base.ruleset(grounds.run.header.suite) if setting.base else None
    if not theirs or theirs.digest == grounds.ruleset.digest:
        return None
    standings = setting.standing(run, theirs), weighed.candidate.before
    hearings = [build_review_context(run, standing.ruleset, grounds.said.ledger, grounds.at) for standing in standings]
    old, new = map(reviewed, standings, hearings)
    flips = [
        Change.of(was, now)
        for was in old.after.cases.values()
        if (now := new.after.cases[was.id]).terminal is not was.terminal
    ]
    counted = {review.id for review in _counted(new)}
    lapsed = {LapsedReview(r.case, r.criterion, r.reviewer, r.verdict) for r in _counted(old) if r.id not in counted}
    had, has = (_qualified(*side, run.header.origin.model) for side in zip(standings, hearings, strict=True))
    return RulesetChange(
        changes=rule_changes(theirs, grounds.ruleset),
        better=[flip for flip in flips if flip.after.rank > flip.before.rank],
        worse=[flip for flip in flips if flip.after.rank < flip.before.rank],
        lapsed_reviews=sorted(lapsed),
        lapsed_qualifications=sorted(had - has),
    )


def _counted(state: Reviewed) -> list[Review]:
    return [review for panel in state.panels.values() for review in panel.votes + panel.rulings]


def _qualified(standing: RunResults, hearing: ReviewContext, model: str | None) -> set[str]:
    """The criteria on which the judge has qualified, under any of its prompts."""
    ruleset, ledger = standing.ruleset, hearing.ledger
    if not ruleset.judge:
        return set()
    own = (judgement for found in judged(ruleset, ledger, hearing.subjects).values() for judgement in found)
    trust = Trust(ruleset.judge, standing, ledger, hearing.authority, systems_of(model, own))
    graded = {name for name, criterion in ruleset.criteria.items() if criterion.grader is Grader.JUDGE}
    tried = {(j.criterion, j.prompt) for j in ledger.all(Judgement) if j.criterion in graded}
    return {criterion for criterion, prompt in tried if is_qualified(trust, criterion, prompt)}
