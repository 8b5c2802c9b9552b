"""Records the decisions that go beyond a label: `review override`, `review signoff` and `review reaffirm`.

A label is a reviewer's verdict on a criterion, which is one thing that an answer must get right. An override accepts a
rule's failure on one case. A sign-off approves a gate condition that waits for a person. A reaffirmation carries a
criterion's labels over to a reworded rubric.
"""

from difflib import ndiff
from typing import Any, TypeVar

from pydantic import ValidationError

from evalgate.decision.case_status import CaseState
from evalgate.decision.conditions.catalog import SIGNABLE_CONDITIONS, find_declaration
from evalgate.decision.conditions.declaration import SignoffRule
from evalgate.decision.conditions.observed import RERUNS
from evalgate.decision.labels.consensus import rubric_content, rubric_digest
from evalgate.decision.review.panels import failed_by_rule
from evalgate.decision.review.reaffirming import find_reaffirmable
from evalgate.features.review.context import decision_date
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.views.decisions import OverrideView, ReaffirmView, SignoffView
from evalgate.model import canonical
from evalgate.model.errors import InputError, InputProblem, suggest_known_word
from evalgate.model.labels import Override, Reaffirmation, Review, Signoff, Statement, WorkspaceListing
from evalgate.model.record import format_key_path, list_validation_problems
from evalgate.model.roster import normalise_reviewer_id
from evalgate.model.ruleset import Ruleset
from evalgate.shared.evaluating import reference_to_run
from evalgate.shared.loading import hash_current_definitions
from evalgate.store import integrity
from evalgate.store.releases import read_releases

StatementT = TypeVar("StatementT", bound=Statement)

_TOKEN_DIGITS = 8


def record_override(
    opened: OpenRun, case_id: str, criterion: str, reviewer: str, reason: str, until: str, scope: str | None = None
) -> OverrideView:
    """Store the criterion owner's acceptance of a rule's failure on one case of this run, until a date.

    Raises InputError if the override is not permitted, or there is no such failure.
    """
    problem = opened.find_item_problem(case_id, criterion)
    if problem:
        raise InputError(problem.message)
    case = opened.results.cases[case_id]
    _require_permission(opened, reviewer, opened.context.authority.owner_role(criterion), case)
    if not failed_by_rule(case, criterion):
        raise InputError(
            f"no major or critical rule of `{criterion}` failed on `{case_id}`, so there is nothing to override. "
            "A review settles everything else: see `evalgate review queue`."
        )
    override = build_statement(
        Override,
        opened,
        reviewer,
        reason,
        kind="override",
        run=reference_to_run(opened.run),
        case=case_id,
        criterion=criterion,
        rubric=rubric_digest(opened.ruleset, criterion),
        until=_parse_expiry(opened, until),
        scope=scope,
    )
    return OverrideView(
        run=opened.run.header.name,
        case=case_id,
        criterion=criterion,
        severity=opened.ruleset.severity(criterion),
        until=override.until,
        stored=opened.store([override]),
        before=opened.review_state.after.cases[case_id].status,
        after=opened.with_records([override]).review_state.after.cases[case_id].status,
    )


def record_signoff(
    opened: OpenRun, condition: str, reviewer: str, reason: str, until: str | None = None, scope: str | None = None
) -> SignoffView:
    """Store a sign-off of a gate condition. It holds for this run while the ruleset, cases and sources are the same.

    Raises InputError if the condition cannot be signed off.
    """
    if condition not in SIGNABLE_CONDITIONS:
        raise InputError(
            f"`{condition}` is not a condition that can be signed off. "
            f"{suggest_known_word(condition, SIGNABLE_CONDITIONS)}"
        )
    _require_permission(opened, reviewer, role=None)
    listing = None
    if find_declaration(condition).signoff is SignoffRule.FOR_ONE_CHANGE or condition == RERUNS.id:
        workspace = opened.workspace
        listing = WorkspaceListing(runs=tuple(workspace.run_names()), releases=tuple(read_releases(workspace)))
    signoff = build_statement(
        Signoff,
        opened,
        reviewer,
        reason,
        kind="signoff",
        run=reference_to_run(opened.run),
        condition=condition,
        until=None if until is None else _parse_expiry(opened, until),
        definitions=hash_current_definitions(opened.workspace, opened.run.header.suite),
        scope=scope,
        workspace=listing,
    )
    return SignoffView(opened.run.header.name, condition, signoff.until, opened.store([signoff]))


def reaffirm_labels(
    opened: OpenRun, criterion: str, reviewer: str, reason: str, seen_token: str | None = None
) -> ReaffirmView:
    """Carry a criterion's earlier labels over to its reworded rubric, in two steps.

    Without `seen_token`, it stores nothing, and returns the change of wording with a token. Passing that token back
    shows that the owner has seen this very change, and stores the reaffirmation. Raises InputError if there is nothing
    to carry over, or it changed between the steps.
    """
    ruleset = opened.ruleset
    if criterion not in ruleset.criteria:
        raise InputError(
            f"the ruleset has no criterion `{criterion}`. {suggest_known_word(criterion, ruleset.criteria)}"
        )
    _require_permission(opened, reviewer, opened.context.authority.owner_role(criterion))
    labels = find_reaffirmable(opened.results, opened.context, criterion, normalise_reviewer_id(reviewer))
    if not labels:
        raise InputError(
            f"no label on `{criterion}` is left to reaffirm. See `evalgate review queue` for what is open."
        )
    differences = _diff_wordings(opened, criterion, labels)
    rubric = rubric_digest(ruleset, criterion)
    label_ids = tuple(sorted(label.id for label in labels))
    token = canonical.digest(canonical.to_line([rubric, label_ids]))[-_TOKEN_DIGITS:]
    if seen_token and seen_token != token:
        raise InputError("the rubric or its labels changed since that was shown. Leave --seen out to see it again.")
    reaffirmation = build_statement(
        Reaffirmation,
        opened,
        reviewer,
        reason,
        kind="reaffirmation",
        criterion=criterion,
        rubric=rubric,
        labels=label_ids,
    )
    stored_path = opened.store([reaffirmation]) if seen_token else None
    return ReaffirmView(opened.run.header.name, criterion, len(label_ids), differences, token, stored_path)


def build_statement(
    record_type: type[StatementT], opened: OpenRun, reviewer: str, reason: str, *, kind: str, **fields: object
) -> StatementT:
    """Build a record in a person's name from command-line options, without storing it.

    `kind` is the stored name of the record's type. An invalid field raises InputError, under the name of its option.
    """
    try:
        return record_type.model_validate(opened.statement_fields(reviewer, reason) | {"kind": kind} | fields)
    except ValidationError as error:
        errors = []
        for key_path, message in list_validation_problems(error):
            first_sentence = message.split(".")[0] + "."  # The rest is advice on how to fix a file.
            errors.append(InputProblem(first_sentence, key=f"--{format_key_path(key_path)}"))
        raise InputError(*errors) from None


def _diff_wordings(opened: OpenRun, criterion: str, labels: list[Review]) -> list[list[str]]:
    """Return a line diff to the current rubric from each wording under which one of these labels was given."""
    ruleset_digests = {label.binding.rubric: label.ruleset for label in labels}
    current_lines = _rubric_lines(opened.ruleset, criterion)
    differences = []
    for _, ruleset_digest in sorted(ruleset_digests.items()):
        old_lines = _rubric_lines(integrity.load_pinned_ruleset(opened.workspace, ruleset_digest), criterion)
        # ndiff's lines that begin with "?" only point at the characters that changed.
        differences.append([line for line in ndiff(old_lines, current_lines) if not line.startswith("?")])
    return differences


def _rubric_lines(ruleset: Ruleset, criterion: str) -> list[str]:
    """Return the criterion's rubric text as one line, and then a line for each of its checks."""
    content: dict[str, Any] = rubric_content(ruleset, criterion)
    lines = [content["rubric"]] if content.get("rubric") else []
    return lines + [canonical.to_text(check) for check in content.get("checks", ())]


def _require_permission(opened: OpenRun, reviewer: str, role: str | None, case: CaseState | None = None) -> None:
    refusal = opened.context.authority.refusal_reason(normalise_reviewer_id(reviewer), role, case, opened.context.day)
    if refusal:
        raise InputError(refusal)


def _parse_expiry(opened: OpenRun, until: str) -> str:
    """Return the value of `--until` as an ISO date. Raises InputError if it is no date, or is in the past."""
    day = decision_date(until or "nothing")  # A blank value must be refused, and not taken for the current date.
    if day < opened.context.day:
        raise InputError(f"--until {day} is in the past, so it would never apply. Give today or a later day.")
    return day.isoformat()
