"""From a ruleset's `judge` to something that assesses an answer, for each criterion."""

import time
from dataclasses import replace
from functools import cached_property
from typing import Protocol

from evalgate.judge import entailment
from evalgate.judge.material import UNSOURCED, Assessment, Exhibit, about
from evalgate.judge.pointwise import Pointwise
from evalgate.judge.spending import Tokens
from evalgate.model.errors import InputError
from evalgate.model.judging import Backend
from evalgate.model.roster import Label
from evalgate.report import words
from evalgate.store.model_folder import folder_digest, model_folder
from evalgate.store.workspace import Workspace
from evalgate.workflows.judging.bench import Bench
from evalgate.workflows.judging.sitting import NOT_ASKED, Sitting


class Assessor(Protocol):
    @property
    def prompt(self) -> str: ...

    def assess(self, exhibit: Exhibit) -> Assessment: ...


def assessors(bench: Bench, sitting: Sitting) -> dict[str, Assessor]:
    criteria = {name: bench.desk.ruleset.criteria[name] for name in bench.criteria}
    if bench.policy.backend is Backend.CHAT:
        trials = bench.policy.trials
        return {name: Pointwise(sitting.ask, c.rubric or "", c.per_claim, trials) for name, c in criteria.items()}
    if others := [name for name, criterion in criteria.items() if not criterion.per_claim]:
        raise InputError(
            f"the local judge judges support only, so not {words.some(others)}. Choose others with --criterion, "
            "or give a criterion that is about support `per_claim: true`."
        )
    return dict.fromkeys(criteria, _Local(sitting, bench.desk.workspace))


class _Local:
    """One answer is one call. The model is loaded for the first."""

    def __init__(self, sitting: Sitting, workspace: Workspace) -> None:
        self._sitting, self._name = sitting, sitting.policy.model or entailment.DEFAULT_MODEL
        self._folder = model_folder(workspace, self._name)

    @cached_property
    def prompt(self) -> str:
        """Holds what the name stands for, so that other weights under the same name have to qualify anew."""
        if self._folder:
            weights = folder_digest(self._folder).removeprefix("sha256:")
        else:
            if not entailment.cached_commit(self._name) and not self._sitting.terms.dry_run:
                _ = self._model  # Downloads it.
            weights = entailment.cached_commit(self._name) or ""
        return f"local/{entailment.REVISION}/{weights[:12] or self._name}"

    @cached_property
    def _model(self) -> entailment.Entailment:
        return entailment.Entailment(str(self._folder or self._name))

    def assess(self, exhibit: Exhibit) -> Assessment:
        if not exhibit.claims:
            return Assessment(Label.UNKNOWN, "the answer has no claims to hold to a source")
        if bare := next((claim for claim in exhibit.claims if not claim.sources), None):
            return about(bare, UNSOURCED)
        if not self._sitting.admit(Tokens()):
            return Assessment(Label.UNKNOWN, NOT_ASKED.fault, settled=False)
        model, start = self._model, time.monotonic()
        found = model.judge([(claim.text, [source.text for source in claim.sources]) for claim in exhibit.claims])
        self._sitting.meter.latencies.append(round((time.monotonic() - start) * 1000))
        said = Assessment(found.verdict, found.reason, found.passage, found.confidence)
        if exhibit.boundary and said.verdict is Label.PASS:
            return replace(said, verdict=Label.UNKNOWN, reason="its claims hold, but it cannot judge a handoff")
        return said
