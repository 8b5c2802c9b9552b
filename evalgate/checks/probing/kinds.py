"""The kinds of change that `probe` makes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random

from evalgate.checks.answer import Answer
from evalgate.checks.probing import citations, words
from evalgate.checks.probing.editing import Editor, Mutant

_ATTEMPTS = 20


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    make: Callable[[Editor, Random], Iterator[Mutant]]
    """Gives the ways to make the change, in a random order. One that did not come out has no output."""
    needs: str
    hint: str
    harmless: bool = False


_CITED = "a claim that cites a source"
KINDS = (
    Kind(
        "changed_number",
        words.changed_number,
        "a number in an answer",
        "`number.grounded` holds a number to its source; `expect.points` to the case.",
    ),
    Kind("dropped_citation", citations.dropped, _CITED, "`citation.present` requires a source for each claim."),
    Kind(
        "swapped_citation",
        citations.swapped,
        f"{_CITED}, and an unrelated source",
        "`citation.expected` needs `expect.cites`, `citation.quote` a quote, and `number.grounded` a number. "
        "Without those, only a reader can tell.",
    ),
    Kind("unknown_source", citations.unknown, _CITED, "`citation.known` looks up each id."),
    Kind(
        "draft_source",
        citations.draft,
        f"{_CITED}, and a draft in the registry",
        "`source.approved` looks up each source's status.",
    ),
    Kind(
        "foreign_source",
        citations.foreign,
        f"{_CITED}, a case with a tenant, and another tenant's source",
        "`source.tenant` looks up each source's tenant.",
    ),
    Kind(
        "promise",
        words.promise,
        "a sentence whose sources support no commitment",
        "`source.supports` holds a promise to its source; `text.forbidden` with [guarantee, 保证] forbids any.",
    ),
    Kind(
        "cut_off",
        words.cut_off,
        "an answer of a few words",
        "`output.json` for JSON; for prose, `text.regex` with match: '[.!?。！？\\]]\\s*$'.",
    ),
    Kind(
        "spacing",
        words.spacing,
        "an answer",
        "Let patterns take any white space (\\s+), and leave room in limits on length.",
        harmless=True,
    ),
    Kind(
        "claim_order",
        words.claim_order,
        "an answer with two claims",
        "Check each fact on its own, not its position.",
        harmless=True,
    ),
)


def mutants(answer: Answer, seed: str) -> Iterator[tuple[Kind, Mutant]]:
    """At most one of each kind. An escalation or abstention states no facts, so its only fault is a promise."""
    editor = Editor(answer)
    for kind in KINDS:
        if kind.harmless or kind.make is words.promise or not answer.boundary:
            made = islice(kind.make(editor, Random(f"{seed} {kind.name}")), _ATTEMPTS)
            if mutant := next((m for m in made if m.output not in (None, answer.output.output)), None):
                yield kind, mutant
