"""Compiles the JSON Schemas that users write, and says what is wrong with one.

The JSON Schema library is slow to load, so it is imported only where it is used.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from evalgate.checks.base import excerpt
from evalgate.model import canonical
from evalgate.model.errors import find_closest_word
from evalgate.model.record import ValidationProblem

if TYPE_CHECKING:
    from jsonschema_rs import ValidationError, Validator

_LATEST_DRAFT = "https://json-schema.org/draft/2020-12/schema"
_DRAFTS = (
    _LATEST_DRAFT,
    "https://json-schema.org/draft/2019-09/schema",
    "http://json-schema.org/draft-07/schema",
    "http://json-schema.org/draft-06/schema",
    "http://json-schema.org/draft-04/schema",
)
"""The address of each draft's meta-schema, which describes a valid schema. The library holds a copy of each."""
_KEYWORDS_WITH_NAMED_SCHEMAS = {"$defs", "definitions", "dependentSchemas", "patternProperties", "properties"}
_KEYWORDS_WITH_SCHEMAS = {
    *("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "contentSchema"),
    *("items", "prefixItems", "contains", "unevaluatedItems"),
    *("additionalProperties", "propertyNames", "unevaluatedProperties"),
}
"""The keywords whose value is a schema, or a list of schemas."""


def compile_schema(schema: Any) -> "Validator":
    """Return a fast validator for a schema, without any network access. Raises a ValueError if there can be none."""
    return _compile_text(canonical.to_text(schema))


def find_schema_problems(schema: Any) -> list[ValidationProblem]:
    """Return the reasons why a schema cannot be used, each at its own key, or nothing if it can."""
    try:
        compile_schema(schema)
    except ValueError as error:
        # A schema can be valid and still not compile, as with a `$ref` to another file.
        cause = excerpt(str(error).partition("\n")[0], 200)
        return _list_invalid_keys(schema) or [((), f"cannot be used: {cause}. Make it stand alone.")]
    return []


def find_misspelt_keywords(schema: Any) -> Iterator[str]:
    """Yield a warning for each key of a schema that looks like a misspelt keyword."""
    keywords = _list_keywords()
    subschemas = [schema]
    for subschema in subschemas:  # The list grows as subschemas are found.
        if not isinstance(subschema, dict):
            continue
        for key, value in sorted(subschema.items()):
            if key in _KEYWORDS_WITH_NAMED_SCHEMAS and isinstance(value, dict):
                subschemas += value.values()
            elif key in _KEYWORDS_WITH_SCHEMAS:
                subschemas += value if isinstance(value, list) else [value]
            elif key not in keywords:
                intended = find_closest_word(key, keywords)
                if intended:
                    yield f"JSON Schema ignores the keyword `{key}`. Did you mean `{intended}`?"


@cache
def _list_keywords() -> list[str]:
    """Return the keywords of all the drafts, sorted."""
    import jsonschema_rs

    keywords = set()
    for draft in _DRAFTS:
        bundled: dict[str, Any] = jsonschema_rs.bundle({"$schema": draft, "$ref": draft})
        for meta_schema in (bundled.get("$defs") or bundled["definitions"]).values():
            keywords.update(meta_schema.get("properties", ()))
    return sorted(keywords)


@lru_cache(maxsize=256)
def _compile_text(schema_json: str) -> "Validator":
    import jsonschema_rs

    if not schema_json.startswith(("{", "true", "false")):
        raise ValueError("it is not a mapping")
    return jsonschema_rs.validator_for(schema_json, offline=True)


def _list_invalid_keys(schema: Any) -> list[ValidationProblem]:
    """Return every error in a schema. Compiling it reports only the first."""
    names_its_draft = isinstance(schema, dict) and isinstance(schema.get("$schema"), str)
    draft = _find_draft(schema["$schema"]) if names_its_draft else _LATEST_DRAFT
    if not draft:
        return [(("$schema",), f"is not draft 4, 6, 7, 2019-09 or 2020-12. Remove the key, or write {_LATEST_DRAFT}.")]
    errors = compile_schema({"$schema": draft, "$ref": draft}).iter_errors(schema)
    problems = [(tuple(error.instance_path), f"not JSON Schema: {_describe_error(error)}.") for error in errors]
    return list(dict.fromkeys(problems))  # Each part of a meta-schema repeats some errors.


def _find_draft(address: str) -> str | None:
    """Return the draft that the value of `$schema` names, with either `http` or `https`, or None if it names none."""
    location = address.removesuffix("#").partition("://")[2]
    if location == "json-schema.org/schema":
        return _LATEST_DRAFT
    return next((draft for draft in _DRAFTS if draft.endswith(f"://{location}")), None)


def _describe_error(error: "ValidationError") -> str:
    """Return an error's message. Where a keyword may have several forms, it is that for the first, the usual one."""
    errors_by_form = getattr(error.kind, "context", None)
    return excerpt(errors_by_form[0][0].message if errors_by_form else error.message, 200)
