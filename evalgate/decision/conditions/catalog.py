"""Lists the conditions of a release, in the order in which the gate measures and shows them.

To add one, write its function and its `ConditionDeclaration` in a module of this package, and list it here. Have the
function return None where the ruleset does not ask for it. `evalgate verify` computes stored verdicts again, and would
report an old one as changed if it gained a condition.
"""

from evalgate.decision.conditions.approvals import APPROVALS
from evalgate.decision.conditions.capacity import CAPACITY
from evalgate.decision.conditions.coverage import COVERAGE
from evalgate.decision.conditions.declaration import ConditionDeclaration
from evalgate.decision.conditions.documents import DOCUMENTS
from evalgate.decision.conditions.drop import DROP
from evalgate.decision.conditions.evidence import EVIDENCE
from evalgate.decision.conditions.observed import FRESH, HISTORY, POLICY, RERUNS
from evalgate.decision.conditions.outcomes import OUTCOMES
from evalgate.decision.conditions.predictions import FIELDS, LABELS
from evalgate.decision.conditions.rates import AUTOMATION, CRITICAL, FLAKY, INCOMPLETE, MAJOR
from evalgate.decision.conditions.regression import REGRESSION
from evalgate.decision.conditions.retrieval import RETRIEVAL
from evalgate.decision.conditions.review import REVIEW
from evalgate.decision.conditions.slices import SLICES
from evalgate.decision.conditions.trials import TRIALS

CONDITIONS: tuple[ConditionDeclaration, ...] = (
    EVIDENCE,
    COVERAGE,
    CRITICAL,
    MAJOR,
    FLAKY,
    TRIALS,
    DROP,
    AUTOMATION,
    INCOMPLETE,
    REVIEW,
    CAPACITY,
    REGRESSION,
    RERUNS,  # No other run of the same system failed where this one passes.
    DOCUMENTS,
    SLICES,
    LABELS,
    FIELDS,
    RETRIEVAL,
    APPROVALS,
    OUTCOMES,
    FRESH,  # The run was made with the current files.
    HISTORY,  # The target branch's evidence was not changed or deleted.
    POLICY,  # The rules, the cases and the choice of system are those of the target branch.
)

SIGNABLE_CONDITIONS = tuple(declaration.id for declaration in CONDITIONS if declaration.can_be_signed_off)
"""The ids of the conditions that, when inconclusive, a reviewer can make pass with `review signoff`."""


def find_declaration(condition_id: str) -> ConditionDeclaration:
    """Return the declaration of the condition with this id, which must exist."""
    return next(declaration for declaration in CONDITIONS if declaration.id == condition_id)
