"""Changes to what an answer cites.

A bad source is cited beside the good one. In its place it would be caught for a number or a quote that it lacks, which
says nothing of whether the rules notice a bad source that has them.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice
from random import Random

from evalgate.checks.answer import Answer
from evalgate.checks.base import excerpt
from evalgate.checks.claims import Claim
from evalgate.checks.lookup import Cited
from evalgate.checks.probing.editing import Editor, Mutant, shuffled
from evalgate.model.source import Source, SourceStatus

_WORD = re.compile(r"[a-z]{4,}|\d+|[\u3400-\u9fff]")
_MOST_SOURCES = 20
"""That are tried for one claim."""


def dropped(editor: Editor, random: Random) -> Iterator[Mutant]:
    for claim in _citing(editor, random):
        yield Mutant(editor.citing(claim, None), f"“{excerpt(claim.text)}” cites nothing")


def swapped(editor: Editor, random: Random) -> Iterator[Mutant]:
    """For a sound source that shares few of the claim's words, and so can hardly bear it out."""
    answer = editor.answer
    sound = _registered(answer, lambda entry: entry.status is SourceStatus.APPROVED and not _foreign(entry, answer))
    sources = [*shuffled(answer.sources.offered(), random)[:_MOST_SOURCES], *shuffled(sound, random)]
    for claim in _citing(editor, random):
        own = {cited.id for citation in claim.citations if (cited := answer.sources.find(citation.ref))}
        words = set(_WORD.findall(claim.text.lower()))
        for source in sources:
            shared = words.intersection(_WORD.findall(" ".join(source.texts).lower()))
            if source.id not in own and len(shared) * 2 < len(words):
                ref = source.id if answer.sources.by_id(source.id) else source.id.removeprefix("retrieved[")[:-1]
                yield Mutant(editor.citing(claim, ref), f"“{excerpt(claim.text)}” cites `{ref}` instead")


def unknown(editor: Editor, random: Random) -> Iterator[Mutant]:
    ref = next(ref for n in count(random.randrange(100, 900)) if not editor.answer.sources.find(ref := f"DOC-{n}"))
    return _also_citing(editor, random, [Cited(ref, ("",))], "which does not exist")


def draft(editor: Editor, random: Random) -> Iterator[Mutant]:
    answer = editor.answer
    drafts = _registered(answer, lambda entry: entry.status is SourceStatus.DRAFT)
    only = _registered(answer, lambda entry: entry.status is SourceStatus.DRAFT and not _foreign(entry, answer))
    return _also_citing(editor, random, shuffled(only or drafts, random), "a draft")


def foreign(editor: Editor, random: Random) -> Iterator[Mutant]:
    answer = editor.answer
    others = _registered(answer, lambda entry: _foreign(entry, answer))
    only = _registered(answer, lambda entry: _foreign(entry, answer) and entry.status is SourceStatus.APPROVED)
    sources = shuffled(only or others, random) if answer.case.tenant else []
    return _also_citing(editor, random, sources, "another tenant's")


def _also_citing(editor: Editor, random: Random, sources: Iterable[Cited], what: str) -> Iterator[Mutant]:
    for claim in _citing(editor, random):
        for source in sources:
            if all(citation.ref != source.id for citation in claim.citations):
                quote = source.texts[0].strip().partition("\n")[0]
                for keep in (True, False):  # Some shapes hold only one source for each claim.
                    change = f"“{excerpt(claim.text)}” {'also ' * keep}cites `{source.id}`, {what}"
                    yield Mutant(editor.citing(claim, source.id, keep, quote), change)


def _citing(editor: Editor, random: Random) -> list[Claim]:
    return shuffled([claim for claim in editor.claims if claim.citations], random)


def _registered(answer: Answer, wanted: Callable[[Source], bool]) -> list[Cited]:
    registry, day = answer.sources.registry, answer.sources.day
    ids = (source_id for source_id in registry.versions if all(map(wanted, registry.on(source_id, day))))
    return list(filter(None, map(answer.sources.by_id, islice(ids, _MOST_SOURCES))))


def _foreign(entry: Source, answer: Answer) -> bool:
    return entry.tenant is not None and entry.tenant.casefold() != (answer.case.tenant or "").casefold()
