"""Draws the list of files that a command wrote."""

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen
from evalgate.model.verdict import quantity
from evalgate.shared.views import FilesView


@draw.register
def _files(view: FilesView, screen: Screen) -> None:
    screen.heading(f"Wrote {quantity(len(view.files), 'file')}" + f" in {view.folder}" * (view.folder != "."))
    generated = (".schemas/", "runs/", "reviews/") if len(view.files) > 4 else ()
    for name in dict.fromkeys(name.split("/")[0] + "/" if name.startswith(generated) else name for name in view.files):
        screen.line(name, indent=2, wrap=False)
    screen.notices(view.notices)
    screen.next(*view.next)
