"""What is read off an answer beside its findings: its claims, its retrieval, and the facts that it states."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from evalgate.checks import patterns
from evalgate.checks.answer import Answer
from evalgate.checks.base import Observation, composed, excerpt
from evalgate.checks.claims import Unreadable
from evalgate.checks.phrases.stance import Stance
from evalgate.model import canonical
from evalgate.model.result import Ranking, Status
from evalgate.model.ruleset import Fact
from evalgate.model.source import ClaimType

_ABOUT_SUPPORT = ("citation.", "source.", "number.")


@dataclass(slots=True)
class Support:
    """Gathers the claims that have a finding about their support."""

    doubted: set[object] = field(default_factory=set)
    unchecked: bool = False

    def note(self, check: str, problems: Iterable[Observation]) -> None:
        if check.startswith(_ABOUT_SUPPORT):
            for problem in problems:
                self.doubted.add(problem.evidence.get("claim"))
                self.unchecked |= problem.status in (Status.SKIPPED, Status.ERROR)


def about_claims(answer: Answer, support: Support) -> dict[str, Any]:
    """The fields of a TrialResult that describe the answer itself."""
    described: dict[str, Any] = {}
    try:
        described["boundary"] = answer.boundary
        claims = answer.claims
    except (Unreadable, TimeoutError):
        return described
    supported = [] if support.unchecked else [c for c in claims if c.citations and c.index not in support.doubted]
    described["claims"], described["supported"] = len(claims), len(supported)
    if not answer.sources.empty:
        described["cites"] = tuple(sorted({cited.id for _, _, cited in answer.citations() if cited}))
    if stated := [claim.type for claim in claims if claim.type]:
        described["types"] = tuple(sorted({excerpt(kind, 20).casefold() for kind in set(stated)} - {"fact"}))
        described["by_type"] = _by_type(stated, [claim.type for claim in supported if claim.type])
    return described


def _by_type(stated: list[str], supported: list[str]) -> dict[str, tuple[int, int]]:
    every, held = list(map(_type_of, stated)), list(map(_type_of, supported))
    return {kind: (held.count(kind), every.count(kind)) for kind in sorted({*every} - {ClaimType.FACT.value})}


def _type_of(stated: str) -> str:
    try:
        return ClaimType(stated.strip() or ClaimType.FACT).value
    except ValueError:
        return "other"


def ranking(answer: Answer) -> Ranking | None:
    """None where nothing is expected, or the system did not say which sources it retrieved."""
    expected, retrieved = set(answer.case.expect.cites), answer.output.retrieved
    if not expected or retrieved is None or (retrieved and all(passage.id is None for passage in retrieved)):
        return None
    ids = [passage.id for passage in retrieved]
    return Ranking(len(expected), tuple(sorted(ids.index(source) + 1 for source in expected.intersection(ids))))


def stated_facts(answer: Answer, facts: dict[str, Fact]) -> dict[str, tuple[str, ...]]:
    """The values that the answer gives to each declared fact, where it gives any."""
    stated = {}
    for name, fact in facts.items():
        try:
            values = _at_path(answer, fact.path) if fact.path else _in_phrases(answer, fact.phrases)
        except Unreadable:
            continue
        if values:
            stated[name] = tuple(sorted(values))
    return stated


def _at_path(answer: Answer, path: str) -> set[str]:
    found = patterns.select(path, answer.data)
    items = [item for item in (found if isinstance(found, list) else [found]) if item is not None]
    items = [int(item) if isinstance(item, float) and item.is_integer() else item for item in items]
    texts = (item if isinstance(item, str) else canonical.text(item) for item in items)
    return {" ".join(composed(text).casefold().split()) for text in texts} - {""}


def _in_phrases(answer: Answer, values: dict[str, tuple[str, ...]]) -> set[str]:
    from evalgate.checks.phrases.mentions import stances
    from evalgate.checks.phrases.reading import Reading

    texts = []
    with suppress(Unreadable):
        texts.append(answer.unmarked(answer.text or ""))
    with suppress(Unreadable):
        texts += [claim.text for claim in answer.claims] if answer.is_json else []
    phrases = tuple(phrase for spellings in values.values() for phrase in spellings)
    found = stances(Reading("\n\n".join(texts), answer.case.language), phrases, reach=12)
    stated = {phrase for phrase, stance in found if stance is not Stance.NEGATED}
    return {value for value, spellings in values.items() if stated.intersection(spellings)}
