"""Implements the check `claim.grounded`: the wording of each claim must be in the sources that it cites.

A claim that cites nothing is compared with all the sources of its case. Wording cannot prove a claim wrong, so every
doubt is UNKNOWN and none is a failure. Suppose that source 1 says "We pay refunds within 5 working days":

- "Refunds are paid within five working days [1]" passes.
- "The moon is made of cheese [1]" is doubted for its words.
- "We pay refunds within 7 working days [1]" is doubted for its number.
- "We do not pay refunds within 5 working days [1]" is doubted for its denial.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Observation, excerpt, unsure
from evalgate.checks.claim_sources import MAX_ID_LENGTH, collect_refs, select_sources
from evalgate.checks.grounding import denials, words
from evalgate.checks.grounding.filler import remove_filler
from evalgate.checks.grounding.names import find_changed_name
from evalgate.checks.phrases.language import find_foreign_sentences
from evalgate.checks.quantities.grounding import check_quantities_grounded
from evalgate.checks.quantities.passages import AnswerPassage, compile_ignored, extract_passages
from evalgate.model.result import Status

_MAX_WORDS_SHOWN = 8


def check_claims_grounded(answer: Answer, min_overlap: float, ignore: Sequence[str]) -> Iterator[Observation]:
    """Yield a pass or a doubt for the wording of each claim, and then a doubt for each number that lacks support.

    The phrases in `ignore` are not looked for. A sentence of a JSON answer's `text` is compared with all that the
    answer cites. An answer in which nothing can be looked up is doubted too, unless it escalates or abstains.
    """
    ignored = compile_ignored(ignore) if ignore else None
    sources_by_refs: dict[tuple[str, ...], _Sources] = {}
    refs_of_answer = collect_refs([*answer.claims, *answer.sentences])
    has_statement = False
    for passage in extract_passages(answer, ignore):
        statement = _extract_statement(passage, ignored)
        if statement is None:
            continue
        has_statement = True
        refs = collect_refs([passage.claim]) if passage.is_claim else refs_of_answer
        if refs not in sources_by_refs:
            sources_by_refs[refs] = _Sources(answer, refs)
        doubt = sources_by_refs[refs].find_doubt(statement, min_overlap, has_number=bool(passage.quantities))
        yield passage.report(doubt, is_failure=False) if doubt else PASSED

    if not (has_statement or answer.escalates_or_abstains or answer.may_state_nothing):
        yield unsure("the answer states nothing that can be looked up in a source", where="text")
    for observation in check_quantities_grounded(answer, ignore, changes_only=True):
        if observation.status is not Status.PASS:
            yield replace(observation, status=Status.UNKNOWN)


def _extract_statement(passage: AnswerPassage, ignored: re.Pattern[str] | None) -> str | None:
    """Return the words of a claim that need a source, or None if it states nothing.

    A claim with a citation is never set aside, because it would then count as supported without having been read.
    """
    text = ignored.sub(" ", passage.claim.text) if ignored else passage.claim.text
    statement = remove_filler(text)
    if words.has_content(statement):
        return statement
    if passage.claim.citations:
        return text
    return statement if passage.quantities and any(map(str.isalnum, statement)) else None


class _Sources:
    """The sources that some citations refer to, or all of the case's sources if there is no citation."""

    def __init__(self, answer: Answer, refs: tuple[str, ...]) -> None:
        sources, self._unknown_refs, self._description = select_sources(answer, refs)
        self._texts = [text for source in sources for text in source.texts]
        ids = {source.id for source in sources}
        # An answer may name the source that it rests on, by its id or by its title.
        self._names = [*ids, *(passage.title or "" for passage in answer.case.sources if passage.id in ids)]

    @cached_property
    def _terms(self) -> frozenset[str]:
        return frozenset().union(*map(words.collect_source_terms, [*self._texts, *self._names]))

    @cached_property
    def _clauses(self) -> list[denials.Clause]:
        return [clause for text in self._texts for clause in denials.split_source(text)]

    def find_doubt(self, statement: str, min_overlap: float, *, has_number: bool) -> str | None:
        """Return the first reason to doubt that these sources say what a statement says, or None if there is none."""
        if self._unknown_refs:
            return f"the claim cites `{excerpt(self._unknown_refs[0], MAX_ID_LENGTH)}`, which is not a known source"
        if not self._texts:
            return "the claim has no source: it cites nothing, and the case has no source text"
        overlap = words.measure_overlap(statement, self._terms)
        if overlap is None:
            return None if has_number else "the claim has no words that can be looked up in a source"
        if not overlap.is_enough(min_overlap):
            missing = _quote(overlap.missing)
            return f"only {overlap.share:.0%} of the claim's words are in {self._description}. Missing: {missing}"
        name = find_changed_name(statement, self._texts, self._terms)
        if name:
            return f"the claim says {_quote([name.claimed])} in place of {_quote([name.stated])} in {self._description}"
        return self._find_doubt_about_denials(statement)

    def _find_doubt_about_denials(self, statement: str) -> str | None:
        conflict = denials.find_conflict(statement, self._clauses)
        if conflict:
            return f"the claim may say the opposite of {self._description}: “{excerpt(conflict.text)}”"
        denial = denials.find_unsourced_denial(statement, self._clauses)
        if denial:
            return f"the denial “{excerpt(denial.text)}” is not in {self._description}"
        if any(find_foreign_sentences(statement)):
            return "the claim seems to be neither English nor Chinese, so this check would miss a denial in it"
        return None


def _quote(found: Sequence[str]) -> str:
    shown = ", ".join(f"“{excerpt(word, 30)}”" for word in found[:_MAX_WORDS_SHOWN])
    return f"{shown} and {len(found) - _MAX_WORDS_SHOWN} more" if len(found) > _MAX_WORDS_SHOWN else shown
