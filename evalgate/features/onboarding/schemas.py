"""JSON Schemas for editors, generated from the records and the checks."""

import json
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema
from pydantic_core import core_schema

from evalgate.checks.catalog import catalog
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.record import Record
from evalgate.model.ruleset import Ruleset
from evalgate.model.source import Source
from evalgate.model.system import EndpointFile, ModelFile
from evalgate.model.values import listed
from evalgate.shared.views import FilesView
from evalgate.store.formats.entry import shown
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file

FOLDER = ".schemas"


class _Generator(GenerateJsonSchema):
    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> dict[str, Any]:
        generated = super().function_before_schema(schema)
        return {"anyOf": [generated, generated["items"]]} if schema["function"]["function"] is listed else generated

    def function_plain_schema(self, schema: core_schema.PlainValidatorFunctionSchema) -> dict[str, Any]:
        """The only plain validator is that of a rule."""
        return {"$dynamicRef": "rule"}

    def model_schema(self, schema: core_schema.ModelSchema) -> dict[str, Any]:
        generated = super().model_schema(schema)
        for key, text in schema["cls"].descriptions().items():
            if text:
                generated["properties"][key]["description"] = text
        return generated

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def write_schemas(*, workspace: Path | str = ".") -> FilesView:
    """Replaces the generated files, as after an upgrade or a new plugin."""
    root, files = Workspace.find(workspace).root, schema_files()
    for name, content in files.items():
        write_file(root / name, [content])
    return FilesView(shown(root), list(files))


def schema_files() -> dict[str, bytes]:
    schemas = {
        "cases": _list_of(Case, "cases"),
        "sources": _list_of(Source, "sources"),
        "ruleset": _schema(Ruleset),
        "output": _schema(Output),
        "system": _schema(EndpointFile, ModelFile),
    }
    return {
        f"{FOLDER}/{name}.json": json.dumps(schema, ensure_ascii=False, indent=1)
        .replace('"$dynamicRef": "rule"', '"$ref": "#/$defs/Rule"')
        .encode()
        + b"\n"
        for name, schema in schemas.items()
    }


def _schema(*kinds: type[Record]) -> dict[str, Any]:
    """Of a file that is any one of these."""
    checks = catalog() if {Case, Ruleset} & set(kinds) else {}
    models = [*kinds, *checks.values()]
    refs, schema = models_json_schema([(item, "validation") for item in models], schema_generator=_Generator)
    if checks:
        options = {name: refs[check, "validation"] for name, check in checks.items()}
        mapping = {"type": "object", "properties": options, "additionalProperties": False, "maxProperties": 1}
        schema["$defs"]["Rule"] = {"anyOf": [{"enum": list(checks)}, mapping]}
    roots = [refs[kind, "validation"] for kind in kinds]
    return {"$schema": _Generator.schema_dialect, **(roots[0] if len(roots) == 1 else {"anyOf": roots}), **schema}


def _list_of(model: type[Record], key: str) -> dict[str, Any]:
    """Any key but `id` may come from the defaults, so only that one is required."""
    schema = _schema(model)
    record = schema["$defs"][model.__name__]
    record["required"] = ["id"]
    properties = {"defaults": record | {"required": []}, key: {"type": "array", "items": {"$ref": schema.pop("$ref")}}}
    return {"type": "object", "properties": properties, "required": [key], "additionalProperties": False} | schema
