"""What a run says about itself, in `run.json`."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from evalgate.model.record import Record

Digest = Annotated[str, Field(pattern=r"^sha256:[0-9a-f]{64}$")]
OriginKind = Literal["live", "captured", "synthetic"]


class Origin(Record):
    """Where the outputs came from."""

    kind: OriginKind
    adapter: str
    command: str
    """The command, function, endpoint or file, with secrets removed."""
    model: str | None = None
    definition: Digest | None = None
    """Of the settings that shape the system's answers."""
    kept_from: str | None = None
    """The run whose outputs were kept, with `--from`."""
    commit: str | None = None
    dirty: bool | None = None
    """Whether the work tree differed from the commit, evidence aside. Absent outside git."""
    versions: dict[str, str] = Field(default_factory=dict)


class Inputs(Record):
    """The pinned files under `runs/_inputs/`."""

    cases: Digest
    sources: Digest
    ruleset: Digest


class Selection(Record):
    """The part of a suite that a partial run holds."""

    ids: tuple[str, ...] = ()
    slices: tuple[str, ...] = ()
    of: int
    """The cases of the whole suite."""


class Run(Record):
    format: int
    name: str
    suite: str
    created: datetime
    origin: Origin
    inputs: Inputs
    cases: int
    trials: int = 1
    """The least number of trials that the run asked of every case."""
    partial: Selection | None = None
    watched: dict[str, Digest] = Field(default_factory=dict)
    """The files that the ruleset's `watch` patterns matched."""
    revisions: dict[str, str] = Field(default_factory=dict)
    """Of the code behind `results.jsonl`: each check, and the reader of answers."""
