"""Holds one answer to one check, without a workspace."""

from datetime import date

from evalgate.checks import catalog, prose
from evalgate.checks.engine import Engine
from evalgate.checks.lookup import SourceLookup
from evalgate.checks.source_names import SourceNames
from evalgate.model.case import Case
from evalgate.model.output import Output
from evalgate.model.ruleset import Ruleset
from evalgate.model.source import Registry, Source

TODAY = date(2026, 7, 1)


def trial(check, output, *, case=None, sources=(), answer=None, **line):
    """The result of the only trial. A dict is read as a JSON answer, and text as plain text, unless `answer` says."""
    shape = answer or {"format": "text" if isinstance(output, str) else "json"}
    written = {"answer": shape, "criteria": {"c": {"severity": "major", "checks": [check]}}}
    registry = Registry(map(Source.model_validate, sources))
    engine = Engine(Ruleset.model_validate(written, context=catalog.validate_options), registry, TODAY)
    asked = Case.model_validate({"id": "a", "input": "A question?"} | (case or {}))
    return engine.check_case(asked, [Output.model_validate({"case": "a", "output": output, **line})]).trials[0]


def findings(check, output, **context):
    return [finding for finding in trial(check, output, **context).findings if finding.criterion == "c"]


def status(check, output, **context):
    """The check's worst status, or None where it is not applicable."""
    result = trial(check, output, **context)
    found = {finding.status for finding in result.findings if finding.criterion == "c"}
    worst = next((name for name in ("ERROR", "FAIL", "UNKNOWN", "SKIPPED") if name in found), None)
    return worst or ("PASS" if result.passed else None)


def parse_prose(text, *source_ids):
    """The parts of a plain text whose case offers these sources."""
    passages = [{"id": source_id, "text": "A text."} for source_id in source_ids]
    case = Case.model_validate({"id": "a", "input": "A question?", "sources": passages})
    return prose.parse_prose(text, SourceNames(SourceLookup(Registry([]), case, None, TODAY)))
