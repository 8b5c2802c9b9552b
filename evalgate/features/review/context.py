"""Builds the context in which reviews and judgements are applied to a run.

`gate`, `compare`, `show` and `review` all share this step. A review is bound to what its author saw, not to a run: it
holds in any run with the same answers, case and sources. This module computes the digests of those things for each
case, which together are called the case's subject.
"""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, date, datetime
from functools import lru_cache

from evalgate.checks.answer import Answer
from evalgate.checks.claims import WrongShapeError
from evalgate.checks.engine import Engine
from evalgate.checks.lookup import CitedSource
from evalgate.decision.evidence_log import EvidenceLog
from evalgate.decision.judge.provisional import basis_digest, list_provisional_criteria
from evalgate.decision.labels.authority import Authority
from evalgate.decision.labels.consensus import ReviewSubject
from evalgate.decision.review.context import ReviewContext
from evalgate.features.review.reviewed_answers import digest_answer, digest_letters, find_wordings
from evalgate.features.review.signing import verify_signatures
from evalgate.model import canonical
from evalgate.model.case import Case
from evalgate.model.errors import InputError
from evalgate.model.output import Output
from evalgate.model.ruleset import Ruleset
from evalgate.model.values import parse_day
from evalgate.shared.evaluating import engine_for
from evalgate.store.runs import StoredRun
from evalgate.store.workspace import Workspace

_RUNS_REMEMBERED = 4
"""Enough for a run and its baseline, each under two rulesets."""
_MAX_CASES_REMEMBERED = 10_000
"""The subjects of a larger run are not kept, since each takes nearly a kilobyte."""


def decision_date(typed: date | str | None = None) -> date:
    """Return the date on which a decision is made: the one that the user gave, or else the current date in UTC."""
    if not typed:
        return datetime.now(UTC).date()
    try:
        return parse_day(typed)
    except ValueError as error:
        raise InputError(str(error)) from None


def build_review_context(
    run: StoredRun,
    ruleset: Ruleset,
    log: EvidenceLog,
    day: date,
    roster: Ruleset | None = None,
    cases: Collection[str] | None = None,
    workspace: Workspace | None = None,
) -> ReviewContext:
    """Return everything that is needed to apply the suite's evidence to this run, with signatures checked.

    `roster` is another ruleset, such as the base branch's, whose reviewers count in place of this one's. With `cases`,
    the reviews and judgements of all other cases are ignored. `workspace` has the runs that the reviews were given in,
    if that is not the run's own.
    """
    authority = Authority(ruleset, roster)
    subjects = build_subjects(run, ruleset, log.case_ids if cases is None else cases)
    bases = frozenset(basis_digest(case) for case, _ in run.cases()) if list_provisional_criteria(ruleset) else ()
    return ReviewContext(
        run.digest,
        day,
        authority,
        verify_signatures(log, authority),
        subjects,
        run.header.origin.model,
        bases=bases,
        wordings=find_wordings(run, log, subjects, workspace or run.workspace),
    )


def build_subjects(run: StoredRun, ruleset: Ruleset, case_ids: Collection[str]) -> dict[str, ReviewSubject]:
    """Return the subject of each of these cases that the run has, in order of case id."""
    known = _remembered_subjects(run.digest, ruleset.digest) if run.header.cases <= _MAX_CASES_REMEMBERED else {}
    missing = {case_id for case_id in case_ids if case_id not in known}
    if missing:
        engine = engine_for(run, ruleset)
        built = {
            case.id: build_subject(engine, case, outputs)
            for case, _, outputs in run.cases_with_outputs()
            if case.id in missing
        }
        known.update({case_id: built.get(case_id) for case_id in missing})
    return {case_id: subject for case_id in sorted(case_ids) if (subject := known[case_id])}


@lru_cache(maxsize=_RUNS_REMEMBERED)
def _remembered_subjects(run_digest: str, ruleset_digest: str) -> dict[str, ReviewSubject | None]:
    """Return the dictionary in which this process keeps a run's subjects. A case that the run lacks has None.

    The two digests are only the cache's key, and the caller fills the dictionary. The server needs the same subjects to
    gate a run and then to review it.
    """
    return {}


def build_subject(engine: Engine, case: Case, outputs: Sequence[Output]) -> ReviewSubject:
    """Return the digests of what a reviewer sees of one case: its answers, and the case, sources and tool calls.

    A conversation counts as one answer, with all of its messages. Latency, cost and `meta` are left out, because they
    are no part of what a reviewer judges.
    """
    answered = [output for output in outputs if not output.error]
    source_digests: set[str] = set()
    shown_to_judge: set[tuple[str, ...]] = set()
    for output in answered:
        for answer in engine.read_every_answer(case, output):
            source_digests.update(_source_digest(source) for source in _named_and_cited_sources(answer.case, answer))
            if engine.ruleset.judge:
                from evalgate.checks.eligible_sources import find_eligible_sources

                shown_to_judge.add(_distinct_digests(excerpt.text for excerpt in find_eligible_sources(answer)))
    context = [
        _without_keys(case.dump_written_keys(), "meta", "slices"),
        sorted(source_digests),
        _distinct_digests(_tool_calls(output) for output in answered),
    ]
    if any(output.state is not None for output in answered):
        context.append(_distinct_digests(output.state for output in answered))
    if any(output.list_renderings() for output in answered):
        context.append({"rendered": _distinct_digests(output.list_renderings() for output in answered)})
    trials = tuple((output.trial, digest_answer(case, output)) for output in answered)
    return ReviewSubject(
        outputs=tuple(sorted({digest for _, digest in trials})),
        context=_digest(context),
        eligible=_digest(sorted(shown_to_judge)),
        trials=trials,
        letters=digest_letters(case, answered),
    )


def _named_and_cited_sources(case: Case, answer: Answer) -> list[CitedSource]:
    """Return the known sources that the case names or the answer cites.

    If the citations cannot be read, every source that was offered to the system stands in for them.
    """
    named_ids = [passage.id for passage in case.sources] + list(case.expect.cites)
    sources = [answer.sources.find_by_id(source_id) for source_id in named_ids]
    try:
        sources += [cited for _, _, cited in answer.citations()]
    except (WrongShapeError, TimeoutError):
        sources += answer.sources.list_offered()
    # Most claims cite a source that another has cited, and the lookup then gives the same object.
    return list({id(source): source for source in sources if source}.values())


def _source_digest(source: CitedSource) -> str:
    entries = [_without_keys(entry.dump_written_keys(), "meta") for entry in source.entries]
    return _digest([source.id, source.texts, entries])


def _tool_calls(output: Output) -> list[dict[str, object]] | None:
    if output.tool_calls is None:
        return None
    return [call.dump_written_keys() for call in output.tool_calls]


def _without_keys(mapping: dict[str, object], *keys: str) -> dict[str, object]:
    return {key: value for key, value in mapping.items() if key not in keys}


def _digest(value: object) -> str:
    return canonical.digest(canonical.to_line(value))


def _distinct_digests(values: Iterable[object]) -> tuple[str, ...]:
    return tuple(sorted({_digest(value) for value in values}))
