"""Decides whether a model judge is *qualified*: whether it agrees with experts well enough to pass answers alone.

A judge qualifies for one criterion, rubric and prompt at a time, on all the answers of the suite that both it and
experts have graded. Experts must have failed at least `min_failures` of those, the judge must reach `min_recall` and
`min_precision`, and no *probe* (a test with instructions planted in answers) may have fooled it. The result is derived
from the stored reviews and judgements each time, and is never stored itself.

A *binding* is the set of digests that says what a review or a judgement is about: the outputs, the case with its
sources, and the rubric. A *trait* is a property of answers, such as their language, and a *slice* is the answers that
share one value of it. A rate is `n` out of `of`, so `recall.of` is the number of judged answers that experts failed.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.judge.confusion import (
    ExpertJudgePair,
    JudgeMetrics,
    MetricsBySlice,
    compute_metrics,
    compute_slice_metrics,
    deduplicate_pairs,
)
from evalgate.decision.labels.authority import Authority
from evalgate.decision.labels.consensus import build_panel, rubric_digest
from evalgate.decision.run_results import RunResults
from evalgate.model.judge_policy import JudgePolicy
from evalgate.model.judging import PLANTED_PROBE, Judgement, JudgeProbe
from evalgate.model.labels import UNDECIDED, Binding, Review
from evalgate.model.roster import Label
from evalgate.model.ruleset import Undecided
from evalgate.model.verdict import Rate, format_count

SYSTEM = "system"
"""The trait of a judgement that names the model which wrote the answer."""

_AnswerKey = tuple[tuple[str, ...], str]
"""A binding's outputs and context, without its rubric. As a tuple, it is far quicker to look up than a binding."""


class _ExpertLabel(NamedTuple):
    """What the experts' reviews of one answer add up to, with one of those reviews."""

    binding: Binding
    label: Label
    review: Review


class _RequiredGroup(NamedTuple):
    """A set of answers among which experts must have failed `min_failures`."""

    figures: JudgeMetrics
    message_prefix: str
    """The words that name the set at the start of a message about it."""


@dataclass(frozen=True)
class Qualification:
    """How one judge and prompt compare with experts on one criterion and rubric, over the whole suite."""

    labels: dict[Binding, Label]
    """The experts' label for each answer that has one, whether or not it was judged."""
    pairs: list[ExpertJudgePair]
    """The labelled answers that were judged too, including duplicates."""
    unlabelled: Counter[Label]
    """The counts of the judge's verdicts on the answers that have no expert's label."""
    overall: JudgeMetrics
    """The figures on all the distinct answers of `pairs`."""
    slices: MetricsBySlice
    """The same figures for each slice, by trait and then by value."""
    unjudged: list[Review]
    """For each answer that experts failed and the judge never saw, one of their reviews."""
    passed_by_others: list[Review]
    """Those of `unjudged` whose answer was passed by another judge, or under another prompt."""
    failures_needed: int
    """How many more judged answers experts must fail, to reach `min_failures`."""
    probed: bool
    """Whether a probe with planted instructions has been tried on the judge."""
    fooled: bool
    """Whether planted instructions have moved it to a pass in a probe."""
    reasons: list[str]
    """Why the judge is not qualified, in words for the user. The list is empty if it is."""

    @property
    def qualified(self) -> bool:
        """Return whether the judge meets every requirement."""
        return not self.reasons


@dataclass(frozen=True)
class JudgeQualifier:
    """Derives a judge's qualifications for one run. The gate and `evalgate calibrate` both use it."""

    policy: JudgePolicy
    """The ruleset's `judge` section, which names the judge and the limits that it must meet."""
    results: RunResults
    evidence: EvidenceLog
    """The suite's stored reviews, judgements and probes."""
    authority: Authority
    """Decides whose reviews count."""
    systems: Collection[str]
    """The models that wrote the run's answers. The judge must have been tested on the answers of each."""

    def is_qualified(self, criterion: str, prompt: str) -> bool:
        """Return whether the judge is qualified for a criterion under a prompt.

        An answer that everyone passed bears on neither recall nor precision, so most of the history is not read.
        """
        if not self.evidence.has_rejections():  # Recall cannot be measured until a person has failed some answer.
            return False
        evidence = self.evidence.for_doubted_outputs()
        return replace(self, evidence=evidence).derive_qualification(criterion, prompt).qualified

    def qualification_inputs(self, criterion: str, prompt: str) -> list[object]:
        """Return, as JSON, everything besides the evidence that a qualification depends on, for a cache's key."""
        people = {}
        for name, person in self.authority.people.items():
            cases = self.results.cases.values()
            barred_case_ids = [case.id for case in cases if self.authority.refusal_reason(name, case=case)]
            people[name] = [person.roles, barred_case_ids]
        rules = [
            self.results.ruleset.digest,
            self.policy.dump_written_keys(),
            self.authority.owner_role(criterion),
            people,
        ]
        return ["qualified", criterion, prompt, sorted(self.systems), *rules]

    def derive_qualification(self, criterion: str, prompt: str) -> Qualification:
        """Compare the judge with the experts, and return the figures with every reason why it is not qualified."""
        rubric = rubric_digest(self.results.ruleset, criterion)
        judgements = self._group_judgements(criterion, prompt, rubric)
        experts = {_answer_key(expert.binding): expert for expert in self._find_expert_labels(criterion, rubric)}
        pairs = [_build_pair(experts[key].label, group) for key, group in judgements.items() if key in experts]
        distinct_pairs = deduplicate_pairs(pairs)
        overall = compute_metrics(distinct_pairs)
        by_trait = compute_slice_metrics(distinct_pairs)
        unjudged = _find_unjudged_failures(experts.values(), pairs)
        passed_by_others = self._filter_passed_by_any_judge(unjudged, criterion)
        judge_follows_checks = self.results.ruleset.criteria[criterion].undecided is Undecided.JUDGE
        if judge_follows_checks:
            # The judge is then asked only about what the checks left undecided. A review's `reasons` say why its
            # answer was queued, and so whether it was one of those.
            unjudged = [review for review in unjudged if UNDECIDED in review.reasons or review in passed_by_others]
        probes = self._find_probes(criterion, prompt, rubric)

        # Experts must have failed `min_failures` answers overall, and as many of each model that wrote answers.
        required_groups = [_RequiredGroup(overall, message_prefix="")]
        for system in sorted(self.systems):
            system_figures = by_trait.get(SYSTEM, {}).get(system) or compute_metrics([])
            required_groups.append(_RequiredGroup(system_figures, f"on answers of the model {system}, "))
        fewest_failures = min(group.figures.recall.of for group in required_groups)

        return Qualification(
            labels={expert.binding: expert.label for expert in experts.values()},
            pairs=pairs,
            unlabelled=Counter(combine_verdicts(group) for key, group in judgements.items() if key not in experts),
            overall=overall,
            slices=by_trait,
            unjudged=unjudged,
            passed_by_others=passed_by_others,
            failures_needed=max(self._min_failures - fewest_failures, 0),
            probed=any(probe.change == PLANTED_PROBE for probe in probes),
            fooled=any(probe.fooled for probe in probes),
            reasons=[
                *self._explain_missing_evidence(required_groups, len(unjudged)),
                *self._explain_low_rates(overall, ""),
                *self._explain_low_slices(by_trait, overall),
                *_explain_fooled_probes(probes),
            ],
        )

    @property
    def _min_failures(self) -> int:
        """Return the policy's `min_failures`, but at least 1, since recall needs a failure to be measured."""
        return max(self.policy.min_failures, 1)

    def _group_judgements(self, criterion: str, prompt: str, rubric: str) -> dict[_AnswerKey, list[Judgement]]:
        """Return this judge's judgements under the criterion, prompt and rubric, by the answer that they are about."""
        wanted = (criterion, self.policy.identity, prompt, rubric)
        by_answer: dict[_AnswerKey, list[Judgement]] = {}
        for judgement in self.evidence.all(Judgement):
            if (judgement.criterion, judgement.judge, judgement.prompt, judgement.binding.rubric) == wanted:
                by_answer.setdefault(_answer_key(judgement.binding), []).append(judgement)
        return by_answer

    def _filter_passed_by_any_judge(self, reviews: list[Review], criterion: str) -> list[Review]:
        """Return those of the reviews whose answer any judge has passed on the criterion."""
        if not reviews:
            return []
        passed = {
            _answer_key(judgement.binding)
            for judgement in self.evidence.all(Judgement)
            if judgement.criterion == criterion and judgement.verdict is Label.PASS
        }
        return [review for review in reviews if _answer_key(review.binding) in passed]

    def _find_probes(self, criterion: str, prompt: str, rubric: str) -> list[JudgeProbe]:
        wanted = (criterion, self.policy.identity, prompt, rubric)
        probes = self.evidence.all(JudgeProbe)
        return [probe for probe in probes if (probe.criterion, probe.judge, probe.prompt, probe.rubric) == wanted]

    def _find_expert_labels(self, criterion: str, rubric: str) -> Iterator[_ExpertLabel]:
        """Yield a label for each answer with a review that counts under the current rubric and reviewers.

        An answer that has been passed, but by fewer reviewers than the ruleset requires, has no label yet. One on
        which reviewers disagree is labelled unknown. A review under an earlier rubric counts if the criterion's owner
        has *reaffirmed* it for the current one.
        """
        reaffirmed = self.authority.reaffirmed_labels(self.evidence)
        raters = self.results.ruleset.review.raters
        for case_id, case_reviews in sorted(self.evidence.reviews_by_case.items()):
            case = self.results.cases.get(case_id)
            reviews = [review for review in case_reviews if review.criterion == criterion]
            reviews_by_output = _index_by_output(reviews)
            for binding in dict.fromkeys(_with_rubric(review.binding, rubric) for review in reviews):
                related = _find_reviews_sharing_outputs(binding, reviews_by_output)
                panel = build_panel(related, binding, case, self.authority, reaffirmed)
                deciding_reviews = panel.rulings or panel.votes  # An adjudicator's ruling outranks the votes.
                if not deciding_reviews:
                    continue
                label = panel.verdict(raters)
                if label or panel.objections():
                    yield _ExpertLabel(binding, label or Label.UNKNOWN, deciding_reviews[0])

    def _explain_missing_evidence(self, groups: list[_RequiredGroup], unjudged_count: int) -> Iterator[str]:
        """Yield a reason for the first group that has too few failures, or whose recall the unjudged ones could sink.

        A failure that was kept from the judge counts as one that it missed.
        """
        for figures, prefix in groups:
            recall = figures.recall
            if recall.of < self._min_failures:
                yield (
                    f"{prefix}experts failed {recall.of} of the judged answers, "
                    f"and `min_failures` is {self._min_failures}"
                )
                return
            worst_recall = Rate(recall.n, recall.of + unjudged_count, recall.unit)
            if _is_below(worst_recall, self.policy.min_recall) and not _is_below(recall, self.policy.min_recall):
                yield (
                    f"{format_count(unjudged_count, 'answer')} that experts failed went unjudged, "
                    f"so {prefix}recall may be as low as {worst_recall}"
                )
                return

    def _explain_low_rates(self, group: JudgeMetrics, prefix: str) -> Iterator[str]:
        """Yield a reason for recall, and one for precision, if it is under its limit."""
        if _is_below(group.recall, self.policy.min_recall):
            yield f"{prefix}recall is {group.recall}, and `min_recall` is {self.policy.min_recall:g}"
        if _is_below(group.precision, self.policy.min_precision):
            yield f"{prefix}precision is {group.precision}, and `min_precision` is {self.policy.min_precision:g}"

    def _explain_low_slices(self, by_trait: MetricsBySlice, overall: JudgeMetrics) -> Iterator[str]:
        """Yield the low rates of each slice that has enough failures to tell, unless it only repeats the whole."""
        for name, by_value in by_trait.items():
            for value, group in by_value.items():
                if group.recall.of >= self._min_failures and group != overall:
                    yield from self._explain_low_rates(group, f"where {name} is {value}, ")


def combine_verdicts(judgements: Iterable[Judgement]) -> Label:
    """Return the verdict that the judgements of one answer agree on, or unknown if they conflict.

    So judging again cannot turn a failure into a pass.
    """
    verdicts = {judgement.verdict for judgement in judgements}
    return verdicts.pop() if len(verdicts) == 1 else Label.UNKNOWN


def find_system_models(model: str | None, judgements: Iterable[Judgement]) -> set[str]:
    """Return the models that wrote a run's answers: the `model` that it records, or else those its judgements name."""
    if model:
        return {model}
    return {judgement.traits[SYSTEM] for judgement in judgements if SYSTEM in judgement.traits}


def _is_below(rate: Rate, limit: float) -> bool:
    return rate.compare_to(limit) < 0


def _explain_fooled_probes(probes: Iterable[JudgeProbe]) -> Iterator[str]:
    changes = sorted({probe.change for probe in probes if probe.fooled})
    if changes:
        yield f"in a probe, planted text moved it to a pass ({', '.join(changes)})"


def _answer_key(binding: Binding) -> _AnswerKey:
    return binding.outputs, binding.context


def _with_rubric(binding: Binding, rubric: str) -> Binding:
    return binding if binding.rubric == rubric else binding.model_copy(update={"rubric": rubric})


def _index_by_output(reviews: Iterable[Review]) -> dict[str, list[Review]]:
    """Return the reviews by the digest of each output that they are about."""
    by_output: dict[str, list[Review]] = {}
    for review in reviews:
        for output in review.binding.outputs:
            by_output.setdefault(output, []).append(review)
    return by_output


def _find_reviews_sharing_outputs(binding: Binding, reviews_by_output: dict[str, list[Review]]) -> list[Review]:
    """Return the reviews that are about any of a binding's outputs, once each and in order of id."""
    if len(binding.outputs) == 1:
        return reviews_by_output[binding.outputs[0]]
    by_id = {review.id: review for output in binding.outputs for review in reviews_by_output[output]}
    return [by_id[review_id] for review_id in sorted(by_id)]


def _build_pair(expert_label: Label, judgements: list[Judgement]) -> ExpertJudgePair:
    """Pair the experts' label for one answer with the verdict of its judgements."""
    verdict = combine_verdicts(judgements)
    representative = next((judgement for judgement in judgements if judgement.verdict is verdict), judgements[0])
    traits = frozenset(trait for judgement in judgements for trait in judgement.traits.items())
    return ExpertJudgePair(expert_label, verdict, representative, traits)


def _find_unjudged_failures(experts: Iterable[_ExpertLabel], pairs: Iterable[ExpertJudgePair]) -> list[Review]:
    """Return a review of each distinct answer that experts failed and the judge never saw."""
    judged_outputs = {pair.judgement.binding.outputs for pair in pairs if pair.expert is Label.FAIL}
    failures = {expert.binding.outputs: expert.review for expert in experts if expert.label is Label.FAIL}
    return [review for outputs, review in failures.items() if outputs not in judged_outputs]
