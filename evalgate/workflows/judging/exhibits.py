"""Reads a case's outputs into what a judge is shown, and the traits that its verdicts are sliced by."""

from collections.abc import Sequence

from evalgate.checks.answer import Answer
from evalgate.checks.claims import Claim, Unreadable
from evalgate.checks.library.source import Scope, Tenant, currency
from evalgate.checks.lookup import Cited
from evalgate.judge.material import Assertion, Excerpt, Exhibit
from evalgate.model import canonical
from evalgate.model.result import Status
from evalgate.model.source import Source, SourceStatus

_SHORT, _MEDIUM = 300, 1200
"""Characters of an answer."""


def exhibit(answer: Answer) -> Exhibit:
    case, sources = answer.case, eligible(answer)
    question = case.input if isinstance(case.input, str) else canonical.text(case.input)
    try:
        return Exhibit(question, answer.raw, sources, _claims(answer, sources), case.expect.reference, answer.boundary)
    except (Unreadable, TimeoutError):
        return Exhibit(question, answer.raw, sources, (), case.expect.reference)


def traits(answers: Sequence[Answer], system: str | None) -> dict[str, str]:
    length = max(len(answer.raw) for answer in answers)
    kinds = {_kind(answer, cited) for answer in answers for cited in _at_hand(answer)}
    found = {
        "language": answers[0].case.language,
        "length": "short" if length < _SHORT else "medium" if length < _MEDIUM else "long",
        "source_type": "mixed" if len(kinds) > 1 else next(iter(kinds), "none"),
        "system": system,
    }
    return {name: value for name, value in found.items() if value}


def _kind(answer: Answer, cited: Cited) -> str:
    own = any(passage.id == cited.id for passage in answer.case.sources)
    return "registry" if cited.entries else "case" if own else "retrieved"


def _at_hand(answer: Answer) -> list[Cited]:
    try:
        cited = [source for _, _, source in answer.citations() if source]
    except (Unreadable, TimeoutError):
        cited = []
    return list({source.id: source for source in (*answer.sources.offered(), *cited)}.values())


def eligible(answer: Answer) -> tuple[Excerpt, ...]:
    allowed = (source for source in _at_hand(answer) if not any(_barred(entry, answer) for entry in source.entries))
    return tuple(Excerpt(source.id, text) for source in allowed for text in source.texts if text.strip())


def _barred(entry: Source, answer: Answer) -> bool:
    """The registry says that this case may not rest on it."""
    in_force = currency(entry, answer.sources.registry, answer.sources.day)
    seen = (in_force, Scope().judge(entry, answer), Tenant().judge(entry, answer))
    return entry.status is SourceStatus.DRAFT or any(each.status is Status.FAIL for each in seen)


def _claims(answer: Answer, sources: tuple[Excerpt, ...]) -> tuple[Assertion, ...]:
    def held(claim: Claim) -> Assertion:
        cited = {source.id for citation in claim.citations if (source := answer.sources.find(citation.ref))}
        own = tuple(source for source in sources if source.id in cited)
        return Assertion(claim.text, own, cites=True) if claim.citations else Assertion(claim.text, sources)

    claims = [claim for claim in answer.claims if claim.text.strip()]
    if answer.is_json and not answer.boundary:
        # The text is what a person reads, and it may say more than the claims that come with it.
        listed = {claim.text.strip() for claim in claims}
        claims += [sentence for sentence in answer.sentences if sentence.text not in listed]
    return tuple(dict.fromkeys(map(held, claims)))
