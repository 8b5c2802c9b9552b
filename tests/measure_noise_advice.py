"""Measures how often the gate does what `evalgate noise` says, on synthetic systems. It takes some minutes.

Each repeat takes the advice from a new run of 3 trials. It then gates the unchanged system against a baseline and an
earlier accepted run, with the further calls of suspect cases, and gates a system that dropped by the smallest drop.
"""

import random
from dataclasses import dataclass, replace
from statistics import fmean, median_high
from types import SimpleNamespace

from evalgate.decision.noise.advice import USUAL_MAX_DROP, choose_plan, list_trial_plans, measure_noise
from evalgate.decision.noise.comparing import DropTest
from evalgate.decision.noise.follow_up import plan_follow_up
from evalgate.decision.noise.trials import CaseTrials, PairedCase
from evalgate.model.gate_policy import Trials
from evalgate.model.verdict import ConditionState

REPEATS = 200
rng = random.Random(1)


@dataclass(frozen=True)
class System:
    chances: list[float]
    document_size: int = 1
    uptime: float = 1
    """The chance that a document does not fail as a whole in one round."""

    def document(self, case):
        return str(int(case) // self.document_size)

    def draw(self, trials):
        documents = range(0, len(self.chances), self.document_size)
        is_up = [[rng.random() < self.uptime for _ in range(trials)] for _ in documents]
        return {
            str(case): CaseTrials(tuple(up and rng.random() < chance for up in is_up[case // self.document_size]))
            for case, chance in enumerate(self.chances)
        }

    def advise(self):
        trials = self.draw(3)
        cases = {case: SimpleNamespace(document=self.document(case), high_risk=False) for case in trials}
        run = SimpleNamespace(cases=cases, ruleset=SimpleNamespace(trials=Trials()))
        return choose_plan(list_trial_plans(run, measure_noise(run, trials), 3), USUAL_MAX_DROP)

    def gate(self, baselines, plan):
        """Returns the state of each comparison of a new run."""
        after = self.draw(plan.trials)
        budget = int(Trials().follow_up * plan.calls)
        while True:
            tests = []
            for before in baselines:
                pairs = [PairedCase(case, before[case], after[case], self.document(case)) for case in after]
                tests.append(DropTest(pairs, plan.max_drop, comparisons=2))
            calls = plan_follow_up(tests, budget)
            if not calls:
                return {test.state for test in tests}
            for case, count in calls.items():
                chance = self.chances[int(case)] * self.uptime
                after[case] += CaseTrials(extra=tuple(rng.random() < chance for _ in range(count)))
                budget -= count


def list_systems(cases):
    yield "mostly stable", System([1 if n < 0.8 * cases else 0.9 if n < 0.95 * cases else 0.5 for n in range(cases)])
    yield "as noisy as tau-bench's", System([rng.betavariate(0.62, 0.85) for _ in range(cases)])
    yield "documents fail whole", System([1 if n % 5 else 0.9 for n in range(cases)], document_size=5, uptime=0.95)


def measure(system):
    plans = list(filter(None, (system.advise() for _ in range(REPEATS))))
    passed = []
    blocked = []
    for plan in plans:
        baselines = [system.draw(plan.trials), system.draw(plan.trials)]
        worse = replace(system, uptime=max(system.uptime - plan.smallest_drop / fmean(system.chances), 0))
        passed.append(system.gate(baselines, plan) == {ConditionState.PASS})
        blocked.append(ConditionState.FAIL in worse.gate(baselines[:1], plan))
    trials, limit, drop = median_high((plan.trials, plan.max_drop, plan.smallest_drop) for plan in plans)
    return f"{trials} | {100 * limit:g}% | {100 * drop:g}% | {fmean(passed):.1%} | {fmean(blocked):.1%}"


if __name__ == "__main__":
    for cases in (30, 100, 300):
        for name, system in list_systems(cases):
            print(f"| {name} | {cases} | {measure(system)} |", flush=True)
