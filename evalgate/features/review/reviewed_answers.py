"""Reads the answers that people reviewed in earlier runs, and finds those that a run repeats in other formatting.

A review holds only the digests of the answers that its author saw, and the name of their run. An answer that is read
back is used only if it has such a digest, so the run's other files need not be checked. An answer's *wording* is all
that it says, without white space, emphasis and list markers.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from evalgate.decision.evidence_log import EvidenceLog, ReviewedAnswer
from evalgate.decision.labels.carry_over import Wordings, is_about_formatting
from evalgate.decision.labels.consensus import ReviewSubject
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.json_parser import parse_json
from evalgate.model.labels import Review
from evalgate.model.messages import Role
from evalgate.model.output import Output
from evalgate.model.transcript import summarize_answer
from evalgate.store.runs import StoredRun, read_unverified_outputs
from evalgate.store.workspace import Workspace

_JSON_STRING = re.compile(r'("(?:[^"\\]|\\.)*")')
_PROSE_KEYS = {f'"{key}"' for key in ("text", "answer", "content", "message", "reply", "response", "summary")}
"""The keys under which a JSON answer has text for people. Any other value is data, in which each character counts."""
# In JSON text: an escape, or a tag for emphasis.
_ESCAPE_OR_TAG = re.compile(r"\\u00..|\\.|</?(?:b|strong|i|em)>")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_ASCII_NON_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())
_LETTERS_DIGITS = 12


def find_wordings(
    run: StoredRun, log: EvidenceLog, subjects: Mapping[str, ReviewSubject], workspace: Workspace
) -> dict[str, Wordings]:
    """Return the wordings of each case whose answer people have reviewed in other formatting, by case id.

    They are those of the run's own answers, of the reviewed answers that share one, and of any that cannot be read.
    The earlier runs are looked for in `workspace`.
    """
    wanted: dict[str, set[str]] = {}
    unread: dict[str, set[str]] = {}
    for other in _find_other_reviewed_answers(log, subjects):
        subject = subjects[other.case]
        if not other.letters or not set(other.letters).isdisjoint(subject.letters):
            wanted.setdefault(other.run, set()).add(other.case)
            unread.setdefault(other.case, set()).update(set(other.outputs) - set(subject.outputs))
    if not wanted:
        return {}

    cases = {case.id: case for case in run.find_cases(unread)}
    own: dict[str, dict[str, str | None]] = {case_id: {} for case_id in cases}
    for output in run.find_outputs(cases):
        if not output.error:
            own[output.case][digest_answer(cases[output.case], output)] = digest_wording(cases[output.case], output)

    matching: dict[str, dict[str, str | None]] = {}
    for _, output in read_unverified_outputs(workspace, wanted):
        case = cases[output.case]
        digest = digest_answer(case, output)
        if digest in own[case.id]:  # It was reviewed together with other trials' answers.
            matching.setdefault(case.id, {})
        elif digest in unread[case.id]:
            unread[case.id].remove(digest)
            has_own_letters = digest_letters(case, [output])[0] in subjects[case.id].letters
            wording = digest_wording(case, output) if has_own_letters else None
            if wording in own[case.id].values():
                matching.setdefault(case.id, {})[digest] = wording
    return {
        case_id: own[case_id] | wordings | dict.fromkeys(unread[case_id])
        for case_id, wordings in matching.items()
        if not any(map(is_about_formatting, _list_requirements(cases[case_id])))
    }


def _find_other_reviewed_answers(log: EvidenceLog, subjects: Mapping[str, ReviewSubject]) -> list[ReviewedAnswer]:
    """Return the reviewed answers that differ from the run's own, for each case to which a pass might carry over.

    None can if everyone who has reviewed the case has labelled the run's own answer too, on the same criteria.
    """
    others = []
    own_labels = set()
    for answer in log.reviewed_answers:
        if answer.case not in subjects:
            continue
        if answer.outputs == subjects[answer.case].outputs:
            own_labels.add((answer.case, answer.criterion, answer.labelled_by))
        else:
            others.append(answer)
    open_cases = {other.case for other in others if (other.case, other.criterion, other.labelled_by) not in own_labels}
    return [other for other in others if other.case in open_cases]


def read_reviewed_outputs(
    workspace: Workspace, reviews: Iterable[Review], cases: Mapping[str, Case]
) -> dict[str, list[Output]]:
    """Return the outputs that each review is about, by its id. One whose answers cannot be read is left out."""
    reviews = list(reviews)
    wanted: dict[str, set[str]] = {}
    for review in reviews:
        wanted.setdefault(review.run, set()).add(review.case)
    outputs: dict[tuple[str, str], list[Output]] = {}
    for run_name, output in read_unverified_outputs(workspace, wanted):
        outputs.setdefault((run_name, output.case), []).append(output)
    found = {}
    for review in reviews:
        trials = outputs.get((review.run, review.case), [])
        if trials and {digest_answer(cases[review.case], output) for output in trials} == set(review.binding.outputs):
            found[review.id] = trials
    return found


def digest_answer(case: Case, output: Output) -> str:
    """Return the digest by which a review names an answer."""
    return canonical.digest(canonical.to_line(summarize_answer(case, output)))


def digest_letters(case: Case, outputs: Iterable[Output]) -> tuple[str, ...]:
    """Return a short digest of the letters of each distinct answer. Answers with one wording have the same letters.

    A review stores these, so that a later run need not read every answer that was ever reviewed.
    """
    digests = set()
    for output in outputs:
        answer = summarize_answer(case, output)
        if isinstance(answer, str) and _is_json(answer):
            answer = parse_json(answer)
        digests.add(canonical.digest(_keep_letters(canonical.to_text(answer)))[-_LETTERS_DIGITS:])
    return tuple(sorted(digests))


def _keep_letters(json_text: str) -> bytes:
    """Return the letters of a JSON text in UTF-8, without those of escapes and of tags for emphasis."""
    # Deleting bytes takes a fraction of the time of `_NOT_LETTERS`, which only non-ASCII text then needs.
    letters = _ESCAPE_OR_TAG.sub("", json_text).encode().translate(None, _ASCII_NON_LETTERS)
    return letters if letters.isascii() else _NOT_LETTERS.sub("", letters.decode()).encode()


def digest_wording(case: Case, output: Output) -> str:
    """Return a digest that two answers share only if they differ in nothing but formatting.

    In a conversation only the system's own text may differ. What the user and the tools said must be the same.
    """
    answer = summarize_answer(case, output)
    if output.messages is None:
        wording = [isinstance(answer, str), _to_answer_wording(answer)]
    else:
        wording = [
            [role, _to_answer_wording(text) if role is Role.ASSISTANT else text, *rest] for role, text, *rest in answer
        ]
    return canonical.digest(canonical.to_line(wording))


def _to_answer_wording(answer: Any) -> object:
    from evalgate.decision.labels.formatting import to_wording

    if isinstance(answer, str) and not _is_json(answer):
        return to_wording(answer)
    # The pieces at odd positions are the strings. The text is not parsed whole, since 1.10 would then equal 1.1.
    pieces = _JSON_STRING.split(answer if isinstance(answer, str) else canonical.to_text(answer))
    wording: list[object] = []
    for position, piece in enumerate(pieces):
        if position % 2 == 0:
            wording.append("".join(piece.split()))
        elif position > 1 and wording[-1] == ":" and pieces[position - 2] in _PROSE_KEYS:
            wording.append(to_wording(parse_json(piece)))
        else:
            wording.append(piece)
    return {"json": wording}


def _is_json(text: str) -> bool:
    if not text.lstrip().startswith(("{", "[")):
        return False
    try:
        parse_json(text)
    except (ValueError, RecursionError):
        return False
    return True


def _list_requirements(case: Case) -> Iterator[str]:
    yield from case.expect.rubric
    for turn in case.turns:
        yield from turn.expect.rubric
