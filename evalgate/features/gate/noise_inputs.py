"""Finds the other runs that the gate reads under `gate.max_drop`, and says what each of them adds.

The *anchor* is the last baseline that a person accepted with a reason. A run is held to it as well as to its baseline,
so that small drops cannot add up. *Further runs* are committed runs of the same system. Their answers count as further
trials, so that running again until one run is lucky does not work.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.labels.authority import Authority
from evalgate.decision.noise.assessing import NoiseFacts
from evalgate.decision.noise.trials import FurtherRun
from evalgate.decision.review.context import ReviewContext
from evalgate.decision.run_results import RunResults
from evalgate.decision.same_system import is_same_system
from evalgate.features.gate.inputs import GateInputs
from evalgate.features.gate.merge_base import BaseBranch
from evalgate.features.gate.other_runs import list_committed_runs, settings_differ
from evalgate.features.review.signing import verify_signatures
from evalgate.features.run.resuming import count_first_trials, what_is_asked
from evalgate.model import canonical
from evalgate.model.errors import EvidenceError
from evalgate.model.labels import Acceptance
from evalgate.model.run import Run, RunRef
from evalgate.store.latest_run import list_finished_runs
from evalgate.store.runs import StoredRun, open_run, read_unverified_header
from evalgate.store.workspace import Workspace


class _Answers(NamedTuple):
    """What one run asked and got for one case, as digests."""

    asked: str
    """The case and the sources that it was given. `--from` keeps the answers to a case while this stays the same."""
    trials: tuple[str | None, ...]
    """None stands for a call that failed."""


def add_noise_inputs(inputs: GateInputs, base: BaseBranch | None) -> GateInputs:
    """Return the inputs with the anchor and the further runs, if the ruleset has `max_drop`."""
    if inputs.ruleset.gate.max_drop is None:
        return inputs
    try:
        inputs = replace(inputs, anchor=_open_anchor(inputs))
    except EvidenceError as error:
        inputs = replace(inputs, baseline_errors=(*inputs.baseline_errors, *map(str, error.faults)))
    return replace(inputs, further_runs=_open_further_runs(inputs, base))


def build_noise_facts(inputs: GateInputs, results: Sequence[RunResults], context: ReviewContext) -> NoiseFacts:
    """Return the facts on noise. `results` has those of the anchor, if there is one, and then of each further run."""
    if inputs.ruleset.gate.max_drop is None:
        return NoiseFacts()
    acceptances = [
        acceptance
        for acceptance in context.log.all(Acceptance)
        if acceptance.run.digest == context.run_digest and _has_valid_reason(acceptance, context.authority)
    ]
    accepted_digests = {run.digest for acceptance in acceptances for run in acceptance.further_runs}
    further_results = results[1:] if inputs.anchor else results
    further_runs = _describe_further_runs(inputs.run, inputs.further_runs, further_results)
    return NoiseFacts(
        anchor=results[0] if inputs.anchor else None,
        further_runs=further_runs,
        first_trials=_count_first_trials(inputs),
        is_accepted=bool(acceptances),
        accepted_further_runs=[
            further
            for further, run in zip(further_runs, inputs.further_runs, strict=True)
            if run.digest in accepted_digests
        ],
    )


def find_anchor(
    workspace: Workspace, log: EvidenceLog, authority: Authority, before: datetime | None = None
) -> RunRef | None:
    """Return the last run that was accepted with a reason, or else the first that was accepted at all.

    With `before`, only runs that were made before then count. A run that cannot be read may have been.
    """
    dated = []
    for acceptance in log.all(Acceptance):
        header = read_unverified_header(workspace, acceptance.run.name)
        if not header or not before or header.created < before:
            made = header.created if header else acceptance.at  # It orders acceptances of one second.
            dated.append((acceptance.at, made, acceptance))
    acceptances = [acceptance for *_, acceptance in sorted(dated, key=lambda entry: entry[:2])]
    with_reason = [acceptance for acceptance in acceptances if _has_valid_reason(acceptance, authority)]
    if with_reason:
        return with_reason[-1].run
    return acceptances[0].run if acceptances else None


def find_further_runs(
    workspace: Workspace, own: Run, baselines: list[Run], base: BaseBranch | None = None
) -> list[str]:
    """Return the names of the other committed runs of the same system. Without `watch`, nothing says which they are."""
    if not own.watched:
        return []
    names = {
        other.name
        for other in list_finished_runs(workspace, own.suite)
        if other.name != own.name and other.watched == own.watched and _is_same_attempt(other, own, baselines)
    }
    return sorted(names & list_committed_runs(workspace, base)) if names else []


def _has_valid_reason(acceptance: Acceptance, authority: Authority) -> bool:
    """Return whether an acceptance has a reason, and is by a person whom the ruleset allows to give one."""
    return acceptance.has_reason and not authority.refusal_reason(acceptance.reviewer)


def _open_anchor(inputs: GateInputs) -> StoredRun | None:
    """Open the anchor, unless it is one of the baselines. Raises EvidenceError if it is gone or damaged."""
    workspace = inputs.run.workspace
    authority = Authority(inputs.ruleset, inputs.roster)
    log = verify_signatures(inputs.evidence.log, authority)
    anchor = find_anchor(workspace, log, authority, before=inputs.run.header.created)
    if not anchor or any(baseline.digest == anchor.digest for baseline in inputs.baselines):
        return None
    run = open_run(workspace, anchor.name) if anchor.name in workspace.run_names() else None
    if not run or run.digest != anchor.digest:
        raise EvidenceError(f"the accepted run `{anchor.name}` is gone or changed. Restore it from git.")
    return run


def _open_further_runs(inputs: GateInputs, base: BaseBranch | None) -> list[StoredRun]:
    """Open the further runs. A damaged one is left to the `reruns` condition, which names it."""
    workspace = inputs.run.workspace
    baselines = [run.header for run in (*inputs.baselines, inputs.anchor) if run]
    runs = []
    for name in find_further_runs(workspace, inputs.run.header, baselines, base):
        with suppress(EvidenceError):
            runs.append(open_run(workspace, name))
    return runs


def _is_same_attempt(other: Run, own: Run, baselines: list[Run]) -> bool:
    """Return whether a run with the same watched files tried the same release.

    If a baseline has those files too, the runs up to it belong to that baseline, and would water the comparison down.
    """
    if not is_same_system(other.origin, own.origin) or settings_differ(other, own):
        return False
    return not any(baseline.watched == own.watched and other.created <= baseline.created for baseline in baselines)


def _count_first_trials(inputs: GateInputs) -> int | None:
    """Return the trials of each case in the smallest run of this system. A file of answers does not record that."""
    runs = [inputs.run, *inputs.further_runs]
    if any(run.header.origin.kind != "live" for run in runs):
        return None
    return min(count_first_trials(run) for run in runs)


def _describe_further_runs(run: StoredRun, others: list[StoredRun], results: Sequence[RunResults]) -> list[FurtherRun]:
    """Return each further run's results, with the cases that it shares unedited and the trials that it only copies."""
    if not others:
        return []
    own_answers = _read_answers(run)
    counted = [own_answers]
    further_runs = []
    for other, other_results in zip(others, results, strict=True):
        answers = {
            case: theirs
            for case, theirs in _read_answers(other).items()
            if case in own_answers and theirs.asked == own_answers[case].asked
        }
        copies = [_count_copied_trials(answers, earlier) for earlier in counted]
        first_new_trial = {case: max(copied.get(case, 0) for copied in copies) for case in answers}
        further_runs.append(FurtherRun(other_results, first_new_trial))
        counted.append(answers)
    return further_runs


def _read_answers(run: StoredRun) -> dict[str, _Answers]:
    answers = {}
    for case, _, outputs in run.cases_with_outputs():
        asked = _digest(what_is_asked(case, run.registry, run.header))
        trials = tuple(None if output.error else _digest(output.dump_written_keys()) for output in outputs)
        answers[case.id] = _Answers(asked, trials)
    return answers


def _digest(value: object) -> str:
    return canonical.digest(canonical.to_line(value))


def _count_copied_trials(answers: dict[str, _Answers], earlier: dict[str, _Answers]) -> dict[str, int]:
    """Return, by case, how many of a run's first trials are copies of another run's, as after `--from`.

    Two calls can give the same answer by chance. So trials count as copies only as far as they agree in every case.
    """
    shared = {
        case: list(zip(own.trials, earlier[case].trials, strict=False))
        for case, own in answers.items()
        if case in earlier
    }
    differing = [
        index
        for trials in shared.values()
        for index, (own, theirs) in enumerate(trials)
        if own and theirs and own != theirs
    ]
    first_difference = min(differing, default=None)
    return {case: len(trials[:first_difference]) for case, trials in shared.items()}
