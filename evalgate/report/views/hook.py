"""What `hook install` and `hook uninstall` did."""

from dataclasses import dataclass


@dataclass(frozen=True)
class HookView:
    workspace: str
    """From the top of the repository."""
    gated: dict[str, str]
    """The stage of each branch that the workspace gates now."""
    files: dict[str, str]
    """What became of each: `written`, `kept`, `removed` or `restored`."""
    config: dict[str, list[str]]
    """Each key of the git config that changed, with its values now."""
    notices: list[str]
