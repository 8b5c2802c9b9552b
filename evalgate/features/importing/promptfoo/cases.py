"""A promptfoo test as a case, alike from a config and from results."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from evalgate.features.importing.batch import Batch, Node, Rules
from evalgate.features.importing.promptfoo.assertions import Translator
from evalgate.model import canonical
from evalgate.store.formats.peer_files import Neighbours

_CREDENTIAL = re.compile(r"api[-_]?key$|(auth|access|api|bearer)[-_]?token$|^authorization$", re.IGNORECASE)


@dataclass(frozen=True)
class Test:
    """With the defaults merged in, and one value for each variable."""

    node: Node
    variables: dict[str, Any]
    obstacle: str | None = None
    """Why none of its assertions can be imported."""
    besides: Rules = field(default_factory=list)
    """What else could not be imported."""


def add_cases(batch: Batch, tests: Iterable[Test], files: Neighbours) -> list[str]:
    """Returns the id of each. An id depends on the test's variables, and on its place only among twins."""
    ids, unweighted = [], 0
    twins: dict[str, int] = {}
    for test in tests:
        node = test.node
        variables = {key: v.removesuffix("\n") if isinstance(v, str) else v for key, v in test.variables.items()}
        metadata = node["metadata"].read(dict) and node["metadata"].plain()
        description = node["description"].plain()
        case = base = _id(*batch.redactor.value([variables, metadata, description]))
        while case in batch.cases:
            twins[base] = twins.get(base, 1) + 1
            case = f"{base}-{twins[base]}"
        obstacle = "the test's `assertScoringFunction` is code" if node["assertScoringFunction"].value else None
        translator = Translator(variables, files, batch.redactor, test.obstacle or obstacle)
        checks = translator.group(node["assert"], node["threshold"]) + test.besides
        values = list(variables.values())
        question = values[0] if len(values) == 1 and isinstance(values[0], str) else variables
        metadata = {key: value for key, value in metadata.items() if not key.startswith("_")}
        described = {"description": description} if description else {}
        batch.add_case(node, {"id": case, "input": question, "checks": checks}, metadata | described)
        unweighted += any(assertion["weight"].value == 0 for assertion in node["assert"])
        ids.append(case)
    if unweighted:
        batch.notices.append("Assertions of weight 0 are left out: they cannot fail in promptfoo either.")
    return ids


def settings(value: Any) -> list[Any]:
    """The parts of a config or a test that may hold a secret."""
    if isinstance(value, list):
        return [found for item in value for found in settings(item)]
    if not isinstance(value, dict):
        return []
    found: list[Any] = []
    for key, item in value.items():
        if key in ("provider", "providers", "targets", "env", "config") or _CREDENTIAL.search(key):
            found.append({key: item})
        else:
            found += settings(item)
    return found


def _id(variables: dict[str, Any], metadata: dict[str, Any], description: object) -> str:
    for key in ("case_id", "id"):
        if isinstance(given := metadata.get(key), str | int) and str(given).strip():
            return str(given).strip()
    named = variables or {"description": description}
    texts = [value for _, value in sorted(named.items()) if isinstance(value, str)]
    words = re.findall(r"[^\W_]+", min(texts, key=lambda text: " " not in text, default="")[:200])
    slug = "-".join(words[:4]).lower()[:24].strip("-") or "test"
    return f"{slug}-{canonical.digest(canonical.line(named))[7:15]}"
