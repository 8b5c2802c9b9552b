"""Implements `evalgate calibrate`: compares a model judge's verdicts with experts' labels on the same answers.

For each criterion that the judge grades, it reports the judge's recall and precision on failures, where the two
disagree, and the run's pass rate corrected for the judge's errors. It also says whether the judge is qualified, that
is, accurate enough over all of the suite's runs for the gate to rely on its verdicts. On request, it writes the answers
that experts should label next.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from evalgate.decision.figures.intervals import rate_with_interval, wilson_interval
from evalgate.decision.judge import calibration_sample
from evalgate.decision.judge.advice import find_current_judgements
from evalgate.decision.judge.confusion import ExpertJudgePair, compute_metrics, compute_slice_metrics, deduplicate_pairs
from evalgate.decision.judge.corrected_rate import prediction_powered, rogan_gladen
from evalgate.decision.judge.provisional import (
    ProvisionalStanding,
    derive_provisional_standing,
    list_provisional_criteria,
)
from evalgate.decision.judge.qualification import JudgeQualifier, Qualification, combine_verdicts, find_system_models
from evalgate.decision.judge.routing import find_cases_for_judge
from evalgate.decision.labels.sampling import shuffle_sort_key
from evalgate.features.judge.judge_run import IMPORTED_PROMPT
from evalgate.features.judge.views.calibration import (
    Calibration,
    CalibrationView,
    Disagreement,
    JudgeAgreement,
    PassRate,
    SampleFile,
)
from evalgate.features.review.export import write_handout
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.tasks import Handout
from evalgate.model.errors import InputError
from evalgate.model.judging import Judgement, JudgeProbe, JudgeRecordBase, JudgeTest
from evalgate.model.roster import Label
from evalgate.model.ruleset import Severity, Undecided
from evalgate.model.verdict import CaseStatus, Rate, format_count
from evalgate.shared import phrases

_DEFAULT_SAMPLE_SIZE = 60


@dataclass(frozen=True)
class _CriterionEvidence:
    """What the judge and the experts have said on one criterion."""

    criterion: str
    prompt: str
    """The name of the judge's latest prompt, under which the verdicts were given. It is empty if there is none."""
    qualification: Qualification
    """The comparison over all of the suite's runs."""
    expert_labels: dict[str, Label]
    """For this run, by case id."""
    judge_verdicts: dict[str, Label]
    """For this run, by case id."""
    other_prompts: dict[str, bool]
    """The other prompts that judged this run, and whether the judge is qualified under each."""
    case_count: int
    """How many of the run's cases are sent to the judge."""
    provisional: ProvisionalStanding | None


def calibrate(open_run: OpenRun, output: Path | None = None, size: int | None = None) -> CalibrationView:
    """Return how well the judge agrees with the experts, on each criterion that it grades.

    With `output`, also write `size` answers for each criterion to that file, to be labelled and given to
    `review import`. Raises InputError if the ruleset has no judge, or nothing for it to grade.
    """
    ruleset = open_run.ruleset
    context = open_run.context
    header = open_run.run.header
    criteria = [name for name, criterion in ruleset.criteria.items() if criterion.uses_judge]
    if not criteria:
        raise InputError(
            f"the ruleset of `{header.suite}` gives a judge nothing to do. Add `grader: judge` to a criterion."
        )
    if not ruleset.judge:
        raise InputError(f"the ruleset of `{header.suite}` names no judge. Add `judge: {{name: NAME}}` to it.")
    if size is not None and not output:
        raise InputError("--sample needs a file to write to. Add `-o sample.xlsx`.")

    judgements = find_current_judgements(ruleset, context.log, context.subjects)
    system_models = find_system_models(header.origin.model, chain(*judgements.values()))
    trust = JudgeQualifier(ruleset.judge, open_run.results, context.log, context.authority, system_models)
    calibrations = {}
    items_to_label: list[tuple[str, str]] = []
    for criterion in criteria:
        case_ids = find_cases_for_judge(open_run.results, criterion)
        judgements_by_case = {case_id: judgements.get((case_id, criterion), []) for case_id in case_ids}
        evidence = _gather_evidence(open_run, trust, criterion, judgements_by_case)
        calibrations[criterion] = _build_calibration(open_run, evidence)
        if output:
            states = {case_id: open_run.results.cases[case_id] for case_id in case_ids}
            drawn = calibration_sample.draw_calibration_sample(
                states, open_run.subjects, evidence.expert_labels, context.run_digest, size or _DEFAULT_SAMPLE_SIZE
            )
            items_to_label += [(case_id, criterion) for case_id in drawn]
    sample = _write_sample(open_run, output, items_to_label) if output else None
    return CalibrationView(header.name, header.suite, ruleset.judge.name, calibrations, sample)


def _gather_evidence(
    open_run: OpenRun, trust: JudgeQualifier, criterion: str, judgements_by_case: dict[str, list[Judgement]]
) -> _CriterionEvidence:
    """Collect the verdicts and labels on one criterion. `judgements_by_case` has every case sent to the judge."""
    run_prompts = _list_prompts(list(chain(*judgements_by_case.values())))
    prompts = run_prompts or _list_suite_prompts(open_run, criterion, trust.policy.identity)
    prompt = prompts[0] if prompts else ""
    qualification = trust.derive_qualification(criterion, prompt)

    expert_labels = {}
    judge_verdicts = {}
    for case_id, judgements in judgements_by_case.items():
        if case_id in open_run.context.subjects:
            binding = open_run.build_task(case_id, criterion).binding
            if binding in qualification.labels:
                expert_labels[case_id] = qualification.labels[binding]
        under_prompt = [judgement for judgement in judgements if judgement.prompt == prompt]
        if under_prompt:
            judge_verdicts[case_id] = combine_verdicts(under_prompt)
    other_prompts = {other: trust.derive_qualification(criterion, other).qualified for other in run_prompts[1:]}
    provisional = None
    if criterion in list_provisional_criteria(open_run.ruleset) and not qualification.qualified:
        provisional = derive_provisional_standing(trust, criterion, prompt, open_run.context.bases)
    return _CriterionEvidence(
        criterion,
        prompt,
        qualification,
        expert_labels,
        judge_verdicts,
        other_prompts,
        len(judgements_by_case),
        provisional,
    )


def _list_prompts(judgements: Sequence[JudgeRecordBase]) -> list[str]:
    """Return the distinct names of the prompts behind the judgements, the latest first."""
    latest_first = sorted(judgements, key=lambda judgement: (judgement.at, judgement.prompt), reverse=True)
    return list(dict.fromkeys(judgement.prompt for judgement in latest_first))


def _list_suite_prompts(open_run: OpenRun, criterion: str, judge_identity: str) -> list[str]:
    """Return the prompts with which this judge has graded the criterion in any of the suite's runs, latest first."""
    judgements = [
        judgement
        for judgement in (*open_run.context.log.all(Judgement), *open_run.context.log.all(JudgeTest))
        if judgement.criterion == criterion and judgement.judge == judge_identity
    ]
    return _list_prompts(judgements)


def _build_calibration(open_run: OpenRun, evidence: _CriterionEvidence) -> Calibration:
    """Return the report on one criterion, with figures for this run and for the whole suite."""
    qualification = evidence.qualification
    severity = open_run.ruleset.severity(evidence.criterion)

    def is_in_this_run(pair: ExpertJudgePair) -> bool:
        case_id = pair.judgement.case
        return case_id in evidence.judge_verdicts and open_run.subjects[case_id].matches(pair.judgement.binding)

    run_pairs = [pair for pair in qualification.pairs if is_in_this_run(pair)]
    unjudged_failures = {
        open_run.subjects[case_id].outputs
        for case_id, label in evidence.expert_labels.items()
        if label is Label.FAIL and case_id not in evidence.judge_verdicts
    }
    wrong_pairs = [pair for pair in run_pairs if pair.is_judge_error]
    wrong_pairs.sort(key=lambda pair: (pair.expert, pair.judgement.case))
    return Calibration(
        **vars(_measure_agreement(run_pairs, len(unjudged_failures))),
        severity=severity,
        prompt=evidence.prompt or None,
        disagreements=[_describe_disagreement(open_run, pair) for pair in wrong_pairs],
        pass_rate=_estimate_pass_rate(open_run, evidence),
        suite=_measure_agreement(qualification.pairs, len(qualification.unjudged)),
        qualified=qualification.qualified,
        reasons=qualification.reasons,
        other_prompts=evidence.other_prompts,
        failures_needed=qualification.failures_needed,
        labels_needed=calibration_sample.estimate_labels_needed(qualification),
        notices=_list_notices(open_run, evidence, severity),
        provisional=evidence.provisional,
    )


def _measure_agreement(pairs: list[ExpertJudgePair], unjudged_failures: int) -> JudgeAgreement:
    """Return the figures for these pairs of an expert's label and a verdict. Copies of an answer count once."""
    distinct = deduplicate_pairs(pairs)
    return JudgeAgreement(
        **vars(compute_metrics(distinct)),
        slices=compute_slice_metrics(distinct),
        copies=len(pairs) - len(distinct),
        unjudged_failures=unjudged_failures,
    )


def _describe_disagreement(open_run: OpenRun, pair: ExpertJudgePair) -> Disagreement:
    judgement = pair.judgement
    panel = open_run.review_state.panels[judgement.case, judgement.criterion]
    reasons = [review.reason for review in panel.rulings or panel.votes if review.reason]
    expert_reason = "; ".join(dict.fromkeys(reasons))
    judge_reason = judgement.reason if judgement.verdict is pair.judge else "its verdicts conflict"
    return Disagreement(judgement.case, pair.expert, pair.judge, expert_reason, judge_reason)


def _estimate_pass_rate(open_run: OpenRun, evidence: _CriterionEvidence) -> PassRate:
    """Return the share of the run's judged cases that the judge passed, and two corrections of it for its errors."""
    verdicts = evidence.judge_verdicts
    labels = evidence.expert_labels
    counts = Counter(verdicts.values())
    raw_rate = rate_with_interval(counts[Label.PASS], len(verdicts), "case")

    confusion = evidence.qualification.overall.confusion
    on_expert_passes = confusion[Label.PASS]
    on_expert_failures = confusion[Label.FAIL]
    sensitivity = Rate(on_expert_passes[Label.PASS], sum(on_expert_passes.values()), "answer")
    failures_not_passed = on_expert_failures[Label.FAIL] + on_expert_failures[Label.UNKNOWN]
    specificity = Rate(failures_not_passed, sum(on_expert_failures.values()), "answer")

    randomly_labelled = calibration_sample.find_random_sample(verdicts, labels, open_run.context.run_digest)
    sample = [(labels[case_id] is Label.PASS, verdicts[case_id] is Label.PASS) for case_id in randomly_labelled]
    excluded = open_run.results.status_counts()[CaseStatus.EXCLUDED]
    return PassRate(
        raw=raw_rate,
        unknown=rate_with_interval(counts[Label.UNKNOWN], len(verdicts), "case"),
        unjudged=evidence.case_count - len(verdicts),
        excluded=excluded,
        rogan_gladen=rogan_gladen(raw_rate, sensitivity, specificity),
        prediction_powered=prediction_powered(raw_rate, sample) if sample else None,
    )


def _list_notices(open_run: OpenRun, evidence: _CriterionEvidence, severity: Severity) -> list[str]:
    """Return the caveats that a reader of this criterion's figures should know."""
    qualification = evidence.qualification
    notices = []
    if severity is Severity.CRITICAL:
        notices.append("The criterion is critical, so a person settles it whether or not the judge is qualified.")
    if open_run.ruleset.criteria[evidence.criterion].undecided is Undecided.JUDGE:
        notices.append("The judge sees only the answers that the checks could not decide. The figures are of those.")
    if qualification.unjudged:
        answers = format_count(len(qualification.unjudged), "answer")
        runs = phrases.list_some(sorted({review.run for review in qualification.unjudged}))
        notices.append(f"Recall leaves out {answers} that experts failed and the judge never saw. Judge {runs}.")
    for notice in (_warn_of_biased_labelling(qualification), _warn_if_not_probed(open_run, evidence)):
        if notice:
            notices.append(notice)
    return notices


def _warn_of_biased_labelling(qualification: Qualification) -> str | None:
    """Return a warning if experts labelled a clearly smaller share of the judge's passes than of its other verdicts."""
    labelled_passes = sum(pair.judge is Label.PASS for pair in qualification.pairs)
    labelled_others = len(qualification.pairs) - labelled_passes
    unlabelled_passes = qualification.unlabelled[Label.PASS]
    unlabelled_others = qualification.unlabelled.total() - unlabelled_passes
    passes = Rate(labelled_passes, labelled_passes + unlabelled_passes, "answer")
    others = Rate(labelled_others, labelled_others + unlabelled_others, "answer")
    if not passes.of or not others.of:
        return None
    _, passes_upper_bound = wilson_interval(passes.n, passes.of)
    others_lower_bound, _ = wilson_interval(others.n, others.of)
    if passes_upper_bound >= others_lower_bound:
        return None
    return (
        f"Experts saw {passes} that the judge passed, but {others} that it did not. "
        "That makes recall and the corrected (Rogan-Gladen) pass rate look too good. Label a calibration sample."
    )


def _warn_if_not_probed(open_run: OpenRun, evidence: _CriterionEvidence) -> str | None:
    """Return a warning if the judge is qualified, but `judge --probe` has not tried planted instructions on it.

    Any change to its settings makes a new judge, to which the probes of the old one do not apply.
    """
    qualification = evidence.qualification
    if not qualification.qualified or qualification.probed or evidence.prompt == IMPORTED_PROMPT:
        return None
    warning = "The judge has not been tested against text planted in an answer"
    probes = open_run.context.log.all(JudgeProbe)
    if any(probe.fooled for probe in probes if probe.criterion == evidence.criterion):
        warning += ", and such text fooled an earlier judge or rubric"
    command = phrases.format_command("judge", open_run.run.header.name, "--probe")
    return f"{warning}. Run `{command}`."


def _write_sample(open_run: OpenRun, output: Path, items: list[tuple[str, str]]) -> SampleFile:
    """Write these pairs of case id and criterion, shuffled, to a file for experts to label.

    The file shows neither the judge's verdict nor why an item was drawn.
    """
    if not items:
        raise InputError(f"no answer of `{open_run.run.header.name}` is left to label. Draw from another run.")
    shuffled = sorted(items, key=lambda item: shuffle_sort_key(open_run.run.digest, "order", *item))
    tasks = [open_run.build_task(case_id, criterion) for case_id, criterion in shuffled]
    written = write_handout(
        open_run, Handout(tasks, reviewer=None, ruling=False, disputed=0, planted={}, blind=True), output
    )
    return SampleFile(written.file, written.rows)
