"""Gathers the inputs of the release gate's verdict from a workspace, and from the branch that it would be merged into.

That branch is called the base. This module also observes the conditions that need files or git, since the code that
decides reads neither. A condition is one requirement for a release, and a sign-off is a person's recorded approval of
one. The stage says what the verdict is for: a merge, a shadow deployment or a release.
"""

from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial

from evalgate.decision.conditions.observed import FRESH, HISTORY, POLICY
from evalgate.decision.run_results import RunResults
from evalgate.features.gate.blocking_failures import find_blocking_failures
from evalgate.features.gate.conditions.history import observe_history
from evalgate.features.gate.conditions.reruns import add_reruns
from evalgate.features.gate.inputs import GateInputs
from evalgate.features.gate.merge_base import BaseBranch
from evalgate.features.gate.noise_inputs import add_noise_inputs
from evalgate.features.gate.void_signoffs import set_aside_void_signoffs
from evalgate.features.review import results_cache
from evalgate.features.review.suite_evidence import load_suite_evidence
from evalgate.model.errors import EvidenceError
from evalgate.model.labels import Signoff
from evalgate.model.ruleset import Ruleset
from evalgate.model.verdict import Stage
from evalgate.shared.evaluating import load_run_results, require_one_suite
from evalgate.shared.loading import load_current_ruleset, load_suite
from evalgate.shared.progress import Progress
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace


@dataclass(frozen=True)
class GateOptions:
    """Where, when and for which stage a verdict is asked."""

    workspace: Workspace
    base: BaseBranch | None
    stage: Stage
    at: date
    progress: Progress
    is_named_release: bool = False
    """The run is a suite's candidate in `runs/release.yaml`."""
    _kept_results: dict[tuple[str, str], RunResults] = field(default_factory=dict, init=False)

    def load_results(self, run: StoredRun, ruleset: Ruleset) -> RunResults:
        """Return a run's results under a ruleset.

        Against a base they are always computed again, because the change could have brought forged results.
        """
        kept = self._kept_results.pop((run.digest, ruleset.digest), None)
        if kept:
            return kept
        if self.base:
            return load_run_results(run, ruleset, self.progress, reuse_stored=False)
        return results_cache.load_results(run, ruleset, self.progress, from_cache=False)

    def load_and_keep_results(self, run: StoredRun, ruleset: Ruleset) -> RunResults:
        """Return a run's results, and keep them until they are next asked for, so that they are computed once."""
        results = self.load_results(run, ruleset)
        self._kept_results[run.digest, ruleset.digest] = results
        return results


def gather_inputs(options: GateOptions, run_name: str, baseline_name: str | None) -> GateInputs:
    """Load all that the verdict on a run depends on.

    Raises EvidenceError if the run itself, or the evidence of its suite, cannot be trusted. A damaged baseline does
    not raise: it is noted in the inputs, and makes the `evidence` condition INVALID.
    """
    workspace = options.workspace
    base = options.base
    baselines: list[StoredRun] = []
    baseline_errors: list[str] = []

    def prepend_baseline(source: Workspace, name: str) -> None:
        try:
            baselines.insert(0, _open_run(source, name, base))
        except EvidenceError as error:
            baseline_errors.extend(map(str, error.faults))

    if baseline_name:
        prepend_baseline(workspace, baseline_name)
    run = _open_run(workspace, run_name, base)
    suite = run.header.suite
    if base:
        released_in_base = base.find_baseline(suite, run_name)
        if released_in_base:
            prepend_baseline(base.workspace, released_in_base)
    distinct_baselines = {baseline.digest: baseline for baseline in baselines if baseline.digest != run.digest}
    for baseline in distinct_baselines.values():
        require_one_suite(baseline, run)

    merged_files = base.unchanged_files if base else ()
    evidence = load_suite_evidence(workspace, suite, use_cache=base is None, merged_files=merged_files)
    void_signoffs: list[tuple[Signoff, str]] = []
    if base:
        evidence, void_signoffs = set_aside_void_signoffs(evidence, suite, workspace, base)
    inputs = GateInputs(
        run=run,
        baselines=list(distinct_baselines.values()),
        ruleset=load_current_ruleset(workspace, suite),
        evidence=evidence,
        stage=options.stage,
        at=options.at,
        baseline_errors=tuple(baseline_errors),
        base=base.commit if base else None,
        roster=base.load_roster(suite) if base else None,
        void_signoffs=void_signoffs,
    )
    return _with_observations(inputs, options)


def _open_run(workspace: Workspace, name: str, base: BaseBranch | None) -> StoredRun:
    """Open a run. One that the change deletes is reported as lost evidence, and not as a mistyped name."""
    if base and name in base.workspace.run_names() and name not in workspace.run_names():
        raise EvidenceError(f"the run `{name}` is deleted here, but {base.ref} still has it.")
    return open_run(workspace, name)


def _with_observations(inputs: GateInputs, options: GateOptions) -> GateInputs:
    """Add the results of the conditions that need files or git, and the digests that sign-offs must match."""
    run = inputs.run
    base = options.base
    inputs = add_reruns(inputs, options.load_results, find_blocking_failures, base, options.is_named_release)
    inputs = add_noise_inputs(inputs, base)

    has_signoff = any(signoff.run.digest == run.digest for signoff in inputs.evidence.log.all(Signoff))
    needs_current_suite = base or options.is_named_release or has_signoff
    if not needs_current_suite:
        return inputs

    observed = dict(inputs.observed)
    suite = load_suite(options.workspace, run.header.suite)
    if options.is_named_release:
        from evalgate.features.gate.conditions.freshness import observe_freshness

        observed[FRESH.id] = observe_freshness(run, inputs.baselines, suite, options.at, base)
    if base:
        from evalgate.features.gate.base_replay import replay_with_base
        from evalgate.features.gate.conditions.policy import observe_policy

        observed[HISTORY.id] = observe_history(base)
        replay = partial(replay_with_base, inputs, options.load_and_keep_results)
        observed[POLICY.id] = observe_policy(inputs, suite, base, replay)
    return replace(inputs, observed=observed, definitions=suite.digests())
