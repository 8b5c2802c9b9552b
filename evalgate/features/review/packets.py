"""Gathers what a reviewer needs for each task. A planted answer goes the same way as a real one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pydantic import ValidationError

from evalgate.checks import catalog
from evalgate.checks.answer import Answer
from evalgate.checks.claims import Claim, Unreadable
from evalgate.checks.lookup import Cited
from evalgate.decision.case_status import awaits_review
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.labels.consensus import Panel
from evalgate.decision.review.reviewed import reviewed
from evalgate.features.review.best_passage import stretch, terms
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.recording import Task
from evalgate.features.review.tasks import Handout
from evalgate.features.review.views.packet import Backed, Excerpt, Packet, Reply, outline
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.json_parser import parse_json
from evalgate.model.judging import Judgement
from evalgate.model.labels import Purpose, Review
from evalgate.model.result import Finding, Status
from evalgate.model.ruleset import CASE, DISPOSITION, OUTPUT, Ruleset
from evalgate.model.values import listed
from evalgate.shared.evaluating import engine_for
from evalgate.shared.sources import sources_of

_BESIDE_A_CLAIM, _OF_A_SOURCE = 600, 12_000
"""Characters of one source."""
_MOST_CLAIMS = 200
_LEADING = ("disposition", "text", "handoff")


class Packets:
    def __init__(self, desk: OpenRun, handout: Handout) -> None:
        self._desk, self._handout, self._engine = desk, handout, engine_for(desk.run, desk.ruleset)
        # With the judge's word and no person's, so that no finding quotes a reviewer or shows that an item is closed.
        judged = replace(desk.hearing, ledger=EvidenceLog(() if handout.blind else desk.hearing.ledger.all(Judgement)))
        self._unreviewed = reviewed(desk.standing, judged).after
        wanted = {task.case for task in handout.tasks}
        self._answered = {case.id: (case, outputs) for case, _, outputs in desk.run.answered() if case.id in wanted}

    def of(self, task: Task) -> Packet:
        desk, (case, outputs) = self._desk, self._answered[task.case]
        findings: Sequence[Finding]
        if task.purpose is Purpose.ANCHOR:
            outputs = [self._handout.planted[task.token]]
            findings = self._engine.result(case, outputs).trials[0].findings
        else:
            findings = self._unreviewed.cases[task.case].findings
        answers = [self._engine.read(case, output) for output in outputs if not output.error]
        standings = {source.id: source.standing for source in sources_of(answers)}
        replies: dict[Reply, list[str]] = {}
        for answer in answers:
            own = (f for f in findings if f.criterion == task.criterion and f.trial == answer.output.trial)
            claims = tuple(_backed(answer, standings))
            reply = Reply(_answer(answer, bool(claims) and _claims_are_plain(answer)), claims, ())
            replies.setdefault(reply, []).extend(filter(None, map(_signal, own)))
        whole = {(p.source, p.text) for reply in replies for claim in reply.claims for p in claim.passages}
        sources = dict.fromkeys(
            Excerpt(source.id, standings[source.id], stretch(text, answer.raw, _OF_A_SOURCE))
            for answer in answers
            for source in _sources(answer)
            for text in source.texts
            if (source.id, text.strip()) not in whole
        )
        panel = desk.state.panels.get((task.case, task.criterion), Panel()) if self._handout.ruling else Panel()
        return Packet(
            case=task.case,
            criterion=task.criterion,
            severity=desk.ruleset.severity(task.criterion),
            rubric="\n".join(_rubric(desk.ruleset, task.criterion, case)),
            question=_question(case),
            replies=[replace(reply, signals=tuple(dict.fromkeys(signals))) for reply, signals in replies.items()],
            reference=case.expect.reference or "",
            sources=list(sources),
            labels=sorted(map(_label, panel.votes)) + sorted(map(_label, panel.rulings)),
        )


def _signal(finding: Finding) -> str:
    found = f" (in: {finding.evidence['found']})" if finding.evidence.get("found") else ""
    if awaits_review(finding):
        return (finding.message + found).removeprefix("awaits review").removeprefix("; ")
    if finding.status is Status.SKIPPED:
        return f"{finding.status}: {finding.message}"
    return f"{finding.status}, {finding.check}: {finding.message}{found}"


def _label(review: Review) -> str:
    who = review.reviewer + " (ruling)" * review.adjudication + " (relabel)" * (review.purpose is Purpose.RELABEL)
    notes = {"evidence": review.evidence, "revision": review.revision, "confidence": review.confidence}
    lines = [f"{who}: {review.verdict}. {review.reason}", *(f"  {key}: {text}" for key, text in notes.items() if text)]
    return "\n".join(lines + ["  needed outside material"] * review.outside)


def _rubric(ruleset: Ruleset, name: str, case: Case) -> Iterator[str]:
    if name == OUTPUT:
        yield "The answer is not blank, and has the format that was asked for."
    if name == DISPOSITION:
        yield "It is right to answer, to escalate or to abstain as this answer does, and a handoff is complete."
        yield f"The case expects: {' or '.join(case.expect.disposition)}."
    criterion = ruleset.criteria.get(name)
    if criterion and criterion.rubric:
        yield criterion.rubric.strip()
        return
    rules = case.checks if name == CASE else criterion.checks if criterion else ()
    for check, options in (pair for rule in rules for pair in rule.items()):
        try:
            meaning = " ".join((catalog.find(check).__doc__ or "").split("\n\n")[0].split())
        except ValidationError:
            meaning = ""
        settings = {key: value for key, value in options.items() if key != "examples"}
        yield f"{check} fails when: {meaning} {canonical.text(settings) if settings else ''}".rstrip()


def _question(case: Case) -> str:
    facts = {"tenant": case.tenant, "as of": case.as_of, "language": case.language} | case.scope
    setting = "; ".join(f"{name}: {value}" for name, value in facts.items() if value)
    return (outline(case.input) or "(empty)") + f"\n({setting})" * bool(setting)


def _answer(answer: Answer, claims_apart: bool) -> str:
    """Keys are put in one order, since their order could tell one version from another."""
    text = answer.raw
    if not answer.json_fault and isinstance(answer.data, dict | list):
        data = parse_json(canonical.text(answer.data))
        if isinstance(data, dict):
            data = {key: data[key] for key in _LEADING if key in data} | data
            data |= {"claims": "(listed apart)"} if claims_apart else {}
        text = outline(data)
    calls = [f"Tool call: {call.name} {canonical.text(call.arguments)}" for call in answer.output.tool_calls or ()]
    return "\n".join([text, *calls])


def _claims(answer: Answer) -> list[Claim]:
    try:
        return answer.claims
    except (Unreadable, TimeoutError):
        return []


def _claims_are_plain(answer: Answer) -> bool:
    """Whether the list of claims shows all that a JSON answer has under `claims`."""
    if not answer.is_json or answer.shape.paths.claims or len(answer.claims) > _MOST_CLAIMS:
        return False
    citations = (c for claim in answer.claims for c in listed(claim.fields.get("citations")) if isinstance(c, dict))
    return all(claim.fields.keys() <= {"text", "type", "citations"} for claim in answer.claims) and all(
        citation.keys() <= {"source", "quote"} for citation in citations
    )


def _sources(answer: Answer) -> list[Cited]:
    cited = (answer.sources.find(citation.ref) for claim in _claims(answer) for citation in claim.citations)
    return [*filter(None, cited), *answer.sources.offered()]


def _backed(answer: Answer, standings: dict[str, str]) -> Iterator[Backed]:
    """Without any source or citation, the claims would only repeat the answer."""
    claims, offered = _claims(answer), answer.sources.offered()
    if not offered and not any(claim.citations for claim in claims):
        return
    for claim in claims[:_MOST_CLAIMS]:
        passages = _cited(claim, answer, standings) if claim.citations else _nearest(claim, offered, standings)
        notes = [claim.type, "" if claim.citations else "cites nothing"]
        notes += [f"quotes {citation.ref}: “{citation.quote}”" for citation in claim.citations if citation.quote]
        text = claim.text + "".join(f" ({note})" for note in notes if note)
        yield Backed(text, tuple(dict.fromkeys(passages)))
    if len(claims) > _MOST_CLAIMS:
        yield Backed(f"(and {len(claims) - _MOST_CLAIMS} more, which are in the answer)", ())


def _cited(claim: Claim, answer: Answer, standings: dict[str, str]) -> Iterator[Excerpt]:
    for citation in claim.citations:
        if not (source := answer.sources.find(citation.ref)):
            yield Excerpt(citation.ref, "there is no such source", "")
            continue
        about = f"{claim.text} {citation.quote or ''}"
        yield from (Excerpt(source.id, standings[source.id], stretch(t, about, _BESIDE_A_CLAIM)) for t in source.texts)


def _nearest(claim: Claim, offered: list[Cited], standings: dict[str, str]) -> Iterator[Excerpt]:
    wanted = terms(claim.text)
    found = [
        Excerpt(source.id, f"nearest in wording; {standings[source.id]}", stretch(text, claim.text, _BESIDE_A_CLAIM))
        for source in offered
        for text in source.texts
    ]
    if sharing := [excerpt for excerpt in found if wanted & terms(excerpt.text)]:
        yield max(sharing, key=lambda excerpt: len(wanted & terms(excerpt.text)))
