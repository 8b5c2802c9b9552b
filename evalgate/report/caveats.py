"""Words the caveats of a verdict for an audience that may not see the details in which they are stated.

No caveat is ever withheld. So these sentences hold only counts and evalgate's own words, and name no case, person or
tenant. The gate's own notices, such as that on a provisional judge, reach every audience as they are.
"""

from collections.abc import Iterator, Sequence

from evalgate.decision.conditions.catalog import find_declaration
from evalgate.decision.signoffs import find_valid_signoffs
from evalgate.features.gate.evaluation import GateResult
from evalgate.model.verdict import Condition, ConditionState, format_count
from evalgate.report.allowed import WITHHELD
from evalgate.report.release_note import describe_synthetic_outcomes
from evalgate.report.views import ReportView


def list_caveats(whole: ReportView, shown_conditions: Sequence[Condition], result: GateResult | None) -> Iterator[str]:
    """Yield what a reader must know to weigh the verdict. `whole` is the report before it was filtered."""
    if result:
        yield from describe_synthetic_outcomes(result)
    if whole.known_failures:
        count = format_count(len(whole.known_failures), "known failure")
        yield f"The verdict does not count {count}: wrong answers that a person has accepted."
    if whole.exceptions:
        yield f"The verdict relies on {format_count(len(whole.exceptions), 'exception')} that a person has granted."
    signoffs = find_valid_signoffs(result.candidate_context, result.inputs.definitions) if result else []
    if any(signoff.scope for signoff in signoffs):
        yield "An approval or a sign-off holds only within limits that its reviewer set. Ask the sender for them."
    for condition, shown in zip(whole.conditions, shown_conditions, strict=True):
        if condition.signed_off:
            yield f"The condition `{condition.id}` is met only because a reviewer signed it off."
        elif shown.detail == WITHHELD and condition.state is ConditionState.NOT_MEASURED:
            yield f"The condition `{condition.id}` could not be measured. The details are withheld."
        elif shown.detail == WITHHELD and condition.state is not ConditionState.PASS:
            headline = find_declaration(condition.id).headline_of(condition)
            cases = format_count(len(condition.cases), "case")
            yield f"{headline.replace('{cases}', cases)} The details are withheld."
