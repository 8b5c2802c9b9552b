"""Turns a system file into an adapter, and works out which of its values are secret."""

import os
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import httpx

from evalgate.model.errors import Fault, InputError
from evalgate.model.json_parser import parse_lenient_json
from evalgate.model.record import Problem
from evalgate.model.redaction import MARK, Redactor, is_secret_name
from evalgate.model.system import EndpointFile, Method, ModelFile
from evalgate.store.formats.yaml_file import read_yaml
from evalgate.systems.base import Description, System, definition_of
from evalgate.systems.chat import Chat, JudgeChat
from evalgate.systems.endpoint import Endpoint, method_of
from evalgate.systems.template import Filler, fields, flaws, strings, variables

SystemFile = EndpointFile | ModelFile

_TEMPLATES = {"url", "base_url", "headers", "body", "model", "system", "prompt", "params"}
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_LIKE_A_TOKEN = re.compile(r"(?=.*\d)[\w.~+/=-]{16,}")


def read_system(path: Path, timeout: float) -> System:
    environment = dict(os.environ)
    file = _read(path, environment)
    secrets = tuple(_secrets(file, environment))
    filler, redactor = Filler(environment), Redactor({}, secrets=secrets)
    url = urlsplit(filler.text(typed := _url(file)))
    host = url.netloc.rpartition("@")[2]
    # A key may be replaced, and a server may move, while the answers stay the same.
    shaping = filler.value(_templates(file)) | {_url_key(file): f"{url.path}?{url.query}"}
    shaping["headers"] = {name: text for name, text in shaping.get("headers", {}).items() if not is_secret_name(name)}
    settings = file.model_dump(mode="json", exclude_unset=True, exclude={"api_key_env", "price"})
    told = Description(
        adapter="http" if isinstance(file, EndpointFile) else "model",
        command=f"{typed} at {url.scheme}://{host}" if variables(typed) else typed,
        definition=definition_of(redactor.value(settings | shaping)),
        secrets=secrets,
    )
    if isinstance(file, EndpointFile):
        return Endpoint(file, told, timeout, environment)
    return Chat(file, replace(told, model=filler.text(file.model)), timeout, environment)


def judge_chat(file: ModelFile, environment: Mapping[str, str], timeout: float, ruleset: str) -> JudgeChat:
    """The endpoint of the judge in a ruleset's file."""
    if problems := list(_template_problems(file, environment)) or list(_request_problems(file, environment)):
        raise InputError(*(Fault(message, ruleset, key=f"judge.{place[0]}") for place, message in problems))
    told = Description("model", file.base_url, file.model, secrets=tuple(_secrets(file, environment)))
    return JudgeChat(file, told, timeout, environment)


def _read(path: Path, environment: Mapping[str, str]) -> SystemFile:
    faults: list[Fault] = []
    entry = read_yaml(path, faults)
    if not isinstance(written := entry.value, dict) or not written.keys() & {"url", "base_url", "model"}:
        raise InputError(entry.fault("needs `url` for a JSON endpoint, or `model` and `base_url` for a chat model."))
    if isinstance(written.get("body"), str):
        with suppress(ValueError):  # JSON pasted from a curl command.
            written["body"] = parse_lenient_json(written["body"])
    file: SystemFile | None = entry.to(EndpointFile, faults) if "url" in written else entry.to(ModelFile, faults)
    if file and not faults:
        problems = list(_template_problems(file, environment)) or _request_problems(file, environment)
        faults += [entry.fault(message, *place) for place, message in problems]
    if faults or not file:
        redactor = Redactor(environment)
        raise InputError(*(replace(fault, message=_without_values(fault, redactor)) for fault in faults))
    return file


def _without_values(fault: Fault, redactor: Redactor) -> str:
    quoted = re.sub(r"not `.*`", f"not {MARK}", fault.message, flags=re.DOTALL)
    return quoted if fault.key == "headers" else redactor.value(fault.message)


def _url_key(file: SystemFile) -> str:
    return "url" if isinstance(file, EndpointFile) else "base_url"


def _url(file: SystemFile) -> str:
    return file.url if isinstance(file, EndpointFile) else file.base_url


def _templates(file: SystemFile) -> dict[str, Any]:
    return file.model_dump(mode="json", include=_TEMPLATES)


def _template_problems(file: SystemFile, environment: Mapping[str, str]) -> Iterator[Problem]:
    texts = list(strings(_templates(file)))
    found = [(place, flaw) for place, text in texts for flaw in flaws(text, environment)]
    yield from found
    sends_case = isinstance(file, EndpointFile) and file.body is None and method_of(file) is not Method.GET
    if not found and not sends_case and not any({"input", "id"}.intersection(fields(text)) for _, text in texts):
        key = "prompt" if isinstance(file, ModelFile) else "url" if file.body is None else "body"
        yield (key,), 'has no {{input}}, so every case would ask the same. Add it, in quotes: "{{input}}".'
    if isinstance(file, ModelFile) and (name := file.api_key_env):
        key = environment.get(name, "").strip()
        if not re.fullmatch(r"[A-Za-z_]\w*" if key else r"[A-Z_][A-Z0-9_]*", name):
            yield ("api_key_env",), "must be just the name of a variable that is set, such as OPENAI_API_KEY."
        elif not key:
            yield ("api_key_env",), f"the environment variable {name} is not set. Set it to the key."
        elif not _fits_header(key):
            yield ("api_key_env",), f"{name} holds a line break or a character that no key has. Set it again."


def _request_problems(file: SystemFile, environment: Mapping[str, str]) -> Iterator[Problem]:
    filler = Filler(environment)
    for name, value in file.headers.items():
        if not _HEADER_NAME.fullmatch(name) or not _fits_header(filler.text(value).strip()):
            yield ("headers", name), "cannot be sent. A header takes ASCII on one line, and no space in its name."
    try:
        parts = urlsplit(url := filler.text(_url(file)))
        usable = parts.scheme in ("http", "https") and parts.port != 0 and httpx.URL(url).host
    except (ValueError, httpx.InvalidURL):
        usable = False
    if not usable:
        yield (_url_key(file),), "is not a URL. Write it like http://localhost:8000/path."
    elif fields(parts.netloc):
        yield (_url_key(file),), "lets a case choose the host. Use its fields in the path or the query only."


def _fits_header(text: str) -> bool:
    return text.isascii() and text.isprintable()


def _secrets(file: SystemFile, environment: Mapping[str, str]) -> Iterator[str]:
    """Whatever is named like a secret, and whatever looks like one and comes from a variable into a header or URL."""
    filler = Filler(environment)
    if isinstance(file, ModelFile) and file.api_key_env:
        yield environment[file.api_key_env]
    for place, text in strings(_templates(file)):
        in_header, named = place[0] == "headers", is_secret_name(str(place[-1]))
        for name in variables(text):
            value = environment[name].strip()
            suspect = (in_header or place[0] == _url_key(file)) and _LIKE_A_TOKEN.fullmatch(value)
            if named or suspect or is_secret_name(name):
                yield value
        # In a body, `key` is as often the name of a setting.
        if named and not fields(text) and (in_header or _LIKE_A_TOKEN.fullmatch(text)):
            yield from (filled := filler.text(text).strip(), filled.rpartition(" ")[2])
    url = urlsplit(filler.text(_url(file)))
    for name, _, value in (pair.partition("=") for pair in url.query.split("&")):
        if is_secret_name(name) and not fields(value):
            yield from (value, unquote(value))
    if url.username:
        yield from (password := url.password or url.username, unquote(password))
        yield b64encode(unquote(f"{url.username}:{url.password or ''}").encode()).decode()
