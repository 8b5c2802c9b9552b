"""Holds one answer to one rubric, through a chat model."""

from dataclasses import dataclass, replace

from evalgate.checks.eligible_sources import Excerpt
from evalgate.features.judge.chat import prompts
from evalgate.features.judge.chat.replies import LONGEST, Ask, Reading, read
from evalgate.features.judge.judge_input import UNSOURCED, Assertion, Assessment, JudgeInput, about, grounded, worst
from evalgate.model import limits
from evalgate.model.roster import Label

_NO_FACT = Assessment(Label.PASS, "it states no fact")


@dataclass(frozen=True)
class Pointwise:
    ask: Ask
    rubric: str
    per_claim: bool
    trials: int = 1

    @property
    def prompt(self) -> str:
        return prompts.revision(prompts.CLAIM, prompts.WHOLE) if self.per_claim else prompts.revision(prompts.WHOLE)

    def assess(self, exhibit: JudgeInput) -> Assessment:
        """Claims are judged until one fails. An answer that says more than its claims is also judged whole."""
        claims, parts = exhibit.claims if self.per_claim else (), []
        if len(claims) > limits.CLAIMS:
            return Assessment(Label.UNKNOWN, f"the answer has {len(claims)} claims, and the limit is {limits.CLAIMS}")
        for claim in claims:
            if (said := self._claim(exhibit, claim)).verdict is Label.FAIL:
                return said
            if said is not _NO_FACT:
                parts.append(said)
        if exhibit.boundary or not parts:
            readings = self._readings(prompts.about_answer(self.rubric, exhibit))
            parts.append(_agreed([_assessment(reading, exhibit.sources, exhibit) for reading in readings]))
        return worst(parts)

    def _claim(self, exhibit: JudgeInput, claim: Assertion) -> Assessment:
        if not claim.sources:
            return about(claim, UNSOURCED)
        readings = self._readings(prompts.about_claim(self.rubric, exhibit, claim))
        said = _agreed([_support(reading, claim, exhibit) for reading in readings])
        return said if said.verdict is Label.PASS or not said.settled else about(claim, said)

    def _readings(self, question: prompts.Question) -> list[Reading]:
        return [read(self.ask(question, trial), question.form) for trial in range(1, self.trials + 1)]


def _support(reading: Reading, claim: Assertion, exhibit: JudgeInput) -> Assessment:
    if reading.verdict == prompts.NOT_A_CLAIM:
        if claim.cites or any(map(str.isdigit, claim.text)):
            return Assessment(Label.UNKNOWN, "it saw no claim, where there is a number or a citation")
        return _NO_FACT
    if reading.verdict == Label.PASS and not reading.passage.strip():
        return Assessment(Label.UNKNOWN, "it said pass, and gave no passage")
    return _assessment(reading, claim.sources, exhibit)


def _assessment(reading: Reading, sources: tuple[Excerpt, ...], exhibit: JudgeInput) -> Assessment:
    said = Assessment(Label(reading.verdict), reading.reason, reading.passage, reading.confidence, reading.settled)
    said = grounded(said, sources, [exhibit.answer, *(claim.text for claim in exhibit.claims)])
    return replace(said, passage=said.passage[:LONGEST])


def _agreed(trials: list[Assessment]) -> Assessment:
    if len({trial.verdict for trial in trials if trial.settled}) > 1:
        return Assessment(Label.UNKNOWN, f"its trials disagree: {', '.join(trial.verdict for trial in trials)}")
    return worst(trials)
