"""Compiles the JSON Schemas that users write, and says what is wrong with one.

The JSON Schema libraries are slow to load, so each is imported only where it is used.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from evalgate.checks.base import excerpt
from evalgate.model import canonical
from evalgate.model.errors import find_closest_word
from evalgate.model.record import ValidationProblem

if TYPE_CHECKING:
    from jsonschema_rs import Validator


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
    from jsonschema_specifications import REGISTRY
    from referencing.jsonschema import DRAFT202012

    keywords = {keyword for uri in REGISTRY for keyword in REGISTRY.contents(uri).get("properties", ())}
    subschemas = [schema]
    for subschema in subschemas:  # The list grows as subschemas are found.
        if not isinstance(subschema, dict):
            continue
        subschemas += DRAFT202012.subresources_of(subschema)
        for key in sorted(subschema.keys() - keywords):
            intended = find_closest_word(key, sorted(keywords))
            if intended:
                yield f"JSON Schema ignores the keyword `{key}`. Did you mean `{intended}`?"


@lru_cache(maxsize=256)
def _compile_text(schema_json: str) -> "Validator":
    import jsonschema_rs

    if not schema_json.startswith(("{", "true", "false")):
        raise ValueError("it is not a mapping")
    return jsonschema_rs.validator_for(schema_json, offline=True)


def _list_invalid_keys(schema: Any) -> list[ValidationProblem]:
    """Return every error in a schema. The fast validator reports only the first."""
    from jsonschema import Draft202012Validator
    from jsonschema.validators import validator_for

    names_its_draft = isinstance(schema, dict) and isinstance(schema.get("$schema"), str)
    draft = validator_for(schema, Draft202012Validator) if names_its_draft else Draft202012Validator
    errors = draft(draft.META_SCHEMA).iter_errors(schema)
    return [(tuple(error.absolute_path), f"not JSON Schema: {excerpt(error.message, 200)}.") for error in errors]
