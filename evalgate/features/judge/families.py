"""Whether two models are of one family, as far as their names tell. A judge tends to favour its own."""

import re

_FAMILIES = {
    "gpt": r"gpt|^o\d",
    "claude": "claude|sonnet|opus|haiku",
    "gemini": "gemini|gemma",
    "llama": "llama",
    "mistral": "m[ia][a-z]{1,3}tral|codestral|devstral",
    "qwen": "qwen|qwq",
    "deepseek": "deepseek",
}


def shared_family(one: str, other: str) -> str | None:
    return min(_families(one) & _families(other), default=None)


def _families(model: str) -> set[str]:
    """A name that is not known is taken for its first word."""
    name = model.casefold().rpartition("/")[2]
    known = {family for family, pattern in _FAMILIES.items() if re.search(pattern, name)}
    return known or set(re.findall(r"[^\W\d_]+", name)[:1])
