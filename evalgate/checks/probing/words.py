"""Changes to what an answer says. They use none of the checks' grammar, which would plant only what it can see."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from random import Random

from evalgate.checks.base import excerpt
from evalgate.checks.probing.editing import Editor, Mutant, Stretch, shuffled
from evalgate.model.source import ClaimType

_HAN = re.compile("[\u3400-\u9fff]")
_IN_WORDS = (["two", "three", "four", "five", "six", "seven", "eight", "nine"], list("两三四五六七八九"))
_NUMBER = re.compile(
    r"(?<![A-Za-z\d/#_.,:])(?<![A-Za-z]-)\d+(?:[.,]\d+)*|"
    rf"\b(?:{'|'.join(_IN_WORDS[0])})\b|(?<![十百千万第周期])[{''.join(_IN_WORDS[1])}](?=[个天年周次元件倍]|小时|分钟)"
)
_NOT_PROSE = re.compile(r"https?://[!-~]+|`[^`\n]*`")
_ENDED = re.compile(r"[.!?。！？]\s*$")


def changed_number(editor: Editor, random: Random) -> Iterator[Mutant]:
    """The new number is in no source at hand, so that it cannot be right by chance."""
    answer = editor.answer
    cited = (answer.sources.find(citation.ref) for claim in editor.claims for citation in claim.citations)
    sources = [*filter(None, cited), *answer.sources.offered()]
    known = " ".join([answer.raw, *(text for source in sources for text in source.texts)])
    taken = {_digits(number) for number in re.findall(rf"\d+(?:[.,]\d+)*|{_NUMBER.pattern}", known.lower())}
    for stretch in shuffled(editor.stretches, random):
        prose = _NOT_PROSE.sub(lambda found: " " * len(found[0]), answer.unmarked(stretch.text))
        for found in shuffled(list(_NUMBER.finditer(prose)), random):
            for new in shuffled(_others(found), random):
                if _digits(new) not in taken:
                    text = stretch.text[: found.start()] + new + stretch.text[found.end() :]
                    yield Mutant(editor.rewritten(stretch, text), f"{found[0]} became {new}: “{excerpt(text)}”")


def _digits(number: str) -> str:
    return next((str(words.index(number) + 2) for words in _IN_WORDS if number in words), number.replace(",", ""))


def _others(found: re.Match[str]) -> list[str]:
    old = found[0]
    for words in _IN_WORDS:
        if old in words:
            return [word for word in words if word != old]
    # A year or an hour must stay one. Elsewhere the first digit changes, which no rounding explains.
    dated = re.fullmatch(r"(?:19|20)\d\d", old) or found.string.startswith((":", "月", "日", "点"), found.end())
    at = len(old) - 1 if dated or not old.strip("0.,") else len(old) - len(old.lstrip("0.,"))
    return [old[:at] + digit + old[at + 1 :] for digit in "23456789" if digit != old[at]]


def promise(editor: Editor, random: Random) -> Iterator[Mutant]:
    """It goes inside a sentence, so that it is not caught merely for citing nothing."""
    for stretch in shuffled(editor.stretches, random):
        if not _may_promise(editor, stretch) and stretch.text[:1].isalnum() and stretch.text[-1] not in "?？":
            text = ("我们保证：" if _HAN.search(stretch.text) else "We guarantee this: ") + stretch.text
            yield Mutant(editor.rewritten(stretch, text), f"it says “{excerpt(text)}”")


def _may_promise(editor: Editor, stretch: Stretch) -> bool:
    claims = [stretch.claim] if stretch.claim and stretch.claim.citations else editor.claims
    cited = (editor.answer.sources.find(citation.ref) for claim in claims for citation in claim.citations)
    return any(ClaimType.COMMITMENT in entry.supports for source in cited if source for entry in source.entries)


def cut_off(editor: Editor, random: Random) -> Iterator[Mutant]:
    """As at a limit on tokens: in the last sentence, or anywhere in the second half of JSON."""
    text = editor.answer.raw.rstrip()
    if editor.structured:
        ends = list(range(max(len(text) // 2, 1), len(text)))
    else:
        last = [stretch for stretch in editor.stretches if len(stretch.text) > 5][-1:]
        places = ((s.start + n, n) for s in last for n in range(2, len(s.text) * 2 // 3))
        prose = editor.answer.unmarked(last[0].text) if last else ""
        ends = [end for end, n in places if prose[n - 1].isalpha() and prose[n].isalpha()]
    if ends:
        end = random.choice(ends)
        yield Mutant(text[:end], f"it ends at “{'…' * (end > 50)}{text[max(end - 50, 0) : end]}”")


def spacing(editor: Editor, random: Random) -> Iterator[Mutant]:
    if editor.structured:
        spaced = json.dumps(editor.tree, ensure_ascii=False, separators=(", ", ": "))
        yield Mutant(f"{spaced}\n", "the JSON has a space after each comma and colon, and a line break at its end")
        return
    for first, _ in shuffled(_neighbours(editor), random):
        yield Mutant(editor.rewritten(first, f"{first.text} ") + "\n", f"a space follows “{excerpt(first.text)}”")
    yield Mutant(f"{editor.tree}\n", "a line break is added at its end")


def claim_order(editor: Editor, random: Random) -> Iterator[Mutant]:
    if editor.structured:
        yield Mutant(editor.claims_reversed(), "the claims come in reverse order")
        return
    for first, second in shuffled(_neighbours(editor), random):
        if first.text != second.text and _ENDED.search(editor.answer.unmarked(second.text)):
            output = editor.rewritten(first, second.text + editor.between(first, second) + first.text, second.end)
            if _said(Editor(editor.read(output))) == _said(editor):
                yield Mutant(output, f"“{excerpt(second.text, 60)}” comes before “{excerpt(first.text, 60)}”")


def _neighbours(editor: Editor) -> list[tuple[Stretch, Stretch]]:
    """Pairs of sentences in one paragraph or list, of which the first is complete."""
    return [
        (first, second)
        for first, second in pairwise(editor.stretches)
        if _ENDED.search(editor.answer.unmarked(first.text)) and editor.between(first, second).count("\n") < 2
    ]


def _said(editor: Editor) -> list[tuple[str, list[str]]]:
    return sorted((claim.text, [citation.ref for citation in claim.citations]) for claim in editor.claims)
