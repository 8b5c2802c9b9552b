"""Defines the `quiz.*` checks, which find faults in generated multiple-choice questions.

The *key* says which option is right, and the other options are *distractors*. These checks read a question's form and
wording. Whether the key is true, and each distractor false, takes a rubric. Each check's docstring is shown to users,
and says when it fails.
"""

import re
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Annotated, Any, Literal

from pydantic import Field

from evalgate.checks import patterns
from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, as_text, excerpt, failed, unsure
from evalgate.checks.claims import WrongShapeError
from evalgate.checks.containing.search import SearchedText, may_hold_number
from evalgate.checks.multiple_choice import Option, compare_options, find_keyed_options, parse_options, to_bare_text
from evalgate.checks.phrases.presence import Presence
from evalgate.checks.phrases.stance import Stance
from evalgate.model.values import JmesPath, ensure_list

# The patterns are compiled on first use, because most rulesets need none of them.
# A note that the writer left on an option: "(correct)", "[distractor]" or a tick.
_VERDICT_WORD = r"(?:(?:in)?correct(?: answer)?|wrong|right answer|distractor|正确|错误)"
_VERDICT_MARK = rf"(?i)[(\[（]{_VERDICT_WORD}[)\]）]|\w (?:[-–—←]|<-) {_VERDICT_WORD}\.?$|[✓✔✅✗✘❌]"
# An option in bold type, or with a star behind it.
_HIGHLIGHT = r"^\*\*.+\*\*$|^<(?:b|strong)>.+</(?:b|strong)>$|\w \*$"
_IS_WRONG = r"""["”']? is (?:wrong|incorrect|a distractor|not (?:correct|right|the (?:right |correct )?answer))\b"""
# A question that asks for what is false, so that its explanation rightly denies the key and asserts the distractors.
_ASKS_FOR_EXCEPTION = r"(?i)\b(?:not|never|except|false|incorrect|untrue|cannot)\b|n['’]t\b|不|错误"
# A statement of the key, whose group is the letter: "The answer is B", "Answer: B", "Option B is correct".
_NAMED_LETTER = (
    r"(?:(?i:(?:(?:the|correct|right) answer is|(?:correct|right) (?:option|choice)(?: is|:)"
    r"|(?<!wrong )(?<!incorrect )\banswer:)(?: option)?) |答案[是为：:]\s*)"
    r"\(?([A-Z])(?![A-Za-z0-9]| (?!because|since|as )[a-z])"
    r"|\b([A-Z])\)? is (?:the )?(?:correct|right)\b"
)
_TRUTH_VALUES = frozenset({"true", "false", "yes", "no", "对", "错", "是", "否"})
_MIN_TELLING_EXCESS = 20
"""A key must be this many characters longer than every distractor before its length can give it away."""


@dataclass(frozen=True, slots=True)
class _Question:
    """One multiple-choice question of an output."""

    data: Any
    options: list[Option]
    keys: list[Any]
    """What the output gives as right. A sound question has one."""
    keyed: list[Option]
    """The options that `keys` name."""

    def split_options(self) -> tuple[Option, list[Option]]:
        """Return the right option and the distractors. Raises WrongShapeError unless the key names just one."""
        if len(self.keyed) != 1:
            raise WrongShapeError("the answer key does not name exactly one option")
        return self.keyed[0], [option for option in self.options if option != self.keyed[0]]

    def read_text(self, path: str) -> str:
        """Return the text at a JMESPath, with a list's items one to a line. Raises WrongShapeError if there is none."""
        value = patterns.select(path, self.data)
        if value is None:
            raise WrongShapeError(f"the question has no `{path}`")
        return "\n".join(map(as_text, ensure_list(value)))


class QuizCheck(Check):
    """The base class of checks that read multiple-choice questions from a JSON output."""

    each: JmesPath | None = None
    """The JMESPath of a list of questions. Without it, the whole output is one question."""
    options: JmesPath = "options"
    """The JMESPath of a question's options: a list of texts, or a mapping from label to text."""
    key: JmesPath = "key"
    """The JMESPath of the right option's text or letter. For flagged options, write `options[?correct].text`."""
    first_index: Literal[0, 1] | None = None
    """Read the key as a position among the options, of which this is the first."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Check each question. An escalation or abstention has none, and is exempt."""
        if answer.escalates_or_abstains:
            return
        items = patterns.select(self.each, answer.data) if self.each else [answer.data]
        if not isinstance(items, list) or not items:
            raise WrongShapeError(f"the output has no questions at `{self.each}`")
        for index, item in enumerate(items):
            where = f"{self.each}[{index}]" if self.each else "output"
            faults = [
                replace(fault, evidence={"where": where} | fault.evidence)
                for fault in self.find_faults(self._read_question(item), answer)
            ]
            yield from faults or [PASSED]

    @abstractmethod
    def find_faults(self, question: _Question, answer: Answer) -> Iterator[Observation]:
        """Yield what is wrong with one question, or may be."""

    def _read_question(self, item: Any) -> _Question:
        options = parse_options(patterns.select(self.options, item), self.options)
        key = patterns.select(self.key, item)
        keys = [] if key is None else list(ensure_list(key))
        keyed = [option for key in keys for option in find_keyed_options(key, options, self.first_index)]
        return _Question(item, options, keys, keyed)


class OneKey(QuizCheck):
    """A multiple-choice question has fewer than two options, or its key does not name exactly one of them."""

    name = "quiz.key"

    def find_faults(self, question: _Question, answer: Answer) -> Iterator[Observation]:
        """Fail a question that offers no choice, or has no key, several keys, or a key that is no option."""
        if len(question.options) < 2:
            yield failed("the question has fewer than two options")
        if not question.keys:
            yield failed("no option is marked as right")
        elif len(question.keys) > 1 or len(question.keyed) > 1:
            yield failed("more than one option is marked as right", found=excerpt(as_text(question.keys)))
        elif not question.keyed:
            is_position = type(question.keys[0]) is int and self.first_index is None
            remedy = ". If it is a position, set `first_index`" if is_position else ""
            yield failed(f"the answer key “{excerpt(as_text(question.keys[0]), 60)}” is none of the options{remedy}")


class DistinctOptions(QuizCheck):
    """An option is blank, or two say the same. Numbers count by value, so "1 day" is "24 hours". Synonyms pass."""

    name = "quiz.distinct"

    def find_faults(self, question: _Question, answer: Answer) -> Iterator[Observation]:
        """Compare each pair of options."""
        for option in question.options:
            if not option.text:
                yield failed(f"option {excerpt(option.label, 20)} is blank")
        for first, second in combinations([option for option in question.options if option.text], 2):
            sameness = compare_options(first.text, second.text)
            if sameness is Presence.PRESENT:
                yield failed(f"the options {_quote(first)} and {_quote(second)} say the same")
            elif sameness is Presence.UNSURE:
                yield unsure(f"the options {_quote(first)} and {_quote(second)} differ only in how they are written")


class NoGiveaway(QuizCheck):
    """The question names only the right option, that option is far the longest, or one is marked as in "(correct)"."""

    name = "quiz.giveaway"

    question: JmesPath = "question"
    """The JMESPath of the question's text."""
    max_length_ratio: Annotated[float, Field(ge=1)] = 2.0
    """How many times as long as the longest distractor the right option may be. 20 more characters always pass."""

    def find_faults(self, question: _Question, answer: Answer) -> Iterator[Observation]:
        """Look for each cue by which a student who knows nothing could find the key."""
        key, distractors = question.split_options()
        for option in question.options:
            if re.search(_VERDICT_MARK, option.text):
                yield failed(f"the option {_quote(option)} gives away whether it is right")

        longest = max((len(option.text) for option in distractors), default=len(key.text))
        if len(key.text) > max(longest * self.max_length_ratio, longest + _MIN_TELLING_EXCESS):
            yield failed(
                f"the right option stands out: it has {len(key.text)} characters, and no other has over {longest}"
            )

        if [option for option in question.options if re.search(_HIGHLIGHT, option.text)] == [key]:
            yield failed(f"only the right option, {_quote(key)}, is highlighted")

        text = question.read_text(self.question)
        if not text.strip():
            yield failed("the question is blank")
        if _find_named_letters(text) == {key.label.upper()}:
            yield failed(f"the question says that the answer is {key.label}", found=excerpt(text))
        searched = SearchedText(text, ignore_case=True)
        named = [option for option in question.options if searched.find(to_bare_text(option.text)) is Presence.PRESENT]
        if named == [key] and not _is_truth_value(key):
            # A sum may have its own result among its figures, as "What is 8 times 1?" has.
            report = unsure if may_hold_number(key.text) else failed
            yield report(f"the question names the right option, {_quote(key)}, and no other", found=excerpt(text))


class ExplanationAgrees(QuizCheck):
    """The explanation denies the right option, or states only a distractor. To state both or neither is UNKNOWN."""

    name = "quiz.explanation"

    question: JmesPath = "question"
    """The JMESPath of the question's text."""
    explanation: JmesPath = "explanation"
    """The JMESPath of the explanation's text, or of a list of its sentences."""

    def find_faults(self, question: _Question, answer: Answer) -> Iterator[Observation]:
        """Compare the options that the explanation states, by letter or in words, with the key."""
        key, distractors = question.split_options()
        text = answer.blank_out_markers(question.read_text(self.explanation))
        found = excerpt(text)
        letters = _find_named_letters(text)
        by_letter = [option for option in distractors if option.label.upper() in letters]
        if not found:
            yield failed("the explanation is blank")
        elif by_letter and key.text not in letters:  # An option's text can be a letter too, as a blood group is.
            yield failed(
                f"the explanation gives {by_letter[0].label} as right, but the answer key is {key.label}", found=found
            )
        elif _is_truth_value(key) or re.search(_ASKS_FOR_EXCEPTION, question.read_text(self.question)):
            yield unsure("the question is negative or true-or-false, so a person must check its explanation")
        elif _calls_wrong(text, key):
            yield failed(f"the explanation calls the right option, {_quote(key)}, wrong", found=found)
        else:
            yield from _compare_statements(text, key, distractors, answer.case.language)


def _find_named_letters(text: str) -> set[str]:
    """Return the letters that a text gives as the right answer."""
    return {match[1] or match[2] for match in re.finditer(_NAMED_LETTER, text)}


def _calls_wrong(text: str, option: Option) -> bool:
    """Return whether a sentence begins by rejecting an option, as "Paris is wrong" and "Option B is incorrect" do."""
    names = rf"(?:the |an? )?{re.escape(to_bare_text(option.text))}|(?:option )?\(?{re.escape(option.label)}\)?"
    return bool(re.search(rf"""(?i)(?:^|[.!?;]\s+|\n)["“']?(?:{names}){_IS_WRONG}""", text))


def _compare_statements(
    text: str, key: Option, distractors: list[Option], language: str | None
) -> Iterator[Observation]:
    """Yield a fault unless an explanation states the key, and no distractor."""
    from evalgate.checks.containing.points import find_point_stances
    from evalgate.checks.phrases.reading import PhraseSearcher

    searcher = PhraseSearcher(text, language)
    stances = {
        option: find_point_stances(searcher, (to_bare_text(option.text),)) if option.text else set()
        for option in (key, *distractors)
    }
    rivals = [option for option in distractors if stances[option] - {Stance.NEGATED}]
    stated_rivals = [option for option in rivals if Stance.ASSERTED in stances[option]]
    found = excerpt(text)
    if stances[key] == {Stance.NEGATED}:
        yield failed(f"the explanation denies the right option, {_quote(key)}", found=found)
    elif stated_rivals and not stances[key]:
        message = f"the explanation states {_quote(stated_rivals[0])}, but the right option is {_quote(key)}"
        yield failed(message, found=found)
    elif stances[key] != {Stance.ASSERTED}:
        yield unsure(f"the explanation does not plainly state the right option, {_quote(key)}", found=found)
    elif rivals:
        yield unsure(f"the explanation has both the right option, {_quote(key)}, and {_quote(rivals[0])}", found=found)


def _is_truth_value(option: Option) -> bool:
    return to_bare_text(option.text).casefold() in _TRUTH_VALUES


def _quote(option: Option) -> str:
    return f"“{excerpt(option.text, 60)}”"
