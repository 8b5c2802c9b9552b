"""One command's calls to a judge: cached, counted, held to a budget, and several at a time."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import Any, TypeVar

from evalgate.features.judge.chat.prompts import Question, estimate_tokens
from evalgate.features.judge.chat.replies import Reply
from evalgate.features.judge.families import shared_family
from evalgate.features.judge.judge_run import JudgeRun
from evalgate.features.judge.spending import Meter, Tokens
from evalgate.features.judge.views.judge import Latency, Usage
from evalgate.features.run.relay import relayed
from evalgate.model.errors import EvalgateError, Fault, InputError
from evalgate.model.judging import Backend
from evalgate.model.output import Output
from evalgate.model.redaction import Redactor
from evalgate.model.system import ModelFile
from evalgate.shared.execution.choose import executor_at
from evalgate.shared.execution.executor import Executor
from evalgate.shared.progress import Progress, silent
from evalgate.store.judge_cache import JudgeCache, key_for
from evalgate.store.workspace import Workspace
from evalgate.systems.base import FatalError, System
from evalgate.systems.calling import Call, Caller
from evalgate.systems.system_file import build_judge_chat
from evalgate.systems.template import TemplateFiller, find_placeholder_errors

T = TypeVar("T")
R = TypeVar("R")

NOT_ASKED = Reply(fault="it was not asked", settled=False)
_REPLY_TOKENS = 200
"""Expected of a reply, where `params` sets no limit."""
_HOPELESS = 20
"""So many failed calls with none answered point to the endpoint, not to the cases."""


@dataclass(frozen=True)
class JudgeOptions:
    jobs: int | None = None
    retries: int = 2
    timeout: float = 120
    rate: float | None = None
    max_calls: int | None = None
    max_cost: float | None = None
    dry_run: bool = False
    cluster: str | None = None
    progress: Progress = silent
    ask_key: Callable[[str], str] = lambda _variable: ""
    """Gives the key when its variable is not set."""
    tell: Callable[[str], object] = lambda _message: None


class JudgeClient:
    def __init__(self, bench: JudgeRun, terms: JudgeOptions, executor: Executor) -> None:
        self.terms, self.executor, self.policy, self._bench = terms, executor, bench.policy, bench
        self.meter = Meter(bench.policy.price, terms.max_calls, terms.max_cost)
        self._cache, self._lock = JudgeCache(bench.desk.workspace), Lock()
        self._turns: dict[str, Lock] = {}
        self._errors: dict[str, str] = {}
        self._counted: set[str] = set()
        self._stopped = self._endpoint = ""
        self._system: System | None = None
        self._caller: Caller | None = None

    def open(self) -> None:
        """Sends nothing. A dry run needs no key."""
        policy, file, environment = self.policy, self._bench.file, dict(os.environ)
        if not policy.model or not policy.base_url:
            remedy = "needs `model` and `base_url`, or `backend: local`. Or else hand its verdicts in with --import."
            raise InputError(Fault(remedy, file, key="judge"))
        if self.terms.max_cost is not None and not policy.price:
            remedy = "has no `price`, which --max-cost needs. Add `price: {input: N, output: N}`, for a million tokens."
            raise InputError(Fault(remedy, file, key="judge"))
        if flaw := next(find_placeholder_errors(policy.base_url, environment), None):
            raise InputError(Fault(flaw, file, key="judge.base_url"))
        self._endpoint = TemplateFiller(environment).fill_text(policy.base_url)
        if self.terms.dry_run:
            return
        if (name := policy.api_key_env) and not environment.get(name, "").strip():
            environment[name] = self.terms.ask_key(name)
        model = ModelFile(model=policy.model, base_url=policy.base_url, api_key_env=name)
        chat = build_judge_chat(model, environment, self.terms.timeout, file)
        build = partial(_workers_chat, model, self.terms.timeout, file)
        self._system = system = relayed(chat, self.executor, build, self._bench.desk.workspace)
        redactor = Redactor(environment, policy.base_url, system.description.secrets)
        self._caller = Caller(system, redactor, self.terms.retries, self.terms.rate)
        system.open()

    def close(self) -> None:
        if self._system:
            self._system.close()

    def ask(self, question: Question, trial: int) -> Reply:
        body = question.body(self.policy)
        if (size := estimate_tokens(body)) > self.policy.context:
            return Reply(
                fault=f"the prompt has about {size} tokens, and the judge's `context` is {self.policy.context}"
            )
        key, limit = key_for(self._endpoint, body, trial), body.get("max_completion_tokens") or body.get("max_tokens")
        # A twin of a request that is under way waits for its reply.
        with self._turns.setdefault(key, Lock()):
            if output := self._cache.get(key):
                with self._lock:
                    self.meter.cached += 1
            elif key not in self._counted:
                self._counted.add(key)
                expected = Tokens(size, limit if isinstance(limit, int) else _REPLY_TOKENS)
                output = self._call(Call({"id": key, "body": body}, trial), expected)
        if output:
            return Reply(str(output.output), output.meta.get("spoilt", ""))
        return Reply(fault=f"the call failed: {self._errors[key]}", settled=False) if key in self._errors else NOT_ASKED

    def admit(self, expected: Tokens) -> bool:
        """Counts a call that is about to be made, or says that it may not be."""
        with self._lock:
            if not self._stopped and not self.meter.admit(expected):
                self._stopped = "The budget allows no more calls."
            if self.terms.dry_run and not self._stopped:
                self.meter.spend(expected)
            return not self._stopped and not self.terms.dry_run

    def each(self, work: Callable[[T], R], items: Iterable[T], total: int) -> Iterable[R]:
        """In order. One copy of a local model serves one answer at a time."""
        serial = self.terms.dry_run or (self.policy.backend is Backend.LOCAL and not self.executor.remote)
        jobs = self.terms.jobs or self.executor.slots
        results = map(work, items) if serial else self.executor.map_in_order(work, items, jobs, self._wind_down)
        return self.terms.progress(results, "Judging", total)

    def report(self) -> dict[str, Any]:
        """The keys that a view gains from calls."""
        meter, notices = self.meter, []
        system = self._bench.desk.run.header.origin.model
        if system and self.policy.model and (family := shared_family(system, self.policy.model)):
            notices.append(f"The judge and the system, {system}, are of one family ({family}), which it may favour.")
        if self._errors:
            notices.append(f"A call failed: {next(iter(self._errors.values())).rstrip('.')}.")
        if self.terms.dry_run:
            notices += ["The budget would stop it early."] * bool(self._stopped)
        elif self._stopped or self._errors:
            notices.append(f"{self._stopped} Repeat the command to ask for what is missing.".strip())
        latency = Latency(*found, len(meter.latencies)) if (found := meter.latency()) else None
        counts = (meter.calls, meter.cached, meter.failed, meter.tokens.input, meter.tokens.output, meter.estimated)
        return {"usage": Usage(*counts, meter.cost, latency, bool(self._stopped)), "notices": notices}

    def _call(self, call: Call, expected: Tokens) -> Output | None:
        if not self.admit(expected) or not self._caller:
            return None
        output = self._caller.answer(call)
        if not output.error:
            self._cache.put(output)
        with self._lock:
            if output.error:
                self.meter.fail(expected)
                self._errors[output.case] = output.error
                if self.meter.failed >= _HOPELESS and not self.meter.latencies:
                    self._stopped = f"It stopped after {_HOPELESS} failed calls with none answered."
                return None
            counted = output.meta.get("tokens", {})
            self.meter.spend(expected, Tokens(**counted) if len(counted) == 2 else None, output.cost)
            self.meter.latencies.append(output.latency_ms or 0)
        return output

    def _wind_down(self, interrupted: bool) -> None:
        """Calls that are under way are paid for, so their replies are waited for and kept."""
        self._stopped = "It was interrupted."
        if self._system:
            self._system.closed.set()
        if interrupted:
            self.terms.tell("Waiting for the calls that are under way. Ctrl-C again gives them up.")


def _workers_chat(model: ModelFile, timeout: float, ruleset: str, _workspace: Workspace) -> System:
    return build_judge_chat(model, dict(os.environ), timeout, ruleset)


@contextmanager
def sitting_for(bench: JudgeRun, terms: JudgeOptions) -> Iterator[JudgeClient]:
    with (
        executor_at(None if terms.dry_run else terms.cluster) as executor,
        closing(JudgeClient(bench, terms, executor)) as sitting,
    ):
        try:
            if bench.policy.backend is Backend.CHAT:
                sitting.open()
            yield sitting
        except FatalError as error:
            message = str(error).replace("the system's file", "the judge's `params`")
            if sitting.meter.latencies:
                raise EvalgateError(f"{message} Then repeat the command: the replies so far are kept.") from None
            raise InputError(message) from None
