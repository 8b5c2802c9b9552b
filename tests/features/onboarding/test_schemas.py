"""The schemas for editors, with `jsonschema` as the oracle."""

import json
import re

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from evalgate.features.onboarding.schemas import build_schema_files
from harness import criterion
from tables import table

KINDS = {"cases": "cases", "sources": "sources", "rulesets": "ruleset"}


@pytest.fixture(scope="module")
def schemas():
    return {name.split("/")[1].removesuffix(".json"): json.loads(text) for name, text in build_schema_files().items()}


def faults(schema, value):
    """An editor reads a date as text."""
    return [e.message for e in Draft202012Validator(schema).iter_errors(json.loads(json.dumps(value, default=str)))]


@pytest.mark.parametrize("options", [[], ["--example", "support"]], ids=["starter", "example"])
def test_what_init_writes_fits_the_schemas_beside_it(project, options):
    project.cli("init", *options)
    for folder, kind in KINDS.items():
        schema = json.loads((project.root / f".schemas/{kind}.json").read_bytes())
        paths = list((project.root / folder).rglob("*.yaml"))
        values = map(YAML(typ="safe", pure=True).load, paths)
        assert paths and [fault for value in values for fault in faults(schema, value)] == []


def rules(check):
    return {"criteria": {"c": criterion("major", check)}}


@table(
    "kind, valid, right, wrong",
    {
        "a case's key": ("cases", {"cases": [{"id": "a", "input": "", "tenant": "t"}]}, "tenant", "tennant"),
        "a default": ("cases", {"defaults": {"risk": "high"}, "cases": []}, "high", "hgih"),
        "an expectation": ("cases", {"cases": [{"id": 7, "expect": {"cites": "A"}}]}, "cites", "cite"),
        "a case's check": ("cases", {"cases": [{"id": "a", "checks": ["output.json"]}]}, "json", "jsn"),
        "a status": ("sources", {"sources": [{"id": "A", "text": "", "status": "draft"}]}, "draft", "daft"),
        "a severity": ("ruleset", rules("output.json"), "major", "mayor"),
        "a check": ("ruleset", rules({"text.length": {"max": 5}}), "length", "lenght"),
        "an option": ("ruleset", rules({"text.contains": {"all": "x"}}), "all", "al"),
        "a limit": ("ruleset", {"gate": {"max_major_wrong": "baseline"}}, "wrong", "rong"),
        "an endpoint's key": (
            "system",
            {"url": "${URL}", "body": {"q": "{{input}}"}, "output": "a"},
            "output",
            "ouput",
        ),
        "a model's key": ("system", {"model": "m", "base_url": "${URL}", "params": {"seed": 1}}, "params", "parms"),
        "an output's key": ("output", {"case": "a", "output": {}, "retrieved": ["A"]}, "retrieved", "retreived"),
    },
)
def test_a_misspelling_is_rejected(schemas, kind, valid, right, wrong):
    assert faults(schemas[kind], valid) == []
    assert faults(schemas[kind], json.loads(json.dumps(valid).replace(right, wrong)))


def test_each_is_json_schema(schemas):
    assert {"cases", "sources", "ruleset", "output"} <= schemas.keys()
    for schema in schemas.values():
        Draft202012Validator.check_schema(schema)


def test_the_command_replaces_stale_schemas(project):
    project.define("a")
    path = project.write(".schemas/cases.json", "{}")
    project.cli("schemas")
    assert path.read_bytes() == build_schema_files()[".schemas/cases.json"]


@pytest.mark.lowest
def test_a_fresh_process_writes_schemas_that_define_all_they_refer_to(project):
    """Only in a fresh process are the record classes still unbuilt."""
    with project.spawn("demo", project.root) as process:
        out, err = process.communicate()
    assert out.startswith("BLOCKED"), err
    texts = [path.read_text() for path in project.root.glob(".schemas/*.json")]
    assert texts
    for text in texts:
        assert set(re.findall(r'"#/\$defs/([^"]+)"', text)) <= json.loads(text)["$defs"].keys()
