"""Gathers the inputs of the release gate's verdict from a workspace, and from the branch that it would be merged into.

That branch is called the base. This module also observes the conditions that need files or git, since the code that
decides reads neither. A condition is one requirement for a release, and a sign-off is a person's recorded approval of
one. The stage says what the verdict is for: a merge, a shadow deployment or a release.
"""

from dataclasses import dataclass, replace
from datetime import date

from evalgate.decision.conditions import catalog
from evalgate.decision.conditions.declaration import SignoffRule
from evalgate.decision.conditions.observed import FRESH, HISTORY, POLICY, RERUNS
from evalgate.decision.labels.authority import Authority
from evalgate.decision.run_results import RunResults
from evalgate.features.gate.conditions.freshness import observe_freshness
from evalgate.features.gate.conditions.history import observe_history
from evalgate.features.gate.conditions.policy import observe_policy
from evalgate.features.gate.conditions.reruns import observe_reruns
from evalgate.features.gate.inputs import GateInputs
from evalgate.features.gate.merge_base import BaseBranch
from evalgate.features.review.suite_evidence import SuiteEvidence, load_suite_evidence
from evalgate.model.errors import EvidenceError
from evalgate.model.labels import Signoff
from evalgate.model.release import ObservedCondition
from evalgate.model.ruleset import Ruleset
from evalgate.model.verdict import Stage
from evalgate.shared.evaluating import load_run_results, require_one_suite
from evalgate.shared.loading import load_current_ruleset, load_suite
from evalgate.shared.progress import Progress
from evalgate.store.releases import read_releases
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

    def load_results(self, run: StoredRun, ruleset: Ruleset) -> RunResults:
        """Return a run's results under a ruleset.

        Against a base they are always computed again, because the change could have brought forged results.
        """
        return load_run_results(run, ruleset, self.progress, reuse_stored=self.base is None)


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

    evidence = load_suite_evidence(workspace, suite, use_cache=base is None)
    if base:
        evidence = _without_void_signoffs(evidence, suite, workspace, base)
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
    )
    return _with_observations(inputs, options)


def _open_run(workspace: Workspace, name: str, base: BaseBranch | None) -> StoredRun:
    """Open a run. One that the change deletes is reported as lost evidence, and not as a mistyped name."""
    if base and name in base.workspace.run_names() and name not in workspace.run_names():
        raise EvidenceError(f"the run `{name}` is deleted, and {base.ref} holds it.")
    return open_run(workspace, name)


def _without_void_signoffs(
    evidence: SuiteEvidence, suite: str, workspace: Workspace, base: BaseBranch
) -> SuiteEvidence:
    """Return the evidence without the files that hold a sign-off which cannot cover this change."""
    signoffs_by_file = evidence.signoffs_by_file()
    merged_files = {workspace.root / name for name in base.evidence_files}
    for_one_change = {entry.id for entry in catalog.CONDITIONS if entry.signoff is SignoffRule.FOR_ONE_CHANGE}
    void_ids: set[str] = set()

    # A sign-off for one change is used up once it is merged, in whichever file it turns up again.
    for path in signoffs_by_file.keys() & merged_files:
        void_ids.update(signoff.id for signoff in signoffs_by_file[path] if signoff.condition in for_one_change)

    # Only its own reviewers may drop a suite's release, or a suite with lenient reviewers could retire any other.
    all_signoffs = [signoff for signoffs in signoffs_by_file.values() for signoff in signoffs]
    for dropped_suite in base.releases.keys() - read_releases(workspace).keys():
        own_authority = Authority(base.load_roster(suite))
        dropped_authority = Authority(base.load_roster(dropped_suite))
        for signoff in all_signoffs:
            if signoff.condition == POLICY.id and not _may_drop(signoff.reviewer, own_authority, dropped_authority):
                void_ids.add(signoff.id)

    kept_files = {
        path: lines
        for path, lines in evidence.lines.items()
        if void_ids.isdisjoint(signoff.id for signoff in signoffs_by_file[path])
    }
    return SuiteEvidence(kept_files)


def _may_drop(reviewer: str, own_authority: Authority, dropped_authority: Authority) -> bool:
    """Return whether a reviewer's sign-off in one suite also speaks for the suite whose release is dropped.

    Signatures are checked against the keys of the first suite. So if the dropped suite gives the reviewer keys, the
    first must give them keys too, and no others.
    """
    if dropped_authority.refusal_reason(reviewer, None):
        return False
    own_keys = set(own_authority.public_keys(reviewer))
    required_keys = set(dropped_authority.public_keys(reviewer))
    return not required_keys or (bool(own_keys) and own_keys <= required_keys)


def _with_observations(inputs: GateInputs, options: GateOptions) -> GateInputs:
    """Add the results of the conditions that need files or git, and the digests that sign-offs must match."""
    run = inputs.run
    base = options.base
    observed: dict[str, ObservedCondition] = {}
    if inputs.ruleset.watch:
        observed[RERUNS.id] = observe_reruns(inputs, options.load_results)

    has_signoff = any(signoff.run.digest == run.digest for signoff in inputs.evidence.log.all(Signoff))
    needs_current_suite = base or options.is_named_release or has_signoff
    if not needs_current_suite:
        return replace(inputs, observed=observed)

    suite = load_suite(options.workspace, run.header.suite)
    if options.is_named_release:
        observed[FRESH.id] = observe_freshness(run, inputs.baselines, suite, options.at)
    if base:
        observed[HISTORY.id] = observe_history(base)
        observed[POLICY.id] = observe_policy(run, inputs.baselines, suite, base, read_releases(options.workspace))
    return replace(inputs, observed=observed, definitions=suite.digests())
