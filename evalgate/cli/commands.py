"""Registers the commands. Importing a module of commands adds them to the application."""

from importlib import import_module

_ALL_MODULES = (
    "features.gate.commands.accept",
    "features.gate.commands.gate",
    "features.gate.commands.hook",
    "features.importing.commands",
    "features.importing.traces.commands",
    "features.incidents.commands",
    "features.judge.commands",
    "features.onboarding.commands",
    "features.outcomes.commands",
    "features.queries.commands.figures",
    "features.queries.commands.results",
    "features.queries.commands.rules",
    "features.review.commands.decisions",
    "features.review.commands.labels",
    "features.review.commands.proposals",
    "features.review.commands.status",
    "features.run.commands",
    "features.testing.commands",
    "report.commands",
    "web.commands",
)
_MODULES_OF_FREQUENT_COMMANDS = {
    "gate": "features.gate.commands.gate",
    "run": "features.run.commands",
    "test": "features.testing.commands",
}
"""The commands that hooks and CI wait for. They start without importing the others."""


def register_commands(needed: str | None = None) -> None:
    """Add the needed command to the application, and perhaps others. Without a name, add all of them."""
    modules = [_MODULES_OF_FREQUENT_COMMANDS[needed]] if needed in _MODULES_OF_FREQUENT_COMMANDS else _ALL_MODULES
    for module in modules:
        import_module(f"evalgate.{module}")
