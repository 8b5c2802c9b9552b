"""Drafts the edit of one case from reviewers' marks and revisions, and tests each part of it on the labelled answers.

Words that were marked in a failed answer become forbidden. Those in a passed answer become points that every answer
must make. A revision becomes a reference. No part is kept if the rules would then contradict a person's verdict,
or fail the case's own reference.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from evalgate.checks import catalog
from evalgate.checks.engine import Engine
from evalgate.features.review.proposals.labelled import LabelledAnswer
from evalgate.features.review.proposals.references import list_candidates
from evalgate.features.review.views.proposals import LeftOut, TestedAnswer
from evalgate.model.case import Case
from evalgate.model.messages import to_message_text
from evalgate.model.output import Output
from evalgate.model.plain_text import to_comparable_text, to_plain_text
from evalgate.model.result import Status
from evalgate.model.roster import Label
from evalgate.model.ruleset import CASE
from evalgate.model.transcript import read_transcript

Additions = dict[str, list[Any]]
"""The items to add to a case's lists, by dotted key: `expect.points`, `expect.reference` or `checks`."""

POINTS = "expect.points"
REFERENCE = "expect.reference"
CHECKS = "checks"
_FAILS_REFERENCE = "the rules would fail the case's own reference. If that is what you want, change it first"


@dataclass
class Drafter:
    """Builds up the edit of one case. Call `draft` once, and then read the fields."""

    engine: Engine
    case: Case
    answers: list[LabelledAnswer]
    additions: Additions = field(default_factory=dict)
    left_out: list[LeftOut] = field(default_factory=list)

    def draft(self) -> None:
        """Try every mark and revision. The forbidden words come first, since they can make a reference safe to add."""
        passed = [answer for answer in self.answers if answer.verdict is Label.PASS]
        failed = [answer for answer in self.answers if answer.verdict is Label.FAIL]
        for answer in failed:
            for words in self._list_marks(answer):
                self._forbid(words, answer)
        marks_by_answer = [(answer, self._list_marks(answer)) for answer in passed]
        self._require(list(dict.fromkeys(words for _, marks in marks_by_answer for words in marks)))
        for revision in dict.fromkeys(review.revision for answer in self.answers for review in answer.reviews):
            if revision and revision.strip() not in self.case.expect.references:
                self._add_revision(revision.strip(), failed)
        for answer, marks in marks_by_answer:
            self._settle_reference(answer, marks)
        # Marks that could not be points are not left out if a reference now decides their answers.
        if all(self._grade(answer, self.additions) is Label.PASS for answer in passed):
            self.left_out = [one for one in self.left_out if one.reason != _FAILS_REFERENCE]

    def list_results(self) -> list[TestedAnswer]:
        """Return what the rules say of each labelled answer, without the edit and with it."""
        return [
            TestedAnswer(
                answer.run,
                answer.criterion,
                to_message_text(answer.outputs[0].output),
                answer.verdict,
                before=self._grade(answer, {}),
                after=self._grade(answer, self.additions),
            )
            for answer in self.answers
        ]

    def _list_marks(self, answer: LabelledAnswer) -> list[str]:
        """Return the distinct marks on an answer, as plain text. One that is not in the answer is left out."""
        replies = (reply for output in answer.outputs for reply in read_transcript(self.case, output).replies)
        text = to_comparable_text("\n".join(reply.text for reply in replies))
        marks = []
        for mark in dict.fromkeys(mark for review in answer.reviews for mark in review.marks):
            words = " ".join(to_plain_text(mark).split()).strip(",;:。，").rstrip(".!?")
            if any(map(str.isalnum, words)) and to_comparable_text(words) in text:
                marks.append(words)
            else:
                self.left_out.append(LeftOut(mark, f"these words are not in the answer of {answer.run}"))
        return marks

    def _forbid(self, words: str, answer: LabelledAnswer) -> None:
        """Forbid the words where they are asserted or, if that would miss this answer, wherever they are."""
        rules: list[dict[str, Any]] = [
            {"text.forbidden": {"phrases": [words]}},
            {"text.contains": {"none": [words], "ignore_case": True}},
        ]
        if any(_is_among(rule, self.case) or rule in self.additions.get(CHECKS, ()) for rule in rules):
            return
        catching = [{CHECKS: [rule]} for rule in rules if self._catches(rule, answer)]
        if catching:
            self._add_first_harmless(words, catching)
        else:
            self.left_out.append(LeftOut(words, "no check finds them as whole words in the answer"))

    def _catches(self, rule: dict[str, Any], answer: LabelledAnswer) -> bool:
        alone = _validate(self.case.dump_written_keys() | {CHECKS: [rule]})
        trials = self.engine.check_case(alone, answer.outputs).trials
        findings = (finding for trial in trials for finding in trial.findings if finding.criterion == CASE)
        return any(finding.check in rule and finding.status is Status.FAIL for finding in findings)

    def _require(self, marks: list[str]) -> None:
        """Make a point of each mark. Those that not all passed answers have are tried as wordings of one point."""
        known = {to_comparable_text(wording) for point in self.case.expect.points for wording in point}
        new_marks = {to_comparable_text(words): words for words in marks if to_comparable_text(words) not in known}
        wordings = []
        for words in new_marks.values():
            option = self._with_check(POINTS, [words])
            if self._find_contradiction(option):
                wordings.append(words)
            else:
                self.additions = _merge(self.additions, option)
        if wordings:
            self._add_first_harmless(" | ".join(wordings), [self._with_check(POINTS, [wordings])])

    def _add_revision(self, revision: str, failed: list[LabelledAnswer]) -> None:
        """Add a revision as a reference, for reviewers and judges to read, and for any check that compares with it.

        The case gets such a check only if that fails a wrong answer, since it also sends each paraphrase to a person.
        """
        checked = self._with_check(REFERENCE, [revision])
        uncaught = [answer for answer in failed if self._grade(answer, self.additions) is not Label.FAIL]
        catches = any(self._grade(answer, _merge(self.additions, checked)) is Label.FAIL for answer in uncaught)
        self._add_first_harmless(revision, [checked if catches else {REFERENCE: [revision]}])

    def _settle_reference(self, answer: LabelledAnswer, marks: list[str]) -> None:
        """Add a passed answer's words as a reference, if only the comparison with the reference keeps it open."""
        references = self.case.expect.references
        if not marks or not references or self._grade(answer, self.additions) is not Label.UNKNOWN:
            return
        text = self.engine.read_every_answer(self.case, answer.outputs[0])[-1].text or ""
        for reference in list_candidates(to_message_text(self.case.input), references, text, marks):
            option = {REFERENCE: [reference]}
            edit = _merge(self.additions, option)
            if self._grade(answer, edit) is Label.PASS and not self._find_contradiction(option):
                self.additions = edit
                return

    def _with_check(self, key: str, items: list[Any]) -> Additions:
        """Return the addition of these items, and of the check of the same name if nothing would read them."""
        if key in self.engine.ruleset.check_names() or any(key in rule for rule in self.case.checks):
            return {key: items}
        return {key: items, CHECKS: [key]}

    def _add_first_harmless(self, words: str, options: Sequence[Additions]) -> None:
        contradictions = [self._find_contradiction(option) for option in options]
        if all(contradictions):
            self.left_out.append(LeftOut(words, contradictions[0]))
        else:
            self.additions = _merge(self.additions, options[contradictions.index("")])

    def _find_contradiction(self, option: Additions) -> str:
        """Return how the rules would go against a person's verdict with this addition, or "" if they would not."""
        failed_outputs = [answer.outputs for answer in self.answers if answer.verdict is Label.FAIL]
        for answer in self.answers:
            before = self._grade(answer, self.additions)
            after = self._grade(answer, _merge(self.additions, option))
            if answer.verdict is Label.FAIL and after is not before and after is not Label.FAIL:
                if after is Label.PASS or before is Label.FAIL:
                    return f"the rules would not fail the answer of {answer.run}, which people failed"
            elif answer.outputs not in failed_outputs and after is Label.FAIL and before is not Label.FAIL:
                return f"the rules would fail the answer of {answer.run}, which people passed"
        for reference in self.case.expect.references:
            model_answer = LabelledAnswer("", CASE, [Output(case=self.case.id, output=reference)], Label.PASS, ())
            before = self._grade(model_answer, self.additions)
            if before is not Label.FAIL and self._grade(model_answer, _merge(self.additions, option)) is Label.FAIL:
                return _FAILS_REFERENCE
        return ""

    def _grade(self, answer: LabelledAnswer, additions: Additions) -> Label:
        """Return what the rules say of an answer, on its criterion and on those that read what an edit adds."""
        criteria = {answer.criterion, CASE}
        for name, criterion in self.engine.ruleset.criteria.items():
            if any(POINTS in rule or REFERENCE in rule for rule in criterion.checks):
                criteria.add(name)
        case = _validate(add_to_case(self.case, additions)) if additions else self.case
        statuses = {
            finding.status
            for trial in self.engine.check_case(case, answer.outputs).trials
            for finding in trial.findings
            if finding.criterion in criteria and finding.severity.affects_status
        }
        if Status.FAIL in statuses:
            return Label.FAIL
        return Label.UNKNOWN if statuses else Label.PASS


def add_to_case(case: Case, additions: Additions) -> dict[str, Any]:
    """Return the case as it is written, with the additions."""
    written = case.dump_written_keys()
    expect = dict(written.get("expect", {}))
    if POINTS in additions:
        expect["points"] = [*expect.get("points", ()), *additions[POINTS]]
    if REFERENCE in additions:
        expect["reference"] = [*case.expect.references, *additions[REFERENCE]]
    return written | {"expect": expect, CHECKS: [*written.get(CHECKS, ()), *additions.get(CHECKS, ())]}


def _validate(written: dict[str, Any]) -> Case:
    return Case.model_validate(written, context=catalog.validate_options)


def _is_among(rule: dict[str, Any], case: Case) -> bool:
    return _validate(case.dump_written_keys() | {CHECKS: [rule]}).checks[0] in case.checks


def _merge(first: Additions, second: Additions) -> Additions:
    return {key: _without_repeats([*first.get(key, ()), *second.get(key, ())]) for key in first | second}


def _without_repeats(items: Iterable[Any]) -> list[Any]:
    distinct: list[Any] = []
    for item in items:
        if item not in distinct:
            distinct.append(item)
    return distinct
