"""Draws the list of files that a command wrote."""

from evalgate.console.drawing import draw
from evalgate.console.screen import Screen
from evalgate.model.verdict import format_count
from evalgate.shared.views import FilesView

_GENERATED_FOLDERS = (".schemas/", "runs/", "reviews/")
_SHORT_LIST = 4


@draw.register
def _draw_files(view: FilesView, screen: Screen) -> None:
    """Draw the files that were written, then any notices and the commands to run next."""
    place = "" if view.folder == "." else f" in {view.folder}"
    screen.heading(f"Wrote {format_count(len(view.files), 'file')}{place}")
    for name in _shorten_list(view.files):
        screen.line(name, indent=2, wrap=False)
    screen.notices(view.notices)
    screen.next_commands(*view.next)


def _shorten_list(files: list[str]) -> list[str]:
    """Return the names to show. In a long list, a folder of generated files stands for all the files in it."""
    if len(files) > _SHORT_LIST:
        files = [name.split("/")[0] + "/" if name.startswith(_GENERATED_FOLDERS) else name for name in files]
    return list(dict.fromkeys(files))
