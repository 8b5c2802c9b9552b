"""Reads a case's outputs into what a judge is shown, and the traits that its verdicts are sliced by."""

from collections.abc import Sequence

from evalgate.checks.answer import Answer
from evalgate.checks.claims import Claim, Unreadable
from evalgate.checks.eligible_sources import Excerpt, available_sources, eligible
from evalgate.checks.lookup import Cited
from evalgate.features.judge.judge_input import Assertion, JudgeInput
from evalgate.model import canonical

_SHORT, _MEDIUM = 300, 1200
"""Characters of an answer."""


def exhibit(answer: Answer) -> JudgeInput:
    case, sources = answer.case, eligible(answer)
    question = case.input if isinstance(case.input, str) else canonical.text(case.input)
    try:
        return JudgeInput(
            question, answer.raw, sources, _claims(answer, sources), case.expect.reference, answer.boundary
        )
    except (Unreadable, TimeoutError):
        return JudgeInput(question, answer.raw, sources, (), case.expect.reference)


def traits(answers: Sequence[Answer], system: str | None) -> dict[str, str]:
    length = max(len(answer.raw) for answer in answers)
    kinds = {_kind(answer, cited) for answer in answers for cited in available_sources(answer)}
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
