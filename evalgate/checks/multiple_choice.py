"""Reads the options and the key of a multiple-choice question, and compares options with each other.

The *key* says which option is right, and the other options are *distractors*. This module serves the `quiz.*` checks.
"""

import re
from fractions import Fraction
from string import ascii_uppercase
from typing import Any, NamedTuple

from evalgate.checks.base import as_text
from evalgate.checks.claims import WrongShapeError, describe_json_type
from evalgate.checks.containing.search import SearchedText, may_hold_number
from evalgate.checks.phrases.presence import Presence
from evalgate.model.plain_text import to_plain_text

# The letter before an option's text: "A) ", "b. ", "(C) " or "D、".
_LEADING_LETTER = re.compile(r"\(?([A-Za-z])(?:[).:]\s+|、\s*)")
_FRACTION = re.compile(r"(?P<value>-?\d{1,20}(?:\.\d{1,20})?)(?: ?[/⁄] ?(?P<divisor>[1-9]\d{0,20}))?(?P<percent> ?%)?")
_ARTICLE = re.compile(r"^(?:the|an?) (?=\w)", re.IGNORECASE)


class Option(NamedTuple):
    """One of a question's options."""

    label: str
    """The option's key in a mapping, or else the letter of its position."""
    text: str


def parse_options(value: Any, where: str) -> list[Option]:
    """Return the options in a list, or in a mapping from label to text. Raises WrongShapeError for anything else."""
    if not isinstance(value, dict | list):
        raise WrongShapeError(f"`{where}` is {describe_json_type(value)}, not a list of options")
    values = list(value.values()) if isinstance(value, dict) else value
    if any(isinstance(item, dict | list) for item in values):
        raise WrongShapeError(f"`{where}` is not only texts. Give the path of the texts, as in `options[].text`")
    if len(values) > len(ascii_uppercase):
        raise WrongShapeError(f"`{where}` has more than {len(ascii_uppercase)} options")
    labels = list(value) if isinstance(value, dict) else list(ascii_uppercase[: len(values)])
    texts = ["" if item is None else as_text(item).strip() for item in values]
    # A letter counts as a label only if every option has its own, since "E. coli" is a name.
    without_letters = [_remove_letter(text, label) for label, text in zip(labels, texts, strict=True)]
    if all(bare != text for bare, text in zip(without_letters, texts, strict=True)):
        texts = without_letters
    return list(map(Option, labels, texts))


def _remove_letter(text: str, label: str) -> str:
    match = _LEADING_LETTER.match(text)
    return text[match.end() :] if match and match[1].upper() == label.upper() else text


def find_keyed_options(key: Any, options: list[Option], first_index: int | None) -> list[Option]:
    """Return the options that one key names: by position if `first_index` is given, or else by text or by label."""
    written = as_text(key).strip()
    if first_index is not None:
        return [option for index, option in enumerate(options, first_index) if str(index) == written]
    exact = [option for option in options if option.text in (written, _remove_letter(written, option.label))]
    by_text = [option for option in options if to_bare_text(option.text).casefold() == to_bare_text(written).casefold()]
    by_label = [option for option in options if option.label.casefold() == written.strip("().").casefold()]
    # Options with the same text are one answer given twice, which is for `quiz.distinct` to report.
    return exact[:1] or by_text[:1] or by_label


def to_bare_text(text: str) -> str:
    """Return an option without a leading article, a full stop or extra spaces. Symbols stay, as in "2*3"."""
    plain = " ".join(to_plain_text(text, keep_markup=True).split())
    return _ARTICLE.sub("", plain).rstrip(".。") or plain


def compare_options(first: str, second: str) -> Presence:
    """Return whether two options say the same, in spelling or as values: "1 day" and "24 hours" do.

    Capitals after the first letter can carry meaning, as in "CO" and "Co", so such a pair is UNSURE. So is one value in
    two notations, as in "0.5" and "2/4", since the notation may be what the question asks for.
    """
    first, second = to_bare_text(first), to_bare_text(second)
    if first.casefold() == second.casefold():
        return Presence.PRESENT if first[1:] == second[1:] else Presence.UNSURE
    if not may_hold_number(first) or not may_hold_number(second):
        return Presence.ABSENT
    first_in_second = SearchedText(second, ignore_case=True).find(first)
    second_in_first = SearchedText(first, ignore_case=True).find(second)
    is_same_value = first_in_second is Presence.PRESENT and second_in_first is Presence.PRESENT
    if is_same_value:
        return Presence.PRESENT
    value = _parse_fraction(first)
    return Presence.UNSURE if value is not None and value == _parse_fraction(second) else Presence.ABSENT


def _parse_fraction(text: str) -> Fraction | None:
    """Return the value of an option that is only a decimal, a fraction or a percentage, or else None."""
    number = _FRACTION.fullmatch(text)
    if not number:
        return None
    return Fraction(number["value"]) / int(number["divisor"] or 1) / (100 if number["percent"] else 1)
