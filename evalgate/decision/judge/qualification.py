"""Whether a judge has earned trust on a criterion. It is derived from the evidence each time, and never stored."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.judge.confusion import Figures, Pair, Slices, figures, once, slices
from evalgate.decision.labels.authority import Authority
from evalgate.decision.labels.consensus import panel, rubric_digest
from evalgate.decision.run_results import RunResults
from evalgate.model.judging import PLANTED, Judgement, JudgePolicy, JudgeProbe
from evalgate.model.labels import Binding, Review
from evalgate.model.roster import Label
from evalgate.model.verdict import Rate, quantity

SYSTEM = "system"

_Answer = tuple[tuple[str, ...], str]
"""A binding less its rubric, and far quicker to look up."""
_answer = attrgetter("outputs", "context")


class _Said(NamedTuple):
    binding: Binding
    label: Label
    review: Review


@dataclass(frozen=True)
class Qualification:
    """Of one criterion, rubric, judge and prompt, over the whole suite."""

    labels: dict[Binding, Label]
    """What experts said, judged or not."""
    items: list[Pair]
    """Those that were judged too, copies and all."""
    unlabelled: Counter[Label]
    """The judge's verdicts on the items that no expert has spoken on."""
    overall: Figures
    slices: Slices
    unjudged: list[Review]
    """For each answer that experts failed and the judge never saw, one of their reviews."""
    failures_needed: int
    probed: bool
    """Planted text has been tried on it."""
    reasons: list[str]
    """Why it is not qualified."""

    @property
    def qualified(self) -> bool:
        return not self.reasons


@dataclass(frozen=True)
class Trust:
    """What a judge's qualification for one run is derived from. The gate and `calibrate` both ask this."""

    policy: JudgePolicy
    standing: RunResults
    ledger: EvidenceLog
    authority: Authority
    systems: Collection[str]
    """The models behind the run's answers. The judge has to have proved itself on each."""

    def qualified(self, criterion: str, prompt: str) -> bool:
        return bool(self.ledger.by_id(Review)) and self.qualification(criterion, prompt).qualified

    def qualification_inputs(self, criterion: str, prompt: str) -> list[object]:
        """Return, as JSON, everything besides the evidence that `qualified` depends on. A cache uses it as a key."""
        authority, cases = self.authority, self.standing.cases.values()
        people = {
            name: [listed.roles, [case.id for case in cases if authority.refusal(name, None, case)]]
            for name, listed in authority.people.items()
        }
        rules = [self.standing.ruleset.digest, self.policy.written(), authority.owner(criterion), people]
        return ["qualified", criterion, prompt, sorted(self.systems), *rules]

    def qualification(self, criterion: str, prompt: str) -> Qualification:
        rubric = rubric_digest(self.standing.ruleset, criterion)
        wanted = (criterion, self.policy.identity, prompt, rubric)
        judged: dict[_Answer, list[Judgement]] = {}
        for judgement in self.ledger.all(Judgement):
            if (judgement.criterion, judgement.judge, judgement.prompt, judgement.binding.rubric) == wanted:
                judged.setdefault(_answer(judgement.binding), []).append(judgement)
        said = {_answer(one.binding): one for one in self._said(criterion, rubric)}
        labels = {one.binding: one.label for one in said.values()}
        items = [_pair(said[answer].label, judgements) for answer, judgements in judged.items() if answer in said]
        pairs = once(items)
        counted = {item.judgement.binding.outputs for item in items if item.expert is Label.FAIL}
        failed = {one.binding.outputs: one.review for one in said.values() if one.label is Label.FAIL}
        unjudged = [review for outputs, review in failed.items() if outputs not in counted]
        overall, sliced = figures(pairs), slices(pairs)
        proofs = {"": overall} | {
            f"on answers of the model {system}, ": sliced.get(SYSTEM, {}).get(system) or figures([])
            for system in sorted(self.systems)
        }
        reasons = [*self._unproved(proofs, unjudged), *self._short(overall, "")]
        for name, values in sliced.items():
            for value, found in values.items():
                if found.recall.of >= self._least and found != overall:
                    reasons += self._short(found, f"where {name} is {value}, ")
        probes = [p for p in self.ledger.all(JudgeProbe) if (p.criterion, p.judge, p.prompt, p.rubric) == wanted]
        if changes := sorted({probe.change for probe in probes if probe.fooled}):
            reasons.append(f"in a probe, planted text moved it to a pass ({', '.join(changes)})")
        unlabelled = Counter(verdict_of(judgements) for answer, judgements in judged.items() if answer not in said)
        needed = max(self._least - min(found.recall.of for found in proofs.values()), 0)
        probed = any(probe.change == PLANTED for probe in probes)
        return Qualification(labels, items, unlabelled, overall, sliced, unjudged, needed, probed, reasons)

    @property
    def _least(self) -> int:
        return max(self.policy.min_failures, 1)

    def _said(self, criterion: str, rubric: str) -> Iterator[_Said]:
        """Each answer with a review that counts today. Passes that only lack another rater are no label yet."""
        carried, raters = self.authority.reaffirmed(self.ledger), self.standing.ruleset.review.raters
        for case, every in sorted(self.ledger.by_case.items()):
            reviews = [review for review in every if review.criterion == criterion]
            by_output: dict[str, list[Review]] = {}
            for review in reviews:
                for output in review.binding.outputs:
                    by_output.setdefault(output, []).append(review)
            for binding in dict.fromkeys(_under(rubric, review.binding) for review in reviews):
                near = by_output[binding.outputs[0]] if len(binding.outputs) == 1 else _sharing(binding, by_output)
                held = panel(near, binding, self.standing.cases.get(case), self.authority, carried)
                if (voices := held.rulings or held.votes) and ((label := held.verdict(raters)) or held.objections()):
                    yield _Said(binding, label or Label.UNKNOWN, voices[0])

    def _unproved(self, proofs: dict[str, Figures], unjudged: list[Review]) -> Iterator[str]:
        """A failure that was kept from the judge counts as one that it missed."""
        for where, found in proofs.items():
            recall, least = found.recall, self.policy.min_recall
            at_worst = Rate(recall.n, recall.of + len(unjudged), recall.unit)
            if recall.of < self._least:
                yield f"{where}experts failed {recall.of} of the judged answers, and `min_failures` is {self._least}"
                return
            if at_worst.against(least) < 0 <= recall.against(least):
                yield (
                    f"{quantity(len(unjudged), 'answer')} that experts failed went unjudged, "
                    f"so {where}recall may be as low as {at_worst}"
                )
                return

    def _short(self, found: Figures, where: str) -> Iterator[str]:
        for name, rate, least in (
            ("recall", found.recall, self.policy.min_recall),
            ("precision", found.precision, self.policy.min_precision),
        ):
            if rate.against(least) < 0:
                yield f"{where}{name} is {rate}, and `min_{name}` is {least:g}"


def verdict_of(judgements: Iterable[Judgement]) -> Label:
    """Verdicts that conflict are unknown, so judging again cannot turn a failure into a pass."""
    said = {judgement.verdict for judgement in judgements}
    return said.pop() if len(said) == 1 else Label.UNKNOWN


def systems_of(model: str | None, judgements: Iterable[Judgement]) -> set[str]:
    """The model that a run records, or else those that its answers were judged under."""
    return {model} if model else {j.traits[SYSTEM] for j in judgements if SYSTEM in j.traits}


def _under(rubric: str, binding: Binding) -> Binding:
    return binding if binding.rubric == rubric else binding.model_copy(update={"rubric": rubric})


def _sharing(binding: Binding, by_output: dict[str, list[Review]]) -> list[Review]:
    found = {review.id: review for output in binding.outputs for review in by_output[output]}
    return [found[name] for name in sorted(found)]


def _pair(expert: Label, judgements: list[Judgement]) -> Pair:
    verdict = verdict_of(judgements)
    telling = next((judgement for judgement in judgements if judgement.verdict is verdict), judgements[0])
    return Pair(expert, verdict, telling, frozenset(trait for j in judgements for trait in j.traits.items()))
