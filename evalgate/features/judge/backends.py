"""Builds the assessor for each criterion that a model judge grades, on the back end that the ruleset chooses.

The `chat` back end asks a chat model to apply the criterion's rubric. The `local` back end runs an entailment model on
this machine, or on a cluster's workers, and can only tell whether the sources support an answer's claims.
"""

import time
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import NamedTuple, Protocol

from evalgate.decision.judge.provisional import Yardstick, find_yardstick
from evalgate.features.judge.chat.pointwise import ChatAssessor
from evalgate.features.judge.client import NOT_ASKED, JudgeClient
from evalgate.features.judge.entailment import model as entailment
from evalgate.features.judge.entailment.verdict import SupportVerdict
from evalgate.features.judge.judge_input import NO_ELIGIBLE_SOURCE, Assessment, JudgeInput, attribute_to_claim
from evalgate.features.judge.judge_run import JudgeRun
from evalgate.features.judge.spending import Tokens
from evalgate.features.run.relay import find_worker_workspace
from evalgate.model.errors import EvalgateError, InputError
from evalgate.model.judge_policy import Backend
from evalgate.model.roster import Label
from evalgate.shared import phrases
from evalgate.shared.execution.job import Job
from evalgate.store.model_folder import find_model_folder, folder_digest
from evalgate.store.workspace import Workspace

_WEIGHTS_ID_LENGTH = 12
_model_loading_lock = Lock()


class Assessor(Protocol):
    """Judges answers on one criterion."""

    @property
    def prompt(self) -> str:
        """Return the name of the back end and of its prompt or weights, which is stored with each verdict."""

    def assess(self, judge_input: JudgeInput) -> Assessment:
        """Return the judge's verdict on one answer."""


def build_assessors(run: JudgeRun, client: JudgeClient) -> dict[str, Assessor]:
    """Return an assessor for each of the run's chosen criteria. Raise InputError if the back end cannot judge one."""
    criteria = {name: run.open_run.ruleset.criteria[name] for name in run.criteria}
    if run.policy.backend is Backend.CHAT:
        return {
            name: ChatAssessor(
                client.ask,
                criterion.rubric or "",
                criterion.per_claim,
                run.policy.trials,
                against_reference=find_yardstick(criterion) is Yardstick.REFERENCE,
                reads_case_rubric=criterion.reads_case_rubric,
            )
            for name, criterion in criteria.items()
        }
    unsupported = [name for name, criterion in criteria.items() if not criterion.per_claim]
    if unsupported:
        raise InputError(
            "the local judge only checks that sources support an answer, "
            f"so it cannot judge {phrases.list_some(unsupported)}. "
            "Choose others with --criterion, "
            "or give a criterion that is about support `per_claim: true`."
        )
    return dict.fromkeys(criteria, _LocalAssessor(client, run.open_run.workspace))


class _EntailmentResult(NamedTuple):
    weights_id: str
    support: SupportVerdict | None
    """None if no claims were given."""
    latency_ms: int


@dataclass
class _EntailmentJob(Job[entailment.ClaimsWithSources | None, _EntailmentResult]):
    """Runs the entailment model on one answer's claims, in this process or on a cluster's worker."""

    model_name: str
    """A folder in the workspace, or a name on the Hugging Face hub."""
    workspace_root: Path
    may_download: bool

    def __call__(self, claims: entailment.ClaimsWithSources | None) -> _EntailmentResult:
        """Return the model's verdict on the claims. Given None, only report which weights this process has."""
        with _model_loading_lock:
            weights_id = self._weights_id
            if not claims:
                return _EntailmentResult(weights_id, support=None, latency_ms=0)
            model = self._model
        start = time.monotonic()
        support = model.judge(claims)
        return _EntailmentResult(weights_id, support, latency_ms=round((time.monotonic() - start) * 1000))

    @cached_property
    def _weights_id(self) -> str:
        """Return the digest of the model's folder, or its commit on the hub, or "" if it is not on this machine."""
        folder = find_model_folder(find_worker_workspace(self.workspace_root), self.model_name)
        if folder:
            return folder_digest(folder).removeprefix("sha256:")
        if self.may_download and not entailment.find_cached_commit(self.model_name):
            _ = self._model  # Loading the model downloads it.
        return entailment.find_cached_commit(self.model_name) or ""

    @cached_property
    def _model(self) -> entailment.EntailmentModel:
        folder = find_model_folder(find_worker_workspace(self.workspace_root), self.model_name)
        return entailment.EntailmentModel(str(folder or self.model_name))


class _LocalAssessor:
    """Judges support with the entailment model, which is loaded for the first answer. An answer counts as one call."""

    def __init__(self, client: JudgeClient, workspace: Workspace) -> None:
        self._client = client
        self._model_name = client.policy.model or entailment.DEFAULT_MODEL
        job = _EntailmentJob(self._model_name, workspace.root, may_download=not client.options.dry_run)
        self._run_model = client.executor.place(job)
        self._weights_id = self._run_model(None).weights_id

    @property
    def prompt(self) -> str:
        """Return a name that identifies the weights, so that other weights under one model name must qualify again."""
        return f"local/{entailment.REVISION}/{self._weights_id[:_WEIGHTS_ID_LENGTH] or self._model_name}"

    def assess(self, judge_input: JudgeInput) -> Assessment:
        """Return whether the sources support all of the answer's claims."""
        if not judge_input.claims:
            return Assessment(Label.UNKNOWN, "the answer has no claims to compare with a source")
        for claim in judge_input.claims:
            if not claim.sources:
                return attribute_to_claim(claim, NO_ELIGIBLE_SOURCE)
        if not self._client.reserve_call(Tokens()):
            return Assessment(Label.UNKNOWN, NOT_ASKED.error, answered=False)

        claims = [(claim.text, [source.text for source in claim.sources]) for claim in judge_input.claims]
        weights_id, support, latency_ms = self._run_model(claims)
        if weights_id != self._weights_id or not support:
            raise EvalgateError(
                f"the workers hold different weights of `{self._model_name}`. Give all of them the same."
            )
        self._client.meter.latencies.append(latency_ms)
        assessment = Assessment(support.verdict, support.reason, support.passage, support.confidence)
        if judge_input.escalates_or_abstains and assessment.verdict is Label.PASS:
            return replace(
                assessment,
                verdict=Label.UNKNOWN,
                reason="the claims are supported, but the local judge cannot judge a handoff",
            )
        return assessment
