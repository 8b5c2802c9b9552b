"""Defines what a model judge is shown of one answer, and the assessment that it gives back.

The input is plain data, and names no run or version, so that the judge cannot favour one. A source is eligible if the
answer to this case is allowed to rely on it. The functions here apply to the assessments of every kind of judge.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from evalgate.checks.eligible_sources import SourceText
from evalgate.model.labels import Confidence
from evalgate.model.roster import Label
from evalgate.shared.dialogue import Utterance

_MAX_QUOTED_CLAIM_LENGTH = 200
_PLAIN_PUNCTUATION = str.maketrans("‘’“”–—", "''\"\"--")
_MARKS_AROUND_QUOTATION = "\"'.…。「」 "
_WORD_BOUNDARY = "(?:(?<![a-z0-9])|(?![a-z0-9]))"
"""A position that is not inside a Latin word or a number, so that `5 days` is not found in `25 days`."""
_WHITE_SPACE = re.compile(r"\s+")


@dataclass(frozen=True, slots=True)
class SourcedClaim:
    """One statement of an answer, with the sources that it is checked against."""

    text: str
    sources: tuple[SourceText, ...]
    """The eligible sources that it cites, or all eligible sources if it cites nothing."""
    has_citations: bool = False


@dataclass(frozen=True, slots=True)
class JudgeInput:
    """Everything that a judge may see of one answer."""

    question: str
    answer: str
    sources: tuple[SourceText, ...] = ()
    """The eligible sources."""
    claims: tuple[SourcedClaim, ...] = ()
    reference: str | None = None
    """A good answer to compare with, if the case has one."""
    escalates_or_abstains: bool = False
    """True if the answer hands the question on or declines it. Its claims are then not all that it says."""
    answer_first: bool = False
    """True if the answer is to be shown before the sources. A probe sets it to test for a bias of order."""
    conversation: tuple[Utterance, ...] = ()
    """All that was said and done before the answer, if it is a reply in a conversation."""
    turn: int | None = None
    """The turn that the answer closes, if the conversation has several."""
    requirements: tuple[str, ...] = ()
    """The case's own rubric. Only a criterion with the check `expect.rubric` shows it to the judge."""


@dataclass(frozen=True, slots=True)
class Assessment:
    """A judge's verdict on one answer or one claim, before it is stored."""

    verdict: Label
    reason: str = ""
    passage: str = ""
    """The words that the judge quoted as its evidence."""
    confidence: Confidence | None = None
    answered: bool = True
    """False if a call failed or was not made. Such an assessment is not stored, so that it can be asked for again."""


NO_ELIGIBLE_SOURCE = Assessment(Label.FAIL, "it has no eligible source")
"""The assessment of a claim that has nothing to be checked against. It needs no call."""


def attribute_to_claim(claim: SourcedClaim, assessment: Assessment) -> Assessment:
    """Return the assessment with the claim quoted at the start of its reason."""
    return replace(assessment, reason=f"“{claim.text[:_MAX_QUOTED_CLAIM_LENGTH]}”: {assessment.reason}")


def attribute_to_turn(judge_input: JudgeInput, assessment: Assessment) -> Assessment:
    """Return the assessment with the turn named in its reason, unless it is a pass or there is only one turn."""
    if judge_input.turn is None or assessment.verdict is Label.PASS or not assessment.answered:
        return assessment
    return replace(assessment, reason=f"in turn {judge_input.turn}: {assessment.reason}")


def verify_passage(assessment: Assessment, sources: Iterable[SourceText], answers: Iterable[str]) -> Assessment:
    """Return the assessment if the passage that it quotes is real, and an unknown verdict if it is made up.

    A pass must quote a source. Any other verdict may quote the answer too. An assessment without a passage is kept.
    """
    quotable = [source.text for source in sources]
    if assessment.verdict is not Label.PASS:
        quotable += answers
    if not assessment.passage.strip() or is_quoted(assessment.passage, quotable):
        return assessment
    return Assessment(Label.UNKNOWN, f"it said {assessment.verdict} on a passage that is in no eligible source")


def pick_worst(assessments: Sequence[Assessment]) -> Assessment:
    """Return the worst of the assessments of an answer's claims, or of a case's answers.

    From the worst: a fail, an unknown that the judge gave, an unknown because a call failed, and a pass. So an
    objection counts even if another call failed. Among equals, the least confident is returned.
    """
    worst_first = [(Label.FAIL, True), (Label.UNKNOWN, True), (Label.UNKNOWN, False), (Label.PASS, True)]
    least_confident_first = [None, *Confidence]

    def rank(assessment: Assessment) -> tuple[int, int]:
        outcome = (assessment.verdict, assessment.answered)
        return worst_first.index(outcome), least_confident_first.index(assessment.confidence)

    return min(assessments, key=rank)


def is_quoted(passage: str, texts: Iterable[str]) -> bool:
    """Return whether the passage occurs, word for word, in one of the texts.

    Letter case, spacing, the style of quotes and dashes, and the marks around the passage may differ.
    """
    wanted = _normalize(passage).strip(_MARKS_AROUND_QUOTATION)
    if not any(character.isalnum() for character in wanted):
        return False
    pattern = re.compile(f"{_WORD_BOUNDARY}{re.escape(wanted)}{_WORD_BOUNDARY}")
    return any(pattern.search(_normalize(text)) for text in texts)


def _normalize(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).translate(_PLAIN_PUNCTUATION)
    return _WHITE_SPACE.sub(" ", plain).casefold()
