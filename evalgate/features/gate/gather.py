"""Gathers the grounds of a verdict from a workspace, and from the branch that it would be merged into."""

from dataclasses import dataclass, replace
from datetime import date

from evalgate.decision.labels.authority import Authority
from evalgate.decision.run_results import RunResults
from evalgate.features.gate.conditions.freshness import fresh
from evalgate.features.gate.conditions.history import history
from evalgate.features.gate.conditions.policy import policy
from evalgate.features.gate.conditions.reruns import reruns
from evalgate.features.gate.inputs import GateInputs
from evalgate.features.gate.merge_base import Base
from evalgate.features.review.suite_evidence import SuiteEvidence, load_suite_evidence
from evalgate.model.errors import EvidenceError
from evalgate.model.labels import Signoff
from evalgate.model.release import Observed
from evalgate.model.ruleset import Ruleset
from evalgate.model.verdict import Stage
from evalgate.shared.evaluating import require_one_suite, standing_of
from evalgate.shared.loading import load_suite, todays_ruleset
from evalgate.shared.progress import Progress
from evalgate.store.releases import read_releases
from evalgate.store.runs import StoredRun, open_run
from evalgate.store.workspace import Workspace

_OF_ONE_CHANGE = ("policy", "history")


@dataclass(frozen=True)
class Setting:
    """Where, when and for what a verdict is asked."""

    workspace: Workspace
    base: Base | None
    stage: Stage
    at: date
    progress: Progress
    release: bool = False
    """The run is a suite's candidate in `runs/release.yaml`."""

    def standing(self, run: StoredRun, ruleset: Ruleset) -> RunResults:
        """A change could have brought its own results, so against a base none are trusted."""
        return standing_of(run, ruleset, self.progress, trust=self.base is None)


def gather(setting: Setting, run: str, baseline: str | None) -> GateInputs:
    """Raises EvidenceError if the run itself, or what was said about its suite, cannot be trusted."""
    workspace, base, damage = setting.workspace, setting.base, list[str]()

    def opened(place: Workspace, name: str) -> list[StoredRun]:
        try:
            return [_open(setting, place, name)]
        except EvidenceError as error:
            damage.extend(map(str, error.faults))
            return []

    baselines = opened(workspace, baseline) if baseline else []
    new = _open(setting, workspace, run)
    suite = new.header.suite
    if base and (theirs := base.baseline(suite, run)):
        baselines = opened(base.workspace, theirs) + baselines
    baselines = list({old.digest: old for old in baselines if old.digest != new.digest}.values())
    for old in baselines:
        require_one_suite(old, new)
    said = _admitted(load_suite_evidence(workspace, suite, trust=base is None), setting, suite)
    ruleset = todays_ruleset(workspace, suite)
    grounds = GateInputs(new, baselines, ruleset, said, setting.stage, setting.at, damage=tuple(damage))
    return _observed(replace(grounds, roster=base.roster(suite), base=base.commit) if base else grounds, setting)


def _open(setting: Setting, place: Workspace, name: str) -> StoredRun:
    """A run that the change deletes is lost evidence, and no slip of the pen."""
    if (base := setting.base) and name in base.workspace.run_names() and name not in place.run_names():
        raise EvidenceError(f"the run `{name}` is deleted, and {base.ref} holds it.")
    return open_run(place, name)


def _admitted(said: SuiteEvidence, setting: Setting, suite: str) -> SuiteEvidence:
    """Less the sign-offs that cannot cover this change."""
    if not (base := setting.base):
        return said
    # One of a change to the rules or the history is spent once it is merged, in whichever file it turns up again.
    merged = {setting.workspace.root / name for name in base.evidence}
    signoffs = said.signoffs()
    void = {s.id for path in signoffs.keys() & merged for s in signoffs[path] if s.condition in _OF_ONE_CHANGE}
    # A release is given up by its own reviewers, or a suite with a friendly roster could retire any other.
    for dropped in base.releases.keys() - read_releases(setting.workspace).keys():
        own, theirs = Authority(base.roster(suite)), Authority(base.roster(dropped))
        for s in (s for found in signoffs.values() for s in found if s.condition == "policy"):
            keys, known = {*own.keys(s.reviewer)}, {*theirs.keys(s.reviewer)}
            if theirs.refusal(s.reviewer, None) or (known and not (keys and keys <= known)):
                void.add(s.id)
    return SuiteEvidence(
        {path: lines for path, lines in said.lines.items() if void.isdisjoint(s.id for s in signoffs[path])}
    )


def _observed(grounds: GateInputs, setting: Setting) -> GateInputs:
    run, base, observed = grounds.run, setting.base, dict[str, Observed]()
    if grounds.ruleset.watch:
        observed["reruns"] = reruns(grounds, setting.standing)
    signed = any(signoff.run.digest == run.digest for signoff in grounds.said.ledger.all(Signoff))
    if not (base or setting.release or signed):
        return replace(grounds, observed=observed)
    suite = load_suite(setting.workspace, run.header.suite)
    if setting.release:
        observed["fresh"] = fresh(run, grounds.baselines, suite, setting.at)
    if base:
        observed["history"] = history(base)
        observed["policy"] = policy(run, grounds.baselines, suite, base, read_releases(setting.workspace))
    return replace(grounds, observed=observed, definitions=suite.digests())
