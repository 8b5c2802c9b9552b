"""Defines the traits of a document, such as its product and size, and the ruleset's rules for matching on them.

`outcomes.match` pairs each document that was written with the system's help with a comparable one that was not.
"""

import re
import unicodedata
from fractions import Fraction
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from evalgate.model.values import Name, ensure_list

SAME = "same"
"""The rule for a trait that must be equal in the two documents of a pair."""
ANY = "any"
"""The rule for a trait that plays no part in the pairing, and whose balance is shown all the same."""

_NUMBER = re.compile(r"[-+]?\d{1,18}(?:\.\d{1,18})?")


def to_trait_key(name: str) -> str:
    """Return a trait's name as a sheet's column would give it: `Deal size` is `deal_size`."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).casefold()).strip("_")


def parse_number(value: str) -> Fraction | None:
    """Return the number that a text is, or None if it is none."""
    return Fraction(value) if _NUMBER.fullmatch(value) else None


def to_comparable_value(value: str) -> str:
    """Return a trait's value without regard to letter case, spaces and a number's trailing zeros."""
    value = " ".join(unicodedata.normalize("NFKC", value).casefold().split())
    return value.rstrip("0").removesuffix(".") if "." in value and _NUMBER.fullmatch(value) else value


def _with_trait_keys(mapping: dict[str, str]) -> dict[str, str]:
    keyed = {to_trait_key(name): value for name, value in mapping.items()}
    if len(keyed) < len(mapping):
        raise ValueError("names a trait twice, in two spellings. Keep one.")
    return keyed


def _without_blanks(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {name: item for name, item in value.items() if item is not None and str(item).strip()}


def _expand_names(value: Any) -> Any:
    """Return a list of names as a mapping in which each must be the same. So does a name with no rule."""
    if isinstance(value, dict):
        return {name: SAME if rule is None else rule for name, rule in value.items()}
    names = ensure_list(value)
    return dict.fromkeys(names, SAME) if all(isinstance(name, str) for name in names) else value


def _validate_rule(rule: str) -> str:
    rule = rule.casefold().replace(" ", "")
    tolerance = parse_number(rule.removesuffix("%"))
    if rule not in (SAME, ANY) and (tolerance is None or tolerance < 0):
        raise ValueError(
            f"`{rule}` is not a rule for matching. Write same, any, or how far two numbers may differ, as in 3 or 20%."
        )
    return rule


Traits = Annotated[dict[Name, Name], BeforeValidator(_without_blanks), AfterValidator(_with_trait_keys)]
"""A document's value for each trait."""
_Rules = dict[Name, Annotated[Name, AfterValidator(_validate_rule)]]
MatchRules = Annotated[
    _Rules,
    Field(min_length=1),
    BeforeValidator(_expand_names, json_schema_input_type=_Rules | list[str] | str),
    AfterValidator(_with_trait_keys),
]
"""For each trait: `same`, `any`, or how far two numbers may differ, as in `3` or `20%`."""
