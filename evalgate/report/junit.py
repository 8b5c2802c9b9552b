"""A report as JUnit XML: one test for each gate condition, and one for each case. Only a pass has no mark."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from evalgate.model.verdict import CaseStatus, Condition, State, Verdict
from evalgate.report.views import CaseRow, ReportView
from evalgate.shared import phrases
from evalgate.shared.phrases import cut

_MARKS = {
    CaseStatus.EXCLUDED: "error",
    CaseStatus.CRITICAL_WRONG: "failure",
    CaseStatus.MAJOR_WRONG: "failure",
    CaseStatus.INCOMPLETE: "skipped",
}
_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
_LONGEST = 2000


def render(view: ReportView) -> bytes:
    root, suite = Element("testsuites", name=_text(f"{view.verdict}: {view.run.name}")), view.run.suite or "evalgate"
    facts = {"verdict": view.verdict, "automatic_verdict": view.automatic_verdict, "stage": view.stage, "at": view.at}
    gate = _suite(root, f"{suite}.gate", map(_condition, view.conditions))
    gate.insert(0, properties := Element("properties"))
    for name, value in (facts | ({"audience": view.audience} if view.audience else {})).items():
        SubElement(properties, "property", name=name, value=_text(str(value)))
    if view.cases:
        _suite(root, f"{suite}.cases", map(_case, view.cases))
    _count(root)
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _suite(root: Element, name: str, tests: Iterable[Element]) -> Element:
    suite = SubElement(root, "testsuite", name=_text(name))
    for test in tests:
        test.set("classname", _text(name))
        suite.append(test)
    _count(suite)
    return suite


def _condition(condition: Condition) -> Element:
    """One that holds the release back fails, since a skipped test leaves a build green."""
    test = Element("testcase", name=f"gate: {condition.id}")
    if condition.state is not State.PASS:
        holding = "failure" if condition.verdict is not Verdict.PASS else "skipped"
        mark = "error" if condition.state is State.INVALID else holding
        _mark(test, mark, condition.state, condition.detail, phrases.some(condition.cases, 50))
    return test


def _case(case: CaseRow) -> Element:
    test = Element("testcase", name=phrases.printable(case.id))
    lines = [line + f" (found: {found})" * bool(found) for _, line, found in phrases.finding_rows(case.findings)]
    if not case.terminal.correct:
        _mark(test, _MARKS[case.terminal], case.terminal, "".join(lines[:1]), "\n".join(lines))
    elif lines:
        SubElement(test, "system-out").text = _text("\n".join(lines))
    return test


def _mark(test: Element, mark: str, state: str, message: str, body: str) -> None:
    element = SubElement(test, mark, message=_text(f"{state}: {message}" if message else state))
    element.text = _text(body)
    if mark != "skipped":
        element.set("type", str(state))


def _count(element: Element) -> None:
    for name, tag in _COUNTS.items():
        element.set(name, str(sum(1 for _ in element.iter(tag))))


def _text(text: str) -> str:
    return phrases.printable(cut(text, _LONGEST))
