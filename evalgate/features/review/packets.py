"""Builds the packet that a reviewer reads for each task: the rubric, question, answers, findings and sources.

A task asks one reviewer about one criterion of one case, and a handout is a reviewer's list of tasks. Some tasks are
anchors: planted answers with a known verdict, which test the reviewer. An anchor's packet is built in the same way as
a real one, so that nothing gives it away. A source's standing is its approval status in the source registry, in words.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from evalgate.checks import catalog
from evalgate.checks.answer import Answer
from evalgate.checks.best_passage import find_excerpt, score_windows, split_windows
from evalgate.checks.claims import Claim, WrongShapeError
from evalgate.checks.lookup import CitedSource
from evalgate.decision.case_status import awaits_review
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.labels.consensus import ItemReviews, output_digests
from evalgate.features.review.earlier import describe_earlier_review, find_earlier_reviews
from evalgate.features.review.key_order import order_keys
from evalgate.features.review.open_run import OpenRun
from evalgate.features.review.packet_case import format_question, format_references
from evalgate.features.review.packet_chat import add_chat, list_turn_signals
from evalgate.features.review.qualification_cache import apply_reviews_with_cache
from evalgate.features.review.recording import Task
from evalgate.features.review.reviewed_answers import read_reviewed_outputs
from evalgate.features.review.tasks import Handout
from evalgate.features.review.views.earlier import EarlierVerdict
from evalgate.features.review.views.packet import ClaimWithPassages, Excerpt, Packet, Reply, format_outline
from evalgate.model import canonical
from evalgate.model.case import Case, Disposition
from evalgate.model.judging import Judgement
from evalgate.model.labels import Purpose, Review
from evalgate.model.output import Output
from evalgate.model.result import Finding, Status
from evalgate.model.rubrics import RUBRIC_CHECK, add_case_rubric
from evalgate.model.ruleset import CASE, DISPOSITION, OUTPUT, Ruleset
from evalgate.model.values import ensure_list
from evalgate.shared.dialogue import format_dialogue, has_dialogue
from evalgate.shared.evaluating import engine_for
from evalgate.shared.pages.markdown_trees import may_be_markdown
from evalgate.shared.phrases import format_status
from evalgate.shared.sources import describe_sources

_CLAIM_EXCERPT_LENGTH = 600
"""At most this many characters of a source are shown beside a claim."""
_SOURCE_EXCERPT_LENGTH = 12_000
"""At most this many characters of a source are shown in the packet's list of sources."""
_MAX_CLAIMS = 200


class PacketBuilder:
    """Builds the packets for the tasks of one handout, and reads the run only once for all of them."""

    def __init__(self, opened: OpenRun, handout: Handout) -> None:
        self._opened = opened
        self._handout = handout
        self._engine = engine_for(opened.run, opened.ruleset)
        # The findings take in the judge's verdicts but no person's labels, so that none of them quotes a reviewer or
        # shows that an item is closed. A blind handout leaves out the judge too.
        case_ids = {task.case for task in handout.tasks}
        subjects = {case_id: subject for case_id, subject in opened.context.subjects.items() if case_id in case_ids}
        judgements = () if handout.blind else opened.context.log.for_outputs(output_digests(subjects)).all(Judgement)
        judge_only_context = replace(opened.context, log=EvidenceLog(judgements), subjects=subjects)
        self._results_before_review = apply_reviews_with_cache(opened.results, judge_only_context).after
        self._cases_and_outputs: dict[str, tuple[Case, list[Output]]] = {
            case.id: (case, []) for case in opened.run.find_cases(case_ids)
        }
        for output in opened.run.find_outputs(case_ids):
            _, outputs = self._cases_and_outputs[output.case]
            outputs.append(output)
        self._earlier_reviews: dict[Task, Review] = {}
        if handout.reviewer and not handout.ruling:
            self._earlier_reviews = find_earlier_reviews(opened, handout.reviewer, handout.tasks)
        cases = {case_id: case for case_id, (case, _) in self._cases_and_outputs.items()}
        self._earlier_outputs = read_reviewed_outputs(opened.workspace, self._earlier_reviews.values(), cases)

    def build(self, task: Task) -> Packet:
        """Return the packet for one of the handout's tasks."""
        case, outputs = self._cases_and_outputs[task.case]
        findings: Sequence[Finding]
        if task.purpose is Purpose.ANCHOR:
            outputs = [self._handout.planted[task.token]]
            findings = self._engine.check_case(case, outputs).trials[0].findings
        else:
            findings = self._results_before_review.cases[task.case].findings
        criterion_findings = [finding for finding in findings if finding.criterion == task.criterion]
        trials = [self._engine.read_every_answer(case, output) for output in outputs if not output.error]
        answers = [answer for trial in trials for answer in trial]
        standings = {source.id: source.standing for source in describe_sources(answers)}
        replies = _build_replies(trials, criterion_findings, standings)
        ruleset = self._opened.ruleset
        return Packet(
            case=task.case,
            criterion=task.criterion,
            severity=ruleset.severity(task.criterion),
            rubric="\n".join(_rubric_lines(ruleset, task.criterion, case, answers, criterion_findings)),
            question=format_question(case),
            replies=replies,
            reference=format_references(case),
            sources=_remaining_sources(answers, replies, standings),
            labels=self._labels_to_show(task),
            earlier=self._describe_earlier(task, case, outputs),
        )

    def _describe_earlier(self, task: Task, case: Case, outputs: list[Output]) -> EarlierVerdict | None:
        review = self._earlier_reviews.get(task)
        if not review:
            return None
        old_texts = self._format_whole_answers(case, self._earlier_outputs.get(review.id, []))
        source_ids = {*self._engine.registry.versions, *(passage.id for passage in case.sources)}
        return describe_earlier_review(review, task, old_texts, self._format_whole_answers(case, outputs), source_ids)

    def _format_whole_answers(self, case: Case, outputs: list[Output]) -> list[str]:
        """Return each distinct answer as one text, with all of its claims or turns."""
        answers = [self._engine.read_every_answer(case, output)[-1] for output in outputs if not output.error]
        return list(dict.fromkeys(_format_answer(answer, claims_listed_apart=False) for answer in answers))

    def _labels_to_show(self, task: Task) -> list[str]:
        """Return the item's labels and then its rulings. Only an adjudicator sees any."""
        if not self._handout.ruling:
            return []
        panel = self._opened.review_state.panels.get((task.case, task.criterion), ItemReviews())
        return sorted(map(_format_review, panel.votes)) + sorted(map(_format_review, panel.rulings))


def _build_replies(trials: list[list[Answer]], findings: list[Finding], standings: dict[str, str]) -> list[Reply]:
    """Return one reply for each distinct answer, with the findings of every trial that gave that answer.

    A trial has several answers if it is a conversation. That is shown whole, since one verdict covers all of it.
    """
    findings_by_reply: dict[Reply, list[Finding]] = {}
    for answers in trials:
        answer = answers[-1]
        claims = tuple(claim for part in answers for claim in _claims_with_excerpts(part, standings))
        lists_claims_apart = bool(claims) and not has_dialogue(answer.transcript) and _claims_are_plain(answer)
        text = _format_answer(answer, lists_claims_apart)
        reply = Reply(text=text, claims=claims, signals=())
        if has_dialogue(answer.transcript):
            reply = add_chat(reply, answer)
        elif text.startswith(answer.raw) and may_be_markdown(answer.raw):
            reply = replace(reply, prose=answer.raw)
        own_findings = (finding for finding in findings if finding.trial == answer.output.trial)
        findings_by_reply.setdefault(reply, []).extend(own_findings)
    return [_add_signals(reply, own_findings) for reply, own_findings in findings_by_reply.items()]


def _add_signals(reply: Reply, findings: list[Finding]) -> Reply:
    described = [(finding, _format_finding(finding)) for finding in findings]
    signals = tuple(dict.fromkeys(text for _, text in described if text))
    return replace(reply, signals=signals, turn_signals=list_turn_signals(described))


def _remaining_sources(answers: list[Answer], replies: list[Reply], standings: dict[str, str]) -> list[Excerpt]:
    """Return a long excerpt of each source that is not already shown whole beside a claim."""
    claims = [claim for reply in replies for claim in reply.claims]
    already_shown = {(excerpt.source, excerpt.text) for claim in claims for excerpt in claim.passages}
    excerpts = []
    for answer in answers:
        for source in _cited_and_offered_sources(answer):
            excerpts += [
                Excerpt(source.id, standings[source.id], find_excerpt(answer.raw, text, _SOURCE_EXCERPT_LENGTH))
                for text in source.texts
                if (source.id, text.strip()) not in already_shown
            ]
    return list(dict.fromkeys(excerpts))


def _format_finding(finding: Finding) -> str:
    """Describe a finding for the reviewer. The text is empty if the finding says only that review is awaited."""
    quotation = f" (in: {finding.evidence['found']})" if finding.evidence.get("found") else ""
    if awaits_review(finding):
        return (finding.message + quotation).removeprefix("awaits review").removeprefix("; ")
    if finding.status is Status.SKIPPED:
        return f"{format_status(finding.status)}: {finding.message}"
    return f"{format_status(finding.status)}, {finding.check}: {finding.message}{quotation}"


def _format_review(review: Review) -> str:
    author = review.reviewer
    if review.adjudication:
        author += " (ruling)"
    if review.purpose is Purpose.RELABEL:
        author += " (relabel)"
    lines = [f"{author}: {review.verdict}. {review.reason}"]
    notes = {
        "evidence": review.evidence,
        "revision": review.revision,
        "marks": " | ".join(review.marks),
        "confidence": review.confidence,
    }
    lines += [f"  {name}: {text}" for name, text in notes.items() if text]
    if review.outside:
        lines.append("  needed outside material")
    return "\n".join(lines)


def _rubric_lines(
    ruleset: Ruleset, criterion_name: str, case: Case, answers: list[Answer], findings: list[Finding]
) -> Iterator[str]:
    """Yield what the reviewer should look for: the criterion's rubric, or else its checks in words."""
    if criterion_name == OUTPUT:
        yield "The answer is not blank, and has the format that was asked for."
    if criterion_name == DISPOSITION:
        yield _describe_disposition(case, answers)
        yield f"The case expects: {' or '.join(case.expect.disposition)}."
    criterion = ruleset.criteria.get(criterion_name)
    rules = criterion.checks if criterion else ()
    if criterion_name == CASE:
        yield "Is this answer right?"
        rules = case.all_checks if findings else ()  # Checks that have passed leave nothing for a person to decide.
    if criterion and criterion.rubric:
        yield criterion.rubric.strip()
    else:
        for rule in rules:
            yield from (_describe_check(name, options) for name, options in rule.items() if name != RUBRIC_CHECK)
    if criterion_name == CASE or any(RUBRIC_CHECK in rule for rule in rules):
        yield from add_case_rubric("", _list_requirements(case)).splitlines()


def _list_requirements(case: Case) -> list[str]:
    """Return the requirements in the rubric of each turn, and then those in the case's own."""
    by_turn = [f"Turn {number}: {text}" for number, turn in enumerate(case.turns, 1) for text in turn.expect.rubric]
    return [*by_turn, *case.expect.rubric]


def _describe_disposition(case: Case, answers: list[Answer]) -> str:
    """Return the rubric for what the system chose to do. It mentions escalation only where there may be any."""
    is_plain = all(answer.disposition == Disposition.ANSWER or answer.abstains_in_words for answer in answers)
    if is_plain and Disposition.ESCALATE not in case.expect.disposition:
        return "It is right to answer, or to decline, as this answer does."
    return "It is right to answer, to escalate or to abstain as this answer does, and a handoff is complete."


def _describe_check(check_name: str, options: dict[str, Any]) -> str:
    """Say when a check fails, from the first paragraph of its docstring and its options."""
    try:
        docstring = catalog.find_check(check_name).__doc__ or ""
    except ValidationError:  # No such check is installed here.
        docstring = ""
    summary = " ".join(docstring.split("\n\n")[0].split())
    settings = {key: value for key, value in options.items() if key != "examples"}
    settings_text = canonical.to_text(settings) if settings else ""
    return f"{check_name} fails when: {summary} {settings_text}".rstrip()


def _format_answer(answer: Answer, claims_listed_apart: bool) -> str:
    """Return the answer, its tool calls and its end state as readable text."""
    if has_dialogue(answer.transcript):
        return "\n".join([format_dialogue(answer.transcript, answer.output.state), *_list_renderings(answer)])
    text = answer.raw
    if not answer.json_error and isinstance(answer.data, dict | list):
        data = order_keys(answer.data, answer.shape.paths)
        if isinstance(data, dict) and claims_listed_apart:
            data["claims"] = "(listed apart)"
        text = format_outline(data)
    calls = [f"Tool call: {call.name} {canonical.to_text(call.arguments)}" for call in answer.output.tool_calls or ()]
    state = [] if answer.output.state is None else [f"End state: {canonical.to_text(answer.output.state)}"]
    return "\n".join([text, *calls, *state, *_list_renderings(answer), *answer.list_asides()])


def _list_renderings(answer: Answer) -> list[str]:
    return [f"What the user saw: {text}" for text in answer.output.list_renderings()]


def _readable_claims(answer: Answer) -> list[Claim]:
    """Return the answer's claims, or none if they cannot be read."""
    try:
        return answer.claims
    except (WrongShapeError, TimeoutError):
        return []


def _claims_are_plain(answer: Answer) -> bool:
    """Return whether the packet's list of claims shows everything that a JSON answer has under `claims`."""
    if not answer.is_json or answer.shape.paths.claims or len(answer.claims) > _MAX_CLAIMS:
        return False
    for claim in answer.claims:
        if claim.fields.keys() - {"text", "type", "citations"}:
            return False
        for citation in ensure_list(claim.fields.get("citations")):
            if isinstance(citation, dict) and citation.keys() - {"source", "quote"}:
                return False
    return True


def _cited_and_offered_sources(answer: Answer) -> list[CitedSource]:
    """Return the known sources that the answer cites, then the case's own sources and what was retrieved."""
    cited = [answer.sources.find(citation.ref) for claim in _readable_claims(answer) for citation in claim.citations]
    return [source for source in cited if source] + answer.sources.list_offered()


def _claims_with_excerpts(answer: Answer, standings: dict[str, str]) -> Iterator[ClaimWithPassages]:
    """Yield each claim with excerpts of its sources.

    An answer with no source and no citation yields nothing, since its claims would only repeat it.
    """
    claims = _readable_claims(answer)
    offered = answer.sources.list_offered()
    if not offered and not any(claim.citations for claim in claims):
        return
    for claim in claims[:_MAX_CLAIMS]:
        if claim.citations:
            excerpts = _cited_excerpts(claim, answer, standings)
        else:
            excerpts = _nearest_excerpt(claim, offered, standings)
        yield ClaimWithPassages(_format_claim(claim), tuple(dict.fromkeys(excerpts)))
    if len(claims) > _MAX_CLAIMS:
        yield ClaimWithPassages(f"(and {len(claims) - _MAX_CLAIMS} more, which are in the answer)", ())


def _format_claim(claim: Claim) -> str:
    notes = [claim.type] if claim.type else []
    if not claim.citations:
        notes.append("cites nothing")
    notes += [f"quotes {citation.ref}: “{citation.quote}”" for citation in claim.citations if citation.quote]
    return claim.text + "".join(f" ({note})" for note in notes)


def _cited_excerpts(claim: Claim, answer: Answer, standings: dict[str, str]) -> Iterator[Excerpt]:
    """Yield the part of each cited source that best matches the claim and its quote."""
    for citation in claim.citations:
        source = answer.sources.find(citation.ref)
        if not source:
            yield Excerpt(citation.ref, "there is no such source", "")
            continue
        query = f"{claim.text} {citation.quote or ''}"
        for text in source.texts:
            yield Excerpt(source.id, standings[source.id], find_excerpt(query, text, _CLAIM_EXCERPT_LENGTH))


def _nearest_excerpt(claim: Claim, offered: list[CitedSource], standings: dict[str, str]) -> Iterator[Excerpt]:
    """Yield the one excerpt of all the offered sources that best matches the claim, if any shares a term with it."""
    windows = []
    origins = []
    for source in offered:
        for text in source.texts:
            for window in split_windows(text):
                windows.append(window)
                origins.append((source.id, text))
    scores = score_windows(claim.text, windows)
    if any(scores):
        source_id, text = origins[scores.index(max(scores))]
        standing = f"nearest in wording; {standings[source_id]}"
        yield Excerpt(source_id, standing, find_excerpt(claim.text, text, _CLAIM_EXCERPT_LENGTH))
