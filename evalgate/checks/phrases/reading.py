"""Searches one text for phrases, and gives each match its stance: asserted, negated, quoted or unsure.

This is what the wording checks call. Their patterns come from `forms` or `vocabulary`, and are matched against the
folded text, which is in lower case and free of markup. `english`, `chinese` and `quotation` decide the stance.
The two grammars are slow to load, so each is imported only for a match in its language.

In "We cannot guarantee speed, but we **guarantee** delivery", a search for "guarantee" gives one asserted use: the
second. The first is negated, and so is left out.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from evalgate.checks.cached_part import cached_part
from evalgate.checks.phrases import language
from evalgate.checks.phrases.language import CHINESE_CHARACTER
from evalgate.checks.phrases.letters import find_letter_presence
from evalgate.checks.phrases.normalising import fold_text, to_visible_text
from evalgate.checks.phrases.presence import Presence
from evalgate.checks.phrases.quotation import QUOTATION_MARK, Quotations
from evalgate.checks.phrases.stance import CONTEXT_LENGTH, Stance

_EXCERPT_MARGIN = 50
_POSSIBLY_ASSERTED = (Stance.ASSERTED, Stance.UNSURE)

# The rest of a clause that is a question: " delivery?", or one that ends in the particle 吗 or 呢.
_REST_OF_QUESTION = re.compile(r"(?:(?! so )[^.,;:!?。\n—]|\.(?=\d))*(?:\?|[吗呢](?!\w))")
# The rest of a quoted question and a "yes" to it, by which the text may assert it after all: ' delivery?" yes.'
_ANSWERED_YES = re.compile(
    r"[^.!?。\n]{0,80}?[.!?。,;:—]\W{0,4}(?:and )?(?:the (?:short )?answer is |答案是|回答是)?"
    r"(?:yes|absolutely|of course|we (?:certainly )?do|是的|当然(?:可以)?|可以的?|没错|肯定的) ?(?:[.!,;:。—]|$)"
)
_SENTENCE_END = re.compile(r"[.!?。\n]")


@dataclass(frozen=True, slots=True)
class PhraseUse:
    """One place where a text asserts a phrase, or may do so."""

    words: str
    """The phrase as the text writes it, without markup."""
    context: str
    """The words with some text on each side, to quote as evidence."""
    stance: Stance


@dataclass(frozen=True, slots=True)
class Mention:
    """One place where a text has a phrase, with any stance."""

    words: str
    """The phrase as the text writes it, without markup."""
    before: str
    after: str
    """`before` and `after` are the folded text on each side."""
    stance: Stance


class PhraseSearcher:
    """One text, normalised so that it can be searched for phrases.

    `case_language` is the `language` of the test case that the text answers, if it names one.
    """

    def __init__(self, text: str, case_language: str | None = None) -> None:
        self.text = text
        self._case_language = case_language
        self._visible = to_visible_text(text)
        self.folded = fold_text(self._visible)
        """The text against which patterns are matched."""

    @cached_part
    def unsupported_language_reason(self) -> str | None:
        """Return a message if the text is in a language in which a phrase would go unseen, and otherwise None."""
        if self._case_is_foreign:
            return f"the case's language, `{self._case_language}`, is neither English nor Chinese"
        sentence = next(language.find_foreign_sentences(self.text), None)
        if not sentence:
            return None
        opening = " ".join(sentence[:200].split())[:60]
        return f"“{opening}” seems to be neither English nor Chinese"

    def asserts(self, pattern: re.Pattern[str]) -> bool:
        """Return whether the text certainly asserts a match of the pattern."""
        return any(use.stance is Stance.ASSERTED for use in self.find_uses(pattern))

    def find_uses(self, pattern: re.Pattern[str], negation: bool = True) -> Iterator[PhraseUse]:
        """Yield each match of the pattern that is or may be asserted. Negated and quoted ones are left out.

        If `negation` is False, the clause's grammar is not read, so a negated match counts as asserted.
        """
        for match in pattern.finditer(self.folded):
            before, after = self._get_surroundings(match)
            if _is_inside_other_word(before, match[0], after):
                continue
            stance = _find_stance_in_clause(before, match[0], after) if negation else Stance.ASSERTED
            if stance in _POSSIBLY_ASSERTED:
                by_quotation = self._quotations.find_stance(match.start())
                if by_quotation is not Stance.ASSERTED:
                    stance = by_quotation
            is_foreign = self._is_in_foreign_sentence(*self._split_visible(match))
            if is_foreign or (stance is Stance.QUOTED and _ANSWERED_YES.match(after)):
                stance = Stance.UNSURE
            if stance in _POSSIBLY_ASSERTED:
                start, end = match.span()
                context = self._visible[max(start - _EXCERPT_MARGIN, 0) : end + _EXCERPT_MARGIN]
                yield PhraseUse(self._visible[start:end], context, stance)

    def find_mentions(self, pattern: re.Pattern[str]) -> Iterator[Mention]:
        """Yield every match of the pattern with the stance that its clause gives it. Quotation marks are ignored.

        A letter that is an ordinary word, as in "A better fit", is no mention.
        """
        for match in pattern.finditer(self.folded):
            before, after = self._get_surroundings(match)
            if _is_inside_other_word(before, match[0], after):
                continue
            visible_before, words, visible_after = self._split_visible(match)
            presence = find_letter_presence(visible_before, words, visible_after)
            if presence is Presence.ABSENT:
                continue
            is_foreign = self._is_in_foreign_sentence(visible_before, words, visible_after)
            is_unclear = is_foreign or presence is Presence.UNSURE
            stance = Stance.UNSURE if is_unclear else _find_stance_in_clause(before, match[0], after)
            yield Mention(words, before, after, stance)

    def read_mention(self, before: str, words: str, after: str) -> Mention:
        """Return the mention of some words that were found by other means, between two pieces of this text."""
        is_foreign = self._is_in_foreign_sentence(before, words, after)
        before = fold_text(to_visible_text(before))
        after = fold_text(to_visible_text(after))
        stance = Stance.UNSURE if is_foreign else _find_stance_in_clause(before, fold_text(words), after)
        return Mention(words, before, after, stance)

    @cached_part
    def _quotations(self) -> Quotations:
        return Quotations(self.folded)

    @property
    def _case_is_foreign(self) -> bool:
        return self._case_language is not None and not language.is_supported(self._case_language)

    def _get_surroundings(self, match: re.Match[str]) -> tuple[str, str]:
        """Return the folded text just before and just after a match."""
        start, end = match.span()
        return self.folded[max(start - CONTEXT_LENGTH, 0) : start], self.folded[end : end + CONTEXT_LENGTH]

    def _split_visible(self, match: re.Match[str]) -> tuple[str, str, str]:
        """Return the text just before a match, in it and just after it, in its own letter case."""
        start, end = match.span()
        before = self._visible[max(start - CONTEXT_LENGTH, 0) : start]
        return before, self._visible[start:end], self._visible[end : end + CONTEXT_LENGTH]

    def _is_in_foreign_sentence(self, before: str, words: str, after: str) -> bool:
        if self._case_is_foreign:
            return True
        if not self.unsupported_language_reason:
            return False
        sentence = _SENTENCE_END.split(before)[-1] + words + _SENTENCE_END.split(after)[0]
        return any(language.find_foreign_sentences(sentence))


def _is_inside_other_word(before: str, phrase: str, after: str) -> bool:
    """Return whether a Chinese phrase is only a part of other words."""
    if phrase.isascii():
        return False
    from evalgate.checks.phrases import chinese

    return chinese.is_inside_other_word(before, phrase, after)


def _find_stance_in_clause(before: str, phrase: str, after: str) -> Stance:
    """Return the phrase's stance by the grammar of its clause, which is Chinese if the phrase or its neighbour is."""
    before = QUOTATION_MARK.sub("", before)
    after = QUOTATION_MARK.sub("", after)
    if CHINESE_CHARACTER.search(before[-2:] + phrase):
        from evalgate.checks.phrases import chinese

        stance = chinese.find_stance(before, phrase, after)
    else:
        from evalgate.checks.phrases import english

        stance = english.find_stance(before, phrase, after)
    # A question may be sincere or rhetorical, whether it is negated or not.
    if stance is not Stance.QUOTED and _REST_OF_QUESTION.match(after):
        return Stance.UNSURE
    return stance
