"""evalgate's own regular expressions must match alike on every Python that it supports."""

import importlib
import pkgutil
import re
from re import _constants, _parser

import evalgate

OPTIONAL = ("cluster", "entailment")
"""Parts of the names of modules that may need an extra."""


def list_patterns():
    for module in pkgutil.walk_packages(evalgate.__path__, "evalgate."):
        if not module.name.endswith("__main__") and not any(part in module.name for part in OPTIONAL):
            values = vars(importlib.import_module(module.name)).values()
            yield from (value for value in values if isinstance(value, re.Pattern))


def has_unsafe_group(node):
    """Return whether a possessive quantifier repeats anything but one character or an atomic group."""
    if isinstance(node, tuple) and node and node[0] is _constants.POSSESSIVE_REPEAT:
        body = node[1][2]
        safe = (_constants.LITERAL, _constants.NOT_LITERAL, _constants.IN, _constants.ANY, _constants.ATOMIC_GROUP)
        if len(body) != 1 or body[0][0] not in safe:
            return True
    return isinstance(node, tuple | list | _parser.SubPattern) and any(map(has_unsafe_group, node))


def test_every_possessive_group_is_atomic():
    """Early releases of Python 3.11 lose their place in the text when a round of `(?:…)*+` fails."""
    assert has_unsafe_group(_parser.parse("x(?:a|(?:bc)*+)"))
    patterns = set(list_patterns())
    assert len(patterns) > 100
    assert [pattern for pattern in patterns if has_unsafe_group(_parser.parse(pattern.pattern, pattern.flags))] == []
