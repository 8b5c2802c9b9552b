"""Generates the reference pages from the code. `make docs` runs it, and a test fails when a page is stale."""

from typer.main import get_command

from evalgate.cli.commands import register_commands
from evalgate.console.app import app
from evalgate.features.queries.describe_rules import list_checks
from harness import ROOT

GENERATED = "Generated from the code by `make docs`."


def commands():
    register_commands()
    root = get_command(app)
    intro = (
        f"{GENERATED} With `--json`, standard output is one JSON object, also for an error in the input. Output is "
        "plain text when it is piped or `NO_COLOR` is set."
    )
    return "\n\n".join(["# Commands", intro, *_sections(root, "evalgate", None)]) + "\n"


def _sections(command, name, parent):
    context = command.context_class(command, info_name=name, parent=parent, terminal_width=100)
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```"
    for child in command.list_commands(context) if hasattr(command, "commands") else ():
        yield from _sections(command.commands[child], child, context)


def checks():
    intro = f"{GENERATED} Every check also takes [`examples`](rules.md#examples). Each entry says when the check fails."
    blocks = ["# Checks", intro]
    for check in list_checks().checks:
        blocks += [f"## {check.name}", check.fails_when]
        rows = [
            f"| `{o.name}` | {'required' if o.required else f'`{o.default}`' if o.default else ''} | {o.meaning} |"
            for o in check.options
        ]
        if rows:
            blocks.append("\n".join(["| Option | Default | Meaning |", "|---|---|---|", *rows]))
    return "\n\n".join(blocks) + "\n"


PAGES = {"commands.md": commands, "checks.md": checks}

if __name__ == "__main__":
    for page, content in PAGES.items():
        (ROOT / "docs" / page).write_text(content(), encoding="utf-8")
