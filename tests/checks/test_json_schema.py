"""What is said of a schema that has errors or misspelt keywords. `jsonschema` is the oracle."""

import pytest
from jsonschema.validators import validator_for
from referencing.jsonschema import DRAFT202012

from evalgate.checks.json_schema import find_misspelt_keywords, find_schema_problems

BROKEN = {"type": "objekt", "required": "a", "properties": {"x": {"minimum": "1"}}}
MISSPELT = {"requierd": ["a"]}


@pytest.mark.lowest
@pytest.mark.parametrize(
    "draft",
    [
        {},
        {"$schema": "https://json-schema.org/draft/2019-09/schema"},
        {"$schema": "http://json-schema.org/draft-07/schema#"},
        {"$schema": "http://json-schema.org/draft-04/schema#", "exclusiveMinimum": 1},
    ],
)
def test_every_error_of_a_schema_is_named_by_the_rules_of_its_draft(draft):
    schema = BROKEN | draft
    oracle = validator_for(schema)
    expected = {tuple(error.absolute_path) for error in oracle(oracle.META_SCHEMA).iter_errors(schema)}
    assert {path for path, _ in find_schema_problems(schema)} == expected


@pytest.mark.lowest
@pytest.mark.parametrize(
    ("schema", "words"),
    [
        ({"type": "objekt"}, '"objekt" is not one of "array"'),
        ({"$schema": "http://json-schema.org/draft-03/schema#", "required": True}, "is not draft 4, 6, 7"),
        ({"$schema": "draft7", "type": "object"}, "is not draft 4, 6, 7"),
        ({"$schema": "https://json-schema.org/draft-07/schema#", "required": True}, "not JSON Schema"),
        ({"$schema": "http://json-schema.org/schema#", "required": True}, "not JSON Schema"),
        ({"$schema": "https://json-schema.org/draft-07/schema#", "$ref": "other.json"}, "Make it stand alone"),
    ],
)
def test_an_error_says_what_the_author_can_change(schema, words):
    [(_, message)] = find_schema_problems(schema)
    assert words in message


def test_an_error_is_reported_once():
    assert len(find_schema_problems({"items": "string"})) == 1


@pytest.mark.lowest
def test_a_misspelt_keyword_is_found_wherever_a_schema_can_stand():
    single = "not if then else items contains unevaluatedItems additionalProperties propertyNames unevaluatedProperties"
    schema = dict.fromkeys([*single.split(), "contentSchema", "const", "default"], MISSPELT)
    schema |= {key: [MISSPELT, True] for key in ("allOf", "anyOf", "oneOf", "prefixItems", "enum", "examples")}
    for key in ("$defs", "definitions", "dependentSchemas", "patternProperties", "properties"):
        schema[key] = {"requierd": MISSPELT}

    places = [subschema for subschema in DRAFT202012.subresources_of(schema) if subschema == MISSPELT]
    warning = "JSON Schema ignores the keyword `requierd`. Did you mean `required`?"
    assert list(find_misspelt_keywords(schema)) == [warning] * len(places)
    assert len(places) == 20
