"""Reads a promptfoo `transform` that only picks a part of the answer, such as `JSON.parse(output).items[0].name`.

The JavaScript is never run. It is matched against a small grammar, and becomes the `steps` of `imported.select`.
"""

import re
from typing import Any

from evalgate.checks.library.imported_values import PARSE_STEP, TEXT_STEPS

_START = re.compile(r"(?P<parses>(?:JSON\.parse\()*)output\b")
_STEP = re.compile(
    rf"\.(?P<method>{'|'.join(map(re.escape, TEXT_STEPS))})"
    r"|\.(?P<key>(?!length\b)[A-Za-z_]\w*)"
    r"""|\[(?P<quote>['"])(?P<quoted_key>[\w -]+)(?P=quote)\]"""
    r"|\[(?P<index>\d{1,6})\]"
    r"|\)"
)


def read_steps(transform: Any) -> list[str | int] | None:
    """Return the steps that a transform takes from the answer, or None if it does anything else."""
    source = str(transform).strip().removeprefix("return ").removesuffix(";")
    start = _START.match(source)
    if not start:
        return None
    steps: list[str | int] = []
    position = start.end()
    while step := _STEP.match(source, position):
        position = step.end()
        if step["index"]:
            steps.append(int(step["index"]))
        else:
            steps.append(step["method"] or step["key"] or step["quoted_key"] or PARSE_STEP)
    is_balanced = steps.count(PARSE_STEP) == start["parses"].count("(")
    return steps if is_balanced and position == len(source) else None
