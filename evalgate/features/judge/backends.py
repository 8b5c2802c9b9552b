"""From a ruleset's `judge` to something that assesses an answer, for each criterion."""

import time
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Protocol

from evalgate.features.judge.chat.pointwise import Pointwise
from evalgate.features.judge.client import NOT_ASKED, JudgeClient
from evalgate.features.judge.entailment import model as entailment
from evalgate.features.judge.judge_input import UNSOURCED, Assessment, JudgeInput, about
from evalgate.features.judge.judge_run import JudgeRun
from evalgate.features.judge.spending import Tokens
from evalgate.features.run.relay import own_copy
from evalgate.model.errors import EvalgateError, InputError
from evalgate.model.judging import Backend
from evalgate.model.roster import Label
from evalgate.shared import phrases
from evalgate.shared.execution.job import Job
from evalgate.store.model_folder import folder_digest, model_folder
from evalgate.store.workspace import Workspace

Claims = list[tuple[str, list[str]]]
"""Each with the texts of its sources."""

_loading = Lock()


class Assessor(Protocol):
    @property
    def prompt(self) -> str: ...

    def assess(self, exhibit: JudgeInput) -> Assessment: ...


def assessors(bench: JudgeRun, sitting: JudgeClient) -> dict[str, Assessor]:
    criteria = {name: bench.desk.ruleset.criteria[name] for name in bench.criteria}
    if bench.policy.backend is Backend.CHAT:
        trials = bench.policy.trials
        return {name: Pointwise(sitting.ask, c.rubric or "", c.per_claim, trials) for name, c in criteria.items()}
    if others := [name for name, criterion in criteria.items() if not criterion.per_claim]:
        raise InputError(
            f"the local judge judges support only, so not {phrases.some(others)}. Choose others with --criterion, "
            "or give a criterion that is about support `per_claim: true`."
        )
    return dict.fromkeys(criteria, _Local(sitting, bench.desk.workspace))


@dataclass
class _Model(Job[Claims | None, tuple[str, entailment.Support | None, int]]):
    """Says which weights it has and, of any claims, what they make of them and in how many milliseconds."""

    name: str
    root: Path
    download: bool

    def __call__(self, claims: Claims | None) -> tuple[str, entailment.Support | None, int]:
        with _loading:
            weights, model = self._weights, self._entailment if claims else None
        start = time.monotonic()
        return weights, model.judge(claims) if model and claims else None, round((time.monotonic() - start) * 1000)

    @cached_property
    def _weights(self) -> str:
        if folder := model_folder(own_copy(self.root), self.name):
            return folder_digest(folder).removeprefix("sha256:")
        if self.download and not entailment.cached_commit(self.name):
            _ = self._entailment
        return entailment.cached_commit(self.name) or ""

    @cached_property
    def _entailment(self) -> entailment.Entailment:
        return entailment.Entailment(str(model_folder(own_copy(self.root), self.name) or self.name))


class _Local:
    """One answer is one call. The model is loaded for the first."""

    def __init__(self, sitting: JudgeClient, workspace: Workspace) -> None:
        self._sitting, self._name = sitting, sitting.policy.model or entailment.DEFAULT_MODEL
        self._model = sitting.executor.place(_Model(self._name, workspace.root, not sitting.terms.dry_run))
        self._weights = self._model(None)[0]

    @property
    def prompt(self) -> str:
        """Holds what the name stands for, so that other weights under the same name have to qualify anew."""
        return f"local/{entailment.REVISION}/{self._weights[:12] or self._name}"

    def assess(self, exhibit: JudgeInput) -> Assessment:
        if not exhibit.claims:
            return Assessment(Label.UNKNOWN, "the answer has no claims to hold to a source")
        if bare := next((claim for claim in exhibit.claims if not claim.sources), None):
            return about(bare, UNSOURCED)
        if not self._sitting.admit(Tokens()):
            return Assessment(Label.UNKNOWN, NOT_ASKED.fault, settled=False)
        claims = [(claim.text, [source.text for source in claim.sources]) for claim in exhibit.claims]
        weights, found, latency = self._model(claims)
        if weights != self._weights or not found:
            raise EvalgateError(f"the workers hold different weights of `{self._name}`. Give all of them the same.")
        self._sitting.meter.latencies.append(latency)
        said = Assessment(found.verdict, found.reason, found.passage, found.confidence)
        if exhibit.boundary and said.verdict is Label.PASS:
            return replace(said, verdict=Label.UNKNOWN, reason="its claims hold, but it cannot judge a handoff")
        return said
