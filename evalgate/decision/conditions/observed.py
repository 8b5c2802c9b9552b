"""Declares the gate's conditions that depend on git, on the current files or on other runs.

This package reads no files, so `features/gate/conditions/` observes these conditions and passes the results in. A
recorded verdict stores each as a state, a sentence and cases. So they have no typed reasons, and all that follows from
one of them follows from its state.
"""

import shlex
from functools import partial

from evalgate.decision.conditions.declaration import ConditionDeclaration, Measurement, SignoffRule
from evalgate.decision.conditions.facts import GateFacts
from evalgate.decision.conditions.next_steps import NextStep, StepContext, Urgency
from evalgate.model.verdict import Condition, ConditionState


def _read_observation(condition_id: str, facts: GateFacts) -> Measurement | None:
    observed = facts.observed.get(condition_id)
    return Measurement(observed.state, observed.detail, observed.cases) if observed else None


def _is_freshness_measured(facts: GateFacts) -> bool:
    """Require `fresh` unless it is unmeasured, which it is for a ruleset that does not ask for files to be watched."""
    return facts.observed["fresh"].state is not ConditionState.NOT_MEASURED


def _suggest_new_run(result: Condition, context: StepContext) -> NextStep | None:
    if result.state is not ConditionState.INVALID:
        return None
    return NextStep(f"evalgate test {context.suite} && evalgate accept", Urgency.MAKE_NEW_RUN)


def _suggest_git_diff(result: Condition, context: StepContext) -> NextStep | None:
    if result.state is not ConditionState.INVALID:
        return None
    return NextStep(f"git diff --stat {shlex.quote(str(context.base))} -- runs reviews", Urgency.RESTORE_EVIDENCE)


RERUNS = ConditionDeclaration(
    id="reruns",
    measure=partial(_read_observation, "reruns"),
    headline="Another run that may be of this same version failed, or is damaged, so this one may have been lucky.",
    signoff=SignoffRule.FOR_THE_RUN,
    ruleset_key="watch",
)
"""No other run of the same system failed where this one passes, so this run is not just a lucky one."""

FRESH = ConditionDeclaration(
    id="fresh",
    measure=partial(_read_observation, "fresh"),
    headline="The run may be out of date, so it may not show how the current system does on the current cases.",
    is_required=_is_freshness_measured,
    signoff=SignoffRule.FOR_THE_RUN,
    next_step=_suggest_new_run,
)
"""The cases, the sources and the system's files have not changed since the run."""

HISTORY = ConditionDeclaration(
    id="history",
    measure=partial(_read_observation, "history"),
    headline="This change alters or deletes stored runs or reviews.",
    signoff=SignoffRule.FOR_ONE_CHANGE,
    next_step=_suggest_git_diff,
)
"""The change neither alters nor deletes evidence that the target branch has."""

POLICY = ConditionDeclaration(
    id="policy",
    measure=partial(_read_observation, "policy"),
    headline="This change alters the rules, the cases or which system is tested, which a reviewer must sign off.",
    signoff=SignoffRule.FOR_ONE_CHANGE,
    ruleset_key="",
)
"""The change is graded by the same rules, on the same questions, and tests the same system."""
