"""Makes cases of a sheet that was not written for evalgate, by the names that such columns usually have."""

import hashlib
import json
import re
import unicodedata
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from evalgate.model.errors import Fault, InputError
from evalgate.store.formats.case_sheet import Key, case_entry, case_key
from evalgate.store.formats.entry import Entry, shown
from evalgate.store.formats.table_file import NoHeaderError, Table, column_key, read_tables

_INPUT, _RISK, _CONTEXT = ("input",), ("risk",), ("context",)
_REQUIRED, _FORBIDDEN = (("checks", "text.contains", option) for option in ("all", "none"))
_USUAL: dict[Key, str] = {
    _INPUT: """input question questions user_question test_question customer_question question_text query queries
        user_query user_input input_text user_message user_prompt prompt prompts utterance instruction message q
        问题 用户问题 测试问题 客户问题 标准问题 标准问 问题描述 提问 用户提问 问句 题目 输入 用户输入 提示词 查询 问
        問題 提問 輸入""",
    ("expect", "reference"): """reference reference_answer expected expected_answer expected_output expected_response
        expected_result ground_truth gold gold_answer golden_answer ideal ideal_answer correct_answer model_answer
        target answer answers response reply output completion a 参考答案 标准答案 期望答案 预期答案 正确答案 期望输出
        预期输出 期望回答 预期回答 期望结果 预期结果 答案 回答 回复 答 參考答案 標準答案 回覆""",
    ("id",): "id case_id test_id test_case_id question_id qid 编号 用例编号 问题编号 用例id 问题id 編號",
    _CONTEXT: "context contexts passage 上下文 参考资料",
    _REQUIRED: "must_contain must_include should_contain expected_keywords 必须包含 必含",
    _FORBIDDEN: "must_not_contain must_not_include should_not_contain forbidden 不得包含 不能包含 禁止包含 禁用词",
    _RISK: "risk risk_level 风险 风险等级",
    ("language",): "language lang 语言",
    ("expect", "disposition"): "disposition expected_disposition",
    ("meta", "number"): "# no no. number 序号",
}
"""For each key, the names of its column. Where a sheet has several, the earliest here is taken."""
_RISKS = {"high": "high", "高": "high"} | dict.fromkeys(("normal", "medium", "low", "中", "低", "普通"), "normal")


@dataclass
class Questions:
    cases: list[Entry] = field(default_factory=list)
    columns: dict[str, Key] = field(default_factory=dict)
    """What became of each column."""
    made_ids: int = 0
    twins: int = 0
    """Cases that share their question, or their given id, with another."""
    unasked: list[Entry] = field(default_factory=list)
    """Rows that have no question, and so gave no case."""
    read: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Worksheets that have no column of questions."""


def read_questions(path: Path, faults: list[Fault]) -> Questions:
    names = [name for key in (_INPUT, ("expect", "reference"), ("id",)) for name in _USUAL[key].split()]
    # `Q` and `A` are values as often as they are names, so they mark a header only where nothing else does.
    for marks in ([name for name in names if len(name) > 1], names):
        found = Questions()
        with suppress(NoHeaderError):
            for table in read_tables(path, marks, faults, found.skipped):
                _take(table, found, faults)
        if found.columns:
            break
    if not found.columns:
        message = "no column is named as one of questions. Write `question` above it, in the header row."
        raise InputError(*faults, Fault(message, shown(path), 1))
    if not found.cases and not faults:
        faults.append(Fault("holds no question below its header. Add one.", shown(path)))
    _give_ids(found)
    return found


def _take(table: Table, found: Questions, faults: list[Fault]) -> None:
    keys, rows = _map_columns(table.header.value), list(table.rows)
    if not any(key[0] == "input" for key in keys.values()):
        found.skipped.append(table.header.sheet or "")
        return
    for name, key in keys.items():
        if key == _RISK and any(row.value.get(name, "low").casefold() not in _RISKS for row in rows):
            keys[name] = ("slices", column_key(name))
    found.columns |= keys
    found.read += filter(None, [table.header.sheet])
    for row in rows:
        if not (entry := case_entry(row, keys, faults)):
            continue
        if "input" in entry.value:
            found.cases.append(replace(entry, value=_finished(entry.value)))
        else:
            found.unasked.append(row)


def _map_columns(columns: list[str]) -> dict[str, Key]:
    keys = {name: key for name in columns if "." in name and (key := case_key(name))}
    plain = {_without_remark(name): name for name in reversed(columns)} | {column_key(name): name for name in columns}
    for key, usual in _USUAL.items():
        name = next((plain[word] for word in usual.split() if word in plain), None)
        if name and not any(taken[: len(key)] == key for taken in keys.values()):
            keys[name] = key
    for name in columns:
        own = case_key(name)
        # A column that is called `scope` or `sources` in such a sheet holds words, not evalgate's records.
        keys.setdefault(name, own if own in (("tenant",), ("as_of",), ("document",)) else ("slices", column_key(name)))
    return {name: keys[name] for name in columns}


def _without_remark(column: str) -> str:
    """`Question (English)` is `question`."""
    return column_key(re.split(r"[(（]", column)[0] or column)


def _finished(case: dict[str, Any]) -> dict[str, Any]:
    if context := case.pop("context", None):
        case["sources"] = [{"id": "context", "text": context}]
    if "risk" in case:
        case["risk"] = _RISKS[case["risk"].casefold()]
    for rule in case.get("checks", ()):
        if options := rule.get("text.contains"):
            for option in sorted(options.keys() & {"all", "any", "none"}):
                options[option] = _phrases(options[option])
            options.setdefault("ignore_case", True)
    return case


def _phrases(cell: str | list[str]) -> list[str]:
    """The comma of 1,000 parts nothing."""
    text = cell if isinstance(cell, str) else "\n".join(cell)
    return [part.strip() for part in re.split(r"[\n;|，；、]|(?<!\d),|,(?!\d{3}\b)", text) if part.strip()] or [text]


def _give_ids(found: Questions) -> None:
    """An id comes from the question alone, so that it outlives a new answer and any move of its row."""
    groups: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for entry in found.cases:
        found.made_ids += "id" not in entry.value
        groups[entry.value.get("id") or _made_id(entry.value["input"])].append(entry.value)
    for name, cases in groups.items():
        found.twins += len(cases) if len(cases) > 1 else 0
        marks = [_hash({key: case[key] for key in case.keys() - {"meta"}})[:6] for case in cases]
        differ, seen = len(set(marks)) > 1, Counter[str]()
        for case, mark in zip(cases, marks, strict=True):
            seen[mark] += 1
            case["id"] = name + f"-{mark}" * differ + f"-{seen[mark]}" * (seen[mark] > 1)


def _made_id(question: Any) -> str:
    text = question if isinstance(question, str) else json.dumps(question, sort_keys=True)
    text = " ".join(unicodedata.normalize("NFC", text).split())
    letters = re.sub(r"[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text[:200]).lower())
    words = "-".join(re.findall(r"[a-z0-9]+", letters)[:4])[:24].rstrip("-")
    return f"{words or 'q'}-{_hash(text)[:8]}"


def _hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
