"""Asks a chat judge whether one answer meets one rubric, either as a whole or claim by claim.

A claim is one statement in the answer. The judge's word is not simply taken: a passage that it quotes must be real,
and a claim passes only with such a passage. Otherwise the verdict is unknown.
"""

from dataclasses import dataclass, replace

from evalgate.checks.eligible_sources import SourceText
from evalgate.features.judge.chat import prompts
from evalgate.features.judge.chat.replies import MAX_STORED_LENGTH, AskJudge, ParsedReply, ask_in_trials
from evalgate.features.judge.judge_input import (
    NO_ELIGIBLE_SOURCE,
    Assessment,
    JudgeInput,
    SourcedClaim,
    attribute_to_claim,
    pick_worst,
    verify_passage,
)
from evalgate.model import limits
from evalgate.model.roster import Label
from evalgate.model.rubrics import add_case_rubric

_STATES_NO_FACT = Assessment(Label.PASS, "it states no fact")
"""The assessment of a sentence such as a greeting, which needs no support."""


@dataclass(frozen=True)
class ChatAssessor:
    """Judges answers by one rubric, with a chat model."""

    ask: AskJudge
    rubric: str
    per_claim: bool
    """True if each claim is judged on its own."""
    trials: int = 1
    """How many times each question is asked. If the replies disagree, the verdict is unknown."""
    against_reference: bool = False
    """True if the answer is compared with the case's reference, which the judge may then quote like a source."""
    reads_case_rubric: bool = False
    """True if each case's own rubric is added to the criterion's."""

    @property
    def prompt(self) -> str:
        """Return the name of the prompts that this assessor sends, which is stored with each verdict."""
        if self.reads_case_rubric:
            return prompts.name_prompt(prompts.CASE_RUBRIC)
        if self.against_reference:
            return prompts.name_prompt(prompts.AGAINST_REFERENCE)
        if self.per_claim:
            return prompts.name_prompt(prompts.CLAIM, prompts.WHOLE_ANSWER)
        return prompts.name_prompt(prompts.WHOLE_ANSWER)

    def assess(self, judge_input: JudgeInput) -> Assessment:
        """Return the verdict on one answer.

        With `per_claim`, claims are judged until one fails, and the worst counts. The answer is also judged as a whole
        if it states no fact, or if it escalates or abstains, since its claims are then not all that it says.
        """
        if self.reads_case_rubric:
            return self._assess_by_case_rubric(judge_input)
        if self.against_reference:
            return self._assess_against_reference(judge_input)
        claims = judge_input.claims if self.per_claim else ()
        if len(claims) > limits.CLAIMS:
            return Assessment(Label.UNKNOWN, f"the answer has {len(claims)} claims, and the limit is {limits.CLAIMS}")
        assessments = []
        for claim in claims:
            assessment = self._assess_claim(judge_input, claim)
            if assessment.verdict is Label.FAIL:
                return assessment
            if assessment is not _STATES_NO_FACT:
                assessments.append(assessment)
        if judge_input.escalates_or_abstains or not assessments:
            assessments.append(self._assess_whole_answer(judge_input))
        return pick_worst(assessments)

    def _assess_whole_answer(self, judge_input: JudgeInput) -> Assessment:
        replies = ask_in_trials(self.ask, prompts.question_about_answer(self.rubric, judge_input), self.trials)
        return _combine_trials([_to_assessment(reply, judge_input.sources, judge_input) for reply in replies])

    def _assess_by_case_rubric(self, judge_input: JudgeInput) -> Assessment:
        rubric = add_case_rubric(self.rubric, judge_input.requirements)
        question = prompts.question_about_answer(rubric, judge_input, prompts.CASE_RUBRIC)
        replies = ask_in_trials(self.ask, question, self.trials)
        quotable = (*judge_input.sources, SourceText("answer", judge_input.answer))
        return _combine_trials([_to_assessment(reply, quotable, judge_input) for reply in replies])

    def _assess_against_reference(self, judge_input: JudgeInput) -> Assessment:
        if not judge_input.reference:
            return Assessment(Label.UNKNOWN, "the case has no reference to compare the answer with")
        question = prompts.question_about_answer(self.rubric, judge_input, prompts.AGAINST_REFERENCE)
        replies = ask_in_trials(self.ask, question, self.trials)
        compared = (SourceText("reference", judge_input.reference), SourceText("answer", judge_input.answer))
        return _combine_trials(
            [_to_assessment(reply, judge_input.sources + compared, judge_input) for reply in replies]
        )

    def _assess_claim(self, judge_input: JudgeInput, claim: SourcedClaim) -> Assessment:
        if not claim.sources:
            return attribute_to_claim(claim, NO_ELIGIBLE_SOURCE)
        replies = ask_in_trials(self.ask, prompts.question_about_claim(self.rubric, judge_input, claim), self.trials)
        assessment = _combine_trials([_to_claim_assessment(reply, claim, judge_input) for reply in replies])
        if assessment.verdict is Label.PASS or not assessment.answered:
            return assessment
        return attribute_to_claim(claim, assessment)


def _to_claim_assessment(reply: ParsedReply, claim: SourcedClaim, judge_input: JudgeInput) -> Assessment:
    """Return the assessment that a reply about one claim amounts to."""
    if reply.verdict == prompts.NOT_A_CLAIM:
        if claim.has_citations or any(character.isdigit() for character in claim.text):
            return Assessment(Label.UNKNOWN, "it saw no claim, where there is a number or a citation")
        return _STATES_NO_FACT
    if reply.verdict == Label.PASS and not reply.passage.strip():
        return Assessment(Label.UNKNOWN, "it said pass, and gave no passage")
    return _to_assessment(reply, claim.sources, judge_input)


def _to_assessment(reply: ParsedReply, sources: tuple[SourceText, ...], judge_input: JudgeInput) -> Assessment:
    """Return the reply as an assessment, after checking its passage against the sources that the judge was shown."""
    assessment = Assessment(Label(reply.verdict), reply.reason, reply.passage, reply.confidence, reply.answered)
    answer_texts = [judge_input.answer, *(claim.text for claim in judge_input.claims)]
    assessment = verify_passage(assessment, sources, answer_texts)
    return replace(assessment, passage=assessment.passage[:MAX_STORED_LENGTH])


def _combine_trials(trials: list[Assessment]) -> Assessment:
    """Return one assessment for the repetitions of a question: unknown if their verdicts differ, or else the worst."""
    if len({trial.verdict for trial in trials if trial.answered}) > 1:
        return Assessment(Label.UNKNOWN, f"its trials disagree: {', '.join(trial.verdict for trial in trials)}")
    return pick_worst(trials)
