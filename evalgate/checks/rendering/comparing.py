"""Compares an answer with its rendering, and words what the interface dropped or changed."""

import re
from collections.abc import Collection, Iterator, Sequence

from evalgate.checks.answer import Answer
from evalgate.checks.base import Observation, excerpt, failed, unsure
from evalgate.checks.claims import Claim, WrongShapeError
from evalgate.checks.rendering import wording
from evalgate.checks.rendering.alignment import Pair, align
from evalgate.checks.rendering.citations import CitationFinder, CitationResult, Fate, separate_bare_marks
from evalgate.checks.rendering.reading import Mark, Sentence, TextReader, join_sentences
from evalgate.model.causes import RootCause

# The work can grow with the square of each of these.
_MAX_LENGTH = 50_000
_MAX_SENTENCES = 600
_MAX_NUMBERS_AND_MARKS = 800
_TOO_LONG = unsure("the answer or its rendering is too long to compare", where="rendered")


def compare_rendering(
    answer: Answer, rendered: str, parts: Collection[str], qualifiers: Sequence[str]
) -> Iterator[Observation]:
    """Yield a problem for each of the answer's citations, numbers and qualifiers that the rendering does not show.

    `parts` says which of the three to compare. Raises WrongShapeError if a JSON answer has neither text nor claims.
    """
    if rendered == answer.raw:
        return
    claims = answer.claims if answer.is_json else []
    text = answer.text
    if text is None and not claims:
        raise WrongShapeError("the answer has neither `text` nor `claims` to compare with `rendered`")
    if max(len(answer.raw), len(rendered)) > _MAX_LENGTH:
        yield _TOO_LONG
        return
    yield from _Comparison(answer, claims, rendered, parts, qualifiers).list_problems()


class _Comparison:
    """One answer beside its rendering."""

    def __init__(
        self, answer: Answer, claims: list[Claim], rendered: str, parts: Collection[str], qualifiers: Sequence[str]
    ) -> None:
        self._parts = parts
        self._qualifiers = qualifiers
        self._reader = TextReader(answer)
        self._text = answer.text or ""
        self._rendered = rendered
        written = self._reader.read(self._text)
        rendering = self._reader.read(rendered)
        self._citations = CitationFinder(answer, self._reader, written, rendering)
        self._claims = [sentence for claim in claims for sentence in self._read_claim(claim)]
        own = [sentence for sentence in written.sentences if not sentence.is_entry]
        # An interface may show a JSON answer's text without the claims behind it.
        required, optional = (own, self._claims) if own else (self._claims, [])
        self._is_too_long = _is_too_long([*own, *self._claims]) or _is_too_long(rendering.sentences)
        self._pairs = [] if self._is_too_long else align(required, optional, rendering.sentences)

    def list_problems(self) -> Iterator[Observation]:
        """Yield the problems in the order of the answer."""
        if self._is_too_long:
            yield _TOO_LONG
            return
        if self._pairs and not any(pair.shown for pair in self._pairs):
            yield _blame_interface("the interface showed none of the answer", self._pairs[0].written[0])
            return
        for pair in self._pairs:
            yield from self._compare(pair)
        if "citations" not in self._parts:
            return
        yield from self._compare_sources_of_unshown_claims()
        yield from self._compare_links()
        for name in self._citations.list_lost_entries():
            yield _blame_interface(f"the interface dropped “{excerpt(name)}” from the list of sources", Sentence(name))

    def _compare_links(self) -> Iterator[Observation]:
        for link in self._reader.list_links(self._text):
            fate = self._citations.find_link(link, self._rendered)
            address = excerpt(link.address)
            if fate is Fate.DROPPED:
                yield _blame_interface(f"the interface dropped the link to {address}", Sentence(link.words))
            elif fate is Fate.UNCLEAR:
                message = f"the link to {address} is gone, unless a citation stands for it. Report `rendered` as HTML"
                yield unsure(message, where="rendered", found=excerpt(link.words))

    def _compare_sources_of_unshown_claims(self) -> Iterator[Observation]:
        """Look for each source once: on the sentence of the text that repeats its claim, or else anywhere."""
        placed = {sentence for pair in self._pairs for sentence in pair.written}
        all_marks = [mark for claim in self._claims for mark in claim.marks]
        seen = set()
        for claim in self._claims:
            words = claim.text.rstrip(".。")
            shown = next((pair.shown for pair in self._pairs if words and words in pair.written[0].text), None)
            for mark in () if claim in placed else claim.marks:
                if shown:
                    result = self._citations.find_in_sentence(mark, self._list_marks_within(shown, claim), shown)
                    yield from _report_citation(mark, result, claim, shown)
                elif mark not in seen:
                    yield from _report_citation(mark, self._citations.find_anywhere(mark, all_marks), claim, None)
                seen.add(mark)

    def _list_marks_within(self, shown: Sentence, claim: Sentence) -> list[Mark]:
        """Return the marks of a claim, and of the others that the same sentence repeats."""
        repeated = [other for other in self._claims if other is claim or other.text.rstrip(".。") in shown.text]
        return [mark for other in repeated for mark in other.marks]

    def _read_claim(self, claim: Claim) -> list[Sentence]:
        sentences = self._reader.read(claim.text).sentences or [Sentence("")]
        sentences[-1].marks += [Mark(citation.ref) for citation in claim.citations]
        return sentences

    def _compare(self, pair: Pair) -> Iterator[Observation]:
        written = pair.written[0] if len(pair.written) == 1 else join_sentences(pair.written)
        shown = pair.shown
        is_reworded = shown is None or shown.tokens != written.tokens
        if shown and is_reworded and written.marks:
            shown = separate_bare_marks(written, shown)
        run_in_marks: set[str] = set()
        if is_reworded and "numbers" in self._parts:
            yield from self._compare_numbers(written, shown, run_in_marks)
        if is_reworded and "qualifiers" in self._parts:
            yield from self._compare_qualifiers(written, shown)
        if "citations" in self._parts:
            marks = [mark for mark in written.marks if mark.label]
            for mark in dict.fromkeys(marks):
                result = self._citations.find_in_sentence(mark, marks, shown)
                if result.fate is Fate.DROPPED and shown and pair.following and not pair.following.is_entry:
                    result = self._citations.find_in_sentence(mark, marks, _as_note(pair.following))
                if mark.label not in run_in_marks:
                    yield from _report_citation(mark, result, written, shown)

    def _compare_numbers(
        self, written: Sentence, shown: Sentence | None, run_in_marks: set[str]
    ) -> Iterator[Observation]:
        """Yield the problems with numbers. Add to `run_in_marks` the marks that may have become part of a number."""
        for number, replacement in wording.find_lost_numbers(written.text, shown.text if shown else ""):
            source = self._reader.find_source(number)
            if source:  # The digits are those of an id, as in "According to KB-7".
                if "citations" in self._parts:
                    result = self._citations.find_in_sentence(Mark(source), written.marks, shown)
                    yield from _report_citation(Mark(source), result, written, shown)
                continue
            labels = [mark.label for mark in written.marks if replacement in _run_together(number, mark.label)]
            if labels:
                run_in_marks.update(labels)
                message = (
                    f"the interface shows “{replacement}”, which may be “{number}” with the footnote mark {labels[0]}. "
                    "Report `rendered` as HTML"
                )
                yield unsure(message, where="rendered", found=excerpt(written.text))
            elif replacement:
                yield _blame_interface(f"the interface changed “{number}” to “{replacement}”", written, shown)
            else:
                yield _blame_interface(f"the interface dropped the number “{number}”", written, shown)

    def _compare_qualifiers(self, written: Sentence, shown: Sentence | None) -> Iterator[Observation]:
        shown_text = shown.text if shown else ""
        for qualifier in wording.find_lost_qualifiers(written.text, shown_text, self._qualifiers):
            yield _blame_interface(f"the interface dropped the qualifier “{qualifier}”", written, shown)
        for negation in wording.find_added_negations(written.text, shown_text):
            yield _blame_interface(f"the interface added “{negation}”", written, shown)


def _is_too_long(sentences: list[Sentence]) -> bool:
    if len(sentences) > _MAX_SENTENCES:
        return True
    if sum(len(sentence.tokens) + len(sentence.marks) for sentence in sentences) <= _MAX_NUMBERS_AND_MARKS:
        return False
    numbers = sum(token[0].isdecimal() for sentence in sentences for token in sentence.tokens)
    marks = sum(len(sentence.marks) for sentence in sentences)
    return numbers + marks > _MAX_NUMBERS_AND_MARKS


def _run_together(number: str, label: str) -> tuple[str, ...]:
    """Return the ways in which a number and the mark after it read once the mark is no longer raised."""
    return (number + label, f"{number}.{label}") if label.isdecimal() else ()


def _as_note(following: Sentence) -> Sentence:
    """Return what follows a sentence as a note on it. Numbers with no words are marks, as in `days. 1`."""
    if all(token.replace(",", "").isdecimal() for token in following.tokens):
        return Sentence("", [Mark(number) for number in re.findall(r"\d+", following.text)])
    return Sentence(following.text)


def _report_citation(
    mark: Mark, result: CitationResult, written: Sentence, shown: Sentence | None
) -> Iterator[Observation]:
    if result.fate is Fate.DROPPED:
        yield _blame_interface(f"the interface dropped the citation [{mark.label}]", written, shown)
    elif result.fate is Fate.CHANGED:
        message = f"the interface changed the citation [{mark.label}] to [{result.replacement}]"
        yield _blame_interface(message, written, shown)
    elif result.fate is Fate.UNCLEAR:
        message = f"the interface shows [{result.replacement}] for [{mark.label}], and does not say which source it is"
        yield unsure(message, where="rendered", found=excerpt(written.text))


def _blame_interface(message: str, written: Sentence, shown: Sentence | None = None) -> Observation:
    evidence = {"where": "rendered", "found": excerpt(written.text), "cause": RootCause.INTERFACE.value}
    if shown:
        evidence["shown"] = excerpt(shown.text)
    return failed(message, None, **evidence)
