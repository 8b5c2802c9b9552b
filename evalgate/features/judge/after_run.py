"""Judges a run that `evalgate test` has just made, if the suite's ruleset has a model judge.

Most suites have none, so the code that calls a judge is imported only once it is needed.
"""

from pathlib import Path

from evalgate.model.errors import EvalgateError, EvidenceError
from evalgate.model.judge_policy import Backend
from evalgate.model.ruleset import Ruleset
from evalgate.shared.loading import load_current_ruleset
from evalgate.shared.phrases import format_command
from evalgate.shared.progress import Progress
from evalgate.store.runs import open_run
from evalgate.store.workspace import Workspace


def judge_if_configured(run: str, *, workspace: Path, progress: Progress) -> list[str]:
    """Ask the ruleset's judge about the answers that are sent to it, store its verdicts, and return any notices.

    A judge that cannot be reached is not an error. The answers stay undecided, and a notice says why.
    """
    found = Workspace.find(workspace)
    criteria = _list_callable_criteria(load_current_ruleset(found, open_run(found, run).header.suite))
    if not criteria:
        return []

    from evalgate.features.judge.client import JudgeOptions
    from evalgate.features.judge.judge_run import prepare_judge_run
    from evalgate.features.judge.live import judge_answers
    from evalgate.features.review.open_run import load_open_run

    judge_run = prepare_judge_run(load_open_run(run, workspace=workspace, progress=progress), criteria)
    if not any(judge_run.case_ids_for(criterion) for criterion in criteria):
        return []  # The checks have decided every answer, so not even a key is needed.
    try:
        return judge_answers(judge_run, JudgeOptions(progress=progress)).notices
    except EvidenceError:
        raise
    except EvalgateError as error:
        return [
            f"The judge could not be asked, so its answers stay undecided: {str(error).rstrip('.')}. "
            f"To try again, run `{format_command('judge', run)}`."
        ]


def _list_callable_criteria(ruleset: Ruleset) -> list[str]:
    """Return the criteria that evalgate can ask the judge about. A judge whose verdicts are imported has none."""
    judge = ruleset.judge
    if not judge:
        return []
    if judge.backend is Backend.LOCAL:
        return [name for name in ruleset.judged_criteria() if ruleset.criteria[name].per_claim]
    return ruleset.judged_criteria() if judge.model or judge.base_url else []
