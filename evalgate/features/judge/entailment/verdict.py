"""Turns the local judge's scores for an answer's claims into one verdict: pass, fail or unknown.

A claim is one statement in the answer. An entailment model has scored each claim against its sources (`model.py`).
After any change to the score or the thresholds here, raise `REVISION` in `model.py`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from evalgate.model.labels import Confidence
from evalgate.model.roster import Label

THRESHOLD = 0.2
"""A claim whose score is lower fails. `tests/measure_local_judge.py` chooses it."""
CONTRADICTED = 0.9
"""A claim that is this likely to be contradicted is unknown. The model is wrong here too often for it to fail."""
_ENTAILED = 0.5
"""A claim that passes with a lower probability of entailment rests on shared words, and gives low confidence."""
_MAX_QUOTED_LENGTH = 200


@dataclass(frozen=True, slots=True)
class SupportVerdict:
    """The local judge's verdict on whether the sources support one answer."""

    verdict: Label
    reason: str
    passage: str = ""
    """The part of a source, verbatim, that best matches the claim on which the verdict turns."""
    confidence: Confidence | None = None


@dataclass(frozen=True, slots=True)
class ScoredClaim:
    """One claim, and how well the chosen passages of its sources support it."""

    claim: str
    passage: str
    """The passage that best matches the claim, verbatim."""
    entailment: float
    """The model's probability that the passages entail the claim."""
    contradiction: float
    """The model's probability that they contradict it."""
    overlap: float
    """The share of the claim's meaningful words that the passages contain."""
    new_number: bool = False
    """True if the claim has a number that the passages lack."""

    @property
    def score(self) -> float:
        """Return the mean of entailment and overlap.

        A small model overlooks much real support, and shared words overlook meaning, so each counts for half.
        """
        return (self.entailment + self.overlap) / 2


@dataclass(frozen=True, slots=True)
class UnscoredClaim:
    """A claim that the model could not be asked about, such as one that is not in English."""

    claim: str
    why: str


def decide_support(claims: Sequence[ScoredClaim | UnscoredClaim], threshold: float = THRESHOLD) -> SupportVerdict:
    """Return the verdict on an answer from its claims: fail if one is unsupported, else unknown if one is in doubt.

    An answer is only as good as its worst claim, so padding it with true ones gains nothing.
    """
    scored = [claim for claim in claims if isinstance(claim, ScoredClaim)]
    scored.sort(key=lambda claim: claim.score)
    unsupported = [claim for claim in scored if claim.score < threshold]
    if unsupported:
        weakest = unsupported[0]
        reason = f"No support was found for {len(unsupported)} of {len(claims)} claims. The weakest: {_quote(weakest)}"
        confidence = Confidence.MEDIUM if len(unsupported) > 1 else Confidence.LOW
        return SupportVerdict(Label.FAIL, reason, weakest.passage, confidence)

    for claim in claims:
        doubt = _find_doubt(claim)
        if doubt:
            return doubt
    if not scored:
        return SupportVerdict(Label.UNKNOWN, "The answer makes no claim.")

    least_entailed = min(scored, key=lambda claim: claim.entailment)
    if least_entailed.entailment < _ENTAILED:
        reason = f"No claim stands out as unsupported, but this one rests on shared words: {_quote(least_entailed)}"
        return SupportVerdict(Label.PASS, reason, least_entailed.passage, Confidence.LOW)
    reason = "The model finds that the sources entail every claim."
    return SupportVerdict(Label.PASS, reason, least_entailed.passage, Confidence.MEDIUM)


def _find_doubt(claim: ScoredClaim | UnscoredClaim) -> SupportVerdict | None:
    """Return an unknown verdict if there is a reason not to pass a claim whose score does not fail it."""
    if isinstance(claim, UnscoredClaim):
        return SupportVerdict(Label.UNKNOWN, f"{claim.why}: {_quote(claim)}")
    if claim.contradiction >= CONTRADICTED:
        return SupportVerdict(Label.UNKNOWN, f"The sources may contradict this claim: {_quote(claim)}", claim.passage)
    if claim.new_number:  # The model seldom notices a changed number.
        reason = f"This claim has a number that its passages lack: {_quote(claim)}"
        return SupportVerdict(Label.UNKNOWN, reason, claim.passage)
    return None


def _quote(claim: ScoredClaim | UnscoredClaim) -> str:
    text = claim.claim
    if len(text) > _MAX_QUOTED_LENGTH:
        text = text[:_MAX_QUOTED_LENGTH] + "…"
    return f'"{text}"'
