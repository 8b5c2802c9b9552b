"""`hook install` and `hook uninstall`."""

from evalgate.cli.screen import Screen
from evalgate.cli.terminal.drawing import draw
from evalgate.report.views.hook import HookView


@draw.register
def _hook(view: HookView, screen: Screen) -> None:
    by = f" by {view.workspace}" * (view.workspace != ".")
    for branch, stage in view.gated.items():
        screen.line((f"Merges into {branch} are gated{by}", "bold"), f"(stage {stage})")
    if not view.gated:
        screen.heading(f"No merge is gated{by}")
    screen.gap()
    for path, fate in view.files.items():
        screen.line(f"{fate:8}", path + ", and still runs first" * (fate == "kept"), indent=2, wrap=False)
    if view.config:
        screen.heading("Changed in the git config")
    for key, values in view.config.items():
        for line in [f"{key} = {value}" for value in values] or [f"{key} is unset"]:
            screen.line(line, indent=2, wrap=False)
    screen.notices(view.notices)
