"""Shortens several answers to one case so that the place where they differ stays in sight."""

from collections.abc import Sequence
from os.path import commonprefix

_CUT_MARK = "…"


def cut_around_difference(texts: Sequence[str], length: int) -> list[str]:
    """Return at most `length` characters of each text, with "…" where something was cut.

    If the texts are long and begin alike, each excerpt starts shortly before the first difference.
    """
    start = 0
    if len(set(texts)) > 1 and max(map(len, texts)) > length:
        shared = _find_shared_start(*texts)
        if len(shared) > length // 2:
            start = len(shared) - length // 4
            next_space = shared.find(" ", start)
            if next_space >= 0:
                start = next_space + 1
    excerpts = [_CUT_MARK + text[start:] if start else text for text in texts]
    return [shorten(excerpt, length) for excerpt in excerpts]


def shorten(text: str, length: int) -> str:
    """Return the start of a text, of at most `length` characters. It ends with "…" if something was cut."""
    return text if len(text) <= length else text[: length - len(_CUT_MARK)] + _CUT_MARK


def split_at_change(text: str, original: str) -> tuple[str, str, str]:
    """Return the start that a text shares with the original, the part that changed, and the end that they share.

    The changed part holds whole words. If most of the text changed, nothing is singled out: it is all the first part.
    """
    start = len(_find_shared_start(text, original))
    end = len(text) - len(_find_shared_start(text[start:][::-1], original[start:][::-1]))
    if text == original or end - start > len(text) // 2:
        return text, "", ""
    while start > 0 and _is_part_of_word(text[start - 1]):
        start -= 1
    while end < len(text) and _is_part_of_word(text[end]):
        end += 1
    return text[:start], text[start:end], text[end:]


def _find_shared_start(*texts: str) -> str:
    return commonprefix(texts)  # noqa: RUF071 - These are no paths, so comparing by character is right.


def _is_part_of_word(character: str) -> bool:
    """Return whether a character is a letter or digit of a script with spaces between words, unlike Chinese."""
    return character.isalnum() and character < "\N{CJK RADICAL REPEAT}"
