"""Whether a judge has earned trust on a criterion. It is derived from the evidence each time, and never stored."""

from collections.abc import Iterable
from dataclasses import dataclass

from evalgate.decision.authority import Authority
from evalgate.decision.consensus import panel, rubric_digest
from evalgate.decision.ledger import Ledger
from evalgate.model.judging import Judgement, JudgePolicy, JudgeProbe
from evalgate.model.labels import Binding
from evalgate.model.roster import Label
from evalgate.model.ruleset import Ruleset
from evalgate.model.verdict import Rate


@dataclass(frozen=True, slots=True)
class Pair:
    """One answer that experts closed and the judge judged."""

    expert: Label
    judge: Label
    judgement: Judgement


@dataclass(frozen=True)
class Qualification:
    pairs: list[Pair]
    qualified: bool

    def covers(self, judgement: Judgement) -> bool:
        return self.qualified


def verdict_of(judgements: Iterable[Judgement]) -> Label:
    """Verdicts that conflict are unknown, so judging again cannot turn a failure into a pass."""
    said = {judgement.verdict for judgement in judgements}
    return said.pop() if len(said) == 1 else Label.UNKNOWN


def qualification(criterion: str, prompt: str, ruleset: Ruleset, ledger: Ledger, authority: Authority) -> Qualification:
    if not (policy := ruleset.judge):
        return Qualification([], False)
    rubric, carried = rubric_digest(ruleset, criterion), authority.reaffirmed(ledger)
    wanted = (criterion, policy.identity, prompt, rubric)
    judged: dict[Binding, list[Judgement]] = {}
    for judgement in ledger.all(Judgement):
        if (judgement.criterion, judgement.judge, judgement.prompt, judgement.binding.rubric) == wanted:
            judged.setdefault(judgement.binding, []).append(judgement)
    pairs = []
    for binding, judgements in judged.items():
        reviews = [review for review in ledger.by_case.get(judgements[0].case, ()) if review.criterion == criterion]
        if expert := panel(reviews, binding, None, authority, carried).verdict(ruleset.review.raters):  # type: ignore[arg-type]
            pairs.append(Pair(expert, verdict_of(judgements), judgements[0]))
    probes = (probe for probe in ledger.all(JudgeProbe) if probe.fooled)
    fooled = any((probe.criterion, probe.judge, probe.prompt, probe.rubric) == wanted for probe in probes)
    return Qualification(pairs, _good_enough(pairs, policy) and not fooled)


def _good_enough(pairs: list[Pair], policy: JudgePolicy) -> bool:
    caught = sum(pair.expert is pair.judge is Label.FAIL for pair in pairs)
    recall = Rate(caught, sum(pair.expert is Label.FAIL for pair in pairs), "answer")
    precision = Rate(caught, sum(pair.judge is Label.FAIL for pair in pairs), "answer")
    enough = recall.of >= max(policy.min_failures, 1)
    return enough and recall.against(policy.min_recall) >= 0 and precision.against(policy.min_precision) >= 0
