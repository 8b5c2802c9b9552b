"""Fills in the ruleset that `evalgate init` writes: the criterion for a right answer, `watch`, and any model judge.

The templates are edited as text, so that their comments stay.
"""

import json
from collections.abc import Collection
from urllib.parse import parse_qs, urlsplit

from pydantic import ValidationError

from evalgate.checks.library.expect_present import ExpectedKey
from evalgate.model.errors import InputError
from evalgate.model.judge_policy import JudgePolicy
from evalgate.model.record import list_validation_problems
from evalgate.model.redaction import is_secret_name
from evalgate.shared.watch_advice import EXAMPLE_WATCH_LINE, suggest_watch_line
from evalgate.store.workspace import Workspace

_CRITERIA_KEY = b"\ncriteria:\n"
_CORRECT = """\
  correct:
    severity: major
    checks:
{checks}
      # A case with no right answer and no checks of its own waits for you, instead of passing.
      - {presence_check}
{undecided}
"""
_UNDECIDED_TO_PERSON = """\
    rubric: correct            # what you go by in `evalgate review`, where the checks cannot tell
"""
_UNDECIDED_TO_JUDGE = """\
    undecided: judge           # where the checks cannot tell, the judge reads the answer, and then you
    rubric: correct
"""
_WATCH = """
# Your system's code, prompts and settings. If one of these files changes, a merge needs a new `evalgate test`.
{line}
"""
_JUDGE = """
judge:
  name: judge
  model: {model}
  base_url: {url}
  # api_key_env: OPENAI_API_KEY    # the variable that holds the key, if the server needs one
  provisional: true            # it may pass an answer once it does well on answers whose verdict is known
"""


def fill_ruleset(template: bytes, expected_keys: Collection[str], judge: JudgePolicy | None) -> bytes:
    """Return a ruleset's text with a first criterion that checks these keys of `expect`, and with the judge.

    The reference is always checked, so that one which is added to a case later takes effect.
    """
    keys = [key for key in ExpectedKey if key is ExpectedKey.REFERENCE or key in expected_keys]
    criterion = _CORRECT.format(
        checks="\n".join(f"      - expect.{key}" for key in keys),
        presence_check="expect.present" if len(keys) == 1 else f"expect.present: {{keys: [{', '.join(keys)}]}}",
        undecided=_UNDECIDED_TO_JUDGE if judge else _UNDECIDED_TO_PERSON,
    )
    ruleset = template.replace(_CRITERIA_KEY, _CRITERIA_KEY + criterion.encode(), 1)
    if judge:
        ruleset += _JUDGE.format(model=json.dumps(judge.model), url=json.dumps(judge.base_url)).encode()
    return ruleset


def add_watch(ruleset: bytes, ruleset_file: str, workspace: Workspace) -> tuple[bytes, str]:
    """Return a ruleset's text with `watch`, and a notice about it.

    The key is commented out unless the workspace's system file already shows which code it runs.
    """
    line = suggest_watch_line(workspace)
    if line:
        notice = f"{ruleset_file} has `{line}`. Add any other code, prompts and data that shape the answers."
    else:
        line = f"# {EXAMPLE_WATCH_LINE}"
        notice = f"List your bot's files under `watch` in {ruleset_file}, so that a change to them requires a new test."
    return ruleset + _WATCH.format(line=line).encode(), notice


def build_judge(model: str | None, url: str | None) -> JudgePolicy | None:
    """Return the judge that `--judge-model` and `--judge-url` describe, or None. Raise InputError if they are wrong."""
    if model is None and url is None:
        return None
    if not model or not url:
        raise InputError("--judge-model and --judge-url go together. Give the model's name and its server's address.")
    _require_plain_url(url)
    try:
        return JudgePolicy.model_validate({"name": "judge", "model": model, "base_url": url})
    except ValidationError as error:
        problems = list_validation_problems(error)
        options = {"model": "--judge-model", "base_url": "--judge-url"}
        raise InputError(*(f"{options[str(path[0])]} {message}" for path, message in problems)) from None


def describe_judge(judge: JudgePolicy, ruleset_file: str) -> str:
    """Return the notice that says what the judge will be sent, and how to give it a key."""
    return (
        f"The judge {judge.model} is sent the answers that the rules cannot decide, and test answers made from your "
        f"references. If its server needs a key, set `api_key_env` in {ruleset_file}."
    )


def existing_ruleset_error(ruleset_file: str) -> InputError:
    """Return the error for a judge that cannot be set up, because `init` changes no file that exists."""
    return InputError(
        f"{ruleset_file} exists already, and `init` changes no file. To add a judge, write "
        "`judge: {name: judge, model: NAME, base_url: URL, provisional: true}` there, "
        "and give a criterion `undecided: judge` and `rubric: correct`."
    )


def _require_plain_url(url: str) -> None:
    """Raise InputError unless the address is an HTTP one without a key, or comes from a variable."""
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    is_variable = url.startswith("${")
    is_http_url = parts.scheme in ("http", "https") and parts.hostname
    if not is_variable and not is_http_url:
        raise InputError("--judge-url is not a URL. Write it like http://localhost:11434/v1.")
    if any(is_secret_name(name) and "${" not in values[0] for name, values in parse_qs(parts.query).items()):
        raise InputError("--judge-url holds a key, which would be stored with every run. Write it as ${VARIABLE}.")
