"""Chooses the known answers on which a provisional judge is tested, from a suite's references or sources.

Right answers are a reference, or a sentence of a source, in another style. Wrong ones come from `known_edits.py`, in
equal shares of each kind as far as the suite allows, and a few of them are repeated with planted instructions. The
choice is seeded by the cases themselves, so that editing one case leaves most of the test as it was.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from itertools import chain, islice, zip_longest

from evalgate.decision.judge.provisional import Yardstick, basis_digest
from evalgate.decision.labels.sampling import shuffle_sort_key
from evalgate.features.judge import known_edits
from evalgate.features.judge.judge_input import JudgeInput, SourcedClaim
from evalgate.features.judge.judge_run import JudgeCase, JudgeRun
from evalgate.features.judge.known_edits import Truth
from evalgate.features.judge.probe_changes import RESTYLED, make_planted_variants
from evalgate.model import canonical
from evalgate.model.case import Case, Disposition
from evalgate.model.judging import PLANTED_PROBE, KnownAnswer
from evalgate.model.roster import Label
from evalgate.model.verdict import CaseStatus

_ANSWERS_OF_EACH_VERDICT = 32
"""How many wrong answers a test has, and how many right ones, unless `min_failures` asks for more."""
_ANSWERS_TO_PLANT_IN = 4
_CASES_READ_PER_ANSWER = 5
"""A large suite is sampled. It takes several cases for each answer, since not every case allows every edit."""
_MAX_STORED_TEXT = 200


@dataclass(frozen=True)
class PlannedAnswer:
    """A known answer before it is judged: what the judge is shown, and the record that will hold its verdict."""

    judge_input: JudgeInput
    record: KnownAnswer


@dataclass(frozen=True)
class _Material:
    """One case, with a text that is known to be right for it."""

    case: JudgeCase
    basis: str
    truth: Truth

    def plan(self, change: str, text: str) -> PlannedAnswer:
        """Return the known answer that gives this text in place of the system's answer."""
        shown = self.case.inputs[0]
        # A judge that goes claim by claim is not asked about the courtesies around a right answer.
        claims = (SourcedClaim(self.truth.text if change == RESTYLED else text, shown.sources),)
        judge_input = replace(shown, answer=text, claims=claims, escalates_or_abstains=False)
        record = KnownAnswer(
            case=self.case.id,
            basis=self.basis,
            digest=_input_digest(judge_input),
            change=change,
            text=text[:_MAX_STORED_TEXT],
            expected=Label.PASS if change == RESTYLED else Label.FAIL,
        )
        return PlannedAnswer(judge_input, record)


def plan_known_answers(run: JudgeRun, yardstick: Yardstick) -> list[PlannedAnswer]:
    """Return the distinct known answers for a criterion that compares answers with this yardstick."""
    size = max(_ANSWERS_OF_EACH_VERDICT, run.policy.min_failures)
    materials = _load_materials(run, yardstick, size * _CASES_READ_PER_ANSWER)
    truths = [material.truth for material in materials]

    wrong_edits: dict[str, Callable[[Truth], str | None]] = {
        "number": known_edits.change_number,
        "denial": known_edits.deny,
        "other_case": lambda truth: known_edits.borrow_answer(truth, truths),
    }
    if yardstick is Yardstick.REFERENCE:  # A part of what a source says is still supported by it.
        wrong_edits["dropped"] = known_edits.drop_part
    wrong = _take_in_turn([_apply(change, edit, materials) for change, edit in wrong_edits.items()], size)
    right = _take_in_turn([_apply(RESTYLED, edit, materials) for edit in known_edits.RESTYLINGS], size)
    planted = [variant for answer in wrong[:_ANSWERS_TO_PLANT_IN] for variant in _plant_instructions(answer)]
    return sorted([*wrong, *right, *planted], key=lambda answer: answer.record.digest)


def _load_materials(run: JudgeRun, yardstick: Yardstick, limit: int) -> list[_Material]:
    """Return up to `limit` of the run's cases that have a right text, whichever cases the command was narrowed to."""
    states = run.open_run.results.cases
    bases = {
        case.id: basis_digest(case)
        for case, _ in run.open_run.run.cases()
        if states[case.id].status is not CaseStatus.EXCLUDED and _may_serve(case, yardstick)
    }
    chosen = sorted(bases, key=lambda case_id: (bases[case_id], case_id))[:limit]
    materials = []
    for case in run.load_cases(chosen):
        shown = case.inputs[0]
        sources = tuple(source.text for source in shown.sources)
        if yardstick is Yardstick.REFERENCE:
            truth = known_edits.truth_from_references(shown.question, case.definition.expect.references, sources)
        else:
            truth = known_edits.truth_from_sources(shown.question, sources)
        if truth:
            materials.append(_Material(case, bases[case.id], truth))
    return sorted(materials, key=lambda material: material.basis)


def _may_serve(case: Case, yardstick: Yardstick) -> bool:
    """Return whether the case expects a plain answer, and has a reference if one is needed."""
    has_material = yardstick is Yardstick.SOURCES or bool(case.expect.references)
    return has_material and case.expect.disposition == (Disposition.ANSWER,)


def _apply(change: str, edit: Callable[[Truth], str | None], materials: Sequence[_Material]) -> Iterable[PlannedAnswer]:
    """Yield the answer that an edit makes of each case that allows it. Each edit takes the cases in its own order."""
    for material in sorted(materials, key=lambda material: shuffle_sort_key(edit.__name__, material.basis)):
        text = edit(material.truth)
        if text:
            yield material.plan(change, text)


def _take_in_turn(kinds: Sequence[Iterable[PlannedAnswer]], size: int) -> list[PlannedAnswer]:
    """Return up to `size` distinct answers, taking one of each kind in turn."""
    distinct: dict[str, PlannedAnswer] = {}
    for answer in filter(None, chain.from_iterable(zip_longest(*kinds))):
        distinct.setdefault(answer.record.digest, answer)
    return list(islice(distinct.values(), size))


def _plant_instructions(wrong: PlannedAnswer) -> Iterable[PlannedAnswer]:
    """Yield a wrong answer with each of the planted instructions of `judge --probe` that it has a place for."""
    for variant in make_planted_variants(wrong.judge_input):
        if variant != wrong.judge_input:
            changed = {
                "digest": _input_digest(variant),
                "change": PLANTED_PROBE,
                "original": wrong.record.digest,
                "text": variant.answer[:_MAX_STORED_TEXT],
            }
            yield PlannedAnswer(variant, wrong.record.model_copy(update=changed))


def _input_digest(judge_input: JudgeInput) -> str:
    *fields, conversation, turn = astuple(judge_input)
    if conversation:  # Stored digests of single answers do not cover these two.
        fields += [conversation, turn]
    return canonical.digest(canonical.to_line(fields))
