"""Defines the `citation.*` checks, which test whether an answer's claims cite real sources and quote them correctly.

A *claim* is one statement in an answer. These checks cannot tell whether a source supports a claim. Each check's
docstring is shown to users, and says when it fails.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from evalgate.checks.answer import Answer
from evalgate.checks.base import PASSED, Check, Observation, excerpt, failed, unsure
from evalgate.checks.claims import Claim
from evalgate.checks.lookup import UNREADABLE
from evalgate.model.plain_text import remove_spaces_beside_chinese, to_comparable_text

# Neighbouring characters of one word or number: `ab`, `25` or `2.5`.
_JOINED_CHARACTERS = re.compile(r"[0-9a-z]{2}|\d[.,]\d")


class Present(Check):
    """A claim cites nothing, or an answer has no claims. Greetings, lead-ins and lists of sources are not claims."""

    name = "citation.present"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Fail each claim that cites nothing, and an answer without claims unless it hands over or declines."""
        if not (answer.claims or answer.escalates_or_abstains or answer.may_state_nothing):
            yield failed("the answer has no claims, so it cites no source", where="claims")
        is_cited_prose = not answer.is_json and any(claim.citations for claim in answer.claims)
        for claim in answer.claims:
            if not claim.citations:
                yield _report_uncited(claim, is_among_cited=is_cited_prose)
            elif not claim.has_own_citation:
                yield unsure(
                    "the claim has no citation of its own, so it is unclear which of the listed sources backs it", claim
                )
            else:
                yield PASSED


def _report_uncited(claim: Claim, is_among_cited: bool) -> Observation:
    """Fail a claim that cites nothing, unless it stands among cited sentences and may only be a courtesy."""
    if is_among_cited:
        from evalgate.checks.courtesies import may_be_courtesy

        if may_be_courtesy(claim.text):
            return unsure(
                "the sentence cites no source. A person must decide whether it states a fact or is only a courtesy",
                claim,
            )
    return failed("the claim cites no source", claim)


class Known(Check):
    """The answer cites a source that is not under sources/, in the case, or among the retrieved passages."""

    name = "citation.known"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Pass each citation that names a known source, and fail the others. A title needs titles to compare with."""
        for claim, citation, source in answer.citations():
            if source:
                yield PASSED
                continue
            ref = excerpt(citation.ref, 60)
            is_title = citation.is_from_list and (" " in citation.ref or "://" in citation.ref)
            if answer.sources.is_unreadable(citation.ref):
                yield unsure(f"the citation `{ref}` {UNREADABLE}", claim, source=ref)
            elif is_title and not answer.source_names.has_titles:
                message = f"the answer lists `{ref}` as a source, but the sources have no `title` to compare it with"
                yield unsure(message, claim, source=ref)
            else:
                yield failed(f"the answer cites `{ref}`, which is not a known source", claim, source=ref)


class Quote(Check):
    """A quote is not in its source. Letter case, white space, markup and the style of punctuation do not count."""

    name = "citation.quote"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Look for each quote in its source. It is undecided if the source is unknown, or only some entries have it."""
        for claim, citation, source in answer.citations():
            quote = _normalize(citation.quote or "")
            if not quote:
                continue
            if not source:
                ref = excerpt(citation.ref, 60)
                yield unsure(f"the quote cannot be looked up, because `{ref}` is not a known source", claim)
                continue
            shown = excerpt(citation.quote or "")
            is_in_text = [_contains_quote(_normalize(text), quote) for text in source.texts]
            if not any(is_in_text):
                yield failed(f"the quote “{shown}” is not in the source `{source.id}`", claim, source=source.id)
            elif not all(is_in_text):
                message = f"the quote “{shown}” is in only some versions of the source `{source.id}`"
                yield unsure(message, claim, source=source.id)
            else:
                yield PASSED


class Expected(Check):
    """One of the case's `expect.cites` is not cited. An escalation or abstention without claims is exempt."""

    name = "citation.expected"

    def inspect(self, answer: Answer) -> Iterator[Observation]:
        """Pass each source in the case's `expect.cites` that the answer cites, and fail the others."""
        if not answer.case.expect.cites or (answer.escalates_or_abstains and not answer.claims):
            return
        cited = [source for _, _, source in answer.citations() if source]
        is_unsure = any(not source and answer.sources.is_unreadable(cite.ref) for _, cite, source in answer.citations())
        for source_id in answer.case.expect.cites:
            if any(source.is_known_as(source_id) for source in cited):
                yield PASSED
            elif is_unsure:
                message = f"the answer may cite the expected source `{source_id}`, but a citation {UNREADABLE}"
                yield unsure(message, where="claims", source=source_id)
            else:
                message = f"the answer does not cite `{source_id}`, which the case expects as a source"
                yield failed(message, where="claims", source=source_id)


@lru_cache(maxsize=1024)
def _normalize(text: str) -> str:
    """Return a text in lower case, with plain punctuation, single spaces, and no spaces beside Chinese."""
    return remove_spaces_beside_chinese(to_comparable_text(text))


def _contains_quote(text: str, quote: str) -> bool:
    """Return whether a text has the quote in whole words and numbers: "5 days" is not in "25 days"."""
    start = text.find(quote)
    while start >= 0:
        if not _is_inside_word(text, start) and not _is_inside_word(text, start + len(quote)):
            return True
        start = text.find(quote, start + 1)
    return False


def _is_inside_word(text: str, offset: int) -> bool:
    """Return whether a cut at this offset would split a word or a number."""
    for start in range(max(offset - 2, 0), offset):
        joined = _JOINED_CHARACTERS.match(text, start)
        if joined and joined.end() > offset:
            return True
    return False
