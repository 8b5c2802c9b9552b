"""Finds, for `evalgate validate`, the calls and end states that cases expect and that no check compares."""

from collections.abc import Iterable, Iterator

from evalgate.checks.unchecked import list_missing_checks
from evalgate.model.case import Case, Turn
from evalgate.model.expected_values import CALLS_CHECK
from evalgate.model.ruleset import Ruleset


def find_agent_warnings(ruleset: Ruleset, cases: Iterable[Case]) -> list[str]:
    """Return a warning for each missing check and each tool that is left out, with the first case that needs it."""
    check_names = ruleset.check_names()
    warnings: dict[tuple[str, str], str] = {}
    for case in cases:
        for check in list_missing_checks(case, check_names):
            warning = f"nothing checks `{check}` of the case `{case.id}`. Add the check `{check}` to a criterion."
            warnings.setdefault(("check", check), warning)
        parts: list[Case | Turn] = [case, *case.turns]
        for part in parts:
            for tool in _find_uncompared_tools(case, part, ruleset):
                warning = (
                    f"the case `{case.id}` expects a call of `{tool}`, which is not compared. "
                    f"Add it to `tools` of the check `{CALLS_CHECK}`, or remove the call."
                )
                warnings.setdefault(("tool", tool), warning)
    return list(warnings.values())


def _find_uncompared_tools(case: Case, part: Case | Turn, ruleset: Ruleset) -> Iterator[str]:
    """Yield the tools that a case or its turn expects, and that `tools` leaves out in every use of `expect.calls`."""
    rules = [
        *case.checks,
        *part.checks,
        *(rule for criterion in ruleset.criteria.values() for rule in criterion.checks),
    ]
    selections = [rule[CALLS_CHECK].get("tools") for rule in rules if CALLS_CHECK in rule]
    for call in part.expect.calls or ():
        if selections and not any(tools is None or call.name in tools for tools in selections):
            yield call.name
