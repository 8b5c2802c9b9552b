"""Tells whether a run's imported answers look like an earlier run's, imported again after the system changed.

Imported answers come from a file, so nothing else shows that the changed system gave them. The watched files are those
that the ruleset names as making up the system.
"""

from collections.abc import Iterator

from evalgate.model import canonical
from evalgate.model.transcript import summarize_answer
from evalgate.store.runs import StoredRun


def looks_copied(run: StoredRun, earlier: StoredRun) -> bool:
    """Return whether the watched files differ, and yet every question that both runs have got the same answers.

    Cases that only one of them has are left out, so that adding or removing one does not hide the copy.
    """
    if run.header.origin.kind == "live" or earlier.header.has_same_watched_files(run.header):
        return False
    earlier_answers = dict(_digest_answers(earlier))
    shares_a_question = False
    for question, answers in _digest_answers(run):
        if question in earlier_answers:
            if answers != earlier_answers[question]:
                return False
            shares_a_question = True
    return shares_a_question


def _digest_answers(run: StoredRun) -> Iterator[tuple[str, str]]:
    """Yield a digest of each case's id and input, with one of its distinct answers in no particular order."""
    for case, _, outputs in run.cases_with_outputs():
        answers = sorted({canonical.to_text(_without_spacing(summarize_answer(case, output))) for output in outputs})
        # A fix of the interface leaves the answers as they were, and changes what was shown of them.
        answers += sorted({text for output in outputs for text in output.list_renderings()})
        yield canonical.digest(canonical.to_line([case.id, case.input])), canonical.digest(canonical.to_line(answers))


def _without_spacing(answer: object) -> object:
    return " ".join(answer.split()) if isinstance(answer, str) else answer
