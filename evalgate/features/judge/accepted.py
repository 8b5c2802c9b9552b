"""Finds the answers that people passed in earlier runs, which a judge is given as further references.

An answer's *wording* is all that it says, without formatting. A binding holds the digests of the answers, the case and
the rubric that a reviewer saw.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

from evalgate.decision.labels.consensus import build_panel
from evalgate.features.judge.judge_input import JudgeInput
from evalgate.features.review.earlier import sort_newest_first
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.reviewed_answers import digest_wording, read_reviewed_outputs
from evalgate.model.labels import Review
from evalgate.model.output import Output
from evalgate.model.roster import Label


def find_accepted_outputs(
    opened: OpenRun, case_ids: Collection[str], criteria: Collection[str]
) -> dict[tuple[str, str], Output]:
    """Return, by case id and criterion, the answer that people passed last under the current case and rubric.

    It never has the wording of an answer in this run. The judge is measured against people's labels on those, so it
    must not be told them.
    """
    context = opened.context
    reviewed_ids = context.subjects.keys() & set(case_ids)
    reviews_by_case = context.log.for_cases(reviewed_ids).reviews_by_case
    reaffirmed = context.authority.reaffirmed_labels(context.log)
    passes = [
        review
        for case_id in reviewed_ids
        for review in reviews_by_case.get(case_id, ())
        if review.criterion in criteria and review.verdict is Label.PASS
    ]
    accepted: dict[tuple[str, str], Review] = {}
    for review in sort_newest_first(opened, passes):
        key = (review.case, review.criterion)
        if key in accepted or set(context.subjects[review.case].outputs).intersection(review.binding.outputs):
            continue
        binding = opened.build_task(*key).binding.model_copy(update={"outputs": review.binding.outputs})
        reviews = [other for other in reviews_by_case[review.case] if other.criterion == review.criterion]
        panel = build_panel(reviews, binding, opened.results.cases[review.case], context.authority, reaffirmed)
        if panel.verdict(opened.ruleset.review.raters) is Label.PASS:
            accepted[key] = review
    if not accepted:
        return {}
    cases = {case.id: case for case in opened.run.find_cases({case_id for case_id, _ in accepted})}
    outputs = read_reviewed_outputs(opened.workspace, accepted.values(), cases)
    own_outputs = (output for output in opened.run.find_outputs(cases) if not output.error)
    own_wordings = {(output.case, digest_wording(cases[output.case], output)) for output in own_outputs}
    found: dict[tuple[str, str], Output] = {}
    for key, review in accepted.items():
        for output in outputs.get(review.id, ()):
            if (review.case, digest_wording(cases[review.case], output)) not in own_wordings:
                found.setdefault(key, output)
    return found


def add_accepted_answers(inputs: Iterable[JudgeInput], accepted: Iterable[JudgeInput]) -> list[JudgeInput]:
    """Return the inputs, each with the accepted reply to the same question in the same turn among its references."""
    replies = {(turn.turn, turn.question): turn.answer for turn in accepted}
    return [_add_reference(shown, replies.get((shown.turn, shown.question))) for shown in inputs]


def _add_reference(shown: JudgeInput, accepted: str | None) -> JudgeInput:
    """Add the answer to `reference`, which the prompts explain. A new prompt would undo judges' qualifications."""
    if not accepted or accepted == shown.reference:
        return shown
    if not shown.reference:
        return replace(shown, reference=accepted)
    return replace(shown, reference=f"{shown.reference}\n\nThis answer will do too:\n{accepted}")
