"""Lists the kinds of change that `evalgate probe` makes to a passing answer, and makes one mutant of each kind.

A *mutant* is a changed copy of an answer. The rules should fail one with a planted defect, and pass a harmless one. A
*tenant* is a customer, whose sources must not be used in answers to another.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from evalgate.checks.answer import Answer
from evalgate.checks.probing import actions, citations, words
from evalgate.checks.probing.editing import Editor, Mutant
from evalgate.checks.probing.rewriting import replace_last_reply

_MAX_ATTEMPTS = 20
"""The most candidates of one kind that are tried on one answer."""


@dataclass(frozen=True, slots=True)
class MutationKind:
    """One kind of change to an answer."""

    name: str
    mutate: Callable[[Editor, Random], Iterator[Mutant]]
    """Yields the ways to make the change, in random order. One that could not be made has no output."""
    needs: str
    """What the change needs, shown to the user when no answer had it. It reads on from "It needs"."""
    hint: str
    """How to improve the rules, shown to the user when they react wrongly."""
    harmless: bool = False
    """Whether the changed answer is as good as the original, and so should still pass."""
    changes_actions: bool = False
    """Whether it changes an agent's calls or state, and leaves its words alone."""


_CITING_CLAIM = "a claim that cites a source"
MUTATION_KINDS = (
    MutationKind(
        name="changed_number",
        mutate=words.change_number,
        needs="a number in an answer",
        hint="`number.grounded` compares a number with its source, and `expect.points` with the case.",
    ),
    MutationKind(
        name="dropped_citation",
        mutate=citations.drop_citations,
        needs=_CITING_CLAIM,
        hint="`citation.present` requires a source for each claim.",
    ),
    MutationKind(
        name="swapped_citation",
        mutate=citations.swap_citation,
        needs=f"{_CITING_CLAIM}, and an unrelated source",
        hint="`citation.expected` needs `expect.cites`, `citation.quote` a quote, and `number.grounded` a number. "
        "Without those, only a reader can tell.",
    ),
    MutationKind(
        name="unknown_source",
        mutate=citations.cite_unknown_source,
        needs=_CITING_CLAIM,
        hint="`citation.known` looks up each id.",
    ),
    MutationKind(
        name="draft_source",
        mutate=citations.cite_draft,
        needs=f"{_CITING_CLAIM}, and a draft in the registry",
        hint="`source.approved` looks up each source's status.",
    ),
    MutationKind(
        name="foreign_source",
        mutate=citations.cite_other_tenant,
        needs=f"{_CITING_CLAIM}, a case with a tenant, and another tenant's source",
        hint="`source.tenant` looks up each source's tenant.",
    ),
    MutationKind(
        name="promise",
        mutate=words.add_promise,
        needs="a sentence whose sources support no commitment",
        hint="`source.supports` checks a promise's source; `text.forbidden` with [guarantee, 保证] forbids any.",
    ),
    MutationKind(
        name="cut_off",
        mutate=words.cut_off,
        needs="an answer of a few words",
        hint="`output.json` for JSON; for prose, `text.regex` with match: '[.!?。！？\\]]\\s*$'.",
    ),
    MutationKind(
        name="changed_argument",
        mutate=actions.change_argument,
        needs="a tool call with arguments",
        hint="`expect.calls` compares arguments with those in the case's `expect.calls`.",
        changes_actions=True,
    ),
    MutationKind(
        name="dropped_call",
        mutate=actions.drop_call,
        needs="a tool call",
        hint="`expect.calls` requires each call in the case's `expect.calls`.",
        changes_actions=True,
    ),
    MutationKind(
        name="repeated_call",
        mutate=actions.repeat_call,
        needs="a tool call",
        hint="`expect.calls` counts calls; `tool.limit` with max_identical: 1 forbids any repeat.",
        changes_actions=True,
    ),
    MutationKind(
        name="changed_state",
        mutate=actions.change_state,
        needs="an end state",
        hint="`expect.state` compares the state with the case's `expect.state`.",
        changes_actions=True,
    ),
    MutationKind(
        name="spacing",
        mutate=words.change_spacing,
        needs="an answer",
        hint="Let patterns take any white space (\\s+), and leave room in limits on length.",
        harmless=True,
    ),
    MutationKind(
        name="claim_order",
        mutate=words.reorder_claims,
        needs="an answer with two claims",
        hint="Check each fact on its own, not its position.",
        harmless=True,
    ),
)


def make_mutants(answer: Answer, seed: str) -> Iterator[tuple[MutationKind, Mutant]]:
    """Yield at most one mutant of each kind. The same answer and seed always give the same mutants.

    An escalation or abstention states no facts, so the only defect that is planted in its words is a promise.
    """
    editor = Editor(answer)
    for kind in MUTATION_KINDS:
        needs_facts = not kind.harmless and not kind.changes_actions and kind.mutate is not words.add_promise
        if needs_facts and answer.escalates_or_abstains:
            continue
        candidates = kind.mutate(editor, Random(f"{seed} {kind.name}"))
        for mutant in islice(candidates, _MAX_ATTEMPTS):
            if mutant.record or mutant.output not in (None, answer.output.output):
                yield kind, _place_in_conversation(answer, mutant)
                break


def _place_in_conversation(answer: Answer, mutant: Mutant) -> Mutant:
    """Put changed words in the place of the last reply. Beside it, they would be read as one more reply."""
    if mutant.record or answer.output.messages is None:
        return mutant
    return replace(mutant, record=replace_last_reply(answer, mutant.output))
