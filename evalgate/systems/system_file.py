"""Reads a system file, validates it, and builds the adapter that calls the system which it describes.

A system file is the YAML file given to `--system`. If it describes a JSON endpoint or a chat model, its values may
hold `${VARIABLE}` and `{{input}}` placeholders. This module also works out which of those are secrets, so that they
can be kept out of everything that is recorded. A judge's model is set up here too, under the same rules.
"""

import os
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import unquote, urlsplit

from evalgate.model.errors import InputError, InputProblem, find_closest_word
from evalgate.model.json_parser import parse_lenient_json
from evalgate.model.record import Record, ValidationProblem, format_key_path
from evalgate.model.redaction import REDACTION_MARK, Redactor, is_secret_name
from evalgate.model.run import RESOLVED_HOST_SEPARATOR
from evalgate.model.system import CommandFile, EndpointFile, FunctionFile, Method, ModelFile
from evalgate.store.formats.entry import Entry
from evalgate.store.formats.yaml_file import read_yaml
from evalgate.systems.base import System, SystemDescription, digest_definition
from evalgate.systems.command import CommandSystem
from evalgate.systems.function import FunctionSystem
from evalgate.systems.template import (
    TemplateFiller,
    find_placeholder_errors,
    find_request_fields,
    find_variables,
    walk_strings,
)

if TYPE_CHECKING:  # A function or a command does not need the HTTP client, which is slow to import.
    from evalgate.systems.chat import JudgeChat

SystemFile = EndpointFile | ModelFile
"""The file of a system that is called over HTTP."""
_AnyFile = SystemFile | FunctionFile | CommandFile

_FILE_TYPES: dict[str, type[Record]] = {
    "python": FunctionFile,
    "command": CommandFile,
    "url": EndpointFile,
    "model": ModelFile,
    "base_url": ModelFile,
}
"""The keys by which each kind of system is recognised."""
_TEMPLATE_KEYS = {"url", "base_url", "headers", "body", "model", "system", "prompt", "params"}
"""The keys of a system file whose values may hold placeholders."""
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_LOOKS_LIKE_TOKEN = re.compile(r"(?=.*\d)[\w.~+/=-]{16,}")
"""At least 16 characters without a space, of which one is a digit, as in an API key."""


def load_system(path: Path, timeout: float, workspace_root: Path) -> System:
    """Return the adapter for the system file at this path. Raise InputError with every problem in the file."""
    environment = dict(os.environ)
    file, entry = _load_system_file(path, environment)
    system: System
    if isinstance(file, FunctionFile):
        folders = [path.parent, workspace_root]
        label = str(entry.error_at("", "python"))
        system = FunctionSystem(file.python, file.envelope, timeout, folders, label, file.interpreter)
    elif isinstance(file, CommandFile):
        system = CommandSystem(file.command, file.envelope, timeout, path.parent, str(entry.error_at("", "command")))
    else:
        system = _build_http_system(file, environment, timeout)
    system.jobs = file.jobs
    return system


def _build_http_system(file: SystemFile, environment: Mapping[str, str], timeout: float) -> System:
    from evalgate.systems.chat import Chat
    from evalgate.systems.endpoint import Endpoint

    secrets = tuple(_find_secrets(file, environment))
    description = SystemDescription(
        adapter="http" if isinstance(file, EndpointFile) else "model",
        command=_describe_url(file, environment),
        definition=_digest_settings(file, environment, secrets),
        secrets=secrets,
    )
    if isinstance(file, EndpointFile):
        return Endpoint(file, description, timeout, environment)
    model = TemplateFiller(environment).fill_text(file.model)
    return Chat(file, replace(description, model=model), timeout, environment)


def build_judge_chat(
    file: ModelFile, environment: Mapping[str, str], timeout: float, ruleset_file: str, section: str = "judge"
) -> "JudgeChat":
    """Return the adapter for the model that a section of the ruleset names.

    Raises InputError with any problems, under that section of the named file.
    """
    from evalgate.systems.chat import JudgeChat

    problems = _find_problems(file, environment)
    if problems:
        raise InputError(
            *(
                InputProblem(message, ruleset_file, key=format_key_path([section, *path[:1]]))
                for path, message in problems
            )
        )
    description = SystemDescription("model", file.base_url, file.model, secrets=tuple(_find_secrets(file, environment)))
    return JudgeChat(file, description, timeout, environment)


def _load_system_file(path: Path, environment: Mapping[str, str]) -> tuple[_AnyFile, Entry]:
    errors: list[InputProblem] = []
    entry = read_yaml(path, errors)
    written = entry.value
    file_type = _choose_file_type(entry)
    if isinstance(written.get("body"), str):
        with suppress(ValueError):  # The body may be JSON that was pasted from a curl command.
            written["body"] = parse_lenient_json(written["body"])
    file = cast(_AnyFile | None, entry.validate_as(file_type, errors))
    if isinstance(file, SystemFile) and not errors:
        errors += [entry.error_at(message, *key_path) for key_path, message in _find_problems(file, environment)]
    if errors or not file:
        redactor = Redactor(environment)
        raise InputError(*(_redact_error(error, redactor) for error in errors))
    return file, entry


def _choose_file_type(entry: Entry) -> type[Record]:
    """Return the kind of system that a file describes, going by its keys. Raise InputError unless there is just one."""
    keys = [key for key in _FILE_TYPES if isinstance(entry.value, dict) and key in entry.value]
    if not keys:
        message = (
            "the file does not say how to call your system. It needs `url` for a JSON endpoint, "
            "`model` and `base_url` for a chat model, `python` for a function, or `command` for a program."
        )
        raise InputError(entry.error_at(message), *_find_misspelt_kinds(entry))
    if keys[0] in ("python", "command") and len(keys) > 1:
        message = f"names a second system, beside `{keys[0]}`. Keep one, and remove the other's lines."
        raise InputError(entry.error_at(message, keys[1]))
    return _FILE_TYPES[keys[0]]


def _find_misspelt_kinds(entry: Entry) -> Iterator[InputProblem]:
    """Yield a problem for each unknown key that is close to one that names a kind of system, such as `pyton`."""
    if not isinstance(entry.value, dict):
        return
    known_keys = {key for file_type in _FILE_TYPES.values() for key in file_type.model_fields}
    for key in entry.value:
        intended = find_closest_word(key, _FILE_TYPES)
        if intended and key not in known_keys:
            yield entry.error_at(f"unknown key. Did you mean `{intended}`?", key)


def _redact_error(error: InputProblem, redactor: Redactor) -> InputProblem:
    """Return the error without secrets. Under `headers`, any value that it quotes is taken for one."""
    if error.key == "headers":
        return replace(error, message=re.sub(r"not `.*`", f"not {REDACTION_MARK}", error.message, flags=re.DOTALL))
    return replace(error, message=redactor.redact_value(error.message))


def _url_key(file: SystemFile) -> str:
    return "url" if isinstance(file, EndpointFile) else "base_url"


def _url_template(file: SystemFile) -> str:
    return file.url if isinstance(file, EndpointFile) else file.base_url


def _templates(file: SystemFile) -> dict[str, Any]:
    """Return the parts of the file that may hold placeholders, as JSON."""
    return file.model_dump(mode="json", include=_TEMPLATE_KEYS)


def _describe_url(file: SystemFile, environment: Mapping[str, str]) -> str:
    """Return the URL as it was written. If it uses variables, add the host that they lead to, without any login."""
    template = _url_template(file)
    if not find_variables(template):
        return template
    url = urlsplit(TemplateFiller(environment).fill_text(template))
    host = url.netloc.rpartition("@")[2]
    return f"{template}{RESOLVED_HOST_SEPARATOR}{url.scheme}://{host}"


def _digest_settings(file: SystemFile, environment: Mapping[str, str], secrets: tuple[str, ...]) -> str:
    """Return a digest of the settings that shape the system's answers, with their variables filled in.

    Secrets, the host, the price and the jobs are left out: a key may be replaced, and a server may move, while the
    answers stay the same.
    """
    filler = TemplateFiller(environment)
    url = urlsplit(filler.fill_text(_url_template(file)))
    settings = file.model_dump(mode="json", exclude_unset=True, exclude={"api_key_env", "price", "jobs"})
    settings |= filler.fill_json(_templates(file))
    settings[_url_key(file)] = f"{url.path}?{url.query}"
    settings["headers"] = {name: value for name, value in settings["headers"].items() if not is_secret_name(name)}
    return digest_definition(Redactor({}, secrets=secrets).redact_value(settings))


def _find_problems(file: SystemFile, environment: Mapping[str, str]) -> list[ValidationProblem]:
    """Return what would keep a well-formed file from being called, each with the path of its key."""
    problems = [*_find_template_problems(file, environment), *_find_api_key_problems(file, environment)]
    if problems:
        return problems  # The headers and the URL cannot be checked until they can be filled in.
    return [*_find_header_problems(file, environment), *_find_url_problems(file, environment)]


def _find_template_problems(file: SystemFile, environment: Mapping[str, str]) -> list[ValidationProblem]:
    """Return the placeholders that cannot be filled in, or else a problem if the case would never be sent."""
    from evalgate.systems.endpoint import choose_method

    problems: list[ValidationProblem] = []
    used_fields: set[str] = set()
    for key_path, template in walk_strings(_templates(file)):
        problems += [(key_path, message) for message in find_placeholder_errors(template, environment)]
        used_fields.update(find_request_fields(template))
    posts_whole_request = isinstance(file, EndpointFile) and file.body is None and choose_method(file) is not Method.GET
    problems += _find_session_problems(file, "session" in used_fields, posts_whole_request)
    if problems or posts_whole_request or used_fields & {"input", "id", "messages"}:
        return problems

    if isinstance(file, ModelFile):
        key = "prompt"
    elif file.body is None:
        key = "url"
    else:
        key = "body"
    return [((key,), 'has no {{input}}, so every case would ask the same question. Add it, in quotes: "{{input}}".')]


def _find_session_problems(file: SystemFile, is_used: bool, posts_whole_request: bool) -> Iterator[ValidationProblem]:
    """Yield a problem if a session id would be sent and never read, or read and never sent."""
    if isinstance(file, ModelFile):
        if is_used:
            yield (), "uses {{session}}, which only an endpoint hands back. Use {{conversation}}."
    elif not file.session and not file.session_header:
        if is_used:
            yield (), "uses {{session}}. Add `session`, the path to that id in the reply, or `session_header`."
    elif not is_used and not posts_whole_request:
        key = "session" if file.session else "session_header"
        yield (key,), 'is never sent back. Put "{{session}}" in the body, a header or the URL.'


def _find_api_key_problems(file: SystemFile, environment: Mapping[str, str]) -> Iterator[ValidationProblem]:
    if not isinstance(file, ModelFile) or not file.api_key_env:
        return
    variable = file.api_key_env
    api_key = environment.get(variable, "").strip()
    # A name that is not set and not in capitals may be the key itself, so no message may repeat it.
    variable_pattern = r"[A-Za-z_]\w*" if api_key else r"[A-Z_][A-Z0-9_]*"
    if not re.fullmatch(variable_pattern, variable):
        yield ("api_key_env",), "must be just the name of a variable that is set, such as OPENAI_API_KEY."
    elif not api_key:
        yield ("api_key_env",), f"the environment variable {variable} is not set. Set it to the key."
    elif not _is_valid_header_value(api_key):
        yield (
            ("api_key_env",),
            f"{variable} holds a line break or a character that cannot be part of a key. Set it again.",
        )


def _find_header_problems(file: SystemFile, environment: Mapping[str, str]) -> Iterator[ValidationProblem]:
    filler = TemplateFiller(environment)
    for name, template in file.headers.items():
        if not _HEADER_NAME.fullmatch(name) or not _is_valid_header_value(filler.fill_text(template).strip()):
            yield ("headers", name), "cannot be sent. A header takes ASCII on one line, and no space in its name."


def _find_url_problems(file: SystemFile, environment: Mapping[str, str]) -> Iterator[ValidationProblem]:
    url = TemplateFiller(environment).fill_text(_url_template(file))
    if not _is_http_url(url):
        yield (_url_key(file),), "is not a URL. Write it like http://localhost:8000/path."
    elif find_request_fields(urlsplit(url).netloc):
        yield (_url_key(file),), "lets a case choose the host. Use its fields in the path or the query only."


def _is_http_url(url: str) -> bool:
    import httpx

    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and parts.port != 0 and bool(httpx.URL(url).host)
    except (ValueError, httpx.InvalidURL):
        return False


def _is_valid_header_value(text: str) -> bool:
    return text.isascii() and text.isprintable()


def _find_secrets(file: SystemFile, environment: Mapping[str, str]) -> Iterator[str]:
    """Yield the secrets in a valid file, in each form in which a reply or an error might repeat them.

    A value is a secret if its key or its variable is named like one. So is the value of a variable that looks like a
    token and goes into a header or the URL.
    """
    filler = TemplateFiller(environment)
    if isinstance(file, ModelFile) and file.api_key_env:
        yield environment[file.api_key_env]
    for key_path, template in walk_strings(_templates(file)):
        in_header = key_path[0] == "headers"
        in_url = key_path[0] == _url_key(file)
        has_secret_name = is_secret_name(str(key_path[-1]))
        for variable in find_variables(template):
            value = environment[variable].strip()
            is_likely_token = (in_header or in_url) and _LOOKS_LIKE_TOKEN.fullmatch(value)
            if has_secret_name or is_likely_token or is_secret_name(variable):
                yield value
        # Outside the headers, a name is not enough: in a body, `key` is as often the name of a setting.
        is_credential = has_secret_name and (in_header or _LOOKS_LIKE_TOKEN.fullmatch(template))
        if is_credential and not find_request_fields(template):
            credential = filler.fill_text(template).strip()
            yield credential
            yield credential.rpartition(" ")[2]  # The token of "Bearer TOKEN".
    yield from _find_url_secrets(filler.fill_text(_url_template(file)))


def _find_url_secrets(url: str) -> Iterator[str]:
    """Yield the URL's login, and the values in its query that are named like secrets."""
    parts = urlsplit(url)
    for parameter in parts.query.split("&"):
        name, _, value = parameter.partition("=")
        if is_secret_name(name) and not find_request_fields(value):
            yield value
            yield unquote(value)
    if parts.username:
        password = parts.password or parts.username
        yield password
        yield unquote(password)
        login = unquote(f"{parts.username}:{parts.password or ''}")
        yield b64encode(login.encode()).decode()  # As it is sent in an Authorization header.
