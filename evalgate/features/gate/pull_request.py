"""Tells a pull request the verdict on its releases, or why there is none."""

from pathlib import Path

from evalgate.features.gate import annotating, markdown_summary
from evalgate.features.gate.github_annotations import Annotation
from evalgate.features.gate.views import ReleasesView
from evalgate.model.errors import EvalgateError
from evalgate.shared.markdown import fenced
from evalgate.store.step_summary import append_summary
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file


class Outlets:
    """`file` is replaced. `step` is GitHub's step summary, which is added to, and with it come annotations."""

    def __init__(self, file: Path | None, step: Path | None) -> None:
        if file:
            Workspace.find(".").refuse_as_output(file)
        self._file, self._step = file, step
        self.annotations: list[Annotation] = []

    def verdict(self, view: ReleasesView) -> None:
        if self._file or self._step:
            text = markdown_summary.render(view)
            if self._file:
                write_file(self._file, [text])
            if self._step:
                append_summary(self._step, text)
                self.annotations = annotating.of_releases(view, Workspace.find("."))

    def failure(self, error: EvalgateError) -> None:
        if self._step:
            append_summary(self._step, f"# evalgate: no verdict\n\n{fenced(str(error))}\n".encode())
            self.annotations = annotating.of_faults(error.faults)
