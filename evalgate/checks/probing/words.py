"""Changes the words of an answer, so that `evalgate probe` can test how the rules react.

Each public function yields *mutants*, changed copies of the answer, in random order. Three plant a defect that the
rules should catch, and two make a harmless change that should pass. None uses the checks' own grammar of numbers and
phrases, which would plant only the defects that the checks can already see.
"""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from random import Random

from evalgate.checks.answer import Answer
from evalgate.checks.base import excerpt
from evalgate.checks.claims import Claim
from evalgate.checks.lookup import CitedSource
from evalgate.checks.probing.editing import Editor, Mutant, Span, shuffled
from evalgate.model.source import ClaimType

_CHINESE = re.compile("[\u3400-\u9fff]")
_ENGLISH_TWO_TO_NINE = ["two", "three", "four", "five", "six", "seven", "eight", "nine"]
_CHINESE_TWO_TO_NINE = list("两三四五六七八九")
_NUMBER_WORDS = (_ENGLISH_TWO_TO_NINE, _CHINESE_TWO_TO_NINE)
# A number that can be changed.
CHANGEABLE_NUMBER = re.compile(
    r"(?<![A-Za-z\d/#_.,:])(?<![A-Za-z]-)\d+(?:[.,]\d+)*"  # `30` or `1,200.50`, but not in `v2`, `#4` or `DOC-7`
    rf"|\b(?:{'|'.join(_ENGLISH_TWO_TO_NINE)})\b"  # `three`
    rf"|(?<![十百千万第周期])[{''.join(_CHINESE_TWO_TO_NINE)}](?=[个天年周次元件倍]|小时|分钟)"  # The `三` of `三天`
)
_ANY_NUMBER = re.compile(rf"\d+(?:[.,]\d+)*|{CHANGEABLE_NUMBER.pattern}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DATE_AND_TIME_SUFFIXES = (":", "月", "日", "点")
_URL_OR_CODE = re.compile(r"https?://[!-~]+|`[^`\n]*`")
_ENDS_SENTENCE = re.compile(r"[.!?。！？]\s*$")
_MIN_LENGTH_TO_CUT = 6
_SHOWN_ENDING_LENGTH = 50


def change_number(editor: Editor, random: Random) -> Iterator[Mutant]:
    """Yield mutants with one number changed.

    The new number is in neither the answer nor its sources, so that it cannot be right by chance.
    """
    answer = editor.answer
    known_numbers = _collect_known_numbers(editor)
    for span in shuffled(editor.spans, random):
        prose = _URL_OR_CODE.sub(lambda match: " " * len(match[0]), answer.blank_out_markers(span.text))
        for number in shuffled(list(CHANGEABLE_NUMBER.finditer(prose)), random):
            for replacement in shuffled(list_replacements(number), random):
                if to_digits(replacement) in known_numbers:
                    continue
                text = span.text[: number.start()] + replacement + span.text[number.end() :]
                yield Mutant(editor.replace_span(span, text), f"{number[0]} became {replacement}: “{excerpt(text)}”")


def _collect_known_numbers(editor: Editor) -> set[str]:
    """Return, in digits, every number in the answer and in the sources that it cites or was offered."""
    answer = editor.answer
    texts = [answer.raw]
    for source in [*_find_cited_sources(editor.claims, answer), *answer.sources.list_offered()]:
        texts += source.texts
    return collect_numbers(texts)


def collect_numbers(texts: Iterable[str]) -> set[str]:
    """Return, in digits, every number in these texts."""
    return {to_digits(number) for number in _ANY_NUMBER.findall(" ".join(texts).lower())}


def _find_cited_sources(claims: Iterable[Claim], answer: Answer) -> list[CitedSource]:
    sources = []
    for claim in claims:
        sources += [answer.sources.find(citation.ref) for citation in claim.citations]
    return [source for source in sources if source]


def to_digits(number: str) -> str:
    """Return a number in digits, without thousands separators."""
    for words in _NUMBER_WORDS:
        if number in words:
            return str(words.index(number) + 2)
    return number.replace(",", "")


def list_replacements(number: re.Match[str]) -> list[str]:
    """Return other numbers that are written like this one: as another word, or with one digit changed."""
    old = number[0]
    for words in _NUMBER_WORDS:
        if old in words:
            return [word for word in words if word != old]
    is_date_or_time = _YEAR.fullmatch(old) or number.string.startswith(_DATE_AND_TIME_SUFFIXES, number.end())
    significant = old.lstrip("0.,")
    # A year or an hour must stay one, so its last digit changes. Elsewhere the first does, which no rounding explains.
    position = len(old) - 1 if is_date_or_time or not significant else len(old) - len(significant)
    return [old[:position] + digit + old[position + 1 :] for digit in "23456789" if digit != old[position]]


def add_promise(editor: Editor, random: Random) -> Iterator[Mutant]:
    """Yield mutants in which one statement begins with a guarantee that its sources do not support.

    The guarantee goes inside a sentence, so that it is not caught merely for citing nothing.
    """
    for span in shuffled(editor.spans, random):
        is_statement = span.text[:1].isalnum() and span.text[-1] not in "?？"
        if is_statement and not _sources_support_commitment(editor, span):
            guarantee = "我们保证：" if _CHINESE.search(span.text) else "We guarantee this: "
            text = guarantee + span.text
            yield Mutant(editor.replace_span(span, text), f"it says “{excerpt(text)}”")


def _sources_support_commitment(editor: Editor, span: Span) -> bool:
    """Return whether a source of the span, or of the whole answer if the span cites none, supports commitments."""
    claims = [span.claim] if span.claim and span.claim.citations else editor.claims
    for source in _find_cited_sources(claims, editor.answer):
        if any(ClaimType.COMMITMENT in entry.supports for entry in source.entries):
            return True
    return False


def cut_off(editor: Editor, random: Random) -> Iterator[Mutant]:
    """Yield a mutant that ends early, as at a limit on tokens: in the last sentence, or in the second half of JSON."""
    text = editor.answer.raw.rstrip()
    ends = range(max(len(text) // 2, 1), len(text)) if editor.is_structured else _list_mid_word_offsets(editor)
    if not ends:
        return
    kept = text[: random.choice(ends)]
    ending = f"…{kept[-_SHOWN_ENDING_LENGTH:]}" if len(kept) > _SHOWN_ENDING_LENGTH else kept
    yield Mutant(kept, f"it ends at “{ending}”")


def _list_mid_word_offsets(editor: Editor) -> list[int]:
    """Return the offsets between two letters in the first two thirds of the last sentence that is long enough."""
    spans = [span for span in editor.spans if len(span.text) >= _MIN_LENGTH_TO_CUT]
    if not spans:
        return []
    last = spans[-1]
    prose = editor.answer.blank_out_markers(last.text)
    return [last.start + offset for offset in range(2, len(prose) * 2 // 3) if prose[offset - 1 : offset + 1].isalpha()]


def change_spacing(editor: Editor, random: Random) -> Iterator[Mutant]:
    """Yield harmless mutants that differ only in white space."""
    if editor.is_structured:
        spaced = json.dumps(editor.content, ensure_ascii=False, separators=(", ", ": "))
        yield Mutant(f"{spaced}\n", "the JSON has a space after each comma and colon, and a line break at its end")
        return
    for first, _ in shuffled(_list_neighbours(editor), random):
        yield Mutant(editor.replace_span(first, f"{first.text} ") + "\n", f"a space follows “{excerpt(first.text)}”")
    yield Mutant(f"{editor.content}\n", "a line break is added at its end")


def reorder_claims(editor: Editor, random: Random) -> Iterator[Mutant]:
    """Yield harmless mutants with the JSON claims reversed, or with two neighbouring sentences swapped."""
    if editor.is_structured:
        yield Mutant(editor.reverse_claims(), "the claims come in reverse order")
        return
    for first, second in shuffled(_list_neighbours(editor), random):
        if first.text == second.text or not _is_complete_sentence(editor, second):
            continue
        swapped = second.text + editor.text_between(first, second) + first.text
        output = editor.replace_span(first, swapped, second.end)
        if _sort_claims(Editor(editor.parse_output(output))) == _sort_claims(editor):
            yield Mutant(output, f"“{excerpt(second.text, 60)}” comes before “{excerpt(first.text, 60)}”")


def _list_neighbours(editor: Editor) -> list[tuple[Span, Span]]:
    """Return the pairs of consecutive sentences in one paragraph or list, of which the first is complete."""
    return [
        (first, second)
        for first, second in pairwise(editor.spans)
        if _is_complete_sentence(editor, first) and editor.text_between(first, second).count("\n") < 2
    ]


def _is_complete_sentence(editor: Editor, span: Span) -> bool:
    return bool(_ENDS_SENTENCE.search(editor.answer.blank_out_markers(span.text)))


def _sort_claims(editor: Editor) -> list[tuple[str, list[str]]]:
    """Return each claim's text and cited sources, sorted, so that two answers can be compared whatever their order."""
    return sorted((claim.text, [citation.ref for citation in claim.citations]) for claim in editor.claims)
