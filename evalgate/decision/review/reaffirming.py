"""Which labels an owner can carry over to a reworded rubric. An earlier word never undoes a later one."""

from evalgate.decision.labels.consensus import rubric_digest
from evalgate.decision.review.reviewed import ReviewContext
from evalgate.decision.run_results import RunResults
from evalgate.model.labels import Review
from evalgate.model.roster import Label


def reaffirmable(standing: RunResults, hearing: ReviewContext, criterion: str, owner: str) -> list[Review]:
    """Those of the suite that were given under another wording, less the cases in which the owner has a stake."""
    rubric, carried = rubric_digest(standing.ruleset, criterion), hearing.authority.reaffirmed(hearing.ledger)
    found = []
    for case, reviews in hearing.ledger.by_case.items():
        if hearing.authority.refusal(owner, None, standing.cases.get(case)):
            continue
        answers: dict[object, list[Review]] = {}
        for review in reviews:
            if review.criterion == criterion:
                answers.setdefault((review.binding.outputs, review.binding.context), []).append(review)
        for labels in answers.values():
            earlier = (old for old in labels if old.binding.rubric != rubric and (old.id, rubric) not in carried)
            found += [old for old in earlier if not any(_overtakes(other, old, rubric) for other in labels)]
    return found


def _overtakes(other: Review, old: Review, rubric: str) -> bool:
    """Whether a label on the same answer, under another wording, stands in the way of the old one."""
    if other.binding.rubric == old.binding.rubric:
        return False
    current = other.binding.rubric == rubric
    unseen = other.id not in old.despite if other.verdict is Label.FAIL else current and other.verdict is Label.UNKNOWN
    if old.adjudication and old.verdict is Label.PASS and unseen:
        return True  # The ruling would overrule an objection that its author never saw.
    if (other.reviewer, other.adjudication) != (old.reviewer, old.adjudication):
        return False
    return current or (other.verdict is Label.PASS and old.id in other.despite)
