"""Sets aside the sign-offs that cannot cover a change, which it takes the change's base to tell.

The base is the branch that the change would be merged into. A sign-off of `policy` or `history` is for one change, as
that change stood when it was signed. Later edits of the cases, sources and ruleset make any sign-off lapse, which
`decision/signoffs.py` decides. This module adds what only the base shows: a merge, a dropped release, a deleted run.
"""

from evalgate.decision.conditions import catalog
from evalgate.decision.conditions.declaration import SignoffRule
from evalgate.decision.conditions.observed import HISTORY, POLICY
from evalgate.decision.labels.authority import Authority
from evalgate.features.gate.merge_base import BaseBranch
from evalgate.features.review.suite_evidence import SuiteEvidence
from evalgate.model.labels import Signoff
from evalgate.shared.phrases import list_some
from evalgate.store.runs import read_unverified_header
from evalgate.store.workspace import Workspace


def set_aside_void_signoffs(
    evidence: SuiteEvidence, suite: str, workspace: Workspace, base: BaseBranch
) -> tuple[SuiteEvidence, list[tuple[Signoff, str]]]:
    """Return the evidence without the files that hold a sign-off which cannot cover this change.

    Beside it, return those of the sign-offs that were given for this very change, each with why it does not count.
    """
    signoffs = evidence.list_signoffs()
    for_one_change = {entry.id for entry in catalog.CONDITIONS if entry.signoff is SignoffRule.FOR_ONE_CHANGE}
    # A sign-off for one change is used up once it is merged, in whichever file it turns up again.
    void_ids = {
        signoff.id
        for path, signoff in signoffs
        if signoff.condition in for_one_change and path.relative_to(workspace.root).as_posix() in base.evidence_files
    }

    explained = []
    for _, signoff in signoffs:
        problem = None if signoff.id in void_ids else _find_problem(signoff, suite, workspace, base)
        if problem:
            explained.append((signoff, problem))
            void_ids.add(signoff.id)
    return evidence.without_files(path for path, signoff in signoffs if signoff.id in void_ids), explained


def _find_problem(signoff: Signoff, suite: str, workspace: Workspace, base: BaseBranch) -> str | None:
    """Return why a sign-off does not cover all that the change drops or deletes, or None if it does."""
    if signoff.condition == HISTORY.id:
        deleted = sorted(set(base.workspace.run_names()) - set(workspace.run_names()))
        unseen = [run for run in deleted if not _saw_deletion(signoff, run, base)]
        return f"it was given before the deletion of {list_some(unseen)}" if unseen else None
    if signoff.condition != POLICY.id:
        return None
    for dropped in base.find_dropped_releases(workspace):
        if not _saw_drop(signoff, dropped, base):
            return f"it was given before the release of {dropped} was dropped"
        # Otherwise a suite with lenient reviewers could retire any other.
        if not _may_drop(signoff.reviewer, Authority(base.load_roster(suite)), Authority(base.load_roster(dropped))):
            return f"only a reviewer of {dropped}, with the keys that it lists, may drop its release"
    return None


def _saw_deletion(signoff: Signoff, run: str, base: BaseBranch) -> bool:
    """Return whether a run of the base was already made, and already gone, when the sign-off was given."""
    if not signoff.workspace or run in signoff.workspace.runs:
        return False
    header = read_unverified_header(base.workspace, run)
    return header is None or header.created.replace(microsecond=0) <= signoff.at


def _saw_drop(signoff: Signoff, suite: str, base: BaseBranch) -> bool:
    """Return whether the signer had the run that the base releases for a suite, and no release of that suite."""
    seen = signoff.workspace
    return seen is not None and suite not in seen.releases and base.releases[suite].candidate in seen.runs


def _may_drop(reviewer: str, own_authority: Authority, dropped_authority: Authority) -> bool:
    """Return whether a reviewer's sign-off in one suite also speaks for the suite whose release is dropped.

    Signatures are checked against the keys of the first suite. So if the dropped suite gives the reviewer keys, the
    first must give them keys too, and no others.
    """
    if dropped_authority.refusal_reason(reviewer):
        return False
    own_keys = set(own_authority.public_keys(reviewer))
    required_keys = set(dropped_authority.public_keys(reviewer))
    return not required_keys or (bool(own_keys) and own_keys <= required_keys)
