"""The delays and attempt counts of retries, on a system that never really waits."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest

from evalgate.model.redaction import Redactor
from evalgate.systems.base import CallError, FatalError, RateLimited, System, SystemDescription
from evalgate.systems.calling import Call, Caller


class Clock(Event):
    """Stands in for `System.closed`. Waiting on it only moves the time on."""

    def __init__(self):
        super().__init__()
        self.waits = []

    def wait(self, timeout=None):
        if timeout:
            self.waits.append(timeout)
        return False

    def monotonic(self):
        return sum(self.waits)


class Failing(System):
    """Raises each of the errors in turn, and then answers."""

    def __init__(self, errors):
        super().__init__(SystemDescription("python", "failing"), timeout=1)
        self.errors = list(errors)

    def call(self, request):
        if self.errors:
            raise self.errors.pop(0)
        return {"output": "fine"}


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr("evalgate.systems.calling.time", clock)
    return clock


def call(clock, errors, retries):
    system = Failing(errors)
    system.closed = clock
    return Caller(system, Redactor({}), retries, calls_per_minute=None).get_output(Call({"id": "a"}))


def test_the_backoff_doubles_up_to_its_limit_and_none_follows_the_last_attempt(clock):
    output = call(clock, [CallError(f"error {n}") for n in range(20)], retries=9)
    assert output.error == "error 9" and list(output.attempts) == [f"error {n}" for n in range(9)]
    assert clock.waits == pytest.approx([0.25, 0.5, 1, 2, 4, 8, 16, 30, 30], rel=0.25)


def test_retry_after_takes_the_place_of_the_backoff(clock):
    output = call(clock, [CallError("busy", retry_after=7)], retries=1)
    assert output.output == "fine" and list(output.attempts) == ["busy"] and clock.waits == [7]


def test_a_rate_limit_pauses_for_longer_each_time_until_a_call_is_answered(clock):
    system = Failing([RateLimited("busy")] * 4)
    system.closed = clock
    caller = Caller(system, Redactor({}), retries=2, calls_per_minute=None)
    assert caller.get_output(Call({"id": "a"})).error == "busy"
    assert caller.get_output(Call({"id": "b"})).output == "fine"
    system.errors = [RateLimited("busy")]
    assert caller.get_output(Call({"id": "c"})).output == "fine"
    assert clock.waits == [5, 10, 20, 40, 5]


def test_calls_that_meet_one_rate_limit_together_make_one_pause(clock):
    all_under_way = Barrier(6)

    class Crowded(Failing):
        def call(self, request):
            if self.errors:
                all_under_way.wait(timeout=60)
            return super().call(request)

    system = Crowded([RateLimited("busy")] * 6)
    system.closed = clock
    caller = Caller(system, Redactor({}), retries=0, calls_per_minute=None)
    with ThreadPoolExecutor(6) as pool:
        assert all(output.error for output in pool.map(caller.get_output, [Call({"id": "a"})] * 6))
    assert caller.get_output(Call({"id": "b"})).output == "fine" and clock.waits == [5]


def test_a_final_error_is_not_retried(clock):
    assert call(clock, [CallError("no", final=True)], retries=5).error == "no" and not clock.waits


def test_a_pause_that_is_too_long_is_fatal_even_on_the_last_attempt(clock):
    with pytest.raises(FatalError, match="a pause of 301 seconds"):
        call(clock, [CallError("busy", retry_after=301)], retries=0)
