"""Makes cases from a sheet of questions that was not written for evalgate, for `evalgate init --from`.

Columns are recognised by their usual names in English and Chinese. Any other column becomes a slice: a label by which
results can be grouped. A row without an id gets one that is made from its question. Rows that share an id may be
the turns of a conversation.
"""

import hashlib
import json
import re
import unicodedata
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from evalgate.model.errors import InputError, InputProblem
from evalgate.model.personal_keys import identifies_a_person
from evalgate.store.formats import question_lines
from evalgate.store.formats.case_sheet import CaseKey, parse_column_name, row_to_case
from evalgate.store.formats.conversation_rows import (
    TURN,
    join_neighbouring_rows,
    join_numbered_rows,
    join_rows,
    read_turn_number,
)
from evalgate.store.formats.entry import Entry, display_path
from evalgate.store.formats.table_file import NoHeaderError, Table, column_key, read_tables

_USUAL_NAMES: dict[CaseKey, str] = {
    ("input",): """input question questions user_question test_question customer_question question_text query queries
        user_query user_input input_text user_message user_prompt prompt prompts utterance instruction message q
        问题 用户问题 测试问题 客户问题 标准问题 标准问 问题描述 提问 用户提问 问句 题目 输入 用户输入 提示词 查询 问
        問題 提問 輸入 text sentence 文本 句子""",
    ("expect", "reference"): """reference reference_answer expected expected_answer expected_output expected_response
        expected_result ground_truth gold gold_answer golden_answer ideal ideal_answer correct_answer model_answer
        target answer answers response reply output completion a 参考答案 标准答案 期望答案 预期答案 正确答案 期望输出
        预期输出 期望回答 预期回答 期望结果 预期结果 答案 回答 回复 答 參考答案 標準答案 回覆""",
    ("expect", "label"): """expected_label gold_label true_label correct_label expected_class expected_intent
        期望标签 预期标签 正确标签 期望意图 预期意图""",
    ("expect", "fields"): "expected_fields 期望字段 预期字段",
    ("expect", "calls"): "expected_calls expected_tool_calls 期望调用 预期调用",
    ("id",): "id case_id test_id test_case_id question_id qid 编号 用例编号 问题编号 用例id 问题id 編號",
    ("context",): "context contexts passage 上下文 参考资料",
    ("checks", "text.contains", "all"): "must_contain must_include should_contain expected_keywords 必须包含 必含",
    ("checks", "text.contains", "none"): """must_not_contain must_not_include should_not_contain forbidden
        不得包含 不能包含 禁止包含 禁用词""",
    ("risk",): "risk risk_level 风险 风险等级",
    ("language",): "language lang 语言",
    ("expect", "disposition"): "disposition expected_disposition",
    ("meta", "number"): "# no no. number 序号",
}
"""For each key of a case, the names that its column may have. Where a sheet has several, the earliest here is taken."""
_CLASSIFIED_TEXT_NAMES = "text sentence utterance message input_text 文本 句子"
"""The names of an input column that holds texts to classify, and not questions."""
_BARE_LABEL_NAMES = "label class intent sentiment category 标签 意图 类别 分类"
"""The names of the column with such a text's right label. Beside questions or expected answers they name slices."""
_CONVERSATION_NAMES = """conversation_id conversation conv_id dialogue_id dialog_id chat_id session_id thread_id
    对话id 对话编号 会话id 会话编号"""
"""The names of a column that says which conversation a row belongs to."""
_TURN_NAMES = "turn turn_number turn_no turn_no. turn_# turn_id turn_index step round 轮次 轮数 对话轮次 輪次"
_HEADER_KEYS = (("input",), ("expect", "reference"), ("id",))
"""The keys by whose columns the header row is found."""
_KEYS_KEPT_BY_NAME = (("tenant",), ("as_of",), ("document",))
"""Further keys that a column may name. One called `scope` or `sources` holds words here, not evalgate's records."""
_RISK_LEVELS = {"high": "high", "高": "high"} | dict.fromkeys(("normal", "medium", "low", "中", "低", "普通"), "normal")
_ACCENT_OR_APOSTROPHE = re.compile(r"[\u0300-\u036f'’]")
_MAX_ID_WORDS = 4
_MAX_ID_WORDS_LENGTH = 24


@dataclass
class QuestionSheet:
    """The cases that were made from a sheet, and what the user should be told about how."""

    cases: list[Entry] = field(default_factory=list)
    columns: dict[str, CaseKey] = field(default_factory=dict)
    """The key that each column became."""
    generated_id_count: int = 0
    """The number of cases whose id was made from their question."""
    duplicate_count: int = 0
    """The number of cases that share their question, or their given id, with another."""
    inferred_conversations: list[str] = field(default_factory=list)
    """The ids of the conversations that no column declared: their rows only share an id."""
    rows_without_question: list[Entry] = field(default_factory=list)
    """Rows that have no question, and so gave no case."""
    read_sheets: list[str] = field(default_factory=list)
    """The worksheets that were read, in a workbook that has several."""
    skipped_sheets: list[str] = field(default_factory=list)
    """The worksheets that have no column of questions."""
    personal_keys: list[str] = field(default_factory=list)
    """The columns or keys that were left out because they identify a user."""
    logged_answer_keys: list[str] = field(default_factory=list)
    """The keys of a JSONL log that were left out because they hold what a system answered."""


def read_questions(path: Path, errors: list[InputProblem]) -> QuestionSheet:
    """Return the cases of a CSV, xlsx or JSONL file, not validated yet. Raises InputError if it has no questions.

    Other problems are appended to `errors`.
    """
    if path.suffix.lower() in question_lines.JSONL_SUFFIXES:
        return _read_jsonl_questions(path, errors)
    all_names = " ".join(_USUAL_NAMES[key] for key in _HEADER_KEYS).split()
    # `Q` and `A` are values as often as they are names, so they mark a header only where nothing else does.
    longer_names = [name for name in all_names if len(name) > 1]
    for header_names in (longer_names, all_names):
        questions = QuestionSheet()
        with suppress(NoHeaderError):
            for table in read_tables(path, header_names, errors, questions.skipped_sheets):
                _add_table(table, questions, errors)
        if questions.columns:
            break
    if not questions.columns:
        message = "evalgate cannot tell which column holds the questions. Write `question` above it, in the header row."
        raise InputError(*errors, InputProblem(message, display_path(path), 1))
    if not questions.cases and not errors:
        errors.append(InputProblem("holds no question below its header. Add one.", display_path(path)))
    _assign_ids(questions)
    return questions


def _read_jsonl_questions(path: Path, errors: list[InputProblem]) -> QuestionSheet:
    entries = question_lines.read_lines_of_questions(path, errors)
    if question_lines.are_cases(entries):
        questions = QuestionSheet(entries, {key: (key,) for entry in entries for key in entry.value})
        for entry in entries:
            entry.value["id"] = str(entry.value["id"])
    else:
        lines = question_lines.to_table(entries, _map_columns)
        questions = QuestionSheet(personal_keys=lines.personal_keys, logged_answer_keys=lines.logged_answer_keys)
        _add_table(lines.table, questions, errors, lines.case_lists)
    if not questions.columns:
        message = (
            "evalgate cannot tell which key holds the questions. "
            "Name it `question`, or use `evalgate import traces` for a log."
        )
        raise InputError(*errors, InputProblem(message, display_path(path), entries[0].line))
    _assign_ids(questions)
    return questions


def _add_table(
    table: Table, questions: QuestionSheet, errors: list[InputProblem], lists: dict[int, dict[str, Any]] | None = None
) -> None:
    """Add one worksheet's cases to `questions`. `lists` has, by line, more items for lists such as `checks`."""
    keys = _map_columns(table.header.value)
    rows = list(table.rows)
    if not any(key[0] == "input" for key in keys.values()):
        questions.skipped_sheets.append(table.header.sheet or "")
        return
    for column, key in keys.items():
        if key == ("risk",) and any(row.value.get(column, "low").casefold() not in _RISK_LEVELS for row in rows):
            keys[column] = ("slices", column_key(column))  # The sheet has a scale of its own.
    has_conversation_ids = _map_conversation_columns(keys, rows)
    _leave_out_personal_columns(keys, questions)
    questions.columns |= keys
    if table.header.sheet:
        questions.read_sheets.append(table.header.sheet)
    entries = []
    for row in rows:
        entry = row_to_case(row, keys, errors, commas_part_phrases=True)
        if entry is None:
            continue
        if "input" in entry.value:
            case = _normalise_case(entry.value)
            for name, items in (lists or {}).get(row.line, {}).items():
                case[name] = [*case.get(name, ()), *items]
            entries.append(replace(entry, value=case))
        else:
            questions.rows_without_question.append(row)

    if (TURN,) in keys.values():
        questions.cases += join_numbered_rows(entries, errors)
    elif has_conversation_ids:
        conversations: dict[object, list[Entry]] = defaultdict(list)
        for entry in entries:
            conversations[entry.value.get("id", entry.line)].append(entry)
        questions.cases += [case for turns in conversations.values() for case in join_rows(turns, errors)]
    else:
        cases = list(join_neighbouring_rows(entries, least_repeats=1))
        questions.inferred_conversations += [case.value["id"] for case in cases if "turns" in case.value]
        questions.cases += cases


def _leave_out_personal_columns(keys: dict[str, CaseKey], questions: QuestionSheet) -> None:
    """Remove the columns that would make a slice of a user's id, unless their name asks for one: `slices.customer`."""
    for column, key in list(keys.items()):
        if key[0] == "slices" and parse_column_name(column) != key and identifies_a_person(_strip_remark(column)):
            del keys[column]
            if column not in questions.personal_keys:
                questions.personal_keys.append(column)


def _map_conversation_columns(keys: dict[str, CaseKey], rows: list[Entry]) -> bool:
    """Give their keys to the columns that name and number conversations. Return whether one names them.

    Where every row has an id of its own, such columns only describe the rows, and so they stay slices.
    """
    columns_by_name = {_strip_remark(column): column for column, key in keys.items() if key[0] == "slices"}
    id_column = next((column for column, key in keys.items() if key == ("id",)), None)
    named = (columns_by_name[name] for name in _CONVERSATION_NAMES.split() if name in columns_by_name)
    conversation_column = next((column for column in named if _groups_rows(column, rows)), None)
    if conversation_column:
        if id_column:
            keys[id_column] = ("meta", "id")
        keys[conversation_column] = ("id",)

    turn_column = next((columns_by_name[name] for name in _TURN_NAMES.split() if name in columns_by_name), None)
    if turn_column:
        shares_ids = conversation_column or (id_column and _groups_rows(id_column, rows))
        numbers = [read_turn_number(row.value.get(turn_column)) for row in rows]
        # A column "Step" or "Round" may mean something else, so without ids only one that is named "Turn" counts.
        is_named_turn = _strip_remark(turn_column) not in ("step", "round")
        if any(numbers) and (shares_ids or (not id_column and is_named_turn)):
            keys[turn_column] = (TURN,)
    return conversation_column is not None


def _groups_rows(column: str, rows: list[Entry]) -> bool:
    """Return whether a column has values, and fewer distinct ones than there are rows."""
    return 0 < len({row.value[column] for row in rows if column in row.value}) < len(rows)


def _map_columns(columns: list[str]) -> dict[str, CaseKey]:
    """Return the key that each column becomes: by its dotted name, or else by a usual name, or else as a slice.

    A key is a path into a case, such as `("expect", "cites")`. A slice is a label by which cases are grouped.
    """
    keys = {}
    # First, columns that spell out their key, such as `expect.cites`.
    for column in columns:
        key = parse_column_name(column)
        if key and "." in column:
            keys[column] = key
    # Second, columns with a usual name, such as "Question", or "Question (English)", which has a remark. An exact name
    # wins over one with a remark, and of those with a remark the first wins.
    columns_by_name = {_strip_remark(column): column for column in reversed(columns)}
    columns_by_name |= {column_key(column): column for column in columns}
    for key, usual_names in _USUAL_NAMES.items():
        matches = [columns_by_name[name] for name in usual_names.split() if name in columns_by_name]
        # A key is taken if a column already fills it, or a part of it.
        is_taken = any(taken[: len(key)] == key for taken in keys.values())
        if matches and not is_taken:
            keys[matches[0]] = key
    label_column = _find_bare_label_column(columns_by_name, keys)
    if label_column:
        keys[label_column] = ("expect", "label")
    # Last, each remaining column keeps its own name as a key if it may, and otherwise becomes a slice.
    for column in columns:
        key = parse_column_name(column)
        keys.setdefault(column, key if key in _KEYS_KEPT_BY_NAME else ("slices", column_key(column)))
    return {column: keys[column] for column in columns}


def _find_bare_label_column(columns_by_name: dict[str, str], keys: dict[str, CaseKey]) -> str | None:
    """Return a column such as `Label` in a classifier's sheet, which has texts and expects nothing else of them."""
    input_names = [_strip_remark(column) for column, key in keys.items() if key == ("input",)]
    has_texts = any(name in _CLASSIFIED_TEXT_NAMES.split() for name in input_names)
    if not has_texts or any(key[0] in ("expect", "checks") for key in keys.values()):
        return None
    return next((columns_by_name[name] for name in _BARE_LABEL_NAMES.split() if name in columns_by_name), None)


def _strip_remark(column: str) -> str:
    """Return a column's normalised name without a remark in brackets: `Question (English)` is `question`."""
    return column_key(re.split(r"[(（]", column)[0] or column)


def _normalise_case(case: dict[str, Any]) -> dict[str, Any]:
    """Rewrite a row's context, risk level and checks in the form that a case takes, and return it."""
    context = case.pop("context", None)
    if context:
        case["sources"] = [{"id": "context", "text": context}]
    if "risk" in case:
        case["risk"] = _RISK_LEVELS[case["risk"].casefold()]
    for check in case.get("checks", ()):
        options = check.get("text.contains")
        if options:
            options.setdefault("ignore_case", True)
    return case


def _assign_ids(questions: QuestionSheet) -> None:
    """Give every case a unique id. It comes from the question alone, so it outlives a new answer or a moved row."""
    cases_by_id: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for entry in questions.cases:
        case = entry.value
        if "id" not in case:
            questions.generated_id_count += 1
        cases_by_id[case.get("id") or _make_id(case.get("turns", [case])[0]["input"])].append(case)
    for shared_id, cases in cases_by_id.items():
        if len(cases) > 1:
            questions.duplicate_count += len(cases)
        _assign_distinct_ids(shared_id, cases)


def _assign_distinct_ids(shared_id: str, cases: list[dict[str, Any]]) -> None:
    """Give cases the id, plus a hash of their content if they differ, plus a count for each exact repeat."""
    content_hashes = [_hash({key: case[key] for key in case.keys() - {"meta"}})[:6] for case in cases]
    contents_differ = len(set(content_hashes)) > 1
    repeats = Counter[str]()
    for case, content_hash in zip(cases, content_hashes, strict=True):
        repeats[content_hash] += 1
        case["id"] = shared_id
        if contents_differ:
            case["id"] += f"-{content_hash}"
        if repeats[content_hash] > 1:
            case["id"] += f"-{repeats[content_hash]}"


def _make_id(question: Any) -> str:
    """Return an id of the question's first words and its hash, such as `how-long-do-refunds-3fa1c2d4`."""
    text = question if isinstance(question, str) else json.dumps(question, sort_keys=True)
    text = " ".join(unicodedata.normalize("NFC", text).split())
    unaccented = _ACCENT_OR_APOSTROPHE.sub("", unicodedata.normalize("NFKD", text[:200]).lower())
    words = re.findall(r"[a-z0-9]+", unaccented)[:_MAX_ID_WORDS]
    prefix = "-".join(words)[:_MAX_ID_WORDS_LENGTH].rstrip("-")
    return f"{prefix or 'q'}-{_hash(text)[:8]}"


def _hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
