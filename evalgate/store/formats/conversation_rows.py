"""Joins the rows of a sheet that share an id into one conversation, in which each row is a turn.

An id is also repeated by mistake, when a row is copied. So rows are joined only if the sheet says that it holds
conversations, by a column `turn`, or plainly shows it. Otherwise they are left apart, for the caller to report.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby
from typing import Any

from evalgate.model.case import Risk
from evalgate.model.errors import InputProblem
from evalgate.model.record import KeyPath
from evalgate.model.values import ensure_list
from evalgate.store.formats.entry import Entry

TURN = "turn"
"""The column that numbers the rows of a conversation. It is no key of a case."""

_TURN_KEYS = ("input", "expect", "checks")
"""The keys of a row that belong to its turn. All others belong to the whole conversation."""
_MERGED_KEYS = ("slices", "meta", "sources", "risk")
"""The keys of a conversation on which its rows may differ."""


def join_numbered_rows(rows: Iterable[Entry], errors: list[InputProblem]) -> Iterator[Entry]:
    """Yield a case for each id of a sheet that has a column `turn`. Problems are appended to `errors`.

    The rows of a conversation may stand anywhere. A later turn without an id continues the row above it.
    """
    conversations: list[list[Entry]] = []
    by_id: dict[str, list[Entry]] = {}
    current: list[Entry] = []
    for row in rows:
        if "id" in row.value:
            current = by_id.setdefault(_read_id(row), [])
        elif not _continues(current, row):
            current = []
        if not current:
            conversations.append(current)
        current.append(row)

    for conversation in conversations:
        ordered = sorted(conversation, key=lambda row: read_turn_number(row.value.get(TURN)) or 0)
        problem = _find_numbering_problem(ordered)
        if problem:
            errors.append(problem)
        else:
            yield from join_rows(ordered, errors)


def join_neighbouring_rows(rows: Iterable[Entry], *, least_repeats: int) -> Iterator[Entry]:
    """Yield the cases of a sheet without a column `turn`. Its rows are joined only if it plainly holds conversations.

    That is so if at least half of its rows share their id, `least_repeats` rows repeat the id above them, and every
    shared id looks like a conversation. Rows are held in memory only from the first repeated id on.
    """
    runs = (list(run) for _, run in groupby(rows, key=lambda row: _read_id(row) or object()))
    run_counts = Counter[str]()
    held: list[list[Entry]] = []
    for run in runs:
        run_counts[_read_id(run[0])] += 1
        if held or len(run) > 1:
            held.append(run)
        else:
            yield run[0]

    shared = [run for run in held if len(run) > 1]
    sharing_rows = sum(map(len, shared))
    single_rows = run_counts.total() - len(shared)
    is_pattern = sharing_rows >= single_rows and sharing_rows - len(shared) >= least_repeats
    is_scattered = any(count > 1 for case_id, count in run_counts.items() if case_id)
    if is_pattern and not is_scattered and all(map(_looks_like_conversation, shared)):
        yield from (_build_case(run) for run in held)
    else:
        yield from chain.from_iterable(held)


def join_rows(rows: Sequence[Entry], errors: list[InputProblem]) -> Iterator[Entry]:
    """Yield the one case that these rows make, or append to `errors` where they contradict each other."""
    conflicts = list(_find_conflicts(rows))
    errors.extend(conflicts)
    if not conflicts:
        yield _build_case(rows)


def read_turn_number(cell: str | None) -> int | None:
    """Return the whole number in a cell of the column `turn`, or None. pandas writes 2 as `2.0`."""
    try:
        number = float(cell or "")
    except ValueError:
        return None
    return int(number) if number.is_integer() and number >= 0 else None


def _read_id(row: Entry) -> str:
    """Return a row's id, or an empty text. An accented letter counts the same, however it is encoded."""
    return unicodedata.normalize("NFC", row.value.get("id", ""))


def _continues(conversation: list[Entry], row: Entry) -> bool:
    """Return whether a row without an id is a later turn of the conversation above it."""
    number = read_turn_number(row.value.get(TURN))
    if not conversation or number is None:
        return False
    return number > 1 or (number == 1 and read_turn_number(conversation[-1].value.get(TURN)) == 0)


def _find_numbering_problem(rows: list[Entry]) -> InputProblem | None:
    """Return why the sorted rows are not numbered one after the other from 1, or from 0. A lone row needs no number."""
    if len(rows) == 1 and TURN not in rows[0].value:
        return None
    first = 0 if read_turn_number(rows[0].value.get(TURN)) == 0 else 1
    for position, row in enumerate(rows):
        number = read_turn_number(row.value.get(TURN))
        if TURN not in row.value:
            return row.error_at("is empty, and other rows have this id. Number the turn, or change the id.", TURN)
        if number is None:
            return row.error_at(f"`{row.value[TURN][:40]}` is not a whole number. Number the turns 1, 2, 3.", TURN)
        if number < first + position:
            other_line = rows[position - 1].line
            return row.error_at(f"{number} is also the turn at line {other_line}. Change the turn, or the id.", TURN)
        if number > first + position:
            return row.error_at(
                f"this id has no turn {first + position}. Add it, or correct the number or the id.", TURN
            )
    return None


def _looks_like_conversation(rows: list[Entry]) -> bool:
    """Return whether rows of one id could be its turns. One question over and over is a row that was copied."""
    inputs_differ = any(row.value.get("input") != rows[0].value.get("input") for row in rows)
    return inputs_differ and not any(_find_conflicts(rows))


def _find_conflicts(rows: Sequence[Entry]) -> Iterator[InputProblem]:
    """Yield a problem for each row that gives the conversation another tenant, scope or the like than a row before."""
    first_rows: dict[str, Entry] = {}
    for row in rows:
        for key in sorted(row.value.keys() - {"id", TURN, *_TURN_KEYS, *_MERGED_KEYS}):
            first = first_rows.setdefault(key, row)
            if first.value[key] != row.value[key]:
                message = f"differs from line {first.line} of the same conversation. Give it once, or change the id."
                yield row.error_at(message, key)


def _build_case(rows: Sequence[Entry]) -> Entry:
    """Return the case that the rows make. A single row is a case with no turns."""
    values = [{key: value for key, value in row.value.items() if key != TURN} for row in rows]
    if len(rows) == 1:
        return replace(rows[0], value=values[0])

    case = {key: value for row in reversed(values) for key, value in row.items() if key not in _TURN_KEYS}
    case |= _merge_labels(values)
    case["turns"] = [{key: row[key] for key in _TURN_KEYS if key in row} for row in values]
    if "sources" in case:
        case["sources"] = _merge_sources(values)
    if any(str(row.get("risk")).casefold() == Risk.HIGH for row in values):
        case["risk"] = Risk.HIGH.value
    lines = [row.line for row in rows]

    def locate(key_path: KeyPath) -> int:
        if len(key_path) > 1 and key_path[0] == "turns" and isinstance(key_path[1], int):
            return lines[key_path[1]]
        return next((line for line, row in zip(lines, values, strict=True) if row.keys() & key_path[:1]), lines[0])

    return replace(rows[0], value=case, locate=locate)


def _merge_labels(rows: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """Return the conversation's `slices` and `meta`.

    A slice takes its first value. Where the rows differ on a name, `meta` lists the value of each turn under it.
    """
    merged: dict[str, dict[str, Any]] = {"slices": {}, "meta": {}}
    for key in merged:
        for name in dict.fromkeys(name for row in rows for name in row.get(key, {})):
            per_turn = [row.get(key, {}).get(name) for row in rows]
            given = [value for value in per_turn if value is not None]
            merged[key][name] = next(iter(given), None)
            if any(value != given[0] for value in given):
                merged["meta"][name] = per_turn
    return {key: labels for key, labels in merged.items() if labels}


def _merge_sources(rows: list[dict[str, Any]]) -> list[Any]:
    """Return each distinct source of the rows. A later text under an id that is taken gets its turn as a suffix."""
    seen: list[Any] = []
    merged = []
    for number, row in enumerate(rows, 1):
        for source in ensure_list(row.get("sources", [])):
            if source in seen:
                continue
            is_taken = isinstance(source, dict) and any(
                isinstance(other, dict) and other.get("id") == source.get("id") for other in seen
            )
            merged.append(source | {"id": f"{source.get('id')}-{number}"} if is_taken else source)
            seen.append(source)
    return merged
