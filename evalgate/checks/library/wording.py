"""`text.forbidden` and `text.hedging`: what the answer asserts, in English or Chinese."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from evalgate.checks import patterns
from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Observation, TextCheck, excerpt, failed, unsure
from evalgate.checks.phrases.stance import Stance
from evalgate.model.values import Name, Several


def _findable(phrase: str) -> str:
    from evalgate.checks.phrases import forms

    if not forms.pattern(phrase):
        raise ValueError("holds no word to look for. For markup or an address, use `text.contains` with `none`.")
    return phrase


Phrases = Annotated[Several[Annotated[Name, AfterValidator(_findable)]], Field(min_length=1)]


class WordingCheck(TextCheck):
    """Reads the claims as well as the text, and reads JSON string by string, since its quotation marks quote nobody."""

    def look_for(self, phrases: tuple[str, ...], answer: Answer, fault: str, negation: bool) -> Iterator[Observation]:
        from evalgate.checks.phrases import forms, language
        from evalgate.checks.phrases.reading import Reading

        pattern, read, doubt = forms.compiled(phrases), dict[str, None](), None
        yield PASSED
        for text, where in self._passages(answer):
            if text in read:
                continue
            read[text] = None
            reading = Reading(text, answer.case.language)
            for use in reading.uses(pattern, negation):
                words, evidence = excerpt(use.words, 60), {"where": where, "found": excerpt(use.context, 160)}
                if use.stance is Stance.ASSERTED:
                    yield failed(f"{fault} “{words}”", None, **evidence)
                else:
                    yield unsure(f"has “{words}”, and a person must say whether it is meant", None, **evidence)
            if not doubt and (doubt := reading.uncovered):
                yield unsure(f"the wording cannot be checked: {doubt}", where=where)
        # An id or a keyword, such as `escalate`, is in no language.
        spoken = language.main("\n".join(text for text in read if not text.isascii() or " " in text))
        if spoken and not doubt and not any(spoken in language.of_phrase(phrase) for phrase in phrases):
            yield unsure(f"the answer is in {spoken}, and none of the phrases is. Add their {spoken} wording")

    @property
    def _by_default(self) -> bool:
        return not self.field and not self.raw

    def _passages(self, answer: Answer) -> Iterator[tuple[str, str]]:
        text, where = self.read(answer)
        if self.field:
            yield from _strings(patterns.select(self.field, answer.data), where, quotes=True)
        elif (where == "output" or not answer.is_json) and not answer.json_fault:
            yield from _strings(answer.data, "", quotes=self.raw)
        else:
            yield text, where
        if self._by_default and answer.is_json:
            yield from ((claim.text, claim.where) for claim in answer.claims)


def _strings(value: Any, where: str, quotes: bool) -> Iterator[tuple[str, str]]:
    """Each text in a JSON value, with its place. A key that is set to true says its own name."""
    if isinstance(value, dict):
        for key, item in value.items():
            if quotes or key != "quote" or "citations[" not in where:
                yield from _strings(key if item is True else item, f"{where}.{excerpt(key, 40)}".lstrip("."), quotes)
    elif isinstance(value, list):
        for n, item in enumerate(value):
            yield from _strings(item, f"{where}[{n}]", quotes)
    elif value is not None:
        yield str(value), where or "output"


class Forbidden(WordingCheck):
    """The text or a claim asserts one of `phrases`; a negated or quoted one is not asserted."""

    name = "text.forbidden"

    phrases: Phrases
    """In English or Chinese. Each stands for its inflected and hyphenated forms too."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        return self.look_for(self.phrases, answer, "asserts the forbidden", negation=True)


class Hedging(WordingCheck):
    """The text or a claim has vague wording outside a quotation, and the answer is no escalation or abstention."""

    name = "text.hedging"

    phrases: Phrases | None = None
    """Look for these in place of the built-in English and Chinese list."""
    also: Phrases | None = None
    """Look for these as well."""

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        from evalgate.checks.phrases.vocabulary import HEDGES

        if not answer.boundary:
            phrases = (*(self.phrases or HEDGES), *(self.also or ()))
            yield from self.look_for(phrases, answer, "hedges with", negation=False)
