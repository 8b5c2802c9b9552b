"""Guesses from their names whether two models are of one family, such as GPT or Llama.

A judge tends to favour answers from its own family, so `judge` warns when the system under test shares it.
"""

import re

_PATTERNS_BY_FAMILY = {
    "gpt": r"gpt|^o\d",
    "claude": "claude|sonnet|opus|haiku",
    "gemini": "gemini|gemma",
    "llama": "llama",
    "mistral": "m[ia][a-z]{1,3}tral|codestral|devstral",  # Mistral, Mixtral, Ministral, Magistral and so on.
    "qwen": "qwen|qwq",
    "deepseek": "deepseek",
}
_LETTERS = re.compile(r"[^\W\d_]+")


def find_shared_family(first_model: str, second_model: str) -> str | None:
    """Return a family that both model names belong to, or None."""
    return min(_guess_families(first_model) & _guess_families(second_model), default=None)


def _guess_families(model: str) -> set[str]:
    """Return the known families that the name mentions. If there is none, its first word is taken for its family."""
    name = model.casefold().rpartition("/")[2]
    known = {family for family, pattern in _PATTERNS_BY_FAMILY.items() if re.search(pattern, name)}
    return known or set(_LETTERS.findall(name)[:1])
