"""Defines `text.forbidden` and `text.hedging`, which look for phrases that an answer asserts, in English or Chinese.

Unlike a substring search, they match inflected forms, and tell an asserted phrase from a quoted or negated one. Where
that is unclear, or the text is in another language, the result is UNKNOWN. The grammar in `checks/phrases/` is slow to
load, so it is imported only where it is used. Each check's docstring is shown to users, and says when it fails.
"""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, Field

from evalgate.checks import patterns
from evalgate.checks.answer import Answer
from evalgate.checks.base import (
    PASSED,
    Observation,
    TextCheck,
    describe_place,
    excerpt,
    failed,
    is_whole_json_output,
    unsure,
)
from evalgate.checks.phrases.stance import Stance
from evalgate.model.values import Name, OneOrMany


def _require_word(phrase: str) -> str:
    """Raise a ValueError for a phrase in which the grammar finds no word."""
    from evalgate.checks.phrases import forms

    if not forms.build_phrase_pattern(phrase):
        raise ValueError("has no word to look for. For markup or an address, use `text.contains` with `none`.")
    return phrase


_Phrases = Annotated[OneOrMany[Annotated[Name, AfterValidator(_require_word)]], Field(min_length=1)]


class WordingCheck(TextCheck):
    """The base class of checks that look for asserted phrases, in the answer's claims as well as in its text."""

    reads_reasoning: ClassVar[bool] = False
    """Whether the reasoning that came with the answer is searched too."""

    def report_phrases(
        self, phrases: tuple[str, ...], answer: Answer, kind: str, allow_negated: bool
    ) -> Iterator[Observation]:
        """Yield a FAIL for each phrase that the answer asserts, and an UNKNOWN wherever that cannot be decided.

        `kind` is a message's word for them, such as "vague". With `allow_negated`, a negated phrase does not count.
        """
        from evalgate.checks.phrases import forms
        from evalgate.checks.phrases.reading import PhraseSearcher

        pattern = forms.compile_phrases(phrases)
        place_by_text: dict[str, str] = {}
        reported_unreadable = False
        yield PASSED
        for text, where in self._collect_texts(answer):
            if text in place_by_text:
                continue
            place_by_text[text] = where
            reading = PhraseSearcher(text, answer.case.language)
            for use in reading.find_uses(pattern, allow_negated):
                words = excerpt(use.words, 60)
                found = excerpt(use.context, 160)
                if use.stance is Stance.ASSERTED:
                    yield failed(f"{describe_place(where)} uses the {kind} wording “{words}”", where=where, found=found)
                else:
                    message = (
                        f"{describe_place(where)} has the {kind} wording “{words}”, but may only quote or deny it. "
                        "A person must say whether it is meant"
                    )
                    yield unsure(message, where=where, found=found)
            if not reported_unreadable and reading.unsupported_language_reason:
                reported_unreadable = True
                yield unsure(f"the wording cannot be checked: {reading.unsupported_language_reason}", where=where)
        if not reported_unreadable:
            yield from _report_language_mismatch(place_by_text.keys(), phrases)

    def _collect_texts(self, answer: Answer) -> Iterator[tuple[str, str]]:
        """Yield each text to search, with its place.

        JSON is read string by string, because its quotation marks would make every phrase look quoted.
        """
        text, where = self.read(answer)
        if self.field:
            yield from _walk_strings(patterns.select(self.field, answer.data), where, include_quotes=True)
        elif is_whole_json_output(answer, where):
            yield from _walk_strings(answer.data, "", include_quotes=self.raw)
        else:
            yield text, where
        if answer.is_json and not self.field and not self.raw:
            for claim in answer.claims:
                yield claim.text, claim.where
        if self.reads_reasoning and answer.reasoning:
            yield answer.reasoning, "reasoning"


def _report_language_mismatch(texts: Iterable[str], phrases: tuple[str, ...]) -> Iterator[Observation]:
    """Yield an UNKNOWN if no phrase is in the language of the texts, since none could then be found."""
    from evalgate.checks.phrases import language

    # An id or a keyword, such as `escalate`, is in no language.
    prose = [text for text in texts if not text.isascii() or " " in text]
    answer_language = language.detect_main_language("\n".join(prose))
    if answer_language and not any(answer_language in language.find_phrase_languages(phrase) for phrase in phrases):
        yield unsure(
            f"the answer is in {answer_language}, but none of the phrases to look for is. "
            f"Add their {answer_language} wording to the check"
        )


def _walk_strings(value: Any, where: str, include_quotes: bool) -> Iterator[tuple[str, str]]:
    """Yield each value in some JSON as text, with its place. A key that is set to true yields its own name.

    The `quote` of a citation holds a source's words and not the answer's, so it is left out unless `include_quotes`.
    """
    if isinstance(value, dict):
        for key, item in value.items():
            is_citation_quote = key == "quote" and "citations[" in where
            if include_quotes or not is_citation_quote:
                item_where = f"{where}.{excerpt(key, 40)}".lstrip(".")
                yield from _walk_strings(key if item is True else item, item_where, include_quotes)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _walk_strings(item, f"{where}[{index}]", include_quotes)
    elif value is not None:
        yield str(value), where or "output"


class Forbidden(WordingCheck):
    """The text or a claim asserts one of `phrases`. A phrase that is negated or quoted does not count."""

    name = "text.forbidden"
    reads_reasoning = True

    phrases: _Phrases
    """The forbidden phrases, in English or Chinese. Each also matches its inflected and hyphenated forms."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield a failure for each use of a forbidden phrase."""
        return self.report_phrases(self.phrases, answer, "forbidden", allow_negated=True)


class Hedging(WordingCheck):
    """The text or a claim has vague wording outside a quotation. An escalation or abstention is exempt."""

    name = "text.hedging"

    phrases: _Phrases | None = None
    """Look for these in place of the built-in English and Chinese list."""
    also: _Phrases | None = None
    """Look for these phrases in addition to the list."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Yield a failure for each vague phrase, even a negated one."""
        from evalgate.checks.phrases.vocabulary import HEDGES

        if not answer.escalates_or_abstains:
            phrases = (*(self.phrases or HEDGES), *(self.also or ()))
            yield from self.report_phrases(phrases, answer, "vague", allow_negated=False)
