"""Reads the prompts of a promptfoo config, and rewrites each as the `system` and `prompt` of a system file."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evalgate.checks.base import excerpt
from evalgate.features.importing.promptfoo.templates import FILE_PREFIX, VARIABLE_TEMPLATE, require_plain_template
from evalgate.features.importing.untranslatable import Untranslatable
from evalgate.model.errors import InputError
from evalgate.model.json_parser import parse_lenient_json
from evalgate.store.formats.other_tools import ReferencedFileFinder, read_document
from evalgate.store.formats.text_file import read_text

_DEFAULT_PROMPT = "{{prompt}}"
_TEXT_SUFFIXES = (".txt", ".md", ".j2", ".json", ".yaml", ".yml")
# A name such as `prompts/chat.json` or `make.py:prompt`, which promptfoo takes for a file even without `file://`.
_BARE_PATH = re.compile(r"[^\s{}]+\.(?:txt|md|j2|jsonl?|ya?ml|csv|[cm]?[jt]s|py|rb|sh)(?::[\w.]+)?")
_DELIMITER = re.compile(r"^[ \t]*---[ \t]*\r?$", re.MULTILINE)
# In a prompt that is JSON, `{{ name | dump }}` stands where a quoted string would.
_DUMPED_VARIABLE = re.compile(r"(?<=:)\s*\{\{\s*([\w.]+)\s*\|\s*dump\s*\}\}")
_NAME_LENGTH = 50


@dataclass(frozen=True)
class Prompt:
    """One prompt of a config."""

    name: str
    """Its label, its file or its first words."""
    text: str = ""
    """The template, which is JSON if it is a list of chat messages."""
    config: Mapping[str, Any] | None = None
    """Settings that it adds to those of the provider."""
    problem: str | None = None
    """Why it could not be read."""


def read_prompts(written: Any, files: ReferencedFileFinder) -> list[Prompt]:
    """Return the prompts under a config's `prompts`: one text, a list, or a mapping of prompts to their labels."""
    if isinstance(written, dict):
        written = [{"id": text, "label": label} for text, label in written.items()]
    items = written if isinstance(written, list) else [written or _DEFAULT_PROMPT]
    return [prompt for item in items for prompt in _read_item(item, files)]


def split_messages(prompt: Prompt) -> dict[str, str]:
    """Return the templates of a prompt's `system` message, if it has one, and of the user's, as `prompt`."""
    if prompt.problem:
        raise Untranslatable(prompt.problem)
    messages = _parse_messages(prompt.text)
    if messages is None:
        return {"prompt": prompt.text}
    roles = [message.get("role") for message in messages]
    texts = [message.get("content") for message in messages]
    if roles not in (["user"], ["system", "user"], ["developer", "user"]):
        raise Untranslatable("it has other messages than a system message and one of the user")
    if not all(isinstance(text, str) for text in texts):
        raise Untranslatable("it has a message that is not plain text")
    return dict(zip(("system", "prompt")[-len(texts) :], map(str, texts), strict=True))


def list_variables(template: str) -> list[str]:
    """Return the names of the variables that a template uses: `user` for `{{user.name}}`."""
    return [match["name"].partition(".")[0] for match in VARIABLE_TEMPLATE.finditer(template)]


def rewrite_template(template: str, lone_variable: str | None) -> str:
    """Return a template in the syntax of a system file. `lone_variable` is the one that is each case's whole input."""
    require_plain_template(template)

    def rewrite(match: re.Match[str]) -> str:
        name = match["name"]
        if match["filter"] not in (None, "safe"):
            raise Untranslatable(f"its template has the filter `{match['filter']}`")
        if name.startswith("env."):
            raise Untranslatable("its template reads the environment")
        return "{{input}}" if name == lone_variable else "{{input." + name + "}}"

    if re.search(r"[\\$]\{\{|\\\$\{", template.replace("${{", "")):
        raise Untranslatable("its template has a backslash before a placeholder")
    # `${NAME}` would send an environment variable. In `${{price}}`, the `$` is only a sign.
    return VARIABLE_TEMPLATE.sub(rewrite, re.sub(r"\$\{(?!\{)", r"\\${", template))


def _read_item(item: Any, files: ReferencedFileFinder) -> Iterator[Prompt]:
    fields = item if isinstance(item, dict) else {"raw": item}
    source = fields.get("raw") or fields.get("id")
    name = excerpt(str(fields.get("label") or source), _NAME_LENGTH)
    config = fields.get("config") if isinstance(fields.get("config"), dict) else None
    if not isinstance(source, str):
        yield Prompt(name, problem="it is not text")
    elif not source.startswith((FILE_PREFIX, "exec:")) and not _BARE_PATH.fullmatch(source):
        yield Prompt(name, source, config)
    elif source.startswith("exec:") or not source.lower().endswith((*_TEXT_SUFFIXES, "*")):
        yield Prompt(name, problem="it is code, or a kind of file that is not read here")
    else:
        try:
            for path in files.find(source.removeprefix(FILE_PREFIX)):
                yield from (Prompt(name, text, config) for text in _read_file(path))
        except InputError as error:
            yield Prompt(name, problem=error.faults[0].message.partition(". ")[0])


def _read_file(path: Path) -> list[str]:
    """Return the prompts in a file. In a .txt file, a line of `---` separates them."""
    suffix = path.suffix.lower()
    if suffix not in _TEXT_SUFFIXES:
        raise InputError(f"{path.name} is code, or a kind of file that is not read here")
    if suffix in (".yaml", ".yml"):
        return [json.dumps(read_document(path).value, ensure_ascii=False, default=str, indent=1)]
    text = read_text(path)
    parts = [part.strip() for part in _DELIMITER.split(text)] if suffix == ".txt" else [text]
    prompts = [part for part in parts if part.strip()]
    if not prompts:
        raise InputError(f"{path.name} holds no prompt")
    return prompts


def _parse_messages(text: str) -> list[dict[str, Any]] | None:
    """Return a prompt's chat messages, or None if it is plain text."""
    if text.lstrip().startswith("- role:"):
        raise Untranslatable("its messages are YAML within a text")
    if not re.match(r"\s*\[\s*\{", text):
        return None
    try:
        messages = parse_lenient_json(_DUMPED_VARIABLE.sub(r'"{{\1}}"', text))
    except ValueError:
        raise Untranslatable("it is not a list of messages until its template has run") from None
    if not all(isinstance(message, dict) for message in messages):
        raise Untranslatable("it is not a list of messages")
    return list(messages)
