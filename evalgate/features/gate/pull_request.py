"""Writes the release gate's verdict, or the reason that there is none, where a pull request shows it."""

from pathlib import Path

from evalgate.features.gate.build_annotations import annotate_errors, annotate_releases
from evalgate.features.gate.github_annotations import Annotation
from evalgate.features.gate.markdown_summary import render_summary
from evalgate.features.gate.views import ReleasesView
from evalgate.model.errors import EvalgateError
from evalgate.shared.markdown import code_block
from evalgate.store.step_summary import append_summary
from evalgate.store.workspace import Workspace
from evalgate.store.writing import write_file


class PullRequestReporter:
    """Writes the Markdown summary to its files, and collects the annotations for the caller to print."""

    def __init__(self, summary_file: Path | None, step_summary: Path | None) -> None:
        """`summary_file` will be replaced. `step_summary` is GitHub's file, which is added to."""
        if summary_file:
            Workspace.find(".").require_safe_output_path(summary_file)
        self._summary_file = summary_file
        self._step_summary = step_summary
        self.annotations: list[Annotation] = []
        """Messages that GitHub shows beside lines of the pull request's files. There are none outside GitHub."""

    def report_verdict(self, view: ReleasesView) -> None:
        """Write the summary of a verdict, and for GitHub build its annotations."""
        if not (self._summary_file or self._step_summary):
            return
        markdown = render_summary(view)
        if self._summary_file:
            write_file(self._summary_file, [markdown])
        if self._step_summary:
            append_summary(self._step_summary, markdown)
            self.annotations = annotate_releases(view, Workspace.find("."))

    def report_error(self, error: EvalgateError) -> None:
        """Tell GitHub of an error that kept the gate from reaching a verdict, with an annotation for each cause."""
        if self._step_summary:
            append_summary(self._step_summary, f"# evalgate: no verdict\n\n{code_block(str(error))}\n".encode())
            self.annotations = annotate_errors(error.faults)
