"""Generates the JSON Schemas with which an editor completes and checks a workspace's YAML files.

`evalgate schemas` and `evalgate init` write them to `.schemas/`. They come from the pydantic models of the files, and
from the options of every installed check. A rule is one entry under `checks:`, which names a check and its options.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema
from pydantic_core import core_schema

from evalgate.checks.base import Check
from evalgate.checks.catalog import list_usable_checks
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.record import Record
from evalgate.model.ruleset import Ruleset
from evalgate.model.source import SourceFiles
from evalgate.model.system import CommandFile, EndpointFile, FunctionFile, ModelFile
from evalgate.model.values import ensure_list
from evalgate.shared.views import FilesView
from evalgate.store.formats.entry import display_path
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file

_SCHEMA_FOLDER = ".schemas"


class _SchemaGenerator(GenerateJsonSchema):
    """Extends pydantic's schema generator to evalgate's own validators and field docstrings."""

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> dict[str, Any]:
        """Allow a single item in place of a list, in a field whose validator wraps it in one."""
        if schema.get("json_schema_input_schema", {}).get("type") == "union":
            # Pydantic 2.11 leaves out the definition of a record that only the union refers to.
            self.generate_inner(schema["schema"])
        generated = super().function_before_schema(schema)
        if schema["function"]["function"] is ensure_list:
            return {"anyOf": [generated, generated["items"]]}
        return generated

    def function_plain_schema(self, schema: core_schema.PlainValidatorFunctionSchema) -> dict[str, Any]:
        """Return a placeholder for a rule, the only kind of field with a plain validator.

        Pydantic rejects a `$ref` to a definition that it did not make, so `_encode_schema` puts that in afterwards.
        """
        return {"$dynamicRef": "rule"}

    def model_schema(self, schema: core_schema.ModelSchema) -> dict[str, Any]:
        """Return a model's schema, with each field's docstring as its description."""
        generated = super().model_schema(schema)
        for key, description in schema["cls"].describe_keys().items():
            if description:
                generated["properties"][key]["description"] = description
        return generated

    def encode_default(self, dft: Any) -> Any:
        """Return a field's default as JSON data. Before 2.14, pydantic cannot encode a record of an unbuilt class."""
        if isinstance(dft, Record):
            type(dft).model_rebuild()
        return super().encode_default(dft)

    def field_title_should_be_set(self, schema: object) -> bool:
        """Leave out the titles of fields, which would only repeat their keys."""
        return False


def write_schemas(*, workspace: Path | str = ".") -> FilesView:
    """Write the schemas into the workspace, replacing the old ones, as is needed after an upgrade or a new plugin."""
    root = Workspace.find(workspace).root
    files = build_schema_files()
    for name, content in files.items():
        write_file(root / name, [content])
    return FilesView(display_path(root), list(files))


def build_schema_files() -> dict[str, bytes]:
    """Return the content of each schema file, by its path in a workspace."""
    return dict(_build_files_with_checks(**list_usable_checks()))


@cache
def _build_files_with_checks(**checks: type[Check]) -> dict[str, bytes]:
    """Return the schema files that allow these checks. Nothing else in them can change while the program runs."""
    schemas = {
        "cases": _build_list_schema(Case, "cases", checks=checks),
        "sources": _build_list_schema(SourceFiles, "sources", checks={}),
        "ruleset": _build_schema(Ruleset, checks=checks),
        "output": _build_schema(Output, checks={}),
        "system": _build_schema(EndpointFile, ModelFile, FunctionFile, CommandFile, checks={}),
    }
    return {f"{_SCHEMA_FOLDER}/{name}.json": _encode_schema(schema) for name, schema in schemas.items()}


def _encode_schema(schema: dict[str, Any]) -> bytes:
    """Return a schema as JSON, with each placeholder for a rule turned into a reference to its definition."""
    text = json.dumps(schema, ensure_ascii=False, indent=1)
    return text.replace('"$dynamicRef": "rule"', '"$ref": "#/$defs/Rule"').encode() + b"\n"


def _build_schema(*record_types: type[Record], checks: dict[str, type[Check]]) -> dict[str, Any]:
    """Return the schema of a file that holds one record of any of these types, whose rules may name these checks."""
    models = [*record_types, *checks.values()]
    references, schema = models_json_schema(
        [(model, "validation") for model in models], schema_generator=_SchemaGenerator
    )
    if checks:
        options = {name: references[check, "validation"] for name, check in checks.items()}
        name_alone = {"enum": list(checks)}
        name_with_options = {"type": "object", "properties": options, "additionalProperties": False, "maxProperties": 1}
        schema["$defs"]["Rule"] = {"anyOf": [name_alone, name_with_options]}
    alternatives = [references[record_type, "validation"] for record_type in record_types]
    root = alternatives[0] if len(alternatives) == 1 else {"anyOf": alternatives}
    return {"$schema": _SchemaGenerator.schema_dialect, **root, **schema}


def _build_list_schema(record_type: type[Record], key: str, checks: dict[str, type[Check]]) -> dict[str, Any]:
    """Return the schema of a file that has a list of records under `key`, and may have `defaults` for them.

    Any key of a record but `id` may come from the defaults, so only `id` is required, or `files` in its place.
    """
    schema = _build_schema(record_type, checks=checks)
    record_reference = {"$ref": schema.pop("$ref")}
    record_schema = schema["$defs"][record_type.__name__]
    record_schema["required"] = []
    defaults_schema = dict(record_schema)
    if record_type is SourceFiles:
        record_schema["anyOf"] = [{"required": ["id"]}, {"required": ["files"]}]
    else:
        record_schema["required"] = ["id"]
    properties = {"defaults": defaults_schema, key: {"type": "array", "items": record_reference}}
    return {"type": "object", "properties": properties, "required": [key], "additionalProperties": False} | schema
