"""Renders a report as JUnit XML for CI systems, with one test for each gate condition and one for each case.

A test that did not pass has a `failure`, `error` or `skipped` element. Only a pass has none.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from tempfile import SpooledTemporaryFile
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
_TESTS_PER_CHUNK = 1000
_MAX_BYTES_IN_MEMORY = 8_000_000
_PLACEHOLDER = "tests-of-cases"
"""The tag of an element that stands for the cases' tests in the rest of the document."""


def render(view: ReportView) -> bytes:
    """Return the content of the XML file, with the cases that the view lists."""
    return b"".join(stream(view, view.cases))


def stream(view: ReportView, cases: Iterable[CaseRow]) -> Iterator[bytes]:
    """Yield the XML file in chunks. It has the test suites `SUITE.gate` and `SUITE.cases`.

    `cases` are the view's own, with any that it does not list. They are read once, and few are in memory at a time.
    """
    suite_name = view.run.suite or "evalgate"
    root = Element("testsuites", name=_clean_text(f"{view.verdict}: {view.run.name}"))
    gate_suite = SubElement(root, "testsuite", name=_clean_text(f"{suite_name}.gate"))
    gate_suite.append(_build_properties(view))
    for condition in view.conditions:
        gate_suite.append(_build_condition_test(condition))
        gate_suite[-1].set("classname", gate_suite.attrib["name"])
    tag_counts = Counter(element.tag for element in gate_suite.iter())
    _set_counts(gate_suite, tag_counts)

    # The counts stand before the tests that they count, so the tests wait in a file.
    with SpooledTemporaryFile(_MAX_BYTES_IN_MEMORY) as case_tests:
        cases_name = _clean_text(f"{suite_name}.cases")
        case_tag_counts: Counter[str] = Counter()
        tests = _build_case_tests(view, cases, cases_name)
        while batch := list(islice(tests, _TESTS_PER_CHUNK)):
            case_tag_counts.update(element.tag for test in batch for element in test.iter())
            case_tests.write(_serialise_tests(batch))
        if case_tag_counts:
            cases_suite = SubElement(root, "testsuite", name=cases_name)
            SubElement(cases_suite, _PLACEHOLDER)
            _set_counts(cases_suite, case_tag_counts)
        _set_counts(root, tag_counts + case_tag_counts)
        del root.attrib["skipped"]  # The schema of Jenkins xUnit does not allow it here.
        indent(root)
        document = bytes(tostring(root, encoding="utf-8", xml_declaration=True))
        before_tests, _, after_tests = document.partition(f"\n    <{_PLACEHOLDER} />".encode())
        yield before_tests
        case_tests.seek(0)
        yield from case_tests
        yield after_tests + b"\n"


def _build_case_tests(view: ReportView, cases: Iterable[CaseRow], class_name: str) -> Iterator[Element]:
    tolerated = _find_tolerated_cases(view)
    remarks = _describe_varying_cases(view)
    for case in cases:
        test = _build_case_test(case, remarks.get(case.id), is_tolerated=case.id in tolerated)
        test.set("classname", class_name)
        yield test


def _serialise_tests(tests: list[Element]) -> bytes:
    """Return the tests as XML, each after a line break and indented for its place in a suite."""
    suite = Element("testsuite")
    suite.extend(tests)
    indent(suite, level=1)
    return bytes(tostring(suite, encoding="utf-8")).removeprefix(b"<testsuite>").removesuffix(b"\n  </testsuite>")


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


def _set_counts(element: Element, tag_counts: Counter[str]) -> None:
    """Set the attributes that count the tests, failures, errors and skips within the element."""
    for attribute, tag in _TAG_COUNTED_BY_ATTRIBUTE.items():
        element.set(attribute, str(tag_counts[tag]))


def _clean_text(text: str) -> str:
    """Cut a long text short, and replace the control characters that XML does not allow."""
    return phrases.printable(truncate(text, _MAX_TEXT_LENGTH))
