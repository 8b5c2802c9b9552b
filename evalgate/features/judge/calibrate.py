"""Holds the judge's verdicts to the experts' labels, and draws the answers to label next."""

from collections import Counter
from itertools import chain
from pathlib import Path

from evalgate.decision.figures.intervals import bounded, wilson
from evalgate.decision.judge import calibration_sample
from evalgate.decision.judge.advice import judged
from evalgate.decision.judge.confusion import Pair, figures, once, slices
from evalgate.decision.judge.corrected import prediction_powered, rogan_gladen
from evalgate.decision.judge.qualification import Qualification, Trust, systems_of, verdict_of
from evalgate.decision.labels.sampling import lot
from evalgate.features.judge.judge_run import IMPORT
from evalgate.features.judge.views.calibration import Calibration, CalibrationView, Disagreement, Drawn, PassRate, Scope
from evalgate.features.review.export import write_handout
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.tasks import Handout
from evalgate.model.errors import InputError
from evalgate.model.judging import Judgement, JudgeProbe
from evalgate.model.roster import Label
from evalgate.model.ruleset import Grader, Severity
from evalgate.model.verdict import CaseStatus, Rate, quantity
from evalgate.shared import phrases

SAMPLE = 60


def calibrate(desk: OpenRun, output: Path | None = None, size: int | None = None) -> CalibrationView:
    """With `output`, also writes `size` items of each criterion as a file for `review import`."""
    ruleset, hearing, header = desk.ruleset, desk.hearing, desk.run.header
    names = [name for name, criterion in ruleset.criteria.items() if criterion.grader is Grader.JUDGE]
    if not names:
        raise InputError(
            f"the ruleset of `{header.suite}` gives a judge nothing to do. Add `grader: judge` to a criterion."
        )
    if not ruleset.judge:
        raise InputError(f"the ruleset of `{header.suite}` names no judge. Add `judge: {{name: NAME}}` to it.")
    if size is not None and not output:
        raise InputError("--sample needs a file to write to. Add `-o sample.xlsx`.")
    found = judged(ruleset, hearing.ledger, hearing.subjects)
    systems = systems_of(header.origin.model, chain(*found.values()))
    trust = Trust(ruleset.judge, desk.standing, hearing.ledger, hearing.authority, systems)
    cases = desk.standing.where(lambda case: case.terminal is not CaseStatus.EXCLUDED)
    criteria, drawn = {}, list[tuple[str, str]]()
    for name in names:
        said = {case: found.get((case, name), []) for case in cases}
        prompt, *others = _prompts(desk, trust, name, said) or [""]
        proof = trust.qualification(name, prompt)
        bindings = ((case, desk.task(case, name).binding) for case in cases if case in hearing.subjects)
        labels = {case: proof.labels[binding] for case, binding in bindings if binding in proof.labels}
        own = {case: [j for j in judgements if j.prompt == prompt] for case, judgements in said.items()}
        verdicts = {case: verdict_of(judgements) for case, judgements in own.items() if judgements}
        also = {other: trust.qualification(name, other).qualified for other in others if any(said.values())}
        criteria[name] = _calibration(desk, name, prompt, proof, labels, verdicts, also)
        if output:
            states = {case: desk.standing.cases[case] for case in cases}
            chosen = calibration_sample.draw(states, desk.subjects, labels, hearing.run, size or SAMPLE)
            drawn += [(case, name) for case in chosen]
    sample = _write(desk, output, drawn) if output else None
    return CalibrationView(header.name, header.suite, ruleset.judge.name, criteria, sample)


def _prompts(desk: OpenRun, trust: Trust, name: str, said: dict[str, list[Judgement]]) -> list[str]:
    """Those that judged this run, or else the suite, the latest first."""
    suite = (j for j in desk.hearing.ledger.all(Judgement) if (j.criterion, j.judge) == (name, trust.policy.identity))
    judgements = list(chain(*said.values())) or list(suite)
    return list(dict.fromkeys(j.prompt for j in sorted(judgements, key=lambda j: (j.at, j.prompt), reverse=True)))


def _calibration(
    desk: OpenRun,
    name: str,
    prompt: str,
    proof: Qualification,
    labels: dict[str, Label],
    verdicts: dict[str, Label],
    other_prompts: dict[str, bool],
) -> Calibration:
    items = [
        item
        for item in proof.items
        if (case := item.judgement.case) in verdicts and desk.subjects[case].is_in(item.judgement.binding)
    ]
    unseen = {desk.subjects[case].outputs for case in labels.keys() - verdicts if labels[case] is Label.FAIL}
    wrong = sorted((item for item in items if item.wrong), key=lambda item: (item.expert, item.judgement.case))
    return Calibration(
        **vars(_scope(items, len(unseen))),
        severity=desk.ruleset.severity(name),
        prompt=prompt or None,
        disagreements=[_disagreement(desk, item) for item in wrong],
        pass_rate=_pass_rate(desk, proof, labels, verdicts),
        suite=_scope(proof.items, len(proof.unjudged)),
        qualified=proof.qualified,
        reasons=proof.reasons,
        other_prompts=other_prompts,
        failures_needed=proof.failures_needed,
        labels_needed=calibration_sample.labels_needed(proof),
        notices=_notices(proof, desk.ruleset.severity(name)) + _unprobed(desk, name, prompt, proof),
    )


def _scope(items: list[Pair], unjudged: int) -> Scope:
    pairs = once(items)
    return Scope(
        **vars(figures(pairs)), slices=slices(pairs), copies=len(items) - len(pairs), unjudged_failures=unjudged
    )


def _disagreement(desk: OpenRun, item: Pair) -> Disagreement:
    judgement = item.judgement
    held = desk.state.panels[judgement.case, judgement.criterion]
    experts = "; ".join(dict.fromkeys(review.reason for review in held.rulings or held.votes))
    judge = judgement.reason if judgement.verdict is item.judge else "its verdicts conflict"
    return Disagreement(judgement.case, item.expert, item.judge, experts, judge)


def _pass_rate(desk: OpenRun, proof: Qualification, labels: dict[str, Label], verdicts: dict[str, Label]) -> PassRate:
    counts, table = Counter(verdicts.values()), proof.overall.confusion
    raw = bounded(counts[Label.PASS], len(verdicts), "case")
    good, bad = table[Label.PASS], table[Label.FAIL]
    sensitivity = Rate(good[Label.PASS], sum(good.values()), "answer")
    specificity = Rate(bad[Label.FAIL] + bad[Label.UNKNOWN], sum(bad.values()), "answer")
    random = calibration_sample.random_part(verdicts, labels, desk.hearing.run)
    sample = [(labels[case] is Label.PASS, verdicts[case] is Label.PASS) for case in random]
    excluded = desk.standing.terminals()[CaseStatus.EXCLUDED]
    return PassRate(
        raw,
        unknown=bounded(counts[Label.UNKNOWN], len(verdicts), "case"),
        unjudged=len(desk.standing.cases) - excluded - len(verdicts),
        excluded=excluded,
        rogan_gladen=rogan_gladen(raw, sensitivity, specificity),
        prediction_powered=prediction_powered(raw, sample) if sample else None,
    )


def _notices(proof: Qualification, severity: Severity) -> list[str]:
    notices = []
    if severity is Severity.CRITICAL:
        notices.append("The criterion is critical, so a person settles it whether or not the judge is qualified.")
    if proof.unjudged:
        notices.append(
            f"Recall leaves out {quantity(len(proof.unjudged), 'answer')} that experts failed and the judge never saw. "
            f"Judge {phrases.some(sorted({review.run for review in proof.unjudged}))}."
        )
    seen = sum(item.judge is Label.PASS for item in proof.items)
    passes = Rate(seen, seen + proof.unlabelled[Label.PASS], "answer")
    rest = Rate(len(proof.items) - seen, len(proof.items) + proof.unlabelled.total() - passes.of, "answer")
    if passes.of and rest.of and wilson(passes.n, passes.of)[1] < wilson(rest.n, rest.of)[0]:
        notices.append(
            f"Experts saw {passes} that the judge passed, but {rest} that it did not. "
            "That flatters recall and the Rogan-Gladen rate. Label a calibration sample."
        )
    return notices


def _unprobed(desk: OpenRun, name: str, prompt: str, proof: Qualification) -> list[str]:
    """A changed setting makes a new judge, which leaves the old one's probes behind."""
    if not proof.qualified or proof.probed or prompt == IMPORT:
        return []
    fooled = any(probe.fooled for probe in desk.hearing.ledger.all(JudgeProbe) if probe.criterion == name)
    earlier = ", and such text fooled an earlier judge or rubric" * fooled
    probe = phrases.command("judge", desk.run.header.name, "--probe")
    return [f"No planted text has been tried on it{earlier}. Run `{probe}`."]


def _write(desk: OpenRun, output: Path, items: list[tuple[str, str]]) -> Drawn:
    """The file does not show the judge's verdict, nor why an item was drawn."""
    if not items:
        raise InputError(f"no answer of `{desk.run.header.name}` is left to label. Draw from another run.")
    tasks = [desk.task(*item) for item in sorted(items, key=lambda item: lot(desk.run.digest, "order", *item))]
    written = write_handout(desk, Handout(tasks, None, ruling=False, disputed=0, planted={}, blind=True), output)
    return Drawn(written.file, written.rows)
