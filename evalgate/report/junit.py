"""Renders a report as JUnit XML for CI systems, with one test for each gate condition and one for each case.

A test that did not pass has a `failure`, `error` or `skipped` element. Only a pass has none.
"""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from evalgate.decision.conditions.drop import DROP
from evalgate.features.gate.drop_phrases import find_drop_condition, label_cases
from evalgate.features.gate.gate_phrases import describe_drop
from evalgate.model.verdict import CaseStatus, Condition, ConditionState, Verdict
from evalgate.report.views import CaseRow, ReportView
from evalgate.shared import phrases
from evalgate.shared.phrases import truncate
from evalgate.shared.trial_phrases import format_right_count, summarise_findings

_TAG_BY_STATUS = {
    CaseStatus.EXCLUDED: "error",
    CaseStatus.CRITICAL_WRONG: "failure",
    CaseStatus.MAJOR_WRONG: "failure",
    CaseStatus.INCOMPLETE: "skipped",
}
_TAG_COUNTED_BY_ATTRIBUTE = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
_MAX_TEXT_LENGTH = 2000
_MAX_CASES_NAMED = 50


def render(view: ReportView) -> bytes:
    """Return the content of the XML file, which has the test suites `SUITE.gate` and `SUITE.cases`."""
    suite_name = view.run.suite or "evalgate"
    root = Element("testsuites", name=_clean_text(f"{view.verdict}: {view.run.name}"))
    gate_suite = _build_suite(f"{suite_name}.gate", [_build_condition_test(condition) for condition in view.conditions])
    gate_suite.insert(0, _build_properties(view))
    root.append(gate_suite)
    if view.cases:
        tolerated = _find_tolerated_cases(view)
        remarks = _describe_varying_cases(view)
        tests = [_build_case_test(case, remarks.get(case.id), is_tolerated=case.id in tolerated) for case in view.cases]
        root.append(_build_suite(f"{suite_name}.cases", tests))
    _set_counts(root)
    del root.attrib["skipped"]  # The schema of Jenkins xUnit does not allow it here.
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _build_properties(view: ReportView) -> Element:
    values = {"verdict": view.verdict, "automatic_verdict": view.automatic_verdict, "stage": view.stage, "at": view.at}
    if view.audience:
        values["audience"] = view.audience
    if view.drop:
        values |= {f"drop.{label}": text for label, text in describe_drop(view.drop)}
    properties = Element("properties")
    for name, value in values.items():
        SubElement(properties, "property", name=name, value=_clean_text(str(value)))
    for notice in view.notices:
        SubElement(properties, "property", name="notice", value=_clean_text(notice))
    return properties


def _find_tolerated_cases(view: ReportView) -> set[str]:
    """Return the known failures and, under `gate.max_drop`, the wrong cases that no unmet condition lists."""
    tolerated = {failure.case for failure in view.known_failures}
    if find_drop_condition(view):
        blamed = {case for condition in view.unmet_conditions() for case in condition.cases}
        tolerated |= {case.id for case in view.cases if case.terminal is CaseStatus.MAJOR_WRONG} - blamed
    return tolerated


def _describe_varying_cases(view: ReportView) -> dict[str, str]:
    """Return a remark on the trials of each case that varies, by its id."""
    remarks = {}
    for label, case in label_cases(view.drop) if view.drop else []:
        now = format_right_count(case.after)
        before = format_right_count(case.before)
        remarks[case.case] = f"right in {now} trials, and before in {before} ({label})"
    return remarks


def _build_suite(name: str, tests: list[Element]) -> Element:
    suite = Element("testsuite", name=_clean_text(name))
    for test in tests:
        test.set("classname", _clean_text(name))
        suite.append(test)
    _set_counts(suite)
    return suite


def _build_condition_test(condition: Condition) -> Element:
    """Return the test for a gate condition.

    Any condition that holds the release back is a failure, even if it is only undecided, because a skipped test would
    leave the build green.
    """
    test = Element("testcase", name=f"gate: {condition.id}")
    if condition.state is ConditionState.PASS:
        if condition.id == DROP.id:
            SubElement(test, "system-out").text = _clean_text(condition.detail)
        return test
    if condition.state is ConditionState.INVALID:
        tag = "error"
    elif condition.verdict is not Verdict.PASS:
        tag = "failure"
    else:
        tag = "skipped"
    _add_result(test, tag, condition.state, condition.detail, phrases.list_some(condition.cases, _MAX_CASES_NAMED))
    return test


def _build_case_test(case: CaseRow, remark: str | None, *, is_tolerated: bool) -> Element:
    """Return the test for a case. A correct case's findings, such as warnings, go into `system-out`.

    A wrong case that the gate tolerates is marked as skipped, so that it does not fail the CI job.
    """
    test = Element("testcase", name=phrases.printable(case.id))
    findings = summarise_findings(case.findings, len(case.trials))
    lines = [f"{line} (found: {found})" if found else line for _, line, found in findings]
    if remark:
        lines.insert(0, remark)
    status = case.terminal
    if not status.correct:
        first_line = lines[0] if lines else ""
        tag = "skipped" if is_tolerated else _TAG_BY_STATUS[status]
        _add_result(test, tag, status, first_line, "\n".join(lines))
    elif lines:
        SubElement(test, "system-out").text = _clean_text("\n".join(lines))
    return test


def _add_result(test: Element, tag: str, state: str, message: str, body: str) -> None:
    """Add the `failure`, `error` or `skipped` element that says why the test did not pass."""
    element = SubElement(test, tag, message=_clean_text(f"{state}: {message}" if message else state))
    element.text = _clean_text(body)
    if tag != "skipped":
        element.set("type", str(state))


def _set_counts(element: Element) -> None:
    """Set the attributes that count the tests, failures, errors and skips within the element."""
    for attribute, tag in _TAG_COUNTED_BY_ATTRIBUTE.items():
        element.set(attribute, str(sum(1 for _ in element.iter(tag))))


def _clean_text(text: str) -> str:
    """Cut a long text short, and replace the control characters that XML does not allow."""
    return phrases.printable(truncate(text, _MAX_TEXT_LENGTH))
