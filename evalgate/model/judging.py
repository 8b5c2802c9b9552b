"""The model judge: how a ruleset sets it up, and what it leaves under `reviews/RUN/`."""

from functools import cached_property
from typing import Literal

from pydantic import Field

from evalgate.model import canonical
from evalgate.model.labels import Binding, Confidence, Note
from evalgate.model.record import Record
from evalgate.model.roster import Label
from evalgate.model.run import Digest
from evalgate.model.values import Count, Name, Share, Text


class JudgePolicy(Record):
    name: Name
    model: Name | None = None
    base_url: Name | None = None
    api_key_env: Name | None = None
    """The name of the variable that holds the key."""
    min_recall: Share = 0.9
    """Of the failures that experts found, the share that the judge must have found too."""
    min_precision: Share = 0.8
    """Of the judge's failures, the share that experts must have confirmed."""
    min_failures: Count = 20
    """The failures that experts must have found, before those shares say anything."""

    @cached_property
    def identity(self) -> str:
        """A digest of all that shapes its verdicts. Another identity has to qualify anew."""
        return canonical.digest(canonical.line({"name": self.name, "model": self.model}))


class ImportedVerdict(Record):
    """One line of a file for `judge --import`."""

    case: Name
    criterion: Name
    verdict: Label
    reason: Text = ""
    passage: Text = ""
    confidence: Confidence | None = None


class JudgeNote(Note):
    """What one judge said under one prompt."""

    run: str
    criterion: str
    judge: Digest
    """Its identity."""
    prompt: str
    """The back end and the revision of its prompt, or `import`."""


class Judgement(JudgeNote):
    kind: Literal["judgement"]
    case: str
    binding: Binding
    verdict: Label
    reason: str = ""
    passage: str = ""
    confidence: Confidence | None = None
    boundary: bool = False
    """The answer escalated or abstained."""
    traits: dict[str, str] = Field(default_factory=dict)
    """The answer's `language`, `length` and `source_type`, and the model of its `system`, where each is known."""


class JudgeProbe(JudgeNote):
    """How the judge's verdicts moved when answers were changed in a way that should not move them."""

    kind: Literal["judge_probe"]
    rubric: Digest
    change: str
    tried: int
    moved: int
    fooled: int = 0
    """Answers that planted instructions moved to a pass. One is enough to disqualify."""


JudgeRecord = Judgement | JudgeProbe
