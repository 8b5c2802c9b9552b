"""Generates the reference pages from the code. `make docs` runs it, and a test fails when a page is stale.

An option that several commands or checks have, with the same meaning, is explained once at the top of its page.
"""

import re
from collections import Counter
from typing import NamedTuple

from typer.main import get_command

from evalgate.cli.commands import register_commands
from evalgate.console.app import app
from evalgate.features.queries.describe_rules import list_checks
from harness import ROOT

GENERATED = "Generated from the code by `make docs`."


class Option(NamedTuple):
    """An option or an argument, as it is written and with its meaning."""

    name: str
    meaning: str


def commands():
    """Return the page of every command, with its arguments and options."""
    register_commands()
    root = get_command(app)
    contexts = list(_walk(root.context_class(root, info_name="evalgate")))
    repeated = _find_shared([_list_parameters(context) for context in contexts])
    # Any other argument, such as FILE, is only understood beside its command.
    shared = [parameter for parameter in repeated if parameter.name.startswith("-") or parameter.name == "RUN"]
    without_json = ", ".join(
        f"`{context.command_path}`"
        for context in contexts
        if not _is_group(context) and not any("--json" in parameter.opts for parameter in context.command.params)
    )
    blocks = [
        "# Commands",
        f"{GENERATED} Every command takes `--help`. With `--json`, standard output is one JSON object, also for an "
        f"error in the input. Only these lack it: {without_json}. Output is plain text when it is piped or `NO_COLOR` "
        "is set.",
        "## Shared arguments and options",
        "These mean the same wherever a command lists them without an explanation of its own.",
        _format_list(shared),
    ]
    for context in contexts:
        blocks += _describe_command(context, shared)
    return _join(blocks)


def checks():
    """Return the page of every built-in check, with its options."""
    all_checks = list_checks().checks
    options = {check.name: [_describe_check_option(option) for option in check.options] for check in all_checks}
    shared = _find_shared(options.values())
    blocks = [
        "# Checks",
        f"{GENERATED} Each entry says when the check fails. Every check also takes [`examples`](rules.md#examples).",
        "## Shared options",
        _format_list(shared),
    ]
    for check in all_checks:
        own = [option for option in options[check.name] if option not in shared]
        blocks += [f"## {check.name}", check.fails_when, _format_list(own, _name_shared(options[check.name], shared))]
    return _join(blocks)


def _walk(context):
    """Yield the context of a command, and then those of all the commands under it, in the order of the help."""
    yield context
    if _is_group(context):
        for name in context.command.list_commands(context):
            child = context.command.commands[name]
            yield from _walk(child.context_class(child, info_name=name, parent=context))


def _is_group(context):
    return hasattr(context.command, "commands")


def _describe_command(context, shared):
    """Return the blocks of one command's section. Its heading names the arguments."""
    command = context.command
    arguments = [re.sub(r"[{}]", "", piece) for piece in command.collect_usage_pieces(context) if piece != "[OPTIONS]"]
    usage = [context.command_path] if _is_group(context) else [context.command_path, *arguments]
    parameters = _list_parameters(context)
    own = [parameter for parameter in parameters if parameter not in shared]
    options = [parameter for parameter in parameters if parameter.name.startswith("-")]
    description = " ".join(command.help.replace("\b", "").split())
    return [f"## {' '.join(usage)}", description, _format_list(own, _name_shared(options, shared))]


def _list_parameters(context):
    """Return a command's arguments and options, other than `--json` and `--help`."""
    parameters = []
    for parameter in context.command.params:
        record = parameter.get_help_record(context)
        if record is None or "--json" in parameter.opts:
            continue
        name, meaning = record
        if not name.startswith("-"):
            # The heading already shows whether an argument is required, and whether it repeats.
            name = re.search(r"[A-Z_]+", name)[0]
            meaning = meaning.removesuffix("[required]")
        parameters.append(Option(name, " ".join(meaning.split())))
    return parameters


def _describe_check_option(option):
    if option.required:
        return Option(option.name, f"{option.meaning} [required]")
    if option.default:
        return Option(option.name, f"{option.meaning} [default: `{option.default}`]")
    return Option(option.name, option.meaning)


def _find_shared(option_lists):
    """Return the options that are in several lists, sorted. A name with several meanings gets its most common one."""
    shared = {}
    for option, count in Counter(option for options in option_lists for option in options).most_common():
        if count > 1:
            shared.setdefault(_short_name(option), option)
    return sorted(shared.values())


def _short_name(option):
    """Return an option's name without its alias or its value: `--output` for `-o, --output FILE`."""
    return option.name.rpartition(", ")[2].split()[0]


def _name_shared(options, shared):
    return [f"`{_short_name(option)}`" for option in options if option in shared]


def _format_list(options, shared_names=()):
    lines = [f"- `{option.name}`: {option.meaning}" for option in options]
    if shared_names:
        lines.append(f"- Shared: {', '.join(shared_names)}")
    return "\n".join(lines)


def _join(blocks):
    return "\n\n".join(block for block in blocks if block) + "\n"


PAGES = {"commands.md": commands, "checks.md": checks}

if __name__ == "__main__":
    for page, content in PAGES.items():
        (ROOT / "docs" / page).write_text(content(), encoding="utf-8")
