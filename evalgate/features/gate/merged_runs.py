"""Tells cheaply whether a run that the base already holds can have a critical failure.

The base is the branch that a change would be merged into. The change cannot have forged such a run's stored results, so
the `reruns` condition need not check its answers again. Only a rule or a reviewer's rejection makes a case critical.
"""

from functools import cached_property

from evalgate.checks import catalog
from evalgate.features.gate.inputs import GateInputs
from evalgate.features.gate.merge_base import BaseBranch
from evalgate.features.gate.other_runs import OtherRun
from evalgate.features.review.reviewed_answers import digest_answer
from evalgate.model import canonical
from evalgate.model.errors import EvalgateError
from evalgate.model.labels import Review
from evalgate.model.outcomes import Event
from evalgate.model.roster import Label
from evalgate.model.ruleset import Criterion, Ruleset, Severity
from evalgate.model.run import Run
from evalgate.store.integrity import load_pinned_ruleset
from evalgate.store.runs import RUN_FILES, has_no_critical_result, open_run


class MergedRuns:
    """The runs that a base holds, as seen under the ruleset and the evidence of one verdict."""

    def __init__(self, inputs: GateInputs, base: BaseBranch) -> None:
        self._inputs = inputs
        self._base = base
        self._has_same_rules = {inputs.ruleset.digest: True}
        """By the digest of a ruleset, whether it finds the same critical failures as the current one."""

    def is_surely_not_critical(self, other: OtherRun) -> bool:
        """Return whether the base holds a run, and it has no critical failure or event. If in doubt, return False."""
        if not other.header or other.deleted_from or other.name in self._runs_with_events:
            return False
        if not all(f"runs/{other.name}/{file}" in self._base.unchanged_files for file in RUN_FILES):
            return False
        try:
            return (
                self._had_current_critical_rules(other.header)
                and has_no_critical_result(other.workspace, other.name)
                and not self._has_rejected_answer(other)
            )
        except EvalgateError:  # The full examination says what is damaged.
            return False

    def _had_current_critical_rules(self, header: Run) -> bool:
        """Return whether a run's stored critical findings are those that it would get today."""
        if any(header.revisions.get(name) != revision for name, revision in self._critical_revisions.items()):
            return False
        digest = header.inputs.ruleset
        if digest not in self._has_same_rules:
            earlier = load_pinned_ruleset(self._inputs.run.workspace, digest)
            self._has_same_rules[digest] = _describe_critical_rules(earlier) == self._critical_rules
        return self._has_same_rules[digest]

    def _has_rejected_answer(self, other: OtherRun) -> bool:
        """Return whether a run gave an answer that a reviewer has failed on a critical criterion."""
        if not self._critical_rejections:
            return False
        case_ids = {review.case for review in self._critical_rejections}
        rejected = {digest for review in self._critical_rejections for digest in review.binding.outputs}
        cases = open_run(other.workspace, other.name).find_cases_with_outputs(case_ids)
        return any(digest_answer(case, output) in rejected for case, outputs in cases for output in outputs)

    @cached_property
    def _critical_rules(self) -> str:
        return _describe_critical_rules(self._inputs.ruleset)

    @cached_property
    def _critical_revisions(self) -> dict[str, str]:
        criteria = _find_deciding_criteria(self._inputs.ruleset).values()
        return catalog.find_revisions(name for criterion in criteria for rule in criterion.checks for name in rule)

    @cached_property
    def _runs_with_events(self) -> set[str]:
        return {event.run.name for event in self._inputs.evidence.log.all(Event)}

    @cached_property
    def _critical_rejections(self) -> list[Review]:
        """Return every `fail` on a critical criterion, even if it was corrected or its author lacks the role for it."""
        log = self._inputs.evidence.log
        ruleset = self._inputs.ruleset
        items = {item for item in log.rejected_items if ruleset.severity(item[1]) is Severity.CRITICAL}
        if not items:
            return []
        reviews = log.for_rejected_items(items).all(Review)
        on_items = [review for review in reviews if (review.case, review.criterion) in items]
        return [review for review in on_items if review.verdict is Label.FAIL]


def _find_deciding_criteria(ruleset: Ruleset) -> dict[str, Criterion]:
    """Return the critical criteria by name, with those that they require, whose failure would skip them."""
    names = [name for name, criterion in ruleset.criteria.items() if criterion.severity is Severity.CRITICAL]
    criteria = {}
    while names:
        name = names.pop()
        if name in ruleset.criteria and name not in criteria:
            criteria[name] = ruleset.criteria[name]
            names += criteria[name].requires
    return criteria


def _describe_critical_rules(ruleset: Ruleset) -> str:
    """Return, as JSON, all of a ruleset that bears on what its critical checks find."""
    criteria = {name: criterion.dump_written_keys() for name, criterion in _find_deciding_criteria(ruleset).items()}
    return canonical.to_text([ruleset.answer.dump_written_keys(), criteria])
