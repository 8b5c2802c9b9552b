"""Implements `review propose`: shows the edits that reviewers' marks and revisions suggest, and can make them."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from evalgate.checks import catalog
from evalgate.checks.engine import Engine
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.proposals.drafting import CHECKS, POINTS, REFERENCE, Additions, Drafter
from evalgate.features.review.proposals.labelled import find_labelled_answers
from evalgate.features.review.views.proposals import Proposal, ProposalsView
from evalgate.model.case import Case
from evalgate.model.errors import InputError, suggest_known_word
from evalgate.model.ruleset import Grader
from evalgate.model.values import ensure_list
from evalgate.shared.loading import load_suite
from evalgate.shared.phrases import list_some
from evalgate.store.case_editing import edit_cases
from evalgate.store.definitions import DefinitionReader
from evalgate.store.formats.entry import Entry, display_path
from evalgate.store.runs import read_case


def propose_edits(opened: OpenRun, case_ids: Collection[str] = (), write: bool = False) -> ProposalsView:
    """Return an edit for each of the run's cases that has marks or revisions. With `write`, make the edits too."""
    suite = load_suite(opened.workspace, opened.run.header.suite)
    known_ids = suite.cases.keys() & opened.results.cases.keys()
    for case_id in case_ids:
        if case_id not in known_ids:
            hint = suggest_known_word(case_id, sorted(known_ids))
            raise InputError(f"`{case_id}` is not a case of both the run and the suite. {hint}")
    reviews = opened.context.log.current_reviews
    marked_ids = {review.case for review in reviews if review.marks or review.revision}
    cases = {case_id: read_case(suite.cases[case_id]) for case_id in sorted(marked_ids & set(case_ids or known_ids))}
    labelled = find_labelled_answers(opened, cases)
    reader = DefinitionReader(opened.workspace, catalog.validate_options, [])
    all_entries = reader.read_entries(opened.workspace.case_files(suite.name), "cases")
    entries = {str(entry.value["id"]).strip(): entry for entry in all_entries}
    engine = Engine(suite.ruleset, suite.registry, opened.context.day)

    proposals = []
    unused_ids = []
    for case_id, case in cases.items():
        answers = labelled.get(case_id, [])
        if not any(review.marks or review.revision for answer in answers for review in answer.reviews):
            unused_ids.append(case_id)
            continue
        drafter = Drafter(engine, case, answers)
        drafter.draft()
        if drafter.additions or drafter.left_out:
            entry = entries[case_id]
            edit = _build_edit(entry, case, drafter.additions)
            place = display_path(entry.file), entry.line
            proposals.append(Proposal(case_id, *place, edit, drafter.list_results(), drafter.left_out))

    notices = list(_list_notices(opened, proposals, unused_ids))
    if write:
        edits = [(entries[proposal.case], proposal.edit) for proposal in proposals if proposal.edit]
        edited_ids = {str(entry.value["id"]).strip() for entry in edit_cases(edits, notices)}
        proposals = [replace(proposal, written=proposal.case in edited_ids) for proposal in proposals]
    return ProposalsView(opened.run.header.name, suite.name, list(case_ids), proposals, write, notices)


def _build_edit(entry: Entry, case: Case, additions: Additions) -> dict[str, Any]:
    """Return the new value of each key that changes. It repeats what the case has, even from its file's defaults."""
    points = [point[0] if len(point) == 1 else list(point) for point in case.expect.points]
    existing = {POINTS: points, REFERENCE: case.expect.references, CHECKS: ensure_list(entry.value.get(CHECKS) or [])}
    edit: dict[str, Any] = {key: [*existing[key], *additions[key]] for key in existing if key in additions}
    if len(edit.get(REFERENCE, ())) == 1:
        edit[REFERENCE] = edit[REFERENCE][0]
    return edit


def _list_notices(opened: OpenRun, proposals: list[Proposal], unused_ids: list[str]) -> Iterator[str]:
    if unused_ids:
        yield (
            f"The marks and revisions on {list_some(unused_ids)} were not used. They count once people have agreed on "
            "a major or critical criterion, and while its rubric and the case stay as they were."
        )
    tested = {answer.criterion for proposal in proposals if proposal.edit for answer in proposal.answers}
    for name, criterion in opened.ruleset.criteria.items():
        if name in tested and criterion.grader in (Grader.EXPERT, Grader.JUDGE):
            yield (
                f"`{name}` has `grader: {criterion.grader}`, so a rule can fail an answer on it but never pass one. "
                "To let rules do both, replace that key with `checks: [expect.points, expect.reference, "
                "{expect.present: {keys: [points, reference]}}]`."
            )
