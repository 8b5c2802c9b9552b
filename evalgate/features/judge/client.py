"""Makes one `judge` command's calls to the judge's model: cached, counted, within a budget, and several at a time.

A chat judge's questions go through `JudgeClient.ask`. The local judge runs its own model, and uses the client only for
the budget, the executor and the progress bar.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import Any, TypeVar

from evalgate.decision.figures.latency import summarize_latency
from evalgate.features.judge.chat.prompts import Question, estimate_tokens
from evalgate.features.judge.chat.replies import Reply
from evalgate.features.judge.families import find_shared_family
from evalgate.features.judge.judge_run import JudgeRun
from evalgate.features.judge.spending import Tokens, UsageMeter
from evalgate.features.judge.views.judge import Usage
from evalgate.features.run.relay import relay_to_workers
from evalgate.model.errors import InputError, InputProblem
from evalgate.model.judge_policy import Backend
from evalgate.model.model_settings import Api
from evalgate.model.output import Output
from evalgate.model.redaction import Redactor
from evalgate.model.system import ModelFile
from evalgate.shared.execution.choose import open_executor
from evalgate.shared.execution.executor import Executor
from evalgate.shared.progress import Progress, no_progress
from evalgate.store.judge_cache import JudgeCache, make_cache_key
from evalgate.store.workspace import Workspace
from evalgate.systems.base import FatalError, System
from evalgate.systems.calling import Call, Caller
from evalgate.systems.chat import UNUSABLE_REPLY_KEY
from evalgate.systems.system_file import build_judge_chat
from evalgate.systems.template import TemplateFiller, find_placeholder_errors

T = TypeVar("T")
R = TypeVar("R")

NOT_ASKED = Reply(error="it was not asked", answered=False)
"""The reply to a question that was never sent, because of a dry run, the budget or a stop."""

_DEFAULT_REPLY_TOKENS = 200
"""The tokens that a reply is expected to have, where the judge's `params` set no limit."""
_MAX_FAILURES_WITHOUT_ANSWER = 20
"""So many failed calls with none answered point to the endpoint, not to the cases."""


@dataclass(frozen=True)
class JudgeOptions:
    """The options of the `judge` command that control its calls, and its ways to talk to the user."""

    jobs: int | None = None
    """How many calls to make at one time. The executor has a default."""
    retries: int = 2
    timeout: float = 120
    """The seconds that one attempt may take."""
    calls_per_minute: float | None = None
    max_calls: int | None = None
    max_cost: float | None = None
    dry_run: bool = False
    """If true, calls and tokens are counted, and nothing is sent or stored."""
    cluster: str | None = None
    """The address of a Dask scheduler whose workers make the calls."""
    progress: Progress = no_progress
    ask_for_key: Callable[[str], str] = lambda _variable: ""
    """Is given the name of the API key's variable if that is not set, and returns the key."""
    notify: Callable[[str], object] = lambda _message: None
    """Shows the user a message while the command is running."""


class JudgeClient:
    """The connection to a run's judge for one command. Several threads may use it at once."""

    def __init__(self, run: JudgeRun, options: JudgeOptions, executor: Executor) -> None:
        self.options = options
        self.executor = executor
        self.policy = run.policy
        self.meter = UsageMeter(run.policy.price, options.max_calls, options.max_cost)
        self.fatal_error = ""
        """Why no call can succeed, with the remedy. It is empty until a call shows that."""
        self._run = run
        self._cache = JudgeCache(run.open_run.workspace)
        self._meter_lock = Lock()
        self._locks_by_cache_key: dict[str, Lock] = {}
        self._errors_by_cache_key: dict[str, str] = {}
        self._attempted_cache_keys: set[str] = set()
        self._stop_reason = ""
        """Why no more calls are made. It is empty while they are."""
        self._endpoint: object = ""
        """What tells this judge's server from others in the cache."""
        self._system: System | None = None
        self._caller: Caller | None = None

    def open_chat(self) -> None:
        """Validate a chat judge's settings, and get ready to call it. Nothing is sent, and a dry run needs no key."""
        policy = self.policy
        file = self._run.ruleset_file
        environment = dict(os.environ)
        if not policy.model or not policy.base_url:
            remedy = "needs `model` and `base_url`, or `backend: local`. Or import its verdicts with --import."
            raise InputError(InputProblem(remedy, file, key="judge"))
        if self.options.max_cost is not None and not policy.price:
            remedy = "has no `price`, which --max-cost needs. Add `price: {input: N, output: N}`, for a million tokens."
            raise InputError(InputProblem(remedy, file, key="judge"))
        url_error = next(find_placeholder_errors(policy.base_url, environment), None)
        if url_error:
            raise InputError(InputProblem(url_error, file, key="judge.base_url"))
        self._endpoint = TemplateFiller(environment).fill_text(policy.base_url)
        if policy.api is not Api.CHAT or policy.headers:  # A gateway may choose the model by a header.
            self._endpoint = [self._endpoint, policy.api.value, policy.headers]
        if self.options.dry_run:
            return

        key_variable = policy.api_key_env
        if key_variable and not environment.get(key_variable, "").strip():
            environment[key_variable] = self.options.ask_for_key(key_variable)
        model = ModelFile.from_section(policy)
        chat = build_judge_chat(model, environment, self.options.timeout, file)
        build_on_worker = partial(_build_chat_on_worker, model, self.options.timeout, file)
        self._system = relay_to_workers(chat, self.executor, build_on_worker, self._run.open_run.workspace)
        redactor = Redactor(environment, policy.base_url, self._system.description.secrets)
        self._caller = Caller(self._system, redactor, self.options.retries, self.options.calls_per_minute)
        self._system.open()

    def close(self) -> None:
        """Close the connection, and cancel any calls that are under way."""
        if self._system:
            self._system.close()

    def ask(self, question: Question, trial: int) -> Reply:
        """Return the chat judge's reply to a question, from the cache if it is there.

        `trial` numbers the repetitions of one question, each of which gets its own call. A reply without text says why.
        """
        body = question.request_body(self.policy)
        prompt_tokens = estimate_tokens(body)
        if prompt_tokens > self.policy.context:
            return Reply(
                error=f"the prompt has about {prompt_tokens} tokens, and the judge's `context` is {self.policy.context}"
            )
        cache_key = make_cache_key(self._endpoint, body, trial)
        # If the same request is under way in another thread, this waits for it, and then finds its reply in the cache.
        with self._locks_by_cache_key.setdefault(cache_key, Lock()):
            output = self._cache.get(cache_key)
            if output:
                with self._meter_lock:
                    self.meter.cached += 1
            elif cache_key not in self._attempted_cache_keys:
                self._attempted_cache_keys.add(cache_key)
                expected = Tokens(prompt_tokens, _expected_reply_tokens(body))
                request = {"id": cache_key, "body": body, "fallback_formats": question.fallback_formats(self.policy)}
                output = self._call_and_cache(Call(request, trial), expected)
        if output:
            return Reply(text=str(output.output), error=output.meta.get(UNUSABLE_REPLY_KEY, ""))
        if cache_key in self._errors_by_cache_key:
            return Reply(error=f"the call failed: {self._errors_by_cache_key[cache_key]}", answered=False)
        return NOT_ASKED

    def reserve_call(self, expected: Tokens) -> bool:
        """Count a call against the budget, and return whether to make it. A dry run counts it, and returns False."""
        with self._meter_lock:
            if self._stop_reason:
                return False
            if not self.meter.try_reserve(expected):
                self._stop_reason = "The budget allows no more calls."
                return False
            if self.options.dry_run:
                self.meter.record_success(expected)
                return False
            return True

    def map_with_progress(
        self, work: Callable[[T], R], items: Iterable[T], total: int, label: str = "Judging"
    ) -> Iterable[R]:
        """Call `work` on each of the `total` items, in parallel where that helps, and yield the results in order."""
        # One copy of a local model serves only one answer at a time.
        has_one_local_model = self.policy.backend is Backend.LOCAL and not self.executor.remote
        results: Iterable[R]
        if self.options.dry_run or has_one_local_model:
            results = map(work, items)
        else:
            threads = self.options.jobs or self.executor.slots
            results = self.executor.map_in_order(work, items, threads, on_early_exit=self._stop_starting_calls)
        return self.options.progress(results, label, total)

    def usage_fields(self) -> dict[str, Any]:
        """Return the `usage` and `notices` fields of the command's view."""
        meter = self.meter
        usage = Usage(
            calls=meter.calls,
            cached=meter.cached,
            failed=meter.failed,
            input_tokens=meter.tokens.input,
            output_tokens=meter.tokens.output,
            estimated=meter.estimated,
            cost=meter.cost,
            latency_ms=summarize_latency(meter.latencies),
            stopped=bool(self._stop_reason),
        )
        return {"usage": usage, "notices": self._notices()}

    def _notices(self) -> list[str]:
        """Return warnings about a judge that may be biased, calls that failed, and work that was left undone."""
        notices = []
        system = self._run.open_run.run.header.origin.model
        family = find_shared_family(system, self.policy.model) if system and self.policy.model else None
        if family:
            notices.append(f"The judge and the system, {system}, are of one family ({family}), which it may favour.")
        errors = list(self._errors_by_cache_key.values())
        if errors:
            notices.append(f"A call to the judge failed: {errors[0].rstrip('.')}.")
        if self.options.dry_run:
            if self._stop_reason:
                notices.append("The budget would stop it early.")
        elif self.fatal_error:
            notices.append(f"{self._stop_reason} Then repeat the command to ask for what is missing.")
        elif errors and not self.meter.latencies:
            advice = "No call was answered. Fix the cause, in the ruleset's `judge` or at its server, and try again."
            notices.append(f"{self._stop_reason} {advice}".strip())
        elif self._stop_reason or errors:
            notices.append(f"{self._stop_reason} Repeat the command to ask for what is missing.".strip())
        return notices

    def _call_and_cache(self, call: Call, expected: Tokens) -> Output | None:
        """Make the call if the budget allows it, and return its output. Return None if it is not made, or fails."""
        if not self.reserve_call(expected) or not self._caller:
            return None
        try:
            output = self._caller.get_output(call)
        except FatalError as error:
            self._record_fatal_error(error, expected)
            return None
        if output.error:
            self._record_failure(call.request["id"], output.error, expected)
            return None
        self._cache.put(output)
        counts = output.meta.get("tokens", {})
        counted = Tokens(counts["input"], counts["output"]) if "input" in counts and "output" in counts else None
        with self._meter_lock:
            self.meter.record_success(expected, counted, output.cost)
            self.meter.latencies.append(output.latency_ms or 0)
        return output

    def _record_failure(self, cache_key: str, error: str, expected: Tokens) -> None:
        with self._meter_lock:
            self.meter.record_failure(expected)
            self._errors_by_cache_key[cache_key] = error
            if self.meter.failed >= _MAX_FAILURES_WITHOUT_ANSWER and not self.meter.latencies:
                self._stop_reason = f"It stopped after {_MAX_FAILURES_WITHOUT_ANSWER} failed calls with none answered."

    def _record_fatal_error(self, error: FatalError, expected: Tokens) -> None:
        """Start no more calls. The command still ends as usual, so that it stores and counts the replies it has."""
        with self._meter_lock:
            self.meter.record_failure(expected)
            self.fatal_error = str(error).replace("the system's file", "the judge's `params`")
            self._stop_reason = f"It stopped: {self.fatal_error}"

    def _stop_starting_calls(self, by_ctrl_c: bool) -> None:
        """Let no further call start. Those under way are paid for, so their replies are waited for and cached."""
        self._stop_reason = "It was interrupted."
        if self._system:
            self._system.closed.set()
        if by_ctrl_c:
            self.options.notify("Waiting for the calls that are under way. Press Ctrl-C again to abandon them.")


@contextmanager
def open_judge_client(run: JudgeRun, options: JudgeOptions) -> Iterator[JudgeClient]:
    """Yield a client for the run's judge, and close it afterwards.

    Raises InputError at the end if no call could succeed, as with a bad key, and there is no reply to report on.
    """
    cluster = None if options.dry_run else options.cluster
    with open_executor(cluster) as executor, closing(JudgeClient(run, options, executor)) as client:
        if run.policy.backend is Backend.CHAT:
            client.open_chat()
        yield client
        if client.fatal_error and not client.meter.latencies and not client.meter.cached:
            raise InputError(client.fatal_error)


def _expected_reply_tokens(body: dict[str, Any]) -> int:
    limit = body.get("max_completion_tokens") or body.get("max_output_tokens") or body.get("max_tokens")
    return limit if isinstance(limit, int) else _DEFAULT_REPLY_TOKENS


def _build_chat_on_worker(model: ModelFile, timeout: float, ruleset_file: str, _workspace: Workspace) -> System:
    """Build the judge's adapter on a cluster's worker, from the worker's own variables, so that no key travels."""
    return build_judge_chat(model, dict(os.environ), timeout, ruleset_file)
