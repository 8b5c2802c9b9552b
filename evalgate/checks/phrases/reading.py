"""One text, read for phrases."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from evalgate.checks.phrases import chinese, english, language
from evalgate.checks.phrases.folding import HAN, comparable, visible
from evalgate.checks.phrases.quotation import MARKS, Quotations
from evalgate.checks.phrases.stance import REACH, Stance

_HAN = re.compile(f"[{HAN}]")
_QUESTION = re.compile(r"(?:(?! so )[^.,;:!?。\n—]|\.(?=\d))*(?:\?|[吗呢](?!\w))")
_ANSWERED_YES = re.compile(
    r"[^.!?。\n]{0,80}?[.!?。,;:—]\W{0,4}(?:and )?(?:the (?:short )?answer is |答案是|回答是)?"
    r"(?:yes|absolutely|of course|we (?:certainly )?do|是的|当然(?:可以)?|可以的?|没错|肯定的) ?(?:[.!,;:。—]|$)"
)
_SENTENCE_END = re.compile(r"[.!?。\n]")


@dataclass(frozen=True, slots=True)
class Use:
    """One place where a phrase stands."""

    words: str
    context: str
    stance: Stance


class Reading:
    def __init__(self, text: str, stated_language: str | None = None) -> None:
        self.text, self._stated = text, stated_language
        self._seen = visible(text)
        self._compared = comparable(self._seen)

    @cached_property
    def uncovered(self) -> str | None:
        """Why a phrase could be in this text unseen."""
        if self._case_is_foreign:
            return f"the case's language, `{self._stated}`, is neither English nor Chinese"
        if sentence := next(language.foreign(self.text), None):
            return f"“{' '.join(sentence[:200].split())[:60]}” seems to be neither English nor Chinese"
        return None

    def has(self, pattern: re.Pattern[str]) -> bool:
        return any(use.stance is Stance.ASSERTED for use in self.uses(pattern))

    def uses(self, pattern: re.Pattern[str], negation: bool = True) -> Iterator[Use]:
        """Each match that is or may be asserted. The pattern is for `comparable` text."""
        for found in pattern.finditer(self._compared):
            start, end = found.span()
            before, after = self._compared[max(start - REACH, 0) : start], self._compared[end : end + REACH]
            if not chinese.is_a_word(before, found[0], after):
                continue
            stance = _in_clause(before, found[0], after) if negation else Stance.ASSERTED
            if (
                stance in (Stance.ASSERTED, Stance.UNSURE)
                and (quoted := self._quotations.stance(start)) is not Stance.ASSERTED
            ):
                stance = quoted
            if self._is_foreign_at(start, end) or (stance is Stance.QUOTED and _ANSWERED_YES.match(after)):
                stance = Stance.UNSURE
            if stance in (Stance.ASSERTED, Stance.UNSURE):
                yield Use(self._seen[start:end], self._seen[max(start - 50, 0) : end + 50], stance)

    def mentions(self, pattern: re.Pattern[str]) -> Iterator[tuple[str, str, str, Stance]]:
        """Each match as it was written, between its surroundings, and with its stance in its clause alone."""
        for found in pattern.finditer(self._compared):
            start, end = found.span()
            before, after = self._compared[max(start - REACH, 0) : start], self._compared[end : end + REACH]
            if chinese.is_a_word(before, found[0], after):
                stance = Stance.UNSURE if self._is_foreign_at(start, end) else _in_clause(before, found[0], after)
                yield before, self._seen[start:end], after, stance

    @cached_property
    def _quotations(self) -> Quotations:
        return Quotations(self._compared)

    @cached_property
    def _case_is_foreign(self) -> bool:
        return self._stated is not None and not language.covers(self._stated)

    def _is_foreign_at(self, start: int, end: int) -> bool:
        if self._case_is_foreign or not self.uncovered:
            return self._case_is_foreign
        before = _SENTENCE_END.split(self._seen[max(start - REACH, 0) : start])[-1]
        after = _SENTENCE_END.split(self._seen[end : end + REACH])[0]
        return any(language.foreign(before + self._seen[start:end] + after))


def _in_clause(before: str, phrase: str, after: str) -> Stance:
    before, after = MARKS.sub("", before), MARKS.sub("", after)
    grammar = chinese if _HAN.search(phrase) or _HAN.search(before[-2:]) else english
    stance = grammar.stance(before, phrase, after)
    # A question may be sincere or rhetorical, whether it is negated or not.
    return Stance.UNSURE if stance is not Stance.QUOTED and _QUESTION.match(after) else stance
