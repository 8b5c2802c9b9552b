"""The model judge: how a ruleset sets it up, and what it leaves under `reviews/RUN/`."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Literal

from pydantic import Field

from evalgate.model import canonical
from evalgate.model.labels import Binding, Confidence, EvidenceRecord
from evalgate.model.record import Problem, Record
from evalgate.model.roster import Label
from evalgate.model.run import Digest
from evalgate.model.system import Price
from evalgate.model.values import Choice, Count, JsonObject, Name, Share, Text, TrialCount

PLANTED = "planted"
"""The one change of a probe that can disqualify a judge."""

_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*|[A-Za-z_]+\d?")
_LOGIN = re.compile(r"://[^/$]*@")


class Backend(Choice):
    CHAT = "chat"
    """An OpenAI-compatible endpoint."""
    LOCAL = "local"
    """An entailment model on this machine. It judges support only."""


class JudgePolicy(Record):
    """The model judge, and what it takes to trust it."""

    name: Name
    backend: Backend = Backend.CHAT
    model: Name | None = None
    base_url: Name | None = None
    api_key_env: Name | None = None
    """The name of the variable that holds the key."""
    params: JsonObject = Field(default_factory=dict)
    """Further keys of each request, such as `temperature`. Null removes one that evalgate would send."""
    trials: TrialCount = 1
    """Calls for each question. If they disagree, the verdict is unknown."""
    context: Count = 100_000
    """Tokens of a prompt, at most. A longer one is not sent, and its verdict is unknown."""
    price: Price | None = None
    min_recall: Share = 0.9
    """Of the failures that experts found, the share that the judge must have found too."""
    min_precision: Share = 0.8
    """Of the judge's failures, the share that experts must have confirmed."""
    min_failures: Count = 20
    """The failures that experts must have found, before those shares say anything."""

    @classmethod
    def conflicts(cls, written: dict[str, Any]) -> Iterable[Problem]:
        """A ruleset is pinned with every run, so it must hold no secret."""
        if not _VARIABLE.fullmatch(str(written.get("api_key_env", "KEY")).strip()):
            yield ("api_key_env",), "must be the name of a variable, such as OPENAI_API_KEY, and never the key."
        if _LOGIN.search(str(written.get("base_url"))):
            yield ("base_url",), "holds a login, which every run would keep. Write it as ${VARIABLE}."
        if "${" in str(written.get("model")):
            yield ("model",), "cannot come from a variable, as a judge qualifies with one model. Write its name."
        params = written["params"] if isinstance(written.get("params"), dict) else {}
        for key in sorted(params.keys() & {"model", "messages", "stream", "n"}):
            yield ("params", key), "is set by evalgate. Remove it."
        if str(written.get("backend")).strip().casefold() == Backend.LOCAL:
            for key in sorted(written.keys() & {"base_url", "api_key_env", "params", "trials", "context", "price"}):
                yield (key,), "has no effect with `backend: local`. Remove it."

    @cached_property
    def identity(self) -> str:
        """A digest of all that shapes its verdicts. Another identity has to qualify anew."""
        beside = {"base_url", "api_key_env", "price", "min_recall", "min_precision", "min_failures"}
        shaping = self.model_dump(mode="json", exclude=beside, exclude_defaults=True)
        return canonical.digest(canonical.line({"model": self.model} | shaping))


class ImportedVerdict(Record):
    """One line of a file for `judge --import`."""

    case: Name
    criterion: Name
    verdict: Label
    reason: Text = ""
    passage: Text = ""
    confidence: Confidence | None = None


class Side(Choice):
    BASELINE = "baseline"
    CANDIDATE = "candidate"


class Winner(Choice):
    BASELINE = "baseline"
    CANDIDATE = "candidate"
    TIE = "tie"
    UNKNOWN = "unknown"


class ImportedPreference(Record):
    """One line of a file for `judge --against --import`."""

    case: Name
    criterion: Name
    first: Side
    """The answer that the judge saw first."""
    winner: Winner
    reason: Text = ""


class JudgeNote(EvidenceRecord):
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
    eligible: Digest | None = None
    """Of the sources that it was held to. The binding leaves out those that were retrieved and not cited."""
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


class Preference(JudgeNote):
    """Which of two answers the judge preferred, in one order. No gate reads it."""

    kind: Literal["judge_preference"]
    case: str
    baseline: Binding
    candidate: Binding
    first: Side
    winner: Winner
    reason: str = ""


JudgeRecord = Judgement | JudgeProbe | Preference
