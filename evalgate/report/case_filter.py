"""Cuts each case of a report down to what one audience may see. `audiences.py` filters the rest of the report."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any

from evalgate.decision.review.applying import AcceptedOverride
from evalgate.features.queries.views.case import CaseDetail
from evalgate.model.messages import is_message_list
from evalgate.model.result import JUDGE, REVIEW, Finding, Status
from evalgate.model.ruleset import CASE, DISPOSITION
from evalgate.model.verdict import format_count
from evalgate.report.allowed import WITHHELD
from evalgate.report.chats import keep_what_was_said, list_chat_texts
from evalgate.report.masks import NameMatcher
from evalgate.report.outsider_findings import describe_without_details
from evalgate.report.shares import AudienceKind, AudienceShare
from evalgate.report.views import CaseRow, ReportView

_QUESTION_KEYS = ("input", "tenant", "as_of", "scope", "language", "document")
_ALLOWED_CASE_KEYS = {
    AudienceKind.ROLE: (*_QUESTION_KEYS, "risk", "slices", "expect", "turns"),
    AudienceKind.TENANT: _QUESTION_KEYS,
    AudienceKind.VENDOR: ("input", "language"),
}
_CHECKS_THAT_QUOTE_EXPECTATIONS = ("expect.", "citation.expected")
"""How the names begin of the checks whose messages repeat what a case expects."""
_CHECKS_THAT_QUOTE_ACTIONS = ("tool.", "expect.calls", "expect.state")
"""How the names begin of the checks whose findings repeat a call's arguments or the end state."""
_CUT_WORD = re.compile(r"(?:[!-~]+|\S{0,12})…$")
"""The last word of a text that was cut short. In a script without spaces, its last few characters stand for that."""


class CaseFilter:
    """Filters the parts of a report that are about single cases."""

    def __init__(self, view: ReportView, share: AudienceShare, registered_sources: Collection[str]) -> None:
        """`registered_sources` are the ids in the run's registry of sources, which says whose each one is."""
        self._share = share
        self._audience = share.audience
        self._is_vendor = share.audience.kind is AudienceKind.VENDOR
        self._registered_sources = registered_sources
        self.foreign_names = NameMatcher(
            [*share.foreign_names, *share.foreign_source_ids], share.own_names, tenants=share.foreign_tenants
        )
        """Finds the names of other tenants, of their documents and of their sources."""
        self._private_source_ids = NameMatcher(share.foreign_source_ids, share.own_names)

        self.shown_ids: dict[str, str] = {}
        """The id under which each of the audience's cases is shown. A vendor's are numbered: an id may say whose."""
        for position, row in enumerate(view.cases, 1):
            if row.id in share.cases:
                self.shown_ids[row.id] = f"case-{position}" if self._is_vendor else row.id

        self._readable_cases = set(self.shown_ids)
        """The cases whose answers the audience may read. An outsider may read only those that were examined."""
        self._withheld_count = 0
        if share.audience.is_external:
            own_details = [detail for detail in view.details if detail.id in share.cases]
            self._readable_cases = {detail.id for detail in own_details if self._is_safe_for_outsider(detail)}
            self._withheld_count = len(own_details) - len(self._readable_cases)

    def describe_withheld_answers(self) -> Iterator[str]:
        """Yield why some answers are missing, if any are."""
        if self._withheld_count:
            cases = format_count(self._withheld_count, "case")
            yield f"The answer is withheld in {cases}, since it may hold a customer's confidential information."

    def filter_override(self, override: AcceptedOverride) -> AcceptedOverride:
        """Withhold who overrode which case and why, unless the audience may see it. Everyone learns that one exists."""
        if self._share.includes(override.case, override.criterion):
            return replace(override, case=self.shown_ids[override.case])
        return replace(override, case=WITHHELD, reviewer=WITHHELD, reason=WITHHELD, scope=None)

    def filter_row(self, row: CaseRow) -> CaseRow:
        """Return a case's row in the list of cases, as the audience may see it."""
        question = row.question
        if self._is_vendor and row.id not in self._readable_cases:
            question = ""
        elif self._audience.is_external and question.endswith("…"):
            question = _CUT_WORD.sub("…", question)  # A name or a key that was cut would slip past the mask.
        findings = self._filter_findings(row.id, row.findings)
        return replace(row, id=self.shown_ids[row.id], question=question, findings=findings)

    def filter_detail(self, detail: CaseDetail) -> CaseDetail:
        """Return a whole case, with its answers, sources and reviews, as the audience may see it."""
        shown_id = self.shown_ids[detail.id]
        case = {"id": shown_id} | keep_keys(detail.case, _ALLOWED_CASE_KEYS[self._audience.kind])
        if detail.id not in self._readable_cases:
            trials = [
                replace(trial, answer=WITHHELD if trial.answer else trial.answer, claims=[], chat=(), rendered=None)
                for trial in detail.trials
            ]
            detail = replace(detail, trials=trials, sources=[])
            if self._is_vendor:
                case["input"] = WITHHELD
        if self._audience.is_external:
            detail = replace(
                detail, trials=[replace(trial, chat=keep_what_was_said(trial.chat)) for trial in detail.trials]
            )
            if is_message_list(case.get("input")):  # It may hold a system prompt, calls and their results.
                case["input"] = WITHHELD

        def may_see(criterion: str) -> bool:
            return self._share.includes(detail.id, criterion)

        return replace(
            detail,
            id=shown_id,
            case=case,
            findings=self._filter_findings(detail.id, detail.findings),
            applied=tuple(criterion for criterion in detail.applied if may_see(criterion)),
            reviews=[review for review in detail.reviews if may_see(review.criterion)],
            judgements=[judgement for judgement in detail.judgements if may_see(judgement.criterion)],
        )

    def _is_safe_for_outsider(self, detail: CaseDetail) -> bool:
        """Return whether a tenant or a vendor may read a case's answers.

        An answer that was given another tenant's source may repeat it in any words, so masking names is not enough.
        """
        if any(tenant != self._audience.name for source in detail.sources for tenant in source.tenants):
            return False
        answers_and_source_ids = [text or "" for trial in detail.trials for text in (trial.answer, trial.rendered)]
        answers_and_source_ids += [text for trial in detail.trials for text in list_chat_texts(trial.chat)]
        answers_and_source_ids += [source.id for source in detail.sources]
        # Nothing says whose a source is if the registry lacks it.
        unregistered_texts = [source.text for source in detail.sources if source.id not in self._registered_sources]
        if not self._is_vendor:
            return not any(self.foreign_names.is_in(text) for text in answers_and_source_ids + unregistered_texts)
        if unregistered_texts and "tenant" in detail.case:
            return False
        return not any(self._private_source_ids.is_in(text) for text in answers_and_source_ids)

    def _filter_findings(self, case: str, findings: Iterable[Finding]) -> tuple[Finding, ...]:
        visible = [finding for finding in findings if self._share.includes(case, finding.criterion)]
        if self._audience.kind is AudienceKind.ROLE:
            return tuple(visible)
        return tuple(self._redact_finding(case, finding) for finding in visible)

    def _redact_finding(self, case: str, finding: Finding) -> Finding:
        """Withhold what a finding reveals of a hidden answer, of a review, of an error, or of what the case expects."""
        general = describe_without_details(finding)
        if case not in self._readable_cases or finding.check in (REVIEW, JUDGE) or finding.status is Status.ERROR:
            return replace(finding, message=general, evidence={})
        if finding.check.startswith(_CHECKS_THAT_QUOTE_ACTIONS):
            return replace(finding, message=general, evidence=keep_keys(finding.evidence, ("turn",)))
        is_about_case = finding.criterion in (DISPOSITION, CASE)
        if self._is_vendor or is_about_case or finding.check.startswith(_CHECKS_THAT_QUOTE_EXPECTATIONS):
            finding = replace(finding, message=general)
        # `found` quotes a piece of the answer, and a piece of an address or a key would slip past a vendor's mask.
        evidence_keys = ("where", "turn") if self._is_vendor else ("where", "turn", "found")
        return replace(finding, evidence=keep_keys(finding.evidence, evidence_keys))


def keep_keys(mapping: dict[str, Any], keys: Collection[str]) -> dict[str, Any]:
    """Return the mapping with only these keys."""
    return {key: value for key, value in mapping.items() if key in keys}
