"""Turns the result of a tool into a source that a number or a claim can be grounded in.

Most results are JSON, in which a key says what a bare number is. The checks on numbers and claims read prose, so they
get each value on a line with the words of its keys. An amount of money also gets its currency.

>>> print(spell_out('{"delivery_days": 3, "prices": {"economy": 122}}', "$"))
delivery days: 3 days.
prices economy: 122.
prices economy: $122.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from evalgate.checks.lookup import CitedSource
from evalgate.model.json_parser import parse_lenient_json
from evalgate.model.messages import Message

# Between the words of `total_price`, `total-price` or `totalPrice`.
_KEY_WORD_BREAK = re.compile(r"[_-]|(?<=[a-z])(?=[A-Z])")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_UNIT_IN_KEY = re.compile(r"\b(?:(?:working|business) )?(?:seconds|minutes|hours|days|weeks|months|years|percent)$")
_MONEY_KEY = re.compile(
    r"\b(?:price|amount|cost|fee|fare|balance|refund|refunded|charge|subtotal|tax|deposit|paid)s?\b|\btotal$"
)
_NOT_MONEY_KEY = re.compile(r"\b(?:id|number|count|cents?|minor|percent|rate|days?|hours?|year|quantity|points)\b")
_CURRENCY_SIGN = re.compile(r"[$€£¥₹₩]|\b(?:USD|EUR|GBP|JPY|CNY|CAD|AUD|CHF|INR)\b")
_NAMED_CURRENCY_KEY = re.compile(r"\b(?:usd|eur|gbp|jpy|cny|cad|aud|chf|inr)\b")
_MAX_SHORT_LENGTH = 10_000
_MAX_GROUP_LENGTH = 1_000
_RESULTS_KEPT_APART = 32
_CURRENCY_WORDS = {"dollar": "$", "euro": "€", "元": "¥"}


def to_tool_source(message: Message, number: int) -> CitedSource:
    """Return a tool's message as a source. `number` says which of the conversation's results it is, from 1."""
    name = message.result_of.name if message.result_of else "tool"
    return CitedSource(f"{name} (result {number})", (message.text,))


def spell_out_results(results: Sequence[CitedSource], reply: str) -> list[CitedSource]:
    """Return tools' results as prose. Money without a currency is taken to be in the reply's, if it uses only one."""
    currencies = set(_CURRENCY_SIGN.findall(reply)) or {sign for word, sign in _CURRENCY_WORDS.items() if word in reply}
    currency = currencies.pop() if len(currencies) == 1 else ""
    sources = []
    for group in _group_results(results):
        texts = tuple(result.texts[0] for result in group)
        spell = _spell_out_short if len(texts[0]) <= _MAX_SHORT_LENGTH else _spell_out_long
        name = group[0].id if len(group) == 1 else f"{group[0].id} to {group[-1].id}"
        sources.append(CitedSource(name, (spell(texts, currency),)))
    return sources


def _group_results(results: Sequence[CitedSource]) -> list[list[CitedSource]]:
    """Return the results in groups that each count as one source. Only old results share a group.

    Every reply is looked up in every source, which would be slow with thousands of them.
    """
    groups: list[list[CitedSource]] = []
    size = 0
    for result in results[:-_RESULTS_KEPT_APART]:
        size += len(result.texts[0])
        if not groups or size > _MAX_GROUP_LENGTH:
            groups.append([])
            size = len(result.texts[0])
        groups[-1].append(result)
    unfinished = groups.pop() if groups else []  # It grows with each reply, so it would be indexed again each time.
    return groups + [[result] for result in (*unfinished, *results[-_RESULTS_KEPT_APART:])]


def spell_out(result: str, currency: str) -> str:
    """Return a JSON result with one value on each line, and any other result as it is."""
    try:
        return "\n".join(_list_lines(parse_lenient_json(result), (), currency))
    except (ValueError, RecursionError):
        return result


def _spell_out_all(results: tuple[str, ...], currency: str) -> str:
    return "\n\n".join(spell_out(result, currency) for result in results)


# Each later reply reads a result again. There are two caches, so that long results cannot fill the memory.
_spell_out_short = lru_cache(maxsize=1024)(_spell_out_all)
_spell_out_long = lru_cache(maxsize=16)(_spell_out_all)


def _list_lines(value: Any, keys: tuple[str, ...], currency: str) -> Iterator[str]:
    if isinstance(value, dict):
        stated = (item for key, item in value.items() if "currency" in key.lower() and isinstance(item, str))
        currency = next(stated, currency).upper()
        for key, item in value.items():
            yield from _list_lines(item, (*keys[-1:], _KEY_WORD_BREAK.sub(" ", key).lower()), currency)
    elif isinstance(value, list):
        for item in value:
            yield from _list_lines(item, keys, currency)
    elif value is not None:
        label = f"{' '.join(keys)}: " if keys else ""
        text = str(value)
        is_number = bool(_NUMBER.fullmatch(text))
        unit = _UNIT_IN_KEY.search(keys[-1]) if keys and is_number else None
        yield f"{label}{text} {unit[0]}." if unit else f"{label}{text}."
        if "_" in text:  # A reply gives `gift_card_7504069` as "gift card 7504069".
            yield f"{label}{text.replace('_', ' ')}."
        if currency and is_number and _is_money(keys):
            yield f"{label}{currency}{text}." if len(currency) == 1 else f"{label}{text} {currency}."


def _is_money(keys: tuple[str, ...]) -> bool:
    """Return whether a number under these keys is money in no named currency. One without a key may be."""
    if not keys:
        return True
    if _NOT_MONEY_KEY.search(keys[-1]) or _NAMED_CURRENCY_KEY.search(" ".join(keys)):
        return False
    return any(_MONEY_KEY.search(key) for key in keys)
