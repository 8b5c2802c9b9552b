"""promptfoo's assertions as checks. Each keeps its meaning, or becomes a check that cannot pass."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from evalgate.checks import catalog
from evalgate.checks.base import excerpt
from evalgate.features.importing.batch import Node, Rules, Untranslatable, unknown
from evalgate.features.importing.promptfoo import javascript
from evalgate.model import canonical
from evalgate.model.errors import InputError
from evalgate.model.json_parser import parse_lenient_json
from evalgate.model.record import problems
from evalgate.model.redaction import MARK, Redactor
from evalgate.store.formats.peer_files import Neighbours, read_document
from evalgate.store.formats.text_file import read_text

FILE = "file://"
RUNS_CODE = "it runs code"
_CODE = ("javascript", "python", "ruby", "webhook")
_MODEL = re.compile(r"rubric|^similar|^model-graded|^context-|relevance$|^(g-eval|factuality|moderation|classifier)$")
_CONTAINS = re.compile(r"(i?)contains(?:-(any|all))?")
_VARIABLE = re.compile(r"\{\{\s*([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*)\s*\}\}")
_TEMPLATE = re.compile(r"\{[{%#]")
_FIELD = re.compile(r'[\s,]*(?:"((?:\\["\\]|""|[^"])*+)"\s*(?=,|\Z)|([^\s,"][^,]*))')
_DRAFT = "http://json-schema.org/draft-07/schema#"


def label(assertion: Mapping[str, Any]) -> str:
    """Names an assertion alike in a test and in a recorded outcome."""
    kind, value = assertion.get("type") or "no type", assertion.get("value")
    threshold = f"({assertion['threshold']})" if assertion.get("threshold") is not None else ""
    text = "" if value is None else javascript.stringify(value)
    short = excerpt(text, 60)
    return f"{kind}{threshold}" + f": {short}" * bool(short)


def split_list(text: str) -> list[str]:
    """Values between commas, which double quotes protect."""
    values, place = [], 0
    while found := _FIELD.match(text, place):
        quoted, bare = found.groups()
        values.append(bare.strip() if bare else re.sub(r'\\(["\\])|"(")', r"\1\2", quoted))
        place = found.end()
    if text[place:].replace(",", "").strip():
        raise Untranslatable("its list has a stray double quote")
    return values


@dataclass(frozen=True)
class Translator:
    """For the assertions of one test."""

    variables: Mapping[str, Any]
    files: Neighbours
    redactor: Redactor
    obstacle: str | None = None
    """Why none of them can be imported."""

    def group(self, assertions: Node, threshold: Node) -> Rules:
        """Without a threshold all must pass. An assertion of weight 0 cannot fail, and is left out."""
        weighed = [(node, _number(node["weight"], 1)) for node in assertions]
        if threshold.value is None:
            return [
                rule
                for node, weight in weighed
                for rule in (self._set(node) if _is_set(node) else self._one(node) if weight else [])
            ]
        parts = [{"checks": self._part(node), "weight": weight} for node, weight in weighed if weight]
        least = _number(threshold, 0)
        if not parts:
            return unknown(f"threshold({least})", "no assertion counts towards it") if weighed else []
        return [{"imported.score": {"threshold": least, "parts": parts}}]

    def _set(self, node: Node) -> Rules:
        if not node["assert"].value:
            return unknown("assert-set", "it is empty")
        return self.group(node["assert"], node["threshold"])

    def _part(self, node: Node) -> Rules:
        """A set gives its mean to the one around it, whatever its own threshold."""
        if not _is_set(node):
            return self._one(node)
        return self.group(node["assert"], Node(node.entry, 1)) or unknown("assert-set", "it is empty")

    def _one(self, node: Node) -> Rules:
        assertion = node.plain()
        try:
            rules = self._translate(assertion)
            for rule in rules:
                catalog.vet(*next(iter(rule.items())))
            return rules
        except Untranslatable as reason:
            cause = str(reason)
        except ValidationError as error:
            cause = f"its value cannot be used ({problems(error)[0][1].partition('. ')[0].rstrip('.')})"
        except InputError as error:
            cause = error.faults[0].message.partition(". ")[0]
        return unknown(label(self.redactor.value(assertion)), cause)

    def _translate(self, assertion: dict[str, Any]) -> Rules:
        written = str(assertion.get("type"))
        kind = written.removeprefix("not-")
        if kind in _CODE or _MODEL.search(kind):
            raise Untranslatable(RUNS_CODE if kind in _CODE else "it needs a model")
        if kind not in ("equals", "starts-with", "regex", "is-json") and not _CONTAINS.fullmatch(kind):
            raise Untranslatable("evalgate has no check like it")
        if self.obstacle or assertion.get("transform"):
            raise Untranslatable(self.obstacle or "its `transform` is code")
        if assertion.get("normalizeUnicode") not in (None, False, True, "NFC"):
            raise Untranslatable("evalgate compares text in NFC only")
        value = self._value(assertion.get("value"))
        if self.redactor.value(value) != value or re.search(rf"{MARK}|\[REDACTED\]", canonical.text(value)):
            raise Untranslatable("its value holds a secret")
        rules = _rules(kind, value)
        return rules if kind == written else _negated(rules)

    def _value(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._value(item) if isinstance(item, str) else item for item in value]
        if not isinstance(value, str):
            return value
        if value.startswith("package:"):
            raise Untranslatable(RUNS_CODE)
        if not value.startswith(FILE):
            if _TEMPLATE.search(_VARIABLE.sub("", value)):
                raise Untranslatable("its template does more than name a variable")
            return _VARIABLE.sub(self._variable, value)
        if not value.endswith((".json", ".yaml", ".yml", ".txt")) or "*" in value:
            raise Untranslatable("its file is code, or is not JSON, YAML or .txt")
        [path] = self.files.find(value.removeprefix(FILE))
        return read_text(path).strip() if value.endswith(".txt") else Node.of(read_document(path)).plain()

    def _variable(self, found: re.Match[str]) -> str:
        value: Any = self.variables
        for key in found[1].split("."):
            if not isinstance(value, Mapping) or key not in value:
                raise Untranslatable(f"the test has no variable `{found[1]}`")
            value = value[key]
        if _TEMPLATE.search(text := javascript.string(value)) or text.startswith((FILE, "package:")):
            raise Untranslatable(f"the variable `{found[1]}` is a template or code")
        return text


def _rules(kind: str, value: Any) -> Rules:
    if kind == "is-json":
        return [{"output.json": {}}] + ([{"output.schema": {"schema": _schema(value)}}] if value else [])
    if kind == "equals":
        expected = value if isinstance(value, dict | list) else javascript.string(value)
        return [{"text.equals": {"value": expected, "trim": False, "raw": True}}]
    if not (contains := _CONTAINS.fullmatch(kind)):
        if not isinstance(value, str) or not value:
            raise Untranslatable("its value is not text")
        pattern = javascript.regex(value) if kind == "regex" else "^" + re.escape(value).replace("\\ ", " ")
        return [{"text.regex": {"match": [pattern], "raw": True}}]
    values = (split_list(value) if isinstance(value, str) else value) if contains[2] else [value]
    if not isinstance(values, list):
        raise Untranslatable("its value is not a list")
    options = {contains[2] or "all": list(map(javascript.string, values)), "raw": True}
    return [{"text.contains": options | ({"ignore_case": True} if contains[1] else {})}]


def _negated(rules: Rules) -> Rules:
    """In the check's own options where it has them, since its findings then say more."""
    [(name, options)] = rules[0].items()
    if name == "text.regex":
        return [{name: {"forbid": options["match"], "raw": True}}]
    if name == "text.contains" and len(options.get("all", [None])) == 1:
        return [{name: {"none" if key in ("all", "any") else key: value for key, value in options.items()}}]
    return [{"imported.not": {"checks": rules}}]


def _schema(value: Any) -> Any:
    """promptfoo reads a schema as draft 7, which also holds a value to its `format`."""
    if isinstance(value, str):
        try:
            value = parse_lenient_json(value)
        except ValueError:
            raise Untranslatable("its schema is text that is not JSON") from None
    if not isinstance(value, dict):
        raise Untranslatable("its schema is not a mapping")
    return {"$schema": _DRAFT} | value


def _is_set(node: Node) -> bool:
    return bool(node["type"].value == "assert-set")


def _number(node: Node, default: float) -> float:
    if (value := node.plain()) is None:
        return default
    if isinstance(value, bool) or not isinstance(value, int | float) or value < 0:
        raise node.refuse("must be a number, 0 or more. Mend it.")
    return value
