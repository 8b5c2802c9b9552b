"""Defines how a condition of the release gate is declared, and what measuring one returns.

A declaration holds all that the rest of evalgate needs to know about a condition. Its callables get typed values, so
the sentence in a result's `detail` can be reworded without changing a decision, a next step or who may read it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from evalgate.decision.conditions.facts import GateFacts
from evalgate.decision.conditions.next_steps import NextStep, StepContext
from evalgate.model.verdict import Condition, ConditionState, Reason, Stage


@dataclass(frozen=True, slots=True)
class Measurement:
    """What a condition's function found, before any sign-off."""

    state: ConditionState
    detail: str
    """A sentence for people."""
    cases: tuple[str, ...] = ()
    """The cases that count against the condition."""
    reasons: tuple[Reason, ...] = ()
    """Why it does not pass, for code to read."""

    def to_condition(self, condition_id: str, *, required: bool = True) -> Condition:
        """Return the condition's result. One that passes lists no cases and no reasons."""
        if self.state is ConditionState.PASS:
            return Condition(condition_id, self.state, self.detail, required)
        return Condition(condition_id, self.state, self.detail, required, self.cases, because=self.reasons)


class SignoffRule(Enum):
    """Whether a reviewer's sign-off can make an INCONCLUSIVE condition pass."""

    NEVER = auto()
    FOR_THE_RUN = auto()
    FOR_ONE_CHANGE = auto()
    """The sign-off is used up once it is merged into the target branch."""


class Visibility(Enum):
    """Who may read a condition's detail in a report."""

    TEAM_ONLY = auto()
    """Only a report with no audience shows it, because it may name a case, a document, a source or a person."""
    INTERNAL_AUDIENCES = auto()
    """Reports for `aggregate` and for a role show it too, but not those for a tenant or a vendor."""
    EVERYONE = auto()


def always(facts: GateFacts) -> bool:
    """Require a condition at every stage."""
    return True


def after_merge_stage(facts: GateFacts) -> bool:
    """Require a condition at every stage but a merge, which does not wait for people."""
    return facts.stage is not Stage.MERGE


@dataclass(frozen=True, kw_only=True)
class ConditionDeclaration:
    """One condition of a release. By default it is always required, cannot be signed off, and is confidential."""

    id: str
    measure: Callable[[GateFacts], Measurement | None]
    """Measures the run. It returns None where the condition does not apply, which leaves it out of the verdict."""
    headline: str | Callable[[Condition], str]
    """One plain sentence on what it means that the condition does not pass, or a function that picks the sentence.

    `{cases}` in it stands for the cases that count against the condition, as in "2 cases (refund, hours)".
    """
    is_required: Callable[[GateFacts], bool] = always
    signoff: SignoffRule = SignoffRule.NEVER
    visibility: Visibility | Callable[[Condition], Visibility] = Visibility.TEAM_ONLY
    """Who may read its detail, or a function that tells this from its result."""
    next_step: Callable[[Condition, StepContext], NextStep | None] | None = None
    """Suggests a command when it does not pass. Without one, the gate suggests a sign-off or a look at a case."""
    ruleset_key: str | None = None
    """The ruleset's key that GitHub's annotation points to: "" for the whole file, None for `runs/release.yaml`."""
    explained_by_findings: bool = False
    """Whether a case counts against it because of its findings, so that an annotation on the case shows those."""

    @property
    def can_be_signed_off(self) -> bool:
        """Return whether a sign-off can settle the condition."""
        return self.signoff is not SignoffRule.NEVER

    def headline_of(self, result: Condition) -> str:
        """Return the plain sentence for this result, which does not pass."""
        return self.headline if isinstance(self.headline, str) else self.headline(result)

    def visibility_of(self, result: Condition) -> Visibility:
        """Return who may read the detail of this result."""
        return self.visibility if isinstance(self.visibility, Visibility) else self.visibility(result)


def join_first(phrases: Sequence[str], limit: int) -> str:
    """Join the first `limit` phrases with semicolons, and count the rest: "a; b; and 3 more"."""
    joined = "; ".join(phrases[:limit])
    return f"{joined}; and {len(phrases) - limit} more" if len(phrases) > limit else joined
