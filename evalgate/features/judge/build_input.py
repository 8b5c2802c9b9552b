"""Turns a parsed answer into the input that a model judge is shown, and works out the answer's traits.

Traits, such as its language and length, are stored with each verdict, so that `calibrate` can report how accurate the
judge is on each kind of answer.
"""

from collections.abc import Sequence

from evalgate.checks.answer import Answer
from evalgate.checks.claims import Claim, WrongShapeError
from evalgate.checks.eligible_sources import SourceText, find_available_sources, find_eligible_sources
from evalgate.checks.lookup import CitedSource
from evalgate.features.judge.excerpts import cut_to_retrieved_parts
from evalgate.features.judge.judge_input import JudgeInput, SourcedClaim
from evalgate.model import canonical

_MEDIUM_FROM_CHARACTERS = 300
_LONG_FROM_CHARACTERS = 1200


def build_judge_input(answer: Answer) -> JudgeInput:
    """Return the question, the answer, its claims, and the sources that it is allowed to rely on.

    An answer that cannot be split into claims is given without any.
    """
    case = answer.case
    sources = tuple(cut_to_retrieved_parts(source, answer) for source in find_eligible_sources(answer))
    question = case.input if isinstance(case.input, str) else canonical.to_text(case.input)
    try:
        claims = _collect_claims(answer, sources)
        escalates_or_abstains = answer.escalates_or_abstains
    except (WrongShapeError, TimeoutError):
        claims = ()
        escalates_or_abstains = False
    reference = case.expect.reference_text
    return JudgeInput(
        question, answer.raw, sources, claims, reference, escalates_or_abstains, requirements=case.expect.rubric
    )


def find_traits(answers: Sequence[Answer], system_model: str | None) -> dict[str, str]:
    """Return the `language`, `length`, `source_type` and `system` of one case's answers, where each is known."""
    traits = {
        "language": answers[0].case.language,
        "length": _classify_length(max(len(answer.raw) for answer in answers)),
        "source_type": _classify_sources(answers),
        "system": system_model,
    }
    return {name: value for name, value in traits.items() if value}


def _classify_length(characters: int) -> str:
    if characters >= _LONG_FROM_CHARACTERS:
        return "long"
    if characters >= _MEDIUM_FROM_CHARACTERS:
        return "medium"
    return "short"


def _classify_sources(answers: Sequence[Answer]) -> str:
    """Return where the answers' sources come from, or `mixed` if that varies, or `none` if they have no source."""
    origins = {_source_origin(answer, source) for answer in answers for source in find_available_sources(answer)}
    if len(origins) > 1:
        return "mixed"
    return origins.pop() if origins else "none"


def _source_origin(answer: Answer, source: CitedSource) -> str:
    if source.entries:
        return "registry"
    if any(passage.id == source.id for passage in answer.case.sources):
        return "case"
    return "retrieved"


def _collect_claims(answer: Answer, sources: tuple[SourceText, ...]) -> tuple[SourcedClaim, ...]:
    """Return each distinct claim of the answer, with the sources to check it against."""
    claims = [claim for claim in answer.claims if claim.text.strip()]
    if answer.is_json and not answer.escalates_or_abstains:
        # A JSON answer lists its own claims. But its text is what a person reads, and may say more than they do.
        listed = {claim.text.strip() for claim in claims}
        claims += [sentence for sentence in answer.sentences if sentence.text not in listed]
    return tuple(dict.fromkeys(_attach_sources(claim, answer, sources) for claim in claims))


def _attach_sources(claim: Claim, answer: Answer, sources: tuple[SourceText, ...]) -> SourcedClaim:
    """Return the claim with those of the sources that it cites, or with all of them if it cites nothing."""
    if not claim.citations:
        return SourcedClaim(claim.text, sources)
    cited = [answer.sources.find(citation.ref) for citation in claim.citations]
    cited_ids = {source.id for source in cited if source}
    return SourcedClaim(claim.text, tuple(source for source in sources if source.id in cited_ids), has_citations=True)
